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

# Each card's bit in a mask of the whole deck. In these tables the extra entry is what EMPTY indexes.
BIT = np.append(1 << np.arange(40), 0)
SUIT = np.append(np.arange(40) // 10, 3)
# A card with its plain suit forgotten: 0 to 9 plain, 10 to 19 trumps, and 20 for EMPTY.
GRADE = np.array([*range(10, 20), *range(10), *range(10), *range(10), 20])

_NUMBERS = {suit: {card: (i - 10 * turn) % 40 for i, card in enumerate(CARDS)} for turn, suit in enumerate("oceb")}
_SHIFTS = np.arange(0, 40, 10)


def number(card: str, trump: str) -> int:
    return _NUMBERS[trump[1]][card]


def beats(card: Array, best: Array) -> Array:
    return np.where(card // 10 == best // 10, card > best, card < 10)


def mask_of(hands: Array) -> Array:
    """The mask of each hand of three slots. numpy's own sum is slow along so short an axis."""
    bits = BIT[hands]
    mask: Array = bits[..., 0] | bits[..., 1] | bits[..., 2]
    return mask


def by_suit(mask: Array) -> Array:
    """[..., suit]: a mask of the whole deck, as one for each suit."""
    masks: Array = mask[..., None] >> _SHIFTS & WHOLE_SUIT
    return masks


def cards_in(masks: Array) -> list[int]:
    return [int(card) for card in np.flatnonzero(BITS[masks])]


# [card * 40 + best]. Looking it up is quicker than working it out.
TAKES = beats(np.arange(40)[:, None], np.arange(40)).ravel()
