import json
import re

import pytest
from google.protobuf.json_format import ParseDict

from briscola.v1.events_pb2 import Turn
from briscola_client.bots import built_in
from briscola_node.store.home import hold_home
from tests.node.store.matches import Game, lost, make_home, settings, signer, won
from tests.nodes import run


@pytest.fixture(scope="module")
def played():
    return Game(settings(rules="italian")).play()


@pytest.fixture
def home(tmp_path):
    return make_home(tmp_path / "home")


def test_the_commands_work_on_a_new_home_and_create_nothing(briscola, tmp_path):
    home = tmp_path / "new"
    profile = json.loads(briscola("profile", "--json", home=home).stdout)
    assert (profile["level"], profile["points"], profile["chips"]) == (1, 0, 1000)
    assert json.loads(briscola("history", "--json", home=home).stdout) == {"matches": [], "problems": []}
    assert briscola("replay", home=home).stderr == "There is no match to replay yet.\n"
    assert not home.exists()


def test_a_profile_shows_progress_rooms_and_results_while_a_node_holds_the_home(briscola, home):
    won(0).save(home)
    lost(1).save(home)
    won(2, names=["Ana", "Bo"], nodes=[signer("Ana"), signer("not Bo")]).save(home)
    with hold_home(home):
        shown = re.sub(" +", " ", briscola("profile", home=home).stdout)
    for line in (
        "Level 2 [##------------------] Experience: 10 of 100 for level 3",
        "Chips: 1010",
        "play money",
        "Passport 1 10 Open",
        "Tourist 3 20 Tourist opens at level 3, after 90 more experience.",
        "2 players 2 1 0",
        f"Bo 1 0 0 0 {signer('not Bo').key.hex()[:16]}: a new key for a name that you know\n",
        f"Bo 1 1 0 0 {signer('Bo').key.hex()[:16]}\n",
    ):
        assert line in shown


def test_history_lists_the_newest_first_and_names_a_bad_record_on_standard_error(briscola, home):
    games = [won(0), lost(1, settings("")), won(2, settings(couples=True))]
    for game in games:
        game.save(home)
    (home / "records" / "cut.briscola").write_bytes(games[0].record()[:50])
    result = briscola("history", home=home)
    rows = [re.split("  +", row) for row in result.stdout.splitlines()[1:4]]
    assert [[row[0], *row[2:-1]] for row in rows] == [
        [games[2].id[:8], "Won (resignation)", "+10", "+30", "Cy", "Bo, Di"],
        [games[1].id[:8], "Lost (resignation)", "Bo"],
        [games[0].id[:8], "Won (resignation)", "+10", "+30", "Bo"],
    ]
    assert (result.returncode, result.stderr) == (0, "The record cut.briscola is cut off.\n")
    page = json.loads(briscola("history", "--json", "--limit", 1, "--offset", 1, home=home).stdout)
    assert [match["match_id"] for match in page["matches"]] == [games[1].id]


def test_rebuilding_counts_only_the_records_that_are_there(briscola, home):
    path = won(0).save(home)
    assert "Chips: 1010" in briscola("profile", home=home).stdout
    path.unlink()
    assert "Chips: 1000" in briscola("profile", "--rebuild", home=home).stdout


def test_a_replay_steps_forwards_and_back(home, played):
    keys = ["", "n", "b", "nt", "NT ", "bt", "41", "", "1", "b", "?", "q", ""]
    shown = run("replay", played.save(home), "--home", home, "--lang", "en", input="\r\n".join(keys) + "\n").stdout
    assert re.findall(r"Position (\d+) of 41", shown) == ["1", "2", "3", "2", "3", "5", "3", "41", "1"]
    assert (shown.count("no such position"), shown.count("q: quit"), shown.count("The match is over")) == (2, 2, 1)
    assert re.search(r"  Ana: (\w+ of \w+(, |\n)){3}  Bo: (\w+ of \w+(, |\n)){3}\w+ plays the ", shown)


def test_a_replay_is_found_by_its_file_by_the_start_of_its_id_or_as_the_latest(briscola, home, played, tmp_path):
    path = played.save(home)
    ways = [((path,), tmp_path / "elsewhere"), ((played.id[:8].upper(),), home), ((), home)]
    replays = [json.loads(briscola("replay", *words, "--json", home=where).stdout) for words, where in ways]
    assert {(one["match"]["match_id"], len(one["frames"])) for one in replays} == {(played.id, 41)}
    for word, message in ("abcdef12", "no record of a match abcdef12"), (home, "cannot be read"):
        result = briscola("replay", word, home=home)
        assert (result.returncode, result.stdout) == (1, "") and message in result.stderr


def test_a_frame_in_json_is_a_bots_view_and_the_marks_are_the_experts_other_choices(briscola, home, played):
    path, expert = played.save(home), built_in("expert")
    frames = json.loads(briscola("replay", path, "--advice", "--json", home=home).stdout)["frames"]
    for frame in frames[:10]:
        choice = expert(ParseDict(frame, Turn(), ignore_unknown_fields=True))
        assert choice == (frame["advice"] or frame["move"])
    marked = sum(bool(frame["advice"]) for frame in frames)
    assert briscola("replay", path, "--advice", "--all", home=home).stdout.count("* The expert bot would") == marked > 0
