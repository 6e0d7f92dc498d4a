"""The tables that a home can return to, one file each."""

from __future__ import annotations

import contextlib
import time
from hashlib import sha256
from pathlib import Path

from briscola.v1.keeping_pb2 import StoredTable
from briscola_node import limits
from briscola_node.files import write_whole
from briscola_node.signing import parse
from briscola_node.table.state import is_sound
from briscola_node.table.tournament.course import UNDER_WAY

FOLDER, SUFFIX = "tables", ".table"
_HEADER = b"briscola table 2\n"
# Format 1 has no result for each match and no listeners for the chat. Those fields are simply empty.
# Format 3 adds a tournament. A release that knows none must not open such a table, since it would lose the results.
_WITH_TOURNAMENT = b"briscola table 3\n"
_HEADERS = (b"briscola table 1\n", _HEADER, _WITH_TOURNAMENT)
_DIGEST_SIZE = sha256().digest_size
# A table is forgotten so long after the node was last there, unless a match or a tournament is unfinished at it.
KEPT_S = 2 * 24 * 3600


def write_table(home: Path, table: StoredTable) -> None:
    body = table.SerializeToString()
    header = _WITH_TOURNAMENT if table.HasField("tournament") else _HEADER
    write_whole(_path(home, table.table_id), header + sha256(body).digest() + body)


def drop_table(home: Path, table_id: bytes) -> None:
    with contextlib.suppress(OSError):
        _path(home, table_id).unlink()


def read_tables(home: Path, node: bytes) -> list[StoredTable]:
    """This identity's tables, oldest first.

    A file that is damaged or of a later format is not listed. A match's journal has its own copy of its table.
    """
    found: list[tuple[float, StoredTable]] = []
    for path in (home / FOLDER).glob(f"*{SUFFIX}"):
        with contextlib.suppress(OSError), path.open("rb") as file:
            table, written_at = _read(file.read(limits.MESSAGE_BYTES)), path.stat().st_mtime
            if table and table.node == node and path == _path(home, table.table_id):
                found.append((written_at, table))
    kept = []
    for written_at, table in sorted(found, key=lambda one: one[0]):
        if table.match.call or table.tournament.results.state in UNDER_WAY or time.time() - written_at < KEPT_S:
            kept.append(table)
        else:
            drop_table(home, table.table_id)
    return kept


def unreadable_tables(home: Path) -> dict[str, Path]:
    """The files that are damaged or of a later format, by their tables' ids in hexadecimal."""
    found = {}
    for path in sorted((home / FOLDER).glob(f"*{SUFFIX}")):
        with contextlib.suppress(OSError), path.open("rb") as file:
            if _read(file.read(limits.MESSAGE_BYTES)) is None:
                found[path.stem] = path
    return found


def set_aside_if_unreadable(home: Path, table_id: bytes) -> None:
    """The table is about to get a new file. The old one may be of a later format, which a later release can read."""
    if path := unreadable_tables(home).get(table_id.hex()):
        with contextlib.suppress(OSError):
            path.replace(path.with_suffix(".unreadable"))


def _read(data: bytes) -> StoredTable | None:
    digest, body = data[len(_HEADER) :][:_DIGEST_SIZE], data[len(_HEADER) + _DIGEST_SIZE :]
    if not data.startswith(_HEADERS) or sha256(body).digest() != digest:
        return None
    table = parse(StoredTable, body, limits.MESSAGE_BYTES)
    return table if table and is_sound(table.state) else None


def _path(home: Path, table_id: bytes) -> Path:
    return home / FOLDER / f"{table_id.hex()}{SUFFIX}"
