"""What an agent reads and answers: a seat's view as a row of numbers, and moves as actions.

It needs only numpy, so a trained agent can play where the `env` extra is not installed.
docs/training.md describes the row.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from briscola.v1.events_pb2 import Turn
from briscola_node import rules
from briscola_node.rules import CARDS, STRENGTH, Rules
from briscola_node.rules.auction import BIDS, CALLS

# The first action of each kind. Those from SIGNAL on are in the wide layout alone.
SWITCH, DRAW, SIGNAL, PASS, BID, CALL, _WIDE_ACTIONS = accumulate(
    (40, 1, 1, len(rules.SIGNALS), 1, len(BIDS), len(CALLS))
)
SIGNALS_A_TRICK = 3  # One for each card of a hand. With no limit, an agent could signal for ever and never move.


class Layout(NamedTuple):
    """Where each part of an observation starts, and how many numbers and actions there are."""

    hand: int
    face_up: int
    trick: int
    seen: int
    known: int
    left_out: int
    points: int
    stock: int
    first: int
    seats: int
    couples: int
    spanish: int
    signals: int
    signalled: int
    shown: int
    bid_ranks: int
    promised: int
    passed: int
    caller: int
    partner: int
    called: int
    size: int
    actions: int


def _layout(places: int, *, wide: bool) -> Layout:
    # The sizes of the parts, in the order of Layout's fields. Those in `company` are for signals and Chiamata.
    common = (40, 10, places * 40, places * 40, places * 10, 4, places, 1, places, places - 1, 1, 1)
    company = (1, places * len(rules.SIGNALS), places * 40, places * 10, places, places, places, places, 10)
    starts = accumulate((0, *common, *(size * wide for size in company)))
    return Layout._make((*starts, _WIDE_ACTIONS if wide else SIGNAL))


# The wide layout is for six seats, signals and Chiamata. The other modes have no use for half of it.
NARROW, WIDE = _layout(4, wide=False), _layout(6, wide=True)
HAND, FACE_UP, TRICK, SEEN, KNOWN, LEFT_OUT, POINTS, STOCK, FIRST, SEATS, COUPLES, SPANISH = NARROW[:12]
OBSERVATION_SIZE, ACTIONS = NARROW.size, NARROW.actions

# By trump suit, the move that each action stands for. Trumps always come first, so that an agent need not learn the
# game once for each suit. Until Chiamata's call there are no trumps, and the suits keep their order.
_MOVES = {
    suit: (*CARDS[first:], *CARDS[:first], "switch", "draw", *rules.SIGNALS, "pass", *BIDS, *CALLS)
    for suit, first in (("", 0), ("o", 0), ("c", 10), ("e", 20), ("b", 30))
}
_ACTIONS = {suit: {move: action for action, move in enumerate(moves)} for suit, moves in _MOVES.items()}
_NOT_DEALT = {
    (seats, name): set(CARDS).difference(Rules(seats, name=name).deck)
    for seats in (3, 6)
    for name in ("spanish", "italian")
}


def layout_for(mode: Rules | Turn) -> Layout:
    return WIDE if mode.seats > 4 or mode.signals else NARROW


class Observer:
    """Makes one seat's observations through one round. It keeps the parts that cannot change, to save time."""

    def __init__(self, view: Turn) -> None:
        self._layout = at = layout_for(view)
        self._settled = row = np.zeros(at.size, np.float32)
        self._cards_seen = 0  # How many cards of finished tricks are in `_settled`.
        for card in _NOT_DEALT.get((view.seats, view.rules), ()):
            row[at.left_out + _ACTIONS[view.trump[1:]][card] // 10] = 1
        row[at.first + (view.hand - view.seat) % view.seats] = row[at.seats + view.seats - 2] = 1
        row[at.couples], row[at.spanish] = view.couples, view.rules == "spanish"

    def observe(self, view: Turn) -> NDArray[np.float32]:
        # Each repeated field is sliced, because protobuf makes a list much faster than it iterates.
        at, number, me, seats = self._layout, _ACTIONS[view.trump[1:]], view.seat, view.seats
        for play in view.seen[self._cards_seen :]:
            self._settled[at.seen + (play.seat - me) % seats * 40 + number[play.card]] = 1
            self._cards_seen += 1
        row = self._settled.copy()
        for card in view.cards[:]:
            row[at.hand + number[card]] = 1
        for play in view.trick[:]:
            row[at.trick + (play.seat - me) % seats * 40 + number[play.card]] = 1
        for play in view.known[:]:
            row[at.known + (play.seat - me) % seats * 10 + number[play.card]] = 1
        for seat, points in enumerate(view.points[:]):
            row[at.points + (seat - me) % seats] = points / 120
        if stock := view.stock:
            row[at.stock], row[at.face_up + number[view.trump]] = stock / 40, 1
        if view.signals:
            _add_partners(row, view)
        elif view.rules == "chiamata":
            _add_auction(row, view)
        return row


def observe(view: Turn) -> NDArray[np.float32]:
    """The observation of the seat that has this view. Seats are counted from that one, in playing order."""
    return Observer(view).observe(view)


def action_mask(view: Turn) -> NDArray[np.int8]:
    """1 for each legal action. The answers to a draw offer are no actions, so such a turn has none."""
    number = _ACTIONS[view.trump[1:]]
    mask = np.zeros(layout_for(view).actions, np.int8)
    for move in view.legal[:]:
        if move in number:
            mask[number[move]] = 1
    if view.signals_allowed and mask.any():
        now = view.seat, tricks_taken(view)
        sent = {one.signal for one in view.signalled if (one.seat, one.trick) == now}
        if len(sent) < SIGNALS_A_TRICK:
            mask[[number[word] for word in view.signals_allowed if word not in sent]] = 1
    return mask


def move_for(trump: str, action: int, layout: Layout = NARROW) -> str:
    """The move or signal that an action stands for, in a round whose face-up or called card is or was `trump`."""
    if not 0 <= action < layout.actions:
        raise ValueError(f"an action is a number from 0 to {layout.actions - 1}, not {action}")
    return _MOVES[trump[1:]][action]


def stock_order(stock: Sequence[str], trump: str) -> NDArray[np.float32]:
    """By card: 1/40 for the next to be drawn, 2/40 for the one after it, and so on. No seat may know this."""
    number, row = _ACTIONS[trump[1:]], np.zeros(len(CARDS), np.float32)
    row[[number[card] for card in stock]] = np.arange(1, len(stock) + 1) / 40
    return row


def tricks_taken(view: Turn) -> int:
    return len(view.seen) // view.seats


def _add_partners(row: NDArray[np.float32], view: Turn) -> None:
    number, me, seats = _ACTIONS[view.trump[1]], view.seat, view.seats
    row[WIDE.signals] = 1
    for one in view.signalled:
        if (age := tricks_taken(view) - one.trick) < 2:
            place = (one.seat - me) % seats
            row[WIDE.signalled + place * len(rules.SIGNALS) + number[one.signal] - SIGNAL] = 1 - age / 2
    for partner in view.partner_cards:
        row[[WIDE.shown + (partner.seat - me) % seats * 40 + number[card] for card in partner.cards]] = 1


def _add_auction(row: NDArray[np.float32], view: Turn) -> None:
    me, seats = view.seat, view.seats
    for bid in view.auction:
        place = (bid.seat - me) % seats
        if bid.rank:
            row[WIDE.bid_ranks + place * 10 + STRENGTH[bid.rank + "o"]] = 1
            row[WIDE.promised + place] = bid.points / 120
        else:
            row[WIDE.passed + place] = 1
    if view.HasField("caller"):
        row[WIDE.caller + (view.caller - me) % seats] = 1
    if view.HasField("partner"):
        row[WIDE.partner + (view.partner - me) % seats] = 1
    if view.trump:
        row[WIDE.called + STRENGTH[view.trump]] = 1
