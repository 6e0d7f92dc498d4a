"""What `verify` makes of a record: its words for each ending, and its refusals."""

import math

import pytest

from briscola.v1.transcript_pb2 import Record, Signed, Stop
from briscola_node.match.record import BadRecord, CutOffRecord, NewerRecord, read_record
from tests.node.match.scenes import explained, finish, outcome, pause_at
from tests.simulation.plan import Fault, Plot

HEADER = b"briscola record 1\n"
ANA_WON = "Ana won the match."


def ended(stage, **plan):
    world = stage(**plan)
    finish(world)
    return world.honest[0]


def rewritten(node, change):
    """The record that a dishonest keeper could sign."""
    record = Record.FromString(Signed.FromString(node.record[len(HEADER) :]).payload)
    change(record)
    header = b"briscola record 2\n" if record.pauses or record.earlier else HEADER
    header = b"briscola record 3\n" if record.provisional or record.handovers else header
    return header + node.signer.sign("record", record).SerializeToString()


def test_a_played_match_names_its_winner(stage):
    ana = ended(stage)

    (winner,) = ana.events("round_ended")[0].winners
    assert explained(ana) == [f"{('Ana', 'Bo')[winner]} won the match."]


def test_a_couple_wins_together(stage):
    ana = ended(stage, holders=(0, 1, 2, 3), couples=True, resigns=((1, 30),))

    assert explained(ana) == ["Bo resigned.", "Ana and Cy won the match."]


def test_a_draw_says_that_it_was_agreed(stage):
    assert explained(ended(stage, offers=1, accepts=1)) == ["The match was drawn by agreement."]


def test_when_every_side_resigns_nobody_wins(stage):
    world = stage()
    pause_at(world, seat=0)
    world.move(0, "resign")
    world.move(1, "resign")
    finish(world)

    assert explained(world.nodes[0]) == ["Ana resigned.", "Bo resigned.", "Nobody won the match."]


def test_an_absence_is_only_claimed_and_the_record_says_by_whom(stage):
    world = stage(holders=(0, 1, 2, 3), couples=True)
    turn = pause_at(world, seat=3)
    for node in world.nodes[1::2]:
        node.crash(math.inf, noticed_s=0.01)
    finish(world)

    assert not world.nodes[0].verdict.ending.proved
    assert explained(world.nodes[0]) == [
        f"Bo was absent at step {turn.id}, past the grace time.",
        f"Di was absent at step {turn.id}, past the grace time.",
        "An absence cannot be proved: this one is claimed by Ana, Cy.",
        "Ana and Cy won the match.",
    ]


def test_an_abandoned_match_names_nobody(stage):
    ana = ended(stage, holders=(0, 1, 2), faults=(Fault("cut", ((0,), (1, 2)), 30),))

    step = ana.replica.transcript.step
    assert explained(ana) == [f"The match was abandoned at step {step}, with no winner."]


@pytest.mark.parametrize(
    ("cheat", "words"),
    [
        ("two moves", "it signed two different things for one step"),
        ("keys out of turn", "it signed an action that was not its to make"),
        ("plain duplicate", "it put a card in the deck twice"),
        ("card not held", "it showed a card that it did not hold"),
        ("wrong seed", "what it revealed does not match its commitment"),
        ("hidden duplicate", "its shuffle is not the one that it committed to"),
        ("wrong key", "it published a wrong key"),
        ("false dispute", "it disputed a deal that was fair"),
    ],
)
def test_cheating_is_proved_with_who_and_at_which_step(stage, cheat, words):
    ana = ended(stage, plots=(Plot(1, cheat, from_step=12),))

    assert explained(ana) == [f"Bo cheated at step {ana.world.nodes[1].cheat.deed.step}: {words}.", ANA_WON]
    assert ana.verdict.ending.proved


def test_a_crooked_relock_is_proved_too(stage):
    bo = ended(stage, plots=(Plot(0, "hidden duplicate"),)).world.nodes[1]

    assert explained(bo)[0] == "Ana cheated at step 4: it tampered with the deck while locking it."


def test_a_resignation_after_the_last_card_is_refused(stage):
    world = stage()
    ana = world.nodes[0]
    world.run_until(lambda: ana.replica.transcript.state.decided)

    world.move(0, "resign")

    assert str(ana.refusals[-1]) == "The match is ending: only the check of the deal is left."
    finish(world)
    assert outcome(ana)[0] == "played"


def test_no_byte_of_a_record_can_change_and_none_can_be_added(stage):
    ana = ended(stage, resigns=((1, 2),))
    whole = ana.record

    for place in range(len(whole)):
        with pytest.raises(BadRecord):
            read_record(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :], ana.world.group)
    with pytest.raises(BadRecord, match="damaged"):
        read_record(whole + b"\x78\x01", ana.world.group)


def test_a_record_that_is_cut_off_newer_or_something_else_is_told_apart(stage):
    whole = ended(stage, resigns=((1, 2),)).record

    for size in range(len(whole)):
        with pytest.raises(CutOffRecord):
            read_record(whole[:size])
    with pytest.raises(NewerRecord, match="format 4, and this Briscola reads format 3"):
        read_record(whole.replace(HEADER, b"briscola record 4\n"))
    with pytest.raises(BadRecord, match="not a Briscola record"):
        read_record(b"%PDF-1.7")


def test_a_keeper_cannot_end_its_record_early_or_leave_a_move_out(stage):
    ana = ended(stage)

    with pytest.raises(BadRecord, match="has no ending"):
        read_record(rewritten(ana, lambda record: record.actions.pop()), ana.world.group)
    with pytest.raises(BadRecord, match="forged or illegal"):
        read_record(rewritten(ana, lambda record: record.actions.pop(20)), ana.world.group)


def test_a_keeper_that_says_it_gave_up_wins_nothing_by_it(stage):
    ana = ended(stage)

    def give_up(record):
        del record.actions[40:]
        record.gave_up = True

    ending = read_record(rewritten(ana, give_up), ana.world.group).ending
    assert (ending.reason, ending.winners, ending.proved) == ("abandoned", (), False)


def test_a_cheat_cannot_pass_off_the_answer_to_its_cheating_as_an_answer_to_its_resignation(stage):
    world = stage(plots=(Plot(1, "card not held", from_step=12),))
    ana, bo = world.nodes
    finish(world)
    step = ana.replica.transcript.step

    def whitewash(record):
        resignation = Stop(match_id=world.charter.match_id, seat=1, step=step, head=ana.replica.transcript.head)
        resignation.why, resignation.round, resignation.seed = Stop.WHY_RESIGN, 1, bo.cheat.seat.secrets.seeds[1]
        record.keeper = bo.signer.key
        record.notices.Clear()
        record.notices.stops.extend(
            [bo.cheat.seat.signer.sign("stop", resignation), ana.replica.evidence.stops[0][0].signed]
        )

    bo.record = ana.record
    assert read_record(rewritten(bo, whitewash), world.group).ending.reason == "cheating"


@pytest.mark.parametrize("field", [b"\x2a\x00", b"\x22\x00", b"\xaa\x00\x00"], ids=["actions", "signatures", "padded"])
def test_a_record_made_of_empty_messages_is_refused_before_it_is_parsed(stage, monkeypatch, field):
    ana = ended(stage, resigns=((1, 2),))
    payload = Record(keeper=ana.signer.key).SerializeToString() + field * 10_000_000
    swollen = HEADER + Signed(payload=payload, signature=ana.signer.signature("record", payload)).SerializeToString()
    monkeypatch.setattr("briscola_node.match.record.parse", lambda *what: pytest.fail("it was parsed"))

    with pytest.raises(BadRecord, match="damaged"):
        read_record(swollen, ana.world.group)
