"""A seat's play so far in a round, boiled down to what hints at its hand and its style.

Plays fall into twenty kinds: four sorts of lead, and four answers to each of four sizes of pot.
Habits count how often and how lately each kind was made, and which suits were lately let pass.
"""

import numpy as np

from briscola_client.bots.expert.cards import VALUE, Array, beats

KINDS = 20
LATELY, PASSED, HABITS = KINDS, 2 * KINDS, 2 * KINDS + 4
_FADE = np.where(np.arange(HABITS) < LATELY, 1, 0.65).astype(np.float32)
_CEILING = np.where(np.arange(HABITS) < PASSED, np.inf, 1).astype(np.float32)


def _marks(card: Array, best: Array, pot: Array, following: Array) -> Array:
    points, takes = VALUE[card], beats(card, best)
    lead = np.where(card < 10, 3, np.digitize(points, (1, 10)))
    answer = 4 + 4 * pot + np.where(takes, card < 10, 2 + (points > 0))
    kind, rows = np.where(following, answer, lead), np.arange(len(card))
    added = np.zeros((len(card), HABITS), np.float32)
    added[rows, kind] = 0.25
    added[rows, LATELY + kind] = 1
    added[rows, PASSED + best // 10] = following & ~(takes & (card // 10 == best // 10))
    return added


_POT_SIZE = np.digitize(np.arange(121), (1, 4, 10))
_cards, _bests, _pots = np.indices((40, 40, 5)).reshape(3, -1)  # The fifth size of pot stands for a lead.
_MARKS = _marks(_cards, _bests, _pots % 4, _pots < 4)


def after_play(habits: Array, card: Array | int, best: Array | int, pot: Array | int, following: bool) -> Array:
    """A seat's habits once it has played `card` on a trick that `best` was taking."""
    updated: Array = habits * _FADE
    updated += _MARKS.take((card * 40 + best) * 5 + (_POT_SIZE[pot] if following else 4), axis=0)
    return np.minimum(updated, _CEILING, out=updated)
