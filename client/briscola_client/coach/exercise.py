"""What the coach's table needs to know of an exercise."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from briscola.v1.events_pb2 import RoundEnded, Turn
from briscola.v1.game_pb2 import Settings, Text
from briscola.v1.profile_pb2 import Advice
from briscola_node.rules import Card


class SetDeal(NamedTuple):
    """A round whose cards are chosen beforehand. No node ever plays one."""

    settings: Settings
    # The learner's seat. Every other is a bot's.
    seat: int
    deck: Sequence[Card]
    hand: int = 0
    # The moves that are made before the learner takes over.
    past: Sequence[str] = ()


class Ending(NamedTuple):
    won: bool
    # A headline, and what follows from it.
    lines: Sequence[Text]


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

    def allowed(self, turn: Turn) -> Sequence[str]:
        """The legal moves that the learner may make."""
        return turn.legal

    def ends_with(self, move: str) -> Ending | None:
        """The ending, if the exercise stops at this move of the learner's."""
        return None
