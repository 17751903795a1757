"""The `medium` keyword to and from the [medium] table, as one line of TOML."""

import json
import math
import os
import tomllib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ._arguments import file_name, real_array
from ._messages import suggestion
from ._native import InputError

# Each key in SI units, with the table's key and the factor to its unit.
_SPEED = {"sound_speed": ("sound_speed_m_per_s", 1.0)}
_LAYER_KEYS = _SPEED | {
    "shear_speed": ("shear_speed_m_per_s", 1.0),
    "bottom": ("bottom_mm", 1e3),
    "tilt": ("tilt_deg", 180 / math.pi),
    "back_wall": ("back_wall_mm", 1e3),
    "back_wall_tilt": ("back_wall_tilt_deg", 180 / math.pi),
}
_MAP_KEYS = _SPEED | {axis: (f"{axis}_mm", 1e3) for axis in "xyz"}


def _value_text(name: str, value: Any) -> str:
    if isinstance(value, str | os.PathLike):
        return json.dumps(os.fspath(value), ensure_ascii=False)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key} = {_value_text(name, each)}" for key, each in value.items()) + "}"
    return str(real_array(name, value).tolist())


def _ends(name: str, positions: Any) -> Any:
    positions = real_array(name, positions)
    if positions.ndim != 1 or positions.size < 2:
        raise InputError(f"{name} must be the first and the last position, or all of them")
    steps = np.diff(positions)
    if not np.allclose(steps, steps.mean(), rtol=1e-3, atol=0):
        raise InputError(f"{name} must be evenly spaced")
    return positions[[0, -1]]


def _table_text(table: Any, keys: Mapping[str, tuple[str, float]]) -> str:
    if not isinstance(table, Mapping):
        raise InputError(f"each layer of medium must be a dict, not {table!r}")
    entries = {}
    for key, value in table.items():
        name = f"medium's {key}"
        if value is None:
            continue
        if key in keys:
            if key.endswith("tilt") and np.abs(real_array(name, value)).max() > math.pi / 2:
                raise InputError(f"{name} is in radians; for degrees, use {keys[key][0]}")
            numbers = _ends(name, value) if key in "xyz" else real_array(name, value)
            entries[keys[key][0]] = (numbers * keys[key][1]).round(9)
        elif key in dict(keys.values()):
            entries[key] = value
        else:
            raise InputError(f"{key} is not a key of this medium{suggestion(key, keys)}")
    return _value_text("medium", entries)


def _check_lengths(table: Mapping[str, Any]) -> None:
    shape = np.shape(table.get("sound_speed", ()))
    axes = [axis for axis in "zyx" if table.get(axis) is not None]
    for axis, length in zip(axes, shape, strict=False):
        if len(axes) == len(shape) and np.size(table[axis]) not in (2, length):
            raise InputError(
                f"medium's {axis} has {np.size(table[axis])} positions, and its sound_speed the shape "
                f"{shape}, which is taken as ({', '.join(axes)})"
            )


def medium_text(value: Any) -> str:
    """From a file's name, a list of layers, a map, or the table as `tomllib` reads it."""
    if isinstance(value, str | os.PathLike):
        return file_name("medium", value)
    if isinstance(value, Mapping) and len(value) == 1 and value.keys() <= {"medium", "layer", "map"}:
        return medium_text(*value.values())
    if isinstance(value, Mapping):
        _check_lengths(value)
        return f"{{map = {_table_text(value, _MAP_KEYS)}}}"
    if not isinstance(value, Sequence):
        raise InputError(
            "medium must be a file's name, a list of layers, or a dict with a map's sound_speed and axes"
        )
    layers = ", ".join(_table_text(layer, _LAYER_KEYS) for layer in value)
    return f"{{layer = [{layers}]}}" if layers else "none"


def medium_from_text(text: str) -> Any:
    """The table as `tomllib` reads it, or no layers."""
    return [] if text == "none" else tomllib.loads(f"medium = {text}")["medium"]
