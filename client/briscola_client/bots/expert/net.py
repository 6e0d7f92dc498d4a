"""The trained nets, and the policy: how likely a strong player is to play each card of a hand."""

from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

import numpy as np
from threadpoolctl import threadpool_limits

from briscola_client.bots.expert.cards import EMPTY, Array
from briscola_client.bots.expert.features import observe
from briscola_client.bots.expert.worlds import Worlds

Layers = list[tuple[Array, Array]]  # Each one's weights and biases.

WEIGHTS_VERSION = 1
_ROWS = 512  # At a time, so that they stay in the cache.

# The matrices are small. On a busy machine BLAS threads wait for each other, and a move takes ten times as long.
threadpool_limits(1, "blas")


def load(path: Traversable) -> Layers:
    with path.open("rb") as file, np.load(file) as saved:
        if saved["version"] != WEIGHTS_VERSION:
            raise ValueError(f"{path.name} is not in version {WEIGHTS_VERSION} of the format")
        return [
            (saved[f"weight{i}"].astype(np.float32), saved[f"bias{i}"].astype(np.float32))
            for i in range(len(saved.files) // 2)
        ]


@cache
def shipped(name: str) -> Layers:
    return load(files(__package__) / f"{name}.npz")


def run(layers: Layers, signal: Array) -> Array:
    *hidden, (weight, bias) = layers
    for layer_weight, layer_bias in hidden:
        signal = signal @ layer_weight
        signal += layer_bias
        np.maximum(signal, 0, out=signal)
    logits: Array = signal @ weight + bias
    return logits


def softmax(logits: Array) -> Array:
    columns = np.ascontiguousarray(logits.T)  # numpy is many times faster with the long axis last.
    odds: Array = np.exp(columns - columns.max(0))
    odds /= odds.sum(0)
    return odds.T


def favourites(worlds: Worlds, layers: Layers | None = None) -> Array:
    """The card that each mover likes best. Movers that see the same are asked once."""
    examples, groups = worlds.situations()
    if len(examples) < 0.9 * len(groups):
        cards: Array = favourites_of_each(worlds.take(examples), layers)[groups]
        return cards
    return favourites_of_each(worlds, layers)


def favourites_of_each(worlds: Worlds, layers: Layers | None = None) -> Array:
    hand, logits = _think(worlds, layers)
    cards: Array = hand[worlds.rows, logits.argmax(1)]
    return cards


def policy(worlds: Worlds) -> tuple[Array, Array]:
    """Each mover's hand, and the odds of its playing each card."""
    examples, groups = worlds.situations()
    hand, logits = _think(worlds.take(examples), None)
    return hand[groups], softmax(logits)[groups]


def _think(worlds: Worlds, layers: Layers | None) -> tuple[Array, Array]:
    layers = layers or shipped({2: "duel", 6: "six"}.get(worlds.seats, "couples" if worlds.couples else "table"))
    hand, inputs = observe(worlds)
    logits = np.concatenate([run(layers, inputs[first : first + _ROWS]) for first in range(0, len(hand), _ROWS)])
    return hand, np.where(hand == EMPTY, -np.inf, logits)
