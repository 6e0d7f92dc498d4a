"""Where a match's effects go in a real node: to its links, its clients and its disk."""

from __future__ import annotations

import asyncio
import contextlib
import dataclasses
import os
import time
from collections.abc import Callable, Sequence

from briscola.v1.events_pb2 import Event, MatchEnded
from briscola.v1.journal_pb2 import Entry
from briscola.v1.profile_pb2 import Settlement
from briscola.v1.table_pb2 import Envelope
from briscola_node.game.events import EVERYBODY, SEATLESS
from briscola_node.match.charter import CheckedCharter
from briscola_node.match.verdict import Verdict
from briscola_node.refusal import Refusal, fill
from briscola_node.service.matches.autopilot import Autopilots
from briscola_node.service.matches.chair import Chair
from briscola_node.service.matches.lifetime import Lifetime, Progress
from briscola_node.service.matches.mesh import Mesh
from briscola_node.service.runtime.resources import Resources

# How long the news of the ending waits for the ledger to say what the match has brought. After that the news comes
# without it, and the ledger still counts the match.
LEDGER_S = 10.0


class NodeOutlets:
    """The `Outlets` of one match. It calls `written` when a write is on disk, and closes the match if one fails.

    A watcher keeps neither journal nor record, so its writes are done at once.
    """

    def __init__(
        self,
        resources: Resources,
        lifetime: Lifetime,
        mesh: Mesh,
        charter: CheckedCharter,
        chairs: Sequence[Chair],
        autopilots: Autopilots,
        written: Callable[[], None],
    ) -> None:
        self._resources, self._lifetime, self._links, self._charter = resources, lifetime, mesh.links, charter
        self._chairs, self._autopilots, self._written = chairs, autopilots, written
        self._files = None if mesh.watching else resources.storage.files_of(charter)
        self.unmarked = False  # Whether entries were saved since the journal was last touched.
        self._interrupted: Verdict | None = None  # Set while it is not known whether another charter follows.
        self._touched: asyncio.Future[None] | None = None

    def send(self, member: int, envelope: Envelope) -> None:
        self._links.send(self._charter.member_keys[member], envelope)

    def show(self, event: Event, to: int) -> None:
        kind = event.WhichOneof("kind")
        for chair in self._chairs:
            if to in (EVERYBODY, SEATLESS if chair.seat is None else chair.seat):
                if kind == "turn":
                    self._autopilots.open_turn(chair, event.turn)
                elif kind == "seated" and self._waits_for(chair):
                    chair.show(_with_waits(event))
                else:
                    chair.show(event)
                if kind == "drew":
                    self._autopilots.drew(chair, event.drew.card)

    def save(self, entries: list[Entry]) -> None:
        if self._files:
            self.unmarked = True
            self._files.append(entries).add_done_callback(lambda write: self._after_write(write, self._written))
        else:
            asyncio.get_running_loop().call_soon(self._written)

    def record(self, verdict: Verdict) -> None:
        self._conclude(dataclasses.replace(verdict, ended_at_ms=time.time_ns() // 1_000_000), self._written)

    def end_here(self) -> None:
        """No charter goes on from the interrupted match, so it gets its record and its ending after all."""
        if verdict := self._interrupted:
            self._interrupted = None
            self._conclude(dataclasses.replace(verdict, lost_seats=()), lambda: None)

    def hand_over(self) -> None:
        """Another charter goes on from the interrupted match, whose clients are therefore shown no ending."""
        if self._interrupted:
            self._interrupted = None
            self.drop_journal()
            self._lifetime.advance(Progress.ENDED)

    def halt(self, why: Refusal, keep: bool) -> None:
        if not keep:
            self.drop_journal()
            if self._files:
                self._files.end_with_earlier_part()
        self._lifetime.close(why)

    def touch_journal(self) -> None:
        """Note how far the journal has got, and that we are still here. Such notes never pile up on a slow disk."""
        if self._files and (self.unmarked or self._touched is None or self._touched.done()):
            self.unmarked, self._touched = False, self._files.touch()

    def drop_journal(self) -> None:
        if self._files:
            self._files.drop()

    def _waits_for(self, chair: Chair) -> bool:
        """Whether every node leaves the match if this chair does, so that no clock runs against it."""
        here = {self._resources.signer.key, *self._resources.followers}
        alone = not any(other.owner or other.kind == "guest" for other in self._chairs if other is not chair)
        return alone and here.issuperset(self._charter.member_keys)

    def _conclude(self, verdict: Verdict, written: Callable[[], None]) -> None:
        if not self._files:
            self._announce(verdict, "", None)
            asyncio.get_running_loop().call_soon(written)
            return
        path, writing = self._files.record_path, self._files.write_record(verdict)
        writing.add_done_callback(lambda write: self._after_write(write, written))

        async def settle() -> None:
            await asyncio.shield(writing)
            with self._lifetime.close_on_error():
                settlement = None
                if not verdict.goes_on:
                    with contextlib.suppress(TimeoutError):
                        async with asyncio.timeout(LEDGER_S):
                            settlement = await self._resources.storage.settle(path, verdict)
                self._announce(verdict, os.fsencode(path).decode(errors="replace"), settlement)

        self._lifetime.spawn(settle())

    def _after_write(self, write: asyncio.Future[None], written: Callable[[], None]) -> None:
        with self._lifetime.close_on_error():
            try:
                write.result()
            except Refusal as refusal:
                # Whatever we signed and could not save has not been sent, and now never will be.
                self._lifetime.close(refusal)
            else:
                written()

    def _announce(self, verdict: Verdict, record: str, settlement: Settlement | None) -> None:
        self._lifetime.note_verdict(verdict)
        if verdict.goes_on:
            self._interrupted = verdict
            return
        public = verdict.announcement()
        public.sentences[:] = [fill(text.id, text.values) for text in public.explanation]
        own = MatchEnded(record=record, settlement=settlement)
        own.MergeFrom(public)
        for chair in self._chairs:
            chair.show(Event(match_ended=own if chair.owner else public))
        self._lifetime.advance(Progress.ENDED)


def _with_waits(seated: Event) -> Event:
    event = Event(seated=seated.seated)
    event.seated.waits = True
    return event
