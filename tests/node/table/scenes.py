"""Tables of the simulator's nodes, set up by hand."""

from briscola.v1.evening_pb2 import Change, TableOptions
from briscola.v1.keeping_pb2 import StoredTable, TableState
from tests.node.table.lies import settings
from tests.node.table.world import TABLE_ID, World


def table_of(*names, public=False, host_sits=True, **wanted):
    """The world, and its nodes in the order of their seats. Everybody has said yes."""
    world = World(0, names)
    keeper = world.nodes[0]
    world.create(keeper, settings(**wanted), TableOptions(start="host", rotation="keep"), public=public)
    for node in world.nodes:
        if node is not keeper:
            node.boot(StoredTable(node=node.key, table_id=TABLE_ID, via=keeper.key))
            world.connect(node, keeper, invited=True)
            world.run_for(2)
        person = node.person(node.name, lasting=True, resting=node is keeper and not host_sits)
        node.machine.arrive(person, world.now, accepting=False)
        node.drain()
        world.run_for(2)
    for node in world.nodes:
        node.machine.set_ready(me(node), True, None, world.now)
        node.oracle.says_yes(me(node))
        node.drain()
    world.flush()
    return world, *world.nodes


def me(node):
    return node.machine.people[0].id


def change(node, **fields):
    """The code of the refusal, if there is one."""
    number = node.machine.request(me(node), Change(**fields), node.world.now)
    node.open_requests.add(number)
    node.drain()
    node.world.flush()
    return node.answers[number] and node.answers[number].code


def forge(keeper, alter):
    """The keeper announces a state that no request led to."""
    state = TableState()
    state.CopyFrom(keeper.machine.state)
    alter(state)
    state.version += 1
    keeper.world.honest, keeper.machine.state = False, state
    keeper.machine._review()
    keeper.drain()
    keeper.world.flush()
