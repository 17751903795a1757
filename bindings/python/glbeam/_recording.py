"""Channel data and the description of how it was acquired."""

import logging
import operator
import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import FileName, as_array, file_name, whole_number
from ._messages import warn
from ._native import InputError
from ._origins import Demo, Files, Origin, Parameters, bytes_of
from ._settings import to_text

log = logging.getLogger("glbeam")


@dataclass(frozen=True)
class TraceOrder:
    """How frames that were given in another shape become (event, channel, sample)."""

    shape: tuple[int, ...]
    # By (event, channel, firing), which of a given frame's traces; -1 for none.
    traces: NDArray[np.intp]

    def fits(self, array: NDArray[Any]) -> bool:
        """Whether it is one or several frames of the given shape."""
        return array.ndim <= len(self.shape) + 1 and array.shape[-len(self.shape) :] == self.shape

    def arrange(self, array: NDArray[Any]) -> NDArray[Any]:
        """A copy of those frames, in the engine's order."""
        frames = array.shape[: -len(self.shape)]
        picked = array.reshape(*frames, -1, self.shape[-1])[..., self.traces, :]
        picked[..., self.traces < 0, :] = 0
        return picked.reshape(*frames, *self.traces.shape[:2], -1)


class Recording:
    """Frames of channel data, from `load`, `demo` or `from_arrays`.

    `recording[i]` reads one frame as an array of shape (event, channel, sample); a slice gives several.

    shape, dtype: of all frames together.
    sampling_frequency, center_frequency, sound_speed: as stated, or as estimated.
    start_time: when the first sample was taken, on the clock of `delays`.
    demodulation_frequency, quadrature_pairs, bandwidth, transmit_frequency, chirp, frame_rate: as
        `from_arrays` takes them; None where they are unknown or do not apply.
    code: how the events are decoded: "none", "hadamard", or "matrix" for a code in the weights.
    notes: what was estimated or assumed.
    """

    def __init__(self, open_source: Origin, order: TraceOrder | None = None) -> None:
        self._open_source = open_source
        self._order = order
        self._source = open_source()
        facts = self._source.facts()
        self.shape: tuple[int, int, int, int] = facts["shape"]
        self.dtype: np.dtype[Any] = np.dtype(facts["dtype"])
        self.sampling_frequency: float = facts["sampling_frequency"]
        self.center_frequency: float = facts["center_frequency"]
        self.sound_speed: float = facts["sound_speed"]
        self.start_time: float = facts["start_time"]
        self.quadrature_pairs: bool = facts["pair_gap"] != 0
        mixing = facts["mixing_frequency"] if self.dtype.kind == "c" else None
        self.demodulation_frequency: float | None = (
            0.25 / facts["pair_gap"] if self.quadrature_pairs else mixing
        )
        self.bandwidth: float | None = facts["bandwidth"]
        self.transmit_frequency: float | None = facts["transmit_frequency"]
        self.chirp: tuple[float, float, float] | None = facts.get("chirp")
        self.frame_rate: float | None = facts["frame_rate"]
        self.code: Literal["none", "hadamard", "matrix"] = facts["code"]
        self._warnings = [open_source.reworded(warning) for warning in facts["warnings"]]
        self.notes: list[str] = self._warnings + [open_source.reworded(note) for note in facts["notes"]]

    @property
    def elements(self) -> NDArray[np.float64]:
        """The (x, y, z) of each element that receives, with shape (element, 3); NaN for one that never does.

        Those of a row-column probe are the middles of its lines, or for HERCULES their crossings.
        """
        return self._tables["elements"].reshape(-1, 3)

    @property
    def normals(self) -> NDArray[np.float64]:
        """The unit vector along which each of `elements` faces."""
        return self._tables["normals"].reshape(-1, 3)

    @property
    def delays(self) -> NDArray[np.float64] | None:
        """When the centre of the pulse leaves each of `elements`, with shape (decoded event, element).

        NaN where it is off. They include the pulse's own delay, and are moved so that all events share
        `start_time`. None for a row-column probe, whose transmitters are not those elements.
        """
        delays = self._tables["delays"]
        return delays.reshape(-1, len(self.elements)) if delays.size else None

    @property
    def receive_elements(self) -> NDArray[np.int32]:
        """Which of `elements` each channel heard, with shape (decoded event, channel); -1 for none."""
        return self._tables["receive_elements"].reshape(-1, self.shape[2])

    @cached_property
    def _tables(self) -> dict[str, NDArray[Any]]:
        tables = self._source.tables()
        for table in tables.values():
            table.flags.writeable = False  # An edit would seem to change the images, and would not.
        return tables

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, index: SupportsIndex | slice) -> NDArray[Any]:
        if isinstance(index, slice):
            return self._read(range(len(self))[index])
        if not isinstance(index, SupportsIndex) or getattr(index, "ndim", 0) > 0:
            raise TypeError(f"index a recording by a frame or a slice, and then that array; not by {index!r}")
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"there is no frame {index}; the recording has {len(self)}")
        return self._read(range(len(self))[index:][:1]).reshape(self.shape[1:])

    def __iter__(self) -> Iterator[NDArray[Any]]:
        return (self[frame] for frame in range(len(self)))

    def __repr__(self) -> str:
        return "<glbeam.Recording: {} frames x {} events x {} channels x {} samples>".format(*self.shape)

    def __reduce__(self) -> tuple[Any, ...]:
        # A file travels as its name, and is opened again where it arrives.
        return Recording, (self._open_source, self._order)

    def _read(self, frames: range) -> NDArray[Any]:
        traces = np.empty((len(frames), *self.shape[1:]), self.dtype)
        for frame, destination in zip(frames, traces, strict=True):
            self._source.read(frame, bytes_of(destination))
        while not self._source.verify():
            pass  # Each call waits a little, so that Ctrl-C is heard.
        return traces

    def _arranged(self, samples: ArrayLike) -> NDArray[Any]:
        """Frames as this recording gives them, from those or from such as `from_arrays` was given."""
        array = as_array("samples", samples)
        if self._order is None or array.shape[-3:] == self.shape[1:] or not self._order.fits(array):
            return array
        return self._order.arrange(array)

    def _with_frames(self, samples: NDArray[Any]) -> _native.Source:
        """Other frames of the same acquisition."""
        if samples.shape[1:] != self.shape[1:]:
            raise InputError(
                f"a frame's (event, channel, sample) must be {self.shape[1:]}, not {samples.shape[1:]}"
            )
        if np.iscomplexobj(samples) != (self.dtype.kind == "c"):
            expected = "complex" if self.dtype.kind == "c" else "real"
            raise InputError(f"the samples must be {expected} like the recording's, not {samples.dtype}")
        return self._source.with_frames(bytes_of(samples), samples.real.dtype.name)


def require_recording(value: object) -> Recording:
    """For the arguments that take one."""
    if not isinstance(value, Recording):
        raise TypeError(
            f"recording must come from glbeam.load, demo or from_arrays, not be a {type(value).__name__}"
        )
    return value


def as_frames(samples: ArrayLike) -> NDArray[Any]:
    """Dense frames of a type that the GPU reads; a copy only if it must be."""
    array = as_array("samples", samples)
    if array.ndim not in (3, 4) or array.size == 0 or array.dtype.kind not in "iufc":
        raise InputError(
            "samples must be numbers of shape (event, channel, sample) or (frame, event, channel, sample), "
            f"not {array.dtype} of shape {array.shape}"
        )
    wide = "complex64" if array.dtype.kind == "c" else "float32"
    kind = next((narrow for narrow in ("int16", "float16") if np.can_cast(array.dtype, narrow)), wide)
    return np.ascontiguousarray(array, kind).reshape(-1, *array.shape[-3:])


def opened(origin: Origin, order: TraceOrder | None = None) -> Recording:
    """The recording, once its notes have been told."""
    recording = Recording(origin, order)
    warn(recording._warnings)
    for note in recording.notes[len(recording._warnings) :]:
        log.warning("%s", note)
    return recording


def load(
    file: FileName,
    *more_files: FileName,
    acquisition: int | None = None,
    sound_speed: float | None = None,
    center_frequency: float | None = None,
    samples: ArrayLike | None = None,
) -> Recording:
    """Opens any file that the command line opens; several files form one series.

    Frames are read on demand. `acquisition` picks one of a file's data sets. `sound_speed` and
    `center_frequency` are for files that lack them. With `samples`, one file or description gives only the
    parameters. They are shaped as for `from_arrays`; a Verasonics buffer is one event of all its rows.
    They are read in place, so change them only between whole passes over the frames.
    """
    keywords = to_text({"sound_speed": sound_speed, "center_frequency": center_frequency})
    if acquisition is not None:
        keywords["acquisition"] = str(whole_number("acquisition", acquisition))
    files = [os.path.abspath(file_name("each file", name)) for name in (file, *more_files)]
    if samples is None:
        return opened(Files(files, keywords))
    if more_files:
        raise InputError("samples go with one file, which has their parameters")
    return opened(Parameters(files[0], as_frames(samples), keywords))


def demo(name: str, *, transmits: int | None = None) -> Recording:
    """One of the simulated recordings that `glbeam --help` lists."""
    if not isinstance(name, str) or not name.isprintable():
        raise TypeError(f"name must be that of a demo, such as 'plane-wave', not {name!r}")
    return Recording(Demo(name, to_text({"transmits": transmits})))
