"""One client's place at a table."""

from __future__ import annotations

import secrets
from collections.abc import Callable
from typing import Self

from briscola.v1.events_pb2 import Autopilot, Event, Turn
from briscola.v1.journal_pb2 import SavedChair
from briscola.v1.transcript_pb2 import Seat
from briscola_node.limits import NONCE_SIZE
from briscola_node.refusal import Refusal
from briscola_node.service.event_log import EventLog, Shown
from briscola_node.signing import Signer
from briscola_node.store.home import new_token


class Chair:
    """A client's token, its seat if it has one, and every event that it was shown. With no `key` it wants no seat."""

    def __init__(self, saved: SavedChair, signer: Signer) -> None:
        self.saved = saved
        self.token, self.name, self.kind, self.owner = saved.token, saved.name, saved.kind, saved.owner
        self.key = signer.for_seat(saved.nonce).key if saved.nonce else b""
        self.seat: int | None = None
        self.autopilot = Autopilot(bot=saved.bot)
        self.open_turn: Turn | None = None
        self.log = EventLog(lambda: self.open_turn is not None)
        self._followers: list[Callable[[Shown], None]] = []

    @classmethod
    def new(cls, signer: Signer, name: str, kind: str, *, owner: bool, seated: bool = True, bot: str = "") -> Self:
        nonce = secrets.token_bytes(NONCE_SIZE) if seated else b""
        return cls(SavedChair(token=new_token(), kind=kind, nonce=nonce, bot=bot, name=name, owner=owner), signer)

    @property
    def left(self) -> bool:
        return self.log.ended

    @property
    def listeners(self) -> int:
        return self.log.listeners

    @property
    def keeps_table(self) -> bool:
        """A table is kept up for people, not for the bots that they added."""
        return not self.left and (self.owner or self.kind != "bot")

    @property
    def stakes_chips(self) -> bool:
        """Whether it is the home's player in a seat. Guests and bots have no chips."""
        return self.kind == "player" and bool(self.key)

    def request(self) -> Seat:
        return Seat(name=self.name, key=self.key, nonce=self.saved.nonce, kind=self.kind)

    def place_at(self, seat: int | None) -> None:
        self.seat = seat

    def set_autopilot(self, autopilot: Autopilot) -> None:
        self.autopilot.CopyFrom(autopilot)

    def close_turn(self) -> None:
        self.open_turn = None

    def show(self, event: Event) -> None:
        shown = Shown.now(event)
        if shown.kind == "turn":
            self.open_turn = event.turn
        self.log.add(shown)
        for follower in self._followers:
            follower(shown)

    def add_follower(self, follower: Callable[[Shown], None]) -> None:
        self._followers.append(follower)

    def remove_follower(self, follower: Callable[[Shown], None]) -> None:
        self._followers.remove(follower)

    def leave(self, why: Refusal | None = None) -> None:
        if why and not self.left:
            self.show(Event(closed=why.refused))
        self.log.end()

    def come_back(self) -> None:
        self.log.reopen()
