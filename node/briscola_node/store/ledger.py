"""A home's level, chips and history. They derive from its records, and any process may bring them up to date."""

from __future__ import annotations

import contextlib
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from google.protobuf.message import DecodeError

from briscola.v1.game_pb2 import Settings, Text
from briscola.v1.player_pb2 import ListHistoryResponse
from briscola.v1.profile_pb2 import PastMatch, Profile, Settlement
from briscola_node.refusal import Refusal
from briscola_node.store.accounts import Accounts, Entry
from briscola_node.store.results import entry_for, keeper_key, load_record, past_match
from briscola_node.store.rooms import ROOMS, level_at, obstacle, points_for, stakes_for

if TYPE_CHECKING:
    from briscola_node.table.record import Verdict

__all__ = ["Ledger", "past_match"]

FILE = "ledger.sqlite"
RECORDS = "records"
SUFFIX = ".briscola"
PAGE = 20
_BATCH = 200
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
# The coarsest file times are FAT's. A folder that changed more recently may change again and keep its time.
_SETTLED_NS = 2_000_000_000

T = TypeVar("T")


class Ledger:
    """Safe to use from several threads and processes at once. `key` is empty for a home with no identity yet."""

    def __init__(self, home: Path, key: bytes) -> None:
        self._path, self._records, self._key = home / FILE, home / RECORDS, key
        self._lock = threading.Lock()
        self._accounts: Accounts | None = None

    def admit(self, settings: Settings, held: int) -> None:
        """Refuse a seat that the player may not take. A node signs no charter that has not passed here."""
        if settings.stakes != stakes_for(settings):
            raise Refusal("That table's stakes are not those of its room. Check that you both run the same version.")
        if settings.room:
            chips, points = self._read(Accounts.totals)
            if missing := obstacle(settings.room, points, chips, held):
                raise missing

    def settle(self, path: Path, verdict: Verdict) -> Settlement | None:
        """Count a finished match, unless it is counted already, and say what it changed."""
        entry, stamp = entry_for(path, verdict, self._key), _stamp(path)

        def count(accounts: Accounts) -> PastMatch | None:
            with accounts.transaction():
                accounts.count([entry])
                accounts.note(path.name, stamp, None)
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
                profile.rooms.add(name=name, level=stakes.level, stake=stakes.stake, missing=missing and missing.text)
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
        counted = self._use(lambda accounts: accounts.match(match.match_id))
        if counted is not None and keeper_key(verdict) == self._key and counted.HasField("settlement"):
            match.settlement.CopyFrom(counted.settlement)
        return match

    def rebuild(self) -> None:
        """Forget everything. The next reading verifies every record again."""

        def clear(accounts: Accounts) -> None:
            with accounts.transaction():
                accounts.clear()

        self._use(clear)

    def close(self) -> None:
        with self._lock:
            self._close()

    def _close(self) -> None:
        if self._accounts:
            self._accounts.db.close()
        self._accounts = None

    def _use(self, work: Callable[[Accounts], T]) -> T:
        def attempt() -> T:
            self._accounts = self._accounts or Accounts(self._path if self._key else ":memory:", self._key)
            return work(self._accounts)

        with self._lock:
            try:
                try:
                    return attempt()
                except (sqlite3.Error, DecodeError, TypeError, ValueError) as error:
                    self._close()
                    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT)
                    if code & 0xFF in _DAMAGE:
                        self._path.unlink(missing_ok=True)  # The records make another.
                    elif code != sqlite3.SQLITE_READONLY_DBMOVED:  # Somebody deleted it while we had it open.
                        raise
                return attempt()
            except (sqlite3.Error, OSError) as error:
                raise Refusal("The ledger {path} cannot be used: {cause}.", path=self._path, cause=error) from error

    def _read(self, read: Callable[[Accounts], T], limit: int = 0, offset: int = 0) -> T:
        """Catch up with the records folder, then read. The records on the given page of history are checked too."""

        def work(accounts: Accounts) -> T:
            self._list_folder(accounts)
            watched = {*accounts.problems(), *(match.record for match in accounts.latest(limit, offset))}
            self._load(accounts, (name for name in watched if _stamp(self._records / name) != accounts.stamp(name)))
            with accounts.transaction(writes=False):
                return read(accounts)

        return self._use(work)

    def _list_folder(self, accounts: Accounts) -> None:
        """Find the files that came or went. While the folder's own time stands still, there are none."""
        with contextlib.suppress(FileNotFoundError):
            changed_ns = self._records.stat().st_mtime_ns
            if changed_ns == accounts.folder_stamp:
                return
            settled = abs(time.time_ns() - changed_ns) > _SETTLED_NS
            names = set(os.listdir(self._records))  # noqa: PTH208 - A Path for each name costs several times more.
            self._load(accounts, filter(is_record_name, names ^ accounts.files()))
            if settled:
                accounts.folder_stamp = changed_ns

    def _load(self, accounts: Accounts, names: Iterable[str]) -> None:
        """Verify files outside any transaction, so that a long rebuild neither blocks a node nor starts over."""
        ordered = sorted(names)
        for first in range(0, len(ordered), _BATCH):
            batch = [(name, *self._verify(self._records / name)) for name in ordered[first : first + _BATCH]]
            with accounts.transaction():
                accounts.count([found for _, _, found in batch if isinstance(found, Entry)])
                for name, stamp, found in batch:
                    accounts.note(name, stamp, found if isinstance(found, Text) else None)

    def _verify(self, path: Path) -> tuple[str | None, Entry | Text]:
        stamp = _stamp(path)
        try:
            return stamp, entry_for(path, load_record(path), self._key)
        except Refusal as refusal:
            # What could not be opened may open next time, with no change to its stamp.
            passing = stamp is not None and isinstance(refusal.__cause__, OSError)
            return "" if passing else stamp, refusal.text


def is_record_name(name: str) -> bool:
    """Hidden files are left out: macOS puts one beside each file that it copies to a stick."""
    return name.endswith(SUFFIX) and not name.startswith(".") and name.isprintable()


def _stamp(path: Path) -> str | None:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return f"{status.st_size} {status.st_mtime_ns}"
