"""Accidents that must cost an honest player nothing, under the default clocks."""

import math

import pytest

from briscola.v1.transcript_pb2 import Action
from briscola_node.deal.dealing import Phase
from tests.node.match.scenes import explained, finish, outcome, pause_at, play_on
from tests.simulation.plan import Plot

DEFAULTS = {"turn_s": 60, "grace_s": 120, "tick_s": 0.9}


def lose_last_action(node):
    """Cut the journal off before the node's last own action."""
    actions = [(place, Action.FromString(e.action.payload)) for place, e in enumerate(node.journal) if e.action.payload]
    last = max(place for place, action in actions if action.seat in node.seats)
    node.disk.lose_tail(len(node.journal) - last)


def play_and_forget(world, seat):
    """The seat plays a card, and its node crashes with a journal that lacks it. It would now play another."""
    turn, node = pause_at(world, seat), world.holder(seat)
    world.move(seat, turn.legal[0], turn.id)
    world.run_for(0.05)
    node.crash(noticed_s=0.01)
    lose_last_action(node)
    world.decide = lambda turn: turn.legal[-1]
    world.paused[0].clear()
    return turn


def held_up_by(node):
    return [list(event.nodes) for event in node.events("held_up")]


@pytest.mark.parametrize("couples", [False, True])
def test_a_short_restart_forfeits_nothing_while_another_seat_is_gone(stage, couples):
    world = stage(holders=(0, 1, 2, 3), couples=couples, **DEFAULTS)
    ana, bo, cy, di = world.nodes
    pause_at(world, seat=2)

    cy.crash(math.inf, noticed_s=0.01)
    world.run_for(115)
    di.crash(6, noticed_s=0.01)

    finish(world)
    assert outcome(ana) == outcome(bo) == outcome(di)
    assert outcome(di)[:2] == ("absent", (2,))


def test_one_of_three_seats_is_still_found_absent_when_a_second_restarts_as_its_time_ends(stage):
    world = stage(holders=(0, 1, 2), **DEFAULTS)
    ana, bo, cy = world.nodes
    pause_at(world, seat=2)

    cy.crash(math.inf, noticed_s=0.01)
    world.run_for(115)
    bo.crash(30, noticed_s=0.01)

    finish(world)
    assert outcome(ana) == outcome(bo)
    assert outcome(ana)[:2] == ("absent", (2,))


def test_a_node_that_has_restarted_cannot_tell_that_the_other_was_not_back_meanwhile(stage):
    world = stage(**DEFAULTS)
    ana, bo = world.nodes
    pause_at(world, seat=1)

    bo.crash(math.inf)
    world.run_for(60)
    ana.crash(6)

    finish(world)
    assert outcome(ana) == ("abandoned", (), ())


def test_a_second_restart_does_not_make_a_long_absence_look_short(stage):
    world = stage(**DEFAULTS)
    ana, bo = world.nodes
    pause_at(world, seat=0)
    bo.crash(400)
    play_on(world)
    world.run_for(410)
    assert ana.gone

    bo.crash(6)

    finish(world)
    assert outcome(bo) == ("abandoned", (), ())


def test_two_nodes_that_were_each_cut_off_do_not_count_that_time_against_a_third(stage):
    world = stage(holders=(0, 1, 2, 3), **DEFAULTS)
    pause_at(world, seat=1)

    world.cut([0], [1, 2, 3], 50)
    world.cut([3], [0, 1, 2], 50)
    world.run_for(45)
    world.crash(1, 110)
    play_on(world)

    finish(world)
    assert {outcome(node)[0] for node in world.nodes} == {"played"}


@pytest.mark.parametrize("outage", ["cut", "crash"])
def test_a_node_that_has_ended_stays_for_one_that_lacks_the_last_seed(stage, outage):
    world = stage(**DEFAULTS)
    world.run_until(lambda: any(node.verdict for node in world.nodes))
    ended, other = sorted(world.nodes, key=lambda node: not node.verdict)

    world.cut([0], [1], 100) if outage == "cut" else other.crash(100)
    world.run_for(99)
    assert ended.up and not other.verdict

    finish(world)
    world.run_for(2)
    assert outcome(ended) == outcome(other)
    assert ended.gone and other.gone


def test_nobody_stays_for_a_seat_that_was_found_absent_or_for_a_dead_host_without_a_seat(stage):
    world = stage(holders=(1, 2, 3), **DEFAULTS)
    pause_at(world, seat=2)
    world.crash(0, math.inf)
    world.crash(3, math.inf)

    finish(world)
    world.run_for(2)

    assert all(node.gone for node in world.nodes)


def test_nodes_that_reach_each_other_only_through_the_host_do_not_stay_for_each_other(stage):
    world = stage(holders=(0, 1, 2), **DEFAULTS)
    world.cut([1], [2])

    world.run_until(lambda: all(node.gone for node in world.nodes), within_s=10)

    assert {outcome(node)[0] for node in world.nodes} == {"played"}


def test_a_cut_just_after_signing_the_charter_only_delays_the_match(stage):
    world = stage(holders=(0, 1, 2, 3), couples=True, **DEFAULTS)
    ana, *_, di = world.nodes
    world.run_until(lambda: 3 in ana.replica.transcript.endorsements)
    assert not di.replica.started

    world.cut([3], [0, 1, 2], 100)

    finish(world)
    assert {outcome(node)[0] for node in world.nodes} == {"played"}
    assert held_up_by(di)[0] == ["Bo", "Cy"] and held_up_by(di)[-1] == []


def test_a_resignation_before_the_charter_is_signed_waits_for_it(stage):
    world = stage()
    assert not world.nodes[0].replica.started

    world.move(0, "resign")

    finish(world)
    assert outcome(world.nodes[1]) == ("resigned", (0,), (1,))


@pytest.mark.parametrize("holders", [(0, 1), (0, 1, 2)], ids=str)
def test_a_journal_that_is_behind_signs_nothing_while_the_member_that_holds_the_move_sleeps(stage, holders):
    world = stage(holders=holders, **DEFAULTS)
    ana, bo, *_ = world.nodes
    world.network.loses = lambda a, b, envelope: b == 2 and bool(world.paused[0])
    world.paused = [], None
    turn = play_and_forget(world, seat=1)
    world.freeze(0, 100)
    world.network.loses = None

    bo.restart()
    world.run_for(99)
    assert not bo.events("turn")
    assert held_up_by(bo)[-1] == ["Ana"]

    world.run_until(lambda: not held_up_by(bo)[-1])
    assert bo.events("played")[len(turn.seen) + len(turn.trick)].card == turn.legal[0]
    assert not ana.replica.evidence.stopping


def test_a_journal_that_is_behind_gives_up_unsigned_if_nobody_ever_answers(stage):
    world = stage(**DEFAULTS)
    ana, bo = world.nodes
    play_and_forget(world, seat=1)
    ana.crash(math.inf)

    bo.restart()
    held = len(bo.replica.transcript)
    world.run_until(lambda: bo.verdict)

    assert (outcome(bo), len(bo.replica.transcript)) == (("abandoned", (), ()), held)


def test_a_journal_that_is_behind_answers_no_stop_before_it_has_caught_up(stage):
    world = stage(holders=(0, 1, 2), **DEFAULTS)
    _, bo, cy = world.nodes
    play_and_forget(world, seat=1)
    world.move(0, "resign")
    world.run_for(1)

    bo.restart()
    world.run_until(lambda: cy.verdict)

    assert outcome(cy)[:2] == ("resigned", (0,)), explained(cy)


def test_a_journal_that_is_behind_resigns_only_once_it_has_caught_up(stage):
    world = stage(**DEFAULTS)
    ana, bo = world.nodes
    play_and_forget(world, seat=1)

    bo.restart()
    world.move(1, "resign")
    world.run_until(lambda: ana.verdict)

    assert outcome(ana) == ("resigned", (1,), (0,)), explained(ana)


def test_a_lost_seed_halts_the_node_even_while_the_commit_step_is_open(stage):
    world = stage(holders=(0, 1, 2), rounds=3, grace_s=30)
    ana, bo, cy = world.nodes
    world.run_until(lambda: cy.replica.transcript.state.phase is Phase.REVEAL and 2 in cy.replica.transcript.open)
    world.freeze(2, timing_out=False)  # Cy has sent its seed, and is slow to commit to round 2.
    world.run_until(lambda: ana.replica.transcript.state.round_number == 2 and 1 in ana.replica.transcript.open)

    bo.crash()
    del bo.journal[max(place for place, entry in enumerate(bo.journal) if entry.HasField("seed")) :]
    bo.restart()
    world.run_for(4)

    assert bo.halt.keep and not ana.replica.evidence.stopping


def test_a_restart_does_not_wait_for_a_host_that_died_earlier(stage):
    world = stage(holders=(1, 2), **DEFAULTS)
    ana, bo, _ = world.nodes
    pause_at(world, seat=0)
    ana.crash(math.inf, noticed_s=0.01)
    play_on(world)
    pause_at(world, seat=0, after_cards=12)

    bo.crash(1)
    world.run_for(6)

    assert bo.events("turn")


def test_a_restart_does_not_wait_for_members_that_it_reaches_only_through_the_host(stage):
    world = stage(holders=(0, 1, 2, 3), **DEFAULTS)
    bo = world.nodes[1]
    world.cut([1], [2, 3])
    pause_at(world, seat=1)

    bo.crash(1)
    world.run_for(7)

    assert bo.events("turn")


def test_a_restart_waits_only_the_grace_time_for_a_host_that_died_with_it(stage):
    world = stage(holders=(1, 2), **DEFAULTS)
    ana, bo, cy = world.nodes
    pause_at(world, seat=0)

    ana.crash(math.inf)
    bo.crash(100)
    play_on(world)

    finish(world)
    assert outcome(bo) == outcome(cy)
    assert outcome(bo)[0] == "played"


@pytest.mark.parametrize("who", ["watcher", "host without a seat"])
def test_whoever_sleeps_through_the_end_says_that_it_lost_the_table(stage, who):
    world = stage(holders=(1, 2), watcher_after=1)
    pause_at(world, seat=0)
    sleeper = world.watcher if who == "watcher" else world.nodes[0]

    sleeper.freeze() if sleeper.watching else world.freeze(0)
    world.run_for(3)
    play_on(world)
    world.run_until(lambda: all(node.gone for node in world.nodes[1:]))
    world.run_for(10)
    sleeper.thaw()
    world.run_until(lambda: sleeper.done)

    assert not sleeper.verdict
    assert str(sleeper.halt.why) == "You lost the table, so how the match ended is not known here."


def test_a_node_that_has_ended_stays_through_its_own_outage_and_then_the_others(stage):
    world = stage(holders=(0, 1, 2), **DEFAULTS)
    world.run_until(lambda: any(node.verdict for node in world.nodes))
    first, *others = sorted(world.nodes, key=lambda node: not node.verdict)
    second, third = (node.number for node in others)

    world.cut([first.number], [second, third], 110)
    world.run_for(100)
    for node in others:
        node.crash(60)
    world.run_for(59)
    assert first.up and not any(node.verdict for node in others)

    finish(world)
    assert {outcome(node) for node in world.nodes} == {outcome(first)}


def test_a_node_that_restarts_after_its_ending_keeps_to_its_record_whatever_its_journal_has_lost(stage):
    world = stage(**DEFAULTS)
    ana, bo = world.nodes
    turn = pause_at(world, seat=1)
    world.cut([1], [0], 1)
    world.move(1, turn.legal[0], turn.id)
    world.move(1, "resign")
    world.move(0, "resign")
    world.run_until(lambda: bo.verdict)
    assert not ana.verdict

    bo.crash(2, losing=len(bo.journal))

    finish(world)
    assert outcome(ana) == outcome(bo) == ("resigned", (0, 1), ())


def test_a_node_that_hears_nobody_waits_for_signatures_through_its_own_outage_and_then_the_others(stage):
    world = stage(holders=(0, 1, 2), **DEFAULTS)
    ana, bo, cy = world.nodes
    world.cut([1], [0, 2], 110)
    world.run_for(100)
    for node in (ana, cy):
        node.crash(60)
    world.run_for(59)
    assert bo.up and not bo.replica.started

    finish(world)
    assert {outcome(node)[0] for node in world.nodes} == {"played"}


def test_a_host_without_a_seat_keeps_a_record_when_a_cheat_ends_on_another_branch(stage):
    branched = 0
    for seed in range(40):
        world = stage(seed=seed, holders=(1, 1, 2, 1), couples=True, disk_s=0.003, plots=(Plot(1, "wrong seed", 31),))
        finish(world)
        ana, bo, _ = world.nodes
        assert outcome(ana)[0] == "cheating"
        branched += ana.replica.transcript.step < bo.replica.transcript.step

    assert branched


def test_a_node_does_not_give_up_when_its_own_outage_begins_just_before_the_others_end(stage):
    world = stage(holders=(0, 1, 2), **DEFAULTS)
    _, bo, cy = world.nodes
    world.run_until(lambda: all(node.replica.started for node in world.nodes))
    for node in (bo, cy):
        node.crash(110, noticed_s=0.01)
    world.run_for(100)

    world.cut([0], [1, 2], 100)

    finish(world)
    assert {outcome(node)[0] for node in world.nodes} == {"played"}
