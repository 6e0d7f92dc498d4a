"""What a game costs in a field of twelve file bots, beside what it costs between two: python scripts/bench_arena.py

Both contests play the same number of games, through the command. The cost is the processor time of the arena and all
that it starts, so other work on the machine changes it little. It needs Linux or macOS, which count children's time.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path

FIELD = 12
TARGET = 1.3
BOT = Path(__file__).parents[1] / "docs" / "examples" / "thrifty.py"


def ms_a_game(bots: int, games: int, workers: int) -> float:
    with tempfile.TemporaryDirectory() as root:
        (folder := Path(root, "bots")).mkdir()
        for number in range(bots):
            (folder / f"bot{number}.py").write_bytes(BOT.read_bytes())
        command = [sys.executable, "-m", "briscola_client", "arena", str(folder), "--home", root, "--json", "--strict"]
        command += ["--games", str(games // math.comb(bots, 2)), "--workers", str(workers), "--turn-time", "60"]
        before = os.times()
        done = subprocess.run([*command, "--seed", "1", "--out", f"{root}/out"], stdout=subprocess.PIPE, check=True)
        after = os.times()
    report = json.loads(done.stdout)
    if report["games"] != games or any(bot["faults"] for bot in report["bots"]):
        sys.exit("The contest was not played cleanly, so its time means nothing.")
    spent_s = after.children_user + after.children_system - before.children_user - before.children_system
    return 1000 * spent_s / games


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100, help="games for each pair of the field (100)")
    parser.add_argument("--workers", type=int, default=1)
    options = parser.parse_args()
    games = options.games * math.comb(FIELD, 2)
    pair, field = (ms_a_game(bots, games, options.workers) for bots in (2, FIELD))
    print(f"{games} games each. 2 bots: {pair:.1f} ms a game. {FIELD} bots: {field:.1f} ms a game.")
    print(f"The field costs {field / pair:.2f} times as much; the target is at most {TARGET}.")


if __name__ == "__main__":
    main()
