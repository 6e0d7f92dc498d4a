"""The stored tables, as the node's loop uses them."""

from __future__ import annotations

import asyncio
import contextlib
import logging
from pathlib import Path

from briscola.v1.keeping_pb2 import StoredTable
from briscola_node.refusal import Refusal
from briscola_node.service.runtime.threads import Worker
from briscola_node.store.tables import drop_table, read_tables, set_aside_if_unreadable, unreadable_tables, write_table

CLOSE_S = 2.0


class TableFiles:
    """Writes on a thread of its own, so that no move waits for it. Of quick changes only the last is written."""

    def __init__(self, home: Path, node: bytes) -> None:
        self.home, self._node = home, node
        self._disk = Worker("briscola-tables")
        self._unwritten: dict[bytes, StoredTable | None] = {}

    async def read(self) -> list[StoredTable]:
        """Oldest first. It follows every write that was begun before."""
        return await self._disk.run(lambda: read_tables(self.home, self._node))

    async def unreadable(self) -> dict[str, Path]:
        return await self._disk.run(lambda: unreadable_tables(self.home))

    def set_aside_if_unreadable(self, table_id: bytes) -> None:
        self._disk.run(lambda: set_aside_if_unreadable(self.home, table_id))

    def save(self, table_id: bytes, table: StoredTable | None) -> None:
        """With None the table is forgotten."""
        self._unwritten[table_id] = table
        self._disk.run(lambda: self._write(table_id))

    async def close(self) -> None:
        done = self._disk.run(lambda: None)
        self._disk.stop()
        await asyncio.wait([done], timeout=CLOSE_S)

    def _write(self, table_id: bytes) -> None:
        with contextlib.suppress(KeyError):  # An earlier job has written this one's table too.
            if (table := self._unwritten.pop(table_id)) is None:
                drop_table(self.home, table_id)
                return
            try:
                write_table(self.home, table)
            except Refusal as refusal:
                # The evening can go on. A match has its journal, which says so itself if the disk is full.
                logging.getLogger(__name__).debug("%s", refusal)
