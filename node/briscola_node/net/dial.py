"""The calling end of the Table service."""

from __future__ import annotations

import asyncio
import contextlib
from dataclasses import replace
from typing import NamedTuple

from briscola.v1.table_pb2 import Hello, LinkRequest, LinkResponse, Welcome
from briscola_node import limits, versions
from briscola_node.game.settings import rules_of
from briscola_node.limits import TABLE_ID_SIZE
from briscola_node.net.connection import Connection
from briscola_node.net.finder import Finder
from briscola_node.net.invite import Invite
from briscola_node.net.link import BROKEN, Call, Link, peers_refusal
from briscola_node.net.tls import Reached, Unreached, reach
from briscola_node.refusal import Code, Refusal
from briscola_node.signing import Signer, parse, verifies

# If a connection that we have does not give us a link in this time, we open another.
SHARED_S = 1.5


class Dialled(NamedTuple):
    link: Link
    welcome: Welcome
    reached: Reached

    def invite(self, given: Invite) -> Invite:
        """The invite that we came by, with what the call has taught us."""
        address, welcome = self.reached.address, self.welcome
        addresses = tuple(dict.fromkeys((address, *given.addresses))) if given.pin else (address,)
        return Invite(
            addresses, self.reached.certificate_hash, welcome.table_id, given.secret if welcome.private else b""
        )


class Dialler:
    """Opens this node's links. Whoever gets one must run it."""

    def __init__(self, signer: Signer, finder: Finder) -> None:
        self._signer, self._finder = signer, finder
        self._connections: list[Connection] = []

    async def dial(self, invite: Invite, expected: bytes = b"") -> Dialled:
        """Link to the invite's table, or to its match if it names one. Raises Refusal.

        With an `expected` identity, any other node is refused before it is told anything.
        """
        self._connections = [one for one in self._connections if not one.closed]
        # Opening a connection takes two TLS handshakes, so one that we have to that node is used if it can be.
        same_node = (
            one for one in self._connections if invite.pin and one.reached.certificate_hash.startswith(invite.pin)
        )
        if shared := next((one for one in same_node if one.can_be_shared), None):
            with contextlib.suppress(_NoAnswer):
                return await self._link(shared, invite, expected, SHARED_S)
        fresh = Connection(await reach(invite.addresses, invite.pin))
        self._connections.append(fresh)
        return await self._link(fresh, invite, expected, limits.HANDSHAKE_S)

    async def dial_or_search(self, invite: Invite, expected: bytes = b"") -> Dialled:
        """Like `dial`, but if the invite's addresses lead nowhere, look for its table on the LAN."""
        try:
            return await self.dial(invite, expected)
        except Unreached:
            # The host may have moved, or have more addresses than an invite holds. The pin still holds.
            moved = await self._finder.addresses_of(invite.tag) if invite.pin and not invite.secret else []
            if set(moved) <= set(invite.addresses):
                raise
            return await self.dial(replace(invite, addresses=tuple(moved)), expected)

    async def _link(self, connection: Connection, invite: Invite, expected: bytes, within_s: float) -> Dialled:
        call, reached = connection.call(), connection.reached
        try:
            async with asyncio.timeout(within_s):
                peer, welcome = await self._introduce(call, reached, invite, expected)
            return Dialled(connection.link(call, peer), welcome, reached)
        except BaseException as error:
            await connection.hang_up(call)
            if isinstance(error, (*BROKEN, TimeoutError)):
                raise _no_node(reached) from None
            raise

    async def _introduce(self, call: Call, reached: Reached, invite: Invite, expected: bytes) -> tuple[bytes, Welcome]:
        """Each end proves its identity. Gives the other's, and its welcome."""
        challenge = (await _answer(call, reached)).challenge
        if challenge.protocol_version != versions.LINK_VERSION:
            raise versions.other_link_version(challenge.protocol_version)
        if not verifies(challenge.key, "server", reached.certificate_hash, challenge.signature):
            raise _no_node(reached)
        if expected and challenge.key != expected:
            raise Refusal(
                "The node at {address} is not the one that made this invite. Ask for a new one.",
                Code.WRONG_NODE,
                address=reached.address,
            )
        # Signing the server's certificate too keeps it from passing our answer on to a third node.
        signature = self._signer.signature("caller", reached.certificate_hash + challenge.nonce)
        hello = Hello(protocol_version=versions.LINK_VERSION, key=self._signer.key, signature=signature)
        hello.table_id, hello.secret, hello.match_id = invite.tag, invite.secret, invite.match_id
        await call.write(LinkRequest(hello=hello).SerializeToString())
        welcome = (await _answer(call, reached)).welcome
        if len(welcome.table_id) != TABLE_ID_SIZE or not welcome.table_id.startswith(invite.tag):
            raise _no_node(reached)
        rules_of(welcome.settings)
        return challenge.key, welcome


class _NoAnswer(Refusal):
    """The call broke, or its answer made no sense."""


async def _answer(call: Call, reached: Reached) -> LinkResponse:
    data = await call.read()
    response = parse(LinkResponse, data, limits.MESSAGE_BYTES) if isinstance(data, bytes) else None
    if response is None:
        raise _no_node(reached)
    if response.envelope.HasField("refusal"):
        raise peers_refusal(response.envelope.refusal)
    return response


def _no_node(reached: Reached) -> Refusal:
    return _NoAnswer(
        "What listens at {address} is not a Briscola node, or takes no more callers.",
        Code.WRONG_NODE,
        address=reached.address,
    )
