"""Keyword values to and from the text of the command line's options, in SI units."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from ._arguments import as_array, number, real_array
from ._medium import medium_from_text, medium_text
from ._messages import suggestion
from ._native import InputError, display_kinds, setting_kinds

_UNSET = "default"
KINDS = setting_kinds([])
DISPLAY_KINDS = display_kinds()
# The engine keeps these in degrees.
ANGLE_AXES = ("azimuth", "elevation")


def _numbers_text(name: str, values: Any, separator: str) -> str:
    numbers = real_array(name, values).ravel()
    return separator.join(repr(float(each)).removesuffix(".0") for each in numbers)


def _axis_text(name: str, value: Any) -> str:
    if isinstance(value, tuple) and len(value) == 3:
        return _numbers_text(name, value, ":")
    positions = np.atleast_1d(real_array(name, value))
    if positions.ndim == 1 and positions.size > 0 and np.isfinite(positions).all():
        first, last, count = positions[0], positions[-1], positions.size
        if np.allclose(
            positions, np.linspace(first, last, count), rtol=0, atol=abs(last - first) / count / 1000
        ):
            return _numbers_text(name, (first, last, count), ":")
    raise InputError(f"{name} must be one position, evenly spaced positions, or a tuple (first, last, count)")


def _angles_text(name: str, value: Any) -> str:
    first, last, count = map(float, _axis_text(name, value).split(":"))
    if max(abs(first), abs(last)) > math.pi:
        raise InputError(f"{name} is in radians; for degrees, use np.radians")
    # Rounded, so that angles which came from degrees are those again.
    return _numbers_text(name, (*np.degrees([first, last]).round(10), count), ":")


def in_radians(axis: tuple[float, float, int]) -> tuple[float, float, int]:
    """One of `ANGLE_AXES`, from the engine's degrees."""
    return math.radians(axis[0]), math.radians(axis[1]), axis[2]


def _span_text(name: str, value: Any) -> str:
    if not isinstance(value, slice | range) or value.step not in (None, 1):
        raise InputError(f"{name} must be a range or slice of successive frames, not {value!r}")
    return f"{value.start or 0}:{'' if value.stop is None else value.stop}"


def _text(name: str, kind: str, value: Any) -> str:
    if name in ANGLE_AXES and not (isinstance(value, str) and value == _UNSET):
        return _angles_text(name, value)
    if kind == "medium":
        value = medium_text(value)
    if isinstance(value, str):
        return value.encode(errors="backslashreplace").decode()
    match kind:
        case "text":
            raise InputError(f"{name} must be a str, not {value!r}")
        case "axis":
            return _axis_text(name, value)
        case "span":
            return _span_text(name, value)
        case "list":
            if as_array(name, value).dtype == bool:
                raise InputError(f"{name} must be a list of numbers, not a mask; use np.flatnonzero")
            if name == "transmit_list" and isinstance(value, np.ndarray) and value.size == 0:
                raise InputError("transmit_list is empty, which leaves nothing to beamform; None keeps all")
            return _numbers_text(name, value, ",")
        case "reals":
            if np.iscomplexobj(as_array(name, value)):
                hint = "; give each real part, then its imaginary part" if name == "filter_taps" else ""
                raise InputError(f"{name} must be real numbers{hint}")
            if not np.isfinite(real_array(name, value)).all():
                raise InputError(f"{name} must all be finite")
            return _numbers_text(name, value, ",")
        case "integer" | "real":
            return _numbers_text(name, number(name, value), "")
        case _:
            return _text(name, kind, str(value).lower())


def _unknown(name: str, kinds: Mapping[str, str]) -> InputError:
    if name in DISPLAY_KINDS:
        return InputError(f"{name} is a setting of pictures; give it to draw, save or view")
    if name in KINDS:
        return InputError(f"{name} is a setting of beamforming; give it to Beamformer")
    own = ", ".join(sorted(kinds.keys() - KINDS.keys() - DISPLAY_KINDS.keys()))
    return InputError(f"{name} is not a setting{own and f'; the stages have {own}'}{suggestion(name, kinds)}")


def to_text(keywords: Mapping[str, Any], kinds: Mapping[str, str] = KINDS) -> dict[str, str]:
    """The text of each keyword among `kinds`. None leaves a setting as it is."""
    if unknown := keywords.keys() - kinds.keys():
        raise _unknown(min(unknown), kinds)
    return {name: _text(name, kinds[name], value) for name, value in keywords.items() if value is not None}


def from_text(kind: str, text: str) -> Any:
    """The keyword's value; None where it is left to glbeam."""
    if text == _UNSET and kind != "text":
        return None
    match kind:
        case "boolean":
            return text == "true"
        case "integer":
            return int(text)
        case "real":
            return text if text == "auto" else float(text)
        case "axis":
            first, last, count = text.split(":")
            return float(first), float(last), int(count)
        case "span":
            start, stop = text.split(":")
            return slice(int(start), int(stop) if stop else None)
        case "medium":
            return medium_from_text(text)
        case "reals":
            return [] if text == "none" else [float(each) for each in text.split(",")]
        case "list":
            runs = [] if text == "none" else [run.split("-") for run in text.split(",")]
            return [each for run in runs for each in range(int(run[0]), int(run[-1]) + 1)]
        case _:
            return text


def keywords_from(texts: Mapping[str, str], kinds: Mapping[str, str]) -> dict[str, Any]:
    """The value of each of `kinds`."""
    keywords = {name: from_text(kind, texts[name]) for name, kind in kinds.items()}
    return keywords | {name: in_radians(keywords[name]) for name in ANGLE_AXES if keywords[name]}
