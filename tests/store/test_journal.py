import sqlite3
import sys
from contextlib import closing

import pytest

from briscola.v1.journal_pb2 import Entry, Opening, Seed
from briscola_node.refusal import Refusal
from briscola_node.store.identity import ensure_identity, load_identity
from briscola_node.store.journal import Journal

MATCH = b"m" * 32
ENTRIES = [Entry(opening=Opening(secret=b"s")), *(Entry(seed=Seed(round=number)) for number in range(1, 4))]


@pytest.fixture
def path(tmp_path):
    with closing(Journal(tmp_path)) as journal:
        journal.append(MATCH, ENTRIES[:2])
        journal.append(MATCH, ENTRIES[2:])
    return tmp_path / "journal.sqlite"


def change(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(statement)


def test_a_journal_reads_back_and_goes_on_after_a_restart(path):
    with closing(Journal(path.parent)) as journal:
        assert journal.read(MATCH)[0] == ENTRIES
        journal.append(MATCH, ENTRIES[1:2])
        assert journal.read(MATCH)[0] == [*ENTRIES, ENTRIES[1]]


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM entries WHERE number = 2",
        "UPDATE entries SET body = x'2202' || x'1009' WHERE number = 3",
        "UPDATE entries SET digest = 7 WHERE number = 1",
        "DROP TABLE entries",
    ],
)
def test_a_changed_journal_is_refused(path, damage):
    change(path, damage)
    with closing(Journal(path.parent)) as journal, pytest.raises(Refusal, match="damaged"):
        journal.read(MATCH)


def test_a_newer_journal_is_refused_and_left_alone(path):
    change(path, "PRAGMA user_version = 2")
    before = path.read_bytes()
    with closing(Journal(path.parent)) as journal, pytest.raises(Refusal, match="newer"):
        journal.check()
    assert path.read_bytes() == before


def test_reading_a_new_home_creates_nothing(tmp_path):
    assert (Journal(tmp_path).held(), load_identity(tmp_path), list(tmp_path.iterdir())) == (0, None, [])


def test_an_identity_lasts_and_damage_to_it_shows(tmp_path):
    identity, file = ensure_identity(tmp_path), tmp_path / "identity.json"
    assert ensure_identity(tmp_path) == identity
    file.write_text(file.read_text().replace(identity.seed.hex(), identity.seed[::-1].hex()))
    with pytest.raises(Refusal, match="damaged"):
        ensure_identity(tmp_path)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")
async def test_only_the_owner_can_read_the_secrets_in_a_home(owner, tmp_path):
    await (await owner("Ana")).create_table("Ana", bots=["random"])
    for name in ("identity.json", "player.token", "journal.sqlite", "journal.sqlite-wal"):
        assert (tmp_path / "Ana" / name).stat().st_mode & 0o777 == 0o600, name
