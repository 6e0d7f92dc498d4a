"""What each built-in bot gives away in a two-seat round, by `expert`'s chances: the figures in bots/strength.py.

All are asked about the same positions, from rounds between `expert` and `greedy`.
"""

import argparse
import random

import numpy as np
from sparring import play

from briscola_client.bots import built_in, expert
from briscola_client.bots.strength import GIVEN_AWAY
from briscola_node.rules import Rules


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    games, dice = parser.parse_args().games, random.Random(1)
    bots = {name: built_in(name, "1") for name in GIVEN_AWAY}
    costs = {name: np.zeros(games) for name in bots}
    for game in range(games):
        lineup = dice.sample(["expert", "greedy"], 2)
        rules = Rules(2, name=("spanish", "italian")[game % 2])
        for view, move, _ in play(rules, [bots[name] for name in lineup], dice).decisions:
            chances = expert.chances(view)
            for name, choose in bots.items():
                chosen = move if name == lineup[view.seat] else choose(view)
                costs[name][game] += (max(chances.values()) - chances[chosen]) / 2  # For one of the two seats.
    for name, cost in costs.items():
        print(f"{name}: {cost.mean():.3f} ± {1.96 * cost.std(ddof=1) / games**0.5:.3f}")


if __name__ == "__main__":
    main()
