"""What the net reads: the mover's view of each world, as a row of numbers.

The order of the columns is fixed by the weights, and by `scripts/training/encoding.py`.
"""

import numpy as np

from briscola_client.bots.expert.cards import BITS, COUNT, EMPTY, VALUE, WORTH, Array, beats, grade
from briscola_client.bots.expert.habits import PASSED
from briscola_client.bots.expert.worlds import Worlds

_ONE_HOT = np.eye(20, dtype=np.float32)
_BITS = BITS.astype(np.float32)
_PLAIN_SUIT = np.column_stack([BITS[:, 5:], BITS[:, :5].sum(1) / 4]).astype(np.float32)
# A score, as the part that it has climbed of each of nine steps, which shorten towards 61.
_STEPS = np.array([0, 10, 20, 30, 38, 44, 50, 55, 60, 61])
_SCORE = ((np.arange(121)[:, None] - _STEPS[:-1]) / np.diff(_STEPS)).clip(0, 1).astype(np.float32)
_OTHER_SEAT_WIDTH = 11 + PASSED


def observe(worlds: Worlds) -> tuple[Array, Array]:
    """The movers' hands, in the order of the net's outputs, and the net's inputs."""
    rows, unseen = worlds.rows[:, None], worlds.unseen()
    hand = worlds.hands[worlds.rows, worlds.mover]
    order = (grade(hand) * 1024 + unseen[rows, hand // 10]) * 40 + hand
    hand = hand[rows, np.argsort(np.where(hand == EMPTY, 1, -order))]
    around = (worlds.mover[:, None] + np.arange(worlds.seats)) % worlds.seats
    points = worlds.points[rows, around]
    sides = points[:, :2] + points[:, 2:] if worlds.couples else points
    ours, theirs = sides[:, 0], sides[:, 1:].max(1)
    columns = [
        _slots(worlds, hand, unseen, ours[:, None], theirs[:, None]),
        *_cards_to_come(worlds, unseen),
        *_trick(worlds),
        *_standing(worlds, unseen, ours, theirs),
    ]
    for step in range(1, worlds.seats):
        other = worlds.rows, around[:, step]
        columns += [_BITS[worlds.known[other]], points[:, step] / 64]
        columns.append(worlds.habits[other][:, :PASSED])
    if worlds.seats == 3:
        columns.append(np.zeros((len(hand), _OTHER_SEAT_WIDTH)))
    return hand, np.concatenate([c.reshape(len(hand), -1) for c in columns], 1, dtype=np.float32)


def _slots(worlds: Worlds, hand: Array, unseen: Array, ours: Array, theirs: Array) -> Array:
    rows, suit, strength = worlds.rows[:, None], hand // 10, hand % 10
    mask, best, following = unseen[rows, suit], worlds.best[:, None], worlds.played > 0
    higher = mask >> strength << strength
    takes, stake = beats(hand, best) & following, worlds.pot[:, None] + VALUE[hand]
    numbers = [
        COUNT[higher] / 4,
        COUNT[mask ^ higher] / 4,
        WORTH[higher] / 16,
        takes,
        np.where(takes, stake, -stake) * following / 16,
        (suit == best // 10) & following,
        (suit[:, :, None] == suit[:, None, :]).sum(2) - 1,
        ours + stake > 60,
        theirs + stake > 60,
        worlds.habits[rows, (worlds.mover[:, None] + 1) % worlds.seats, PASSED + suit],
    ]
    parts = [_ONE_HOT[grade(hand)], _BITS[mask, 5:], np.stack(numbers, 2, dtype=np.float32)]
    slots: Array = np.concatenate(parts, 2)
    slots[hand == EMPTY] = 0
    return slots


def _cards_to_come(worlds: Worlds, unseen: Array) -> list[Array]:
    count, draws = len(unseen), worlds.stock.shape[1] // worlds.seats
    return [
        _BITS[unseen[:, 0]],
        _PLAIN_SUIT[np.sort(unseen[:, 1:])],
        _ONE_HOT[worlds.stock[:, 0], :10] if draws else np.zeros((count, 10)),
        _ONE_HOT[np.full(count, min(draws, 7)), :8],
        np.full(count, draws / 8),
    ]


def _trick(worlds: Worlds) -> list[Array]:
    following = worlds.played > 0
    return [
        _ONE_HOT[grade(worlds.best)] * following,
        worlds.pot / 16,
        _allied(worlds, worlds.taker) & following,
        (worlds.mover - worlds.taker) % worlds.seats * following / 2,
        _ONE_HOT[np.full(len(worlds.pot), worlds.played), :4],
    ]


def _standing(worlds: Worlds, unseen: Array, ours: Array, theirs: Array) -> list[Array]:
    return [
        _SCORE[ours],
        _SCORE[theirs],
        (ours - theirs) / 32,
        WORTH[unseen].sum(1) / 64,
        COUNT[unseen[:, 0]] / 4,
        np.full(len(ours), worlds.spanish),
        np.where(_allied(worlds, worlds.first), 1, -1) * worlds.spanish,
        np.full((len(ours), 3), (worlds.seats == 3, worlds.couples, worlds.played > 0)),
    ]


def _allied(worlds: Worlds, seat: Array | int) -> Array:
    allied: Array = (worlds.mover - seat) % worlds.sides == 0
    return allied
