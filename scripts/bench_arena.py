"""What the sandbox adds to a class's contest, and whether memory stays level: python scripts/bench_arena.py

The same contest is played through the command twice at once, with the sandbox and without, so that both meet the same
load. The cost is the processor time of the arena and all that it starts. It needs Linux or macOS, which count
children's time.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

TARGET = 1.2
LOOK_EVERY_S = 1.0
BOT = Path(__file__).parents[1] / "docs" / "examples" / "thrifty.py"


class Cost(NamedTuple):
    processor_ms: float  # For each game.
    wall_ms: float
    memory_mb: list[float]  # Of the arena and its bots together, in each quarter of the run.


def cost_of(root: Path, games: int, total: int, *flags: str) -> Cost:
    out = root / f"out{len(flags)}"
    command = [sys.executable, "-m", "briscola_client", "arena", root / "bots", "--home", root / "home", *flags]
    command += ["--games", str(games), "--workers", "1", "--strict", "--turn-time", "60", "--seed", "1", "--out", out]
    started, looks = time.monotonic(), []
    arena = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    while not (ended := os.wait4(arena.pid, os.WNOHANG))[0]:
        with suppress(psutil.Error):
            looks.append(sum(one.memory_info().rss for one in [arena, *arena.children(recursive=True)]) / 1e6)
        time.sleep(LOOK_EVERY_S)
    wall_s, usage = time.monotonic() - started, ended[2]
    report = json.loads((out / "report.json").read_text(encoding="utf-8"))
    if report["games"] != total or any(bot["faults"] for bot in report["bots"]):
        sys.exit("The contest was not played cleanly, so its time means nothing.")
    quarters = [looks[len(looks) * part // 4 : len(looks) * (part + 1) // 4] or [math.nan] for part in range(4)]
    return Cost(1000 * (usage.ru_utime + usage.ru_stime) / total, 1000 * wall_s / total, list(map(median, quarters)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=30, help="the size of the class (30)")
    parser.add_argument("--games", type=int, default=100, help="games for each pair (100)")
    options = parser.parse_args()
    total = options.games * math.comb(options.entries, 2)
    with tempfile.TemporaryDirectory() as root, ThreadPoolExecutor() as threads:
        (folder := Path(root, "bots")).mkdir()
        for number in range(options.entries):
            (folder / f"bot{number}.py").write_bytes(BOT.read_bytes())
        runs = [threads.submit(cost_of, Path(root), options.games, total, *flags) for flags in ([], ["--no-sandbox"])]
        safe, bare = (run.result() for run in runs)
    print(f"{options.entries} entries, {total} games.")
    for name, cost in (("with the sandbox", safe), ("without", bare)):
        memory = ", ".join(f"{quarter:.0f}" for quarter in cost.memory_mb)
        print(
            f"{name}: {cost.processor_ms:.2f} ms of processor and {cost.wall_ms:.2f} of wall time a game; {memory} MB"
        )
    processor, wall = safe.processor_ms / bare.processor_ms, safe.wall_ms / bare.wall_ms
    print(f"The sandbox costs {processor:.2f} times the processor and {wall:.2f} the wall time. The target: {TARGET}.")


if __name__ == "__main__":
    main()
