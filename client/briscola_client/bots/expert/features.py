"""What the policy reads: the mover's view of each world, as a row of numbers.

The order of the columns is fixed by the weights, and by `scripts/training/encoding.py`. A search spends much of its
time here, so most columns are looked up in tables.
"""

import numpy as np

from briscola_client.bots.expert.cards import BITS, COUNT, EMPTY, GRADE, SUIT, TAKES, VALUE, WORTH, Array
from briscola_client.bots.expert.habits import PASSED
from briscola_client.bots.expert.worlds import Worlds

ONE_HOT = np.eye(21, 20, dtype=np.float32)
SUIT_BITS = BITS.astype(np.float32)
PLAIN_SUIT = np.column_stack([BITS[:, 5:], BITS[:, :5].sum(1) / 4]).astype(np.float32)
# A score, as the part that it has climbed of each of nine steps, which shorten towards 61.
_STEPS = np.array([0, 10, 20, 30, 38, 44, 50, 55, 60, 61])
SCORE = ((np.arange(121)[:, None] - _STEPS[:-1]) / np.diff(_STEPS)).clip(0, 1).astype(np.float32)

_SLOT, _COMMON, _OTHER = 35, 100, 11 + PASSED
# By the number of seats. Three and four share a net. Six have two more columns, for a trick's fifth and sixth cards.
_WIDTHS = {2: _OTHER, 3: 3 * _OTHER, 4: 3 * _OTHER, 6: 5 * _OTHER + 2}


def _card_table() -> Array:
    """[grade * 1024 + the unseen cards of its suit]: the columns of a slot that depend on no more than that."""
    grade, mask = np.indices((20, 1024)).reshape(2, -1)
    higher = mask >> grade % 10 << grade % 10
    table = np.zeros((21 * 1024, _SLOT), np.float32)
    ranks = COUNT[higher] / 4, COUNT[mask ^ higher] / 4, WORTH[higher] / 16
    table[: len(grade), :28] = np.column_stack([ONE_HOT[grade], BITS[mask, 5:], *ranks])
    return table


_CARD = _card_table()


def observe(worlds: Worlds) -> tuple[Array, Array]:
    """The movers' hands, in the order of the net's outputs, and the net's inputs."""
    rows, unseen, hand = worlds.rows, worlds.unseen(), worlds.held()
    kinds = GRADE[hand] * 1024 + unseen.take(rows[:, None] * 4 + SUIT[hand])
    # The dearest card first, and empty slots last.
    order = -np.sort(np.where(hand == EMPTY, 1, -(kinds * 64 + hand)))
    hand, kinds = np.where(order < 0, EMPTY, order & 63), np.where(order < 0, 20 * 1024, order >> 6)

    totals, side = worlds.totals(), worlds.mover % worlds.sides
    ours, theirs = totals[rows, side], totals[rows, side - 1]
    for step in range(2, worlds.sides):
        theirs = np.maximum(theirs, totals[rows, side - step])

    inputs = np.zeros((len(rows), 3 * _SLOT + _COMMON + _WIDTHS[worlds.seats]), np.float32)
    inputs[:, : 3 * _SLOT] = _slots(worlds, hand, kinds, ours, theirs).reshape(len(rows), -1)
    common, others = inputs[:, 3 * _SLOT :], inputs[:, 3 * _SLOT + _COMMON :]
    _cards_to_come(worlds, unseen, common)
    if worlds.played:
        _trick(worlds, common[:, 47:])
    common[:, 70 + worlds.played if worlds.played < 4 else worlds.played - 6] = 1
    _standing(worlds, unseen, ours, theirs, common[:, 74:])
    for step in range(1, worlds.seats):
        seats = rows * worlds.seats + (worlds.mover + step) % worlds.seats
        _other_seat(worlds, seats, others[:, (step - 1) * _OTHER :])
    return hand, inputs


def _slots(worlds: Worlds, hand: Array, kinds: Array, ours: Array, theirs: Array) -> Array:
    slots: Array = _CARD.take(kinds, 0)
    suit, stake = SUIT[hand], worlds.pot[:, None] + VALUE[hand]
    if worlds.played:
        takes = TAKES[hand * 40 + worlds.best[:, None]]
        slots[:, :, 28] = takes
        slots[:, :, 29] = np.where(takes, stake, -stake) / 16
        slots[:, :, 30] = suit == SUIT[worlds.best][:, None]
    suits = hand // 10
    slots[:, :, 31] = suits == suits[:, (1, 2, 0)]
    slots[:, :, 31] += suits == suits[:, (2, 0, 1)]
    slots[:, :, 32] = ours[:, None] + stake > 60
    slots[:, :, 33] = theirs[:, None] + stake > 60
    slots[:, :, 34] = worlds.habits[worlds.rows[:, None], (worlds.mover[:, None] + 1) % worlds.seats, PASSED + suit]
    if worlds.tricks_left < 3:
        slots[hand == EMPTY] = 0
    return slots


def _cards_to_come(worlds: Worlds, unseen: Array, out: Array) -> None:
    out[:, :10] = SUIT_BITS.take(unseen[:, 0], 0)
    out[:, 10:28] = PLAIN_SUIT.take(np.sort(unseen[:, 1:]), 0).reshape(-1, 18)
    if draws := worlds.stock.shape[1] // worlds.seats:
        out[worlds.rows, 28 + worlds.stock[:, 0]] = 1
        out[:, 46] = draws / 8
    out[:, 38 + min(draws, 7)] = 1


def _trick(worlds: Worlds, out: Array) -> None:
    out[worlds.rows, GRADE[worlds.best]] = 1
    out[:, 20] = worlds.pot / 16
    out[:, 21] = _allied(worlds, worlds.taker)
    out[:, 22] = (worlds.mover - worlds.taker) % worlds.seats / 2


def _standing(worlds: Worlds, unseen: Array, ours: Array, theirs: Array, out: Array) -> None:
    worth = WORTH[unseen]
    out[:, :9] = SCORE.take(ours, 0)
    out[:, 9:18] = SCORE.take(theirs, 0)
    out[:, 18] = (ours - theirs) / 32
    out[:, 19] = (worth[:, 0] + worth[:, 1] + worth[:, 2] + worth[:, 3]) / 64
    out[:, 20] = COUNT[unseen[:, 0]] / 4
    if worlds.spanish:
        out[:, 21] = 1
        out[:, 22] = np.where(_allied(worlds, worlds.first), 1, -1)
    out[:, 23:26] = worlds.seats == 3, worlds.couples, worlds.played > 0


def _other_seat(worlds: Worlds, seats: Array, out: Array) -> None:
    """`seats` count through all the worlds' seats, one world after another."""
    out[:, :10] = SUIT_BITS.take(worlds.known.take(seats), 0)
    out[:, 10] = worlds.points.take(seats) / 64
    out[:, 11:_OTHER] = worlds.habits.reshape(worlds.points.size, -1).take(seats, 0)[:, :PASSED]


def _allied(worlds: Worlds, seat: Array | int) -> Array:
    allied: Array = (worlds.mover - seat) % worlds.sides == 0
    return allied
