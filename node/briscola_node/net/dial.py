"""The calling end of the Table service."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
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
from briscola_node.net.relay.calling import Calls
from briscola_node.net.relay.relays import Relays
from briscola_node.net.tls import REACH_S, Reached, Unreached, reach
from briscola_node.refusal import Code, Refusal
from briscola_node.signing import Signer, parse, verifies

# If a connection that we have does not give us a link in this time, we open another.
SHARED_S = 1.5
# A direct call has this long to succeed before the relay is tried as well.
HEAD_START_S = 0.5
# A newcomer dials only once, and at a relay may have to wait for its turn behind others.
NEWCOMER_S = 10.0


class Dialled(NamedTuple):
    link: Link
    welcome: Welcome
    connection: Connection

    def invite(self, given: Invite) -> Invite:
        """The invite that we came by, with what the call has taught us."""
        reached, welcome = self.connection.reached, self.welcome
        answered = () if self.connection.relay else (reached.address,)
        addresses = tuple(dict.fromkeys((*answered, *given.addresses))) if given.pin else answered
        secret, relay = (given.secret, given.relay) if welcome.private else (b"", "")
        return Invite(addresses, reached.certificate_hash, welcome.table_id, secret, relay=relay)


class Dialler:
    """Opens this node's links. Whoever gets one must run it."""

    def __init__(self, signer: Signer, finder: Finder, relays: Relays | None = None) -> None:
        self._signer, self._finder, self._calls = signer, finder, Calls(relays or Relays())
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
        if shared := next((one for one in same_node if one.can_be_shared and one.relay in ("", invite.relay)), None):
            with contextlib.suppress(_NoAnswer):
                return await self._link(shared, invite, expected, SHARED_S)
        if invite.relay:
            reached, relay = await self._reach_either_way(invite, REACH_S if expected else NEWCOMER_S)
        else:
            reached, relay = await reach(invite.addresses, invite.pin), ""
        # Dials that wait at a relay together are given the same way through, which has room for one connection.
        fresh = next((one for one in self._connections if one.reached is reached and not one.closed), None)
        if fresh is None:
            self._connections.append(fresh := Connection(reached, relay))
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

    async def _reach_either_way(self, invite: Invite, patience_s: float) -> tuple[Reached, str]:
        """Also gives the relay, if that was the way.

        If both ways fail, the relay's failure is the one that is raised. The node's own addresses are mostly those of
        another home, and whatever has the same address in ours says nothing about that node.
        """
        direct = asyncio.create_task(_or_failure(lambda: reach(invite.addresses, invite.pin)))
        ways = [direct]
        try:
            await asyncio.wait(ways, timeout=HEAD_START_S)
            if not (direct.done() and isinstance(direct.result(), Reached)):
                ways.append(asyncio.create_task(_or_failure(lambda: self._calls.reach(invite, patience_s))))
            for way in asyncio.as_completed(ways):
                if isinstance(outcome := await way, Reached):
                    return outcome, "" if direct.done() and direct.result() is outcome else invite.relay
        finally:
            for task in ways:
                task.cancel()
        failure = ways[-1].result()
        assert isinstance(failure, Unreached)
        raise failure

    async def _link(self, connection: Connection, invite: Invite, expected: bytes, within_s: float) -> Dialled:
        call = connection.call()
        try:
            async with asyncio.timeout(within_s):
                peer, welcome = await self._introduce(call, connection, invite, expected)
            return Dialled(connection.link(call, peer), welcome, connection)
        except BaseException as error:
            await connection.hang_up(call)
            if isinstance(error, (*BROKEN, TimeoutError)):
                raise _no_node(connection) from None
            raise

    async def _introduce(
        self, call: Call, connection: Connection, invite: Invite, expected: bytes
    ) -> tuple[bytes, Welcome]:
        """Each end proves its identity. Gives the other's, and its welcome."""
        reached, challenge = connection.reached, (await _answer(call, connection)).challenge
        if challenge.protocol_version != versions.LINK_VERSION:
            raise versions.other_link_version(challenge.protocol_version)
        if not verifies(challenge.key, "server", reached.certificate_hash, challenge.signature):
            raise _no_node(connection)
        if expected and challenge.key != expected:
            raise Refusal(
                "The node at {address} is not the one that made this invite. Ask for a new one.",
                Code.WRONG_NODE,
                address=connection.address,
            )
        # Signing the server's certificate too keeps it from passing our answer on to a third node.
        signature = self._signer.signature("caller", reached.certificate_hash + challenge.nonce)
        hello = Hello(protocol_version=versions.LINK_VERSION, key=self._signer.key, signature=signature)
        hello.table_id, hello.secret, hello.match_id = invite.tag, invite.secret, invite.match_id
        await call.write(LinkRequest(hello=hello).SerializeToString())
        welcome = (await _answer(call, connection)).welcome
        if len(welcome.table_id) != TABLE_ID_SIZE or not welcome.table_id.startswith(invite.tag):
            raise _no_node(connection)
        rules_of(welcome.settings)
        return challenge.key, welcome


class _NoAnswer(Refusal):
    """The call broke, or its answer made no sense."""


async def _or_failure(reaching: Callable[[], Awaitable[Reached]]) -> Reached | Unreached:
    try:
        return await reaching()
    except Unreached as failure:
        return failure


async def _answer(call: Call, connection: Connection) -> LinkResponse:
    data = await call.read()
    response = parse(LinkResponse, data, limits.MESSAGE_BYTES) if isinstance(data, bytes) else None
    if response is None:
        raise _no_node(connection)
    if response.envelope.HasField("refusal"):
        raise peers_refusal(response.envelope.refusal)
    return response


def _no_node(connection: Connection) -> Refusal:
    if connection.relay:
        return _NoAnswer(
            "The connection through the relay at {address} broke off. Try again.",
            Code.UNREACHABLE,
            address=connection.relay,
        )
    return _NoAnswer(
        "What listens at {address} is not a Briscola node, or takes no more callers.",
        Code.WRONG_NODE,
        address=connection.address,
    )
