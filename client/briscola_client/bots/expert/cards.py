"""Cards as small numbers, for arithmetic on whole arrays of them.

A card is `suit * 10 + strength`, with the suits rotated so that trumps are suit 0.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from briscola_node.rules import CARDS, POINTS

Array = NDArray[Any]

EMPTY = -1
TWO, SEVEN, JACK = 0, 4, 5
VALUE = np.array([POINTS[card] for card in CARDS])

# A set of one suit's cards is a ten-bit mask, an index into these.
WHOLE_SUIT = 1023
BITS = np.arange(1024)[:, None] >> np.arange(10) & 1
COUNT = BITS.sum(1)
WORTH = BITS @ VALUE[:10]

# Each card's bit in the four suits' masks. The extra row is what EMPTY indexes.
MASKS = np.zeros((41, 4), int)
MASKS[np.arange(40), np.arange(40) // 10] = 1 << np.arange(40) % 10


def number(card: str, trump: str) -> int:
    return (CARDS.index(card) - CARDS.index(trump) // 10 * 10) % 40


def beats(card: Array, best: Array) -> Array:
    return np.where(card // 10 == best // 10, card > best, card < 10)


def grade(card: Array) -> Array:
    """A card with its plain suit forgotten: 0 to 9 plain, 10 to 19 trumps."""
    return np.where(card < 10, card + 10, card % 10)


def cards_in(masks: Array) -> list[int]:
    return [int(card) for card in np.flatnonzero(BITS[masks])]
