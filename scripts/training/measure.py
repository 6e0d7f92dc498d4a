"""Score `expert` against a release's or, with signals, against itself ignoring them. See docs/expert.md.

It prints the totals so far after each batch. The rule sets alternate, and `expert` takes each side in turn.
In `stranger`, its partner is the released one too.
"""

import argparse
import importlib
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from luck import luck
from sparring import Choose, play

from briscola.v1.events_pb2 import Turn
from briscola_client.bots import expert
from briscola_node.rules import Rules

PACKAGE = "client/briscola_client/bots/expert"
# Seats, couples, signals.
MODES = {
    "two": (2, False, False),
    "three": (3, False, False),
    "four": (4, False, False),
    "couples": (4, True, False),
    "six": (6, True, False),
    "stranger": (4, True, False),
    "signals": (4, True, True),
    "six-signals": (6, True, True),
}
BATCH = 24


def released(release: str, folder: Path) -> Choose:
    """The release's `expert`, taken from this repository's history and loaded under another name."""

    def git(*words: str) -> bytes:
        return subprocess.run(["git", *words], cwd=Path(__file__).parents[2], capture_output=True, check=True).stdout

    package = folder / "released"
    for name in git("ls-tree", "-r", "--name-only", f"{release}:{PACKAGE}").decode().split():
        content = git("show", f"{release}:{PACKAGE}/{name}")
        renamed = content.replace(b"briscola_client.bots.expert", b"released") if name.endswith(".py") else content
        (package / name).parent.mkdir(parents=True, exist_ok=True)
        (package / name).write_bytes(renamed)
    sys.path.append(str(folder))
    return importlib.import_module("released").choose


def ignoring_partners(view: Turn) -> str:
    deaf = Turn()
    deaf.CopyFrom(view)
    deaf.ClearField("signalled")
    deaf.ClearField("partner_cards")
    return expert.choose(deaf)


def has_lost(view: Turn, rules: Rules, side: int) -> bool:
    """Whether the points that are left could no longer bring the side level with the leader."""
    totals = [sum(view.points[seat] for seat in seats) for seats in rules.sides_from(0)]
    return totals[side] + 120 - sum(totals) < max(totals)


def until_lost(choose: Choose, rules: Rules, side: int) -> Choose:
    """Once the side has lost, no move changes its score, so nobody need think."""
    return lambda view: view.legal[0] if has_lost(view, rules, side) else choose(view)


def interval(scores: list[float]) -> str:
    return f"{np.mean(scores):.1%} ± {196 * np.std(scores, ddof=1) / len(scores) ** 0.5:.1f}"


def measure(mode: str, rival: Choose, games: int, dice: random.Random) -> None:
    seats, couples, signals = MODES[mode]
    plain: list[float] = []
    less_luck: list[float] = []
    times_s: list[float] = []
    for batch in range(-(-games // BATCH)):
        rules = Rules(seats, couples, name=("spanish", "italian")[batch % 2], signals=signals)
        sides = [game % len(rules.sides_from(0)) for game in range(BATCH)]
        ours = [(side,) if mode == "stranger" else rules.side(side) for side in sides]
        lineups = [
            [until_lost(expert.choose if seat in own else rival, rules, side) for seat in range(seats)]
            for side, own in zip(sides, ours, strict=True)
        ]
        rounds = [play(rules, bots, dice) for bots in lineups]
        lucks = luck(rules, [round.deck for round in rounds], [round.cards for round in rounds])
        for round, side, own, by_side in zip(rounds, sides, ours, lucks, strict=True):
            plain.append(round.share(side))
            less_luck.append(plain[-1] - by_side[side])
            thought = (each for each in round.decisions if not has_lost(each.view, rules, side))
            times_s += [each.cpu_s for each in thought if each.view.seat in own]
        print(
            f"{time.process_time():.0f} s, {len(plain)} games: {interval(plain)}; less luck {interval(less_luck)}; "
            f"{1000 * np.mean(times_s):.0f} ms a move, at most {1000 * max(times_s):.0f}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=MODES)
    parser.add_argument("--games", type=int, default=6000)
    parser.add_argument("--release", default="c5584b3", metavar="COMMIT", help="whose expert is the rival (1.0's)")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        rival = ignoring_partners if MODES[options.mode][2] else released(options.release, Path(folder))
        measure(options.mode, rival, options.games, random.Random(options.seed))


if __name__ == "__main__":
    main()
