"""Reads back a table that the node has been at, from its file or from the journal of its match."""

from __future__ import annotations

from briscola.v1.journal_pb2 import Opening
from briscola.v1.keeping_pb2 import StoredTable
from briscola_node.table.from_charter import table_from


def table_with_match(opening: Opening, file: StoredTable | None, node: bytes) -> StoredTable:
    """The table at which to resume a match, given the first entry of its journal and the table's file, if any.

    The journal is the one that is sure to have the match. A script's table has no file, and any other's is written a
    moment later than the journal, so a crash can leave it behind.
    """
    if file and file.match.charter == opening.charter:
        return file
    table = StoredTable()
    table.CopyFrom(opening.table if opening.HasField("table") else table_from(opening, node))
    if file and file.state.progress > table.state.progress:
        table.state.CopyFrom(file.state)
    if file:
        table.score.CopyFrom(file.score)
        table.chat.CopyFrom(file.chat)
    return table
