"""One client's place at a table."""

from __future__ import annotations

import asyncio
import secrets
from collections.abc import AsyncGenerator
from typing import Self

from briscola.v1.events_pb2 import Autopilot, Event, Turn
from briscola.v1.journal_pb2 import SavedChair
from briscola.v1.player_pb2 import EventsResponse
from briscola.v1.transcript_pb2 import Seat
from briscola_node.limits import NONCE_SIZE
from briscola_node.net import clock
from briscola_node.refusal import Code, Refusal
from briscola_node.signing import Signer
from briscola_node.store.home import new_token

_TIMED = ("turn", "waiting", "away")
_FRESH_S = 0.02


class Chair:
    """A client's token, its seat if it has one, and every event that it was shown. With no `key` it wants no seat."""

    def __init__(self, saved: SavedChair, signer: Signer) -> None:
        self.saved = saved
        self.token, self.name, self.kind, self.owner = saved.token, saved.name, saved.kind, saved.owner
        self.key = signer.for_seat(saved.nonce).key if saved.nonce else b""
        self.seat: int | None = None
        self.autopilot = Autopilot(bot=saved.bot)
        self.open_turn: Turn | None = None
        self.left = False
        self.listeners = 0
        # Bytes, because a message costs a kilobyte or more and a long match has many thousands.
        self._log: list[tuple[str, bytes, float]] = []
        self._last_turn = -1
        self._grown = asyncio.Event()

    @classmethod
    def new(cls, signer: Signer, name: str, kind: str, *, owner: bool, seated: bool = True, bot: str = "") -> Self:
        nonce = secrets.token_bytes(NONCE_SIZE) if seated else b""
        return cls(SavedChair(token=new_token(), kind=kind, nonce=nonce, bot=bot, name=name, owner=owner), signer)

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
        kind = event.WhichOneof("kind") or ""
        if kind == "turn":
            self.open_turn, self._last_turn = event.turn, len(self._log)
        self._log.append((kind, event.SerializeToString(), clock.now()))
        self._grown.set()

    def leave(self, why: Refusal | None = None) -> None:
        if why and not self.left:
            self.show(Event(closed=why.refused))
        self.left = True
        self._grown.set()

    def come_back(self) -> None:
        self.left = False

    async def stream(self, after: int, linger: bool) -> AsyncGenerator[EventsResponse, None]:
        """The events after the given number, without turns that have closed, and with clocks brought up to date."""
        log, past = self._log, len(self._log)
        if after > past:
            raise Refusal(
                "There is no event {number}. After the node restarts, ask from 0 again.", Code.NOT_FOUND, number=after
            )
        if not linger and any(kind == "match_ended" for kind, _, _ in log[:after]):
            return
        self.listeners += 1
        try:
            while after < len(log) or not self.left:
                if after >= len(log):
                    self._grown.clear()
                    await self._grown.wait()
                    continue
                kind, data, shown_at = log[after]
                after += 1
                if kind == "turn" and after <= past and not (self.open_turn and after - 1 == self._last_turn):
                    continue
                response = EventsResponse(number=after)
                response.event.MergeFromString(data)
                if kind in _TIMED and (age_s := clock.now() - shown_at) > _FRESH_S:
                    timed = getattr(response.event, kind)
                    if timed.time_left_ms and not getattr(timed, "held", False):
                        timed.time_left_ms = max(0, timed.time_left_ms - round(1000 * age_s))
                yield response
                if kind == "match_ended" and not linger:
                    return
        finally:
            self.listeners -= 1
