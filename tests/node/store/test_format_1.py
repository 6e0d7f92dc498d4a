"""What format version 1 wrote must stay readable. Never make these fixtures again: see tests/fixtures/README.md."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from briscola_client import preferences
from briscola_client.local import open_player
from tests.node.store.test_real_matches import ending

FIXTURES = Path(__file__).parents[2] / "fixtures" / "c5584b3" / "every-ending"
EXPECTED = json.loads((FIXTURES / "expected.json").read_bytes())


@pytest.fixture
def home(tmp_path):
    return shutil.copytree(FIXTURES / "home", tmp_path / "home")


def holds(found, expected):
    """Equal, but for the fields that later versions add."""
    if isinstance(expected, dict):
        return all(holds(found[key], value) for key, value in expected.items())
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(holds, found, expected))
    return found == expected


@pytest.mark.parametrize("flags", [[], ["--rebuild"]])
def test_an_old_home_gives_the_same_profile(briscola, home, flags):
    profile = json.loads(briscola("profile", "--json", *flags, home=home).stdout)
    assert holds(profile, EXPECTED["profile"] | {"problems": []}), profile
    assert preferences.load(home).name == "Ana"


def test_an_old_ledger_is_counted_again_because_it_has_no_seal(briscola, home):
    with closing(sqlite3.connect(home / "ledger.sqlite")) as db, db:
        db.execute("UPDATE matches SET chips_after = chips_after + 64")
    assert holds(json.loads(briscola("profile", "--json", home=home).stdout), EXPECTED["profile"])


def test_an_old_ledger_keeps_a_match_whose_record_was_deleted(briscola, home):
    for record in (home / "records").iterdir():
        record.unlink()
    assert holds(json.loads(briscola("profile", "--json", home=home).stdout), EXPECTED["profile"])
    matches = json.loads(briscola("history", "--json", home=home).stdout)["matches"]
    assert len(matches) == 7 and all(match["sides"] for match in matches)


def test_old_records_verify_and_replay_to_the_same_moves_and_results(briscola, home):
    matches = json.loads(briscola("history", "--json", home=home).stdout)["matches"]
    assert {match["reason"] for match in matches} == {"played", "drawn", "resigned", "absent", "cheating", "abandoned"}
    for match, expected in zip(matches, EXPECTED["matches"], strict=True):
        replay = json.loads(briscola("replay", match["record"], "--json", home=home).stdout)
        assert replay["match"] == match
        match["moves"] = " ".join(frame["move"] for frame in replay["frames"] if frame["move"])
        match["settlement"] = (paid := match.get("settlement")) and [paid["chips"], paid["points"]]
        assert holds(match, expected), match


def test_an_old_exported_profile_imports(briscola, tmp_path):
    profile = json.loads(briscola("profile", "--import", FIXTURES / "profile.zip", "--json", home=tmp_path).stdout)
    before_the_last_stake = {"chips": EXPECTED["profile"]["chips"] + 10, "chips_held": 0}
    assert holds(profile, EXPECTED["profile"] | before_the_last_stake), profile


async def test_an_old_journal_resumes(home):
    """Its match is against the node's own bot, so nobody is dialled."""
    async with open_player(home) as player:
        seat = await player.resume()
        await seat.set_autopilot("greedy")
        assert (await ending(seat)).reason == "played"
        assert (await player.profile()).chips_held == 0
