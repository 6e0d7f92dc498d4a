"""A TLS connection that this node has opened to another. A table and its matches each have a link on it."""

from __future__ import annotations

from briscola_node.net import clock
from briscola_node.net.link import METHOD, Call, Link
from briscola_node.net.tls import STREAMS, Reached

# A connection takes another link only if we have heard from it so recently. Every link sends at least once a second.
ALIVE_S = 1.5


class Connection:
    """It closes with the last of its calls."""

    def __init__(self, reached: Reached, relay: str) -> None:
        """If it goes through a `relay`, the address that was reached is only a port on our own loopback."""
        self.reached, self.relay = reached, relay
        self._channel = reached.channel()
        self._calls: dict[Call, Link | None] = {}  # A call has no link until the other node has let us in.

    @property
    def address(self) -> str:
        """The one to name to the user."""
        return self.relay or self.reached.address

    @property
    def closed(self) -> bool:
        return not self._calls

    @property
    def can_be_shared(self) -> bool:
        alive = any(link and link.open and clock.now() - link.heard_at < ALIVE_S for link in self._calls.values())
        return alive and len(self._calls) < STREAMS

    def call(self) -> Call:
        """The caller must `hang_up` the call, or run its `link`."""
        call: Call = self._channel.stream_stream(METHOD)()
        self._calls[call] = None
        return call

    def link(self, call: Call, peer: bytes) -> Link:
        link = self._calls[call] = Link(peer, call, lambda: self.hang_up(call))
        return link

    async def hang_up(self, call: Call) -> None:
        call.cancel()
        del self._calls[call]
        if self.closed:
            await self._channel.close()
