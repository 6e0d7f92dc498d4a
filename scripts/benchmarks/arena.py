"""What a game costs in `briscola arena`: the processor time of the whole command, and of all that it starts.

It needs Linux or macOS, which count children's time.
"""

import json
import math
import os
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from scripts.benchmarks.figures import Figure
from scripts.benchmarks.rig import BRISCOLA

BOT = Path(__file__).parents[2] / "docs" / "examples" / "thrifty.py"
CLASS, GAMES_A_PAIR = 6, 200
TURNS = 3
LOOK_EVERY_S = 0.2
# The flags of each mode, and enough games to outweigh the command's start.
MODES = {
    "two seats": ([], 6000),
    "three seats": (["--seats", "3"], 2400),
    "couples": (["--seats", "4", "--couples"], 2400),
    "six seats with signals": (["--seats", "6", "--signals"], 2400),
    "Chiamata": (["--rules", "chiamata"], 2400),
}


class Cost(NamedTuple):
    game_ms: float
    memory_mb: list[float]  # Of the arena and its bots together, as the run went on.


def files(other: Sequence[str]) -> Iterator[Figure]:
    with _class_of(2) as bots:
        words = [bots, "--games", 2000]
        yield _in_turns("a game between two Python files, in the sandbox", words, other, "0.45x")


def built_in(other: Sequence[str]) -> Iterator[Figure]:
    for mode, (flags, games) in MODES.items():
        words = ["greedy", "random", *flags, "--games", games]
        yield _in_turns(f"a game between built-in bots, {mode}", words, other, "" if flags else "0.5x")


def classroom() -> Iterator[Figure]:
    with _class_of(CLASS) as bots:
        safe, bare = (_cost(BRISCOLA, [bots, "--games", GAMES_A_PAIR, *flags]) for flags in ([], ["--no-sandbox"]))
    yield Figure(f"a game in a class of {CLASS}, beside no sandbox", [safe.game_ms], "ms", [bare.game_ms], "1.2x")
    quarter = math.ceil(len(safe.memory_mb) / 4)
    yield Figure("  its memory at the end, beside the start", safe.memory_mb[-quarter:], "MB", safe.memory_mb[:quarter])


def _in_turns(what: str, words: Sequence[object], other: Sequence[str], reach: str) -> Figure:
    """`other` is the Briscola to compare with, if there is one."""
    ours, theirs = list[float](), list[float]()
    for _ in range(TURNS):
        ours.append(_cost(BRISCOLA, words).game_ms)
        theirs += [_cost(other, words).game_ms] if other else []
    return Figure(what, ours, "ms", theirs, reach if other else "")


@contextmanager
def _class_of(entries: int) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        for number in range(entries):
            Path(folder, f"bot{number}.py").write_bytes(BOT.read_bytes())
        yield folder


def _cost(command: Sequence[str], words: Sequence[object]) -> Cost:
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile() as output:
        flags = ["--home", home, "--workers", 1, "--seed", 1, "--json"]
        arena, looks = psutil.Popen([*command, "arena", *map(str, [*words, *flags])], stdout=output), []
        while not (ended := os.wait4(arena.pid, os.WNOHANG))[0]:
            with suppress(psutil.Error):
                looks.append(sum(one.memory_info().rss for one in [arena, *arena.children(recursive=True)]) / 1e6)
            time.sleep(LOOK_EVERY_S)
        output.seek(0)
        report = json.load(output)
    if any(bot["faults"] for bot in report["bots"]):
        raise RuntimeError("The games were not played cleanly, so their time means nothing.")
    return Cost(1000 * (ended[2].ru_utime + ended[2].ru_stime) / report["games"], looks)
