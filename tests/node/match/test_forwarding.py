"""The host saves up actions that nobody waits for. That must spare messages, and never make anybody wait."""

from itertools import combinations

import pytest

from briscola.v1.table_pb2 import Envelope
from briscola.v1.transcript_pb2 import Action
from briscola_node.deal.dealing import Phase
from briscola_node.match.state import State
from tests.node.match.scenes import finish, hosts, outcome, pause_at

NO_TICK = {"tick_s": 1e9, "turn_s": 60, "grace_s": 120}
SEATINGS = [(0, 1), (1, 0), (1, 2), (0, 1, 2), (0, 1, 2, 3), (3, 1, 0, 2), (1, 2, 3, 4), (1, 1, 2, 0), (1, 2, 1, 2)]


def batches(node):
    """The messages with actions that the node has sent."""
    envelopes = (Envelope.FromString(data) for data, _, _ in node.lives[-1].sent)
    return [[Action.FromString(s.payload) for s in e.actions.actions] for e in envelopes if e.actions.actions]


def link_to_the_host_alone(world):
    for one, other in combinations(range(1, len(world.nodes)), 2):
        world.network.hang_up(one, other, 0)
        world.cut([one], [other])


@pytest.mark.parametrize("star", [False, True], ids=["all linked", "linked to the host alone"])
@pytest.mark.parametrize("holders", SEATINGS, ids=str)
def test_a_match_never_waits_for_a_tick(stage, holders, star):
    world = stage(holders=holders, rounds=2, offers=0.1, accepts=0, **NO_TICK)
    if star:
        link_to_the_host_alone(world)

    world.run_until(lambda: not world.unfinished(), within_s=6)

    assert all(outcome(node)[0] == "played" and not hosts(node) for node in world.nodes)


def test_a_deal_takes_the_host_under_half_the_messages_of_forwarding_each_action(stage):
    world = stage(holders=(0, 1, 2, 3), **NO_TICK)
    world.decide = lambda turn: None

    world.run_until(lambda: all(node.events("round_started") for node in world.nodes), within_s=1)

    host = world.nodes[0]
    assert len(host.replica.transcript) == 11
    assert len(batches(host)) < 3 * 11 / 2


def test_a_pass_brings_the_next_seat_all_that_it_needs_without_the_host(stage):
    world = stage(holders=(0, 1, 2, 3), rounds=2, **NO_TICK)
    host, *_, di = world.nodes

    def shuffles(node):
        state = node.replica.transcript.state
        return len(state.deal.deck.passes) - 1 if state.round_number == 2 else 0

    world.run_until(lambda: shuffles(host) == 1)
    host.freeze()
    told = len(di.lives[-1].sent)
    world.run_for(0.1)

    assert shuffles(di) == 4
    assert not any(Envelope.FromString(data).status.asking for data, _, _ in di.lives[-1].sent[told:])


@pytest.mark.parametrize("holders", [(0, 1, 2, 3), (1, 2, 3, 4)], ids=str)
def test_a_move_reaches_every_seat_without_the_host_and_its_copy_follows(stage, holders):
    world = stage(holders=holders, turn_s=60, grace_s=120)
    host, *others = world.nodes
    pause_at(world, seat=2, after_cards=8)
    world.run_for(0.2)
    before, sent = len(host.events("played")), len(batches(host))

    world.move(2, world.paused[0][0].legal[0])
    world.run_until(lambda: len(host.events("played")) > before)
    world.run_for(world.plan.latency_s)

    assert all(len(node.events("played")) == before + 1 for node in others)
    assert len(batches(host)) == sent
    world.run_for(0.2)
    assert len(batches(host)) == sent + len(others)


def test_when_a_seat_stalls_the_others_soon_see_that_it_alone_is_awaited(stage):
    world = stage(holders=(0, 1, 2, 3), turn_s=60, grace_s=120)
    *others, di = world.nodes
    work = di.replica.local.work
    di.replica.local.work = lambda now, held: (
        di.replica.transcript.state.phase is not Phase.KEYS and work(now, held=held)
    )
    world.run_until(lambda: di.replica.transcript.state.phase is Phase.KEYS)

    world.run_for(0.15)

    assert all(node.replica.transcript.awaited == (3,) for node in others)
    world.run_for(3)
    di.replica.local.work = work
    finish(world)
    assert not any(hosts(node) for node in world.nodes)


@pytest.mark.parametrize(
    ("holders", "lacking"),
    [((0, 1), {0}), ((0, 1, 2, 3), {0, 1, 2, 3}), ((1, 2), {0, 1}), ((1, 2, 3), {0, 1, 2})],
    ids=str,
)
def test_the_host_sends_the_seeds_that_others_lack_before_it_audits(stage, holders, lacking):
    world = stage(holders=holders, real=True, **NO_TICK)  # Else the nodes share their states.
    link_to_the_host_alone(world)
    host, after, sent_by_then = world.nodes[0], State.after, []

    def watched(state, step, actions):
        if state is host.replica.transcript.state and state.phase is Phase.REVEAL and not sent_by_then:
            sent_by_then.append({action.seat for batch in batches(host) for action in batch if action.reveal})
        return after(state, step, actions)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(State, "after", watched)
        world.run_until(lambda: not world.unfinished(), within_s=3)

    assert sent_by_then == [lacking]
