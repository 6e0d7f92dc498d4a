"""The nets that training shapes, their optimiser, and the file in which `expert` gets them."""

from __future__ import annotations

import copy
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch
from device import BATCH, DEVICE, NUMBER, ON_GPU, recorded
from torch import nn


def padded(width: int) -> int:
    """A GPU multiplies matrices several times faster if their sides are multiples of eight."""
    return width + -width % 8


class Net(nn.Module):
    """Fully connected layers of the given sizes, with ReLU between them. It reads rows that are `padded`."""

    def __init__(self, inputs: int, *sizes: int) -> None:
        super().__init__()
        self.inputs = inputs
        shapes = pairwise((padded(inputs), *sizes))
        self.weights = nn.ParameterList(torch.randn(a, b, device=DEVICE) / (3 * a) ** 0.5 for a, b in shapes)
        self.biases = nn.ParameterList(torch.zeros(size, device=DEVICE) for size in sizes)

    def forward(self, signal: torch.Tensor) -> torch.Tensor:
        *hidden, (weight, bias) = zip(self.weights, self.biases, strict=True)
        for layer_weight, layer_bias in hidden:
            signal = torch.addmm(layer_bias.to(NUMBER), signal, layer_weight.to(NUMBER)).relu_()
        # Two cards' values often differ by less than bfloat16 can tell.
        return torch.addmm(bias, signal.float(), weight)

    @classmethod
    @torch.no_grad()
    def load(cls, path: Path) -> Net:
        with np.load(path) as saved:
            layers = [(saved[f"weight{i}"], saved[f"bias{i}"]) for i in range(len(saved.files) // 2)]
        net = cls(len(layers[0][0]), *(len(bias) for _, bias in layers))
        for weight, bias, (saved_weight, saved_bias) in zip(net.weights, net.biases, layers, strict=True):
            weight[: len(saved_weight)], bias[:] = torch.from_numpy(saved_weight), torch.from_numpy(saved_bias)
        return net

    def export(self, path: Path) -> None:
        arrays: dict[str, Any] = {"version": np.array(1)}
        for i, (weight, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            arrays[f"weight{i}"], arrays[f"bias{i}"] = (each.detach().half().cpu().numpy() for each in (weight, bias))
        arrays["weight0"] = arrays["weight0"][: self.inputs]
        np.savez_compressed(unfinished := path.with_suffix(".part.npz"), **arrays)
        unfinished.replace(path)


class Pupil:
    """A net that learns to lessen `loss`, by Muon for its wide matrices and by Adam for the rest.

    `average` follows its weights over the last few hundred steps. That is steadier, and is what ships.
    """

    MOMENTUM, DECAY, AVERAGING = 0.9, 0.05, 0.003

    def __init__(self, net: Net, loss: Callable[..., torch.Tensor]) -> None:
        self.net, self.average, self._loss = net, copy.deepcopy(net), loss
        self._rate = torch.zeros((), device=DEVICE)
        *wide, last = net.weights
        self._momenta = [(weight, torch.zeros_like(weight)) for weight in wide]
        self._adam = torch.optim.Adam([last, *net.biases], self._rate, fused=True, capturable=ON_GPU)
        self._batch: list[torch.Tensor] = []
        self._step: Callable[[], None] = self._learn_batch

    def learn(self, columns: Sequence[torch.Tensor], rows: torch.Tensor, rate: float) -> None:
        """Go once through these rows of the tensors that `loss` takes after the net, in random order."""
        self._rate.fill_(rate)
        if not self._batch:
            self._batch = [column[rows[:BATCH]] for column in columns]
            self._step = recorded(self._learn_batch)
        rows = rows[torch.randperm(len(rows), device=DEVICE)]
        for picked in rows[: len(rows) // BATCH * BATCH].view(-1, BATCH):
            for column, batch in zip(columns, self._batch, strict=True):
                torch.index_select(column, 0, picked, out=batch)
            self._step()

    def _learn_batch(self) -> None:
        self._loss(self.net, *self._batch).backward()
        with torch.no_grad():
            for weight, momentum in self._momenta:
                momentum.lerp_(weight.grad, 1 - self.MOMENTUM)
                update = orthogonal(weight.grad.lerp(momentum, self.MOMENTUM))
                weight -= self._rate * torch.add(self.DECAY * weight, update, alpha=0.2 * max(weight.shape) ** 0.5)
            self._adam.step()
            self.net.zero_grad()
            for mean, now in zip(self.average.parameters(), self.net.parameters(), strict=True):
                mean.lerp_(now, self.AVERAGING)


def orthogonal(matrix: torch.Tensor) -> torch.Tensor:
    """The matrix with its singular values brought near to 1, by Muon's Newton-Schulz iteration."""
    x = (matrix / matrix.norm().clamp_min(1e-12)).to(NUMBER)
    for _ in range(5):
        gram = x.T @ x
        x = torch.addmm(x, x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), beta=3.4445)
    return x
