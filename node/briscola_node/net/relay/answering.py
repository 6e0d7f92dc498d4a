"""Calls from other nodes through a relay."""

from __future__ import annotations

import asyncio
import contextlib
import ssl
from collections.abc import Awaitable, Callable
from weakref import WeakValueDictionary

import grpc

from briscola_node import limits
from briscola_node.net.addresses import LOOPBACK
from briscola_node.net.invite import Invite
from briscola_node.net.redial import LONGEST_REST_S, Redial
from briscola_node.net.relay.meeting import Meeting
from briscola_node.net.relay.relays import Relay, Relays
from briscola_node.net.relay.stream import Stream
from briscola_node.net.relay.transit import ANSWERING
from briscola_node.refusal import Refusal


class Answers:
    """Keeps one connection waiting at the relay for each table, and opens the next when a caller takes it.

    Callers are led to a listener of their own, never to the node's port. So they cannot see or join the tables that
    are open to the LAN, and cannot use up the room that the LAN's callers have.
    """

    def __init__(
        self, relays: Relays, certificate: str, listen: Callable[[], Awaitable[tuple[grpc.aio.Server, int]]]
    ) -> None:
        """`listen` starts that listener on loopback, when the first caller comes. The certificate is in PEM."""
        self._relays, self._certificate, self._listen = relays, certificate, listen
        self._listener: tuple[grpc.aio.Server, int] | None = None
        self._starting, self._closed = asyncio.Lock(), False
        self._turns: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()
        self._greetings = asyncio.Semaphore(limits.RELAY_GREETINGS)

    def trouble(self, relay: str) -> Refusal | None:
        return self._relays[relay].trouble

    async def answer(self, own: Invite) -> None:
        """Take the calls of those who hold our invite, until cancelled.

        A table and its matches each do so, since either can outlast the other. Only one of them waits at a time.
        """
        relay, meeting = self._relays[own.relay], Meeting(own)
        turn = self._turns.setdefault((relay.address, meeting.token), asyncio.Lock())
        async with turn:
            redial = Redial()
            while True:
                await relay.check()
                while far := await relay.meet(meeting.token, ANSWERING):
                    redial = Redial()
                    await self._begin_greeting(relay, meeting, far)
                await redial.rest()

    async def close(self, grace_s: float) -> None:
        async with self._starting:
            self._closed = True
        if self._listener:
            await self._listener[0].stop(grace_s)

    async def _begin_greeting(self, relay: Relay, meeting: Meeting, far: Stream) -> None:
        try:
            await self._greetings.acquire()
        except asyncio.CancelledError:
            far.drop()
            raise
        self._relays.spawn(self._greet(relay, meeting, far)).add_done_callback(lambda _: self._greetings.release())

    async def _greet(self, relay: Relay, meeting: Meeting, far: Stream) -> None:
        with contextlib.ExitStack() as unused, contextlib.suppress(OSError, Refusal):
            unused.callback(far.drop)
            certificate = ssl.PEM_cert_to_DER_cert(self._certificate)
            if await meeting.greet_caller(far, certificate) and (port := await self._port()):
                self._relays.carry(relay, far, Stream(*await asyncio.open_connection(LOOPBACK, port)))
                unused.pop_all()
                return
        relay.doubt()
        await relay.check()
        await asyncio.sleep(LONGEST_REST_S)  # A relay that makes up callers must not keep us spinning.

    async def _port(self) -> int | None:
        async with self._starting:
            if self._closed:
                return None
            self._listener = self._listener or await self._listen()
            return self._listener[1]
