"""What a keeper or a stranger cannot get from the other nodes."""

import pytest

from briscola.v1.keeping_pb2 import CallEnded
from briscola.v1.transcript_pb2 import Charter, Continuation, Seat
from briscola_node import versions
from briscola_node.refusal import Code, Refusal
from briscola_node.table import calls
from briscola_node.table.state import heirs
from tests.node.table.lies import settings
from tests.node.table.scenes import change, forge, me, table_of


def continuing_nothing(lost, names):
    def alter(state):
        calls.call(state, b"x")
        rest = Charter(protocol_version=2, settings=state.settings)
        rest.seats.extend(Seat(name=name, kind="guest") if name else Seat() for name in names)
        rest.settings.requires.append(versions.CONTINUED)
        cited = Continuation(match_id=b"m" * 32, first_id=b"m" * 32, parts=1, round=3, rounds_won=[2, 0], replaced=lost)
        rest.continues.CopyFrom(cited)
        state.call.after.CopyFrom(CallEnded(call=b"never123", lost=lost, rest=rest))

    return alter


def keeper_agrees_to_anything(keeper):
    keeper.machine._commitment._may_go_on = lambda *_: True
    keeper.machine._commitment._unasked = lambda _: {}
    keeper.oracle.check_signature = lambda *_: None


@pytest.mark.parametrize(
    ("lost", "names"), [([0], ["", "Bo"]), ([1], ["Ana", "Not Bo"])], ids=["as if he had played", "renamed"]
)
def test_nobody_signs_the_continuation_of_a_match_that_was_never_played(lost, names):
    _, ana, bo = table_of("Ana", "Bo", rounds=3)
    keeper_agrees_to_anything(ana)
    forge(ana, continuing_nothing(lost, names))

    assert not (bo.match or bo.machine.takeover_for(me(bo)) or bo.machine.state.HasField("call"))


@pytest.mark.parametrize("accepts", [True, False])
def test_a_newcomer_is_asked_to_accept_the_score(accepts):
    world, ana, bo = table_of("Ana", "Bo", rounds=3)
    keeper_agrees_to_anything(ana)
    forge(ana, continuing_nothing([1], ["Ana", ""]))
    world.run_for(20)
    takeover = bo.machine.takeover_for(me(bo))
    assert (bo.match, takeover.seat, takeover.rounds_won) == (None, 1, [2, 0])

    bo.oracle.says_yes(me(bo), takeover=takeover)
    bo.machine.set_ready(me(bo), accepts, bo.machine.edition, world.now)
    bo.drain()
    world.flush()
    assert bool(bo.match) == bo.machine.state.HasField("call") == accepts


def test_a_watcher_of_the_match_refuses_another_ending_than_it_saw():
    world, ana, bo = table_of("Ana", "Bo", rounds=3)
    keeper_agrees_to_anything(ana)
    bo.machine.note_watched(CallEnded(call=b"never123", winners=[1]), world.now)
    forge(ana, continuing_nothing([1], ["Ana", ""]))

    assert not (bo.match or bo.machine.takeover_for(me(bo)) or bo.machine.state.HasField("call"))


def test_a_yes_to_a_friendly_match_signs_no_stake_though_the_keeper_keeps_the_edition():
    world, ana, bo = table_of("Ana", "Bo")
    shown = bo.oracle.screen()
    forge(ana, lambda state: state.settings.CopyFrom(settings(room="passport")))

    with pytest.raises(Refusal, match="has changed"):
        bo.machine.set_ready(me(bo), True, shown.edition, world.now)
    assert change(ana, start=True) == Code.NOT_READY
    assert not bo.match


def test_a_stranger_is_an_heir_only_after_a_match():
    world, ana, bo, eve = table_of("Ana", "Bo", "Eve", public=True)
    assert heirs(eve.machine.state) == [ana.key]
    change(ana, start=True)
    assert heirs(eve.machine.state) == [ana.key, bo.key]

    ana.stop()
    assert world.run_for(20, until=lambda: eve.machine.state.keeper == bo.key)
    bo.stop()
    assert not world.run_for(20, until=lambda: eve.machine.keeping)


def test_a_watcher_without_a_name_is_not_let_in():
    world, ana, bo = table_of("Ana", "Bo")
    bo.machine.depart(me(bo), world.now)
    bo.drain()
    world.flush()
    forge(ana, lambda state: state.people.pop())
    bo.machine.arrive(bo.person("", "watcher", owner=True, lasting=True), world.now, accepting=False)
    bo.drain()
    world.flush()

    assert [person.name for person in ana.machine.state.people] == ["Ana"]
