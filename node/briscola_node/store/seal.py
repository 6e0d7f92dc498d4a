"""A checksum of a whole SQLite file, kept in that file's header. SQLite alone notices few flipped bits.

The seal is written in the same transaction as the change that it covers, so a crash cannot part the two. It lies in the
header's `application_id`, which adds nothing to the file's tables.
"""

import enum
import sqlite3
import zlib

# What the checksum covers. It leaves out the seal, the format's version, and the counters that SQLite sets at a commit.
_COVERED = (slice(0, 24), slice(32, 60), slice(64, 68), slice(72, 92), slice(100, None))
# SQLite before 3.36 may be built without it. Such a system neither writes nor checks seals.
_SUPPORTED = hasattr(sqlite3.Connection, "serialize")


class State(enum.Enum):
    WHOLE = enum.auto()
    BROKEN = enum.auto()
    MISSING = enum.auto()
    UNCHECKED = enum.auto()


def prepare(db: sqlite3.Connection) -> None:
    """Otherwise SQLite does not write out the pages that it frees, and the file would differ from what was sealed."""
    db.execute("PRAGMA secure_delete = ON")


def inspect(db: sqlite3.Connection, version: int) -> State:
    """Call it within a transaction."""
    if not _SUPPORTED:
        return State.UNCHECKED
    (stored,) = db.execute("PRAGMA application_id").fetchone()
    if not stored:
        return State.MISSING
    return State.WHOLE if stored == _checksum(db, version) else State.BROKEN


def renew(db: sqlite3.Connection, version: int) -> None:
    """Call it as the last thing in a transaction that writes."""
    db.execute(f"PRAGMA application_id = {_checksum(db, version) if _SUPPORTED else 0}")


def _checksum(db: sqlite3.Connection, version: int) -> int:
    """A positive 32-bit integer, which differs from one version of the format to the next."""
    image, crc = memoryview(db.serialize()), version
    for part in _COVERED:
        crc = zlib.crc32(image[part], crc)
    return crc % (2**31 - 1) + 1
