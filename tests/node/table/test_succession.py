"""Nodes that meet again, when one of them knows something that the other does not."""

import pytest

from briscola.v1.evening_pb2 import Change, TableOptions
from briscola.v1.keeping_pb2 import StoredTable
from briscola.v1.table_link_pb2 import Keeping, Pulse
from briscola_node.table.state import ROTATIONS
from tests.node.table.lies import settings
from tests.node.table.world import TABLE_ID, World


def arrive(node):
    node.machine.arrive(node.person(node.name, lasting=True), node.world.now, accepting=True)
    node.drain()
    node.world.run_for(2)


@pytest.fixture
def world():
    """Ana's table, with her file as it was before Bo and Cy sat down."""
    world = World(0, ("Ana", "Bo", "Cy"))
    ana, *others = world.nodes
    world.create(ana, settings(seats=3), TableOptions(start="host", rotation=ROTATIONS[0]))
    arrive(ana)
    ana.stored = StoredTable.FromString(ana.snapshot().SerializeToString())
    for node in others:
        node.boot(StoredTable(node=node.key, table_id=TABLE_ID, via=ana.key))
        world.connect(node, ana, invited=True)
        world.run_for(2)
        arrive(node)
    return world


def test_a_creator_whose_file_lacks_the_others_gets_them_back(world):
    ana, bo, cy = world.nodes
    ana.stop()
    assert world.run_for(20, until=lambda: bo.machine.keeping and cy.machine.state.keeper == bo.key)

    ana.boot(ana.stored)
    world.run_for(20)

    assert ana.machine.state == bo.machine.state == cy.machine.state
    assert {person.name for person in ana.machine.state.people if not person.left} == {"Ana", "Bo", "Cy"}


def test_a_node_that_was_removed_while_it_was_cut_off_learns_it(world):
    ana, _, cy = world.nodes
    world.apart.add(cy)
    assert world.run_for(20, until=lambda: cy.machine.keeping)
    ana.machine.request(ana.machine.people[0].id, Change(remove=cy.machine.people[0].id), world.now)
    ana.open_requests.add(1)
    ana.drain()

    world.apart.clear()

    assert world.run_for(20, until=lambda: not cy.up)


def test_a_node_signs_nothing_for_a_player_who_left_while_the_charter_was_on_its_way(world):
    ana, bo, _ = world.nodes
    ana.open_requests.add(ana.machine.request(ana.machine.people[0].id, Change(start=True), world.now))
    ana.drain()
    while not ana.machine.state.call.charter:
        assert world.deliver()
    assert not bo.machine.state.call.charter

    world.now += 6  # Bo's lid was shut, so his node is out of touch when he leaves.
    bo.machine.depart(bo.machine.people[0].id, world.now)
    bo.drain()
    world.run_for(3)

    assert bo.match is None


def test_a_keeper_that_wakes_does_not_believe_the_pulses_that_waited_for_it(world):
    ana, *others = world.nodes
    ana.asleep = True
    world.run_for(20)

    for node in others:
        ana.machine.receive(node.key, Keeping(pulse=Pulse(keeper=ana.key, in_touch=True)), world.now)

    assert not ana.machine.keeping
