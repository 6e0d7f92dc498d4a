"""What each of this node's seats in a match is shown, and what somebody without a seat is."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from briscola.v1.events_pb2 import Autopilot, Event, Turn
from briscola_node.net import clock


class Shown(NamedTuple):
    """An event, and when it was shown."""

    kind: str
    data: bytes  # A message costs a kilobyte or more, and a long match has many thousands.
    at: float

    @classmethod
    def now(cls, event: Event) -> Shown:
        return cls(event.WhichOneof("kind") or "", event.SerializeToString(), clock.now())


class Chair:
    """One view of a match. It belongs to the match and not to a person, so a seat can change hands.

    The table's clients follow chairs. One who comes late is shown all that the chair has been shown.
    """

    def __init__(self, seat: int | None, kind: str, *, owner: bool, bot: str = "") -> None:
        """Only the `owner`'s chair is told of the record and the chips."""
        self.seat, self.kind, self.owner = seat, kind, owner
        self.autopilot = Autopilot(bot=bot)
        self.open_turn: Turn | None = None
        self.begun = False  # Whether every member has signed the charter.
        self._shown: list[Shown] = []
        self._followers: list[Callable[[Shown], None]] = []

    def show(self, event: Event) -> None:
        shown = Shown.now(event)
        if shown.kind == "turn":
            self.open_turn = event.turn
        self.begun |= shown.kind == "seated"
        self._shown.append(shown)
        for follower in self._followers:
            follower(shown)

    def so_far(self) -> Iterator[Shown]:
        """Without the turns that have closed."""
        last_turn = next((shown for shown in reversed(self._shown) if shown.kind == "turn"), None)
        return (shown for shown in self._shown if shown.kind != "turn" or (shown is last_turn and self.open_turn))

    def add_follower(self, follower: Callable[[Shown], None]) -> None:
        self._followers.append(follower)

    def remove_follower(self, follower: Callable[[Shown], None]) -> None:
        self._followers.remove(follower)
