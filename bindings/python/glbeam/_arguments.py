"""Checks of what users pass, so that an error names the argument and never shows a binding's signature."""

import math
import os
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._native import InputError

FileName: TypeAlias = str | os.PathLike[str]

_DLPACK_CPU = 1


def as_array(name: str, values: Any) -> NDArray[Any]:
    """Anything that NumPy or DLPack can give as an array. One on another device is copied to the host."""
    try:
        if isinstance(values, np.ndarray) or not hasattr(values, "__dlpack__"):
            return np.asarray(values)
        # Older libraries do not know the keyword, and can still share their host arrays.
        if values.__dlpack_device__()[0] == _DLPACK_CPU:
            return np.from_dlpack(values)
        return np.from_dlpack(values, device="cpu")
    except (BufferError, RuntimeError, TypeError, ValueError) as error:
        raise InputError(f"{name} cannot be read as an array: {error}") from error


def real_array(name: str, values: Any) -> NDArray[np.float64]:
    """A copy, as float64."""
    array = as_array(name, values)
    try:
        if array.dtype.kind in "biufO" and values is not None:
            return np.array(array, np.float64, order="C")
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"{name} must be real numbers, not {array.dtype if array.ndim else repr(values)}")


def number(name: str, value: Any) -> float:
    """One finite number, perhaps in an array, as a MAT file has it."""
    array = real_array(name, value)
    if array.size != 1 or not math.isfinite(array.item()):
        raise InputError(f"{name} must be one finite number, not {value!r}")
    return float(array.item())


def whole_number(name: str, value: Any, least: int = 0) -> int:
    """One that fits a C int."""
    found = number(name, value)
    if not (least <= found < 2**31 and found.is_integer()):
        raise InputError(f"{name} must be a whole number from {least}, not {value!r}")
    return int(found)


def byte_count(name: str, value: Any) -> int:
    """A size, which may be written as 2e9."""
    found = number(name, value)
    if not 1 <= found < 2**63:
        raise InputError(f"{name} must be a positive number of bytes, not {value!r}")
    return int(found)


def check_choice(name: str, value: Any, choices: list[Any]) -> None:
    """For one of a few words, or a flag."""
    if not np.isscalar(value) or value not in choices:
        raise InputError(f"{name} must be {' or '.join(map(repr, choices))}, not {value!r}")


def file_name(name: str, value: Any) -> str:
    """As text, which keeps any bytes that are not UTF-8."""
    if not isinstance(value, str | bytes | os.PathLike):
        raise TypeError(f"{name} must be a file name, not a {type(value).__name__}")
    text = os.fsdecode(value)
    if "\0" in text:
        raise InputError(f"{name} is no valid file name: {text!r}")
    return text


def file_names(name: str, values: Any) -> list[str]:
    """From several, or from one."""
    several = isinstance(values, Iterable) and not isinstance(values, str | bytes)
    return [file_name(name, value) for value in (values if several else [values])]
