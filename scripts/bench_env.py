"""Measure the training environments in CPU time on one core, each beside its baseline. See docs/training.md.

It needs the `env` extra, and for PettingZoo's poker: pip install rlcard pygame-ce
"""

import argparse
import random
import subprocess
import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

import numpy as np

from briscola_client.env import batch, env, gym_env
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


def batched(rounds: Any, observed: bool) -> int:
    """Take about one round's worth of random steps, and count the rounds that end."""
    ended = 0
    for _ in range(40):
        if observed:
            rounds.observe()
        ended += int(np.count_nonzero(rounds.step(rounds.random_actions())[1]))
    return ended


def batch_steps(rounds: Any) -> int:
    """Take a random step in every round, observing as `gym_env` does, and count the steps."""
    rounds.observe()
    rounds.step(rounds.random_actions())
    return len(rounds)


def gym_episode(game: Any, dice: random.Random) -> int:
    """Play one random episode, and count its steps."""
    (_, info), ended, steps = game.reset(), False, 0
    while not ended:
        _, _, ended, _, info = game.step(int(dice.choice(info["action_mask"].nonzero()[0])))
        steps += 1
    return steps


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
    work(), work()  # To compile, and to fill the caches.
    done, started = 0, time.process_time()
    while (spent := time.process_time() - started) < seconds:
        done += work()
    return done / spent


def gym_rate_of(python: str, seats: int, seconds: float) -> float:
    """The rate of `gym_env` in the Briscola that another Python has installed."""
    command = [python, __file__, "--gym-only", f"--seats={seats}", f"--seconds={seconds}"]
    return float(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=2, help="of CPU time for each line")
    parser.add_argument("--seats", type=int, default=2, choices=(2, 3, 4))
    parser.add_argument("--release", metavar="PYTHON", help="a Python with a release and its env extra, as a baseline")
    parser.add_argument("--gym-only", action="store_true", help="print only the steps a second of gym_env")
    options = parser.parse_args()
    dice, seats = random.Random(0), options.seats
    gym_steps = partial(gym_episode, gym_env("greedy", seats), dice)
    if options.gym_only:
        print(rate(gym_steps, options.seconds))
        return
    from pettingzoo.classic.rlcard_envs import texas_holdem  # Late, so that the release's Python need not have it.

    def timed(work: Callable[..., int], *arguments: object) -> Callable[[float], float]:
        return partial(rate, partial(work, *arguments))

    rounds = partial(batch, BATCH_SIZE, seats, seed=0)
    api, poker = "rules API, rounds", "texas_holdem, steps"
    gym = "the release's gym_env, steps" if options.release else "gym_env, steps"
    # What measures each line, and the line that is its baseline.
    lines: dict[str, tuple[Callable[[float], float], str]] = {
        api: (timed(rules_api, Rules(seats), dice), api),
        "batch, rounds": (timed(batched, rounds(), False), api),
        "batch with observations, rounds": (timed(batched, rounds(), True), api),
        poker: (timed(episode, texas_holdem.env(), dice), poker),
        "texas_holdem unwrapped, steps": (timed(episode, texas_holdem.raw_env(), dice), poker),
        "PettingZoo environment, steps": (timed(episode, env(seats), dice), poker),
        **({gym: (partial(gym_rate_of, options.release, seats), gym)} if options.release else {}),
        "gym_env, steps": (timed(gym_steps), gym),
        "batch against greedy, steps": (timed(batch_steps, rounds(opponent="greedy")), gym),
        "batch against expert, steps": (timed(batch_steps, rounds(opponent="expert")), gym),
    }
    # The lines take turns, so that a busy moment on the machine falls on all of them.
    runs = [{name: measure(options.seconds / REPEATS) for name, (measure, _) in lines.items()} for _ in range(REPEATS)]
    for name, (_, baseline) in lines.items():
        ratio = median(run[name] / run[baseline] for run in runs)
        print(f"{name + ' a second':42} {median(run[name] for run in runs):9,.0f} {ratio:7.2f} x")


if __name__ == "__main__":
    main()
