"""The options that several commands have. Each command's own class, in its file, extends one of these."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from briscola_client.cli.flags.parser import Options

if TYPE_CHECKING:
    from briscola.v1.game_pb2 import Settings


@dataclass(frozen=True, kw_only=True)
class NodeOptions(Options):
    name: str | None
    listen: str | None
    no_discovery: bool


@dataclass(frozen=True, kw_only=True)
class ScreenOptions(NodeOptions):
    """A command that shows a table or the home screen. If it has no flag for a field, the default holds."""

    # Whether the command sits down to a new match. If so, it first reminds the player of an unfinished one.
    starts_match: ClassVar[bool] = False
    # Whether the command opens a table that others are to join.
    invites_others: ClassVar[bool] = False

    plain: bool
    web: bool
    guests: bool = False
    bot: str | None = None
    lasting: bool = False

    @property
    def in_browser(self) -> bool:
        return self.web or self.guests

    @property
    def stays(self) -> bool:
        """Whether the command stays at its table from match to match.

        It does for a person at a keyboard or in a browser. A script has to ask for it, with --lasting.
        """
        keyboard = bool(sys.stdin) and sys.stdin.isatty()
        return self.lasting or (not self.json and (self.in_browser or keyboard))


@dataclass(frozen=True, kw_only=True)
class MatchOptions(ScreenOptions):
    """A command that sets up a match. Where a setting is None or empty, the node's default holds."""

    starts_match = True

    seats: int | None
    couples: bool
    signals: bool
    rounds: int | None
    rules: str
    room: str
    turn_time_ms: int | None
    grace_ms: int | None
    against: str

    def settings(self) -> Settings:
        from briscola.v1.game_pb2 import Settings

        return Settings(
            seats=self.seats,
            couples=self.couples,
            signals=self.signals,
            rounds=self.rounds,
            rules=self.rules,
            turn_time_ms=self.turn_time_ms,
            grace_ms=self.grace_ms,
            room=self.room,
        )


@dataclass(frozen=True, kw_only=True)
class SeriesOptions(ScreenOptions):
    """A command that takes --matches."""

    matches: int | None


@dataclass(frozen=True, kw_only=True)
class VisitOptions(ScreenOptions):
    """A command that goes to somebody else's table."""

    # An invite that was pasted in pieces arrives as several words.
    invite_words: tuple[str, ...]

    @property
    def invite(self) -> str:
        return " ".join(self.invite_words)


@dataclass(frozen=True, kw_only=True)
class ExerciseOptions(ScreenOptions):
    """A command that sits at the coach's own table. No other node takes part, so ours stays off the network."""

    listen: str | None = "127.0.0.1:0"
    no_discovery: bool = True
