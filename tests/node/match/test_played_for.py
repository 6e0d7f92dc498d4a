"""A move that its player did not choose says so, to everybody and in the record."""

import pytest

from briscola.v1.transcript_pb2 import Action
from briscola_node.match.moves import played_by
from briscola_node.match.record import read_record
from tests.node.match.scenes import finish, pause, pause_at, play_on


def actions(world):
    verdict = read_record(world.nodes[0].record, world.group)
    return [Action.FromString(signed.payload) for signed in verdict.evidence.transcript.actions()]


def say(world, seat, word, by):
    world.holder(seat).replica.move(seat, word, None, world.now, by=by)
    world.run_for(0.2)


@pytest.mark.parametrize("by", ["clock", "bot", "fault"])
def test_every_screen_is_told_just_before_the_move_and_the_record_keeps_it(stage, by):
    world = stage(holders=(0, 1, 2), watcher_after=3)
    turn = pause_at(world, 1)
    world.decide = world.paused[1]
    if by != "clock":
        say(world, 1, turn.legal[0], by)
    finish(world)

    for node in (world.nodes[0], world.nodes[1], world.watcher):
        shown = [event for event, _ in node.lives[-1].shown]
        (place,) = [place for place, event in enumerate(shown) if event.HasField("played_for")]
        assert (shown[place].played_for.seat, shown[place].played_for.by, shown[place + 1].played.seat) == (1, by, 1)
    assert [(action.step, played_by(action)) for action in actions(world) if played_by(action)] == [(turn.id, by)]


def test_a_bot_that_lets_a_switch_go_does_not_give_the_seven_away(stage):
    for seed in range(20):
        world = stage(seed=seed, turn_s=0)
        if turn := pause(world, lambda turn: "switch" in turn.legal):
            break

    say(world, turn.seat, "draw", "bot")
    world.paused[0].remove(turn)
    play_on(world)
    finish(world)

    assert not any(action.played_by for action in actions(world))
