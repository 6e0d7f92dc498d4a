"""The training environments, in processor time on one core. They need the `env` extra.

Run as a script, by any Python that has a Briscola, it prints what `gym_env` takes for a step there.
"""

import random
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from briscola_client.env import batch, env, gym_env
from briscola_node.rules import Round, Rules

if TYPE_CHECKING:
    from scripts.benchmarks.figures import Figure

BATCH_SIZE, TURNS, TURN_S = 1024, 5, 0.3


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


def rate(work: Callable[..., int], *arguments: object) -> float:
    """How many it does in a second."""
    work(*arguments), work(*arguments)  # To compile, and to fill the caches.
    done, started = 0, time.process_time()
    while (spent := time.process_time() - started) < TURN_S:
        done += work(*arguments)
    return done / spent


def training(other_python: Path | None) -> Iterator["Figure"]:
    """The baseline of a batch with an opponent is `gym_env`: that of the other Python, if there is one."""
    from scripts.benchmarks.figures import Figure  # Late, since the other Python runs this file alone.

    dice, rounds = random.Random(0), partial(batch, BATCH_SIZE, 2, seed=0)
    api, gym, poker, theirs = "the rules library, rounds", "gym_env, steps", "texas_holdem, steps", "the other's"
    # What measures each line, the line that is its baseline, and the goal.
    lines: dict[str, tuple[Callable[[], float], str, str]] = {
        api: (partial(rate, rules_api, Rules(), dice), "", ""),
        "a batch, rounds": (partial(rate, batched, rounds(), False), api, ""),
        "an observed batch, rounds": (partial(rate, batched, rounds(), True), api, ""),
        "env, steps": (partial(rate, episode, env(), dice), poker, ""),
        gym: (partial(rate, gym_episode, gym_env("greedy"), dice), theirs, "2x" if other_python else ""),
    }
    for bot, reach in (("greedy", "100x"), ("expert", "")):
        measure = partial(rate, batch_steps, rounds(opponent=bot))
        lines[f"a batch against {bot}, steps"] = measure, theirs if other_python else gym, reach
    if other_python:
        lines[theirs] = lambda: float(subprocess.check_output([other_python, "-I", __file__])), "", ""
    if find_spec("rlcard") and find_spec("pygame"):
        from pettingzoo.classic.rlcard_envs import texas_holdem

        lines[poker] = partial(rate, episode, texas_holdem.env(), dice), "", ""
    # The lines take turns, so that a busy moment on the machine falls on all of them.
    runs = [{name: measure() for name, (measure, _, _) in lines.items()} for _ in range(TURNS)]
    for name, (_, baseline, reach) in lines.items():
        if name not in (poker, theirs):
            beside = [run[baseline] for run in runs if baseline in run]
            yield Figure(name, [run[name] for run in runs], "/s", beside, reach)


if __name__ == "__main__":
    print(rate(gym_episode, gym_env("greedy"), random.Random(0)))
