"""Calls to other nodes through a relay."""

from __future__ import annotations

import asyncio
import contextlib
from dataclasses import dataclass

from briscola_node import limits
from briscola_node.net import clock
from briscola_node.net.addresses import LOOPBACK, join_address
from briscola_node.net.invite import Invite
from briscola_node.net.redial import Redial
from briscola_node.net.relay.meeting import Meeting
from briscola_node.net.relay.relays import Relay, Relays
from briscola_node.net.relay.stream import Stream
from briscola_node.net.relay.transit import CALLING, RelayFault
from briscola_node.net.tls import Reached, Unreached


@dataclass(slots=True)
class _Call:
    reached: asyncio.Future[Reached]
    wanted_until: float = 0.0


class Calls:
    """There is one call to a node at a time, and it outlasts the dial that began it.

    A table and its match both dial a missing member every few seconds, perhaps all night. The relay sees only one
    connection, which waits there and is joined the moment that the member is back.
    """

    def __init__(self, relays: Relays) -> None:
        self._relays = relays
        self._calls: dict[tuple[str, str], _Call] = {}  # By relay and token.

    async def reach(self, invite: Invite, patience_s: float) -> Reached:
        """A port on loopback, which takes one connection and leads it to the node. Raises Unreached."""
        relay, meeting = self._relays[invite.relay], Meeting(invite)
        if (call := self._calls.get((relay.address, meeting.token))) is None:
            call = self._calls[relay.address, meeting.token] = _Call(asyncio.get_running_loop().create_future())
            self._relays.spawn(self._keep_calling(call, relay, meeting))
        call.wanted_until = max(call.wanted_until, clock.now() + patience_s)
        await asyncio.wait([call.reached], timeout=patience_s)
        if not (call.reached.done() or relay.trouble):
            await relay.check()
        if call.reached.done():
            return call.reached.result()
        if trouble := relay.trouble:
            raise RelayFault(trouble.template, **trouble.values)  # One that is raised again and again would grow.
        raise Unreached(
            "The relay at {address} works, but the host is not there. Check that the host's table is still open.",
            address=relay.address,
        )

    async def _keep_calling(self, call: _Call, relay: Relay, meeting: Meeting) -> None:
        # It is normal to be dropped when another caller gets there first, or to meet a connection that has died.
        redial = Redial()
        try:
            while clock.now() < call.wanted_until:
                with contextlib.ExitStack() as unused:
                    if far := await relay.meet(meeting.token, CALLING):
                        unused.callback(far.drop)
                        if certificate := await meeting.greet_called(far):
                            if near := await _offer(call, certificate):
                                self._relays.carry(relay, far, near)
                                unused.pop_all()
                            return
                        relay.doubt()
                await redial.rest()
        finally:
            del self._calls[relay.address, meeting.token]


async def _offer(call: _Call, certificate: bytes) -> Stream | None:
    """Give the dials a port, and wait for gRPC to connect to it. It does not if a direct way was found meanwhile."""
    near: asyncio.Future[Stream] = asyncio.get_running_loop().create_future()

    def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if near.done():
            writer.close()
        else:
            near.set_result(Stream(reader, writer))

    with contextlib.suppress(OSError), contextlib.closing(await asyncio.start_server(accept, LOOPBACK, 0)) as port:
        call.reached.set_result(Reached(join_address(*port.sockets[0].getsockname()), certificate))
        return await asyncio.wait_for(near, limits.HANDSHAKE_S)
    return None
