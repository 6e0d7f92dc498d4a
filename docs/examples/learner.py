"""A small agent that learns to beat `random`, and is a bot as it stands.

    python learner.py                    # train it, and save learner.npz beside this file
    briscola arena learner.py random
    briscola play --bot learner.py

It is one matrix, from the cards on the table to a score for each action, trained by REINFORCE. It reads nothing
else of its observation, so there is plenty to improve. Only training needs the `env` extra.
"""

import argparse
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from briscola_client.env import ACTIONS, as_bot, batch
from briscola_client.env.observation import POINTS, SEEN, TRICK

Floats = NDArray[np.float32]

WEIGHTS = Path(__file__).with_suffix(".npz")
ROUNDS, RATE, DISCOUNT = 256, 2.0, 0.7


@cache
def trained() -> Floats:
    with np.load(WEIGHTS) as saved:
        return np.asarray(saved["weights"])


def features(observations: Floats) -> Floats:
    """Which cards are on the table, whoever played them, and a constant."""
    on_table = observations[:, TRICK:SEEN].reshape(-1, 4, 40).sum(1)
    return np.column_stack([on_table, np.full(len(on_table), 0.3, np.float32)])


def best_action(observation: Floats, mask: NDArray[np.int8]) -> int:
    return int(np.where(mask, features(observation[None]) @ trained(), -np.inf).argmax())


choose = as_bot(best_action)


def lead(observations: Floats, movers: NDArray[np.int64]) -> Floats:
    """By how much seat 0 is ahead in each round."""
    ahead = observations[:, POINTS] - observations[:, POINTS + 1]
    return np.where(movers == 0, ahead, -ahead)


def slope(weights: Floats, dice: np.random.Generator) -> tuple[Floats, float]:
    """Play rounds from seat 0 against random moves: the change that wins more points, and the mean reward."""
    rounds = batch(ROUNDS, seed=int(dice.integers(2**32)))
    playing, results = np.ones(ROUNDS, bool), np.zeros(ROUNDS, np.float32)
    steps = []
    observations, masks = rounds.observe()
    while playing.any():
        ours, actions = np.flatnonzero(playing & (rounds.movers == 0)), rounds.random_actions()
        seen, before = features(observations[ours]), lead(observations, rounds.movers)
        scores = np.where(masks[ours], seen @ weights, -np.inf)
        odds = np.exp(scores - scores.max(1, keepdims=True))
        odds /= odds.sum(1, keepdims=True)
        actions[ours] = (scores + dice.gumbel(size=scores.shape)).argmax(1)  # A draw by those odds.
        rewards, ended = rounds.step(actions)
        results += playing * rewards[:, 0]
        playing &= ~ended
        observations, masks = rounds.observe()
        gain = playing * (lead(observations, rounds.movers) - before)
        steps.append((ours, seen, np.eye(ACTIONS, dtype=np.float32)[actions[ours]] - odds, gain))
    # A win says little about any one of twenty moves. The points of the next few tricks teach far sooner.
    change, to_come = np.zeros_like(weights), np.zeros(ROUNDS, np.float32)
    for ours, seen, surprise, gain in reversed(steps):
        to_come = gain + DISCOUNT * to_come
        change += seen.T @ (surprise * (to_come - to_come.mean())[ours, None])
    return change, float(results.mean())


def train(updates: int) -> None:
    dice = np.random.default_rng(0)
    weights = np.zeros((41, ACTIONS), np.float32)
    for update in range(1, updates + 1):
        change, reward = slope(weights, dice)
        weights += RATE * change
        if update % 50 == 0:
            print(f"{update * ROUNDS} rounds: it wins {(reward + 1) / 2:.0%}")
    np.savez(WEIGHTS, weights=weights)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Train the agent.")
    parser.add_argument("--updates", type=int, default=200, help=f"of {ROUNDS} rounds each")
    train(parser.parse_args().updates)
