"""Many guesses at one round, one to a row, played forward in step."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from briscola_client.bots.expert.cards import BIT, EMPTY, JACK, SEVEN, TAKES, TWO, VALUE, Array, by_suit, mask_of
from briscola_client.bots.expert.habits import after_play

_STIR = 0x2545F4914F6CDD1D


@dataclass
class Worlds:
    """Rounds that have reached the same trick and the same card of it. Each array has a row for each round."""

    seats: int
    couples: bool  # two sides: the even seats and the odd ones
    spanish: bool
    first: int  # the seat that holds the hand
    played: int  # cards in the open trick
    tricks_left: int  # the open one included
    story: Array  # a hash of the cards played and switched since these worlds parted
    mover: Array
    best: Array  # the card that is taking the open trick
    taker: Array
    pot: Array
    hands: Array  # [world, seat, slot]
    points: Array  # [world, seat]
    known: Array  # [world, seat]: the mask of trumps that all know it to hold
    habits: Array  # [world, seat, habit]
    gone: Array  # the mask of cards played or left out
    stock: Array  # [world, position]: drawn from the end, and position 0 lies face up

    @property
    def rows(self) -> Array:
        return np.arange(len(self.mover))

    @property
    def sides(self) -> int:
        """How many sides there are. A seat is on side `seat % sides`."""
        return 2 if self.couples else self.seats

    def totals(self) -> Array:
        """[world, side]: the points taken."""
        totals: Array = self.points[:, : self.sides]
        for first in range(self.sides, self.seats, self.sides):
            totals = totals + self.points[:, first : first + self.sides]
        return totals

    def take(self, rows: Array) -> Worlds:
        """A copy of the given rows, which may repeat."""
        fields: dict[str, Any] = {k: v.take(rows, 0) if isinstance(v, np.ndarray) else v for k, v in vars(self).items()}
        return Worlds(**fields)

    def copies(self, count: int) -> Worlds:
        return self.take(np.zeros(count, int))

    def dealt(self, hands: Array, face_down: Array) -> Worlds:
        """Copies of one world, each with every seat's hand and the stock's face-down cards filled in."""
        deals = self.copies(len(hands))
        deals.hands[:], deals.stock[:, 1:] = hands, face_down
        return deals

    def held(self) -> Array:
        """[world, slot]: the mover's hand."""
        hands: Array = self.hands.reshape(-1, 3).take(self.rows * self.seats + self.mover, 0)
        return hands

    def unseen(self, seat: int | None = None) -> Array:
        """[world, suit]: the mask of cards that a seat cannot see; by default, the mover."""
        visible = self.gone | mask_of(self.held() if seat is None else self.hands[:, seat])
        if self.stock.size:
            visible |= BIT[self.stock[:, 0]]
        return by_suit(~visible)

    def situations(self) -> tuple[Array, Array]:
        """Group the worlds that their mover cannot tell apart: a row from each group, and each row's group."""
        keys = self.story * _STIR + mask_of(self.held())
        _, examples, groups = np.unique(keys, return_index=True, return_inverse=True)
        return examples, groups

    def play(self, card: Array) -> None:
        """Play each mover's `card`; after a trick, take any switch and draw."""
        self.lay(card)
        self.draw()

    def lay(self, card: Array) -> None:
        """Play each mover's `card`; after a trick, take any switch."""
        rows, seat = self.rows, self.mover
        held = self.held()
        held[held == card[:, None]] = EMPTY
        self.hands[rows, seat] = held
        self.gone = self.gone | BIT[card]
        self.story = self.story * _STIR + card + 1
        self.known[rows, seat] &= ~BIT[card]
        self.habits[rows, seat] = after_play(self.habits[rows, seat], card, self.best, self.pot, self.played > 0)
        takes = TAKES[card * 40 + self.best] | (self.played == 0)
        self.best, self.taker = np.where(takes, card, self.best), np.where(takes, seat, self.taker)
        self.pot = self.pot + VALUE[card]
        self.played = (self.played + 1) % self.seats
        self.mover = (seat + 1) % self.seats if self.played else self.taker
        if not self.played:
            self.points[rows, self.taker] += self.pot
            self.pot = np.zeros_like(self.pot)
            self.tricks_left -= 1
            self.switch()

    def switch(self) -> None:
        """Let the mover, who has just taken a trick, make every switch that it can."""
        while self.spanish and self.stock.size:
            needed = np.where(self.stock[:, 0] >= JACK, SEVEN, TWO)
            rows, slots = np.nonzero(self.held() == needed[:, None])
            if not len(rows):
                return
            seat, face = self.mover[rows], self.stock[rows, 0]
            self.hands[rows, seat, slots], self.stock[rows, 0] = face, needed[rows]
            self.known[rows, seat] = self.known[rows, seat] & ~(1 << needed[rows]) | 1 << face
            self.story[rows] = self.story[rows] * _STIR

    def draw(self) -> None:
        """Refill the hands, if a trick has just ended."""
        if self.played or not self.stock.size:
            return
        # Each hand has one empty slot, so these are filled in the order of the seats.
        turns = (np.arange(self.seats) - self.mover[:, None]) % self.seats
        self.hands[self.hands == EMPTY] = self.stock[self.rows[:, None], -1 - turns].ravel()
        if self.stock.shape[1] == self.seats:
            self.known[self.rows, self.mover - 1] |= 1 << self.stock[:, 0]
        self.stock = self.stock[:, : -self.seats]
