"""From channel data to images."""

import os
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._native import InputError
from ._recording import Recording, as_frames
from ._settings import from_text, to_text


def devices() -> list[str]:
    """The names of the devices that can beamform, best first."""
    return _native.devices()


class Beamformer:
    """Beamforms a recording, and any other frames that were acquired in the same way.

    The keywords are the options of `glbeam capture`, in SI units, such as `f_number=1.5` or
    `z=(0.01, 0.04, 300)`. `settings` is a file from `--save-settings`, which the keywords override; `device`
    indexes `devices()`; `gpu_memory` is in bytes. It compiles on its first call, and any thread may call it.
    `stages` are your own stages' .meta files. Their settings are keywords too, such as `speckle_radius`.
    """

    def __init__(
        self,
        recording: Recording,
        *,
        settings: str | os.PathLike[str] | None = None,
        stages: Sequence[str | os.PathLike[str]] | str | os.PathLike[str] = (),
        device: int = 0,
        gpu_memory: int | None = None,
        **keywords: Any,
    ) -> None:
        if device < 0 or (gpu_memory is not None and gpu_memory <= 0):
            raise InputError("device must be a number from 0, and gpu_memory a positive number of bytes")
        self._recording = recording
        memory = None if gpu_memory is None else int(gpu_memory)
        files = [stages] if isinstance(stages, str | os.PathLike) else list(stages)
        self._kinds = _native.setting_kinds(files)
        texts = to_text(keywords, self._kinds)
        self._native = _native.Beamformer(recording._source, texts, settings, files, device, memory)
        for note in self._native.warnings:
            warnings.warn(note, RuntimeWarning, stacklevel=2)
        counts, origin, steps = self._native.grid()
        self.shape: tuple[int, int, int] = (counts[2], counts[1], counts[0])
        self.dtype: np.dtype[Any] = np.dtype(np.complex64 if self._native.is_complex() else np.float32)
        self._origin = np.array(origin)
        self._steps = np.array(steps[::-1])

    @property
    def settings(self) -> dict[str, Any]:
        """The keywords, with the automatic choices filled in. Some follow from the latest call's frames."""
        texts = self._native.settings()
        settings = {name: from_text(kind, texts[name]) for name, kind in self._kinds.items()}
        stages = self._native.stages()
        return {**settings, "stages": stages} if stages else settings

    @property
    def x(self) -> NDArray[np.float64]:
        """The lateral positions, along the images' last axis."""
        return self._axis("x")

    @property
    def y(self) -> NDArray[np.float64]:
        """The elevation positions."""
        return self._axis("y")

    @property
    def z(self) -> NDArray[np.float64]:
        """The depths."""
        return self._axis("z")

    def positions(self) -> NDArray[np.float64]:
        """The (x, y, z) of every voxel, with shape (z, y, x, 3)."""
        return np.asarray(self._origin + np.moveaxis(np.indices(self.shape), 0, -1) @ self._steps)

    def __call__(self, samples: Recording | ArrayLike) -> NDArray[Any]:
        """One frame gives an image of shape (z, y, x); several, or a recording, give (frame, z, y, x)."""
        if isinstance(samples, Recording):
            return self._run(samples._source)
        array = self._recording._arranged(samples)
        frames = as_frames(array)
        images = self._run(self._recording._with_frames(frames), (0, len(frames)))
        return images.reshape(self.shape) if array.ndim == 3 else images

    def _run(self, source: _native.Source, frames: tuple[int, int] | None = None) -> NDArray[Any]:
        values, notes = self._native.run(source, frames)
        for note in notes:
            warnings.warn(note, RuntimeWarning, stacklevel=3)
        return values.view(self.dtype).reshape(-1, *self.shape)

    def _axis(self, name: str) -> NDArray[np.float64]:
        axis = self.settings[name]
        if axis is None:
            raise InputError("the grid is tilted, so it has no axes; use positions()")
        first, last, count = axis
        return np.linspace(float(first), float(last), int(count))
