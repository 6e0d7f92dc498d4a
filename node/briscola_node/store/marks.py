"""High-water marks: a small file for each unfinished match that says how far its journal had got.

SQLite takes a damaged part of its write-ahead log for a write that a crash cut short, and drops it and all that follows
without a word. What is left is a sound but shorter journal. Only something kept outside the database can show that.

A mark is written after the entries that it counts, and the node does not wait for it to reach the disk. So after a
power cut it may be old or unreadable, but it is never ahead of a journal that is whole.
"""

from __future__ import annotations

import contextlib
import io
import shutil
import struct
import zlib
from pathlib import Path
from typing import NamedTuple

from briscola_node.files import read_whole

FOLDER = "journal.marks"
FORMAT = 1

# A mark's file holds a CRC-32, then the format, `entries`, `began_at` and `seen_at`, and then the opening.
_CRC_SIZE = 4
_FIELDS = struct.Struct(">BIdd")


class Mark(NamedTuple):
    # The most entries that the journal has ever held for the match.
    entries: int
    # Seconds since 1970: when the match began, and when the node was last at its table.
    began_at: float
    seen_at: float
    # A copy of the first entry, so that a match can still be named when all its entries are lost.
    opening: bytes


class Marks:
    """The marks of one home. A mark that cannot be read or written counts as absent: the journal works without it."""

    def __init__(self, home: Path) -> None:
        self._folder = home / FOLDER

    def write(self, match_id: bytes, mark: Mark) -> None:
        data = _FIELDS.pack(FORMAT, mark.entries, mark.began_at, mark.seen_at) + mark.opening
        with contextlib.suppress(OSError), self._open(match_id) as file:
            file.write(_crc(match_id, data) + data)

    def _open(self, match_id: bytes) -> io.FileIO:
        """A match's mark never changes size, so it is overwritten in place. Replacing a file can wait for the disk."""
        path = self._folder / match_id.hex()
        try:
            return io.FileIO(path, "r+")
        except FileNotFoundError:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            path.touch(mode=0o600)  # The opening holds tokens.
            return io.FileIO(path, "r+")

    def read(self, match_id: bytes) -> Mark | None:
        try:
            stored = read_whole(self._folder / match_id.hex())
        except OSError:
            return None
        crc, data = stored[:_CRC_SIZE], stored[_CRC_SIZE:]
        if crc != _crc(match_id, data) or len(data) < _FIELDS.size:
            return None
        version, entries, began_at, seen_at = _FIELDS.unpack_from(data)
        return Mark(entries, began_at, seen_at, data[_FIELDS.size :]) if version == FORMAT else None

    def all(self) -> dict[bytes, Mark]:
        """By match id."""
        found = {}
        for path in self._folder.glob("*"):
            with contextlib.suppress(ValueError):  # Not our file.
                if mark := self.read(match_id := bytes.fromhex(path.name)):
                    found[match_id] = mark
        return found

    def remove(self, match_id: bytes) -> None:
        with contextlib.suppress(OSError):
            (self._folder / match_id.hex()).unlink()

    def clear(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def _crc(match_id: bytes, data: bytes) -> bytes:
    return zlib.crc32(match_id + data).to_bytes(_CRC_SIZE, "big")
