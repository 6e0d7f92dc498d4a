"""The batch on the fast simulator is the game of the rules library, seen as the environments see it."""

import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from briscola_client import env
from briscola_client.bots import view_of
from briscola_client.env import action_mask, batch, observe
from briscola_client.env.episode import rewards_for
from briscola_client.env.observation import HAND, LEFT_OUT, PASS, WIDE, layout_for, move_for
from briscola_node.game.needs import Signal
from briscola_node.rules import SIGNALS
from tests.modes import EVERY_MODE, dealt, mode_name

# Compiling the simulator takes several seconds.
pytestmark = pytest.mark.long


@pytest.mark.parametrize("rules", EVERY_MODE, ids=mode_name)
def test_every_observation_mask_and_reward_is_the_rules_librarys(rules):
    dice, size, moves = random.Random(0), 60, set()
    rounds = batch(size, rules.seats, rules.couples, rules.name, seed=0, signals=rules.signals)
    deals = (dealt(rules, dice.sample(rules.deck, len(rules.deck)), row % rules.seats) for row in range(size))
    twins, signalled = dict(enumerate(deals)), [[] for _ in range(size)]
    for row, twin in twins.items():
        rounds.deal(row, twin)
    while twins:
        (observations, masks), movers, actions = rounds.observe(), rounds.movers, rounds.random_actions()
        if rules.chiamata:  # Random bids would end nearly every auction at 120.
            actions = np.where(
                np.arange(size) % 3 * masks[:, PASS] * [dice.random() < 0.7 for _ in actions], PASS, actions
            )
        rewards, ended = rounds.step(actions)
        for row, twin in list(twins.items()):
            view = view_of(twin, None, signalled[row])
            assert movers[row] == twin.mover
            assert observations[row].tolist() == observe(view).tolist()
            assert masks[row].tolist() == action_mask(view).tolist()
            moves.add(move := move_for(twin.trump, actions[row], layout_for(rules)))
            assert masks[row, actions[row]]
            if move in SIGNALS:
                signalled[row].append(Signal(twin.mover, move, len(twin.seen) // rules.seats))
            else:
                twin = twins[row] = twin.move(move)
            assert ended[row] == twin.over
            assert rewards[row].tolist() == (rewards_for(twins.pop(row)) if twin.over else [0] * rules.seats)
    assert ({"switch", "draw"} <= moves) == (rules.name == "spanish")
    assert (set(SIGNALS) <= moves) == rules.signals
    assert ({"pass", "bid:2:120", "call:b"} <= moves) == rules.chiamata


@pytest.mark.parametrize("mode", [{"rules": "chiamata"}, {"seats": 6, "signals": True}], ids=str)
def test_a_step_takes_no_action_outside_the_mask(mode):
    rounds = batch(1, seed=0, **mode)
    for _ in range(120):
        for action in (*np.flatnonzero(rounds.observe()[1][0] == 0), -1, WIDE.actions):
            with pytest.raises(ValueError, match="not legal"):
                rounds.step([action])
        rounds.step(rounds.random_actions())


def test_finished_rounds_are_dealt_anew_and_fairly():
    rounds = batch(4000, seats=3, rules="italian", seed=0)
    for _ in range(39):
        _, ended = rounds.step(rounds.random_actions())
    assert ended.all()
    observations, _ = rounds.observe()
    assert np.allclose(np.bincount(rounds.movers) / 4000, 1 / 3, atol=0.03)
    assert np.allclose(observations[:, LEFT_OUT : LEFT_OUT + 4].mean(0), 1 / 4, atol=0.03)
    by_rank = observations[:, HAND : HAND + 40].mean(0).reshape(4, 10).sum(0)
    assert np.allclose(by_rank, np.array([3, *[4] * 9]) * 3 / 39, atol=0.03)


def test_a_seed_fixes_the_deals():
    one, same, other = (batch(8, seed=seed).observe()[0].tolist() for seed in (1, 1, 2))
    assert one == same != other


def test_it_compiles_where_nothing_can_be_written(tmp_path):
    # A file stands where each cache's folder would go, since permissions do not stop root.
    shutil.copytree(Path(env.__file__).parent, tmp_path / "env", ignore=shutil.ignore_patterns("__pycache__"))
    (blocked := tmp_path / "env" / "__pycache__").touch()
    variables = os.environ | dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(blocked))
    script = f"""
import briscola_client
briscola_client.__path__.insert(0, {str(tmp_path)!r})
from briscola_client import env
print(env.__file__.startswith({str(tmp_path)!r}), env.batch(2).random_actions().shape)
"""
    done = subprocess.run([sys.executable, "-c", script], env=variables, capture_output=True, text=True)
    assert done.stdout == "True (2,)\n", done.stderr


def test_a_step_with_one_bad_action_moves_nothing():
    rounds = batch(3, seed=0)
    (before, masks), good = rounds.observe(), rounds.random_actions().tolist()
    for bad in (masks[2].argmin(), -1, 40, 41, 42, 2**32 + good[2]):
        with pytest.raises(ValueError, match="not legal in round 2"):
            rounds.step([*good[:2], bad])
    for bad in (good[:2], np.array(good, float)):
        with pytest.raises(ValueError, match="3 whole numbers"):
            rounds.step(bad)
    assert (rounds.observe()[0] == before).all()
