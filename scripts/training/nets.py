"""The nets that training shapes, their optimiser, and the file in which `expert` gets them."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

# bfloat16 is four times as fast on a processor with instructions for it, and ten times as slow on any other.
PRECISION = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


class Net(nn.Module):
    """Fully connected layers of the given sizes, with ReLU between them."""

    def __init__(self, *sizes: int) -> None:
        super().__init__()
        self.weights = nn.ParameterList(torch.randn(a, b) / (3 * a) ** 0.5 for a, b in pairwise(sizes))
        self.biases = nn.ParameterList(torch.zeros(size) for size in sizes[1:])

    def forward(self, signal: torch.Tensor) -> torch.Tensor:
        """The hidden layers work in the precision of `signal`, and the outputs, which are compared finely, in full."""
        *hidden, (last_weight, last_bias) = zip(self.weights, self.biases, strict=True)
        for weight, bias in hidden:
            signal = torch.addmm(bias.to(signal.dtype), signal, weight.to(signal.dtype)).relu_()
        return torch.addmm(last_bias, signal.float(), last_weight)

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
    """Muon for the wide matrices, and Adam for the rest. torch's own Muon would not keep to `PRECISION`."""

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
    x = (matrix / matrix.norm().clamp_min(1e-7)).to(PRECISION)
    for _ in range(5):
        gram = x.T @ x
        x = torch.addmm(x, x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), beta=3.4445)
    return x.float()
