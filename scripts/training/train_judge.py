"""Train one mode's judge on rounds that its policy plays against itself. docs/expert.md has the commands."""

import argparse
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from device import DEVICE, ROUNDS
from evidence import evidence_width
from nets import Net, Pupil
from selfplay import odds_from
from tables import Tables
from torch.nn.functional import cross_entropy

from briscola_client.env.simulator import STOCK

# Seats and couples, by the ending of the judge's name.
MODES = {"2": (2, 0), "3": (3, 0), "4": (4, 0), "couples": (4, 1), "6": (6, 1)}
HIDDEN = (320, 192, 96)
RATE = 2e-3
# How much of a position's target comes from beyond the next one. The rest is the judge's own opinion of that.
TRACE = 0.5


class Lessons(NamedTuple):
    counts: torch.Tensor  # whether there was still a stock to draw from
    inputs: torch.Tensor
    target: torch.Tensor  # [side from the leader]: what the position turned out to be worth


@torch.no_grad()
def gather(tables: Tables, seats: int, sides: int, policy: Net, judge: Net) -> Lessons:
    tricks = []
    for play in range(1, tables.plays + 1):
        seen, held = tables.observe()
        tables.lay(odds_from(policy(seen), held).argmax(1))
        if play % seats == 0:
            tricks.append((tables.games[:, STOCK] > 0, tables.evidence(), tables.movers()))
            tables.draw()
    ahead, lessons = tables.shares()[:, :sides], []
    ahead = ahead / ahead.sum(1, keepdim=True)
    for counts, inputs, leaders in reversed(tricks):
        around = (leaders[:, None] + torch.arange(sides, device=DEVICE)) % sides
        lessons.append(Lessons(counts, inputs, target := ahead.gather(1, around)))
        ahead.scatter_(1, around, judge(inputs).softmax(1).lerp(target, TRACE).where(counts[:, None], target))
    return Lessons(*map(torch.cat, zip(*lessons, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=MODES, help="the seats")
    parser.add_argument("policy", type=Path, help="its weights; the judge's are written beside them")
    parser.add_argument("--minutes", type=float, default=1)
    options = parser.parse_args()
    (seats, couples), policy, dice = MODES[options.mode], Net.load(options.policy), np.random.default_rng()
    sides = 2 if couples else seats
    net = Net(evidence_width(seats, couples), *HIDDEN, sides)
    judge = Pupil(net, lambda net, inputs, target: cross_entropy(net(inputs), target))
    started, rounds = time.monotonic(), 0
    while (progress := (time.monotonic() - started) / 60 / options.minutes) < 1:
        tables = Tables([(seats, couples, 1), (seats, couples, 0)], 2 * ROUNDS, dice)
        counts, inputs, target = gather(tables, seats, sides, policy, net)
        judge.learn((inputs, target), counts.nonzero()[:, 0], RATE * (1 - progress))
        rounds += len(tables.rows)
    judge.average.export(options.policy.with_name(f"judge-{options.mode}.npz"))
    error = (judge.average(inputs[counts]).softmax(1) - target[counts]).square().mean()
    print(f"{rounds:,} rounds; mean square error {error:.5f}")


if __name__ == "__main__":
    main()
