"""Localization microscopy."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._messages import warn
from ._recording import Recording, require_recording

if TYPE_CHECKING:
    from ._beamformer import Beamformer

POINT = np.dtype(
    [("frame", np.int64), ("time", float), ("track", np.int64), ("position", float, 3), ("level_db", float)]
)


class Localization(NamedTuple):
    """What `Beamformer.localize` gives.

    density: how many tracks cross each voxel of the map.
    speed: their mean speed in m/s, or 0 where there is none. It is all NaN without a frame rate.
    points: a record for each bubble in each frame, with the fields frame, time, track (-1 for none),
        position (x, y, z) and level_db.
    """

    density: NDArray[np.float32]
    speed: NDArray[np.float32]
    points: NDArray[Any]


def localize(beamformer: "Beamformer", recording: Recording) -> Localization:
    """See `Beamformer.localize`."""
    density, speed, numbers, notes = _native.localize(
        beamformer._native, require_recording(recording)._source
    )
    warn(notes)
    rows = numbers.reshape(-1, 7)
    points = np.empty(len(rows), POINT)
    points["frame"], points["time"], points["track"] = rows[:, :3].T
    points["position"], points["level_db"] = rows[:, 3:6], rows[:, 6]
    return Localization(density.reshape(beamformer.shape), speed.reshape(beamformer.shape), points)
