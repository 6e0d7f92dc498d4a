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


def marks(card: Array, best: Array, pot: Array, following: Array) -> Array:
    """What playing each `card` on a trick led by `best` adds to the player's habits."""
    points, takes = VALUE[card], beats(card, best)
    lead = np.where(card < 10, 3, np.digitize(points, (1, 10)))
    answer = 4 + 4 * np.digitize(pot, (1, 4, 10)) + np.where(takes, card < 10, 2 + (points > 0))
    kind, rows = np.where(following, answer, lead), np.arange(len(card))
    added = np.zeros((len(card), HABITS), np.float32)
    added[rows, kind] = 0.25
    added[rows, LATELY + kind] = 1
    added[rows, PASSED + best // 10] = following & ~(takes & (card // 10 == best // 10))
    return added


def with_marks(habits: Array, added: Array) -> Array:
    updated: Array = np.minimum(habits * _FADE + added, _CEILING)
    return updated
