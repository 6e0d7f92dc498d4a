"""A result needs evidence: silence makes no winner, and nobody's bare word does either."""

import math
from dataclasses import replace

import pytest

from briscola.v1.table_pb2 import Envelope
from briscola.v1.transcript_pb2 import Action, Missing
from briscola_node.match.better import convinces_anybody, improved
from briscola_node.match.peers import forwarding
from briscola_node.match.peers.choice import Answer, Question
from briscola_node.match.record import read_record
from tests.node.match.scenes import finish, outcome, pause, pause_at, play_on, seconds_until
from tests.simulation.cheats import Cheat
from tests.simulation.plan import Plot

PEOPLE = {"attended": (0, 1, 2, 3), "tick_s": 0.26}
NO_RESULT = "abandoned", (), ()


def recorded(node):
    return read_record(node.record, node.world.group)


def kill(node, down_s=math.inf):
    node.crash(down_s, noticed_s=0.01)


def cut_at_a_turn(stage, these, those, lasting_s=None, **plan):
    world = stage(**plan)
    pause_at(world, 0)
    world.cut(these, those, lasting_s)
    play_on(world)
    return world


@pytest.mark.parametrize("room", ["", "passport"])
def test_people_wait_through_a_long_cut_and_play_on(stage, room):
    world = cut_at_a_turn(stage, [0], [1], 200, room=room, **PEOPLE)
    world.run_for(199)
    asked = [node.replica.question for node in world.nodes]
    assert asked == [Question((1,), can_go_on=not room), Question((0,), can_go_on=not room)]

    world.nodes[0].call("stop_waiting", Answer.TAKE_WIN)
    finish(world)

    assert {outcome(node)[0] for node in world.nodes} == {"played"}


def test_when_one_half_has_voided_the_match_the_other_stops_waiting_as_soon_as_it_hears(stage):
    world = cut_at_a_turn(stage, [0], [1], 30, room="passport", staying=True, **PEOPLE)
    world.run_for(20)
    world.nodes[0].call("stop_waiting", Answer.VOID)

    assert seconds_until(world, lambda: world.nodes[1].verdict) < 12
    assert [outcome(node) for node in world.nodes] == [NO_RESULT] * 2


def test_evidence_offers_the_win_and_takes_away_the_void(stage):
    world = stage(holders=(0, 1, 2, 3), couples=True, **PEOPLE)
    pause_at(world, 1)
    kill(world.nodes[1])
    world.run_for(30)

    partner = world.nodes[3]
    partner.call("stop_waiting", Answer.VOID)

    assert partner.replica.question == Question((1,), proved=True, winners=(0, 2), can_go_on=True)


def test_a_port_that_is_found_closed_after_a_silence_is_no_evidence(stage):
    world = cut_at_a_turn(stage, [0], [1], 20, attended=(0,), tick_s=0.26)
    world.run_for(60)

    assert world.nodes[1].gone and world.nodes[1].port_closed
    assert world.nodes[0].replica.question[:2] == ((1,), False)


def test_a_member_without_a_seat_breaks_the_tie(stage):
    world = cut_at_a_turn(stage, [0, 1], [2], holders=(1, 2))
    keeper, bo, cy = world.nodes

    finish(world)

    assert outcome(keeper) == outcome(bo) == ("absent", (1,), (0,))
    assert outcome(cy) == NO_RESULT
    assert improved(recorded(cy), recorded(bo)).ending == bo.verdict.ending


def test_a_node_that_holds_most_seats_claims_nothing_after_its_own_sleep(stage):
    world = stage(holders=(0, 0, 1), tick_s=0.26)
    pause_at(world, 2)

    world.freeze(0, 60)
    play_on(world)
    finish(world)

    assert [outcome(node) for node in world.nodes] == [NO_RESULT] * 2


def test_a_node_that_moves_after_the_others_have_ended_comes_to_their_ending_at_once(stage):
    world = stage(holders=(0, 1, 2), staying=True, tick_s=0.26)
    ana, _, cy = world.nodes
    pause_at(world, 2)
    world.freeze(2, 20)
    world.cut([2], [0, 1], 24)
    world.run_for(21)
    play_on(world)
    world.run_for(2.9)
    assert cy.replica.transcript.step > ana.replica.transcript.step

    assert seconds_until(world, lambda: cy.verdict) < 2
    assert recorded(cy).ending == recorded(ana).ending
    assert outcome(cy)[:2] == ("absent", (2,))


def without_bos_seed(sender, reader, envelope):
    seeds = (Action.FromString(signed.payload).reveal for signed in envelope.actions.actions)
    return sender == 1 and (envelope.status.ended or any(seeds))


def test_a_node_that_dies_with_the_true_result_is_not_contradicted(stage):
    seen = set()
    for seed in range(12):
        world = stage(seed=seed, tick_s=0.26)
        ana, bo = world.nodes
        pause(world, lambda turn: len(turn.seen) == 38)
        world.network.loses = without_bos_seed
        play_on(world)
        world.run_until(lambda bo=bo: bo.verdict)
        kill(bo)
        finish(world)
        if ana.verdict.gave_up:
            seen.add((bo.verdict.ending.winners, outcome(ana)))
            assert improved(recorded(ana), recorded(bo)).ending == bo.verdict.ending

    assert seen == {((0,), ("absent", (1,), (0,))), ((1,), NO_RESULT)}


@pytest.mark.parametrize("restarts", [False, True])
def test_a_vote_that_may_have_ended_the_match_is_not_followed_by_another(stage, restarts):
    world = stage(holders=(0, 1, 2), tick_s=0.26)
    ana, bo, cy = world.nodes
    pause_at(world, 2)
    world.network.loses = lambda a, b, envelope: a == 0 and bool(envelope.status.notices.missing)
    world.cut([2], [0])
    world.cut([2], [1], 9)
    world.run_until(lambda: ana.verdict)
    world.cut([0], [1])
    if restarts:
        kill(bo, 1)
    play_on(world)

    finish(world)

    assert outcome(ana)[:2] == ("absent", (2,))
    assert outcome(bo) == outcome(cy) == NO_RESULT


def test_half_the_tables_word_binds_only_a_node_that_knows_that_it_was_away(stage):
    world = stage(tick_s=0.26)
    ana, bo = world.nodes
    pause_at(world, 1)
    kill(bo, 30)
    finish(world)
    claim, ours = recorded(ana), recorded(bo)

    admitted = improved(ours, claim)

    assert (admitted.ending, convinces_anybody(claim), convinces_anybody(admitted)) == (claim.ending, False, True)
    assert improved(replace(ours, was_away=False), claim) is None


def test_a_node_that_returns_ends_from_the_record_of_one_that_has_left(stage):
    world = stage(attended=(1,), tick_s=0.26)
    ana, bo = world.nodes
    pause_at(world, 1)
    kill(bo, 30)
    world.run_for(40)
    assert ana.gone and bo.events("deserted")

    bo.call("hear_record", recorded(ana))

    assert recorded(bo).ending == ana.verdict.ending


def test_the_result_names_whoever_finished_a_guests_seat(stage):
    world = stage(holders=(0, 1, 1), guests=(2,))
    ana, bo = world.nodes
    pause_at(world, 2)

    bo.call("hand_over", 2, "Zoe", "guest")
    bo.call("hand_over", 1, "Not Bo", "guest")
    kill(bo, 1)
    world.decide = world.paused[1]
    finish(world)

    assert {tuple(player.name for player in recorded(node).players) for node in (ana, bo)} == {("Ana", "Bo", "Zoe")}


class Staller(Cheat):
    """Stops at its own turn. It may tell member 0 that it is catching up, and may show a vote of its own making."""

    stalling = asking = ended = False
    votes = ()

    def send(self, member, envelope):
        if not (self.stalling and envelope.HasField("status")):
            return envelope
        changed = Envelope(status=envelope.status)
        changed.status.asking = self.asking and member == 0
        changed.status.ended = changed.status.gave_up = self.ended
        del changed.status.notices.missing[:]
        changed.status.notices.missing.extend(self.votes)
        return changed

    def vote(self, **fields):
        transcript, charter = self.replica.transcript, self.world.charter
        missing = Missing(match_id=charter.match_id, member=self.node.number, step=transcript.step, **fields)
        missing.head = transcript.head
        self.votes = [self.node.signer.sign("missing", missing)]


def stall(world):
    node = world.nodes[-1]
    node.cheat, world.honest = Staller(node, 0), world.nodes[:-1]
    pause_at(world, 1, after_cards=20)
    node.replica.local.turns[1] = node.replica.local.turns[1]._replace(ends_at=math.inf)
    node.replica.members.absence.review = lambda *_, **__: None
    node.cheat.stalling = True
    return node.cheat


@pytest.mark.parametrize("says_ended", [False, True])
def test_a_staller_cannot_have_its_rival_found_absent_by_a_keeper_without_a_seat(stage, says_ended):
    world = stage(holders=(1, 2), turn_s=30, grace_s=60, tick_s=0.51)
    keeper, honest, _ = world.nodes
    cheat = stall(world)
    cheat.asking = True
    world.run_until(lambda: honest.verdict)
    assert outcome(honest) == ("absent", (1,), (0,))

    cheat.asking = False
    while 0 not in cheat.replica.evidence.awaited():
        world.move(1, cheat.replica.local.turns[1].legal[-1])
        world.run_for(0.2)
    cheat.vote(accused=[0])
    cheat.ended = says_ended
    world.run_until(lambda: keeper.verdict, within_s=1000)

    assert 0 not in recorded(keeper).ending.at_fault


def test_the_accused_cannot_vote_that_the_match_goes_on(stage):
    world = stage(holders=(1, 2))
    stall(world).vote(accused=[1], go_on=True)

    world.run_until(lambda: all(node.verdict for node in world.honest))

    assert [(outcome(node), node.verdict.goes_on) for node in world.honest] == [(("absent", (1,), (0,)), False)] * 2


@pytest.mark.parametrize("claims", [False, True])
def test_a_seat_that_says_at_its_turn_that_it_has_ended_the_match_loses_it(stage, claims):
    world = stage(tick_s=0.26)
    cheat = stall(world)
    world.run_for(1)
    if claims:
        cheat.vote(accused=[0, 1])
    cheat.ended = True

    world.run_until(lambda: world.nodes[0].verdict)

    assert outcome(world.nodes[0]) == ("absent", (1,), (0,))


@pytest.mark.parametrize("paused", [False, True])
def test_people_are_not_left_waiting_for_a_node_that_has_ended_the_match(stage, paused):
    world = stage(holders=(0, 1, 2), staying=True, **PEOPLE)
    pause_at(world, 0)
    if paused:
        world.move(0, "pause")
        world.run_for(1)
    world.cut([2], [0, 1], 30)
    world.run_for(1)
    for seat in (0, 2) if paused else ():
        world.move(seat, "go_on")
    play_on(world)
    world.run_for(20)
    world.nodes[2].call("stop_waiting", Answer.VOID)

    world.run_until(lambda: all(node.verdict for node in world.nodes), within_s=30)

    assert {node.verdict.ending.absent for node in world.nodes[:2]} == {() if paused else (2,)}


def test_a_node_that_finds_one_voter_playing_still_believes_the_other_that_had_ended(stage):
    world = stage(holders=(0, 1, 0, 2), couples=True, tick_s=0.26)
    ana, bo, cy = world.nodes
    pause_at(world, 0)
    world.network.loses = lambda a, b, envelope: a == 1 and bool(envelope.status.notices.missing)
    kill(ana, 6)
    world.run_until(lambda: bo.verdict)
    world.cut([1], [0, 2])
    world.decide = world.paused[1]

    finish(world)

    assert outcome(bo) == ("absent", (0, 2), (1, 3))
    assert outcome(ana) == outcome(cy) == NO_RESULT
    assert improved(recorded(ana), recorded(bo)).ending == bo.verdict.ending


def test_a_node_that_wakes_at_the_charter_waits_for_the_other_to_begin(stage):
    world = stage(grace_s=8, **PEOPLE)
    ana, bo = world.nodes
    # Bo has Ana's signature, and his own is still on its way.
    ana_signed = forwarding.start(ana.replica.transcript)
    bo.replica.receive(0, ana_signed, world.now)
    assert bo.replica.started and not ana.replica.started

    world.freeze(1, 5.9)
    kill(ana, 5.7)
    finish(world)

    assert {outcome(node)[0] for node in world.nodes} == {"played"}


def test_a_cheat_that_falls_silent_once_its_deal_is_disputed_is_found_absent(stage):
    disputed = 0
    for seed in range(12):
        world = stage(seed=seed, holders=(0, 1, 2), plots=(Plot(0, "marked deck, then silence"),), tick_s=0.26)
        finish(world)
        if world.nodes[1].replica.evidence.disputed:
            disputed += 1
            assert outcome(world.nodes[1])[:2] == ("absent", (0,))

    assert disputed


@pytest.mark.parametrize("comes_back", [True, False])
def test_most_of_the_seats_find_nobody_absent_while_they_know_that_their_relay_has_failed(stage, comes_back):
    world = cut_at_a_turn(stage, [0], [1], 101 if comes_back else None, holders=(0, 0, 1), room="passport", **PEOPLE)
    ana = world.nodes[0]
    ana.replica.note_outage(True, world.now)
    world.run_for(100)
    assert ana.verdict is None and not ana.replica.question.proved

    ana.replica.note_outage(False, world.now)
    world.run_until(lambda: ana.verdict)
    assert outcome(ana)[0] == ("played" if comes_back else "absent")
