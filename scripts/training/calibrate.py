"""Compare the chances that `expert` gives its own moves with how its rounds against itself end. See docs/expert.md.

The modes take turns. It prints the totals so far now and then, and exits with 1 if a tenth is over 5 points out.
"""

import argparse
import json
import math
import random
import sys
import time
from collections.abc import Callable
from pathlib import Path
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


def forecasts_of(game: int, mode: str, share: float) -> list[Forecast]:
    """The game's number fixes its rule set, its deal, and which of its moves are analysed."""
    dice = random.Random(game)
    rules = MODES[mode](dice.choice(("spanish", "italian")))
    round = play(rules, [expert.choose] * rules.seats, dice)
    picked = dice.sample(round.decisions, math.ceil(share * len(round.decisions)))
    return [Forecast(game, mode, expert.chances(view)[move], round.share(view.seat)) for view, move, _ in picked]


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
    print(f"{time.process_time():.0f} s, {forecasts[-1].game} games")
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
    parser.add_argument("--log", type=Path, help="a file that keeps the forecasts, so that a run can go on later")
    options = parser.parse_args()
    lines = options.log.read_text().splitlines() if options.log and options.log.exists() else []
    forecasts = [Forecast(*json.loads(line)) for line in lines]
    for game in range(forecasts[-1].game + 1 if forecasts else 1, options.games + 1):
        new = forecasts_of(game, options.modes[game % len(options.modes)], options.share)
        forecasts += new
        if options.log:
            with options.log.open("a") as log:
                log.writelines(json.dumps(forecast) + "\n" for forecast in new)
        if game % 100 == 0 and game < options.games:
            report(forecasts)
    report(forecasts)
    return any(abs(tenth.chance - tenth.won) > TOLERANCE for tenth in tenths(forecasts))


if __name__ == "__main__":
    sys.exit(main())
