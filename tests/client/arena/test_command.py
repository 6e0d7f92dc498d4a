"""`briscola arena`, run as its users run it."""

import shutil
import signal
import socket
import subprocess
from pathlib import Path

import psutil
import pytest

from tests.client.arena.running import ARENA, figures, heed_ctrl_c
from tests.client.bots.programs import exec_bot, processes_left_under, python_bot

EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"


@pytest.mark.long
def test_the_result_is_the_same_on_one_worker_on_two_and_on_a_cluster(arena, tmp_path, cluster):
    python_bot(tmp_path, "import random\ndef choose(view): return random.choice(view.legal)")
    words = "bot.py", "random", "--games", 8, "--json"
    alone = figures(arena(*words, "--workers", 1))
    assert (alone["games"], [line["name"] for line in alone["bots"]]) == (8, ["bot.py", "random"])
    assert figures(arena(*words, "--workers", 2)) == alone
    assert figures(arena(*words, "--scheduler", cluster)) == alone
    assert figures(arena(*words, "--workers", 1, "--seed", 1))["bots"] != alone["bots"]


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
@pytest.mark.long
def test_the_two_examples_play_alike_and_beat_random(arena, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    assert len((tmp_path / "thrifty.py").read_text().splitlines()) <= 10
    words = "random", "--seats", 3, "--games", 12, "--workers", 1, "--json"
    python, script = (figures(arena(bot, *words))["bots"][0] for bot in ("thrifty.py", "exec:node thrifty.js"))
    assert python | {"name": ""} == script | {"name": ""}
    assert python["faults"] == [] and python["points"] > 40


def test_a_game_can_be_seen_again(arena):
    words = "random", "greedy", "--games", 1, "--seed", 5
    line = figures(arena(*words, "--json"))["bots"][0]
    game = figures(arena(*words, "--show", line["worst_game"], "--json"))
    assert (game["points"][0], game["scores"][0]) == (line["points"], line["score"])
    assert len([move for move in game["moves"] if move["move"] in move["hands"][move["seat"]]]) == 40
    assert "Trick 20:" in arena(*words, "--show", 1).stdout


@pytest.mark.long
def test_a_round_robin_prints_each_meeting_and_the_standings(arena):
    rows = arena("random", "greedy", "random", "--round-robin", "--games", 20, "--workers", 1).stdout.splitlines()
    assert [row.count("%") for row in rows[:3]] == [4] * 3
    assert [row.split()[0] for row in rows[-4:]] == ["greedy", "random", "random", "60"]


@pytest.mark.long
def test_the_series_goes_on_past_bots_that_exit_or_sleep_and_leaves_no_process(arena, tmp_path):
    bots = exec_bot(tmp_path, "sys.exit(3)", name="exits.py"), exec_bot(tmp_path, "time.sleep(99)", name="sleeps.py")
    done = arena(*bots, "--games", 2, "--turn-time", 1, "--start-time", 3, "--json")
    exits, sleeps = (line["faults"] for line in figures(done)["bots"])
    assert "status 3" in exits[0]["cause"] and "no answer in 1.0 s" in sleeps[0]["cause"]
    assert done.stderr.count("forfeits. It") == 2
    assert not processes_left_under(tmp_path)


@pytest.mark.only_on("linux", "darwin")
@pytest.mark.parametrize("workers, stop", [(1, "SIGTERM"), (2, "SIGINT"), (2, "SIGKILL")])
def test_stopping_the_arena_leaves_no_worker_and_no_bot(tmp_path, workers, stop):
    with socket.create_server(("127.0.0.1", 0)) as bell:
        bot = exec_bot(tmp_path, f"__import__('socket').create_connection({bell.getsockname()}); time.sleep(99)")
        words = bot, "greedy", "--turn-time", "99", "--workers", str(workers), "--home", str(tmp_path)
        with subprocess.Popen([*ARENA, *words], stderr=subprocess.PIPE, text=True, preexec_fn=heed_ctrl_c) as arena:
            for _ in range(workers):
                bell.accept()[0].close()
            family = psutil.Process(arena.pid).children(recursive=True)
            arena.send_signal(getattr(signal, stop))
            assert "Traceback" not in arena.stderr.read()
    assert len(family) >= workers
    assert not processes_left_under(tmp_path)


@pytest.mark.long
def test_the_same_bots_play_through_real_nodes(arena):
    report = figures(arena(EXAMPLES / "thrifty.py", "greedy", "--couples", "--network", "--games", 2, "--json"))
    assert report["games"] == 2
    assert sum(line["score"] for line in report["bots"]) == 1
    assert sum(line["points"] for line in report["bots"]) == 120
    assert report["bots"][0]["faults"] == []


@pytest.mark.parametrize(
    "words, status, advice",
    [
        ("greedy", 2, "at least two bots"),
        ("greedy random --games 0", 2, "whole number"),
        ("greedy random --turn-time nan", 2, "give seconds"),
        ("greedy missing.py", 1, "Cannot read the bot missing.py"),
        ("greedy random random --couples", 1, "3 bots do not fit"),
        ("greedy random --scheduler foo://bar", 1, "No Dask scheduler"),
        ("greedy random --games 5 --show 6", 1, "from 1 to 5"),
        ("greedy random missing.py --round-robin --strict", 1, "Cannot read the bot missing.py"),
        ("greedy random easy --sequential", 1, "compares two bots"),
        ("greedy random --margin 0", 2, "give a percentage"),
        ("greedy random --csv --json", 2, "does not go with"),
        (".", 1, "holds no bots"),
    ],
)
def test_a_mistake_gets_one_clear_message(arena, words, status, advice):
    done = arena(*words.split())
    assert (done.returncode, done.stdout) == (status, "")
    assert advice in done.stderr
