"""A teacher's contest, from the command line."""

import csv
import json
import os
import signal
import subprocess
import sys
import time

import pytest

from briscola.v1.game_pb2 import Settings
from briscola_client.arena.replay import saved_replay
from briscola_client.bots.seat import play_seat
from briscola_client.local import open_player
from tests.client.arena.running import (
    ARENA,
    FIRST,
    GREEDY,
    IN_SANDBOX,
    by_name,
    figures,
    folder_of,
    heed_ctrl_c,
    lines_of,
)
from tests.client.bots.programs import exec_bot, processes_left_under, python_bot


@pytest.mark.long
def test_a_field_goes_on_past_entries_that_cannot_start_and_waits_little_for_one_that_hangs(arena, tmp_path):
    hangs = "import time\ndef choose(view):\n print('asked')\n time.sleep(999)"
    files = {"ana.py": GREEDY, "cy.py": f"import no_such_module\n{FIRST}", "di.py": "def choose(:", "ed/bot.py": hangs}
    folder = folder_of(tmp_path, files | {"bo/command.txt": f'"{sys.executable}" program.py'})
    exec_bot(tmp_path / folder / "bo")
    done = arena(
        folder,
        *IN_SANDBOX,
        "--strict",
        "--games",
        6,
        "--seed",
        1,
        "--turn-time",
        3,
        "--workers",
        1,
        "--out",
        "out",
        "--json",
    )
    bots = by_name(figures(done))
    assert {name: line["forfeits"] for name, line in bots.items()} == {"ana": 0, "bo": 0, "cy": 24, "di": 24, "ed": 24}
    assert [bots[name]["score"] for name in ("cy", "di", "ed")] == [0, 0, 0]
    assert bots["ana"]["rating"] > bots["bo"]["rating"] > bots["cy"]["rating"]
    causes = {"cy": "no_such_module", "di": "not valid Python", "ed": "no answer in 3.0 s"}
    assert all(cause in bots[name]["faults"][0]["cause"] for name, cause in causes.items())
    asked = [seat for line in lines_of(tmp_path / "out") for seat in line["seats"] if seat["slowest_s"] >= 3]
    assert [seat["faults"][0]["printed"] for seat in asked] == [["asked"]] * 3
    assert "ed hangs" in done.stderr and not processes_left_under(tmp_path)


@pytest.mark.long
def test_a_folders_deals_are_secret_unless_a_seed_is_given_or_saved(arena, tmp_path):
    words = folder_of(tmp_path, {"ana.py": "(", "bo.py": "("}), *IN_SANDBOX, "--games", 1, "--workers", 1, "--json"
    first, again = (figures(arena(*words, "--out", "out"))["seed"] for _ in range(2))
    other = arena(*words)
    assert first == again != figures(other)["seed"]
    assert f"--seed {figures(other)['seed']}" in other.stderr


@pytest.mark.long
@pytest.mark.only_on("linux", "darwin")
@pytest.mark.parametrize("stop, where", [("SIGKILL", "cores"), ("SIGINT", "core"), ("SIGINT", "cluster")])
def test_a_stopped_contest_has_each_game_that_ended_and_goes_on(arena, tmp_path, request, stop, where):
    # In its second game it waits at the gate, so the stop comes in the middle of a batch.
    gated = f"""
        import os, time
        games = 0
        def choose(view):
            global games
            games += view.stock == 34 and not view.seen
            while games == 2 and not os.path.exists({str(tmp_path / "gate")!r}):
                time.sleep(0.05)
            return view.legal[0]
    """
    words = [python_bot(tmp_path, gated), "random", "--games", "8", "--turn-time", "99", "--json"]
    workers = {"core": ["--workers", "1"], "cores": ["--workers", "2"]}.get(where)
    going = [*words, "--out", "out", *(workers or ["--scheduler", request.getfixturevalue("cluster")])]
    games = tmp_path / "out" / "games.jsonl"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "preexec_fn": heed_ctrl_c}
    with subprocess.Popen([*ARENA, "--home", "home", *going], cwd=tmp_path, **pipes) as first:
        while first.poll() is None and not (games.exists() and games.read_text().endswith("\n")):
            time.sleep(0.05)
        first.send_signal(getattr(signal, stop))
        printed, told = first.communicate()
    assert "Traceback" not in told
    if stop == "SIGINT":
        so_far = json.loads(printed)
        assert (first.returncode, so_far["complete"]) == (130, False) and 1 <= so_far["games"] <= 2
        assert "same command again" in told and (tmp_path / "out" / "report.html").exists()
    (tmp_path / "gate").touch()
    assert figures(arena(*going)) == figures(arena(*words, "--workers", 1))
    assert sorted(json.loads(line)["game"] for line in games.read_text().splitlines()) == list(range(1, 9))


@pytest.mark.long
@pytest.mark.only_on("linux", "darwin")
def test_a_bot_is_not_charged_for_the_time_that_the_arena_was_suspended(tmp_path):
    asked, gate = tmp_path / "asked", tmp_path / "gate"
    source = f"""
        import os, time
        def choose(view):
            open({str(asked)!r}, "w").close()
            while not os.path.exists({str(gate)!r}):
                time.sleep(0.02)
            return view.legal[0]
    """
    words = python_bot(tmp_path, source), "greedy", "--strict", "--games", "1", "--turn-time", "3", "--json"
    with subprocess.Popen([*ARENA, *words], stdout=subprocess.PIPE, start_new_session=True) as arena:
        while arena.poll() is None and not asked.exists():
            time.sleep(0.02)
        os.killpg(arena.pid, signal.SIGSTOP)
        time.sleep(3.5)  # Longer than the bot has for its move.
        os.killpg(arena.pid, signal.SIGCONT)
        time.sleep(0.2)  # So that the arena looks at its clock before the answer comes.
        gate.touch()
        line = json.loads(arena.stdout.read())["bots"][0]
    assert line["faults"] == [] and line["slowest_ms"] < 3000


@pytest.mark.long
def test_a_sequential_test_stops_at_the_same_game_on_any_workers(arena, cluster):
    words = "greedy", "random", "--sequential", "--margin", "10%"
    alone = figures(arena(*words, "--json", "--workers", 1))
    assert alone["sequential"]["verdict"] == "better" and alone["games"] < 100
    assert figures(arena(*words, "--json", "--scheduler", cluster)) == alone
    assert arena(*words, "--workers", 2).stdout.endswith(
        f"{alone['games']} games, spanish rules.\ngreedy is better than random.\n"
    )


@pytest.mark.long
def test_a_gauntlet_as_csv(arena):
    done = arena("easy", "greedy", "random", "--gauntlet", "--games", 30, "--workers", 1, "--csv")
    rows = list(csv.DictReader(done.stdout.splitlines()))
    assert [(row["name"], row["games"]) for row in rows] == [("greedy", "30"), ("easy", "60"), ("random", "30")]
    assert (rows[0]["against random"], rows[0]["against easy"]) == ("", rows[0]["score"])


@pytest.mark.long
def test_games_through_real_nodes_are_strict_and_can_be_replayed(arena, tmp_path):
    clumsy = python_bot(tmp_path, "def choose(view): return 'oops' if view.stock == 20 else view.legal[0]")
    words = "--gauntlet", "--network", "--strict", "--games", 1, "--workers", 1, "--turn-time", 60, "--out", "out"
    report = figures(arena("greedy", "random", clumsy, *words, "--json"))
    assert [line["forfeits"] for line in report["bots"]] == [0, 0, 1]
    whole, cut = (saved_replay(tmp_path / "out", number) for number in (1, 2))
    assert whole.frames[-1].points[1] == report["bots"][1]["points"] and sum(whole.frames[-1].points) == 120
    assert (cut.match.reason, cut.match.at_fault, cut.frames[-1].stock) == ("resigned", [1], 20)


async def test_a_bot_that_never_ran_loses_its_match_at_a_real_table(tmp_path):
    told = []
    async with open_player(tmp_path / "ana", listen="127.0.0.1:0", discovery=False) as ana:
        seat = await ana.create_table("Ana", Settings(), bots=["random"])
        await play_seat(seat, python_bot(tmp_path, f"import no_such_module\n{FIRST}"), told.append)
        ended = [event async for event in seat.events()][-1].match_ended
    assert ended.reason == "resigned" and any("no_such_module" in line for line in told)


def test_one_position_can_be_put_to_any_bot(briscola, tmp_path):
    position = "cards=Ac,7o,2b", "trump=Ko", "played=4c"
    assert briscola("ask", "Medium", *position).stdout == "Ac\n"
    program = exec_bot(tmp_path, "answer(turn['legal'][turn['seat']])")
    assert json.loads(briscola("ask", program, " ".join(position), "--json").stdout)["move"] == "7o"
    failed = briscola("ask", python_bot(tmp_path, "def choose(view): 1 / 0"), *position)
    assert (failed.returncode, failed.stdout) == (1, "") and "ZeroDivisionError" in failed.stderr
