"""Score `expert` with three and four seats against a net with no search in every other seat. See docs/expert.md.

Each deal is played twice: with `expert` on one side, and with the rival net there too. Most of the luck is the same
in both, so the difference needs far fewer games than a plain score does. It prints the totals so far after each batch.
"""

import argparse
import random
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from briscola_client.bots import expert, view_of
from briscola_client.bots.expert import search
from briscola_client.bots.expert.cards import Array, number
from briscola_client.bots.expert.net import Layers, favourites, load
from briscola_client.bots.expert.playout import shares
from briscola_client.bots.expert.worlds import Worlds, own_world
from briscola_node.rules import Round, Rules

MODES = {"couples": (4, True), "three": (3, False), "four": (4, False)}
BATCH = 120


def worlds_of(rounds: list[Round]) -> Worlds:
    """Newly dealt rounds as one batch, so that the nets choose for all of them at once."""
    singles = [own_world(view_of(round)) for round in rounds]
    return replace(
        singles[0].copies(len(rounds)),
        story=np.arange(len(rounds)) << 32,
        gone=np.concatenate([single.gone for single in singles]),
        hands=np.array([[[number(card, each.trump) for card in hand] for hand in each.hands] for each in rounds]),
        stock=np.array([[number(card, each.trump) for card in reversed(each.stock)] for each in rounds]),
    )


def play(rounds: list[Round], sides: Array, rival: Layers) -> Array:
    """[round, side]: the results with `expert` on each round's side in `sides`, if there is such a side."""
    rounds, worlds = list(rounds), worlds_of(rounds)
    while worlds.tricks_left:
        cards = favourites(worlds, rival)
        ours = np.flatnonzero(worlds.mover % worlds.sides == sides)
        if search.in_reach(worlds):
            cards[ours] = [number(expert.choose(view_of(rounds[row])), rounds[row].trump) for row in ours]
        elif len(ours):
            cards[ours] = favourites(worlds.take(ours))
        worlds.play(cards)
        for row, round in enumerate(rounds):
            round = round.move(next(card for card in round.legal if number(card, round.trump) == cards[row]))
            while round.drawing:
                round = round.move("switch")
            rounds[row] = round
    return shares(worlds)


def paired_scores(rules: Rules, rival: Layers, dice: random.Random) -> tuple[Array, Array]:
    """For a batch of deals: `expert`'s results, and the same less the luck that the rival had on that side."""
    rounds = [Round.deal(rules, dice.sample(rules.deck, len(rules.deck))) for _ in range(BATCH)]
    rows = np.arange(BATCH)
    sides = rows % len(rules.sides_from(0))
    with_expert, without = play(rounds, sides, rival)[rows, sides], play(rounds, np.full(BATCH, -1), rival)
    return with_expert, with_expert - without[rows, sides] + without.mean(1)


def interval(scores: list[float]) -> str:
    return f"{np.mean(scores):.1%} ± {196 * np.std(scores, ddof=1) / len(scores) ** 0.5:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rival", type=Path, help="the weights of a table net")
    parser.add_argument("--games", type=int, default=6000, help="in each mode, half by each rule set")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rival, dice = load(options.rival), random.Random(options.seed)
    plain: dict[str, list[float]] = defaultdict(list)
    paired: dict[str, list[float]] = defaultdict(list)
    for batch in range(-(-options.games // BATCH)):
        for mode, (seats, couples) in MODES.items():
            scores = paired_scores(Rules(seats, couples, name=("spanish", "italian")[batch % 2]), rival, dice)
            plain[mode].extend(scores[0])
            paired[mode].extend(scores[1])
            figures = f"{len(plain[mode])} games, {interval(plain[mode])}; paired {interval(paired[mode])}"
            print(f"{time.process_time():.0f} s, {mode}: {figures}", flush=True)


if __name__ == "__main__":
    main()
