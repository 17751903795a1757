"""Beamforming as a differentiable function of PyTorch tensors. Needs `pip install glbeam[torch]`."""

from typing import Any

import torch

from ._beamformer import Beamformer
from ._native import InputError

__all__ = ["adjoint", "beamform"]


class _LinearMap(torch.autograd.Function):
    """Each direction is the other's gradient, so derivatives of any order follow."""

    @staticmethod
    def forward(context: Any, values: torch.Tensor, beamformer: Beamformer, backwards: bool) -> torch.Tensor:
        context.beamformer, context.backwards, context.like = beamformer, backwards, values.new_empty(0)
        array = values.detach().cpu().resolve_conj().resolve_neg().numpy()
        result = beamformer.adjoint(array) if backwards else beamformer(array)
        return torch.from_numpy(result).to(values.device)

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, None, None]:
        result = _apply(gradient, context.beamformer, not context.backwards)
        return (result if context.like.is_complex() else result.real).to(context.like), None, None


def _apply(values: torch.Tensor, beamformer: Beamformer, backwards: bool) -> torch.Tensor:
    if not isinstance(values, torch.Tensor):
        raise TypeError(f"the values must be a torch.Tensor, not a {type(values).__name__}")
    beamformer._native.check_linear()
    result: torch.Tensor = _LinearMap.apply(values, beamformer, backwards)
    return result


def beamform(beamformer: Beamformer, samples: torch.Tensor) -> torch.Tensor:
    """`beamformer(samples)` for a frame or several, on their device, with gradients for the samples."""
    shape = beamformer._recording.shape[1:]
    if isinstance(samples, torch.Tensor) and samples.shape[-3:] != shape:
        raise InputError(
            f"for gradients, a frame must have the recording's shape {shape}, not {samples.shape}"
        )
    return _apply(samples, beamformer, False)


def adjoint(beamformer: Beamformer, images: torch.Tensor) -> torch.Tensor:
    """`beamformer.adjoint(images)` for an image or several, on their device, with gradients for them."""
    return _apply(images, beamformer, True)
