"""The keeper's rules for seats, as stories on one state."""

import pytest

from briscola.v1.evening_pb2 import Change, Place, TableOptions
from briscola.v1.keeping_pb2 import TablePerson, TableState
from briscola.v1.table_link_pb2 import Arrival, TableRequest
from briscola_node import limits
from briscola_node.refusal import Code, Refusal
from briscola_node.table import seating
from briscola_node.table import state as ask
from briscola_node.table.keeper import COME_S, Keeper
from tests.node.table.lies import settings

NODE, OTHER = bytes([1] * 32), bytes([2] * 32)


class Table:
    def __init__(self, *names, rotation="keep", **wanted):
        self.keeper, self.ids = Keeper(bytes(16), b"salt"), {}
        options = TableOptions(start="host", rotation=rotation)
        self.state = TableState(keeper=NODE, creator=NODE, settings=settings(**wanted), options=options)
        for name in names:
            self.arrive(name)

    def order(self, node=NODE, **request):
        self.state = self.keeper.order(self.state, node, TableRequest(**request))

    def arrive(self, name, node=NODE, **fields):
        own = f"{ask.id_prefix(node)}{self.state.version}"
        person = TablePerson(id=own, name=name, kind="guest", node=node, lasting=True, owner=not self.ids, **fields)
        self.order(node, arrival=Arrival(person=person))
        self.ids[name] = own

    def after_match(self, *winners):
        self.state.version += 1
        seating.rotate(self.state, winners)
        return self.seats

    @property
    def seats(self):
        return [person.name for _, person in sorted(ask.by_seat(self.state).items())]

    @property
    def bench(self):
        return [person.name for person in ask.bench(self.state)]


def test_rotating_partners_gives_each_of_the_three_pairings_in_turn():
    table = Table("A", "B", "C", "D", rotation="rotate_partners", couples=True)

    assert [table.after_match(0, 2)[2] for _ in range(3)] == ["B", "D", "C"]


def test_winners_stay_and_as_many_losers_go_as_are_waiting():
    table = Table("A", "B", "C", "D", "E", rotation="winners_stay", couples=True)

    assert (table.after_match(), table.bench) == (["A", "B", "C", "D"], ["E"])
    assert (table.after_match(0, 2), table.bench) == (["A", "E", "C", "D"], ["B"])
    assert (table.after_match(0, 2), table.bench) == (["A", "E", "C", "B"], ["D"])


def test_a_free_seat_passes_over_whoever_rests():
    table = Table("A", "B")
    table.arrive("C", resting=True)
    table.arrive("D")
    table.order(person=table.ids["B"], depart=True)

    assert (table.seats, table.bench) == (["A", "D"], ["C"])


def test_a_sleeping_phone_is_called_and_waited_for_once_and_is_first_in_line_when_it_wakes():
    table = Table("A", "B", rotation="winners_stay")
    table.arrive("C", away=True)
    table.arrive("D")
    assert table.after_match(0) == ["A", "C"]
    for now, seated in ((0, "C"), (COME_S, "C"), (COME_S + 1, "D")):
        table.state = table.keeper.review(table.state, lambda node: True, now)
        assert table.seats == ["A", seated]
    assert table.after_match(0) == ["A", "B"]

    awake = TablePerson(id=table.ids["C"], name="C", kind="guest", node=NODE, lasting=True)
    table.order(person=awake.id, update=awake)
    assert table.after_match(0) == ["A", "C"]


def test_the_host_swaps_two_seats_or_a_seat_and_the_bench():
    table = Table("A", "B", "C")
    table.order(person=table.ids["A"], change=Change(place=Place(seat=1)))
    table.order(person=table.ids["A"], change=Change(place=Place(person=table.ids["C"], seat=0)))

    assert (table.seats, table.bench) == (["C", "A"], ["B"])


def test_partners_are_put_on_one_side_of_six():
    table = Table("A", seats=6)
    table.arrive("B", partner="a")
    table.arrive("C", partner="a")

    assert ask.partners_of(table.state, table.ids["A"]) == {table.ids["B"], table.ids["C"]}
    with pytest.raises(Refusal, match="A has a partner already"):
        table.arrive("D", partner="a")


def test_the_bench_has_a_limit_and_a_refusal_changes_nothing():
    table = Table(*["Ana"] * (2 + limits.BENCH))
    before = table.state.SerializeToString()
    with pytest.raises(Refusal, match=f"it takes {limits.BENCH} people") as refusal:
        table.arrive("Bo")

    assert (refusal.value.code, table.state.SerializeToString()) == (Code.TABLE_FULL, before)
    assert table.bench[-1] == f"Ana {2 + limits.BENCH}"


def test_a_node_speaks_only_for_its_own_people():
    table = Table("A")
    table.arrive("B", OTHER)
    for request in ({"depart": True}, {"change": Change(start=True)}):
        with pytest.raises(Refusal):
            table.order(OTHER, person=table.ids["A"], **request)
    with pytest.raises(Refusal, match="malformed"):
        table.order(OTHER, arrival=Arrival(person=TablePerson(id=table.ids["A"], name="A", kind="guest", node=OTHER)))

    assert table.seats == ["A", "B"]
