"""The calling end of the Table service."""

from __future__ import annotations

import asyncio
from dataclasses import replace
from typing import NamedTuple

from briscola.v1.table_pb2 import Hello, LinkRequest, LinkResponse, Welcome
from briscola_node import limits, versions
from briscola_node.game.settings import rules_of
from briscola_node.limits import TABLE_ID_SIZE
from briscola_node.names import checked_name
from briscola_node.net.finder import Finder
from briscola_node.net.invite import Invite
from briscola_node.net.link import BROKEN, METHOD, Call, Link, peers_refusal
from briscola_node.net.tls import Reached, Unreached, reach
from briscola_node.refusal import Code, Refusal
from briscola_node.signing import Signer, parse, verifies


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


async def dial_or_search(
    invite: Invite,
    purpose: Hello.Purpose.ValueType,
    signer: Signer,
    finder: Finder,
    expected: bytes = b"",
    *,
    lasting: bool = False,
) -> Dialled:
    """Like `dial`, but if the invite's addresses lead nowhere, look for its table on the LAN."""
    try:
        return await dial(invite, purpose, signer, expected, lasting=lasting)
    except Unreached:
        # The host may have moved, or have more addresses than an invite holds. The pin still holds.
        moved = await finder.addresses_of(invite.tag) if invite.pin and not invite.secret else []
        if set(moved) <= set(invite.addresses):
            raise
        return await dial(replace(invite, addresses=tuple(moved)), purpose, signer, expected, lasting=lasting)


async def dial(
    invite: Invite, purpose: Hello.Purpose.ValueType, signer: Signer, expected: bytes = b"", *, lasting: bool = False
) -> Dialled:
    """Open a link to the invite's table. The caller must run the link, which then closes the channel.

    With an `expected` identity, any other node is refused before it is told anything. With `lasting` we ask
    for the table itself if it is a lasting one, and not for one of its matches.
    """
    reached = await reach(invite.addresses, invite.pin)
    channel = reached.channel()
    try:
        async with asyncio.timeout(limits.HANDSHAKE_S):
            call: Call = channel.stream_stream(METHOD)()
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
            signature = signer.signature("caller", reached.certificate_hash + challenge.nonce)
            hello = Hello(protocol_version=versions.LINK_VERSION, key=signer.key, signature=signature)
            hello.purpose, hello.table_id, hello.secret = purpose, invite.tag, invite.secret
            hello.lasting, hello.match_id = lasting, invite.match_id
            await call.write(LinkRequest(hello=hello).SerializeToString())
            welcome = (await _answer(call, reached)).welcome
        if len(welcome.table_id) != TABLE_ID_SIZE or not welcome.table_id.startswith(invite.tag):
            raise _no_node(reached)
        rules_of(welcome.settings)
        welcome.host = checked_name(welcome.host)
        return Dialled(Link(challenge.key, call, channel), welcome, reached)
    except BaseException as error:
        await channel.close()
        if isinstance(error, (*BROKEN, TimeoutError)):
            raise _no_node(reached) from None
        raise


async def _answer(call: Call, reached: Reached) -> LinkResponse:
    data = await call.read()
    response = parse(LinkResponse, data, limits.MESSAGE_BYTES) if isinstance(data, bytes) else None
    if response is None:
        raise _no_node(reached)
    if response.envelope.HasField("refusal"):
        raise peers_refusal(response.envelope.refusal)
    return response


def _no_node(reached: Reached) -> Refusal:
    return Refusal(
        "What listens at {address} is not a Briscola node, or takes no more callers.",
        Code.WRONG_NODE,
        address=reached.address,
    )
