"""Who may answer for a lost node, and whose answer a node carries out."""

import pytest

from briscola.v1.evening_pb2 import Choose
from briscola_node.match.peers.choice import Answer, Question
from briscola_node.refusal import Code
from tests.node.table.scenes import change, forge, me, table_of


def in_a_match(*names, **wanted):
    world, *nodes = table_of(*names, **wanted)
    assert change(nodes[0], start=True) is None
    for node in nodes:
        node.match = None  # The tests say what each match asks.
    return world, *nodes


def ask(node, *fields, **more):
    node.machine.note_question(Question(*fields, **more), node.world.now)
    node.drain()
    node.world.flush()


def offered(node):
    choice = node.machine.choice_for(me(node))
    return {name for name in ("take_win", "go_on", "void") if getattr(choice, f"can_{name}")}


def test_on_silence_there_is_no_win_to_take():
    _, ana, _ = in_a_match("Ana", "Bo", room="passport")
    ask(ana, (1,))

    assert offered(ana) == {"void"}
    assert [change(ana, choose=one) for one in (Choose(take_win=True), Choose(bot="greedy"))] == [Code.NOT_ALLOWED] * 2
    assert (change(ana, choose=Choose(void=True)), ana.machine.answer) == (None, Answer.VOID)


def test_the_lost_players_partner_is_not_offered_the_win():
    _, *nodes = in_a_match("Ana", "Bo", "Cy", "Di", couples=True)
    seats = {next(iter(node.machine.match.seats)): node for node in nodes}
    for seat in (0, 1, 2):
        ask(seats[seat], (3,), True, (0, 2), True)

    assert [offered(seats[seat]) for seat in (0, 1)] == [{"take_win", "go_on"}, {"go_on"}]
    assert change(seats[1], choose=Choose(take_win=True)) == Code.NOT_ALLOWED


def test_halves_whose_table_link_returns_first_stay_attended_and_answer_only_for_themselves():
    _, ana, bo = in_a_match("Ana", "Bo")
    ask(ana, (1,), can_go_on=True)
    ask(bo, (0,), can_go_on=True)
    assert [(node.machine.attended, node.machine.choice_for(me(node)).seats) for node in (ana, bo)] == [
        (True, [1]),
        (True, [0]),
    ]

    assert change(ana, choose=Choose(bot="greedy")) is None
    assert (ana.machine.answer, bo.machine.answer) == (Answer.GO_ON, None)


def test_a_host_without_a_seat_takes_the_win_only_with_evidence_and_never_between_rivals():
    _, host, bo, cy = in_a_match("Ana", "Bo", "Cy", host_sits=False)
    ask(bo, (1,), can_go_on=True)
    assert offered(host) == {"go_on", "void"}
    ask(bo, (1,), True, (0,))
    ask(cy, (0,), True, (1,))
    assert change(host, choose=Choose(take_win=True)) == Code.NOT_ALLOWED

    ask(cy)
    assert (change(host, choose=Choose(take_win=True)), bo.machine.answer) == (None, Answer.TAKE_WIN)


@pytest.mark.parametrize("choice", [Choose(void=True), Choose(take_win=True)], ids=["void", "take the win"])
def test_a_keepers_word_ends_no_staked_match(choice):
    def choose(state):
        state.options.start = "full"
        state.call.choice.CopyFrom(choice)
        state.call.chosen, state.call.chosen_about[:] = True, [0]

    _, ana, bo = in_a_match("Ana", "Bo", room="passport")
    ask(bo, (0,))
    forge(ana, choose)

    assert (bo.machine.answer, bo.machine.attended, offered(bo)) == (None, True, {"void"})


def test_people_can_end_a_match_that_the_table_has_left_behind():
    _, ana, bo = in_a_match("Ana", "Bo")
    forge(ana, lambda state: state.ClearField("call"))
    ask(bo, (0,), can_go_on=True)

    assert (bo.machine.attended, offered(bo)) == (True, {"void"})
    assert (change(bo, choose=Choose(void=True)), bo.machine.answer) == (None, Answer.VOID)
