"""A beamformer as a SciPy LinearOperator."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.linalg import LinearOperator

if TYPE_CHECKING:
    from ._beamformer import Beamformer


def linear_operator(beamformer: "Beamformer") -> LinearOperator:
    """See `Beamformer.operator`."""
    recording = beamformer._recording
    shape = recording.shape[1:]

    def beamform(vector: NDArray[Any]) -> NDArray[Any]:
        frame = vector.astype(np.complex64) if recording.dtype.kind == "c" else vector.real
        # Solvers start from zeros, which is no fault of the data to warn of.
        return beamformer(frame.reshape(shape)) if frame.any() else np.zeros(beamformer.shape, np.complex64)

    return LinearOperator(
        (math.prod(beamformer.shape), math.prod(shape)),
        matvec=lambda vector: beamform(vector).ravel(),
        rmatvec=lambda vector: beamformer.adjoint(vector.reshape(beamformer.shape)).ravel(),
        dtype=np.complex64,
    )
