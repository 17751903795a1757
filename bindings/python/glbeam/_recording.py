"""Channel data and the description of how it was acquired."""

import logging
import operator
import os
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._native import InputError
from ._settings import to_text

log = logging.getLogger("glbeam")


class Recording:
    """Frames of channel data, from `load`, `demo` or `from_arrays`.

    `recording[i]` reads one frame as an array of shape (event, channel, sample); a slice gives several.
    """

    def __init__(self, open_source: Callable[[], _native.Source]) -> None:
        self._open_source = open_source
        self._source = open_source()
        facts = self._source.facts()
        self.shape: tuple[int, int, int, int] = facts["shape"]
        self.dtype: np.dtype[Any] = np.dtype(facts["dtype"])
        self.sampling_frequency: float = facts["sampling_frequency"]
        self.center_frequency: float = facts["center_frequency"]
        self.sound_speed: float = facts["sound_speed"]
        self.frame_rate: float | None = facts["frame_rate"]
        self.notes: list[str] = [os.fsdecode(note) for note in facts["notes"]]

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, index: int | slice) -> NDArray[Any]:
        if isinstance(index, slice):
            return self._read(range(len(self))[index])
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"there is no frame {index}; the recording has {len(self)}")
        return self._read(range(len(self))[index:][:1]).reshape(self.shape[1:])

    def __iter__(self) -> Iterator[NDArray[Any]]:
        return (self[frame] for frame in range(len(self)))

    def __repr__(self) -> str:
        return "<glbeam.Recording: {} frames x {} events x {} channels x {} samples>".format(*self.shape)

    def __reduce__(self) -> tuple[Any, ...]:
        # A file travels as its name, and is opened again where it arrives.
        return Recording, (self._open_source,)

    def _read(self, frames: range) -> NDArray[Any]:
        traces = np.empty((len(frames), *self.shape[1:]), self.dtype)
        for frame, destination in zip(frames, traces, strict=True):
            self._source.read(frame, _bytes_of(destination))
        return traces

    def _with_frames(self, samples: NDArray[Any]) -> _native.Source:
        """Other frames of the same acquisition."""
        if samples.shape[1:] != self.shape[1:]:
            raise InputError(
                f"a frame's (event, channel, sample) must be {self.shape[1:]}, not {samples.shape[1:]}"
            )
        if np.iscomplexobj(samples) != (self.dtype.kind == "c"):
            expected = "complex" if self.dtype.kind == "c" else "real"
            raise InputError(f"the samples must be {expected} like the recording's, not {samples.dtype}")
        return self._source.with_frames(_bytes_of(samples), samples.real.dtype.name)


def _bytes_of(array: NDArray[Any]) -> NDArray[np.uint8]:
    return array.reshape(-1).view(np.uint8)


def as_frames(samples: ArrayLike) -> NDArray[Any]:
    """Dense frames of a type that the GPU reads; a copy only if it must be."""
    array = np.asarray(samples)
    if array.ndim not in (3, 4) or array.size == 0 or array.dtype.kind not in "iufc":
        raise InputError(
            "samples must be numbers of shape (event, channel, sample) or (frame, event, channel, sample), "
            f"not {array.dtype} of shape {array.shape}"
        )
    wide = "complex64" if array.dtype.kind == "c" else "float32"
    kind = next((narrow for narrow in ("int16", "float16") if np.can_cast(array.dtype, narrow)), wide)
    return np.ascontiguousarray(array, kind).reshape(-1, *array.shape[-3:])


def _open(files: list[str], demo: str, keywords: dict[str, str]) -> _native.Source:
    return _native.open_source(files, demo, keywords)


def _opened(open_source: Callable[[], _native.Source]) -> Recording:
    recording = Recording(open_source)
    for note in recording.notes:
        log.warning("%s", note)
    return recording


def load(
    file: str | os.PathLike[str],
    *more_files: str | os.PathLike[str],
    acquisition: int | None = None,
    sound_speed: float | None = None,
    center_frequency: float | None = None,
) -> Recording:
    """Opens any file that the command line opens; several files form one series.

    Frames are read on demand. `acquisition` picks one of a file's data sets. `sound_speed` and
    `center_frequency` are for files that lack them.
    """
    keywords = to_text({"sound_speed": sound_speed, "center_frequency": center_frequency})
    if acquisition is not None:
        keywords["acquisition"] = str(acquisition)
    return _opened(partial(_open, [os.path.abspath(name) for name in (file, *more_files)], "", keywords))


def demo(name: str, *, transmits: int | None = None) -> Recording:
    """One of the simulated recordings that `glbeam --help` lists."""
    return Recording(partial(_open, [], name, to_text({"transmits": transmits})))


def _array_source(
    frames: NDArray[Any],
    elements: NDArray[np.float64],
    delays: NDArray[np.float64],
    numbers: dict[str, float | None],
    hadamard: bool,
) -> _native.Source:
    kind, is_complex = frames.real.dtype.name, np.iscomplexobj(frames)
    return _native.array_source(
        _bytes_of(frames), kind, is_complex, frames.shape[1:], elements, delays, numbers, hadamard
    )


def from_arrays(
    samples: ArrayLike,
    *,
    elements: ArrayLike,
    delays: ArrayLike,
    sampling_frequency: float,
    center_frequency: float,
    sound_speed: float,
    start_time: float = 0.0,
    demodulation_frequency: float | None = None,
    bandwidth: float | None = None,
    frame_rate: float | None = None,
    code: Literal["none", "hadamard"] = "none",
) -> Recording:
    """Describes a probe of point elements, in which element k is channel k.

    samples: shape (event, channel, sample), or several such frames; real RF or complex IQ.
    elements: shape (channel, 3); x is lateral, y elevation and z depth.
    delays: shape (event, channel); when the centre of the pulse leaves each element, and NaN where it is off.
    start_time: when the first sample was taken, on the clock of the delays.
    demodulation_frequency: required for IQ, which was multiplied by exp(-2j pi f t) on that clock.
    bandwidth: of the echoes at -6 dB, in Hz.
    code: "hadamard" if the events fired Hadamard combinations of the transmits that `delays` lists.
    """
    frames = as_frames(samples)
    _, events, channels, _ = frames.shape
    positions = np.array(elements, dtype=np.float64, order="C")
    times = np.array(delays, dtype=np.float64, order="C", ndmin=2)
    if positions.shape != (channels, 3):
        raise InputError(f"elements must have shape (channel, 3) = {(channels, 3)}, not {positions.shape}")
    if code not in ("none", "hadamard"):
        raise InputError(f"code must be 'none' or 'hadamard', not {code!r}")
    if not np.isfinite(positions).all():
        raise InputError("elements must all be finite")
    if times.shape != (events, channels):
        raise InputError(f"delays must have shape (event, channel) = {(events, channels)}, not {times.shape}")
    if np.iscomplexobj(frames) != (demodulation_frequency is not None):
        raise InputError(
            "give demodulation_frequency for complex samples (0 for analytic RF), and only for them"
        )
    _native.check_settings(to_text({"sound_speed": sound_speed, "center_frequency": center_frequency}))
    numbers = {
        "sampling_frequency": sampling_frequency,
        "center_frequency": center_frequency,
        "sound_speed": sound_speed,
        "start_time": start_time,
        "demodulation_frequency": demodulation_frequency or 0.0,
        "bandwidth": bandwidth,
        "frame_rate": frame_rate,
    }
    return _opened(partial(_array_source, frames, positions, times, numbers, code == "hadamard"))
