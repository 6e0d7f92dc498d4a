"""A node that cannot trust or write its journal stops before it sends anything, and destroys nothing."""

import sqlite3
import sys
from contextlib import closing

import psutil
import pytest

from tests.nodes import LOOPBACK, mover, run, until_played


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
@pytest.mark.long
def test_a_full_disk_stops_the_node_before_its_move_leaves_and_the_match_resumes(nodes):
    both = nodes.table(2, policy=until_played(4))
    full = mover(both)
    (other,) = set(both) - {full}
    # From now on its files cannot grow. The limit leaves room for its message on standard error.
    psutil.Process(full.process.pid).rlimit(psutil.RLIMIT_FSIZE, (1000, 1000))
    full.play_on()
    assert full.exit() == 1
    assert "journal.sqlite cannot be written" in full.errors()
    other.wait("away")
    assert len(other.seen("played")) == len(full.seen("played")) == 4
    other.play_on()
    assert nodes.start(full.name, "resume").finish()["reason"] == other.finish()["reason"] == "played"


@pytest.mark.parametrize("damage", ["a row", "the header"])
def test_a_damaged_journal_stops_the_node_and_is_kept(nodes, damage):
    _, ana = both = nodes.table(2, policy=until_played(4))
    mover(both)
    ana.kill()
    journal = ana.home / "journal.sqlite"
    with closing(sqlite3.connect(journal)) as db, db:
        db.execute("UPDATE entries SET body = x'00' WHERE number = 5")
    if damage == "the header":
        journal.write_bytes(b"\0" * 100 + journal.read_bytes()[100:])
    before = journal.read_bytes()
    result = run("resume", "--home", ana.home, *LOOPBACK)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert f"{journal} is damaged" in result.stderr
    assert journal.read_bytes() == before
