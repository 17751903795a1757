"""Grids that are lists of points."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import real_array
from ._native import InputError
from ._settings import to_text

Axes = dict[str, NDArray[np.float64]]

_MOST_ALONG_AN_AXIS = 65535


def checked_points(points: ArrayLike) -> NDArray[np.float64]:
    """A copy, so that the caller may change its own."""
    array = real_array("points", points)
    if array.shape[-1:] != (3,) or array.size == 0:
        raise InputError(f"points must have shape (..., 3), with x, y and z last, not {array.shape}")
    if not np.isfinite(array).all():
        raise InputError("points must all be finite")
    return array


def as_volume(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """With shape (z, y, x, 3). Neighbours stay neighbours, unless an axis is so long that it is a list."""
    shape = points.shape[:-1]
    if len(shape) < 2 or max(shape) > _MOST_ALONG_AN_AXIS:
        return points.reshape(-1, 1, 1, 3)
    return points.reshape(shape[0], -1, shape[-1], 3)


def uneven_axes(keywords: Mapping[str, Any]) -> Axes:
    """Those of x, y and z whose positions no (first, last, count) gives."""
    axes = {}
    for name in keywords.keys() & {"x", "y", "z"}:
        try:
            to_text({name: keywords[name]})
        except InputError:
            axes[name] = positions = real_array(name, keywords[name])
            if positions.ndim != 1 or positions.size == 0 or not np.isfinite(positions).all():
                raise InputError(
                    f"{name} must be one position, a row of positions, or a tuple (first, last, count)"
                ) from None
    return axes


def points_of(axes: Axes) -> NDArray[np.float64]:
    """Every combination, with shape (z, y, x, 3)."""
    return np.stack(np.meshgrid(axes["z"], axes["y"], axes["x"], indexing="ij")[::-1], axis=-1)
