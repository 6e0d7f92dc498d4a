"""Many guesses at one round, one to a row, played forward in step."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from briscola.v1.events_pb2 import Turn
from briscola_client.bots.expert.cards import (
    EMPTY,
    JACK,
    MASKS,
    SEVEN,
    TWO,
    VALUE,
    WHOLE_SUIT,
    Array,
    beats,
    number,
)
from briscola_client.bots.expert.habits import HABITS, marks, with_marks
from briscola_node.rules import CARDS, Rules

_STIR = 0x2545F4914F6CDD1D


@dataclass
class Worlds:
    """Rounds that have reached the same trick and the same card of it. Each array has a row for each round."""

    seats: int
    couples: bool
    spanish: bool
    first: int  # the seat that holds the hand
    played: int  # cards in the open trick
    tricks_left: int  # the open one included
    story: Array  # a hash of the cards played since these worlds parted
    mover: Array
    best: Array  # the card that is taking the open trick
    taker: Array
    pot: Array
    hands: Array  # [world, seat, slot]
    points: Array  # [world, seat]
    known: Array  # [world, seat]: the mask of trumps that all know it to hold
    habits: Array  # [world, seat, habit]
    gone: Array  # [world, suit]: the mask of cards played or left out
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
        return self.points[:, :2] + self.points[:, 2:] if self.couples else self.points

    def take(self, rows: Array) -> Worlds:
        """A copy of the given rows, which may repeat."""
        arrays: dict[str, Any] = {k: v[rows] for k, v in vars(self).items() if isinstance(v, np.ndarray)}
        return replace(self, **arrays)

    def copies(self, count: int) -> Worlds:
        return self.take(np.zeros(count, int))

    def dealt(self, hands: Array, face_down: Array) -> Worlds:
        """Copies of one world, each with every seat's hand and the stock's face-down cards filled in."""
        deals = self.copies(len(hands))
        deals.hands[:], deals.stock[:, 1:] = hands, face_down
        return deals

    def unseen(self, seat: int | None = None) -> Array:
        """Each suit's mask of cards that a seat cannot see; by default, the mover."""
        visible = self.gone | MASKS[self.hands[self.rows, self.mover if seat is None else seat]].sum(1)
        if self.stock.size:
            visible |= MASKS[self.stock[:, 0]]
        hidden: Array = WHOLE_SUIT ^ visible
        return hidden

    def situations(self) -> tuple[Array, Array]:
        """Group the worlds that their mover cannot tell apart: a row from each group, and each row's group."""
        held = (1 << self.hands[self.rows, self.mover] + 1).sum(1)
        switches = self.known @ (1024 ** np.arange(self.seats))
        keys = (self.story * _STIR + switches) * _STIR + held
        _, examples, groups = np.unique(keys, return_index=True, return_inverse=True)
        return examples, groups

    def play(self, card: Array) -> None:
        """Play each mover's `card`; after a trick, take any switch and draw."""
        rows, seat = self.rows, self.mover
        self.hands[self.hands == card[:, None, None]] = EMPTY
        self.gone |= MASKS[card]
        self.story = self.story * _STIR + card + 1
        self.known &= ~MASKS[card, :1]
        added = marks(card, self.best, self.pot, np.array(self.played > 0))
        self.habits[rows, seat] = with_marks(self.habits[rows, seat], added)
        takes = beats(card, self.best) | (self.played == 0)
        self.best, self.taker = np.where(takes, card, self.best), np.where(takes, seat, self.taker)
        self.pot = self.pot + VALUE[card]
        self.played = (self.played + 1) % self.seats
        self.mover = (seat + 1) % self.seats if self.played else self.taker
        if not self.played:
            self.points[rows, self.taker] += self.pot
            self.pot = np.zeros_like(self.pot)
            self.tricks_left -= 1
            if self.stock.size:
                for _ in range(2 * self.spanish):
                    self._switch()
                self._draw()

    def _switch(self) -> None:
        needed = np.where(self.stock[:, 0] >= JACK, SEVEN, TWO)
        rows, slots = np.nonzero(self.hands[self.rows, self.taker] == needed[:, None])
        seat, face = self.taker[rows], self.stock[rows, 0]
        self.hands[rows, seat, slots], self.stock[rows, 0] = face, needed[rows]
        self.known[rows, seat] = self.known[rows, seat] & ~(1 << needed[rows]) | 1 << face

    def _draw(self) -> None:
        rows = self.rows
        for step in range(self.seats):
            seat, card = (self.taker + step) % self.seats, self.stock[:, -1]
            self.hands[rows, seat, self.hands[rows, seat].argmin(1)] = card
            self.stock = self.stock[:, :-1]
        if not self.stock.size:
            self.known[rows, seat] |= 1 << card


def public_world(view: Turn, plays_ago: int = 0) -> Worlds:
    """The round as a spectator saw it, now or some plays ago.

    A view does not say when a switch was made, so the past has the present's face-up card.
    """
    seats, plays = view.seats, [*view.seen, *view.trick]
    count = len(plays) - plays_ago
    cards = np.array([number(play.card, view.trump) for play in plays[:count]], int)
    points, before = np.zeros((1, seats), int), np.zeros((2, count), int)
    best = taker = pot = 0
    for i, card in enumerate(cards.tolist()):
        before[:, i] = best, pot
        if i % seats == 0 or (card > best if card // 10 == best // 10 else card < 10):
            best, taker = card, plays[i].seat
        pot += VALUE[card]
        if (i + 1) % seats == 0:
            points[0, taker] += pot
            pot = 0
    habits = np.zeros((1, seats, HABITS), np.float32)
    added = marks(cards, before[0], before[1], np.arange(count) % seats > 0)
    for play, mark in zip(plays, added, strict=False):
        habits[0, play.seat] = with_marks(habits[0, play.seat], mark)
    deck = Rules(seats, name=view.rules).deck
    tricks_left = len(deck) // seats - count // seats
    stock = np.full((1, max(tricks_left - 3, 0) * seats), EMPTY)
    stock[:, :1] = number(view.trump, view.trump)
    known = np.zeros((1, seats), int)
    for held in view.known:
        if held.card != view.trump or not stock.size:
            known[0, held.seat] |= MASKS[number(held.card, view.trump), 0]
    if plays_ago:
        mover = plays[count].seat
    elif "decline" not in view.legal:
        mover = view.seat
    elif view.trick:  # A seat that is offered a draw is not the one to move.
        mover = (view.trick[-1].seat + 1) % seats
    else:
        mover = taker if count else view.hand
    left_out = set(CARDS).difference(deck)
    gone = MASKS[[*cards, *(number(card, view.trump) for card in left_out), EMPTY]]
    return Worlds(
        seats=seats,
        couples=view.couples,
        spanish=view.rules == "spanish",
        first=view.hand,
        played=count % seats,
        tricks_left=tricks_left,
        mover=np.array([mover]),
        story=np.zeros(1, np.int64),
        best=np.array([best]),
        taker=np.array([taker]),
        pot=np.array([pot]),
        hands=np.full((1, seats, 3), EMPTY),
        points=points,
        known=known,
        habits=habits,
        gone=gone.sum(0, keepdims=True),
        stock=stock,
    )


def own_world(view: Turn) -> Worlds:
    """All that the seat knows: the public round and its own hand."""
    world = public_world(view)
    world.hands[0, view.seat, : len(view.cards)] = [number(c, view.trump) for c in view.cards]
    return world
