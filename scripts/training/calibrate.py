"""Compare the chances that `expert` gives its own moves with how its rounds against itself end. See docs/expert.md.

The modes take turns. It prints the totals so far now and then, and exits with 1 if a tenth is over 5 points out.
"""

import argparse
import math
import random
import sys
import time
from collections.abc import Callable
from itertools import cycle
from typing import NamedTuple

import numpy as np
from sparring import play

from briscola_client.bots import expert
from briscola_node.rules import Rules

# Each takes the name of a rule set.
MODES: dict[str, Callable[[str], Rules]] = {
    "two": lambda name: Rules(2, name=name),
    "three": lambda name: Rules(3, name=name),
    "four": lambda name: Rules(4, name=name),
    "couples": lambda name: Rules(4, True, name=name),
    "signals": lambda name: Rules(4, True, name=name, signals=True),
    "six": lambda name: Rules(6, name=name),
    "chiamata": lambda _: Rules(5, name="chiamata"),
}
TOLERANCE = 0.05


class Forecast(NamedTuple):
    game: int
    mode: str
    chance: float
    result: float


class Tenth(NamedTuple):
    moves: int
    chance: float
    won: float
    interval: float  # Half the width of the 95% interval of `won`.


def tenths(forecasts: list[Forecast]) -> list[Tenth]:
    games, _, chances, results = map(np.array, zip(*forecasts, strict=True))
    places, rows = np.minimum(10 * chances, 9).astype(int), []
    for inside in (places == place for place in np.unique(places)):
        errors = (results - chances)[inside]
        # The moves of one game end alike, so games are the samples.
        spread = np.linalg.norm(np.bincount(games[inside], errors - errors.mean())) / inside.sum()
        rows.append(Tenth(inside.sum(), chances[inside].mean(), results[inside].mean(), 1.96 * spread))
    return rows


def report(forecasts: list[Forecast]) -> None:
    for mode in dict.fromkeys(forecast.mode for forecast in forecasts):
        rows = tenths([forecast for forecast in forecasts if forecast.mode == mode])
        print(f"  {mode}, won less predicted:", *(f"{100 * (row.won - row.chance):+.0f}" for row in rows))
    for moves, chance, won, interval in tenths(forecasts):
        print(f"  {moves} moves: {chance:.1%} predicted, {won:.1%} ± {100 * interval:.1f} won", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("modes", nargs="*", default=list(MODES), help=f"of {', '.join(MODES)}; by default, all")
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--share", type=float, default=1, help="of the moves, picked at random, to analyse")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    dice = random.Random(options.seed)
    forecasts: list[Forecast] = []
    for game, mode in zip(range(1, options.games + 1), cycle(options.modes)):
        rules = MODES[mode](dice.choice(("spanish", "italian")))
        round = play(rules, [expert.choose] * rules.seats, dice)
        for view, move, _ in dice.sample(round.decisions, math.ceil(options.share * len(round.decisions))):
            forecasts.append(Forecast(game, mode, expert.chances(view)[move], round.share(view.seat)))
        if game % 100 == 0 or game == options.games:
            print(f"{time.process_time():.0f} s, {game} games")
            report(forecasts)
    return any(abs(tenth.chance - tenth.won) > TOLERANCE for tenth in tenths(forecasts))


if __name__ == "__main__":
    sys.exit(main())
