"""A node works ahead and recalls its own passes. That must spare work, and cost no secret and no check."""

import pytest

from briscola_node.deal.group import Group
from tests.node.match.scenes import finish, outcome, pause_at, play_on
from tests.simulation.referee import seeds_of


@pytest.fixture
def passes(monkeypatch):
    """One entry for each pass that any node really works out."""
    made, lock_each = [], Group.lock_each
    monkeypatch.setattr(Group, "lock_each", lambda *args: made.append(args[1:]) or lock_each(*args))
    return made


@pytest.mark.parametrize("holders", [(0, 1), (0, 1, 2, 3), (0, 1, 0, 1), (1, 2)], ids=str)
def test_each_node_works_out_each_pass_exactly_once(stage, passes, holders):
    world = stage(holders=holders, rounds=2, real=True, turn_s=0, tick_s=0.1)

    world.run_until(lambda: all(node.events("round_ended") for node in world.nodes))

    deck = world.nodes[0].replica.transcript.state.deal.deck
    assert not deck.published, "the second round has not been dealt"
    first_round = [made for made in passes if passes.count(made) > 1]
    assert len(first_round) == len(world.nodes) * (2 * len(holders) - 1)
    assert {passes.count(made) for made in first_round} == {len(world.nodes)}


def test_the_next_rounds_first_shuffle_is_made_during_play(stage, passes):
    world = stage(rounds=2, real=True, turn_s=0)
    pause_at(world, seat=0)
    world.run_for(1)
    *dealt, ahead = passes
    transcript = world.nodes[0].replica.transcript

    play_on(world)
    world.run_until(lambda: transcript.state.round_number == 2 and len(transcript.state.deal.deck.passes) > 1)

    assert len(dealt) == 3
    assert passes.count(ahead) == 1
    assert transcript.state.deal.deck.passes[1].points == tuple(map(world.group.lock, *ahead))


def test_a_seed_drawn_ahead_stays_in_memory_until_its_round_and_serves_only_that(stage):
    world = stage(rounds=3, turn_s=0, tick_s=0.1)
    pause_at(world, seat=0)
    world.run_for(1)
    ana = world.nodes[0]
    spare = ana.replica.local.seats[0].secrets.spare_seed

    assert spare not in b"".join(entry.SerializeToString() for entry in ana.journal)
    assert spare not in b"".join(data for data, _, _ in ana.lives[-1].sent)

    play_on(world)
    finish(world)
    seeds = seeds_of(world, 0)
    assert seeds[2] == spare
    assert len(set(seeds.values())) == len(seeds) >= 3


def test_a_resignation_reveals_the_seed_of_the_round_in_play(stage):
    world = stage(rounds=2, turn_s=0)
    pause_at(world, seat=0)
    world.run_for(1)
    spare = world.nodes[0].replica.local.seats[0].secrets.spare_seed

    world.move(0, "resign")
    finish(world)

    assert outcome(world.nodes[1]) == ("resigned", (0,), (1,))
    assert spare not in world.nodes[1].record


def test_a_restart_loses_the_seed_drawn_ahead_and_nothing_else(stage):
    world = stage(rounds=2, turn_s=0, grace_s=30)
    pause_at(world, seat=1)
    world.run_for(1)
    spare = world.nodes[0].replica.local.seats[0].secrets.spare_seed

    world.nodes[0].crash(down_s=1)
    world.run_for(4)
    play_on(world)
    finish(world)

    assert spare not in (b"", seeds_of(world, 0)[2])
    assert outcome(world.nodes[0])[0] == "played"
