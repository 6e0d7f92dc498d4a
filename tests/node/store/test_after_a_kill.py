"""A real node is killed, and its disk then loses the end of the journal's log."""

import asyncio
import contextlib
import sqlite3

import pytest

from briscola_node.store.marks import Marks
from tests.nodes import LOOPBACK, run, until_played
from tests.seats import until


def is_marked(home):
    """Whether the mark, which follows the journal on a clock, has caught up with it."""
    with contextlib.closing(sqlite3.connect(home / "journal.sqlite")) as journal:
        (entries,) = journal.execute("SELECT count(*) FROM entries").fetchone()
    return [mark.entries for mark in Marks(home).all().values()] == [entries]


@pytest.mark.long
def test_a_table_with_no_other_node_is_refused_when_a_bit_of_its_log_flips(nodes):
    ana = nodes.start("Ana", "host", "--bots", "1", "--turn-time", "0", policy=until_played(6))
    ana.wait("played", 6)
    asyncio.run(until(lambda: is_marked(ana.home)))
    ana.kill()
    log = ana.home / "journal.sqlite-wal"
    data = bytearray(log.read_bytes())
    data[len(data) // 2] ^= 1
    log.write_bytes(data)
    result = run("resume", "--json", "--home", ana.home, *LOOPBACK)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1) and "journal.sqlite is damaged" in result.stderr
