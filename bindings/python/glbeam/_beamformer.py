"""From channel data to images."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _localization, _native, _results
from ._arguments import FileName, as_array, byte_count, file_name, file_names, number, whole_number
from ._flow import TimePlot, point
from ._localization import Localization
from ._messages import warn
from ._native import InputError
from ._points import Axes, as_volume, checked_points, points_of, uneven_axes
from ._recording import Recording, as_frames, require_recording
from ._results import Contrast, Picture, Region, Target, checked_region
from ._settings import keywords_from, to_text

if TYPE_CHECKING:
    from scipy.sparse.linalg import LinearOperator


def devices() -> list[str]:
    """The names of the devices that can beamform, best first."""
    return _native.devices()


def _check_trace_weights(weights: Any, recording: Recording) -> None:
    """Flattened, a table that lies the other way round would pass."""
    if weights is None or isinstance(weights, str):
        return
    shape = as_array("trace_weights", weights).shape
    if len(shape) > 1 and shape[1:] != recording.shape[2:3]:
        raise InputError(
            f"trace_weights must have shape (event, channel) for {recording.shape[2]} channels, not {shape}"
        )


class Beamformer:
    """Beamforms a recording, and any other frames that were acquired in the same way.

    The keywords are the options of `glbeam capture`, in SI units, such as `f_number=1.5` or
    `z=(0.01, 0.04, 300)`. `settings` is a file from `--save-settings`, which the keywords override; `device`
    indexes `devices()`; `gpu_memory` is in bytes. It compiles on its first call, and any thread may call it.
    `stages` are your own stages' .meta files. Their settings are keywords too, such as `speckle_radius`.

    `x`, `y` and `z` may also be arrays of any positions. `points`, of shape (..., 3), takes their place, and
    gives images of shape (...).

    Its images have the attributes `shape` and `dtype`. It pickles with its recording and its settings.
    """

    def __init__(
        self,
        recording: Recording,
        *,
        points: ArrayLike | None = None,
        settings: FileName | None = None,
        stages: Sequence[FileName] | FileName = (),
        device: int = 0,
        gpu_memory: int | None = None,
        **keywords: Any,
    ) -> None:
        file = None if settings is None else file_name("settings", settings)
        files = file_names("stages", stages)
        _check_trace_weights(keywords.get("trace_weights"), require_recording(recording))
        uneven = uneven_axes(keywords)
        keywords |= {name: (axis[0], axis[-1], axis.size) for name, axis in uneven.items()}
        if points is not None:
            if given := [name for name in ("x", "y", "z") if keywords.get(name) is not None]:
                raise InputError(f"points takes the place of x, y and z; leave out {given[0]}")
            # Which spares the search for a region.
            keywords |= {"x": 0, "y": 0, "z": 0}
        texts = to_text(keywords, _native.setting_kinds(files))
        memory = None if gpu_memory is None else byte_count("gpu_memory", gpu_memory)
        arguments = recording, texts, file, files, whole_number("device", device), memory
        self._open(*arguments, None if points is None else checked_points(points), {})
        if (uneven or points is not None) and self.settings["basis"]:
            raise InputError("basis cannot tilt points or uneven axes; give the tilted positions as points")
        if uneven:
            axes = {name: self._axis(name) for name in "xyz"} | uneven
            self._open(*arguments, points_of(axes), axes)
        warn(self._native.warnings)

    def _open(
        self,
        recording: Recording,
        texts: dict[str, str],
        file: str | None,
        stages: list[str],
        device: int,
        gpu_memory: int | None,
        points: NDArray[np.float64] | None,
        axes: Axes,
    ) -> None:
        self._recording, self._device, self._gpu_memory = recording, device, gpu_memory
        self._kinds = _native.setting_kinds(stages)
        self._points, self._axes = points, axes
        volume = None if points is None else as_volume(points)
        self._native = _native.Beamformer(recording._source, texts, file, stages, volume, device, gpu_memory)
        self.shape: tuple[int, ...] = (
            tuple(self._native.counts()[::-1]) if points is None else points.shape[:-1]
        )
        self.dtype: np.dtype[Any] = np.dtype(np.complex64 if self._native.is_complex() else np.float32)
        self._frame_shape = (len(self.events), *self.shape) if self.settings["per_transmit"] else self.shape
        self._has_vectors = self.settings["mode"] == "vector"
        self._frame_shape += (3,) * self._has_vectors

    def __getstate__(self) -> tuple[Any, ...]:
        # The arguments of `_open`. A settings file travels as its values, and a stage as its file's name.
        stages = self._native.stages()
        grid = self._points, self._axes
        return self._recording, self._native.stated(), None, stages, self._device, self._gpu_memory, *grid

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._open(*state)

    def __repr__(self) -> str:
        return f"<glbeam.Beamformer: {self.dtype} images of shape {self.shape}>"

    @property
    def settings(self) -> dict[str, Any]:
        """The keywords, with the automatic choices filled in. Some follow from the latest call's frames."""
        settings = keywords_from(self._native.settings(), self._kinds)
        if self._axes:
            settings |= {name: axis.copy() for name, axis in self._axes.items()}
        elif self._points is not None:
            settings |= {"x": None, "y": None, "z": None, "points": self._points.copy()}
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

    @property
    def azimuth(self) -> NDArray[np.float64]:
        """A sector's angles from z towards x, in radians, along the images' last axis."""
        return self._axis("azimuth")

    @property
    def elevation(self) -> NDArray[np.float64]:
        """A sector's angles towards y."""
        return self._axis("elevation")

    @property
    def distance(self) -> NDArray[np.float64]:
        """A sector's distances from its apex, which `settings` has."""
        return self._axis("distance")

    @property
    def receivers(self) -> NDArray[np.float64]:
        """The (x, y, z) of each receiver, in the order of `channels` and `receiver_weights`."""
        return _native.receivers(self._recording._source).reshape(-1, 3)

    @property
    def events(self) -> list[int]:
        """The decoded events that are summed, or that `per_transmit` keeps apart."""
        return self._native.events()

    def positions(self) -> NDArray[np.float64]:
        """The (x, y, z) of every voxel, along one more axis than an image has."""
        return self._native.positions().reshape(*self.shape, 3)

    def __call__(self, samples: Recording | ArrayLike) -> NDArray[Any]:
        """One frame gives an image of shape (z, y, x); several, or a recording, give (frame, z, y, x).

        With `per_transmit`, an axis for the transmits comes before z. Vectors have (vx, vy, vz) along a last.
        """
        if isinstance(samples, Recording):
            return self._run(samples._source)
        array = self._recording._arranged(samples)
        frames = as_frames(array)
        images = self._run(self._recording._with_frames(frames), (0, len(frames)))
        return images.reshape(self._frame_shape) if array.ndim == 3 else images

    def localize(self, recording: Recording) -> Localization:
        """With `mode="ulm"`, both maps of a recording's tracks, and every point of them."""
        return _localization.localize(self, recording)

    def channels(
        self, frame: ArrayLike, *, weighted: bool = True, per_transmit: bool | None = None
    ) -> NDArray[np.complex64]:
        """One frame's delayed channels, summed over the transmits, with shape (z, y, x, receiver).

        Their sum over the last axis is the delay-and-sum image. Unless `weighted`, there is no window and no
        f-number. `per_transmit`, by default the beamformer's, puts an axis for the transmits in front.
        """
        array = self._recording._arranged(frame)
        if array.ndim != 3:
            raise InputError(
                f"channels takes one frame, of shape {self._recording.shape[1:]}, not {array.shape}"
            )
        apart = self.settings["per_transmit"] if per_transmit is None else per_transmit
        events = self.events if apart else [-1]
        values = np.empty((len(events), *self.shape, len(self.receivers)), np.complex64)
        source = self._recording._with_frames(as_frames(array))
        warn(self._native.channels(source, bool(weighted), events, values.reshape(len(events), -1)))
        return values if apart else values.reshape(values.shape[1:])

    def adjoint(self, image: ArrayLike) -> NDArray[Any]:
        """The conjugate transpose of beamforming: an image gives a frame, and several give several.

        For a recording of real samples it is the real part, which is the adjoint among real frames.
        """
        self._native.check_linear()
        array = as_array("the image", image)
        self._check_images(array)
        series = array.shape[: array.ndim - len(self.shape)]
        kind = np.complex64 if self._recording.dtype.kind == "c" else np.float32
        frames = np.empty((*series, *self._recording.shape[1:]), kind)
        for index in np.ndindex(series):
            values = np.ascontiguousarray(array[index], np.complex64).ravel()
            self._native.adjoint(values, frames[index].ravel().view(np.float32))
        return frames

    def operator(self) -> "LinearOperator":
        """Beamforming and its adjoint for SciPy's solvers, from a flattened frame to a flattened image.

        For a recording of real samples it takes a vector's real part, and its adjoint gives a real vector.
        """
        from ._operator import linear_operator

        self._native.check_linear()
        return linear_operator(self)

    def save(
        self,
        images: Recording | ArrayLike,
        *files: FileName,
        targets: FileName | None = None,
        settings: FileName | None = None,
        **display: Any,
    ) -> None:
        """Writes an image or a series, with its grid, to each file as `glbeam capture -o` does.

        The extension picks the format. Several pictures are numbered, or make one .mp4 or .gif. A recording
        is beamformed as it is written, so its images need not fit the memory. `targets` names a CSV file for
        the brightest maxima, and `settings` a TOML file for every setting. The other keywords are those of
        `draw`. Only a recording gives its files the images' times, since an array does not say which frames
        it is from.
        """
        if settings is not None and self._points is not None:
            raise InputError("a settings file cannot hold points or uneven axes; pickle the beamformer")
        _results.save(self, images, files, targets, settings, display)

    def draw(self, image: Recording | ArrayLike, **display: Any) -> Picture:
        """The program's picture of an image, or of a recording's first; a notebook shows it.

        The keywords are the display options of `glbeam capture`, such as `dynamic_range=60` or `axes=True`.
        Real values in place of complex ones are amplitudes. Velocity is drawn only from a recording.
        """
        return _results.draw(self, image, display)

    def targets(
        self, image: Recording | ArrayLike, count: int = 50, threshold: float | None = None
    ) -> list[Target]:
        """The brightest local maxima of an image, brightest first, with their widths at -6 dB.

        Those that lie more than `threshold` dB under the first are left out.
        """
        return _results.targets(self, image, count, threshold)

    def contrast(self, image: Recording | ArrayLike, first: Region, second: Region) -> Contrast:
        """The contrast and gCNR between two discs of an image, or balls of a volume: ((x, y, z), radius).

        Half-widths along x, y and z in place of the radius give a rectangle or a box.
        """
        return _results.contrast(self, image, first, second)

    @property
    def singular_values(self) -> NDArray[np.float64] | None:
        """Of the latest call, with shape (ensemble, component). None but for the SVD of whole images."""
        values = self._native.singular_values
        return np.array(values) if values else None

    def times(self, samples: Recording | ArrayLike) -> NDArray[np.float64]:
        """When each of their images was taken, in seconds from the first frame; an ensemble's middle."""
        return self._native.times(*self._frames_of(samples))

    def spectrum(
        self, samples: Recording | ArrayLike, gate: Region, angle: float = 0, frames: int = 64
    ) -> TimePlot:
        """Spectral Doppler in a gate, ((x, y, z), radius), from transforms of so many frames.

        Velocity is positive towards the probe, and divided by the cosine of `angle`, between beam and flow.
        """
        ball = checked_region("gate", gate)
        angle, frames = number("angle", angle), whole_number("frames", frames)
        return TimePlot(_native.spectrum(self._native, *self._frames_of(samples), ball, angle, frames))

    def m_mode(self, samples: Recording | ArrayLike, start: ArrayLike, end: ArrayLike) -> TimePlot:
        """Each image along a line between two points: its level in dB, or its velocity where blood flows."""
        ends = point("start", start), point("end", end)
        return TimePlot(_native.m_mode(self._native, *self._frames_of(samples), *ends))

    def time_course(self, samples: Recording | ArrayLike, region: Region) -> TimePlot:
        """Each image's mean in a region, as `contrast` takes it. That of velocity is weighted by power."""
        numbers = checked_region("region", region)
        return TimePlot(_native.time_course(self._native, *self._frames_of(samples), numbers))

    def _frames_of(self, samples: Recording | ArrayLike) -> tuple[_native.Source, bool]:
        """Their source, and whether the setting `frames` applies to it."""
        if isinstance(samples, Recording):
            return samples._source, True
        return self._recording._with_frames(as_frames(self._recording._arranged(samples))), False

    def _run(self, source: _native.Source, frames: tuple[int, int] | None = None) -> NDArray[Any]:
        values, notes = self._native.run(source, frames)
        warn(notes)
        return values.view(self.dtype).reshape(-1, *self._frame_shape)

    def _check_images(self, array: NDArray[Any]) -> None:
        """One image, or what one frame or several give."""
        fits = (array.shape == self.shape and not self._has_vectors) or self._frame_shape in (
            array.shape,
            array.shape[1:],
        )
        if not fits or array.size == 0 or array.dtype.kind not in "iufc":
            raise InputError(
                f"an image must be numbers of the beamformer's shape {self._frame_shape}, "
                f"not {array.dtype} of shape {array.shape}"
            )

    def _axis(self, name: str) -> NDArray[np.float64]:
        if name in self._axes:
            return self._axes[name].copy()
        axis = self.settings[name]
        if axis is None:
            raise InputError(f"a grid that is tilted or of another kind has no axis {name}; use positions()")
        first, last, count = axis
        if self.settings["mode"] == "ulm":
            count = (count - 1) * self.settings["ulm_scale"] + 1
        return np.linspace(float(first), float(last), int(count))
