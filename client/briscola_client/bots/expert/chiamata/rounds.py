"""Many rounds of Chiamata after the call, one to a row, played forward in step."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from briscola_client.bots.expert.cards import BIT, EMPTY, TAKES, VALUE, Array

SEATS, HAND = 5, 8
NO_CARD = 40  # The best card of a trick that nobody has led to.

_TAKES = np.column_stack([TAKES.reshape(40, 40), np.ones(40, bool)])


@dataclass
class Rounds:
    """Rounds in which as many cards have been played. Each array has a row for each round."""

    count: int  # the cards played
    caller: Array
    partner: Array
    called: Array
    mover: Array
    best: Array  # the card that is taking the open trick
    taker: Array
    pot: Array
    gone: Array  # the mask of cards played
    hands: Array  # [round, seat, slot]
    points: Array  # [round, seat]
    plain: Array  # [round, seat]: whether it plays by rules of thumb, and not by the net

    @classmethod
    def called_for(cls, hands: Array, caller: Array, called: Array, first: Array) -> Rounds:
        """Before the first card."""
        partner, zeros = (hands == called[:, None, None]).any(2).argmax(1), np.zeros(len(hands), int)
        points = np.zeros((len(hands), SEATS), int)
        return cls(0, caller, partner, called, first, zeros + NO_CARD, first, zeros, zeros, hands, points, points > 0)

    @property
    def rows(self) -> Array:
        return np.arange(len(self.mover))

    def take(self, rows: Array) -> Rounds:
        """A copy of the given rows, which may repeat."""
        fields: dict[str, Any] = {k: v.take(rows, 0) if isinstance(v, np.ndarray) else v for k, v in vars(self).items()}
        return Rounds(**fields)

    def held(self) -> Array:
        """[round, slot]: the mover's hand."""
        hands: Array = self.hands.reshape(-1, HAND).take(self.rows * SEATS + self.mover, 0)
        return hands

    def play(self, card: Array) -> None:
        held = self.held()
        held[held == card[:, None]] = EMPTY
        self.hands[self.rows, self.mover] = held
        takes = _TAKES[card, self.best]
        self.best, self.taker = np.where(takes, card, self.best), np.where(takes, self.mover, self.taker)
        self.gone, self.pot = self.gone | BIT[card], self.pot + VALUE[card]
        self.count += 1
        if self.count % SEATS:
            self.mover = (self.mover + 1) % SEATS
        else:
            self.points[self.rows, self.taker] += self.pot
            self.mover, self.pot, self.best = self.taker, np.zeros_like(self.pot), np.full_like(self.best, NO_CARD)

    def taken(self) -> Array:
        """The points of caller and partner together."""
        partners = np.where(self.partner == self.caller, 0, self.points[self.rows, self.partner])
        taken: Array = self.points[self.rows, self.caller] + partners
        return taken

    def with_caller(self, seat: Array | int) -> Array:
        together: Array = (self.caller == seat) | (self.partner == seat)
        return together

    def scores(self, seat: int, promised: Array | int) -> Array:
        """What a seat scores for each finished round."""
        stake = np.where(self.caller == seat, np.where(self.partner == seat, 4, 2), 1)
        return np.where((self.taken() >= promised) == self.with_caller(seat), stake, -stake)
