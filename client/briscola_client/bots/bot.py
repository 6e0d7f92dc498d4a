"""What every kind of bot offers: tell it events, ask it turns, and always get a move that can be played."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from briscola.v1.events_pb2 import Event, Turn
from briscola_client.bots import built_in, signals_of
from briscola_client.bots.clock import awake_s
from briscola_client.bots.spec import built_in_name
from briscola_node.refusal import Refusal


@dataclass(slots=True)
class Answer:
    move: str = ""
    # Why the move was made for the bot. It is then a cheap one, or "resign" if the bot never ran at all.
    fault: Refusal | None = None
    stalled: bool = False  # The fault is that its time ran out.
    thought_s: float | None = 0  # None when its start-up cannot be told apart from its thinking.
    said: list[str] = field(default_factory=list)
    signals: list[str] = field(default_factory=list)  # For its partners, before the move.
    remarks: list[str] = field(default_factory=list)  # The end of its standard error.


class Bot:
    """Serves one seat, for any number of matches, one after another."""

    # Whether it is worth telling it more than the start and the end of a match.
    follows_play = False

    def tell(self, *events: Event) -> None:
        """Pass on events other than turns. Never blocks."""

    def wait_until_ready(self) -> None:
        """Let the bot load, off the clock."""

    def ask(self, view: Turn) -> Answer:
        """Blocks, but not beyond the view's time left."""
        raise NotImplementedError

    def signals(self, cards: Sequence[str], trump: str) -> list[str]:
        """What it signals out of turn, when it has drawn and holds `cards`. Never blocks."""
        return []

    def close(self) -> None:
        """Leave no process behind. Another thread may call it, to cut `ask` short."""


class BuiltInBot(Bot):
    def __init__(self, name: str, seeded: bool) -> None:
        self._name, self._seeded = name, seeded and built_in_name(name) == "random"  # No other has a use for a seed.
        self._choose = built_in(name)

    def tell(self, *events: Event) -> None:
        for event in events:
            if self._seeded and event.HasField("seated"):
                self._choose = built_in(self._name, f"{event.seated.match_id}/{event.seated.seat}")

    def ask(self, view: Turn) -> Answer:
        started = awake_s()
        move = self._choose(view)
        return Answer(move, thought_s=awake_s() - started)

    def signals(self, cards: Sequence[str], trump: str) -> list[str]:
        """In contests and training the simpler bots keep quiet: they are yardsticks, so their play must not change."""
        return signals_of(self._name, cards, trump) if built_in_name(self._name) == "expert" else []


class AbsentBot(Bot):
    """Stands for a bot that cannot play, and forfeits every match."""

    def __init__(self, cause: Refusal, *, stalled: bool = False) -> None:
        self._cause, self._stalled = cause, stalled

    def ask(self, view: Turn) -> Answer:
        return Answer("resign", self._cause, self._stalled, thought_s=None)
