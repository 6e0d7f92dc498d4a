"""Brings a table's score up to date with the records of matches that this node did not see."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Callable
from pathlib import Path

from briscola.v1.keeping_pb2 import StoredTable
from briscola.v1.table_link_pb2 import Counted, Keeping
from briscola.v1.table_pb2 import Envelope
from briscola_node import limits
from briscola_node.match.record import read_record
from briscola_node.match.verdict import Verdict
from briscola_node.net.links import Links
from briscola_node.refusal import Refusal
from briscola_node.service.tasks import Tasks
from briscola_node.service.threads import in_thread
from briscola_node.store.home import record_path
from briscola_node.store.results import read_record_file
from briscola_node.table.score import Score

# After a match, the others get this long to finish it themselves before we compare lists.
SETTLE_S = 2.0
_MOST_RECORD_BYTES = limits.MESSAGE_BYTES - 1024


class Scorer:
    """Linked nodes swap the lists of the matches that they count, and each sends the other a record that it lacks.

    Nobody's word changes the score: only a verdict of our own does, or a record that we have verified.
    """

    def __init__(
        self,
        home: Path,
        stored: StoredTable,
        links: Links,
        tasks: Tasks,
        is_unfinished: Callable[[bytes], bool],
        changed: Callable[[], None],
    ) -> None:
        """`is_unfinished` says whether a match is one whose ending we are about to see for ourselves."""
        self.score = Score(stored.score)
        self._home, self._table_id, self._links, self._tasks = home, stored.table_id, links, tasks
        self._is_unfinished, self._changed = is_unfinished, changed
        self._asked: set[bytes] = set()  # The nodes that owe us an answer to our list. No other's record is read.
        self._serving: set[bytes] = set()
        self._comparing = False

    def count(self, verdict: Verdict) -> bool:
        charter = verdict.charter
        counts = charter.message.table_id == self._table_id and verdict.ending.reason != "abandoned"
        if new := counts and self.score.count(
            charter.first_id, charter.match_id, charter.message, verdict.ending.winners
        ):
            self._changed()
            if not self._comparing:
                self._comparing = True
                self._tasks.spawn(self._compare_soon())
        return new

    def compare(self, node: bytes, *, reply: bool = False) -> None:
        if self.score.whole:
            self._asked.add(node)
            self._send(node, Keeping(counted=Counted(matches=self.score.short_ids(), reply=reply)))

    def forget(self, node: bytes) -> None:
        self._asked.discard(node)

    def hear_list(self, node: bytes, counted: Counted) -> None:
        theirs = counted.matches[: limits.SCORE_MATCHES]
        if not counted.reply and self.score.lacks_any(theirs):
            self.compare(node, reply=True)
        if (lacking := self.score.beyond(theirs)) and node not in self._serving:
            self._serving.add(node)
            self._tasks.spawn(self._serve(node, lacking))

    def hear_record(self, node: bytes, data: bytes) -> None:
        if node in self._asked:
            self._asked.remove(node)
            self._tasks.spawn(self._verify(node, data))

    async def _compare_soon(self) -> None:
        await asyncio.sleep(SETTLE_S)
        self._comparing = False
        for node in self._links:
            self.compare(node)

    async def _serve(self, node: bytes, match_ids: list[bytes]) -> None:
        def first_record() -> bytes:
            for match_id in match_ids:  # We have no record of a match that we only watched.
                with contextlib.suppress(Refusal):
                    if len(data := read_record_file(record_path(self._home, match_id))) <= _MOST_RECORD_BYTES:
                        return data
            return b""

        if data := await in_thread(first_record):
            self._send(node, Keeping(record=data))
        self._serving.remove(node)

    async def _verify(self, node: bytes, data: bytes) -> None:
        with contextlib.suppress(Refusal):
            verdict = await in_thread(lambda: read_record(data))
            if not self._is_unfinished(verdict.charter.first_id) and self.score.whole and self.count(verdict):
                self.compare(node, reply=True)

    def _send(self, node: bytes, message: Keeping) -> None:
        self._links.send(node, Envelope(keeping=message))
