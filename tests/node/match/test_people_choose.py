"""Where people are at the screens, they and no clock end a match that has lost its nodes."""

import math

import pytest

from briscola.v1.table_pb2 import Actions, Envelope
from briscola_node.match.peers.choice import Answer
from briscola_node.refusal import Code
from tests.node.match.scenes import finish, outcome, pause_at, play_on, refused, seconds_until

ATTENDED = {"holders": (0, 1, 2), "attended": (0, 1, 2), "turn_s": 5, "grace_s": 10, "tick_s": 0.26}
TWO = {**ATTENDED, "holders": (0, 1)}


def overdue(stage, down_s=math.inf, **plan):
    """Bo's node dies at his turn, and the others have waited for far longer than any rule asks."""
    world = stage(**{**ATTENDED, **plan})
    pause_at(world, 1)
    world.crash(world.plan.holders[1], down_s)
    world.run_for(150)
    return world


def asked(node):
    return [list(event.seats) for event in node.events("grace_over")]


def test_a_seat_that_dies_off_its_turn_is_shown_a_clock_that_runs_only_once_it_is_awaited(stage):
    world = stage(turn_s=0, grace_s=10)
    pause_at(world, 0)
    world.nodes[1].crash(math.inf, noticed_s=0.01)
    world.run_for(60)
    ana = world.nodes[0]
    assert [(away.held, away.time_left_ms) for away in ana.events("away")] == [(True, 10_000)]

    play_on(world)
    world.run_until(lambda: not ana.events("away")[-1].held)

    left_s = ana.events("away")[-1].time_left_ms / 1000
    assert seconds_until(world, lambda: ana.verdict) == pytest.approx(left_s, abs=0.2)


def test_the_match_waits_for_the_choice_and_every_screen_shows_the_question(stage):
    world = overdue(stage, holders=(1, 2, 3), attended=(0, 1, 2, 3), watcher_after=3)

    for node in (world.nodes[0], world.nodes[1], world.nodes[3], world.watcher):
        assert (asked(node), node.verdict, node.replica.question.seats) == ([[1]], None, (1,))


def test_a_seat_that_is_waited_for_comes_back_long_after_its_grace_and_plays_on(stage):
    world = overdue(stage, down_s=200)
    world.decide = world.paused[1]

    finish(world)

    assert asked(world.nodes[0]) == [[1], []]
    assert {outcome(node)[0] for node in world.nodes} == {"played"}


@pytest.mark.parametrize("go_on", [False, True])
def test_the_choice_at_one_node_holds_for_all(stage, go_on):
    world = overdue(stage, holders=(1, 2, 3), attended=(0, 1, 2, 3), watcher_after=3)

    world.nodes[3].call("stop_waiting", Answer.GO_ON if go_on else Answer.TAKE_WIN)
    finish(world)

    for node in (world.nodes[0], world.nodes[1], world.nodes[3], world.watcher):
        assert outcome(node)[:2] == ("absent", (1,))
        assert node.verdict.lost_seats == ((1,) if go_on else ())


def test_a_choice_made_before_the_question_does_not_answer_it(stage):
    world = stage(**ATTENDED)
    pause_at(world, 1)
    world.nodes[0].call("stop_waiting", Answer.TAKE_WIN)
    world.crash(1, math.inf)

    world.run_for(60)

    assert not world.nodes[0].verdict


def test_too_few_to_win_by_absence_can_still_go_on(stage):
    world = overdue(stage, holders=(0, 1, 1))

    world.nodes[0].call("stop_waiting", Answer.GO_ON)
    finish(world)

    assert (outcome(world.nodes[0])[0], world.nodes[0].verdict.lost_seats) == ("abandoned", (1, 2))


def test_in_a_room_evidence_ends_the_match_with_no_question(stage):
    ana = overdue(stage, room="passport").nodes[0]

    assert (outcome(ana)[:2], ana.verdict.goes_on) == (("absent", (1,)), False)


def came_back_to_nobody(stage, mover):
    """Bo was gone for an hour. Ana took the win and left."""
    world = stage(**{**TWO, "attended": (1,)})
    pause_at(world, mover)
    world.crash(1)
    world.decide = world.paused[1]
    world.run_until(lambda: world.nodes[0].gone)
    world.run_for(1)
    world.nodes[1].restart(3600)
    return world, world.nodes[1]


@pytest.mark.parametrize("mover", [0, 1])
def test_who_comes_back_and_finds_nobody_is_told_so_and_loses_nothing_by_waiting(stage, mover):
    world, bo = came_back_to_nobody(stage, mover)

    world.run_for(300)

    (told,) = bo.events("deserted")
    assert told.may_have_ended
    assert told.away_ms > 3_600_000
    assert not (bo.verdict or bo.events("turn") or bo.events("held_up"))
    assert all(away.held for away in bo.events("away")), "the others are not the ones about to forfeit"
    assert refused(world, 1, "Ao").code is Code.NOT_YOUR_TURN


@pytest.mark.parametrize("after_s", [0.5, 30])
def test_giving_up_at_a_deserted_table_takes_no_longer_than_seeing_that_it_is_deserted(stage, after_s):
    world, bo = came_back_to_nobody(stage, 1)
    world.run_for(after_s)

    world.move(1, "resign")

    assert seconds_until(world, lambda: bo.verdict) <= max(0, 3.3 - after_s)
    assert (outcome(bo)[0], bo.verdict.writer_left) == ("abandoned", after_s < 3)
    finish(world)


def test_a_resignation_does_not_wait_out_the_grace_of_the_only_other_node(stage):
    world = stage(**TWO)
    pause_at(world, 0)
    world.crash(1, math.inf)
    world.run_for(3.5)

    world.move(0, "resign")

    assert world.nodes[0].verdict.ending.resigned == (0,)
    finish(world)


@pytest.mark.parametrize("how", ["freeze", "crash"])
@pytest.mark.parametrize("mover", [0, 1])
def test_two_laptops_that_close_together_and_open_three_minutes_apart_play_on(stage, how, mover):
    world = stage(**{**TWO, "turn_s": 60, "grace_s": 120, "tick_s": 0.9})
    pause_at(world, mover)
    getattr(world, how)(0, 600)
    getattr(world, how)(1, 780)
    world.run_for(779)
    ana = world.nodes[0]
    assert not ana.events("played_for"), "the clock has played"

    world.decide = world.paused[1]
    finish(world)

    assert [told.over for told in ana.events("deserted")] == [False, True]
    assert {outcome(node)[0] for node in world.nodes} == {"played"}


def test_a_watcher_that_turns_to_another_member_forgets_what_the_first_was_asked(stage):
    world = overdue(stage, down_s=151, watcher_after=3)
    ana, _, cy = world.nodes
    assert (world.watcher.source, asked(world.watcher)) == (ana, [[1]])

    ana.crash(3, noticed_s=0.01)
    world.run_for(8)

    assert (world.watcher.source is not ana, cy.replica.question.seats, world.watcher.replica.question.seats) == (
        True,
        (),
        (),
    )


def test_giving_up_just_as_somebody_returns_is_not_taken_for_a_resignation(stage):
    world = stage(**TWO)
    ana = world.nodes[0]
    pause_at(world, 0)
    world.freeze(0, 60)
    world.freeze(1, 90)
    world.run_until(lambda: any(told.over for told in ana.events("deserted")))

    assert str(refused(world, 0, "resign")) == "Somebody is back at the table."


def alone_at_her_turn(stage):
    """There is no turn clock, so a turn that Ana's client is not asked for again would stay open for ever."""
    world = stage(**{**TWO, "turn_s": 0})
    turn = pause_at(world, 0)
    world.cut([0], [1], 60)
    world.run_for(5)
    return world, world.nodes[0], turn


def test_a_move_counts_if_it_comes_just_after_the_first_word_from_a_lost_node(stage):
    world, ana, turn = alone_at_her_turn(stage)
    world.freeze(0, 4)
    world.run_for(20)
    assert not ana.events("deserted"), "her sleep was too short for that"

    ana.call("receive", 1, Envelope(actions=Actions()))
    world.move(0, turn.legal[0], turn.id)

    assert not ana.refusals
    world.decide = world.paused[1]
    finish(world)
    assert outcome(ana)[0] == "played"


def test_a_move_counts_if_its_turn_was_asked_for_on_waking_before_the_table_was_found_deserted(stage):
    world, ana, turn = alone_at_her_turn(stage)
    world.freeze(0)
    world.run_for(20)
    ana.call("work")  # It is the first thing that her node does on waking.
    ana.thaw()

    world.move(0, turn.legal[0], turn.id)

    assert not ana.refusals
    world.decide = world.paused[1]
    finish(world)
    assert outcome(ana)[0] == "played"


def test_whoever_gives_up_before_it_is_safe_to_sign_is_shown_as_having_resigned(stage):
    world, bo = came_back_to_nobody(stage, 1)

    world.move(1, "resign")
    world.run_until(lambda: bo.verdict)

    assert (bo.verdict.announcement().resigned, bo.verdict.announcement().at_fault) == ([1], [1])
