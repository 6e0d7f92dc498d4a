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
from briscola_node.refusal import Code, Refusal
from briscola_node.store.home import record_path
from briscola_node.store.identity import load_identity
from briscola_node.store.marks import Mark, Marks

FILE = "journal.sqlite"
FORMAT = 2  # It adds votes, the ends of pauses and handovers, which a reader of format 1 would skip.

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


class _Tail(NamedTuple):
    """Where a match's next entry goes."""

    entries: int
    digest: bytes
    mark: Mark


class Journal:
    """The entries of a home's unfinished matches, from which a node that was stopped takes up its seats again.

    Damage shows in two ways. Each entry's digest covers the entries before it, so a row that was changed or removed
    breaks the chain. And each match has a mark outside the database, which shows when its last rows are gone.

    Any thread may call it. It opens its file at first use, and reading works beside a running node.
    """

    def __init__(self, home: Path, *, mark_appends: bool = True) -> None:
        """Without `mark_appends` only a match's first append writes its mark. Call `touch` soon after the others."""
        self._mark_appends = mark_appends
        self._home, self._path, self._marks = home, home / FILE, Marks(home)
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._tails: dict[bytes, _Tail] = {}
        self._key = b""
        self._outdated = False  # The file keeps an earlier format until we add to it, so that reading writes nothing.

    def check(self) -> None:
        """Open the journal for a node, and refuse a file whose structure is damaged. `read` checks each match."""
        with self._using() as db:
            if db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise self._damaged()

    def append(self, match_id: bytes, entries: Sequence[Entry]) -> None:
        """All or nothing, and on disk when it returns. A match's first entry is its Opening."""
        if not entries:
            return
        bodies, rows, now = [entry.SerializeToString() for entry in entries], [], time.time()
        with self._using() as db:
            number, digest, mark = self._tails.get(match_id) or _Tail(0, match_id, Mark(0, now, now, bodies[0]))
            for body in bodies:
                digest = _digest(digest, body)
                rows.append((match_id, number, now, body, digest))
                number += 1
            with db:
                # Left to itself, sqlite3 would parse BEGIN and COMMIT anew for every move.
                db.execute("BEGIN")
                db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?)", rows)
                if self._outdated:
                    db.execute(f"PRAGMA user_version = {FORMAT}")
                db.execute("COMMIT")
            self._outdated = False
            self._tails[match_id] = _Tail(number, digest, mark._replace(entries=max(number, mark.entries)))
            if self._mark_appends or number == len(rows):
                self.touch(match_id)

    def touch(self, match_id: bytes) -> None:
        """Note that the node is at this table now, so that a long think does not later count as time away."""
        with self._lock:
            if tail := self._tails.get(match_id):
                self._marks.write(match_id, tail.mark._replace(seen_at=time.time()))

    def read(self, match_id: bytes) -> tuple[list[Entry], float]:
        """A match's entries, and the seconds since the node was last at its table. Appending may then go on.

        A match that has lost its last entries is refused, unless it has other members, who can send them again.
        """
        query = "SELECT number, written_at, body, digest FROM entries WHERE match = ? ORDER BY number"
        with self._using() as db:
            rows = db.execute(query, (match_id,)).fetchall()
            entries: list[Entry] = []
            digest = match_id
            for number, written_at, body, stored in rows:
                if number != len(entries) or not isinstance(written_at, float) or not _follows(digest, body, stored):
                    raise self._damaged()
                entries.append(Entry.FromString(body))
                digest = stored
            if not rows:
                raise self._damaged()
            mark = self._marks.read(match_id)
            if mark is None or mark.entries < len(rows):
                mark = Mark(len(rows), began_at=rows[0][1], seen_at=rows[-1][1], opening=rows[0][2])
            if mark.entries > len(rows) and len(Charter.FromString(entries[0].opening.charter).members) < 2:
                raise self._damaged()
            self._tails[match_id] = _Tail(len(rows), digest, mark)
        return entries, max(0, time.time() - mark.seen_at)

    def lost_tail(self, match_id: bytes) -> bool:
        """Whether a match that was read holds fewer entries than it once did.

        False is no proof that it is whole: a home that was restored from a backup has old marks too.
        """
        tail = self._tails.get(match_id)
        return tail is not None and tail.entries < tail.mark.entries

    def unfinished(self) -> list[Unfinished]:
        """The matches of the home's present identity, newest first. One that `read` will refuse is listed too."""
        if self._connection is None and not self._path.exists():
            return []
        with self._using() as db:
            rows = db.execute("SELECT match, written_at, body, digest FROM entries WHERE number = 0").fetchall()
            marks = self._marks.all()
        # A mark that outlived its rows is of a match that was lost, unless the match has a record.
        openings = {
            match_id: (mark.began_at, mark.opening)
            for match_id, mark in marks.items()
            if not record_path(self._home, match_id).exists()
        }
        for match_id, written_at, body, digest in rows:
            if mark := marks.get(match_id):
                openings[match_id] = mark.began_at, mark.opening
            elif isinstance(written_at, float) and _follows(match_id, body, digest):
                openings[match_id] = written_at, body
            else:
                raise self._damaged()
        matches = []
        for match_id in sorted(openings, key=openings.__getitem__, reverse=True):
            opening = Entry.FromString(openings[match_id][1]).opening
            matches.append(Unfinished(match_id, opening, Charter.FromString(opening.charter)))
        return [match for match in matches if self._is_ours(match.charter)]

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
            # The mark goes first. If it were left without its rows, the match would look lost.
            self._tails.pop(match_id, None)
            self._marks.remove(match_id)
            db.execute("DELETE FROM entries WHERE match = ?", (match_id,))

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    def _is_ours(self, charter: Charter) -> bool:
        """An earlier identity's matches stay in the file, in case that identity is restored."""
        if not self._key and (identity := load_identity(self._home)):
            self._key = identity.signer.key
        return any(member.key == self._key for member in charter.members)

    def _damaged(self) -> Refusal:
        return Refusal(
            "The journal {path} is damaged. It has been left as it is: move it away to give up its matches.",
            Code.DAMAGED,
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
                Code.FILE_ERROR,
                path=self._path,
                cause=error,
            ) from None
        except UnicodeError:  # SQLite's message quotes damaged bytes.
            raise self._damaged() from None
        except OSError as error:
            raise unwritable(self._path, error) from None

    def _connect(self) -> sqlite3.Connection:
        if not self._path.exists():
            self._marks.clear()  # The journal was moved away, to give up its matches.
            self._path.touch(mode=0o600)  # It holds seeds and tokens.
        db = sqlite3.connect(self._path, check_same_thread=False)
        try:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise Refusal(
                    "{path} was written by a newer Briscola. Update this one.", Code.NEEDS_UPDATE, path=self._path
                )
            db.execute("PRAGMA journal_mode = WAL")
            db.execute("PRAGMA synchronous = FULL")
            # Keep the log short, so that SQLite soon writes over it from the start. Waiting for the disk takes half as
            # long when the file has not grown.
            db.execute("PRAGMA wal_autocheckpoint = 100")
            if sys.platform == "darwin":
                db.execute("PRAGMA fullfsync = ON")  # There a plain fsync stops at the drive's cache.
            if version == 0:
                db.executescript(_SCHEMA)
            self._outdated = 0 < version < FORMAT
        except BaseException:
            db.close()
            raise
        self._connection = db
        return db


def _digest(before: bytes, body: bytes) -> bytes:
    return sha256(before + body).digest()


def _follows(before: object, body: object, digest: object) -> bool:
    """Whether a row is the one that was written after the digest `before`. A damaged row can hold any type."""
    return isinstance(before, bytes) and isinstance(body, bytes) and _digest(before, body) == digest
