"""What each command that runs a node was asked to do. table_flags.py has the flags that fill these in."""

from __future__ import annotations

from dataclasses import dataclass

from briscola_client.cli.flags import Options


@dataclass(frozen=True, kw_only=True)
class NodeOptions(Options):
    name: str | None
    listen: str | None
    no_discovery: bool


@dataclass(frozen=True, kw_only=True)
class ServeOptions(NodeOptions):
    """`briscola node`."""

    player_listen: str


@dataclass(frozen=True, kw_only=True)
class ScreenOptions(NodeOptions):
    """A command that shows a table or the home screen. One that lacks a flag gets the default."""

    plain: bool
    web: bool
    guests: bool = False
    bot: str | None = None
    lasting: bool = False

    @property
    def in_browser(self) -> bool:
        return self.web or self.guests


@dataclass(frozen=True, kw_only=True)
class HomeScreenOptions(ScreenOptions):
    pass


@dataclass(frozen=True, kw_only=True)
class MatchOptions(ScreenOptions):
    """A command that sets up a match. Where a setting is None or empty, the node's default holds."""

    seats: int | None
    couples: bool
    signals: bool
    rounds: int | None
    rules: str
    room: str
    turn_time_ms: int | None
    grace_ms: int | None
    against: str


@dataclass(frozen=True, kw_only=True)
class PlayOptions(MatchOptions):
    pass


@dataclass(frozen=True, kw_only=True)
class HostOptions(MatchOptions):
    bots: int
    seat: int | None  # From 1, as it is typed.
    no_seat: bool
    private: bool
    public_address: str
    stand_in: str | None
    league: int | None
    games: int | None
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
class JoinOptions(VisitOptions):
    seat: int | None  # From 1, as it is typed.
    partner: str
    matches: int | None


@dataclass(frozen=True, kw_only=True)
class WatchOptions(VisitOptions):
    pass


@dataclass(frozen=True, kw_only=True)
class ResumeOptions(ScreenOptions):
    address: str
