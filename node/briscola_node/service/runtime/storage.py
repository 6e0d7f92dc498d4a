"""A home's files as the node's loop uses them: every call hands its work to a thread."""

from __future__ import annotations

import asyncio
import contextlib
import functools
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from briscola.v1 import player_pb2 as pb
from briscola.v1.game_pb2 import Settings
from briscola.v1.journal_pb2 import Entry
from briscola.v1.profile_pb2 import Profile, Replay, Settlement
from briscola_node.match.charter import CheckedCharter
from briscola_node.match.record import as_entries
from briscola_node.match.verdict import Verdict
from briscola_node.refusal import Code, Refusal
from briscola_node.service.runtime.bots import Choose
from briscola_node.service.runtime.threads import Worker, in_thread
from briscola_node.service.runtime.unfinished import describe, ending_from
from briscola_node.signing import Signer
from briscola_node.store.home import record_path
from briscola_node.store.interrupted import Interrupted
from briscola_node.store.journal import Journal, Unfinished
from briscola_node.store.ledger import Ledger
from briscola_node.store.provisional import Provisional
from briscola_node.store.results import load_record, read_record_file

# How long a node that is leaving waits for work on its files that it can do without.
CLOSE_S = 2.0


class SavedMatch(NamedTuple):
    entries: list[Entry]
    away_s: float  # Since the node was last at the match's table.


class Storage:
    """The journal, the records and the ledger.

    The journal and new records share one thread, so whatever is read from them follows every write begun before.
    The ledger may count records for minutes, so each call to it gets a thread of its own.
    """

    def __init__(self, home: Path, signer: Signer) -> None:
        self._home, self._signer = home, signer
        self._journal, self._ledger = Journal(home, mark_appends=False), Ledger(home, signer.key)
        self._interrupted, self._disk = Interrupted(home, signer), Worker("briscola-disk")
        self.provisional = Provisional(home, signer)
        self._recorded: Callable[[bytes], None] = lambda match_id: None
        # The matches that are running, or about to. No other code may end them.
        self._taken_up: set[bytes] = set()
        self._ending = asyncio.Lock()

    def on_record(self, recorded: Callable[[bytes], None]) -> None:
        """Hear the id of each match, or part of one, whose record is written while it runs."""
        self._recorded = recorded

    def files_of(self, charter: CheckedCharter) -> MatchFiles:
        record = record_path(self._home, charter.match_id)
        self._taken_up.add(charter.match_id)
        return MatchFiles(self._disk, self._journal, self._interrupted, charter, record, self._recorded)

    def put_down(self, match_id: bytes) -> None:
        """The match has stopped running."""
        self._taken_up.discard(match_id)

    async def tidy(self) -> None:
        """Refuse a damaged journal, and finish what a crash cut short."""
        await self._disk.run(self._tidy)

    async def resumable(self) -> list[Unfinished]:
        """The matches in the journal, newest first. Some may have ended, and be kept for a member that has not."""
        return await self._disk.run(self._journal.unfinished)

    async def unfinished(self) -> list[pb.Unfinished]:
        """The matches in the journal that have no record, newest first."""
        matches = await self.resumable()

        def read() -> list[pb.Unfinished]:
            # With a connection of its own, so that no table's move waits while whole matches are read.
            with contextlib.closing(Journal(self._home)) as journal:
                return [describe(journal, m) for m in matches if not self._ended(m.match_id)]

        return await in_thread(read) if matches else []

    async def read(self, match_id: bytes) -> SavedMatch:
        """Take up a match, to resume it."""

        def read() -> SavedMatch:
            if self._ended(match_id) and all(match.match_id != match_id for match in self._journal.unfinished()):
                raise Refusal("The match is over.", Code.MATCH_OVER)  # Another member's record has just ended it.
            entries, away_s = self._journal.read(match_id)
            with contextlib.suppress(Refusal):  # Only a match that has ended has a record.
                entries += as_entries(read_record_file(record_path(self._home, match_id)))
            return SavedMatch(entries, away_s)

        async with self._ending:
            saved = await self._disk.run(read)
            self._taken_up.add(match_id)
            return saved

    async def has_ended(self, match_id: bytes) -> bool:
        return await self._disk.run(lambda: self._ended(match_id))

    async def end_unfinished(self, theirs: Verdict) -> Verdict | None:
        """End a match that is only in the journal, if another member's record allows it. A resume waits for this."""
        match_id = theirs.charter.match_id

        def finish(verdict: Verdict) -> None:
            self._interrupted.finish(verdict)
            with contextlib.suppress(Refusal):  # The next start tidies up.
                self._journal.drop(match_id)

        async with self._ending:
            if match_id in self._taken_up or await self.has_ended(match_id):
                return None
            entries, away_s = await self._disk.run(lambda: self._journal.read(match_id))
            if verdict := await in_thread(lambda: ending_from(theirs, entries, away_s, self._signer)):
                await self._disk.run(functools.partial(finish, verdict))
            return verdict

    def staked(self) -> asyncio.Future[int]:
        """The chips at stake in unfinished matches, as of this call and not of its answer."""
        return self._disk.run(self._journal.held)

    async def admit(self, settings: Settings, held: int) -> None:
        """Refuse a seat that the player may not take."""
        if settings.room:
            await in_thread(lambda: self._ledger.admit(settings, held))
        else:
            self._ledger.admit(settings, held)  # Outside a room it reads no file.

    async def settle(self, path: Path, verdict: Verdict) -> Settlement | None:
        return await in_thread(lambda: self._settle(path, verdict))

    async def count(self, verdict: Verdict) -> None:
        """Bring the ledger up to date with a record that no running match has written."""
        await self.settle(record_path(self._home, verdict.charter.match_id), verdict)

    async def profile(self, held: int) -> Profile:
        return await in_thread(lambda: self._ledger.profile(held))

    async def history(self, limit: int, offset: int) -> pb.ListHistoryResponse:
        return await in_thread(lambda: self._ledger.history(limit, offset))

    async def replay(self, match_id: bytes, adviser: Choose | None) -> Replay:
        def read() -> Replay:
            from briscola_node.match.replay import replay  # Few commands need it, and all wait for their imports.

            verdict = load_record(path := record_path(self._home, match_id))
            return Replay(match=self._ledger.past_match(path, verdict), frames=replay(verdict, adviser))

        return await in_thread(read)

    async def close(self, *, hurried: bool) -> None:
        """Let the writes that were begun reach the disk. If `hurried`, do not wait long for a disk that is stuck."""
        journal, ledger = self._disk.run(self._journal.close), in_thread(self._ledger.close)
        self._disk.stop()
        await asyncio.wait([journal, ledger], timeout=CLOSE_S)
        if not hurried:
            await journal

    def _ended(self, match_id: bytes) -> bool:
        return record_path(self._home, match_id).exists() or self._interrupted.path(match_id).exists()

    def _settle(self, path: Path, verdict: Verdict) -> Settlement | None:
        try:
            return self._ledger.settle(path, verdict)
        except Refusal:
            return None  # The ledger will find the record when it can be written again.

    def _tidy(self) -> None:
        self._journal.check()
        for match in self._journal.unfinished():
            if self._interrupted.path(match.match_id).exists():
                self._journal.drop(match.match_id)
            elif (path := record_path(self._home, match.match_id)).exists():
                try:
                    verdict = load_record(path)
                except Refusal:
                    # The journal can still make a whole one.
                    with contextlib.suppress(OSError):
                        path.replace(path.with_suffix(".damaged"))
                    continue
                self._interrupted.finish(verdict)
                self._settle(path, verdict)
                # A proved ending stays resumable for the grace time, as a member may still lack our last actions.
                if verdict.gave_up or time.time() - verdict.ended_at_ms / 1000 > verdict.charter.grace_s:
                    self._journal.drop(match.match_id)
        self._interrupted.tidy([match.charter.continues.match_id for match in self._journal.unfinished()])


class MatchFiles:
    """One match's journal entries and record. Writes happen in order, and after one has failed, all fail.

    That rule keeps gaps out of the journal: a later write may be in the queue before the loop hears of the failure.
    """

    def __init__(
        self,
        disk: Worker,
        journal: Journal,
        interrupted: Interrupted,
        charter: CheckedCharter,
        record: Path,
        recorded: Callable[[bytes], None],
    ) -> None:
        self._disk, self._journal, self._interrupted, self._recorded = disk, journal, interrupted, recorded
        self._match_id, self._earlier_id = charter.match_id, charter.message.continues.match_id
        self.record_path = record
        # Only the disk's thread uses these two.
        self._failure: Exception | None = None
        self._dropped = False

    def append(self, entries: Sequence[Entry]) -> asyncio.Future[None]:
        """The caller must `touch` soon afterwards."""
        return self._write(lambda: self._journal.append(self._match_id, entries))

    def write_record(self, verdict: Verdict) -> asyncio.Future[None]:
        """A match that was resumed after its end keeps the record that it has. One that goes on gets none yet."""
        write = self._interrupted.keep if verdict.goes_on else self._interrupted.finish
        writing = self._write(lambda: write(verdict))
        writing.add_done_callback(lambda _: self._recorded(self._match_id))
        return writing

    def end_with_earlier_part(self) -> None:
        """This charter has come to nothing. If it was to continue a match, that match ends where it was interrupted."""

        def end() -> None:
            with contextlib.suppress(Refusal):  # The next start tidies up.
                self._interrupted.end_with(self._earlier_id)

        if self._earlier_id:
            self._disk.run(end).add_done_callback(lambda _: self._recorded(self._earlier_id))

    def touch(self) -> asyncio.Future[None]:
        """Note how far the journal has got, and that the node is still at the table."""
        return self._disk.run(lambda: self._journal.touch(self._match_id))

    def drop(self) -> None:
        """Take the match out of the journal, for good."""

        def drop() -> None:
            self._dropped = True
            with contextlib.suppress(Refusal):  # The next start tidies up.
                self._journal.drop(self._match_id)

        self._disk.run(drop)

    def _write(self, write: Callable[[], None]) -> asyncio.Future[None]:
        def attempt() -> None:
            if self._failure:
                raise self._failure
            try:
                if not self._dropped:
                    write()
            except Exception as error:
                self._failure = error
                raise

        return self._disk.run(attempt)
