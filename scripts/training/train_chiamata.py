"""Train Chiamata's small policy by self-play, then fit a caller's chances to it. It needs only numpy."""

import argparse
import time
from pathlib import Path

import numpy as np
from learner import Learner, export, fit_logistic

from briscola_client.bots.expert.cards import BIT, BITS, Array, by_suit
from briscola_client.bots.expert.chiamata.calls import call_columns, hand_columns
from briscola_client.bots.expert.chiamata.rounds import HAND, SEATS, Rounds
from briscola_client.bots.expert.chiamata.styles import KIND, KINDS, likings, observe, play_out
from briscola_client.bots.expert.net import Layers, softmax

HIDDEN = 64
# Each deal is played several times, and a card is judged by how its round did beside the others of that deal.
DEALS, REPEATS = 96, 6
RATE, STEPS = 6e-3, 2
ENTROPY = 0.3  # In points. It keeps the policy trying other cards.
PLAIN_SHARE = 0.2
# Roughly what each trump is worth to a caller, the Two first. It only picks the callers to learn from.
TRUMP_WORTH = np.array([2, 2, 2, 2, 2, 2.3, 2.6, 3, 4, 5])


def contracts(count: int, boldness: float, alone_share: float, dice: np.random.Generator) -> Rounds:
    """New rounds, each called by a seat with a good suit; with more `boldness`, by a less good one."""
    rows, hands = np.arange(count), dice.permuted(np.tile(np.arange(40), (count, 1)), axis=1).reshape(-1, SEATS, HAND)
    held = BITS[by_suit(BIT[hands].sum(2))]
    worth = held @ TRUMP_WORTH + boldness * dice.gumbel(size=(count, SEATS, 4))
    caller, suit = np.divmod(worth.reshape(count, -1).argmax(1), 4)
    # It calls the strongest card that it lacks, of those that the auction has left; or at times one of its own.
    fits = held[rows, caller, suit] == (dice.random(count) < alone_share)[:, None]
    left = np.arange(10) <= 9 - (10 * dice.random(count) ** 2).astype(int)[:, None]
    called = (fits * (1 + left * (1 + np.arange(10)))).argmax(1)
    return Rounds.called_for((hands - 10 * suit[:, None, None]) % 40, caller, called, np.zeros(count, int))


def practise(learner: Learner, rate: float, dice: np.random.Generator) -> None:
    rounds = contracts(DEALS, 0.7, 0.01, dice)
    rounds.plain = dice.random(rounds.plain.shape) < PLAIN_SHARE
    rounds = rounds.take(rounds.rows.repeat(REPEATS))
    rows, steps = rounds.rows, []
    while rounds.count < SEATS * (HAND - 1):
        held, inputs = rounds.held(), observe(rounds)
        kinds = KIND[rounds.best[:, None], held]
        liked = likings(rounds, inputs, learner.latest())[rows[:, None], kinds]
        slots = (liked - np.log(dice.standard_exponential(liked.shape, np.float32) + 1e-12)).argmax(1)
        sign = np.where(rounds.with_caller(rounds.mover), 1, -1) * ~rounds.plain[rows, rounds.mover]
        steps.append((inputs, kinds, slots, sign, rows))
        rounds.play(held[rows, slots])
    play_out(rounds)
    taken = rounds.taken().reshape(DEALS, REPEATS)
    gain = (taken - taken.mean(1, keepdims=True)).ravel()
    inputs, kinds, slots, signs, origins = map(np.concatenate, zip(*steps, strict=True))
    for part in np.array_split(dice.permutation(np.flatnonzero(signs)), STEPS):
        places = np.arange(len(part))[:, None] * (KINDS + 1) + kinds[part]
        odds = softmax(np.pad(learner.forward(inputs[part]), ((0, 0), (0, 1)), constant_values=-1e4).take(places))
        logs = np.log(odds + 1e-12)
        slope = (odds - (np.arange(HAND) == slots[part, None])) * (signs[part] * gain[origins[part]])[:, None]
        slope += ENTROPY * odds * (logs - (odds * logs).sum(1, keepdims=True))
        by_kind = np.bincount(places.ravel(), slope.ravel(), len(part) * (KINDS + 1)).reshape(len(part), -1)
        learner.step(by_kind[:, :KINDS].astype(np.float32), rate)


def lead_over_rules_of_thumb(policy: Layers) -> float:
    """The points that the callers' side gains when the net plays its cards."""
    deals, taken = contracts(3000, 0.7, 0, np.random.default_rng(1)), []
    for by_net in (True, False):
        rounds = deals.take(deals.rows)
        rounds.plain = ~np.column_stack([rounds.with_caller(seat) & by_net for seat in range(SEATS)])
        play_out(rounds, policy)
        taken.append(rounds.taken().mean())
    return float(taken[0] - taken[1])


def fit_calls(policy: Layers, alone_share: float, dice: np.random.Generator) -> Array:
    """The weights of a logistic model of whether a caller keeps its promise."""
    rounds = contracts(40_000, 1.2, alone_share, dice)
    suits = by_suit(BIT[rounds.hands[rounds.rows, rounds.caller]].sum(1))
    promised = 61 + (dice.random(len(suits)) < 0.3) * dice.integers(25, size=len(suits))
    hands = hand_columns(suits[:, 0], BITS[suits[:, 1:]].sum(1), rounds.caller)
    columns = np.hstack([hands, call_columns(rounds.called, promised)])
    play_out(rounds, policy)
    return fit_logistic(columns, rounds.taken() >= promised)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the weights")
    parser.add_argument("--rounds", type=int, default=600_000)
    options, dice = parser.parse_args(), np.random.default_rng(0)
    learner = Learner((observe(contracts(1, 0, 0, dice)).shape[1], HIDDEN, KINDS), dice)
    batches = options.rounds // (DEALS * REPEATS)
    for batch in range(batches):
        practise(learner, RATE * (1 - batch / batches), dice)
        if (batch + 1) % 200 == 0:
            lead = lead_over_rules_of_thumb(learner.latest())
            print(f"{time.process_time():.0f} s, {(batch + 1) * DEALS * REPEATS} rounds: {lead:+.1f}", flush=True)
    options.folder.mkdir(parents=True, exist_ok=True)
    export(learner.latest(), options.folder / "chiamata.npz")
    calls = np.column_stack([fit_calls(learner.latest(), alone_share, dice) for alone_share in (0, 1)])
    export([(calls, np.zeros(2))], options.folder / "calls.npz")


if __name__ == "__main__":
    main()
