import math

import pytest

from briscola.v1.table_pb2 import Envelope
from briscola_node.deal.dealing import Phase
from briscola_node.game.needs import Decision
from briscola_node.match.ending import absent_ending, ending_by_seeds
from briscola_node.match.peers import forwarding
from briscola_node.match.record import read_record
from tests.node.match.scenes import explained, finish, outcome, pause, pause_at, play_on, seconds_until
from tests.simulation.plan import Fault

PHASES = [Phase.COMMIT, Phase.SHUFFLE, Phase.RELOCK, Phase.KEYS, Phase.REVEAL]
PHASES += [Decision.CARD, Decision.SWITCH, Decision.ANSWER]
# A match with a switch to consider and a draw to decline.
EVERY_PHASE = {"seed": 5, "holders": (0, 1, 2), "offers": 0.2, "accepts": 0, "grace_s": 2, "tick_s": 0.25}


def crash_in(world, node, phase, down_s):
    """Crash the node on entering the phase, before anything that it signs there is saved."""
    work = node.replica.work

    def trip(now):
        if node.replica.transcript.step and node.replica.transcript.state.phase is phase:
            world.crash(node.number, down_s, after_effects=0)
        return work(now)

    node.replica.work = trip
    world.run_until(lambda: not node.up or node.verdict)
    assert not node.verdict, "the match never came to that phase"


@pytest.mark.parametrize("member", range(3))
@pytest.mark.parametrize("phase", PHASES, ids=lambda phase: phase.value)
def test_each_peer_dies_in_each_phase_and_resumes(stage, phase, member):
    world = stage(**EVERY_PHASE, staying=True)

    crash_in(world, world.nodes[member], phase, down_s=1)

    finish(world)
    assert {outcome(node) for node in world.nodes} == {("played", (), world.nodes[0].verdict.ending.winners)}


@pytest.mark.parametrize("member", range(3))
@pytest.mark.parametrize("phase", PHASES, ids=lambda phase: phase.value)
def test_each_peer_dies_for_good_in_each_phase_and_the_rest_reach_one_ending(stage, phase, member):
    world = stage(**EVERY_PHASE)
    first, second = (node for node in world.nodes if node.number != member)

    # The others must have the signature of the one that dies, or for them there is no match to end.
    dying = world.nodes[member]
    for node in (first, second):
        node.replica.receive(member, forwarding.start(dying.replica.transcript), world.now)
    crash_in(world, dying, phase, down_s=math.inf)

    waited_s = seconds_until(world, lambda: first.verdict and second.verdict)
    finish(world)
    assert outcome(first) == outcome(second)
    evidence = first.replica.evidence
    if phase in (Phase.COMMIT, Phase.SHUFFLE) and member not in evidence.transcript.last_steps:
        assert outcome(first) == ("abandoned", (), ()), "the match may never have begun at the dead node"
    elif evidence.only_seeds_left and ending_by_seeds(evidence).winners != absent_ending(evidence, [member]).winners:
        assert outcome(first) == ("abandoned", (), ()), "the dead node may have had the true result"
    else:
        assert outcome(first)[:2] == ("absent", (member,))
        assert waited_s < 3 + 2 + 1


def test_a_crash_between_any_two_effects_of_a_short_match_loses_nothing(stage):
    for effects in range(1000):
        world = stage(offers=1, accepts=1, staying=True, grace_s=10, tick_s=0.25, seed=effects)
        bo = world.nodes[1]
        world.crash(1, 0.3, after_effects=effects)
        finish(world)
        assert [outcome(node)[0] for node in world.nodes] == ["drawn", "drawn"]
        if len(bo.lives) == 1:
            break
    assert 20 < effects < 999


def test_three_keys_pressed_while_the_link_is_down_play_one_card(stage):
    world = stage(turn_s=60, grace_s=120)
    ana, bo = world.nodes
    turn = pause_at(world, seat=1)
    before = len(ana.events("played"))

    world.cut([0], [1], lasting_s=6)
    world.run_for(4)
    for card in turn.legal:
        world.move(1, card)
    world.run_for(4)

    assert [play.card for play in ana.events("played")[before:]] == turn.legal[:1]
    assert len(bo.refusals) == 2


def test_a_late_move_never_lands_on_a_later_turn(stage):
    world = stage(turn_s=1)
    bo = world.nodes[1]
    old = pause_at(world, seat=1)
    world.run_until(lambda: bo.events("turn")[-1].id > old.id)
    new = bo.events("turn")[-1]

    world.move(1, new.legal[0], old.id)

    assert str(bo.refusals[-1]) == f"That move is for turn {old.id}, but the open turn is {new.id}."
    assert bo.replica.transcript.step == new.id


@pytest.mark.parametrize("outage", ["crash", "freeze"])
def test_an_outage_longer_than_the_turn_clock_gets_the_grace_time_and_then_a_whole_turn(stage, outage):
    world = stage(turn_s=5, grace_s=20)
    ana, bo = world.nodes
    turn = pause_at(world, seat=1)

    getattr(world, outage)(1, 15)
    world.run_for(15 + 4)

    assert [away.seat for away in ana.events("away")] == [back.seat for back in ana.events("back")] == [1]
    assert 19_000 < ana.events("away")[0].time_left_ms <= 20_000
    assert bo.events("turn")[-1] == turn
    assert ana.replica.transcript.step == turn.id
    play_on(world)
    finish(world)
    assert outcome(ana)[0] == "played"


def test_a_freeze_that_the_others_barely_notice_still_earns_a_whole_turn(stage):
    world = stage(turn_s=20, grace_s=1, tick_s=0.4)
    ana, bo = world.nodes
    pause_at(world, seat=1)
    world.run_for(15)

    # Bo's own clock sees a gap of over three seconds, and Ana's, by a hair, does not.
    world.run_until(lambda: bo.replica._now == world.now)
    bo.replica._now -= 0.7
    world.freeze(1, 2.4, timing_out=False)
    world.run_for(21)

    assert not ana.verdict
    play_on(world)
    finish(world)


def test_repeated_outages_cannot_stall_a_match_for_ever(stage):
    world = stage(turn_s=5, grace_s=10, tick_s=0.25)
    ana = world.nodes[0]
    pause_at(world, seat=1)
    for outage in range(20):
        world.later(8 * outage, world.crash, 1, 5)

    assert seconds_until(world, lambda: ana.verdict) == pytest.approx(world.plan.longest_wait_s, abs=8)
    assert outcome(ana) == ("abandoned", (), ())


def test_a_dead_seat_does_not_win_because_another_was_the_one_awaited(stage):
    world = stage(holders=(0, 1, 2, 3), grace_s=4)
    pause_at(world, seat=2)

    for node in world.nodes[2:]:
        node.crash(math.inf, noticed_s=0.01)

    finish(world)
    assert outcome(world.nodes[0]) == outcome(world.nodes[1])
    assert outcome(world.nodes[0])[:2] == ("absent", (2, 3))


def test_after_an_even_split_nobody_wins(stage):
    world = stage(holders=(0, 1, 2, 3), couples=True)
    pause_at(world, seat=0)

    world.cut([0, 2], [1, 3])
    play_on(world)

    finish(world)
    assert [outcome(node) for node in world.nodes] == [("abandoned", (), ())] * 4


def test_one_seat_of_three_that_is_cut_off_abandons_the_match_and_names_nobody(stage):
    world = stage(holders=(0, 1, 2))
    ana, bo, cy = world.nodes
    pause_at(world, seat=0)

    world.cut([0, 1], [2])
    play_on(world)

    finish(world)
    assert outcome(ana)[:2] == outcome(bo)[:2] == ("absent", (2,))
    assert outcome(cy) == ("abandoned", (), ())


def test_a_node_that_returns_too_late_takes_the_word_of_one_that_is_still_there(stage):
    world = stage(staying=True)
    ana, bo = world.nodes
    pause_at(world, seat=1)

    bo.crash(down_s=20, noticed_s=0.01)
    world.run_until(lambda: bo.verdict)

    assert outcome(ana) == outcome(bo) == ("absent", (1,), (0,))
    assert bo.verdict.was_away
    assert explained(ana) == explained(bo)


def test_a_node_that_returns_to_nobody_claims_no_win(stage):
    world = stage()
    bo = world.nodes[1]
    pause_at(world, seat=1)

    world.crash(1, 30)
    world.run_for(31)
    play_on(world)

    finish(world)
    assert outcome(bo) == ("abandoned", (), ())
    assert bo.verdict.was_away and not bo.verdict.writer_left


def test_a_journal_that_has_lost_its_seed_halts_the_node_before_it_signs_anything(stage):
    world = stage(grace_s=30)
    bo = world.nodes[1]
    pause(world, lambda turn: True)

    bo.crash()
    bo.journal[:] = [entry for entry in bo.journal if entry.HasField("endorsement")]
    bo.restart()
    world.run_until(lambda: bo.halt)

    assert bo.halt.keep
    assert str(bo.halt.why) == "The journal has lost part of this match, so it cannot be resumed safely."
    assert not any(entry.HasField("seed") or entry.HasField("stop") for entry in bo.journal)
    assert not world.nodes[0].replica.evidence.stopping


def test_a_node_handed_its_own_stop_from_a_history_that_it_has_lost_gives_up_in_the_end(stage):
    world = stage(tick_s=0.51)
    ana, bo = world.nodes
    pause_at(world, seat=1)
    world.move(1, "resign")
    world.run_until(lambda: ana.verdict)
    last_word = Envelope(status=ana.replica.status())
    ana.crash()

    bo.crash()
    del bo.journal[12:]
    bo.restart()
    bo.call("receive", 0, last_word)
    world.run_until(lambda: bo.verdict, within_s=20)

    assert outcome(bo) == ("abandoned", (1,), ())
    assert read_record(bo.record, world.group).ending == bo.verdict.ending


def test_a_member_that_never_signs_the_charter_costs_nobody_a_match(stage):
    world = stage(holders=(0, 1, 2), faults=(Fault("cut", ((0, 1), (2,)), 0),))

    world.run()

    assert all(node.halt and not node.halt.keep and not node.record for node in world.nodes[:2])


@pytest.mark.parametrize("word", ["offer_draw", "resign"])
def test_a_watcher_is_not_told_what_only_a_journal_holds_and_so_never_takes_a_restored_node_for_a_cheat(stage, word):
    world = stage(turn_s=0, grace_s=30)
    ana, bo = world.nodes
    pause_at(world, seat=0)
    world.watch()
    world.run_for(1)
    entries = len(ana.journal)

    world.mute([0], [1], 2)
    world.move(0, word)
    world.run_for(1)
    world.crash(0, 2, None, len(ana.journal) - entries)
    world.run_for(8)
    play_on(world)

    finish(world)
    assert outcome(world.watcher) == outcome(bo) == outcome(ana)
    assert outcome(bo)[0] == "played"
    assert not world.watcher.replica.evidence.stopping


def test_a_watcher_sees_a_move_of_the_node_that_it_follows_before_the_next_heartbeat(stage):
    world = stage(turn_s=0)
    turn = pause_at(world, seat=0)
    world.watch()
    world.run_for(1)
    before = len(world.watcher.events("played"))

    world.move(0, turn.legal[0])

    assert seconds_until(world, lambda: len(world.watcher.events("played")) > before) < 0.11
