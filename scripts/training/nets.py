"""The nets that training shapes, their optimiser, and the file in which `expert` gets them."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn


class Product(torch.autograd.Function):
    """A matrix product by numpy, whose BLAS is half as fast again as torch's on AMD processors."""

    @staticmethod
    def forward(context: Any, signal: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
        context.save_for_backward(signal, weight)
        return times(signal, weight)

    @staticmethod
    def backward(context: Any, slope: torch.Tensor) -> tuple[torch.Tensor | None, torch.Tensor]:
        signal, weight = context.saved_tensors
        return times(slope, weight.T) if context.needs_input_grad[0] else None, times(signal.T, slope)


def times(left: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
    product = torch.empty(len(left), right.shape[1])
    np.matmul(left.detach().numpy(), right.detach().numpy(), out=product.numpy())
    return product


class Net(nn.Module):
    """Fully connected layers of the given sizes, with ReLU between them."""

    def __init__(self, *sizes: int) -> None:
        super().__init__()
        self.weights = nn.ParameterList(torch.randn(a, b) / (3 * a) ** 0.5 for a, b in pairwise(sizes))
        self.biases = nn.ParameterList(torch.zeros(size) for size in sizes[1:])

    def forward(self, signal: torch.Tensor) -> torch.Tensor:
        for depth, (weight, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            signal = Product.apply(signal.relu_() if depth else signal, weight).add_(bias)
        return signal

    @classmethod
    def load(cls, path: Path) -> Net:
        net = cls()
        with np.load(path) as saved:
            for i in range(len(saved.files) // 2):
                net.weights.append(torch.from_numpy(saved[f"weight{i}"]).float())
                net.biases.append(torch.from_numpy(saved[f"bias{i}"]).float())
        return net

    @torch.no_grad()
    def take_over(self, other: Net) -> None:
        """Give the same answers as a net that is no wider. The spare units keep their inputs, but feed no old unit."""
        for weight, bias, old_weight, old_bias in zip(
            self.weights, self.biases, other.weights, other.biases, strict=True
        ):
            inputs, units = old_weight.shape
            weight[:inputs, :units], weight[inputs:, :units], bias[:units] = old_weight, 0, old_bias

    def export(self, path: Path) -> None:
        arrays: dict[str, Any] = {"version": np.array(1)}
        for i, (weight, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            arrays[f"weight{i}"], arrays[f"bias{i}"] = weight.detach().half().numpy(), bias.detach().half().numpy()
        np.savez_compressed(path, **arrays)


class Optimiser:
    """Muon for the wide matrices, and Adam for the rest.

    torch's own Muon computes in bfloat16, which is ten times slower on a processor without instructions for it.
    """

    MOMENTUM, DECAY = 0.9, 0.02

    def __init__(self, parameters: Iterable[torch.Tensor]) -> None:
        parameters = list(parameters)
        self.wide = [(p, torch.zeros_like(p)) for p in parameters if p.ndim == 2 and p.shape[1] > 3]
        self.adam = torch.optim.Adam([p for p in parameters if p.ndim == 1 or p.shape[1] <= 3], fused=True)

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for weight, momentum in self.wide:
            momentum.lerp_(weight.grad, 1 - self.MOMENTUM)
            update = orthogonal(weight.grad.lerp(momentum, self.MOMENTUM))
            weight.mul_(1 - rate * self.DECAY).sub_(update, alpha=rate * 0.2 * max(weight.shape) ** 0.5)
            weight.grad = None
        self.adam.param_groups[0]["lr"] = rate
        self.adam.step()
        self.adam.zero_grad()


def orthogonal(matrix: torch.Tensor) -> torch.Tensor:
    """The matrix with its singular values brought near to 1, by Muon's Newton-Schulz iteration."""
    x = (matrix / matrix.norm().clamp_min(1e-7)).numpy()
    for _ in range(5):
        gram = x.T @ x
        x = 3.4445 * x + x @ (-4.775 * gram + 2.0315 * (gram @ gram.T))
    return torch.from_numpy(x)
