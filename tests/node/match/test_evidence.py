"""Evidence that comes late, in another order, or from a liar. Each scene says which message goes where."""

import math

import pytest

from briscola.v1.table_pb2 import Actions, Envelope
from briscola.v1.transcript_pb2 import Action, Missing, Notices, Stop
from briscola_node.deal.dealing import Phase
from briscola_node.match.record import read_record
from tests.node.match.scenes import finish, outcome, pause_at, play_on
from tests.simulation.cheats import TWO, Cheat
from tests.simulation.plan import Plot


def puppet(world, member):
    """From now on the member's node sends nothing by itself, and the scene speaks for it."""
    node = world.nodes[member]
    node.cheat = Cheat(node, from_step=math.inf)
    node.cheat.silent = True
    world.honest.remove(node)
    return node.cheat


def action_of(cheat, **body):
    transcript = cheat.replica.transcript
    here = {"match_id": transcript.charter.match_id, "step": transcript.step, "head": transcript.head}
    return Envelope(actions=Actions(actions=[cheat.sign(Action(seat=cheat.seat.number, **here, **body))]))


def charges(node):
    assert read_record(node.record, node.world.group).ending == node.verdict.ending
    return [(charge.seat, charge.what) for charge in node.verdict.ending.charges]


def test_an_action_that_came_only_inside_a_stop_is_in_the_record(stage):
    world = stage(holders=(0, 1, 2))
    ana, bo, _ = world.nodes
    turn = pause_at(world, seat=0)
    world.move(0, "offer_draw")
    world.run_for(0.05)

    world.network.loses = lambda a, b, envelope: envelope.HasField("actions")
    world.move(1, "accept")
    world.move(1, "resign")
    world.run_until(lambda: not world.unfinished(), within_s=1)

    assert ana.replica.transcript.action(turn.id + 1, 1) == bo.replica.transcript.action(turn.id + 1, 1)
    assert outcome(ana)[:2] == ("resigned", (1,))
    finish(world)


def test_a_seat_that_plays_on_after_its_stop_is_charged(stage):
    world = stage()
    ana = world.nodes[0]
    pause_at(world, seat=1)
    bo = puppet(world, 1)

    resignation = bo.stop(Stop.WHY_RESIGN)
    bo.push(action_of(bo, offer_draw=True))
    bo.push_status(notices=Notices(stops=[resignation]))
    world.run_until(lambda: ana.verdict)

    assert charges(ana) == [(1, "played on")]


def test_the_charge_is_the_same_whichever_of_two_stops_comes_first(stage):
    world = stage(holders=(0, 1, 2))
    ana, bo, _ = world.nodes
    pause_at(world, seat=2)
    cy = puppet(world, 2)
    stops = [cy.stop(Stop.WHY_RESIGN), cy.stop(Stop.WHY_DISPUTE, step=cy.replica.transcript.step + 1)]

    cy.push_status([0], notices=Notices(stops=stops))
    cy.push_status([1], notices=Notices(stops=stops[::-1]))
    world.run_until(lambda: ana.verdict and bo.verdict)

    assert charges(ana) == charges(bo) == [(2, "twice")]
    assert ana.verdict.ending == bo.verdict.ending


def test_an_illegal_action_followed_by_a_legal_one_reads_the_same_in_the_record(stage):
    world = stage(holders=(0, 1, 2))
    ana = world.nodes[0]
    pause_at(world, seat=2)
    cy = puppet(world, 2)

    cy.push(action_of(cy, keys=TWO), [0])
    cy.push(action_of(cy, offer_draw=True), [0])
    world.run_until(lambda: ana.verdict)

    assert charges(ana) == [(2, "twice")]


def test_a_wrong_key_in_the_open_step_is_audited(stage):
    world = stage(holders=(0, 1, 2), rules="italian")
    ana, bo, _ = world.nodes
    turn = pause_at(world, seat=0, after_cards=3)
    while len(turn.trick) < 2:
        play_on(world)
        turn = pause_at(world, seat=0)
    cy = puppet(world, 2)
    cy.node.freeze()
    bo.freeze()
    world.move(0, turn.legal[0])
    transcript = ana.replica.transcript
    assert transcript.state.phase is Phase.KEYS

    here = {"match_id": world.charter.match_id, "step": transcript.step, "head": transcript.head, "seat": 2}
    keys = cy.sign(Action(keys=TWO * 2, **here))
    resignation = cy.stop(Stop.WHY_RESIGN, step=transcript.step, head=transcript.head, last_action=keys)
    cy.push_status([0], notices=Notices(stops=[resignation]))
    world.run_until(lambda: ana.verdict)

    assert set(transcript.open) == {0, 2}
    assert charges(ana) == [(2, "key")]


def test_a_host_without_a_seat_does_not_believe_a_vote_against_a_seat_that_it_hears(stage):
    world = stage(holders=(1, 2), turn_s=60)
    ana, _, cy = world.nodes
    pause_at(world, seat=0)
    transcript = cy.replica.transcript
    vote = Missing(match_id=world.charter.match_id, member=2, step=transcript.step, head=transcript.head, accused=[0])

    Cheat(cy, 0).push_status([0], ended=True, notices=Notices(missing=[cy.signer.sign("missing", vote)]))
    world.run_for(1)
    play_on(world)

    finish(world)
    assert outcome(ana)[0] == "played"


def test_a_host_without_a_seat_waits_for_an_ending_that_it_has_heard_of_but_not_been_sent(stage):
    world = stage(holders=(1, 2), grace_s=30, staying=True)
    ana, bo, cy = world.nodes
    pause_at(world, seat=0, after_cards=30)

    world.network.loses = lambda a, b, envelope: b == 0 and envelope.HasField("actions")
    play_on(world)
    world.run_until(lambda: bo.verdict and cy.verdict)
    world.run_for(10)
    assert not ana.done
    world.network.loses = None

    finish(world)
    assert outcome(ana) == outcome(bo)


def test_a_watcher_ends_when_the_member_that_it_follows_gives_up(stage):
    world = stage(holders=(0, 1, 2), watcher_after=1, staying=True)
    ana = world.nodes[0]
    pause_at(world, seat=1)

    world.cut([0], [1, 2])
    world.run_until(lambda: ana.verdict)

    assert outcome(world.watcher) == outcome(ana) == ("abandoned", (), ())


# In the scenes below the nodes are right, and the simulator's checks must not say otherwise.


def test_a_second_action_that_left_on_no_link_convicts_nobody(stage):
    world = stage(holders=(0, 1, 2), plots=(Plot(2, "two histories"),))
    ana, bo, cy = world.nodes
    world.network.loses = lambda a, b, envelope: a == 2 and envelope.HasField("actions") and world.now < 0.3

    world.run_until(lambda: cy.cheat.deed)
    cy.cheat.swaps[next(iter(cy.cheat.swaps))] = [], []
    cy.cheat.versions.clear()

    finish(world)
    assert outcome(ana)[0] == outcome(bo)[0] == "played"


def test_with_no_turn_clock_a_seat_that_stays_connected_may_think_for_ever(stage):
    world = stage(turn_s=0, tick_s=0.9)
    pause_at(world, seat=1)
    bo = puppet(world, 1)
    bo.silent = False
    bo.did("withheld", "never decides")

    finish(world)

    assert not world.nodes[0].verdict and world.now > 2 * world.plan.longest_wait_s


@pytest.mark.parametrize("why", [Stop.WHY_ANSWER, Stop.WHY_DISPUTE], ids=["answer", "dispute"])
def test_a_stop_that_comes_after_the_ending_changes_nothing(stage, why):
    world = stage(staying=True)
    ana, bo = world.nodes
    world.run()
    before = ana.replica.evidence.edition

    liar = Cheat(bo, 0)
    liar.push_status(notices=Notices(stops=[liar.stop(why)]))
    world.run_for(1)

    assert ana.replica.evidence.edition == before
    finish(world)
