"""The decisions that this node's seats owe, and their clock."""

from __future__ import annotations

import math
from typing import NamedTuple

from briscola.v1.events_pb2 import Event
from briscola_node.refusal import Code, Refusal
from briscola_node.rules import IllegalMove, card_name, cheapest, parse_card
from briscola_node.table.effects import Show
from briscola_node.table.seat import Seat
from briscola_node.table.state import Phase, State
from briscola_node.table.view import seat_view

_WORDS = ("switch", "draw", "accept", "decline", "offer_draw", "resign")


def parse_move(word: str) -> str:
    plain = word.strip().lower()
    return plain if plain in _WORDS else parse_card(word)


class Turn(NamedTuple):
    id: int  # The step, which is the same on every node and after any restart.
    legal: list[str]
    can_offer: bool
    ends_at: float
    fallback: str  # What the clock chooses.

    @classmethod
    def open(cls, state: State, step: int, seat: Seat, legal: list[str], now: float) -> tuple[Turn, Show]:
        playing, clock_s = state.phase is Phase.PLAY, state.terms.turn_s
        fallback = cheapest(legal, state.in_play.trump) if playing else "switch" if "switch" in legal else "decline"
        turn = cls(step, legal, playing and seat.number not in state.offered, now + (clock_s or math.inf), fallback)
        view = seat_view(state.match, state.in_play, seat.number, seat.cards(state), legal)
        view.id, view.can_offer_draw = step, turn.can_offer
        if clock_s:
            view.time_left_ms = state.terms.charter.settings.turn_time_ms
        return turn, Show(Event(turn=view), seat.number)

    def check(self, word: str, id: int | None) -> None:
        """Raises Refusal unless the word answers this turn."""
        if id is not None and id != self.id:
            raise Refusal(
                "That move is for turn {asked}, but the open turn is {open}.", Code.STALE_TURN, asked=id, open=self.id
            )
        if word in self.legal or (word == "offer_draw" and self.can_offer):
            return
        if "accept" in self.legal:
            raise IllegalMove("A draw is on offer: accept or decline.")
        if "switch" in self.legal:
            raise IllegalMove("Switch or draw first.")
        if word == "offer_draw":
            raise IllegalMove("You have already offered a draw in this trick.")
        if word in _WORDS:
            raise IllegalMove("You must play a card now.")
        raise IllegalMove("You do not hold the {card}.", card=card_name(word))
