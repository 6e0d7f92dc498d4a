"""Play a batch of rounds in step, and turn them into lessons for the policy and the critic.

The critic sees every hand and values the position just after a card is laid, before any draw.
Each decision thus gets a value for all three cards, free of the luck of that draw.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from nets import Net
from tables import Tables

LEARNER, PAST_SELF, SCRIPT = range(3)
EXPLORATION = 0.02
TRACE = 0.7


class Lessons(NamedTuple):
    counts: torch.Tensor  # whether the learner made this decision
    seen: torch.Tensor  # the policy's input
    held: torch.Tensor  # which slots hold a card
    values: torch.Tensor  # the critic's value of each slot
    slot: torch.Tensor  # the slot that was played
    after: torch.Tensor  # the critic's input once it was played
    target: torch.Tensor  # what that position turned out to be worth


def odds_from(logits: torch.Tensor, held: torch.Tensor) -> torch.Tensor:
    return logits.masked_fill(~held, -1e9).softmax(1)


def sample(odds: torch.Tensor) -> torch.Tensor:
    return (odds / torch.empty_like(odds).exponential_().clamp_min(1e-9)).argmax(1)


@torch.no_grad()
def gather(
    tables: Tables, roles: torch.Tensor, policy: Net, pasts: Sequence[Net], critic: Net, margin_weight: torch.Tensor
) -> Lessons:
    """Play the rounds out. `roles` says who sits in each seat, and the `pasts` share the tables equally."""
    rows, steps = tables.rows, []
    for _ in range(tables.plays):
        movers, (seen, held) = tables.movers(), tables.observe()
        counts = (roles[rows, movers] == LEARNER) & held[:, 0]
        earlier = torch.cat([past(part) for past, part in zip(pasts, seen.chunk(len(pasts)), strict=True)])
        odds = odds_from(policy(seen).where(counts[:, None], earlier), held)
        tried = odds + EXPLORATION * counts[:, None] * (held / held.sum(1, keepdim=True).clamp_min(1) - odds)
        slot = sample(tried)
        after, exact = tables.look_ahead(margin_weight)
        values = critic(after)[:, 0].where(exact.isnan(), exact).view(-1, 3)
        trace = TRACE * (odds / tried)[rows, slot].clamp_max(1)
        step = [counts, seen, held, values, slot, after[3 * rows + slot]]
        steps.append((step, movers, (odds * values).sum(1), values[rows, slot], trace))
        tables.lay(slot)
        tables.draw()
    ahead = tables.settle(margin_weight)[0]
    for step, movers, expected, value, trace in reversed(steps):
        step.append(target := ahead[rows, movers])
        ahead[rows, movers] = (expected + trace * (target - value)).where(Lessons(*step).counts, target)
    return Lessons(*map(torch.cat, zip(*(step for step, *_ in steps), strict=True)))


@torch.no_grad()
def score(tables: Tables, policy: Net, rival: Net, seats: Sequence[int]) -> float:
    """Seat 0's share of the wins, where `policy` has the given seats. Each net plays the card that it likes best."""
    ours = torch.tensor(seats, device=tables.rows.device)
    for _ in range(tables.plays):
        seen, held = tables.observe()
        is_ours = (tables.movers()[:, None] == ours).any(1, keepdim=True)
        tables.lay(odds_from(policy(seen).where(is_ours, rival(seen)), held).argmax(1))
        tables.draw()
    return float(tables.shares()[:, 0].mean())
