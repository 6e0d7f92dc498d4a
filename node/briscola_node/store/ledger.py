"""A home's level, chips and history. They derive from its records, and any process may bring them up to date."""

from __future__ import annotations

import contextlib
import errno
import os
import sqlite3
import sys
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from google.protobuf.message import DecodeError

from briscola.v1.game_pb2 import Settings, Text
from briscola.v1.player_pb2 import ListHistoryResponse
from briscola.v1.profile_pb2 import PastMatch, Profile, Settlement
from briscola_node.refusal import Code, Refusal
from briscola_node.store.accounts import Accounts, DamagedAccounts, Entry, tied_seats
from briscola_node.store.home import RECORDS, SUFFIX, is_record_name
from briscola_node.store.results import entry_for, keeper_key, load_record, past_match
from briscola_node.store.rooms import ROOMS, level_at, obstacle, points_for, stakes_by_mode, stakes_for

if TYPE_CHECKING:
    from briscola_node.match.record import Verdict

__all__ = ["Ledger", "past_match"]

FILE = "ledger.sqlite"
PAGE = 20
_BATCH = 200
# A damaged file costs one attempt, and another process that replaces it under us may cost one more.
_ATTEMPTS = 3
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
# Some file systems keep times only to 2 s. A folder that changed within that time can change again and show the same
# time, so we rely on its time only once it is older.
_SETTLED_NS = 2_000_000_000

T = TypeVar("T")


class Ledger:
    """A player's totals and past matches, kept so that each record is verified only once.

    The records are the truth, so a damaged ledger is deleted and made again from them. Several threads and processes
    may use it at once: each call opens the file for itself. `key` is empty for a home with no identity yet.
    """

    def __init__(self, home: Path, key: bytes) -> None:
        self._path, self._records, self._key = home / FILE, home / RECORDS, key
        # Held while catching up with the records, so that two threads do not verify the same files.
        self._catching_up = threading.Lock()
        self._closed = threading.Event()

    def admit(self, settings: Settings, held: int) -> None:
        """Refuse a seat that the player may not take. A node signs no charter that has not passed here."""
        if settings.stakes != stakes_for(settings):
            raise Refusal(
                "That table's stakes are not those of its room. Check that you both run the same version.",
                Code.NOT_AGREED,
            )
        if settings.room:
            chips, points = self._read(Accounts.totals)
            if missing := obstacle(settings.room, points, chips, held):
                raise missing

    def settle(self, path: Path, verdict: Verdict) -> Settlement | None:
        """Count a finished match, unless it is counted already from as good a record, and say what it changed."""
        # A provisional record may have been replaced since the caller read it. An empty stamp has it read again.
        entry, stamp = entry_for(path, verdict, self._key), "" if verdict.provisional else _stamp(path)

        def count(accounts: Accounts) -> PastMatch | None:
            was_empty = not accounts.latest(1)
            with accounts.transaction():
                accounts.count([entry])
                accounts.note(path.name, stamp, None)
            # An empty ledger may be one that was just made again, and a new level depends on the earlier matches.
            # Any other was brought up to date when the player sat down, and the result need not wait for the folder.
            if was_empty and entry.match.HasField("settlement"):
                self._catch_up(accounts)
            return accounts.match(entry.match.match_id)

        match = self._use(count)
        return match.settlement if match is not None and match.HasField("settlement") else None

    def profile(self, held: int) -> Profile:
        def read(accounts: Accounts) -> Profile:
            chips, points = accounts.totals()
            level = level_at(points)
            profile = Profile(
                level=level,
                points=points,
                chips=max(0, chips - held),
                chips_held=held,
                level_points=points_for(level),
                next_level_points=points_for(level + 1),
                by_mode=accounts.by_mode(),
                by_opponent=accounts.by_opponent(),
                problems=accounts.problems().values(),
                key=self._key.hex(),
            )
            for name in ROOMS:
                stakes, missing = stakes_for(Settings(room=name)), obstacle(name, points, chips, held)
                room = profile.rooms.add(name=name, level=stakes.level, stake=stakes.stake, modes=stakes_by_mode(name))
                if missing:
                    room.missing.CopyFrom(missing.text)
            return profile

        return self._read(read, PAGE)

    def history(self, limit: int = PAGE, offset: int = 0) -> ListHistoryResponse:
        limit = limit or PAGE

        def read(accounts: Accounts) -> ListHistoryResponse:
            matches = accounts.latest(limit, offset)
            for match in matches:
                match.record = "" if accounts.stamp(match.record) is None else str(self._records / match.record)
            return ListHistoryResponse(matches=matches, problems=accounts.problems().values())

        return self._read(read, limit, offset)

    def past_match(self, path: Path, verdict: Verdict) -> PastMatch:
        """A record's summary, with the level and rooms that it brought if it is one of this home's."""
        match = past_match(path, verdict)
        if keeper_key(verdict) == self._key and match.HasField("settlement"):
            counted = self._read(lambda accounts: accounts.match(match.match_id))
            if counted is not None:
                match.settlement.CopyFrom(counted.settlement)
        return match

    def rebuild(self) -> None:
        """Forget everything. The next reading verifies every record again."""

        def clear(accounts: Accounts) -> None:
            with accounts.transaction():
                accounts.clear()

        self._use(clear)

    def close(self) -> None:
        """Stop the calls that are still verifying records, so that a node need not wait for them to exit."""
        closed, self._closed = self._closed, threading.Event()
        closed.set()

    def _use(self, work: Callable[[Accounts], T]) -> T:
        try:
            for _ in range(_ATTEMPTS - 1):
                try:
                    return self._attempt(work)
                except (sqlite3.Error, DecodeError, TypeError, ValueError) as error:
                    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT)
                    if code & 0xFF in _DAMAGE:
                        self._path.unlink(missing_ok=True)
                    elif code != sqlite3.SQLITE_READONLY_DBMOVED:  # Somebody deleted it while we had it open.
                        raise
            return self._attempt(work)
        except (sqlite3.Error, OSError, DamagedAccounts) as error:
            raise Refusal(
                "The ledger {path} cannot be used: {cause}.", Code.FILE_ERROR, path=self._path, cause=error
            ) from error

    def _attempt(self, work: Callable[[Accounts], T]) -> T:
        with contextlib.closing(Accounts(self._path if self._key else ":memory:", self._key)) as accounts:
            if accounts.unsealed or accounts.outdated:
                self._adopt(accounts)
            return work(accounts)

    def _adopt(self, accounts: Accounts) -> None:
        """An earlier release's ledger is made again if it has no seal or miscounts a tie, unless that loses a match."""
        unsound, matches = accounts.problems(), accounts.latest(sys.maxsize)
        paths = (self._records / f"{match.match_id}{SUFFIX}" for match in matches)
        doubtful = accounts.unsealed or (accounts.predates_ties and any(map(tied_seats, matches)))
        if doubtful and all(path.exists() and path.name not in unsound for path in paths):
            raise DamagedAccounts
        accounts.adopt()

    def _read(self, read: Callable[[Accounts], T], limit: int = 0, offset: int = 0) -> T:
        """Catch up with the records folder, then read. The records on the given page of history are checked too."""

        def work(accounts: Accounts) -> T:
            self._catch_up(accounts, limit, offset)
            with accounts.transaction(writes=False):
                return read(accounts)

        return self._use(work)

    def _catch_up(self, accounts: Accounts, limit: int = 0, offset: int = 0) -> None:
        closed = self._closed
        with self._catching_up:
            self._list_folder(accounts, closed)
            watched = {*accounts.problems(), *(match.record for match in accounts.latest(limit, offset))}
            self._load(accounts, self._changed(accounts, watched), closed)

    def _changed(self, accounts: Accounts, names: Iterable[str]) -> list[str]:
        return [name for name in names if _stamp(self._records / name) != accounts.stamp(name)]

    def _list_folder(self, accounts: Accounts, closed: threading.Event) -> None:
        """Find the files that came, went or were replaced. While the folder's own time stands still, there are none."""
        with contextlib.suppress(FileNotFoundError):
            changed_ns = self._records.stat().st_mtime_ns
            if changed_ns == accounts.folder_stamp():
                return
            settled = abs(time.time_ns() - changed_ns) > _SETTLED_NS
            names = set(os.listdir(self._records))  # noqa: PTH208 - A Path for each name costs several times more.
            replaced = self._changed(accounts, accounts.provisional_files())
            self._load(accounts, {*filter(is_record_name, names ^ accounts.files()), *replaced}, closed)
            if settled:
                with accounts.transaction():
                    accounts.note_folder(changed_ns)

    def _load(self, accounts: Accounts, names: Iterable[str], closed: threading.Event) -> None:
        """Verify files outside any transaction, so that a long rebuild neither blocks a node nor starts over."""
        ordered = sorted(names)
        for first in range(0, len(ordered), _BATCH):
            batch = []
            for name in ordered[first : first + _BATCH]:
                if closed.is_set():
                    raise OSError(errno.ECANCELED, os.strerror(errno.ECANCELED))
                batch.append((name, *self._verify(self._records / name)))
            with accounts.transaction():
                accounts.count([found for _, _, found in batch if isinstance(found, Entry)])
                for name, stamp, found in batch:
                    accounts.note(name, stamp, found if isinstance(found, Text) else None)

    def _verify(self, path: Path) -> tuple[str | None, Entry | Text]:
        stamp = _stamp(path)
        try:
            return stamp, entry_for(path, load_record(path), self._key)
        except Refusal as refusal:
            # A file that could not be opened may open next time although it has not changed. An empty stamp matches no
            # file, so it is tried again.
            passing = stamp is not None and refusal.code is Code.FILE_ERROR
            return "" if passing else stamp, refusal.text


def _stamp(path: Path) -> str | None:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return f"{status.st_size} {status.st_mtime_ns}"
