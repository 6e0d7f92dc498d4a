"""Training for the judges and for Chiamata's models, in numpy alone."""

from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from briscola_client.bots.expert.cards import Array
from briscola_client.bots.expert.net import WEIGHTS_VERSION, Layers

MOMENTUM, DECAY = 0.9, 0.02
AVERAGING = 0.003  # How far each step moves the average of the weights, which is what ships.


class Learner:
    """A net with ReLU between its layers, taught by gradient descent with momentum, orthogonalised as Muon does."""

    def __init__(self, sizes: tuple[int, ...], dice: np.random.Generator) -> None:
        # The last row of each matrix holds the biases.
        self._layers = [(dice.normal(size=(a + 1, b)) / (3 * a) ** 0.5).astype(np.float32) for a, b in pairwise(sizes)]
        self._momenta = [np.zeros_like(layer) for layer in self._layers]
        self._average = [layer.copy() for layer in self._layers]
        self._signals: list[Array] = []

    def latest(self) -> Layers:
        return [(layer[:-1], layer[-1]) for layer in self._layers]

    def averaged(self) -> Layers:
        return [(layer[:-1], layer[-1]) for layer in self._average]

    def forward(self, inputs: Array) -> Array:
        self._signals = [inputs]
        for layer in self._layers[:-1]:
            self._signals.append(np.maximum(self._signals[-1] @ layer[:-1] + layer[-1], 0))
        outputs: Array = self._signals[-1] @ self._layers[-1][:-1] + self._layers[-1][-1]
        return outputs

    def step(self, slope: Array, rate: float) -> None:
        """`slope` is that of the loss, at each of the last outputs of `forward`."""
        for depth in reversed(range(len(self._layers))):
            layer, momentum, signal = self._layers[depth], self._momenta[depth], self._signals[depth]
            gradient = np.vstack([signal.T @ slope, slope.sum(0)])
            if depth:
                slope = slope @ layer[:-1].T * (signal > 0)
            momentum += (1 - MOMENTUM) * (gradient - momentum)
            update = gradient + MOMENTUM * (momentum - gradient)
            update /= np.linalg.norm(update) + 1e-12
            layer *= 1 - rate * DECAY
            layer -= rate * 0.2 * max(layer.shape) ** 0.5 * (orthogonal(update) if layer.shape[1] > 4 else update)
            self._average[depth] += AVERAGING * (layer - self._average[depth])


def orthogonal(matrix: Array) -> Array:
    """A matrix of norm 1 with its singular values brought near to 1, by Muon's Newton-Schulz iteration."""
    for _ in range(4):
        gram = matrix.T @ matrix
        matrix = 3.4445 * matrix + matrix @ (-4.775 * gram + 2.0315 * (gram @ gram))
    return matrix


def fit_logistic(columns: Array, results: Array) -> Array:
    """The weights of a logistic model, by Newton's method."""
    weights = np.zeros(columns.shape[1])
    for _ in range(12):
        chance = 1 / (1 + np.exp(-columns @ weights))
        curvature = columns.T * (chance * (1 - chance)) @ columns + 0.1 * np.eye(len(weights))
        weights += np.linalg.solve(curvature, columns.T @ (results - chance) - 0.1 * weights)
    return weights


def export(layers: Layers, path: Path) -> None:
    arrays: dict[str, Any] = {"version": np.array(WEIGHTS_VERSION)}
    for i, (weight, bias) in enumerate(layers):
        arrays[f"weight{i}"], arrays[f"bias{i}"] = weight.astype(np.float16), bias.astype(np.float16)
    np.savez_compressed(path, **arrays)
