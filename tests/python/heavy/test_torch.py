"""glbeam.torch's gradients, against those that PyTorch finds for the same map as a dense matrix."""

import glbeam
import glbeam.torch
import numpy as np
import pytest
import torch


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.complex64])
def test_gradients_are_those_of_the_matrix(dtype):
    torch.manual_seed(0)
    samples = torch.randn(2, 1, 3, 40, dtype=dtype, requires_grad=True)
    recording = glbeam.from_arrays(
        samples.detach(),
        elements=[[-3e-4, 0, 0], [0, 0, 0], [3e-4, 0, 0]],
        delays=np.zeros((1, 3)),
        sampling_frequency=20e6,
        center_frequency=5e6,
        sound_speed=1540,
        demodulation_frequency=5e6 if dtype.is_complex else None,
    )
    beamformer = glbeam.Beamformer(recording, x=(-2e-4, 2e-4, 3), z=(2e-4, 12e-4, 9), f_number=0)
    impulses = np.eye(120, dtype=recording.dtype).reshape(120, 1, 3, 40)
    matrix = torch.from_numpy(beamformer(impulses).reshape(120, -1))

    def derivatives(images):
        (first,) = torch.autograd.grad(images.abs().pow(3).sum(), samples, create_graph=True)
        return first, *torch.autograd.grad(first.abs().square().sum(), samples)

    ours = derivatives(glbeam.torch.beamform(beamformer, samples))
    theirs = derivatives(samples.reshape(2, -1).to(matrix.dtype) @ matrix)
    for found, expected in zip(ours, theirs, strict=True):
        assert found.dtype == dtype
        assert (found - expected).norm() < 1e-4 * expected.norm()

    image = torch.randn(beamformer.shape, requires_grad=True)
    glbeam.torch.adjoint(beamformer, image).real.sum().backward()
    assert torch.allclose(image.grad.ravel(), matrix.sum(0).real, atol=1e-4)
