"""The deal has as few steps as it can, and every pass and key is audited all the same."""

import pytest

from briscola.v1.transcript_pb2 import Action, Pass, Stop
from briscola_node import limits
from briscola_node.deal.dealing import Phase
from tests.node.match.scenes import finish, outcome, pause
from tests.simulation.cheats import TWO
from tests.simulation.plan import Fault, Plot

TWO_SEATS = {"holders": (0, 1), "tick_s": 0.26}
SIX = {"holders": (0, 1, 2, 3, 4, 5), "couples": True, "tick_s": 0.26}
CHIAMATA = {"holders": (0, 1, 2, 3, 4), "rules": "chiamata", "tick_s": 0.26}


@pytest.mark.parametrize("plan", [TWO_SEATS, SIX, CHIAMATA], ids=["two", "six", "chiamata"])
def test_the_last_seat_passes_once_and_the_first_keys_ride_on_the_passes(stage, plan):
    world = stage(**plan, real=True)
    pause(world, lambda turn: True)

    seats = len(plan["holders"])
    chain = [Action.FromString(signed.payload) for signed in world.nodes[0].replica.transcript.actions()]
    passes = [(one.WhichOneof("body"), one.seat, bool(one.shuffle.keys or one.relock.keys)) for one in chain[seats:]]
    assert passes == [
        *(("shuffle", seat, seat == seats - 1) for seat in range(seats)),
        *(("relock", seat, True) for seat in range(seats - 1)),
    ]
    hands = [node.events("round_started")[0].cards for node in world.nodes]
    assert len({card for hand in hands for card in hand}) == seats * (8 if plan is CHIAMATA else 3)


@pytest.mark.parametrize(("plan", "cheat"), [(TWO_SEATS, 0), (TWO_SEATS, 1), *((CHIAMATA, seat) for seat in (0, 3, 4))])
@pytest.mark.parametrize("how", ["wrong key", "marked deck", "corrupt card", "stacked deck"])
def test_a_crooked_pass_or_first_key_is_named_in_any_seat(stage, plan, cheat, how):
    worlds = (stage(**plan, seed=seed, plots=(Plot(cheat, how),)) for seed in range(20))
    world = next(world for world in worlds if world.run().nodes[cheat].cheat.deed)

    finish(world)

    assert {outcome(node)[:2] for node in world.honest} == {("cheating", (cheat,))}


@pytest.mark.parametrize("holders", [(0, 1), (0, 1, 2, 3)], ids=str)
def test_a_stored_match_of_an_older_charter_keeps_its_long_deal_through_a_restart(stage, holders):
    world = stage(holders=holders, older=True, rounds=2, grace_s=30, tick_s=0.26, faults=(Fault("crash", (1, 1), 40),))

    finish(world)

    chain = [Action.FromString(signed.payload) for signed in world.nodes[1].replica.transcript.actions()]
    assert sum(one.HasField("relock") for one in chain) == sum(one.HasField("shuffle") for one in chain) > len(holders)
    assert not any(one.shuffle.keys or one.relock.keys for one in chain)
    assert outcome(world.nodes[1])[0] == "played"


def test_a_last_pass_without_its_keys_is_a_foul(stage):
    world = stage(**SIX)
    world.run_until(lambda: world.nodes[1].replica.transcript.state.phase is Phase.RELOCK)
    state = world.nodes[1].replica.transcript.state
    (seat,) = state.owing
    deck, due = b"".join(state.deal.deck.points), len(state.deal.keys_due(seat))

    fouls = [state.foul(Action(seat=seat, relock=Pass(deck=deck, keys=TWO * count))) for count in (0, due + 1, due)]

    assert fouls == ["malformed", "malformed", None]


def test_only_a_short_deal_has_larger_passes_and_an_answer_can_enclose_three(stage):
    passed = Action(relock=Pass(deck=b"x"))
    assert stage(**CHIAMATA).nodes[0].replica.transcript.state.most_bytes(passed) == limits.ACTION_BYTES
    assert stage(older=True).nodes[0].replica.transcript.state.most_bytes(passed) == 2048

    largest = {"payload": bytes(limits.ACTION_BYTES), "signature": bytes(64)}
    answer = Stop(
        match_id=bytes(32), seat=5, step=2**20, head=bytes(32), why=Stop.WHY_ANSWER, round=999, seed=bytes(32)
    )
    answer.MergeFrom(Stop(last_action=largest, proof={"actions": [largest] * 2}))

    assert answer.ByteSize() <= 2 * limits.STOP_BYTES
