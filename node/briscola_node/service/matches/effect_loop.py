"""Carries out a match's effects in order, so that nothing leaves the node before what it depends on is on disk."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from typing import Protocol

from briscola.v1.events_pb2 import Event
from briscola.v1.journal_pb2 import Entry
from briscola.v1.table_pb2 import Envelope
from briscola_node.match.effects import Effect, Finish, Halt, Save, Send, Show
from briscola_node.match.verdict import Verdict
from briscola_node.refusal import Refusal


class Outlets(Protocol):
    """Where effects go: a node's links, clients and disk, or the simulator's.

    `save` and `record` only begin a write. Writes must reach the disk in the order in which they were begun. Answer
    each with one call of `EffectLoop.written`, at once or later. If one fails, make no later one, and call `stop`.
    """

    def send(self, member: int, envelope: Envelope) -> None: ...
    def show(self, event: Event, to: int) -> None: ...
    def save(self, entries: list[Entry]) -> None: ...
    def record(self, verdict: Verdict) -> None: ...
    def halt(self, why: Refusal, keep: bool) -> None: ...


class EffectLoop:
    """The queue between a match and its outlets. It has no clock and does no I/O.

    A durable `Save` or a `Finish` begins a write, and every effect behind it waits until that write is on disk.
    Other saves are gathered, and go to disk with the next durable one or at a `flush`.
    """

    def __init__(self, outlets: Outlets) -> None:
        self._outlets = outlets
        self._queue: deque[Effect] = deque()
        self._gathered: list[Entry] = []
        self._writes = 0  # Begun, and not yet on disk.
        self._waiting = self._running = self._stopped = False

    @property
    def waiting(self) -> bool:
        """Whether effects wait for the disk. The match then holds things that nobody may be told yet."""
        return self._waiting

    def carry_out(self, effects: Iterable[Effect]) -> None:
        if not self._stopped:
            self._queue.extend(effects)
            self._run()

    def written(self) -> None:
        """The oldest write that was begun is on disk."""
        self._writes -= 1
        if not self._writes and not self._stopped:
            self._waiting = False
            self._run()

    def gather(self, entry: Entry) -> None:
        """Add an entry of the node's own, on which no effect depends, to the next write."""
        self._gathered.append(entry)

    def flush(self) -> None:
        """Begin to write the gathered entries. No effect waits for them."""
        if self._gathered:
            entries, self._gathered = self._gathered, []
            self._writes += 1
            self._outlets.save(entries)

    def forget_statuses(self, member: int) -> None:
        """The link to the member has changed. A status made for the old link could mislead a node that restarted."""
        self._queue = deque(
            effect
            for effect in self._queue
            if not (isinstance(effect, Send) and effect.member == member and effect.envelope.HasField("status"))
        )

    def stop(self) -> None:
        """Carry out nothing more. Whatever still waits has not left the node, and now never will."""
        self._stopped = True
        self._queue.clear()

    def _run(self) -> None:
        if self._running:  # An outlet has answered from inside the loop below, which will go on by itself.
            return
        self._running = True
        # Events wait for the sends among them, so that our own client's work delays no other player.
        shows: list[Show] = []
        try:
            while self._queue and not self._waiting:
                match effect := self._queue.popleft():
                    case Send(member, envelope):
                        self._outlets.send(member, envelope)
                    case Show():
                        shows.append(effect)
                    case Save(entry, durable):
                        self._gathered.append(entry)
                        if durable:
                            self._waiting = True
                            self.flush()
                    case Finish(verdict):
                        self._show(shows)
                        self._finish(verdict)
                    case Halt(why, keep):
                        self._show(shows)
                        self.stop()
                        self._outlets.halt(why, keep)
            self._show(shows)
        finally:
            self._running = False

    def _show(self, shows: list[Show]) -> None:
        for event, to in shows:
            if not self._stopped:
                self._outlets.show(event, to)
        shows.clear()

    def _finish(self, verdict: Verdict) -> None:
        self.flush()
        if not self._stopped:
            self._waiting = True
            self._writes += 1
            self._outlets.record(verdict)
