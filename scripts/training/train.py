"""Train one of `expert`'s policies by self-play. docs/expert.md has the commands."""

import argparse
import copy
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from device import DEVICE, ROUNDS
from nets import Net, Pupil
from selfplay import LEARNER, PAST_SELF, SCRIPT, Lessons, gather, score
from styles import STEADY, draw_styles
from tables import MOST_SEATS, Tables, widths

from briscola_client.env.simulator import COUPLES

# A mode listed twice is played twice as often.
MODES = {
    "duel": [(2, 0, 1), (2, 0, 0)],
    "table": [(3, 0, 1), (3, 0, 0), *[(4, 0, 1), (4, 0, 0)] * 2],
    "couples": [(6, 1, 1), (6, 1, 0), *[(4, 1, 1), (4, 1, 0)] * 3],
}
# Hidden layers.
POLICY = {"duel": (512, 384, 256, 128), "table": (448, 288, 192, 96), "couples": (448, 288, 192, 96)}
CRITIC = (768, 512, 256, 128)
# How often a rival is the learner itself, a past self, or a script; and how many tables have rivals all of one sort.
ROLES, ALIKE = {LEARNER: 0.45, PAST_SELF: 0.4, SCRIPT: 0.15}, 0.7
# The weight of real outcomes beside the critic's values. They correct its bias, at the price of noise.
CORRECTION = 0.5
PAST_SELVES, REPORTS, WARM_UP_BATCHES, MEASURED_BATCHES = 40, 8, 10, 3


class Trainer:
    """A policy, its critic, and the rivals that it has to beat."""

    def __init__(self, kind: str, rival: Net) -> None:
        self._modes, self._rival, self._dice = MODES[kind], rival, np.random.default_rng()
        seen, after = widths(self._modes[0][0])
        self.policy = Pupil(Net(seen, *POLICY[kind], 3), self._policy_loss)
        self._critic = Pupil(
            Net(after, *CRITIC, 1), lambda net, after, worth: (net(after)[:, 0] - worth).square().mean()
        )
        self.past_selves = [copy.deepcopy(self.policy.net)]
        self._temperature = torch.zeros((), device=DEVICE)

    def play(self, margin_weight: float) -> Lessons:
        tables = Tables(self._modes, ROUNDS, self._dice)
        roles = seat_players(tables)
        tables.styles = draw_styles(roles.shape) * (roles == SCRIPT)[..., None]
        pasts = self._rival, self.past_selves[self._dice.integers(len(self.past_selves))]
        weight = torch.full((1,), margin_weight, device=DEVICE)
        return gather(tables, roles, self.policy.net, pasts, self._critic.net, weight)

    def learn(self, lessons: Lessons, rate: float, temperature: float) -> None:
        rows = lessons.counts.nonzero()[:, 0]
        self._temperature.fill_(temperature)
        self._critic.learn((lessons.after, lessons.target), rows, rate)
        self.policy.learn((lessons.seen, lessons.held, lessons.values, lessons.slot, lessons.target), rows, rate)

    def _policy_loss(self, net: Net, *lessons: torch.Tensor) -> torch.Tensor:
        seen, held, values, slot, target = lessons
        logs = net(seen).masked_fill(~held, -1e4).log_softmax(1)
        gain = (logs.exp() * (values - self._temperature * logs)).sum(1)
        surprise, played = target - values.gather(1, slot[:, None])[:, 0], logs.gather(1, slot[:, None])[:, 0]
        return -(gain + CORRECTION * surprise * played * (played > -3)).mean()

    def scores(self) -> str:
        """The bare policy's, against the rival net and against a steady script, on the same deals every time."""
        results = []
        for seats, couples in dict.fromkeys(mode[:2] for mode in self._modes):
            lineups = {"rival": range(0, seats, 2 if couples else seats)}
            lineups |= {"script": lineups["rival"]} | ({"rival, beside it": range(1)} if couples else {})
            for name, ours in lineups.items():
                tables = Tables([(seats, couples, 1), (seats, couples, 0)], MEASURED_BATCHES * ROUNDS, _same_dice())
                if name == "script":
                    tables.styles[:, [seat for seat in range(seats) if seat not in ours]] = STEADY
                results.append(f"{seats} seats, {name}: {score(tables, self.policy.average, self._rival, ours):.1%}")
        return "; ".join(results)


def _same_dice() -> np.random.Generator:
    return np.random.default_rng(0)


def seat_players(tables: Tables) -> torch.Tensor:
    """[table, seat]: the roles. Seat 0 learns, and where its rivals are alike so do its partners."""
    count = len(tables.rows)
    chances = torch.rand(count, MOST_SEATS, device=DEVICE)
    alike = torch.rand(count, 1, device=DEVICE) < ALIKE
    chances = chances[:, :1].where(alike, chances)
    roles = (chances > ROLES[LEARNER]).long() + (chances > 1 - ROLES[SCRIPT])
    roles[:, ::2].masked_fill_(alike & (tables.games[:, COUPLES, None] > 0), LEARNER)
    roles[:, 0] = LEARNER
    return roles


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=MODES, help="duel: two seats; table: three or four, each alone")
    parser.add_argument("folder", type=Path, help="for the weights, which are written at each report")
    parser.add_argument("--rival", type=Path, required=True, help="an earlier policy, to play and be scored against")
    parser.add_argument("--minutes", type=float, default=9)
    ramp: dict[str, Any] = {"type": float, "nargs": 2, "metavar": ("FIRST", "LAST")}
    parser.add_argument("--rate", default=(1.5e-3, 1e-5), help="learning rate", **ramp)
    parser.add_argument("--temperature", default=(0.015, 0.002), help="entropy bonus", **ramp)
    parser.add_argument("--margin", default=(0.2, 0.02), help="reward for points", **ramp)
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    options.folder.mkdir(parents=True, exist_ok=True)
    trainer, started = Trainer(options.kind, Net.load(options.rival)), time.monotonic()
    batches, reports, progress = 0, 0, 0.0
    while progress < 1:
        rate, temperature, margin = (
            float(np.interp(progress, (0, 1), ramp)) for ramp in (options.rate, options.temperature, options.margin)
        )
        batches += 1
        trainer.learn(trainer.play(margin), rate * min(1, batches / WARM_UP_BATCHES), temperature)
        progress = min(1, (time.monotonic() - started) / 60 / options.minutes)
        if progress * PAST_SELVES >= len(trainer.past_selves):
            trainer.past_selves.append(copy.deepcopy(trainer.policy.net))
        if progress * REPORTS >= reports + 1:
            reports = int(progress * REPORTS)
            trainer.policy.average.export(options.folder / f"{options.kind}.npz")
            print(f"{time.monotonic() - started:.0f} s, {batches * ROUNDS:,} rounds; {trainer.scores()}", flush=True)


if __name__ == "__main__":
    main()
