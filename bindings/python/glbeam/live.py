"""Frames from a running scanner to a glbeam server, and images back: glbeam.h, in SI units."""

import ctypes
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._arguments import FileName, as_array, byte_count, file_name, file_names, number, whole_number
from ._link import Handle, Images
from ._messages import reworded, warn
from ._native import InputError
from ._recording import Recording, log
from ._settings import DISPLAY_KINDS, keywords_from, to_text

__all__ = ["Link", "connect", "start"]

_AXES = ("event", "channel", "sample")


class Link:
    """A stream of frames, from `connect` or `start`. It belongs to one thread at a time.

    A call that waits past the timeout raises TimeoutError, and may be repeated. ConnectionError means that no
    server runs; once one is back, the link goes on as it was set up.

    first_image: the number, since the last restart, of the first image that `read` last gave.
    """

    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        self._folder = tempfile.TemporaryDirectory(prefix="glbeam-")
        self._descriptions = 0
        self._recording: Recording | None = None
        self._shape: tuple[int, ...] = ()
        self._dtype: np.dtype[Any] = np.dtype(np.int16)
        self._file: str | None = None
        self._stages: list[str] = []
        self._options: dict[str, str] = {}
        self.first_image = 0
        self.set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Also ends a server that `start` started."""
        self._handle.close()
        self._folder.cleanup()

    def describe(
        self,
        source: Recording | FileName,
        shape: Sequence[int] | None = None,
        dtype: DTypeLike | None = None,
        axes: Sequence[str] | None = None,
    ) -> None:
        """Says what the frames are: like those that a `Recording` gives, or the samples of a file.

        A file is any recording or description, and need not have samples. It takes the `shape` and `dtype` of
        one frame, and `axes` unless those are the last of (event, channel, sample). Its channel map applies
        to the frames. A Verasonics buffer is (channel, sample): its columns, then its rows.
        """
        recording = source if isinstance(source, Recording) else None
        if isinstance(source, Recording):
            if shape is not None or axes is not None:
                raise InputError("shape and axes go with a file; a recording has its own")
            shape, dtype = source.shape[1:], source.dtype if dtype is None else dtype
            # The link reads it again for a new server, so one that is refused must not replace it.
            self._descriptions += 1
            file = Path(self._folder.name, f"recording-{self._descriptions}.toml")
            file.write_bytes(source._source.description())
        elif shape is None or dtype is None:
            raise InputError("a file needs the shape and the dtype of the frames that will be pushed")
        else:
            file = Path(file_name("source", source))
        lengths = tuple(whole_number("each length of shape", length, 1) for length in shape)
        names = _AXES[-len(lengths) :] if axes is None else axes
        if len(names) != len(lengths):
            raise InputError(f"the shape {lengths} does not go with the axes {names}")
        kind = np.dtype(dtype).newbyteorder("=")
        listed = ",".join(f"{name}={length}" for name, length in zip(names, lengths, strict=True))
        self._handle.call("describe", str(file), kind.name, listed)
        self._recording, self._shape, self._dtype = recording, lengths, kind
        if recording is None:
            self._tell_notes()

    def set(self, **keywords: Any) -> None:
        """Takes the keywords of `Beamformer` and, for the window, of its `draw`. None takes one back.

        Set `acquisition` before `describe`, and `sound_speed` and `center_frequency` if the file lacks them.
        """
        file, stages = self._file, self._stages
        if "settings" in keywords and (file := keywords.pop("settings")) is not None:
            file = os.path.abspath(file_name("settings", file))
        if "stages" in keywords:
            stages = [os.path.abspath(each) for each in file_names("stages", keywords.pop("stages") or ())]
        if refused := keywords.keys() & {"points", "device", "gpu_memory"}:
            raise InputError(f"{min(refused)} cannot be set on a link; start takes device and gpu_memory")
        if np.ndim(keywords.get("trace_weights", 0)) > 1:
            raise InputError("trace_weights must be flattened from the shape (event, channel) for a link")
        kinds = _native.setting_kinds(stages) | DISPLAY_KINDS | {"acquisition": "integer"}
        options = {
            name: text for name, text in self._options.items() if name in kinds.keys() - keywords.keys()
        }
        for option in _native.options(to_text(keywords, kinds), stages):
            name, _, text = option.removeprefix("--set=").removeprefix("--").partition("=")
            options[name.replace("-", "_")] = text
        saved = {} if file is None else _native.read_settings(file, stages)
        self._send(file, stages, options, saved.get("precision", "default"))

    def _send(
        self, file: str | None, stages: list[str], options: dict[str, str], saved_precision: str
    ) -> None:
        # The server checks each step, so what needs a stage goes before it does.
        is_new = (file, stages) != (self._file, self._stages)
        for name in list(self._options):
            if is_new or name not in options:
                self._handle.call("set", name, None)
                del self._options[name]
        if is_new:
            for name, value in [("settings", None), ("stage", None), *(("stage", each) for each in stages)]:
                self._handle.call("set", name, value)
            self._handle.call("set", "settings", file)
            self._file, self._stages = file, stages
        for name, text in options.items():
            if self._options.get(name) != text:
                self._handle.call("set", name, text)
                self._options[name] = text
        if "precision" not in options:
            # As everywhere in Python, since half floats hide blood from one's own clutter filter.
            self._handle.call("set", "precision", "full" if saved_precision == "default" else None)

    @property
    def settings(self) -> dict[str, Any]:
        """The keywords with the automatic choices filled in; an axis is (first, last, count)."""
        file = Path(self._folder.name, "settings.toml")
        file.write_bytes(os.fsencode(self._handle.text("get", "settings")))
        return keywords_from(
            _native.read_settings(str(file), self._stages), _native.setting_kinds(self._stages)
        )

    def push(self, frames: ArrayLike) -> None:
        """Copies one frame, or several along a first axis, and does not wait for their images."""
        array = as_array("frames", frames) if self._recording is None else self._recording._arranged(frames)
        if not self._shape:
            raise InputError("the frames have not been described")
        if self._shape not in (array.shape, array.shape[1:]) or array.size == 0:
            raise InputError(f"a frame must have the shape {self._shape}, and these are {array.shape}")
        rounds = self._dtype.kind in "fc" and self._dtype != np.float16
        if np.iscomplexobj(array) != (self._dtype.kind == "c") or not np.can_cast(
            array.dtype, self._dtype, "same_kind" if rounds else "safe"
        ):
            raise InputError(f"the frames are described as {self._dtype}, and these are {array.dtype}")
        dense = np.ascontiguousarray(array, self._dtype)
        self._handle.call("push", ctypes.c_void_p(dense.ctypes.data), ctypes.c_size_t(dense.nbytes))

    def read(self) -> NDArray[Any]:
        """Waits for what has been pushed, and gives the images not yet read, with shape (image, z, y, x).

        There are none until an ensemble is full. Notes are logged, and warnings come as a RuntimeWarning.
        """
        self._tell_notes()  # First, so that no image is lost if it times out.
        pointer = ctypes.POINTER(Images)()
        self._handle.call("read", ctypes.byref(pointer))
        given = pointer.contents
        shape = given.count, given.z, given.y, given.x, *(3,) * (given.parts == 3)
        images = np.empty(shape, np.complex64 if given.parts == 2 else np.float32)
        ctypes.memmove(images.ctypes.data, given.values, given.bytes)
        self.first_image = given.first
        return images

    def restart(self) -> None:
        """Forgets unread images, and frames that await an ensemble, as after a pause in scanning."""
        self._handle.call("restart")

    def record(self, file: FileName | None) -> None:
        """Has the server write the frames that follow to NAME.toml and NAME.npy, for `load`. None stops."""
        self._handle.call("record", None if file is None else file_name("file", file))

    def _tell_notes(self) -> None:
        known = [] if self._recording is None else self._recording.notes
        for line in self._handle.text("notes").splitlines():
            kind, _, text = line.partition(": ")
            if reworded(text) in known:
                continue
            if kind == "warning":
                warn([text])
            else:
                log.warning("%s", reworded(text))


def _seconds(timeout: float | None) -> float | None:
    if timeout is not None and number("timeout", timeout) < 0:
        raise InputError(f"timeout must be seconds from 0, or None, not {timeout!r}")
    return timeout


def connect(server: str | None = None, *, timeout: float | None = None) -> Link:
    """To a running `glbeam serve`, by default the one that GLBEAM_SERVER names. `timeout` is in seconds."""
    return Link(Handle(_seconds(timeout), server, None))


def start(
    *,
    window: bool = False,
    device: int | None = None,
    gpu_memory: int | None = None,
    timeout: float | None = None,
) -> Link:
    """To a server of the link's own, with or without the window, which ends with the link or with Python."""
    if window and device is not None:
        raise InputError("device cannot be chosen for the window, which runs on the display's GPU")
    options = [] if window else ["--headless"]
    if device is not None:
        options.append(f"--device={whole_number('device', device)}")
    if gpu_memory is not None:
        options.append(f"--gpu-memory={byte_count('gpu_memory', gpu_memory)}")
    return Link(Handle(_seconds(timeout), None, options))
