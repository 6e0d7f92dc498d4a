"""A match that goes on under a new charter, and the link between its parts."""

import math

import pytest

from briscola.v1.transcript_pb2 import Charter
from briscola_node.match import continuation
from briscola_node.match.charter import CheckedCharter
from briscola_node.match.record import BadRecord, read_record, write_record
from briscola_node.refusal import Code, Refusal
from tests.node.match.scenes import finish, interrupted, pause, pause_at, play_on, whole_record
from tests.simulation.sequel import check_link, next_part

CHIAMATA = {"holders": (0, 1, 2, 0, 2), "rules": "chiamata"}


def altered(charter, change):
    message = Charter.FromString(charter.payload)
    change(message)
    return CheckedCharter.read(message.SerializeToString())


@pytest.mark.parametrize("plan", [{}, {"lost": 0}, {"rules": "italian"}, CHIAMATA], ids=str)
def test_the_lost_round_is_dealt_again_with_its_hand_and_the_rounds_won(stage, plan):
    world = interrupted(stage, **plan)
    cy = world.nodes[2]
    (counted,), lost_round = cy.events("round_ended"), cy.events("round_started")[-1]

    sequel = next_part(world)
    finish(sequel)

    node = sequel.nodes[0]
    again, (seated,) = node.events("round_started")[0], node.events("seated")
    assert (again.round, again.hand) == (2, lost_round.hand)
    assert (seated.rounds_won, seated.totals) == (counted.rounds_won, counted.totals)
    assert seated.continues == world.charter.match_id.hex()
    assert node.events("turn")[0].id > cy.events("turn")[-1].id, "a late move could land on the new part's turn"
    assert node.verdict.ending.reason == "played"
    check_link(world, sequel)


def test_a_match_interrupted_before_the_lots_are_drawn_draws_them_again(stage):
    world = stage(holders=(0, 1, 2), stand_in=True, tick_s=0.26)
    world.run_until(lambda: world.nodes[0].replica.transcript.step >= 2)
    world.crash(2, math.inf)
    finish(world)

    sequel = next_part(world)

    assert sequel.charter.carried.hand is None
    finish(sequel)


def test_a_match_can_go_on_twice_and_its_record_holds_all_three_parts(stage):
    first = interrupted(stage)
    second = next_part(first)
    pause_at(second, 0)
    second.crash(1, math.inf)
    play_on(second)
    finish(second)
    third = next_part(second)
    finish(third)

    read = read_record(whole_record(third, third.nodes[0]), third.group)

    assert [part.charter for part in read.earlier] == [first.charter, second.charter]
    assert read.charter.first_id == first.charter.match_id


FRAUDS = {
    "a round more": lambda charter: charter.continues.rounds_won.__setitem__(slice(None), [1, 1, 1]),
    "another hand": lambda charter: setattr(charter.continues, "hand", (charter.continues.hand + 1) % 3),
    "another history": lambda charter: setattr(charter.continues, "head", bytes(32)),
    "another match": lambda charter: setattr(charter.continues, "match_id", bytes(32)),
    "a longer match": lambda charter: setattr(charter.settings, "rounds", 3),
    "a player who was not lost": lambda charter: charter.continues.replaced.append(2),
    "another in a kept seat": lambda charter: setattr(charter.seats[2], "name", "Eve"),
}


def test_each_node_checks_the_new_charter_against_its_own_record(stage):
    world = interrupted(stage)
    charter, verdict = next_part(world).charter, world.nodes[2].verdict
    continuation.check(charter, verdict)

    for fraud, change in FRAUDS.items():
        with pytest.raises(Refusal) as raised:
            continuation.check(altered(charter, change), verdict)
        assert raised.value.code is Code.NOT_AGREED, fraud


def test_a_newcomer_with_no_record_still_refuses_a_score_that_no_match_could_have(stage):
    charter = next_part(interrupted(stage)).charter

    for change in (
        lambda charter: charter.continues.rounds_won.pop(),
        lambda charter: charter.continues.rounds_won.__setitem__(0, 2),
        lambda charter: charter.continues.totals.extend([4, -2, -2]),
        lambda charter: charter.continues.replaced.append(7),
        lambda charter: setattr(charter.continues, "hand", 3),
        lambda charter: setattr(charter.continues, "round", 2**32 - 1),
        lambda charter: charter.settings.requires.remove("continued"),
        lambda charter: charter.ClearField("continues"),
    ):
        with pytest.raises(Refusal, match="malformed"):
            altered(charter, change)


def test_a_record_cannot_enclose_a_part_that_it_does_not_go_on_from(stage):
    other = interrupted(stage, seed=1).nodes[0].record
    world = interrupted(stage)
    sequel = next_part(world)
    finish(sequel)
    keeper = sequel.nodes[0]

    for earlier in ([other], [world.nodes[0].record] * 2, [world.nodes[0].record[:-1] + b"?"]):
        with pytest.raises(BadRecord):
            read_record(write_record(keeper.verdict, keeper.signer, earlier), sequel.group)


def test_a_resignation_is_not_undone_by_a_stand_in(stage):
    world = stage(holders=(0, 1, 2), stand_in=True, tick_s=0.26)
    pause(world, lambda turn: turn.seen)
    world.crash(1, math.inf)
    world.move(2, "resign")
    finish(world)

    assert world.nodes[0].verdict.ending.at_fault == (1, 2)
    assert next_part(world) is None


def test_the_replaced_player_comes_back_to_an_ending_of_its_own(stage):
    world = stage(holders=(0, 1, 2), stand_in=True, staying=True, tick_s=0.26)
    pause_at(world, 1)
    world.crash(1, 20)
    finish(world)

    bo = world.nodes[1].verdict
    assert (bo.ending.absent, bo.goes_on, world.nodes[0].verdict.goes_on) == ((1,), False, True)


def test_no_stand_in_plays_a_match_again_whose_last_card_has_fallen(stage):
    world = stage(holders=(0, 1, 2), stand_in=True, tick_s=0.26)
    ana, _, cy = world.nodes
    work = cy.replica.local.work
    cy.replica.local.work = lambda now, held: not cy.replica.transcript.state.auditing and work(now, held=held)
    world.run_until(lambda: ana.replica.transcript.state.decided)

    world.crash(2, math.inf)
    finish(world)

    assert ana.verdict.ending.reason in ("absent", "abandoned") and not ana.verdict.goes_on
