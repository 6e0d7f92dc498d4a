"""The ledger's SQLite file: a row for each match, with running totals so that reading costs the same at any size.

The totals depend only on which matches are counted, never on the order in which they arrived. So a ledger rebuilt from
the records equals one that was kept match by match. A provisional match can be taken out again, to make way for its
better record.
"""

import sqlite3
import sys
import unicodedata
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from briscola.v1.game_pb2 import Text
from briscola.v1.profile_pb2 import PastMatch, Tally
from briscola_node.game.view import sides
from briscola_node.match.better import Strength
from briscola_node.refusal import Code, Refusal
from briscola_node.rules import Rules
from briscola_node.store import seal
from briscola_node.store.rooms import MODES, STARTING_CHIPS, level_at, mode, rooms_between

VERSION = 2  # Version 1 counts no void matches, and cannot replace a match.
OPPONENTS_SHOWN = 50
_TABLES = {
    # `folder_stamp` is the records folder's modification time when it was last listed.
    "owner": "(key BLOB NOT NULL, folder_stamp INTEGER)",
    # `summary` is a CRC-32 and a PastMatch. `chips` and `points` are the match's own; the rest are running totals.
    "matches": """(ended_ms INTEGER, id TEXT UNIQUE, file TEXT, summary BLOB, chips INTEGER, points INTEGER,
        chips_before INTEGER, chips_after INTEGER, points_after INTEGER, PRIMARY KEY (ended_ms, id))""",
    "modes": "(mode TEXT PRIMARY KEY, wins INTEGER, losses INTEGER, draws INTEGER, voided INTEGER)",
    # Bots and guests have no key of their own, so `alias` holds their name to tell them apart. A player's is empty.
    "opponents": """(key BLOB, kind TEXT, alias TEXT, name TEXT, last_ms INTEGER,
        wins INTEGER, losses INTEGER, draws INTEGER, PRIMARY KEY (key, kind, alias))""",
    # The losses in which we still finished ahead of an opponent.
    "outplaced": "(key BLOB, kind TEXT, alias TEXT, losses INTEGER, PRIMARY KEY (key, kind, alias))",
    # The wins and losses in which an opponent shared our place, as Chiamata allows. Against that one they are draws.
    "tied": "(key BLOB, kind TEXT, alias TEXT, wins INTEGER, losses INTEGER, PRIMARY KEY (key, kind, alias))",
    # When each name was first met with each key, to point out a known name that comes with a new key.
    "names": "(folded TEXT, key BLOB, first_ms INTEGER, PRIMARY KEY (folded, key))",
    # The matches whose record may be replaced, and how much the evidence in it shows.
    "provisional": "(id TEXT PRIMARY KEY, strength INTEGER)",
    # Their opponents, match by match. They stay out of the four tables above, from which nothing can be taken back.
    "provisional_opponents": """(id TEXT, key BLOB, kind TEXT, alias TEXT, name TEXT, ended_ms INTEGER,
        wins INTEGER, losses INTEGER, draws INTEGER, voided INTEGER, outplaced INTEGER, tied INTEGER, folded TEXT)""",
    # Every file that was read. `stamp` is its size and time then. `problem` is a serialized Text, or NULL if sound.
    "files": "(name TEXT PRIMARY KEY, stamp TEXT, problem BLOB)",
}
_INDEXES = (
    "latest ON opponents (last_ms, name)",
    "unsound ON files (name) WHERE problem IS NOT NULL",
    "provisional_names ON provisional_opponents (folded)",
)
_ADD = "wins = wins + excluded.wins, losses = losses + excluded.losses, draws = draws + excluded.draws"
_RESULTS = ("won", "lost", "drawn", "void")
# A row for each opponent, under its latest name. The last three columns correct the wins and losses to places.
_EVERY_OPPONENT = """SELECT key, kind, alias, substr(max(printf('%020d', last_ms) || name), 21) AS name,
        max(last_ms) AS last_ms, sum(wins) AS wins, sum(losses) AS losses, sum(draws) AS draws, sum(voided) AS voided,
        sum(outplaced) AS outplaced, sum(tied_wins) AS tied_wins, sum(tied_losses) AS tied_losses
    FROM (SELECT key, kind, alias, name, last_ms, opponents.wins, opponents.losses, draws, 0 AS voided,
            ifnull(outplaced.losses, 0) AS outplaced,
            ifnull(tied.wins, 0) AS tied_wins, ifnull(tied.losses, 0) AS tied_losses
        FROM opponents LEFT JOIN outplaced USING (key, kind, alias) LEFT JOIN tied USING (key, kind, alias)
        UNION ALL SELECT key, kind, alias, name, ended_ms, wins, losses, draws, voided,
            outplaced, tied * wins, tied * losses
        FROM provisional_opponents)
    GROUP BY key, kind, alias"""
_FIRST_KEY = """SELECT key FROM (SELECT key, first_ms FROM names WHERE folded = :name
        UNION ALL SELECT key, ended_ms FROM provisional_opponents WHERE folded = :name AND kind = 'player')
    ORDER BY first_ms, key LIMIT 1"""
# Two of the built-in bots sign with either of two names, depending on the word that they were asked for with.
_SAME_BOT = """CASE kind WHEN 'bot' THEN replace(replace(alias, 'Medium bot', 'Greedy bot'), 'Hard bot', 'Expert bot')
    ELSE alias END"""
_NEWEST_FIRST = "ORDER BY ended_ms DESC, id DESC"
_SUMMARY = "SELECT summary, file, chips_after - chips_before, points, points_after FROM matches"


class Opponent(NamedTuple):
    key: bytes
    kind: str
    name: str
    # We lost the match, but finished ahead of this opponent.
    outplaced: bool
    # We finished in the same place.
    tied: bool


class Entry(NamedTuple):
    """All that the ledger keeps of one match."""

    ended_ms: int
    match: PastMatch
    opponents: Sequence[Opponent]
    # A provisional match gives way to a record of it whose evidence shows more.
    provisional: bool = False
    strength: Strength = Strength.PROOF


class DamagedAccounts(ValueError):
    """The file does not hold what was written to it."""


class Accounts:
    """One connection to the ledger's file. Opening it checks the file, and empties one that is another player's."""

    def __init__(self, path: Path | str, key: bytes) -> None:
        self._key = key
        self._db = sqlite3.connect(path, timeout=30, isolation_level=None)
        try:
            seal.prepare(self._db)
            self._db.execute("PRAGMA fullfsync = ON")  # On macOS a plain fsync stops at the drive's cache.
            with self.transaction(writes=False):
                ours = self._is_ours(path)
            if not ours:
                with self.transaction():
                    # Another process may have set the file up since we looked.
                    if not self._is_ours(path):
                        self.clear()
                self._state = seal.State.WHOLE
        except BaseException:
            self._db.close()
            raise

    def _is_ours(self, path: Path | str) -> bool:
        version, known = self._version, range(VERSION, 0, -1)
        self._state = seal.inspect(self._db, version if version in known else VERSION)
        # Each version seals its file differently. If the seal of one that we know fits, the number itself is damaged.
        if version not in known and any(seal.inspect(self._db, one) is seal.State.WHOLE for one in known):
            raise DamagedAccounts
        if version > VERSION:
            raise Refusal(
                "The ledger {path} was written by a newer version of Briscola. Update to use it.",
                Code.NEEDS_UPDATE,
                path=path,
            )
        if self._state is seal.State.BROKEN:
            raise DamagedAccounts
        return version in known and self._db.execute("SELECT key FROM owner").fetchone() == (self._key,)

    @property
    def _version(self) -> int:
        return int(self._db.execute("PRAGMA user_version").fetchone()[0])

    @property
    def outdated(self) -> bool:
        """Whether the file has an earlier version. Nothing may be written to it before `adopt`."""
        return self._version < VERSION

    @property
    def unsealed(self) -> bool:
        """Whether the file is as Briscola's first release leaves it: with no seal, and one table short."""
        return self._lacks("outplaced") or self._state is seal.State.MISSING

    @property
    def predates_ties(self) -> bool:
        """Whether the file counts a shared place as a win or a loss against the opponent who shared it."""
        return self._lacks("tied")

    def _lacks(self, table: str) -> bool:
        return self._db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (table,)).fetchone() is None

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def transaction(self, *, writes: bool = True) -> Iterator[None]:
        """Every write must be within one, because it ends by renewing the seal."""
        self._db.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
        with self._db:
            yield
            if writes:
                seal.renew(self._db, VERSION)

    def clear(self) -> None:
        for name, columns in _TABLES.items():
            self._db.execute(f"DROP TABLE IF EXISTS {name}")
            self._db.execute(f"CREATE TABLE {name} {columns}")
        for index in _INDEXES:
            self._db.execute(f"CREATE INDEX {index}")
        self._db.execute("INSERT INTO owner VALUES (?, NULL)", (self._key,))
        self._db.execute(f"PRAGMA user_version = {VERSION}")

    def adopt(self) -> None:
        """Take over a file that an earlier release wrote, without its records."""
        with self.transaction():
            predates_ties = self.predates_ties
            for name, columns in _TABLES.items():
                self._db.execute(f"CREATE TABLE IF NOT EXISTS {name} {columns}")
            for index in _INDEXES:
                self._db.execute(f"CREATE INDEX IF NOT EXISTS {index}")
            for match in self.latest(sys.maxsize) if predates_ties else ():
                for seat in tied_seats(match):
                    self._count_tie_by_name(match.names[seat], match)
            if self.outdated:  # Another process may have been quicker.
                self._db.execute("ALTER TABLE modes ADD COLUMN voided INTEGER DEFAULT 0")
                # The earlier release may have failed to read a record only because it was newer.
                self._db.execute("UPDATE files SET stamp = '' WHERE problem IS NOT NULL")
                self._db.execute(f"PRAGMA user_version = {VERSION}")

    def _count_tie_by_name(self, name: str, match: PastMatch) -> None:
        """A summary has no keys. So take the opponent of that name who has the most such results left to correct."""
        column = "wins" if match.result == "won" else "losses"
        namesakes = f"""SELECT key, kind, alias, opponents.{column} - ifnull(tied.{column}, 0) AS uncorrected
            FROM opponents LEFT JOIN tied USING (key, kind, alias)
            WHERE uncorrected > 0 AND (alias = ? OR kind = 'player' AND key IN (SELECT key FROM names WHERE folded = ?))
            ORDER BY uncorrected DESC, key"""
        if found := self._db.execute(namesakes, (name, _fold(name))).fetchone():
            self._count_tie(found[:3], match)

    def _count_tie(self, who: tuple[bytes, str, str], match: PastMatch) -> None:
        self._db.execute(
            """INSERT INTO tied VALUES (?, ?, ?, ?, ?) ON CONFLICT (key, kind, alias)
            DO UPDATE SET wins = wins + excluded.wins, losses = losses + excluded.losses""",
            (*who, match.result == "won", match.result == "lost"),
        )

    def count(self, entries: Sequence[Entry]) -> None:
        """Add the matches that are not there yet, or are there with worse evidence. Call it within a transaction."""
        added = []
        for entry in entries:
            added += self._make_way(entry)
            added += [entry.ended_ms] if self._add(entry) else []
        if not added:
            return
        chips, points = self.totals(before_ms=min(added))
        later = "SELECT id, chips, points FROM matches WHERE ended_ms >= ? ORDER BY ended_ms, id"
        for match_id, won, earned in self._db.execute(later, (min(added),)).fetchall():
            before, chips, points = chips, max(0, chips + won), points + earned
            self._db.execute(
                "UPDATE matches SET chips_before = ?, chips_after = ?, points_after = ? WHERE id = ?",
                (before, chips, points, match_id),
            )

    def _make_way(self, entry: Entry) -> list[int]:
        """Take out a provisional match that the entry improves on. Gives its time, if there is one."""
        match_id = entry.match.match_id
        weaker = "SELECT ended_ms FROM provisional JOIN matches USING (id) WHERE id = ? AND strength < ?"
        row = self._db.execute(weaker, (match_id, entry.strength)).fetchone()
        if row is None or (old := self.match(match_id)) is None:
            return []
        self._count_in_mode(old, -1)
        for name in ("matches", "provisional", "provisional_opponents"):
            self._db.execute(f"DELETE FROM {name} WHERE id = ?", (match_id,))
        return [row[0]]

    def _add(self, entry: Entry) -> bool:
        ended_ms, match = entry.ended_ms, entry.match
        summary = match.SerializeToString()
        row = (ended_ms, match.match_id, match.record, _checksum(summary) + summary)
        insert = "INSERT OR IGNORE INTO matches VALUES (?, ?, ?, ?, ?, ?, 0, 0, 0)"
        if not self._db.execute(insert, (*row, match.settlement.chips, match.settlement.points)).rowcount:
            # A record that comes back under another name is still the same match.
            self._db.execute("UPDATE matches SET file = ? WHERE id = ?", (match.record, match.match_id))
            return False
        if entry.provisional:
            self._db.execute("INSERT INTO provisional VALUES (?, ?)", (match.match_id, entry.strength))
        self._count_result(entry)
        return True

    def _count_in_mode(self, match: PastMatch, times: int) -> None:
        self._db.execute(
            f"""INSERT INTO modes VALUES (?, ?, ?, ?, ?)
            ON CONFLICT (mode) DO UPDATE SET {_ADD}, voided = voided + excluded.voided""",
            (mode(match.settings), *(times * (match.result == result) for result in _RESULTS)),
        )

    def _count_result(self, entry: Entry) -> None:
        ended_ms, match = entry.ended_ms, entry.match
        # A void match that is not provisional is an earlier release's, and stays out of the tallies as it was then.
        if not match.result or (match.result == "void" and not entry.provisional):
            return
        self._count_in_mode(match, 1)
        score = tuple(match.result == result for result in _RESULTS)
        for key, kind, name, outplaced, tied in entry.opponents:
            who = key, kind, "" if kind == "player" else name
            if entry.provisional:
                row = (match.match_id, *who, name, ended_ms, *score, outplaced, tied, _fold(name))
                self._db.execute(f"INSERT INTO provisional_opponents VALUES ({', '.join('?' * len(row))})", row)
                continue
            self._db.execute(
                f"""INSERT INTO opponents VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (key, kind, alias) DO UPDATE SET
                name = CASE WHEN (excluded.last_ms, excluded.name) > (last_ms, name) THEN excluded.name ELSE name END,
                last_ms = max(last_ms, excluded.last_ms), {_ADD}""",
                (*who, name, ended_ms, *score[:-1]),
            )
            if outplaced:
                self._db.execute(
                    """INSERT INTO outplaced VALUES (?, ?, ?, 1)
                    ON CONFLICT (key, kind, alias) DO UPDATE SET losses = losses + 1""",
                    who,
                )
            if tied:
                self._count_tie(who, match)
            if kind == "player":
                self._db.execute(
                    """INSERT INTO names VALUES (?, ?, ?)
                    ON CONFLICT (folded, key) DO UPDATE SET first_ms = min(first_ms, excluded.first_ms)""",
                    (_fold(name), key, ended_ms),
                )

    def totals(self, before_ms: int = 2**63 - 1) -> tuple[int, int]:
        """Chips and points."""
        last = f"SELECT chips_after, points_after FROM matches WHERE ended_ms < ? {_NEWEST_FIRST} LIMIT 1"
        return self._db.execute(last, (before_ms,)).fetchone() or (STARTING_CHIPS, 0)

    def match(self, match_id: str) -> PastMatch | None:
        row = self._db.execute(f"{_SUMMARY} WHERE id = ?", (match_id,)).fetchone()
        return _past_match(*row) if row else None

    def latest(self, limit: int, offset: int = 0) -> list[PastMatch]:
        page = f"{_SUMMARY} {_NEWEST_FIRST} LIMIT ? OFFSET ?"
        return [_past_match(*row) for row in self._db.execute(page, (limit, offset))]

    def by_mode(self) -> list[Tally]:
        rows = {name: score for name, *score in self._db.execute("SELECT * FROM modes")}
        return [_tally(name, *rows[name]) for name in MODES if any(rows.get(name, ()))]

    def by_opponent(self) -> list[Tally]:
        latest = f"""SELECT key, kind, min(name),
                sum(outplaced), sum(tied_wins), sum(tied_losses), sum(wins), sum(losses), sum(draws), sum(voided)
            FROM ({_EVERY_OPPONENT})
            GROUP BY key, kind, {_SAME_BOT} ORDER BY max(last_ms) DESC, min(name) DESC, key, kind LIMIT ?"""
        tallies = []
        for row in self._db.execute(latest, (OPPONENTS_SHOWN,)).fetchall():
            key, kind, name, outplaced, tied_wins, tied_losses, *score = row
            tallies.append(tally := _tally(name, *score))
            tally.key, tally.kind = key.hex(), kind
            tally.ahead = tally.wins + outplaced - tied_wins
            tally.behind = max(0, tally.losses - outplaced - tied_losses)
            tally.draws += tied_wins + tied_losses
            tally.new_key = kind == "player" and self._db.execute(_FIRST_KEY, {"name": _fold(name)}).fetchone() != (
                key,
            )
        return tallies

    def folder_stamp(self) -> int | None:
        stamp: int | None = self._db.execute("SELECT folder_stamp FROM owner").fetchone()[0]
        return stamp

    def note_folder(self, stamp: int) -> None:
        self._db.execute("UPDATE owner SET folder_stamp = ?", (stamp,))

    def files(self) -> set[str]:
        return {str(name) for (name,) in self._db.execute("SELECT name FROM files")}

    def provisional_files(self) -> set[str]:
        return {str(name) for (name,) in self._db.execute("SELECT file FROM provisional CROSS JOIN matches USING (id)")}

    def stamp(self, file: str) -> str | None:
        row = self._db.execute("SELECT stamp FROM files WHERE name = ?", (file,)).fetchone()
        return row[0] if row else None

    def note(self, file: str, stamp: str | None, problem: Text | None) -> None:
        """Remember how a file read. With no stamp, forget the file."""
        if stamp is None:
            self._db.execute("DELETE FROM files WHERE name = ?", (file,))
        else:
            row = (file, stamp, None if problem is None else problem.SerializeToString())
            self._db.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", row)

    def problems(self) -> dict[str, Text]:
        rows = self._db.execute("SELECT name, problem FROM files WHERE problem IS NOT NULL ORDER BY name")
        return {name: Text.FromString(problem) for name, problem in rows}


def tied_seats(match: PastMatch) -> set[int]:
    """The opponents who finished in the player's own place."""
    if not match.HasField("seat"):
        return set()
    sharing = {seat for place in match.standings if match.seat in place.seats for seat in place.seats}
    return sharing - {seat for side in match.sides if match.seat in side.seats for seat in side.seats}


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4, "big")


def _fold(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _tally(name: str, wins: int, losses: int, draws: int, voided: int) -> Tally:
    return Tally(name=name, wins=wins, losses=losses, draws=draws, voided=voided)


def _past_match(summary: bytes, file: str, chips: int, points: int, points_after: int) -> PastMatch:
    if summary[:4] != _checksum(summary[4:]):
        raise DamagedAccounts
    match = PastMatch.FromString(summary[4:])
    match.record = file
    if not match.sides:  # The first release did not store them.
        match.sides.extend(sides(Rules(seats=len(match.names), couples=match.settings.couples)))
    if match.HasField("settlement"):
        match.settlement.chips = chips
        old_level, level = level_at(points_after - points), level_at(points_after)
        if level > old_level:
            match.settlement.new_level = level
            match.settlement.new_rooms.extend(rooms_between(old_level, level))
    return match
