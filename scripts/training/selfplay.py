"""Play a batch of rounds in step, and turn them into lessons for the policy and the critic.

The critic sees every hand and values the position just after a card is laid, before any draw.
Each decision thus gets a value for all three cards, free of the luck of that draw.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from encoding import HABITS, note, observe, observed_width, reveal, revealed_width
from endings import finish, reward
from nets import PRECISION
from styles import SCRIPTED, scripted_slot

from briscola_client.env.simulator import HANDS, MOVER, PLAYED, SEATS, STOCK, Array, compiled, deal, draw, lay, share

Mode = tuple[int, int, int]  # Seats, couples, spanish.
Model = Callable[[torch.Tensor], torch.Tensor]

LEARNER, PAST_SELF, SCRIPT = range(3)
EXPLORATION = 0.02
TRACE = 0.7


class Lessons(NamedTuple):
    seen: torch.Tensor  # the policy's input
    held: torch.Tensor  # which slots hold a card
    values: torch.Tensor  # the critic's value of each slot
    slot: torch.Tensor  # the slot that was played
    after: torch.Tensor  # the critic's input once it was played
    target: torch.Tensor  # what that position turned out to be worth


@compiled
def observe_movers(games: Array, habits: Array, rows: Array) -> tuple[Array, Array]:
    seen = np.zeros((len(rows), observed_width(games[0, SEATS])), np.float32)
    held = np.empty((len(rows), 3), np.bool_)
    unseen = np.empty(4, np.int64)
    for i, row in enumerate(rows):
        seat = games[row, MOVER]
        observe(games[row], habits[row], seat, unseen, seen[i])
        for slot in range(3):
            held[i, slot] = games[row, HANDS + 3 * seat + slot] >= 0
    return seen, held


@compiled
def look_ahead(games: Array, habits: Array, styles: Array, rows: Array, margin_weight: float, after: Array) -> Array:
    """Fill `after` with the critic's inputs; return the exact values, NaN where there is none."""
    width = observed_width(games[0, SEATS])
    exact = np.full((len(rows), 3), np.nan, np.float32)
    unseen, game = np.empty(4, np.int64), games[0].copy()
    for i, row in enumerate(rows):
        seat = games[row, MOVER]
        after[i] = 0
        for slot in range(3):
            if games[row, HANDS + 3 * seat + slot] < 0:
                continue
            for column in range(len(game)):
                game[column] = games[row, column]
            lay(game, slot)
            observe(game, habits[row], seat, unseen, after[i, slot])
            reveal(game, styles[row], seat, unseen, after[i, slot, width:])
            if game[SEATS] == 2 and game[STOCK] == 2 and game[PLAYED] == 0:
                draw(game)
                finish(game)
                exact[i, slot] = reward(game, seat, margin_weight)
    return exact


@compiled
def advance(games: Array, habits: Array, styles: Array, slots: Array) -> None:
    for row, game in enumerate(games):
        style = styles[row, game[MOVER]]
        slot = scripted_slot(game, style) if style[SCRIPTED] else slots[row]
        note(game, habits[row], game[HANDS + 3 * game[MOVER] + slot])
        lay(game, slot)
        draw(game)


@compiled
def settle(games: Array, margin_weight: float) -> tuple[Array, Array]:
    rewards, shares = np.zeros((2, len(games), games[0, SEATS]), np.float32)
    for row, game in enumerate(games):
        finish(game)
        for seat in range(game[SEATS]):
            rewards[row, seat] = reward(game, seat, margin_weight)
            shares[row, seat] = share(game, seat)
    return rewards, shares


def side_of_seat_0(mode: Mode) -> Array:
    """For each seat, whether it is on that side."""
    seats, couples, _ = mode
    return np.arange(seats) % (2 if couples else seats) == 0


def decisions(games: Array) -> int:
    """How many cards are played in each round before `finish` can take over."""
    return games[0, STOCK] + (0 if games[0, SEATS] == 2 else 2 * games[0, SEATS])


def consult(policy: Model, games: Array, habits: Array, rows: Array) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    seen, held = observe_movers(games, habits, rows)
    seen, held = torch.from_numpy(seen).to(PRECISION), torch.from_numpy(held)
    return seen, held, policy(seen).masked_fill(~held, -1e9).softmax(1)


def sample(odds: torch.Tensor) -> torch.Tensor:
    return (odds / torch.empty_like(odds).exponential_().clamp_min(1e-9)).argmax(1)


@torch.no_grad()
def gather(
    mode: Mode, roles: Array, styles: Array, policy: Model, past: Model, critic: Model, margin_weight: float, seed: int
) -> Lessons:
    """Play one round for each row of `roles`, which says who sits in each seat."""
    games = deal(len(roles), *mode, np.random.default_rng(seed))
    habits, every = np.zeros((len(games), mode[0], HABITS), np.float32), np.arange(len(games))
    buffer = np.empty((len(games), 3, revealed_width(mode[0])), np.float32)
    slots, steps = np.zeros(len(games), np.int64), []
    for _ in range(decisions(games)):
        role = roles[every, games[:, MOVER]]
        if len(rows := np.flatnonzero(role == PAST_SELF)):
            slots[rows] = sample(consult(past, games, habits, rows)[2])
        rows = np.flatnonzero(role == LEARNER)
        seen, held, odds = consult(policy, games, habits, rows)
        tried = (1 - EXPLORATION) * odds + EXPLORATION * held / held.sum(1, keepdim=True)
        slots[rows] = slot = sample(tried)
        exact = torch.from_numpy(look_ahead(games, habits, styles, rows, margin_weight, buffer))
        after = torch.from_numpy(buffer[: len(rows)]).to(PRECISION)
        values = critic(after.flatten(0, 1)).view(-1, 3).where(exact.isnan(), exact)
        played = torch.arange(len(rows)), slot
        trace = TRACE * (odds / tried)[played].clamp_max(1)
        step = [seen, held, values, slot, after[played]]
        steps.append((step, (rows, games[rows, MOVER]), (odds * values).sum(1), trace))
        advance(games, habits, styles, slots)
    ahead = settle(games, margin_weight)[0]
    for step, seats, expected, trace in reversed(steps):
        step.append(torch.from_numpy(ahead[seats]))
        lesson = Lessons(*step)
        surprise = lesson.target - lesson.values.gather(1, lesson.slot[:, None])[:, 0]
        ahead[seats] = expected + trace * surprise
    return Lessons(*map(torch.cat, zip(*(step for step, *_ in steps), strict=True)))


@torch.no_grad()
def measure(mode: Mode, policy: Model, rival: Model | Array, count: int) -> float:
    """Seat 0's score with the policy's best cards against `rival`, a policy or a style."""
    games = deal(count, *mode, np.random.default_rng(0))
    habits = np.zeros((count, mode[0], HABITS), np.float32)
    styles, slots = np.zeros((count, mode[0], 5), np.float32), np.zeros(count, np.int64)
    ours = side_of_seat_0(mode)
    players = [(policy, ours)]
    if isinstance(rival, np.ndarray):
        styles[:, ~ours] = rival
    else:
        players.append((rival, ~ours))
    for _ in range(decisions(games)):
        for player, seats in players:
            rows = np.flatnonzero(seats[games[:, MOVER]])
            slots[rows] = consult(player, games, habits, rows)[2].argmax(1)
        advance(games, habits, styles, slots)
    return float(settle(games, 0.0)[1][:, 0].mean())
