"""The journal of unfinished matches, in SQLite. What a node signs is here, on disk, before anybody else sees it."""

from __future__ import annotations

import sqlite3
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from briscola.v1.journal_pb2 import Entry, Opening
from briscola.v1.transcript_pb2 import Charter
from briscola_node.files import unwritable
from briscola_node.refusal import Refusal
from briscola_node.store.home import record_path

FILE = "journal.sqlite"
FORMAT = 1

_SCHEMA = f"""
BEGIN;
CREATE TABLE entries (
    match BLOB, number INTEGER, written_at REAL NOT NULL, body BLOB NOT NULL, digest BLOB NOT NULL,
    PRIMARY KEY (match, number)
) WITHOUT ROWID;
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class Unfinished(NamedTuple):
    match_id: bytes
    opening: Opening
    charter: Charter


class Journal:
    """Safe to call from any thread. Opens its file at first use. Reading works beside a running node."""

    def __init__(self, home: Path) -> None:
        self._home, self._path = home, home / FILE
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        # Each entry's digest covers those before it, so that a changed or missing row shows.
        self._tails: dict[bytes, tuple[int, bytes]] = {}

    def check(self) -> None:
        """Open the journal for a node, and refuse one that is damaged."""
        with self._using() as db:
            if db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise self._damaged()

    def append(self, match_id: bytes, entries: Sequence[Entry]) -> None:
        """All or nothing, and on disk when it returns. A match's first entry is its Opening."""
        (number, digest), rows, now = self._tails.get(match_id, (0, match_id)), [], time.time()
        for entry in entries:
            body = entry.SerializeToString()
            digest = sha256(digest + body).digest()
            rows.append((match_id, number, now, body, digest))
            number += 1
        with self._using() as db, db:
            db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?)", rows)
        self._tails[match_id] = number, digest

    def read(self, match_id: bytes) -> tuple[list[Entry], float]:
        """A match's entries, and the seconds since the last was written. Appending may then go on."""
        query = "SELECT written_at, body, digest FROM entries WHERE match = ? ORDER BY number"
        with self._using() as db:
            rows = db.execute(query, (match_id,)).fetchall()
        entries, digest = [], match_id
        for _, body, stored in rows:
            entries.append(self._entry(digest, body, stored))
            digest = stored
        if not rows or not isinstance(rows[-1][0], float):
            raise self._damaged()
        self._tails[match_id] = len(rows), digest
        return entries, max(0, time.time() - rows[-1][0])

    def unfinished(self) -> list[Unfinished]:
        """Newest first."""
        if self._connection is None and not self._path.exists():
            return []
        with self._using() as db:
            rows = db.execute("SELECT match, body, digest FROM entries WHERE number = 0 ORDER BY written_at DESC")
            openings = [(match_id, self._entry(match_id, body, digest).opening) for match_id, body, digest in rows]
        return [Unfinished(match_id, opening, Charter.FromString(opening.charter)) for match_id, opening in openings]

    def held(self) -> int:
        """The chips that the home's player has staked on matches with no record yet."""
        return sum(
            match.charter.settings.stakes.stake
            for match in self.unfinished()
            if any(chair.kind == "player" and chair.nonce for chair in match.opening.chairs)
            and not record_path(self._home, match.match_id).exists()
        )

    def drop(self, match_id: bytes) -> None:
        with self._using() as db, db:
            db.execute("DELETE FROM entries WHERE match = ?", (match_id,))
        self._tails.pop(match_id, None)

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    def _entry(self, before: object, body: object, digest: object) -> Entry:
        if isinstance(before, bytes) and isinstance(body, bytes) and sha256(before + body).digest() == digest:
            return Entry.FromString(body)
        raise self._damaged()

    def _damaged(self) -> Refusal:
        return Refusal(
            "The journal {path} is damaged. It has been left as it is: move it away to give up its matches.",
            path=self._path,
        )

    @contextmanager
    def _using(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock:
                yield self._connection or self._connect()
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF in _DAMAGE:
                raise self._damaged() from None
            raise Refusal(
                "The journal {path} cannot be written: {cause}. Mend that, then run: briscola resume",
                path=self._path,
                cause=error,
            ) from None
        except UnicodeError:
            raise self._damaged() from None
        except OSError as error:
            raise unwritable(self._path, error) from None

    def _connect(self) -> sqlite3.Connection:
        if not self._path.exists():
            self._path.touch(mode=0o600)  # It holds seeds and tokens.
        db = sqlite3.connect(self._path, check_same_thread=False)
        try:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise Refusal("{path} was written by a newer Briscola. Update this one.", path=self._path)
            db.execute("PRAGMA journal_mode = WAL")
            db.execute("PRAGMA synchronous = FULL")
            # A short log is soon reused, and to sync a file that has not grown takes half the time.
            db.execute("PRAGMA wal_autocheckpoint = 100")
            if sys.platform == "darwin":
                db.execute("PRAGMA fullfsync = ON")  # There a plain fsync stops at the drive's cache.
            if version == 0:
                db.executescript(_SCHEMA)
        except BaseException:
            db.close()
            raise
        self._connection = db
        return db
