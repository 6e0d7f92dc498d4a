"""The trained policy: how likely a strong player is to play each card of a hand."""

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
_ROWS = 384  # At a time, so that they stay in the cache.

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
def _shipped(name: str) -> Layers:
    return load(files(__package__) / f"{name}.npz")


def _think(worlds: Worlds, layers: Layers) -> tuple[Array, Array]:
    hand, signal = observe(worlds)
    *hidden, (weight, bias) = layers
    for layer_weight, layer_bias in hidden:
        signal = signal @ layer_weight
        signal += layer_bias
        np.maximum(signal, 0, out=signal)
    logits = np.where(hand == EMPTY, -np.inf, signal @ weight + bias)
    odds = np.exp(logits - logits.max(1, keepdims=True))
    return hand, odds / odds.sum(1, keepdims=True)


def favourites(worlds: Worlds, layers: Layers | None = None) -> Array:
    hand, odds = policy(worlds, layers)
    cards: Array = hand[worlds.rows, odds.argmax(1)]
    return cards


def policy(worlds: Worlds, layers: Layers | None = None) -> tuple[Array, Array]:
    """Each mover's hand, and the odds of its playing each card; by default, by the net that ships."""
    layers = layers or _shipped("duel" if worlds.seats == 2 else "table")
    examples, groups = worlds.situations()
    parts = [_think(worlds.take(examples[first : first + _ROWS]), layers) for first in range(0, len(examples), _ROWS)]
    hands, odds = map(np.concatenate, zip(*parts, strict=True))
    return hands[groups], odds[groups]
