"""Seeded evenings keep every promise. `python -m scripts.simulate_evening` runs many more."""

import os
import secrets
import subprocess
import sys
from pathlib import Path

import pytest

from briscola_node.service.matches import match
from tests.joined.plan import draw_plan
from tests.joined.world import staged


def story_of(seed):
    with staged(draw_plan(seed), telling=True) as world:
        return world.run().story


@pytest.mark.parametrize("seed", range(36))
def test_an_evening_keeps_every_promise(seed):
    assert any("RECORDS" in line or "did not start" in line for line in story_of(seed))


@pytest.mark.long
@pytest.mark.parametrize("first", range(100, 500, 100))
def test_a_hundred_more_evenings_keep_every_promise(first):
    endings = set()
    for seed in range(first, first + 100):
        with staged(draw_plan(seed)) as world:
            endings.update(world.run().records.tally())
    assert endings >= {"played", "drawn", "resigned", "absent", "abandoned", "replaced"}


def test_a_seed_replays_exactly():
    assert story_of(2) == story_of(2)


@pytest.mark.long
def test_a_seed_replays_exactly_in_another_process():
    command, root = [sys.executable, "-m", "scripts.simulate_evening", "--story", "17"], Path(__file__).parents[2]
    for hashing in ("1", "2"):
        told = subprocess.check_output(command, cwd=root, env={**os.environ, "PYTHONHASHSEED": hashing}, text=True)
        assert told.splitlines()[:-1] == story_of(17)


def test_no_seed_reaches_a_real_deal():
    with staged(draw_plan(0)):
        assert match.secrets is not secrets
    assert match.secrets is secrets
