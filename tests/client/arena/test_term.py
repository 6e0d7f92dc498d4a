"""A class's contest from the first hand-in to the grades, from the command line."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from tests.client.arena.running import FIRST, GREEDY, IN_SANDBOX, by_name, figures, folder_of, lines_of

RELEASED = Path(__file__).parents[2] / "fixtures" / "7764bd0" / "contest"
pytestmark = pytest.mark.long


def test_each_hand_in_has_a_row_in_every_report_and_a_page_that_names_no_classmate(arena, tmp_path):
    loud = "def choose(view):\n print('<b>thinking</b>')\n return 1 / 0 if view.stock == 20 else view.legal[0]"
    files = {"Anabel.py": loud, "Boris/mine.py": GREEDY, "Evita/essay.txt": "", "statistics.py": FIRST}
    files["Boris/mine.py"] += "\nimport statistics\nstatistics.mean([1])"
    words = folder_of(tmp_path, files), "easy", *IN_SANDBOX, "--games", 4, "--seed", 987654, "--out", "class/out"
    bots, out = by_name(figures(arena(*words, "--json"))), tmp_path / "class" / "out"
    assert [(name, bot["games"], len(bot["faults"])) for name, bot in bots.items()] == [
        *[("Anabel", 12, 1), ("Boris", 12, 0), ("statistics", 12, 0), ("easy", 12, 0), ("Evita", 0, 1)]
    ]
    assert (bots["Evita"]["score"], bots["Evita"]["rating"]) == (0, None)
    table = arena(*words).stdout
    assert all(name in table for name in bots) and "Evita did not play. No bot was found" in table
    with (out / "standings.csv").open(encoding="utf-8-sig") as file:
        last = list(csv.DictReader(file))[-1]
    assert (last["name"], last["place"], last["score"], last["causes"][:6]) == ("Evita", "", "0.0", "No bot")

    pages = {path.stem: path.read_text(encoding="utf-8") for path in (out / "reports").iterdir()}
    assert set(pages) == set(bots) - {"easy"} and "No bot was found" in pages["Evita"]
    own, whole = pages["Anabel"], (out / "report.html").read_text(encoding="utf-8")
    for part in (
        "ZeroDivisionError",
        "&lt;b&gt;thinking",
        "Against the built-in",
        f"Game {bots['Anabel']['worst_game']}:",
    ):
        assert part in own and part in whole
    assert "Boris" not in own and "Evita" not in own and "987654" not in own + whole


def test_entries_with_the_same_code_score_the_same_even_by_chance(arena, tmp_path):
    lucky = "import random\ndef choose(view): return random.choice(view.legal)"
    folder = folder_of(tmp_path, {"ana.py": lucky, "bo.py": FIRST, "cy.py": lucky})
    bots = by_name(figures(arena(folder, "random", *IN_SANDBOX, "--games", 100, "--json")))
    assert (bots["ana"]["score"], bots["ana"]["points"]) == (bots["cy"]["score"], bots["cy"]["points"])


def test_a_mended_helper_or_a_package_installed_since_plays_that_entry_again(arena, tmp_path, monkeypatch):
    files = {"ana/bot.py": f"import helper\n{FIRST}", "ana/helper.py": "(", "bo.py": f"import extra\n{FIRST}"}
    words = folder_of(tmp_path, files), "greedy", "easy", *IN_SANDBOX, "--games", 2, "--workers", 1, "--out", "out"

    def forfeits_and_lines():
        report = figures(arena(*words, "--json"))
        return [line["forfeits"] for line in report["bots"][:2]], report["games"], len(lines_of(tmp_path / "out"))

    assert forfeits_and_lines() == forfeits_and_lines() == ([6, 6], 12, 12)
    folder_of(tmp_path, {"ana/helper.py": ""})
    assert forfeits_and_lines() == ([0, 6], 12, 18)
    (tmp_path / "packages").mkdir()
    (tmp_path / "packages" / "extra.py").touch()
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "packages"))
    assert forfeits_and_lines() == forfeits_and_lines() == ([0, 0], 12, 24)
    last = lines_of(tmp_path / "out")[-1]
    settings = (tmp_path / "out" / "contest.json").read_bytes()
    shown = figures(arena(*words, "--show", last["game"], "--games", 4, "--json"))
    assert (tmp_path / "out" / "contest.json").read_bytes() == settings
    assert (shown["game"], shown["points"]) == (last["game"], [seat["points"] for seat in last["seats"]])


def test_a_folder_of_release_7764bd0_opens_whole_and_goes_on(arena, briscola, tmp_path):
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    out, released = tmp_path / "out", json.loads((RELEASED / "out" / "report.json").read_text())
    old_lines = lines_of(out)
    assert briscola("replay", "out", "--game", 36, "--all").returncode == 0
    words = "entries", "greedy", *IN_SANDBOX, "--strict", "--workers", 1, "--out", "out", "--json"

    (out / "games.jsonl").write_text("".join(json.dumps(line) + "\n" for line in old_lines[:-7]))
    finished = figures(arena(*words, "--games", 6))
    assert [line["moves"] for line in sorted(lines_of(out), key=lambda line: line["game"])] == [
        line["moves"] for line in sorted(old_lines, key=lambda line: line["game"])
    ]
    assert [line["score"] for line in finished["bots"]] == [line["score"] for line in released["bots"]]

    shutil.copytree(RELEASED / "out", out, dirs_exist_ok=True)
    opened = json.loads(
        arena(*words, "--games", 6).stdout, object_hook=lambda it: {k: it[k] for k in it if k != "printed"}
    )
    assert opened == released and lines_of(out) == old_lines

    (tmp_path / "entries" / "ana.py").write_text(GREEDY)
    later = figures(arena(*words, "--games", 8))
    assert (later["games"], len(lines_of(out)), lines_of(out)[:36]) == (80, 80, old_lines)
    assert figures(arena(*words)) == later


@pytest.mark.parametrize("flags", [[], ["--js"]], ids=["Python", "JavaScript"])
def test_the_starter_plays_every_command_of_its_handout_runs_and_nothing_is_overwritten(briscola, tmp_path, flags):
    written = json.loads(briscola("starter", ".", *flags, "--json").stdout)
    handout = (tmp_path / written["handout"]).read_text(encoding="utf-8").splitlines()
    commands = [line.partition("#")[0].split()[1:] for line in handout if line.startswith("briscola ")]
    assert len(handout) < 45 and len(commands) == 4
    for command in commands[1:]:  # The first needs a player, and has tests of its own.
        done = briscola(*command, *(["--games", 10, "--workers", 1] if command[0] == "arena" else []))
        assert (done.returncode, done.stderr) == (0, "")
    for mode in (["--games", 100], ["--games", 5, "--rules", "chiamata"]):
        line = figures(briscola("arena", written["bot"], "random", *mode, "--workers", 1, "--json"))["bots"][0]
        assert line["faults"] == [] and (line["score"] > 0.6 or "chiamata" in mode)
    (tmp_path / written["bot"]).write_text("mine")
    assert "there already" in briscola("starter", ".", *flags).stderr
    assert (tmp_path / written["bot"]).read_text() == "mine"
