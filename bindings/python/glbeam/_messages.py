"""The engine's errors and notes in Python's words."""

import difflib
import os
import re
import sys
import warnings
from collections.abc import Iterable
from types import FrameType

from . import _native

_OPTIONS = _native.option_forms()
_EXPONENTS = {name: exponent for name, (exponent, _) in _OPTIONS.items()}
_CHOICES = {name: syntax.split("|") for name, (_, syntax) in _OPTIONS.items()}
_OPTION = re.compile(
    r"(?<= )--([a-z][a-z-]*)(?![\w/-]|\.\w)(?: ((-?\d+(?:\.\d+)?)(?:e([-+]?\d+))?|[a-z]+)\b)?"
)


def _keyword(option: re.Match[str]) -> str:
    flag, word, digits, power = option.groups("")
    name = flag.replace("-", "_")
    if name not in _EXPONENTS and name not in ("gpu_memory", "device"):
        return option[0]
    if digits:
        exponent = _EXPONENTS.get(name, 0) + int(power or 0)
        return f"{name}={digits}" + (f"e{exponent}" if exponent else "")
    return f'{name}="{word}"' if word in _CHOICES.get(name, []) else f"{name}={word and ' '}{word}"


def reworded(message: str | bytes) -> str:
    """With keywords in SI units for options: `--center-frequency 5` becomes `center_frequency=5e6`."""
    return _OPTION.sub(_keyword, os.fsdecode(message))


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about a name that may be misspelt."""
    return "".join(f"; did you mean {near}?" for near in difflib.get_close_matches(name, list(known), 1))


def warn(notes: Iterable[str]) -> None:
    """Each as a RuntimeWarning, at the line that called into the package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    for note in notes:
        warnings.warn(reworded(note), RuntimeWarning, stacklevel=level)
