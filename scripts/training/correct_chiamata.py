"""Fit the weights in `expert`'s chiamata/correction.py to how its rounds against itself end."""

import argparse
import random

import numpy as np
from learner import fit_logistic
from sparring import play

from briscola_client.bots import expert
from briscola_client.bots.expert import chiamata
from briscola_client.bots.expert.chiamata.correction import columns
from briscola_node.rules import POINTS, Rules

MOVES_A_GAME = 10
# Far from the games that calibrate.py plays, which check the result.
FIRST_GAME = 100_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1500)
    rows, results = [], []
    for game in range(parser.parse_args().games):
        dice = random.Random(FIRST_GAME + game)
        round = play(Rules(5, name="chiamata"), [expert.choose] * 5, dice)
        for view, move, _ in dice.sample([each for each in round.decisions if each.move in POINTS], MOVES_A_GAME):
            if not chiamata.is_decided(view):
                rows.append(columns(view, chiamata.shares_won(view))[list(view.legal).index(move)])
                results.append(round.share(view.seat))
    print(f"{len(rows)} moves:", fit_logistic(np.array(rows), np.array(results)).round(2).tolist())


if __name__ == "__main__":
    main()
