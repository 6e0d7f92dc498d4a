"""The Windows build, as people use it."""

import json
import shutil

import pytest

from tests.browsers.guest import NAME, visit
from tests.nodes import finish_together, mover, run, until_played
from tests.windows.wine import ROOT, windows_path

pytestmark = [pytest.mark.long, pytest.mark.timeout(600)]

EITHER_WAY = [("windows", "linux"), ("linux", "windows")]
PROGRAM = """import json, sys
for line in sys.stdin:
    if turn := json.loads(line).get("turn"):
        print(json.dumps({"move": turn["legal"][0], "turn": turn["id"]}), flush=True)
"""


@pytest.fixture
def bots(tmp_path):
    """A bot of each kind. The files have paths as Windows writes them, with a space and an accent."""
    folder = tmp_path / "bots de Iñaki"
    folder.mkdir()
    shutil.copy(ROOT / "docs" / "examples" / "thrifty.py", folder)
    (folder / "program.py").write_text(PROGRAM)
    return {
        "built in": "expert",
        "file": windows_path(folder / "thrifty.py"),
        "program": f'exec:python "{windows_path(folder / "program.py")}"',
    }


@pytest.mark.parametrize(("hosting", "joining"), EITHER_WAY)
def test_a_match_with_linux_in_which_the_windows_node_is_killed_and_resumes(nodes, briscola, hosting, joining):
    host = nodes.start(hosting, "host", command=briscola[hosting], policy=until_played(7))
    joiner = nodes.start(joining, "join", host.invite, command=briscola[joining], policy=until_played(7))
    on = {hosting: host, joining: joiner}
    mover([host, joiner])

    second = run("resume", "--json", "--home", on["windows"].home, "--no-discovery", command=briscola["windows"])
    assert second.returncode == 1, "a second node got into a home that is held"
    on["windows"].kill()
    on["linux"].wait("away")
    on["linux"].play_on()
    back = nodes.start("windows", "resume", command=briscola["windows"])
    ending, _ = finish_together(on["linux"], back)

    assert back.wait("round_started")["cards"] == on["windows"].wait("round_started")["cards"]
    (record,) = (back.home / "records").glob("*.briscola")
    assert run("verify", record).returncode == 0
    assert run("verify", windows_path(ending["record"]), command=briscola["windows"]).returncode == 0


@pytest.mark.parametrize("kind", ["built in", "file", "program"])
def test_a_bot_of_each_kind_plays_a_match(windows, bots, tmp_path, kind):
    words = "play", "--json", "--bot", bots[kind], "--home", windows_path(tmp_path / "home")
    done = run(*words, command=windows.briscola)
    # A bot's faults are reported there, and its moves are then made for it.
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout.splitlines()[-1])["match_ended"]["reason"] == "played"


def test_the_arena_plays_bots_of_each_kind_on_two_workers(windows, bots, tmp_path):
    words = "arena", *bots.values(), "--games", 4, "--workers", 2, "--json", "--home", windows_path(tmp_path / "home")
    done = run(*words, command=windows.briscola, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    lines = json.loads(done.stdout)["bots"]
    assert [line["faults"] for line in lines] == [[], [], []]
    assert all(line["points"] > 0 for line in lines)


def test_a_profile_goes_from_linux_to_windows_and_back(nodes, briscola, tmp_path):
    ana, _ = both = nodes.table(2, "--room", "passport")
    finish_together(*both)

    def profile(system, home, *words):
        done = run("profile", "--json", "--home", home, *words, command=briscola[system], cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return done.stdout

    original = json.loads(profile("linux", ana.home))
    assert original["chips"] != 1000
    profile("linux", ana.home, "--export", "out.zip")
    profile("windows", "Niccolò's PC", "--import", "out.zip")
    assert json.loads(profile("windows", "Niccolò's PC")) == original
    profile("windows", "Niccolò's PC", "--export", "back.zip")
    profile("linux", "again", "--import", "back.zip")
    assert json.loads(profile("linux", "again")) == original


def test_a_guest_in_a_browser_plays_at_a_windows_table(nodes, windows):
    hosting = "host", "--web", "--guests", "--turn-time", 0
    ana = nodes.start("Ana", *hosting, command=windows.briscola)
    saw = visit("firefox", ana.wait("table")["guest_url"], on=windows.linux)
    assert saw["broken_pictures"] == []
    assert ana.wait("seated")["names"] == ["Ana", NAME]
    assert ana.wait("match_ended")["reason"] == "played"
