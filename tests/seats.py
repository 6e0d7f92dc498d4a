"""Reading a Seat's events, for tests with nodes in their own process."""

import asyncio
from contextlib import aclosing, contextmanager, suppress

from briscola_node.net.dial import Dialler
from briscola_node.refusal import Refusal

PATIENCE_S = 60


async def seen(seat, kind, where=lambda body: True):
    """The first event of a kind, past or to come."""
    async with asyncio.timeout(PATIENCE_S), aclosing(seat.events(linger=True)) as events:
        async for event in events:
            if event.HasField(kind) and where(getattr(event, kind)):
                return getattr(event, kind)
    raise AssertionError(f"The events ended with no {kind}.")


async def play_out(seat):
    """Make the first legal move at every turn, and give all the events."""
    told = []
    async with asyncio.timeout(PATIENCE_S):
        async for event in seat.events():
            told.append(event)
            if event.HasField("turn"):
                with suppress(Refusal):
                    await seat.move(event.turn.legal[0], event.turn.id)
    return told


async def open_turn(seats):
    """The seat that is to play, and its turn."""
    seat = seats[(await seen(seats[0], "waiting", lambda waiting: waiting.what == "card")).seats[0]]
    return seat, await seen(seat, "turn")


def names_in(lobby):
    return {occupant.seat: occupant.name for occupant in lobby.occupants}


def kinds(seat, after=0):
    """The kinds of the events that a seat of a node in this process has been shown so far."""
    _, visit = seat.service.node.tables.find_visit(seat.token)
    return {shown.kind for number, shown in visit.log._events if number > after}


async def until(condition):
    async with asyncio.timeout(PATIENCE_S):
        while not condition():
            await asyncio.sleep(0.005)


def table_of(player):
    """The newest table of a node in this process."""
    return tables_of(player)[-1]


def tables_of(player):
    return list(player.service.node.tables)


def match_of(player):
    """The newest match that runs at a node in this process."""
    return matches_of(player)[-1]


def matches_of(player):
    return list(player.service.node.tables.matches)


def key_of(player):
    return player.service.node.identity.signer.key


def cut(player):
    """Break a node's links with no word of why, as a sleep does."""
    for table in tables_of(player):
        table.links.open.close_all(None)
    for match in matches_of(player):
        match.mesh.links.close_all(None)


@contextmanager
def no_calls(monkeypatch):
    """Calls to other nodes that are begun in the block wait for its end."""
    dial, awake = Dialler.dial, asyncio.Event()

    async def later(*args):
        await awake.wait()
        return await dial(*args)

    monkeypatch.setattr(Dialler, "dial", later)
    yield
    awake.set()
