"""Plots over time, and clutter filters on images that are already beamformed."""

import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import FileName, as_array, byte_count, check_choice, file_name, real_array, whole_number
from ._messages import suggestion, warn
from ._native import InputError
from ._settings import DISPLAY_KINDS, KINDS, to_text

_FOR_VELOCITY = ("sound_speed", "center_frequency", "frame_rate")
_KEYWORDS = {"mode", "ensemble", "ensemble_step", "auto_cutoff", *_FOR_VELOCITY}
_KEYWORDS |= {name for name in KINDS if name.startswith("clutter_")}


class TimePlot:
    """What a beamformer's `spectrum`, `m_mode` and `time_course` give. A notebook shows it.

    times: in seconds from the first frame; in frames if `has_seconds` is false, since their rate is unknown.
    rows: a spectrum's velocities, or an M-mode's distances along its line. Empty for a time course.
    values: with shape (time, row), in dB or m/s. A time course has shape (time,), or (time, 3) for vectors.
    """

    def __init__(self, native: _native.TimePlot) -> None:
        warn(native.notes)
        self._native = native
        self.has_seconds = native.has_seconds
        self.times = native.times()
        self.rows = native.rows()
        values = native.values().reshape(len(self.times), -1)
        self.values = values[:, 0] if values.shape[1] == 1 else values

    def save(self, *files: FileName, **display: Any) -> None:
        """Writes each .csv table, or .png or .svg figure. The keywords are `draw`'s, such as `width`."""
        for file in files:
            self._native.save(file_name("each file", file), to_text(display, DISPLAY_KINDS))

    def _repr_png_(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.save(Path(folder, "plot.png"))
            return Path(folder, "plot.png").read_bytes()


class Filtered(NamedTuple):
    """What `filter_clutter` gives.

    images: the filtered frames, or the power or velocity of each ensemble, along a first axis.
    singular_values: with shape (ensemble, component), falling. None but for the SVD of whole images.
    """

    images: NDArray[Any]
    singular_values: NDArray[np.float64] | None


def point(name: str, value: ArrayLike) -> list[float]:
    """(x, y, z)."""
    position = real_array(name, value)
    if position.shape != (3,) or not np.isfinite(position).all():
        raise InputError(f"{name} must be a position, (x, y, z), not {value!r}")
    return list(position.tolist())


def filter_clutter(
    images: ArrayLike, *, device: int = 0, gpu_memory: int | None = None, **keywords: Any
) -> Filtered:
    """Runs the clutter filter, by default the SVD, on complex images with shape (frame, ...).

    The keywords are the Doppler ones of `Beamformer`: `clutter_cutoff=30`, `ensemble=200`, `mode="power"` and
    so on. Velocity also needs `sound_speed`, `center_frequency` and `frame_rate`.
    """
    array = as_array("images", images)
    if not 2 <= array.ndim <= 4 or array.size == 0 or array.dtype.kind != "c":
        raise InputError(
            f"images must be complex, with a frame axis and up to three more, not {array.dtype} {array.shape}"
        )
    if not np.isfinite(array).all():
        raise InputError("images must all be finite")
    if unknown := keywords.keys() - _KEYWORDS:
        raise InputError(
            f"{min(unknown)} is no setting of a clutter filter{suggestion(min(unknown), _KEYWORDS)}"
        )
    given = {"mode": "bmode", "clutter_filter": "svd"} | {k: v for k, v in keywords.items() if v is not None}
    check_choice("mode", given["mode"], ["bmode", "power", "velocity"])
    if given["mode"] == "velocity" and (missing := [name for name in _FOR_VELOCITY if name not in given]):
        raise InputError(f"velocity needs {missing[0]}")
    if (given["mode"], given["clutter_filter"]) == ("bmode", "none"):
        return Filtered(np.array(array, np.complex64), None)
    volumes = np.ascontiguousarray(array, np.complex64).reshape(len(array), *(1, 1, *array.shape[1:])[-3:])
    memory = None if gpu_memory is None else byte_count("gpu_memory", gpu_memory)
    values, singular, notes = _native.filter_images(
        volumes, to_text(given), whole_number("device", device), memory
    )
    warn(notes)
    kind = np.complex64 if given["mode"] == "bmode" else np.float32
    return Filtered(values.view(kind).reshape(-1, *array.shape[1:]), np.array(singular) if singular else None)
