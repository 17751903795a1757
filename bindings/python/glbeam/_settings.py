"""Keyword values to and from the text of the command line's options, in SI units."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ._native import InputError, setting_kinds

_UNSET = "default"
KINDS = setting_kinds([])


def _number_text(value: Any) -> str:
    return repr(float(value)).removesuffix(".0")


def _axis_text(name: str, value: Any) -> str:
    if isinstance(value, tuple) and len(value) == 3:
        return ":".join(map(_number_text, value))
    positions = np.atleast_1d(np.asarray(value, dtype=float))
    if positions.ndim == 1 and positions.size > 0:
        first, last, count = positions[0], positions[-1], positions.size
        if np.allclose(
            positions, np.linspace(first, last, count), rtol=0, atol=abs(last - first) / count / 1000
        ):
            return ":".join(map(_number_text, (first, last, count)))
    raise InputError(f"{name} must be one position, evenly spaced positions, or a tuple (first, last, count)")


def _span_text(name: str, value: Any) -> str:
    if not isinstance(value, slice | range) or value.step not in (None, 1):
        raise InputError(f"{name} must be a range or slice of successive frames, not {value!r}")
    return f"{value.start or 0}:{'' if value.stop is None else value.stop}"


def _text(name: str, kind: str, value: Any) -> str:
    if isinstance(value, str):
        return value
    match kind:
        case "axis":
            return _axis_text(name, value)
        case "span":
            return _span_text(name, value)
        case "list" if np.asarray(value).dtype != bool:
            return ",".join(map(_number_text, np.ravel(value)))
        case "reals":
            if np.iscomplexobj(value):
                raise InputError(f"{name} must be real numbers; give each real part, then its imaginary part")
            return ",".join(map(_number_text, np.ravel(value)))
        case "integer" | "real" if np.ndim(value) == 0:
            return _number_text(value)
        case _:
            return str(value).lower()


def to_text(keywords: Mapping[str, Any], kinds: Mapping[str, str] = KINDS) -> dict[str, str]:
    """None leaves a setting as it is."""
    if unknown := keywords.keys() - kinds.keys():
        own = ", ".join(sorted(kinds.keys() - KINDS.keys()))
        raise InputError(
            f"{min(unknown)} is not a setting of beamforming" + (own and f"; the stages have {own}")
        )
    return {name: _text(name, kinds[name], value) for name, value in keywords.items() if value is not None}


def from_text(kind: str, text: str) -> Any:
    if text == _UNSET:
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
        case "reals":
            return [] if text == "none" else [float(number) for number in text.split(",")]
        case "list":
            runs = [] if text == "none" else [run.split("-") for run in text.split(",")]
            return [number for run in runs for number in range(int(run[0]), int(run[-1]) + 1)]
        case _:
            return text
