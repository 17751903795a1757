"""Saving, drawing and measuring a beamformer's images."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._arguments import FileName, as_array, file_name, number, real_array, whole_number
from ._messages import warn
from ._native import InputError
from ._recording import Recording
from ._settings import DISPLAY_KINDS, from_text, to_text

if TYPE_CHECKING:
    from ._beamformer import Beamformer

Region: TypeAlias = tuple[ArrayLike, ArrayLike]


class Target(NamedTuple):
    """A local maximum, placed between voxels.

    position: (x, y, z).
    level_db: 20 log10 of an amplitude, or 10 log10 of a power.
    widths: at -6 dB, along the grid's directions nearest to x, y and z; NaN where the grid ends first.
    """

    position: tuple[float, float, float]
    level_db: float
    widths: tuple[float, float, float]


class Contrast(NamedTuple):
    """How two regions of an image differ.

    contrast_db: the first's mean power over the second's.
    gcnr: 0 where their amplitudes are distributed alike, and 1 where those never overlap.
    voxels: how many were measured in each.
    """

    contrast_db: float
    gcnr: float
    voxels: tuple[int, int]


@dataclass(frozen=True, eq=False, repr=False)
class Picture:
    """What `Beamformer.draw` gives. A notebook shows it, and NumPy takes it as its pixels.

    pixels: opaque RGBA, with shape (row, column, 4).
    settings: the keywords, with the automatic levels filled in, which draw another image alike.
    """

    pixels: NDArray[np.uint8]
    settings: dict[str, Any]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.pixels, dtype) if copy else np.asarray(self.pixels, dtype)

    def __repr__(self) -> str:
        return "<glbeam.Picture: {1} x {0} pixels>".format(*self.pixels.shape)

    def _repr_png_(self) -> bytes:
        return _native.png(self.pixels, self.settings.get("dpi"))


def _series(beamformer: "Beamformer", images: Recording | ArrayLike) -> _native.Source | NDArray[np.float32]:
    """An array becomes (frame, voxel, part)."""
    if isinstance(images, Recording):
        return images._source
    array = as_array("the image", images)
    beamformer._check_images(array)
    is_complex = array.dtype.kind == "c"
    values = np.ascontiguousarray(array, np.complex64 if is_complex else np.float32)
    parts = 3 if beamformer._has_vectors else 1 + is_complex
    return values.view(np.float32).reshape(-1, math.prod(beamformer.shape), parts)


def _single(beamformer: "Beamformer", image: Recording | ArrayLike) -> _native.Source | NDArray[np.float32]:
    series = _series(beamformer, image)
    if isinstance(series, np.ndarray) and len(series) > 1:
        raise InputError(f"these are {len(series)} images; pick one, such as images[0]")
    return series


def checked_region(name: str, region: Region) -> list[float]:
    """Its centre, and then its radius or its half-widths."""
    if isinstance(region, tuple | list) and len(region) == 2:
        centre, size = real_array(f"{name}'s centre", region[0]), real_array(f"{name}'s radius", region[1])
        numbers = np.append(centre, size)
        has_shape = centre.shape == (3,) and size.shape in ((), (3,))
        if has_shape and np.isfinite(numbers).all() and size.min() >= 0 and size.max() > 0:
            return [float(each) for each in numbers]
    raise InputError(
        f"{name} must be a centre and a radius above 0, ((x, y, z), radius), or a centre and three "
        f"half-widths, not {region!r}"
    )


def save(
    beamformer: "Beamformer",
    images: Recording | ArrayLike,
    files: Sequence[FileName],
    targets: FileName | None,
    settings: FileName | None,
    display: dict[str, Any],
) -> None:
    """See `Beamformer.save`."""
    if not files and targets is None and settings is None:
        raise InputError("save needs the images and then a file, such as 'image.png'")
    notes = _native.save(
        beamformer._native,
        _series(beamformer, images),
        [file_name("each file", file) for file in files],
        None if targets is None else file_name("targets", targets),
        None if settings is None else file_name("settings", settings),
        to_text(display, DISPLAY_KINDS),
    )
    warn(notes)


def draw(beamformer: "Beamformer", image: Recording | ArrayLike, display: dict[str, Any]) -> Picture:
    """See `Beamformer.draw`."""
    asked = to_text(display, DISPLAY_KINDS)
    pixels, height, texts, notes = _native.draw(beamformer._native, _single(beamformer, image), asked)
    warn(notes)
    settings = {name: from_text(kind, texts[name]) for name, kind in DISPLAY_KINDS.items()}
    return Picture(pixels.reshape(height, -1, 4), settings)


def targets(
    beamformer: "Beamformer", image: Recording | ArrayLike, count: int, threshold: float | None
) -> list[Target]:
    """See `Beamformer.targets`."""
    most = whole_number("count", count, 1)
    under = math.inf if threshold is None else abs(number("threshold", threshold))
    rows, notes = _native.targets(beamformer._native, _single(beamformer, image), most, under)
    warn(notes)
    return [Target((x, y, z), level, (wide, high, deep)) for x, y, z, level, wide, high, deep in rows]


def contrast(
    beamformer: "Beamformer", image: Recording | ArrayLike, first: Region, second: Region
) -> Contrast:
    """See `Beamformer.contrast`."""
    regions = checked_region("first", first), checked_region("second", second)
    level, gcnr, voxels, notes = _native.contrast(beamformer._native, _single(beamformer, image), *regions)
    warn(notes)
    return Contrast(level, gcnr, (voxels[0], voxels[1]))
