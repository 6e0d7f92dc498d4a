"""Where a match's effects go in a real node: to its links, its clients and its disk."""

from __future__ import annotations

import asyncio
import dataclasses
import os
import time
from collections.abc import Callable

from briscola.v1.events_pb2 import Event, MatchEnded
from briscola.v1.journal_pb2 import Entry
from briscola.v1.profile_pb2 import Settlement
from briscola.v1.table_pb2 import Envelope
from briscola_node.game.events import EVERYBODY, SEATLESS
from briscola_node.match.charter import CheckedCharter
from briscola_node.match.verdict import Verdict
from briscola_node.refusal import Refusal
from briscola_node.service.autopilot import Autopilots
from briscola_node.service.chair import Chair
from briscola_node.service.parts import NodeParts
from briscola_node.service.session import Progress, Session

# How long the news of the ending waits for the ledger to say what the match has brought. After that the news comes
# without it, and the ledger still counts the match.
LEDGER_S = 10.0


class NodeOutlets:
    """The `Outlets` of one match. It calls `written` when a write is on disk, and closes the session if one fails.

    A watcher keeps neither journal nor record, so its writes are done at once.
    """

    def __init__(
        self,
        session: Session,
        parts: NodeParts,
        charter: CheckedCharter,
        autopilots: Autopilots,
        written: Callable[[], None],
    ) -> None:
        self._session, self._parts, self._charter = session, parts, charter
        self._autopilots, self._written = autopilots, written
        self._files = None if session.watching else parts.storage.files_of(charter.match_id)
        self.unmarked = False  # Whether entries were saved since the journal was last touched.
        self._touched: asyncio.Future[None] | None = None

    def send(self, member: int, envelope: Envelope) -> None:
        self._session.links.send(self._charter.member_keys[member], envelope)

    def show(self, event: Event, to: int) -> None:
        kind = event.WhichOneof("kind")
        if kind == "host_changed":
            self._session.set_host(event.host_changed.host)
        for chair in self._session.chairs:
            if to in (EVERYBODY, SEATLESS if chair.seat is None else chair.seat):
                if kind == "turn":
                    self._autopilots.open_turn(chair, event.turn)
                elif kind == "seated" and self._waits_for(chair):
                    chair.show(_with_waits(event))
                else:
                    chair.show(event)

    def save(self, entries: list[Entry]) -> None:
        if self._files:
            self.unmarked = True
            self._files.append(entries).add_done_callback(self._after_write)
        else:
            asyncio.get_running_loop().call_soon(self._written)

    def record(self, verdict: Verdict) -> None:
        if not self._files:
            self._announce(verdict, "", None)
            asyncio.get_running_loop().call_soon(self._written)
            return
        verdict = dataclasses.replace(verdict, ended_at_ms=time.time_ns() // 1_000_000)
        path, writing = self._files.record_path, self._files.write_record(verdict)
        writing.add_done_callback(self._after_write)

        async def settle() -> None:
            await asyncio.shield(writing)
            with self._session.close_on_error():
                try:
                    settlement = await asyncio.wait_for(self._parts.storage.settle(path, verdict), LEDGER_S)
                except TimeoutError:
                    settlement = None
                self._announce(verdict, os.fsencode(path).decode(errors="replace"), settlement)

        self._session.spawn(settle())

    def halt(self, why: Refusal, keep: bool) -> None:
        if not keep:
            self.drop_journal()
        self._session.close(why)

    def touch_journal(self) -> None:
        """Note how far the journal has got, and that we are still here. Such notes never pile up on a slow disk."""
        if self._files and (self.unmarked or self._touched is None or self._touched.done()):
            self.unmarked, self._touched = False, self._files.touch()

    def drop_journal(self) -> None:
        if self._files:
            self._files.drop()

    def _waits_for(self, chair: Chair) -> bool:
        """Whether every node leaves the match if this chair does, so that no clock runs against it."""
        here = {self._parts.signer.key, *self._parts.followers}
        alone = not any(other.keeps_table for other in self._session.chairs if other is not chair)
        return alone and here.issuperset(self._charter.member_keys)

    def _after_write(self, write: asyncio.Future[None]) -> None:
        with self._session.close_on_error():
            try:
                write.result()
            except Refusal as refusal:
                # Whatever we signed and could not save has not been sent, and now never will be.
                self._session.close(refusal)
            else:
                self._written()

    def _announce(self, verdict: Verdict, record: str, settlement: Settlement | None) -> None:
        public = verdict.announcement()
        own = MatchEnded(record=record, settlement=settlement)
        own.MergeFrom(public)
        for chair in self._session.chairs:
            chair.show(Event(match_ended=own if chair.owner else public))
        self._session.advance(Progress.ENDED)


def _with_waits(seated: Event) -> Event:
    event = Event(seated=seated.seated)
    event.seated.waits = True
    return event
