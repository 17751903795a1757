"""The functions of glbeam.h, with Python's exceptions."""

import ctypes
import os
import time
import weakref
from collections.abc import Sequence
from functools import cache
from typing import Any

from ._messages import reworded
from ._native import InputError
from ._program import LINK_LIBRARY, PROGRAM

_TIMED_OUT = 2
_ERRORS = {1: InputError, _TIMED_OUT: TimeoutError, 3: ConnectionError, 4: RuntimeError}
# Between waits of this length, Python hears Ctrl-C.
_SLICE_MS = 100


class Images(ctypes.Structure):
    """glbeam_images."""

    _fields_ = (
        ("values", ctypes.c_void_p),
        *((name, ctypes.c_size_t) for name in ("bytes", "count", "first", "z", "y", "x", "parts")),
    )


@cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL(str(LINK_LIBRARY))
    library.glbeam_error.restype = ctypes.c_char_p
    return library


def _c_text(text: str | None) -> bytes | None:
    if text is not None and "\0" in text:
        raise InputError(f"{text!r} holds a zero byte")
    return None if text is None else os.fsencode(text)


class Handle:
    """A glbeam_link: to the server of that name, or with `options` to one of its own."""

    def __init__(self, timeout: float | None, server: str | None, options: Sequence[str] | None) -> None:
        self.timeout = timeout
        self._link = ctypes.c_void_p()
        self.close = weakref.finalize(self, _library().glbeam_close, self._link)
        timeout_ms = -1 if timeout is None else min(round(timeout * 1e3), 2**31 - 1)
        if options is None:
            status = _library().glbeam_connect(_c_text(server), timeout_ms, ctypes.byref(self._link))
        else:
            words = (ctypes.c_char_p * (len(options) + 1))(*map(_c_text, options))
            status = _library().glbeam_start(
                _c_text(str(PROGRAM)), words, timeout_ms, ctypes.byref(self._link)
            )
        try:
            self._check(status)
        except Exception:
            self.close()
            raise

    def call(self, function: str, *arguments: Any) -> None:
        """Of glbeam_FUNCTION, with texts as str."""
        if not self.close.alive:
            raise ValueError("the link is closed")
        given = [_c_text(each) if isinstance(each, str) else each for each in arguments]
        end = time.monotonic() + (float("inf") if self.timeout is None else self.timeout)
        while True:
            left_ms = (end - time.monotonic()) * 1e3
            _library().glbeam_set_timeout(
                self._link, 0 if self.timeout == 0 else int(max(1, min(left_ms, _SLICE_MS)))
            )
            status = getattr(_library(), f"glbeam_{function}")(self._link, *given)
            if status != _TIMED_OUT or time.monotonic() >= end:
                break
        # What closing may wait, for frames that are yet to be recorded.
        _library().glbeam_set_timeout(
            self._link, -1 if self.timeout is None else int(min(self.timeout * 1e3, 2**31 - 1))
        )
        self._check(status)

    def text(self, function: str, *arguments: Any) -> str:
        """What a function gives through its last argument."""
        result = ctypes.c_char_p()
        self.call(function, *arguments, ctypes.byref(result))
        return os.fsdecode(result.value or b"")

    def _check(self, status: int) -> None:
        if status != 0:
            raise _ERRORS[status](reworded(_library().glbeam_error(self._link)))
