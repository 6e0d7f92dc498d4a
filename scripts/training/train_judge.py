"""Train one mode's judge on rounds that the policy plays against itself. It needs only numpy. See docs/expert.md."""

import argparse
import time
from collections import deque
from pathlib import Path
from typing import NamedTuple

import numpy as np
from deals import shuffled_worlds
from learner import Learner, export

from briscola_client.bots.expert.cards import Array
from briscola_client.bots.expert.judge import evidence, judge_name
from briscola_client.bots.expert.net import favourites_of_each, softmax
from briscola_client.bots.expert.playout import final_shares

MODES = {"2": (2, False), "3": (3, False), "4": (4, False), "couples": (4, True), "6": (6, True)}
HIDDEN = (256, 128)
ROUNDS, BATCH, KEPT, REUSE = 512, 1024, 64, 3
RATE = 4e-3
# How much of a position's target comes from beyond the next one. The rest is the judge's own opinion of that.
TRACE = 0.4


class Course(NamedTuple):
    """Some rounds, as the judge would have been asked about them."""

    inputs: Array  # [trick, round, column]
    leaders: Array  # [trick, round]
    shares: Array  # [round, side]


def play(seats: int, couples: bool, spanish: bool, dice: np.random.Generator) -> Course:
    worlds, inputs, leaders = shuffled_worlds(seats, couples, spanish, ROUNDS, dice), [], []
    while worlds.stock.size:
        for _ in range(seats):
            worlds.lay(favourites_of_each(worlds))
        inputs.append(evidence(worlds))
        leaders.append(worlds.mover)
        worlds.draw()
    shares = final_shares(worlds)
    return Course(np.array(inputs), np.array(leaders), shares / shares.sum(1, keepdims=True))


def targets(course: Course, opinions: Array) -> Array:
    """[trick, round, side from the leader]: what each position turned out to be worth."""
    rows, sides = np.arange(len(course.shares))[:, None], course.shares.shape[1]
    ahead, result = course.shares.copy(), np.empty_like(opinions)
    for trick in reversed(range(len(opinions))):
        around = (course.leaders[trick][:, None] + np.arange(sides)) % sides
        result[trick] = ahead[rows, around]
        ahead[rows, around] = TRACE * result[trick] + (1 - TRACE) * opinions[trick]
    return result


def teach(learner: Learner, course: Course, rate: float) -> float:
    """Take one step, and return the mean square of the errors."""
    opinions = softmax(learner.forward(course.inputs.reshape(course.leaders.size, -1)))
    errors = opinions - targets(course, opinions.reshape(*course.leaders.shape, -1)).reshape(opinions.shape)
    learner.step(errors, rate)
    return float(np.square(errors).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=MODES, help="the seats")
    parser.add_argument("folder", type=Path, help="for the weights")
    parser.add_argument("--rounds", type=int, default=200_000)
    options = parser.parse_args()
    (seats, couples), dice = MODES[options.mode], np.random.default_rng(0)
    courses = deque((play(seats, couples, spanish, dice) for spanish in (True, False) * 4), KEPT)
    learner = Learner((courses[0].inputs.shape[2], *HIDDEN, courses[0].shares.shape[1]), dice)
    batches, errors = options.rounds // ROUNDS, []
    for batch in range(batches):
        courses.append(play(seats, couples, batch % 2 == 0, dice))
        size = min(BATCH // len(courses[-1].inputs), ROUNDS)
        for _ in range(REUSE * ROUNDS // size):
            inputs, leaders, shares = courses[dice.integers(len(courses))]
            rows = dice.choice(ROUNDS, size, replace=False)
            lesson = Course(inputs[:, rows], leaders[:, rows], shares[rows])
            errors.append(teach(learner, lesson, RATE * (1 - batch / batches)))
        if (batch + 1) % 100 == 0:
            print(f"{time.process_time():.0f} s, {(batch + 1) * ROUNDS} rounds: {np.mean(errors):.5f}", flush=True)
            errors.clear()
    options.folder.mkdir(parents=True, exist_ok=True)
    export(learner.averaged(), options.folder / f"{judge_name(seats, couples)}.npz")


if __name__ == "__main__":
    main()
