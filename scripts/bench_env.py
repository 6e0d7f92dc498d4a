"""Measure the training environments in CPU time on one core, each beside its baseline. See docs/training.md.

It needs the `env` extra, and for PettingZoo's poker: pip install rlcard pygame-ce
"""

import argparse
import random
import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

import numpy as np
from pettingzoo.classic.rlcard_envs import texas_holdem

from briscola_client.env import batch, env
from briscola_client.env.rounds import Batch
from briscola_node.rules import Round, Rules

BATCH_SIZE, REPEATS = 1024, 5


def rules_api(rules: Rules, dice: random.Random) -> int:
    """Play a few random rounds, and count them."""
    deck, rounds = list(rules.deck), 20
    for _ in range(rounds):
        dice.shuffle(deck)
        round = Round.deal(rules, deck)
        while not round.over:
            round = round.move(dice.choice(round.legal))
    return rounds


def batched(rounds: Batch, observed: bool) -> int:
    """Take about one round's worth of random steps, and count the rounds that end."""
    ended = 0
    for _ in range(40):
        if observed:
            rounds.observe()
        ended += int(np.count_nonzero(rounds.step(rounds.random_actions())[1]))
    return ended


def episode(game: Any, dice: random.Random) -> int:
    """Play one random episode as a trainer would, observing at every step, and count the moves."""
    game.reset()
    moves = 0
    for _ in game.agent_iter():
        seen, _, ended, cut_short, _ = game.last()
        game.step(None if ended or cut_short else int(dice.choice(seen["action_mask"].nonzero()[0])))
        moves += not (ended or cut_short)
    return moves


def rate(work: Callable[[], int], seconds: float) -> float:
    done, started = 0, time.process_time()
    while (spent := time.process_time() - started) < seconds:
        done += work()
    return done / spent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=2, help="of CPU time for each line")
    parser.add_argument("--seats", type=int, default=2, choices=(2, 3, 4))
    options = parser.parse_args()
    dice, seats = random.Random(0), options.seats
    api, poker = "rules API, rounds", "texas_holdem, steps"
    # Each line's work, and the line that is its baseline.
    lines: dict[str, tuple[Callable[[], int], str]] = {
        api: (partial(rules_api, Rules(seats), dice), api),
        "batch, rounds": (partial(batched, batch(BATCH_SIZE, seats, seed=0), False), api),
        "batch with observations, rounds": (partial(batched, batch(BATCH_SIZE, seats, seed=0), True), api),
        poker: (partial(episode, texas_holdem.env(), dice), poker),
        "texas_holdem unwrapped, steps": (partial(episode, texas_holdem.raw_env(), dice), poker),
        "PettingZoo environment, steps": (partial(episode, env(seats), dice), poker),
    }
    for work, _ in lines.values():
        work(), work()  # To compile, and to fill the caches.
    # The lines take turns, so that a busy moment on the machine falls on all of them.
    runs = [{name: rate(work, options.seconds / REPEATS) for name, (work, _) in lines.items()} for _ in range(REPEATS)]
    for name, (_, baseline) in lines.items():
        ratio = median(run[name] / run[baseline] for run in runs)
        print(f"{name + ' a second':42} {median(run[name] for run in runs):9,.0f} {ratio:6.1f} x")


if __name__ == "__main__":
    main()
