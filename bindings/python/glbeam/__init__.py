"""Ultrasound beamforming on the GPU, from NumPy arrays or the files that `glbeam` opens. All units are SI."""

from . import _native, live
from ._arrays import from_arrays
from ._beamformer import Beamformer, devices
from ._flow import Filtered, TimePlot, filter_clutter
from ._localization import Localization
from ._native import InputError
from ._recording import Recording, demo, load
from ._results import Contrast, Picture, Target
from ._view import view

__all__ = [
    "Beamformer",
    "Contrast",
    "Filtered",
    "InputError",
    "Localization",
    "Picture",
    "Recording",
    "Target",
    "TimePlot",
    "demo",
    "devices",
    "filter_clutter",
    "from_arrays",
    "live",
    "load",
    "view",
]
__version__: str = _native.version
