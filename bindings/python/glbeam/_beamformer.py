"""From channel data to images."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, _results
from ._arguments import FileName, byte_count, file_name, file_names, whole_number
from ._messages import warn
from ._native import InputError
from ._recording import Recording, as_frames, require_recording
from ._results import Contrast, Picture, Region, Target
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

    Its images have the attributes `shape` and `dtype`. It pickles with its recording and its settings.
    """

    def __init__(
        self,
        recording: Recording,
        *,
        settings: FileName | None = None,
        stages: Sequence[FileName] | FileName = (),
        device: int = 0,
        gpu_memory: int | None = None,
        **keywords: Any,
    ) -> None:
        file = None if settings is None else file_name("settings", settings)
        files = file_names("stages", stages)
        texts = to_text(keywords, _native.setting_kinds(files))
        memory = None if gpu_memory is None else byte_count("gpu_memory", gpu_memory)
        self._open(require_recording(recording), texts, file, files, whole_number("device", device), memory)
        warn(self._native.warnings)

    def _open(
        self,
        recording: Recording,
        texts: dict[str, str],
        file: str | None,
        stages: list[str],
        device: int,
        gpu_memory: int | None,
    ) -> None:
        self._recording, self._device, self._gpu_memory = recording, device, gpu_memory
        self._kinds = _native.setting_kinds(stages)
        self._native = _native.Beamformer(recording._source, texts, file, stages, device, gpu_memory)
        counts, origin, steps = self._native.grid()
        self.shape: tuple[int, int, int] = (counts[2], counts[1], counts[0])
        self.dtype: np.dtype[Any] = np.dtype(np.complex64 if self._native.is_complex() else np.float32)
        self._origin = np.array(origin)
        self._steps = np.array(steps[::-1])

    def __getstate__(self) -> tuple[Any, ...]:
        # The arguments of `_open`. A settings file travels as its values, and a stage as its file's name.
        stages = self._native.stages()
        return self._recording, self._native.stated(), None, stages, self._device, self._gpu_memory

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._open(*state)

    def __repr__(self) -> str:
        return f"<glbeam.Beamformer: {self.dtype} images of shape {self.shape}>"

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

    def save(
        self,
        images: Recording | ArrayLike,
        *files: FileName,
        targets: FileName | None = None,
        settings: FileName | None = None,
        **display: Any,
    ) -> None:
        """Writes an image or a series, with its grid, to each file as `glbeam capture -o` does.

        The extension picks the format, and several pictures are numbered. A recording is beamformed as it is
        written, so its images need not fit the memory. `targets` names a CSV file for the brightest maxima,
        and `settings` a TOML file for every setting. The other keywords are those of `draw`.
        """
        _results.save(self, images, files, targets, settings, display)

    def draw(self, image: Recording | ArrayLike, **display: Any) -> Picture:
        """The program's picture of an image, or of a recording's first; a notebook shows it.

        The keywords are the display options of `glbeam capture`, such as `dynamic_range=60` or `axes=True`.
        Real values in place of complex ones are amplitudes. Velocity is drawn only from a recording.
        """
        return _results.draw(self, image, display)

    def targets(self, image: Recording | ArrayLike, count: int = 50) -> list[Target]:
        """The brightest local maxima of an image, brightest first, with their widths at -6 dB."""
        return _results.targets(self, image, count)

    def contrast(self, image: Recording | ArrayLike, first: Region, second: Region) -> Contrast:
        """The contrast and gCNR between two discs of an image, or balls of a volume: ((x, y, z), radius)."""
        return _results.contrast(self, image, first, second)

    def _run(self, source: _native.Source, frames: tuple[int, int] | None = None) -> NDArray[Any]:
        values, notes = self._native.run(source, frames)
        warn(notes)
        return values.view(self.dtype).reshape(-1, *self.shape)

    def _axis(self, name: str) -> NDArray[np.float64]:
        axis = self.settings[name]
        if axis is None:
            raise InputError("the grid is tilted, so it has no axes; use positions()")
        first, last, count = axis
        return np.linspace(float(first), float(last), int(count))
