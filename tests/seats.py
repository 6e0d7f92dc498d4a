"""Reading a Seat's events, for tests with nodes in their own process."""

import asyncio
from contextlib import aclosing, suppress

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
    _, chair = seat.service.node.sessions.find_chair(seat.token)
    return {shown.kind for number, shown in chair.log._events if number > after}


async def until(condition):
    async with asyncio.timeout(PATIENCE_S):
        while not condition():
            await asyncio.sleep(0.005)


def session_of(player):
    """The newest table of a node in this process."""
    return sessions_of(player)[-1]


def sessions_of(player):
    return list(player.service.node.sessions)
