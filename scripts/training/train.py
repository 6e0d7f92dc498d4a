"""Train one of `expert`'s policies by self-play, on one thread. docs/expert.md has the commands."""

import argparse
import copy
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from encoding import observed_width, revealed_width
from nets import Net, Optimiser
from selfplay import LEARNER, PAST_SELF, SCRIPT, Lessons, Mode, gather, measure, side_of_seat_0
from styles import STEADY, draw_styles
from threadpoolctl import threadpool_limits

from briscola_client.env.simulator import Array

# A mode listed twice is played twice as often.
MODES = {
    "duel": [(2, 0, 0), (2, 0, 1), (2, 0, 0)],
    "table": [(3, 0, 1), (4, 0, 1), (4, 0, 0), (3, 0, 0), (4, 0, 1), (4, 0, 0)],
    "couples": [(4, 1, 1), (4, 1, 0)],
    "six": [(6, 1, 1), (6, 1, 0)],
}
# The hidden layers of the policy, and of its critic.
LAYERS = {
    "duel": ((320, 256, 128), (384, 256, 128)),
    "table": ((256, 160, 96), (192, 128, 64)),
    "couples": ((256, 160, 96), (224, 128, 64)),
    "six": ((256, 160, 96), (224, 128, 64)),
}
ROUNDS, BATCH, HEAD_START = 512, 4096, 60_000


class Trainer:
    """A policy, its critic and its past selves: all that a checkpoint holds."""

    def __init__(self, kind: str, start: Path | None) -> None:
        seats = MODES[kind][0][0]
        self.policy = Net(observed_width(seats), *LAYERS[kind][0], 3)
        self.pool = [Net.load(start) if start else copy.deepcopy(self.policy)]
        self.policy.take_over(self.pool[0])
        self.critic = Net(revealed_width(seats), *LAYERS[kind][1], 1)
        self.average = copy.deepcopy(self.policy)
        self.rounds, self.cpu_s = 0, 0.0
        # A new critic would only mislead a trained policy, so the policy waits for it.
        self.head_start = HEAD_START if start else 0
        self.optimisers = Optimiser(self.policy.parameters()), Optimiser(self.critic.parameters())

    def learn(self, lessons: Lessons, rate: float, temperature: float, correction: float) -> None:
        order = torch.randperm(len(lessons.slot))
        # torch compiles a product anew for each size of batch, so a few lessons are dropped to keep the sizes round.
        steps = max(1, round(len(order) / BATCH))
        for rows in order.split(len(order) // steps // 64 * 64)[:steps]:
            seen, held, values, slot, after, target = (part[rows] for part in lessons)
            (self.critic(after)[:, 0] - target).square().mean().backward()
            self.optimisers[1].step(rate)
            if self.rounds < self.head_start:
                continue
            logs = self.policy(seen).masked_fill(~held, -1e4).log_softmax(1)
            gain = (logs.exp() * (values - temperature * logs)).sum(1)
            # What the round really gave corrects the critic's bias, at the price of noise.
            surprise = target - values.gather(1, slot[:, None])[:, 0]
            played = logs.gather(1, slot[:, None])[:, 0]
            gain = gain + correction * surprise * played * (played > -3)
            (-gain).mean().backward()
            self.optimisers[0].step(rate * min(1, self.rounds / (2 * self.head_start + 1)))
        with torch.no_grad():
            for mean, now in zip(self.average.parameters(), self.policy.parameters(), strict=True):
                mean.lerp_(now, max(0.01, 10 * ROUNDS / (self.rounds + 10 * ROUNDS)))


def seat_players(random: np.random.Generator, mode: Mode, scripted_share: float) -> tuple[Array, Array]:
    """Seat 0 learns. The rest are more learners, past selves or scripts, mixed at some tables."""
    odds = [0.7 - scripted_share, 0.3, scripted_share]
    roles = random.choice([LEARNER, PAST_SELF, SCRIPT], (ROUNDS, mode[0]), p=odds)
    alike = random.random(ROUNDS) < 0.7
    roles[alike] = roles[alike, 1:2]
    roles[:, 0] = LEARNER
    roles[alike[:, None] & side_of_seat_0(mode)] = LEARNER
    return roles, draw_styles(random, roles.shape) * (roles == SCRIPT)[..., None]


def save(trainer: Trainer, kind: str, folder: Path) -> None:
    torch.save(trainer, folder / "checkpoint.tmp")
    (folder / "checkpoint.tmp").replace(folder / f"{kind}.pt")
    trainer.average.export(folder / f"{kind}.npz")


def report(trainer: Trainer, kind: str) -> None:
    """Print the policy's scores against the one that it started from or, if it had none, a steady script."""
    rival = trainer.pool[0] if trainer.head_start else STEADY
    modes = MODES[kind][:2] if kind == "table" else MODES[kind][:1]
    scores = [measure(mode, trainer.average, rival, 40_000) for mode in modes]
    print(f"{trainer.cpu_s:.0f} s, {trainer.rounds} rounds:", np.round(scores, 3), flush=True)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=MODES, help="duel: two seats; table: three or four, each alone")
    parser.add_argument("folder", type=Path, help="for the checkpoint (resumed) and the weights")
    parser.add_argument("--minutes", type=float, default=60, help="of CPU time")
    parser.add_argument("--deadline", type=float, default=np.inf, help="minutes by the wall clock, if they end sooner")
    parser.add_argument("--start", type=Path, help="weights, of a net no wider, for a new run to start from")
    parser.add_argument("--scripted", type=float, default=0.3, help="share of scripted rivals")
    parser.add_argument("--correction", type=float, default=0.15, help="weight of real outcomes")
    ramp: dict[str, Any] = {"type": float, "nargs": 2, "metavar": ("FIRST", "LAST")}
    parser.add_argument("--rate", default=(4e-3, 2e-5), help="learning rate", **ramp)
    parser.add_argument("--temperature", default=(0.015, 0.003), help="entropy bonus", **ramp)
    parser.add_argument("--margin", default=(0.3, 0.05), help="reward for points", **ramp)
    return parser.parse_args()


def progress_since(started: float, options: argparse.Namespace) -> float:
    """The part of the run that is over, by whichever clock is nearer its end."""
    return max(time.process_time() / options.minutes, (time.monotonic() - started) / options.deadline) / 60


def main() -> None:
    options = parse_arguments()
    torch.set_num_threads(1)
    threadpool_limits(1)
    torch.set_flush_denormal(True)
    options.folder.mkdir(parents=True, exist_ok=True)
    checkpoint = options.folder / f"{options.kind}.pt"
    resumed = checkpoint.exists()
    trainer = torch.load(checkpoint, weights_only=False) if resumed else Trainer(options.kind, options.start)
    random, started = np.random.default_rng(trainer.rounds), time.monotonic()
    while (progress := progress_since(started, options)) < 1:
        cpu_s = time.process_time()
        rate, temperature, margin = (
            float(np.interp(progress, (0, 1), ramp)) for ramp in (options.rate, options.temperature, options.margin)
        )
        batch = trainer.rounds // ROUNDS
        mode = MODES[options.kind][batch % len(MODES[options.kind])]
        past = trainer.pool[random.integers(len(trainer.pool)) if random.random() < 0.6 else 0]
        roles, styles = seat_players(random, mode, options.scripted)
        lessons = gather(mode, roles, styles, trainer.policy, past, trainer.critic, margin, batch + 1)
        trainer.learn(lessons, rate, temperature, options.correction)
        trainer.rounds += ROUNDS
        trainer.cpu_s += time.process_time() - cpu_s
        if batch % 250 == 125:
            trainer.pool = [trainer.pool[0], *trainer.pool[1:][-22:], copy.deepcopy(trainer.policy)]
        if batch % 100 == 0:
            save(trainer, options.kind, options.folder)
        if batch % 1500 == 1499:
            report(trainer, options.kind)
    save(trainer, options.kind, options.folder)
    report(trainer, options.kind)


if __name__ == "__main__":
    main()
