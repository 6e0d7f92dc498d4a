"""What the coach's table needs to know of an exercise."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from briscola.v1.events_pb2 import RoundEnded, Turn
from briscola.v1.game_pb2 import Settings, Text
from briscola.v1.profile_pb2 import Advice
from briscola_node.game.open_deal import OpenDeal
from briscola_node.rules import Card


class SetDeal(NamedTuple):
    """A round whose cards are chosen beforehand. No node ever plays one."""

    settings: Settings
    # The learner's seat. Every other is a bot's.
    seat: int
    deck: Sequence[Card]
    hand: int = 0
    # The moves that are made before the learner takes over, with any signals as `signal_word` writes them.
    past: Sequence[str] = ()


def signal_word(seat: int, signal: str) -> str:
    return f"signal:{seat}:{signal}"


def repeat(deal: OpenDeal, word: str) -> None:
    """Make one move or signal of a `SetDeal`'s past."""
    if word.startswith("signal:"):
        _, seat, signal = word.split(":")
        deal.signal_if_allowed(int(seat), [signal])
        return
    # Cards that a record hides are dealt at random, and one of those may offer a switch that the match never had.
    if (turn := deal.turn()) and turn.decision == "switch" and word not in turn.legal:
        deal.answer("draw")
    deal.answer(word)


class Ending(NamedTuple):
    won: bool
    # A headline, and what follows from it.
    lines: Sequence[Text]
    # After a puzzle, every move's chance.
    advice: Advice | None = None


class Exercise(ABC):
    """One round, or a part of one, and what the coach says during it."""

    # As in Seated.exercise.
    kind: str
    # The built-in bot whose name the other seats bear.
    bot: str

    def __init__(self, deal: SetDeal) -> None:
        self.deal = deal

    @abstractmethod
    def reply(self, turn: Turn) -> str:
        """Another seat's move. It is called off the loop."""

    @abstractmethod
    def advise(self, turn: Turn) -> Advice | None:
        """What to say as the learner's turn begins."""

    @abstractmethod
    def ending(self, ended: RoundEnded) -> Ending:
        """The round has been played out."""

    @abstractmethod
    def again(self) -> Exercise:
        """What follows this one, if the learner wants more."""

    def check(self, turn: Turn, move: str) -> None:  # noqa: B027 - Most exercises take any legal move.
        """Refuse a legal move that the learner may not make now."""

    def scripted(self, turn: Turn) -> str | None:
        """The one move that the exercise allows here, if it has a script."""
        return None

    def keep(self, past: Sequence[str]) -> None:  # noqa: B027 - Most exercises are not kept.
        """Note how far the round has got; with no past, that it is over. It is called off the loop."""

    def ends_with(self, move: str) -> Ending | None:
        """The ending, if the exercise stops at this move of the learner's. It is called off the loop."""
        return None
