"""Ana hosts without a seat, and fails in one way or another. Times are the simulator's, not the machine's."""

import pytest

from briscola_node.match.state import State
from tests.node.match.scenes import finish, hosts, outcome, pause, pause_at, play_on, seconds_until
from tests.simulation.plan import Plot

SEATLESS = {"holders": (1, 2, 3), "turn_s": 60, "grace_s": 120}


def three_more_cards(world):
    """How long it takes until every seat has seen three more cards played."""
    seated = world.nodes[1:]
    before = max(len(node.events("played")) for node in seated)
    return seconds_until(world, lambda: all(len(node.events("played")) >= before + 3 for node in seated))


def test_when_the_host_dies_the_next_member_hosts_at_once(stage):
    world = stage(**SEATLESS)
    ana, *seated = world.nodes
    pause_at(world, seat=1)

    ana.crash(float("inf"), noticed_s=0.01)
    play_on(world)

    assert three_more_cards(world) < 0.25
    finish(world)
    assert all(hosts(node) == [("Bo", 2)] and outcome(node)[0] == "played" for node in seated)


def test_a_move_that_the_host_took_to_its_grave_is_made_all_the_same(stage):
    world = stage(**SEATLESS)
    ana, bo, cy, di = world.nodes
    turn = pause_at(world, seat=1)

    world.mute([0], [1, 2, 3])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(State, "is_for_all", False)  # So that Cy's move goes to the host alone.
        play_on(world)
    world.run_for(0.02)
    assert ana.replica.transcript.step == cy.replica.transcript.step == bo.replica.transcript.step + 1
    ana.crash(float("inf"), noticed_s=0.01)

    assert three_more_cards(world) < 0.25
    finish(world)
    assert all(cy.moves[turn.id, 1] in [play.card for play in node.events("played")] for node in (bo, cy, di))


def test_a_frozen_host_is_replaced_and_follows_the_later_term_when_it_thaws(stage):
    world = stage(**SEATLESS)
    ana = world.nodes[0]
    pause_at(world, seat=1)

    world.freeze(0)
    play_on(world)
    assert three_more_cards(world) < 3.5
    pause_at(world, seat=0)
    world.run_for(5)
    ana.thaw()
    world.run_for(2)
    play_on(world)

    finish(world)
    assert all(hosts(node) == [("Bo", 2)] and outcome(node)[0] == "played" for node in world.nodes)


def test_a_host_that_is_cut_off_is_replaced_and_catches_up_when_the_cut_heals(stage):
    world = stage(**SEATLESS)
    pause_at(world, seat=1)

    world.cut([0], [1, 2, 3], lasting_s=10)
    play_on(world)
    assert three_more_cards(world) < 3.5
    pause_at(world, seat=0)
    world.run_for(12)
    play_on(world)

    finish(world)
    assert all(hosts(node) == [("Bo", 2)] and outcome(node)[0] == "played" for node in world.nodes)


def test_a_seat_that_was_cut_off_does_not_come_back_as_host(stage):
    world = stage(**SEATLESS)
    pause_at(world, seat=0)

    world.cut([2], [0, 1, 3], lasting_s=10)
    world.run_for(12)
    play_on(world)

    finish(world)
    assert not any(hosts(node) for node in world.nodes)


def test_a_host_that_sits_on_one_seats_moves_is_voted_out(stage):
    world = stage(**SEATLESS, plots=(Plot(0, "censored move", from_step=12),))

    finish(world)

    assert all(hosts(node) == [("Bo", 2)] and outcome(node)[0] == "played" for node in world.honest)
    assert world.now < 6


def test_the_office_passes_over_a_dead_member_to_the_next(stage):
    world = stage(**SEATLESS)
    ana, bo, cy, di = world.nodes
    pause_at(world, seat=1)

    ana.crash(float("inf"))
    bo.crash()
    world.run_for(6)
    assert hosts(cy)[-1][0] == hosts(di)[-1][0] == "Cy"
    bo.restart()
    play_on(world)

    finish(world)
    assert hosts(bo)[-1] == hosts(cy)[-1]
    assert outcome(bo) == outcome(cy) == outcome(di)


def test_a_seat_that_cannot_reach_the_host_plays_through_the_others(stage):
    world = stage(**SEATLESS)
    pause_at(world, seat=1)

    world.cut([0], [2])
    play_on(world)

    finish(world)
    assert all(outcome(node)[0] == "played" and not node.events("away") for node in world.nodes)


@pytest.mark.parametrize("holders", [(0, 1), (1, 2), (0, 1, 2, 3)])
def test_a_table_that_idles_for_minutes_holds_no_election(stage, holders):
    world = stage(holders=holders, turn_s=0, tick_s=0.3)
    pause(world, lambda turn: True)

    world.run_for(120)

    assert not any(hosts(node) or node.events("away") or node.verdict for node in world.nodes)
