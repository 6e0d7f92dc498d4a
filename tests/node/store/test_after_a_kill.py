"""A real node is killed, and its disk then loses the end of the journal's log."""

import pytest

from tests.nodes import LOOPBACK, run, until_played


@pytest.mark.long
def test_a_table_with_no_other_node_is_refused_when_a_bit_of_its_log_flips(nodes):
    ana = nodes.start("Ana", "host", "--bots", "1", "--turn-time", "0", policy=until_played(6))
    ana.wait("played", 6)
    ana.kill()
    log = ana.home / "journal.sqlite-wal"
    data = bytearray(log.read_bytes())
    data[len(data) // 2] ^= 1
    log.write_bytes(data)
    result = run("resume", "--json", "--home", ana.home, *LOOPBACK)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1) and "journal.sqlite is damaged" in result.stderr
