import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from briscola.v1.journal_pb2 import Entry, Opening, SavedChair, Seed
from briscola_node.refusal import Refusal
from briscola_node.store.identity import ensure_identity, load_identity
from briscola_node.store.journal import FORMAT, Journal
from tests.node.store.matches import Game, make_home, won
from tests.seats import seen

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
        "UPDATE entries SET number = 7 WHERE number = 3",
        "DROP TABLE entries",
    ],
)
def test_a_changed_journal_is_refused(path, damage):
    change(path, damage)
    with closing(Journal(path.parent)) as journal, pytest.raises(Refusal, match="damaged"):
        journal.read(MATCH)


def begin(home, game):
    """Journal the start of a staked match, and return its id."""
    opening = Opening(charter=game.charter.payload, chairs=[SavedChair(kind="player", nonce=b"n")])
    with closing(Journal(make_home(home))) as journal:
        journal.append(game.charter.match_id, [Entry(opening=opening), *ENTRIES[1:]])
    return game.charter.match_id


def test_a_lost_tail_is_refused_with_no_peers_and_is_known_until_the_peers_have_made_it_up(tmp_path):
    alone, with_peer = begin(tmp_path, Game(holders=[0, 0], kinds=["player", "bot"])), begin(tmp_path, Game(seed=1))
    change(tmp_path / "journal.sqlite", "DELETE FROM entries WHERE number > 1")
    for entry in ENTRIES[2:]:
        with closing(Journal(tmp_path)) as journal:
            with pytest.raises(Refusal, match="damaged"):
                journal.read(alone)
            journal.read(with_peer)
            assert journal.lost_tail(with_peer)
            journal.append(with_peer, [entry])
    assert not journal.lost_tail(with_peer)


@pytest.mark.parametrize("damage", ["DELETE FROM entries", "UPDATE entries SET body = x'00', written_at = 'x'"])
def test_a_ruined_match_is_still_listed_and_staked_and_costs_no_other(tmp_path, damage):
    ruined = begin(tmp_path, Game())
    change(tmp_path / "journal.sqlite", damage)
    sound = begin(tmp_path, Game(seed=1))
    with closing(Journal(tmp_path)) as journal:
        journal.check()
        assert ({match.match_id for match in journal.unfinished()}, journal.held()) == ({ruined, sound}, 20)
        assert journal.read(sound)[0][1:] == ENTRIES[1:]
        with pytest.raises(Refusal, match="damaged"):
            journal.read(ruined)


def test_moving_the_journal_away_gives_up_its_matches(tmp_path):
    begin(tmp_path, Game())
    (tmp_path / "journal.sqlite").rename(tmp_path / "away")
    with closing(Journal(tmp_path)) as journal:
        journal.check()
        assert journal.unfinished() == []


def test_a_dropped_match_leaves_no_mark(tmp_path):
    match = begin(tmp_path, Game())
    with closing(Journal(tmp_path)) as journal:
        journal.read(match)
        journal.drop(match)
        journal.touch(match)
        assert (journal.unfinished(), list(tmp_path.glob("journal.marks/*"))) == ([], [])


def test_a_damaged_mark_costs_nothing(tmp_path):
    match = begin(tmp_path, Game())
    (mark,) = tmp_path.glob("journal.marks/*")
    mark.write_bytes(mark.read_bytes()[:7] + b"\xff" + mark.read_bytes()[8:])
    with closing(Journal(tmp_path)) as journal:
        assert (len(journal.read(match)[0]), journal.lost_tail(match), journal.held()) == (4, False, 10)


def test_a_long_think_is_not_time_away(path, monkeypatch):
    began = time.time()
    with closing(Journal(path.parent)) as journal:
        journal.read(MATCH)
        monkeypatch.setattr(time, "time", lambda: began + 600)
        journal.touch(MATCH)
    monkeypatch.setattr(time, "time", lambda: began + 605)
    with closing(Journal(path.parent)) as journal:
        assert journal.read(MATCH)[1] == pytest.approx(5)


def test_threads_can_share_a_journal(tmp_path):
    def play(match):
        for entry in ENTRIES:
            journal.append(match, [entry])
        return journal.read(match)[0]

    with closing(Journal(tmp_path)) as journal, ThreadPoolExecutor(4) as pool:
        assert list(pool.map(play, [bytes([number]) * 32 for number in range(8)])) == [ENTRIES] * 8


def test_another_identitys_match_holds_no_stake_and_is_there_when_that_identity_returns(tmp_path):
    begin(tmp_path, Game())
    for name, held in ("Zoe", 0), ("Ana", 10):
        with closing(Journal(make_home(tmp_path, name))) as journal:
            assert journal.held() == held


def test_a_new_identity_starts_clean_and_the_old_matches_are_kept(tmp_path):
    begin(tmp_path, Game())
    record = won(1).save(tmp_path)
    (tmp_path / "journal.txt").write_text("Dear diary")
    (tmp_path / "identity.json").rename(tmp_path / "old")
    ensure_identity(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {"identity.json", "journal.txt", "old", "replaced-1"}
    (tmp_path / "old").rename(tmp_path / "replaced-1" / "identity.json")
    with closing(Journal(tmp_path / "replaced-1")) as journal:
        assert journal.held() == 10
    assert (tmp_path / "replaced-1" / "records" / record.name).exists()


def test_a_newer_journal_is_refused_and_left_alone(path):
    change(path, f"PRAGMA user_version = {FORMAT + 1}")
    before = path.read_bytes()
    with closing(Journal(path.parent)) as journal, pytest.raises(Refusal, match="newer"):
        journal.check()
    assert path.read_bytes() == before


def test_a_journal_of_format_1_opens_whole_and_takes_the_new_format_with_its_next_entry(path):
    def version():
        with closing(sqlite3.connect(path)) as db:
            return db.execute("PRAGMA user_version").fetchone()[0]

    change(path, "PRAGMA user_version = 1")
    with closing(Journal(path.parent)) as journal:
        assert (journal.read(MATCH)[0], version()) == (ENTRIES, 1)
        journal.append(MATCH, [Entry(unpaused=1)])
        assert (journal.read(MATCH)[0], version()) == ([*ENTRIES, Entry(unpaused=1)], 2)


def test_reading_a_new_home_creates_nothing(tmp_path):
    assert (Journal(tmp_path).held(), load_identity(tmp_path), list(tmp_path.iterdir())) == (0, None, [])


def test_an_identity_lasts_and_damage_to_it_shows(tmp_path):
    identity, file = ensure_identity(tmp_path), tmp_path / "identity.json"
    assert ensure_identity(tmp_path) == identity
    file.write_text(file.read_text().replace(identity.seed.hex(), identity.seed[::-1].hex()))
    with pytest.raises(Refusal, match="damaged"):
        ensure_identity(tmp_path)


@pytest.mark.only_on("linux", "darwin")
async def test_only_the_owner_can_read_the_secrets_in_a_home(owner, tmp_path):
    await seen(await (await owner("Ana")).create_table("Ana", bots=["random"]), "turn")
    for name in ("identity.json", "player.token", "journal.sqlite", "journal.sqlite-wal"):
        assert (tmp_path / "Ana" / name).stat().st_mode & 0o777 == 0o600, name
    assert {mark.stat().st_mode & 0o777 for mark in (tmp_path / "Ana").glob("journal.marks/*")} == {0o600}
