"""A pause: signed by every seat, kept on disk, and with no clock running."""

import pytest

from briscola.v1.table_pb2 import Envelope, Status
from briscola.v1.transcript_pb2 import Pause
from briscola_node import limits
from briscola_node.match.record import BadRecord, read_record
from briscola_node.refusal import Code
from tests.node.match.scenes import finish, outcome, pause, pause_at, play_on, refused
from tests.node.match.test_record import rewritten

NIGHT_S = 8 * 3600


def paused(stage, asker=0, mover=1, **plan):
    world = stage(**{"holders": (0, 1, 2), "turn_s": 5, "grace_s": 6, "tick_s": 0.26, **plan})
    turn = pause_at(world, mover)
    world.move(asker, "pause")
    world.run_until(lambda: all(node.events("paused") for node in world.nodes), within_s=1)
    return world, turn


def shut_down(world):
    for node in world.nodes:
        node.crash()
        world.away_s[node.number] = 0


def test_any_seat_pauses_out_of_turn_and_any_other_calls_play_again(stage):
    world, turn = paused(stage, asker=2, holders=(1, 2, 3), watcher_after=3)
    world.run_for(100)
    everybody = [*world.nodes, world.watcher]

    assert [[event.seat for event in node.events("paused")] for node in everybody] == [[2]] * 5
    assert len(world.nodes[0].events("played")) == len(turn.seen) + len(turn.trick), "the clock has played"
    assert refused(world, 1, turn.legal[0]).code is Code.PAUSED
    assert refused(world, 1, "pause").code is Code.PAUSED

    world.move(0, "go on")
    world.run_for(0.6)

    assert [[event.seat for event in node.events("unpaused")] for node in everybody] == [[0]] * 5
    assert world.holder(1).events("turn")[-2:] == [turn, turn]
    assert refused(world, 1, "go_on").code is Code.ILLEGAL_MOVE
    play_on(world)
    finish(world)
    assert outcome(world.nodes[0])[0] == "played"


def test_every_node_may_be_shut_down_overnight_and_come_back_at_its_own_time(stage):
    world, _ = paused(stage)
    shut_down(world)

    for node in world.nodes:
        node.restart(NIGHT_S)
        world.run_for(60)
        assert [event.seat for event in node.events("paused")] == [0]
        assert not (node.events("turn") or node.events("held_up") or node.verdict)
    world.move(2, "go_on")
    world.run_for(1)
    play_on(world)
    finish(world)

    assert {outcome(node)[0] for node in world.nodes} == {"played"}


def first_one_back(stage, **plan):
    world, _ = paused(stage, holders=(0, 1), **plan)
    shut_down(world)
    ana = world.nodes[0]
    ana.restart(NIGHT_S)
    world.run_for(60)
    world.move(0, "go_on")
    return world, ana


def test_the_first_one_back_from_a_pause_waits_and_play_goes_on_when_the_other_returns(stage):
    world, ana = first_one_back(stage, attended=(0, 1))
    world.run_for(100)
    assert (ana.events("paused")[-1].awaited, ana.events("unpaused"), ana.verdict) == ([1], [], None)
    assert ana.replica.question[:2] == ((1,), False)
    assert refused(world, 0, "Ao").code is Code.PAUSED
    ana.crash()
    ana.restart()
    world.run_for(5)

    world.nodes[1].restart(NIGHT_S)
    world.decide = world.paused[1]
    world.run()

    assert [[event.seat for event in node.events("unpaused")] for node in world.nodes] == [[0], [0]]
    assert {outcome(node)[0] for node in world.nodes} == {"played"}


def test_a_script_that_is_back_alone_from_a_pause_wins_nothing(stage):
    world, ana = first_one_back(stage)

    world.run_until(lambda: ana.verdict, within_s=10)

    assert outcome(ana) == ("abandoned", (), ())


@pytest.mark.parametrize("word", ["go_on", "resign"])
def test_not_even_a_majority_finds_a_seat_absent_that_left_during_a_pause(stage, word):
    world, _ = paused(stage)
    world.nodes[2].crash(noticed_s=0.01)

    world.move(0, word)
    world.run_until(lambda: world.nodes[0].verdict and world.nodes[1].verdict)

    assert {node.verdict.ending.absent for node in world.nodes[:2]} == {()}


def test_a_pause_may_be_asked_for_in_the_middle_of_a_deal(stage):
    world = stage(holders=(0, 1, 2))
    world.run_until(lambda: world.nodes[1].replica.transcript.step >= 3)

    world.move(1, "pause")
    world.run_for(30)

    assert all(node.events("paused") and not node.events("turn") for node in world.nodes)
    world.move(1, "go_on")
    finish(world)


def test_two_seats_that_ask_at_once_make_one_pause(stage):
    world = stage(holders=(0, 1, 2))
    pause_at(world, 0)

    world.move(2, "pause")
    world.move(1, "pause")
    world.run_for(1)

    assert [[event.seat for event in node.events("paused")] for node in world.nodes] == [[1]] * 3


def test_in_a_room_the_players_are_asked_and_play_goes_on_meanwhile(stage):
    world = stage(holders=(0, 1, 2), room="passport", turn_s=0)
    turn = pause_at(world, 1)

    world.move(0, "pause")
    world.run_for(5)
    world.move(1, turn.legal[0])
    world.move(1, "pause")
    world.run_for(5)

    cy = world.nodes[2]
    assert [(event.seat, event.awaited) for event in cy.events("pause_asked")] == [(0, [1, 2]), (0, [2])]
    assert cy.events("played")[-1].card == turn.legal[0]
    assert not cy.events("paused")
    world.move(2, "pause")
    world.run_for(0.1)
    assert all(node.events("paused") for node in world.nodes)


@pytest.mark.parametrize("answer", ["go_on", None])
def test_in_a_room_a_refusal_or_a_minute_of_silence_declines_the_pause(stage, answer):
    world = stage(room="passport", turn_s=0, tick_s=0.51)
    pause_at(world, 1)
    world.move(0, "pause")
    world.run_for(1)

    if answer:
        world.move(1, answer)
    world.run_for(1 if answer else limits.PAUSE_ASKED_S)

    assert all(node.events("unpaused")[0].declined and not node.events("paused") for node in world.nodes)
    play_on(world)
    finish(world)
    assert world.nodes[0].record.startswith(b"briscola record 1\n")


def test_no_seat_can_use_up_the_others_pauses(stage):
    world = stage(turn_s=0)
    ana, bo = (node.replica for node in world.nodes)
    pause_at(world, 1)

    def heard(number):
        asked = Pause(match_id=world.charter.match_id, seat=1, number=number, asks=True)
        world.nodes[0].call("receive", 1, Envelope(status=Status(pause=[bo.local.sign(1, "pause", asked)])))
        return ana.evidence.pauses.number == number

    assert not heard(limits.PAUSES) and not heard(2)
    for _ in range(limits.PAUSES // 2):
        for word in ("pause", "go_on"):
            world.move(1, word)
            world.run_for(0.05)
    assert refused(world, 1, "pause").code is Code.NOT_ALLOWED
    assert not heard(limits.PAUSES // 2 + 1)

    world.move(0, "pause")
    world.run_for(1)
    assert bo.evidence.paused


def test_there_is_no_pause_between_the_last_card_and_the_audit(stage):
    world = stage()
    turn = pause(world, lambda turn: len(turn.seen) + len(turn.trick) == 39)
    world.move(turn.seat, turn.legal[0])

    assert refused(world, turn.seat, "pause").code is Code.MATCH_OVER


def test_a_resignation_ends_a_pause_and_the_match(stage):
    world, _ = paused(stage)

    world.move(2, "resign")
    finish(world)

    assert {outcome(node)[:2] for node in world.nodes} == {("resigned", (2,))}


def test_a_pause_verifies_offline_only_with_every_seats_signature(stage):
    world, _ = paused(stage)
    world.move(1, "go_on")
    world.run_for(1)
    play_on(world)
    finish(world)
    ana = world.nodes[0]

    (taken,) = read_record(ana.record, world.group).evidence.pauses.taken()

    assert [(held.pause.seat, held.pause.go_on) for held in taken] == [(0, False), (1, False), (2, False), (1, True)]
    assert ana.record.startswith(b"briscola record 2\n")
    for change in (
        lambda record: record.pauses.pop(1),
        lambda record: setattr(record.pauses[1], "signature", bytes(64)),
    ):
        with pytest.raises(BadRecord, match="forged or out of place"):
            read_record(rewritten(ana, change), world.group)


def test_a_node_that_hears_of_a_second_pause_only_by_its_end_tells_that_the_first_is_over(stage):
    world = stage(holders=(0, 1, 2), room="passport", turn_s=0)
    pause_at(world, 1)
    cy = world.nodes[2]
    world.move(0, "pause")
    world.run_until(lambda: cy.events("pause_asked"))

    world.cut([2], [0, 1], 1)
    for seat, word in (1, "go_on"), (0, "pause"), (1, "go_on"):
        world.move(seat, word)
        world.run_for(0.2)
    world.run_for(5)

    assert [(event.seat, event.declined) for event in cy.events("unpaused")] == [(1, True)]


def test_a_host_without_a_seat_that_stops_as_a_pause_ends_does_not_wait_for_ever(stage):
    world, _ = paused(stage, holders=(1, 2))
    ana = world.nodes[0]
    world.move(0, "go_on")
    world.run_until(lambda: ana.replica.members.pausing.resuming)
    ana.crash(30)
    world.decide = world.paused[1]

    finish(world)

    assert ana.halt.why.code is Code.TABLE_CLOSED
