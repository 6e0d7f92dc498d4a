"""The answering end of the Table service: it finds out who calls, and hands the link to their table."""

from __future__ import annotations

import asyncio
import contextlib
import hmac
import secrets
from collections import Counter
from collections.abc import Collection

import grpc

from briscola.v1.table_pb2 import Challenge, DescribeResponse, Envelope, Hello, LinkRequest, LinkResponse
from briscola_node.net.link import BROKEN, Context, Link, packed
from briscola_node.net.session import Session
from briscola_node.refusal import Refusal
from briscola_node.store.identity import Identity
from briscola_node.table import limits
from briscola_node.table.signing import parse, verifies
from briscola_node.table.terms import other_version

NAME = "briscola.v1.Table"


class TableService:
    """It takes and gives raw bytes, so that a message for fifty watchers is serialized once."""

    def __init__(self, identity: Identity, sessions: Collection[Session]) -> None:
        self._identity, self._sessions = identity, sessions
        self._signature = identity.signer.signature("server", identity.certificate_hash)
        self._unproven: Counter[str] = Counter()  # By address.

    def handler(self) -> grpc.GenericRpcHandler:
        methods: dict[str, grpc.RpcMethodHandler[bytes, bytes]] = {
            "Link": grpc.stream_stream_rpc_method_handler(self._link),
            "Describe": grpc.unary_unary_rpc_method_handler(self._describe),
        }
        return grpc.method_handlers_generic_handler(NAME, methods)

    async def _describe(self, request: bytes, context: Context) -> bytes:
        listings = [session.listing() for session in self._sessions if session.listed]
        return DescribeResponse(protocol_version=limits.PROTOCOL_VERSION, tables=listings).SerializeToString()

    async def _link(self, requests: object, context: Context) -> None:
        with contextlib.suppress(*BROKEN):
            try:
                hello = await self._greet(context)
                session = self._find(hello)
                session.admit(hello)
            except Refusal as refusal:
                await context.write(packed(Envelope(refusal=refusal.text)))
                return
            link = Link(hello.key, context)
            link.send(LinkResponse(welcome=session.welcome()).SerializeToString())
            await session.carry(link, watcher=hello.purpose == Hello.PURPOSE_WATCH)

    async def _greet(self, context: Context) -> Hello:
        address, unproven = context.peer().rpartition(":")[0], self._unproven
        if unproven.total() >= limits.UNPROVEN_CALLERS or unproven[address] >= limits.UNPROVEN_CALLERS_AN_ADDRESS:
            raise Refusal("That node has too many callers just now. Try again in a moment.")
        challenge = Challenge(protocol_version=limits.PROTOCOL_VERSION, nonce=secrets.token_bytes(32))
        challenge.key, challenge.signature = self._identity.signer.key, self._signature
        unproven[address] += 1
        try:
            async with asyncio.timeout(limits.HANDSHAKE_S):
                await context.write(LinkResponse(challenge=challenge).SerializeToString())
                data: object = await context.read()
        except TimeoutError:
            raise Refusal("The caller did not say who it is in time.") from None
        finally:
            unproven -= Counter([address])
        request = parse(LinkRequest, data, limits.NOTE_BYTES) if isinstance(data, bytes) else None
        if request is None or not request.HasField("hello"):
            raise Refusal("A message was malformed.")
        hello = request.hello
        if hello.protocol_version != limits.PROTOCOL_VERSION:
            raise other_version(hello.protocol_version)
        if not verifies(hello.key, "caller", self._identity.certificate_hash + challenge.nonce, hello.signature):
            raise Refusal("The caller's signature is wrong.")
        return hello

    def _find(self, hello: Hello) -> Session:
        named = [s for s in self._sessions if s.answers and s.table_id.startswith(hello.table_id)]
        if hello.purpose != Hello.PURPOSE_RETURN:
            named = [session for session in named if not session.ended]
        if not named:
            raise Refusal("That table is no longer open.")
        allowed = [s for s in named if not s.secret or hmac.compare_digest(s.secret, hello.secret)]
        if not allowed:
            raise Refusal("That table is private. Ask its host for the invite.")
        return next((session for session in allowed if session.match is None), allowed[-1])
