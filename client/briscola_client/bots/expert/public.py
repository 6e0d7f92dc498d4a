"""From a seat's view to a world that can be played forward."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from briscola.v1.events_pb2 import Turn
from briscola_client.bots.expert.cards import EMPTY, TAKES, VALUE, number
from briscola_client.bots.expert.habits import HABITS, after_play
from briscola_client.bots.expert.worlds import Worlds
from briscola_node.rules import Rules


class Public(NamedTuple):
    """A round as a spectator sees it, with the cards as numbers. It can be the key of a cache."""

    seats: int
    couples: bool
    spanish: bool
    first: int
    deck: int  # The mask of the cards in use.
    face_up: int
    switched: tuple[int, ...]  # By seat: the mask of the cards that it took in a switch, and still holds.
    plays: tuple[tuple[int, int], ...]  # Each seat and card.
    drawing: bool = False  # A trick has just been taken, and nobody has drawn yet.

    @classmethod
    def of(cls, view: Turn) -> Public:
        switched = [0] * view.seats
        for held in view.known:
            if held.card != view.trump:
                switched[held.seat] |= 1 << number(held.card, view.trump)
        deck = sum(1 << number(card, view.trump) for card in Rules(view.seats, name=view.rules).deck)
        plays = tuple((play.seat, number(play.card, view.trump)) for play in (*view.seen, *view.trick))
        face_up, spanish = number(view.trump, view.trump), view.rules == "spanish"
        drawing = "switch" in view.legal
        return cls(view.seats, view.couples, spanish, view.hand, deck, face_up, tuple(switched), plays, drawing)

    def until(self, count: int) -> Public:
        """The round after so many plays. A view does not say when a switch was made, so all count as made."""
        return self._replace(plays=self.plays[:count], drawing=False)

    def world(self) -> Worlds:
        """One world, with no hand and no face-down card filled in."""
        seats, tricks = self.seats, self.deck.bit_count() // self.seats
        points, known, habits = [0] * seats, list(self.switched), np.zeros((seats, HABITS), np.float32)
        best = pot = 0
        gone, mover, taker = (1 << 40) - 1 - self.deck, self.first, self.first
        for count, (seat, card) in enumerate(self.plays):
            following = count % seats > 0
            habits[seat] = after_play(habits[seat], card, best, pot, following)
            if not following or TAKES[card * 40 + best]:
                best, taker = card, seat
            pot, gone, mover = pot + VALUE[card], gone | 1 << card, (seat + 1) % seats
            if (count + 1) % seats == 0:
                points[taker] += pot
                pot, mover = 0, taker
            if count + 1 == (tricks - 3) * seats and (count + 1 < len(self.plays) or not self.drawing):
                known[taker - 1] |= 1 << self.face_up
        tricks_left = tricks - len(self.plays) // seats
        stock = np.full((1, max(tricks_left - 3 + self.drawing, 0) * seats), EMPTY)
        stock[:, :1] = self.face_up
        return Worlds(
            seats=seats,
            couples=self.couples,
            spanish=self.spanish,
            first=self.first,
            played=len(self.plays) % seats,
            tricks_left=tricks_left,
            story=np.zeros(1, np.int64),
            mover=np.array([mover]),
            best=np.array([best]),
            taker=np.array([taker]),
            pot=np.array([pot]),
            hands=np.full((1, seats, 3), EMPTY),
            points=np.array([points]),
            known=np.array([known]) & ~gone,
            habits=habits[None],
            gone=np.array([gone]),
            stock=stock,
        )


def own_world(view: Turn) -> Worlds:
    """The public round and the seat's own hand."""
    world = Public.of(view).world()
    world.hands[0, view.seat, : len(view.cards)] = [number(card, view.trump) for card in view.cards]
    return world
