"""The Table service, which other nodes call. It hands each caller's link to the table that it asks for."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable

import grpc

from briscola.v1.table_pb2 import DescribeResponse, Envelope, Hello, LinkResponse
from briscola_node.net.answer import Greeter
from briscola_node.net.link import BROKEN, Context, Link, packed
from briscola_node.refusal import Code, Refusal
from briscola_node.service.session import Session
from briscola_node.store.identity import Identity
from briscola_node.versions import LINK_VERSION

NAME = "briscola.v1.Table"


class TableService:
    """A node's face to other nodes. It takes and gives raw bytes, so a message for many watchers is serialized once."""

    def __init__(self, identity: Identity) -> None:
        self._greeter = Greeter(identity)
        self._sessions: Iterable[Session] = ()

    def handler(self) -> grpc.GenericRpcHandler:
        methods: dict[str, grpc.RpcMethodHandler[bytes, bytes]] = {
            "Link": grpc.stream_stream_rpc_method_handler(self._link),
            "Describe": grpc.unary_unary_rpc_method_handler(self._describe),
        }
        return grpc.method_handlers_generic_handler(NAME, methods)

    def answer_for(self, sessions: Iterable[Session]) -> None:
        """The node can have tables only once it knows its port, and so only after this service has begun."""
        self._sessions = sessions

    async def _describe(self, request: bytes, context: Context) -> bytes:
        listings = [session.listing() for session in self._sessions if session.listed]
        return DescribeResponse(protocol_version=LINK_VERSION, tables=listings).SerializeToString()

    async def _link(self, requests: object, context: Context) -> None:
        with contextlib.suppress(*BROKEN):
            try:
                hello = await self._greeter.greet(context)
                session = self._find(hello)
                session.admit(hello)
            except Refusal as refusal:
                await context.write(packed(Envelope(refusal=refusal.text)))
                return
            link = Link(hello.key, context, features=hello.features)
            link.send(LinkResponse(welcome=session.welcome()).SerializeToString())
            await (session.carry_watcher if hello.purpose == Hello.PURPOSE_WATCH else session.carry)(link)

    def _find(self, hello: Hello) -> Session:
        named = [session for session in self._sessions if _is_asked_for(session, hello)]
        if not named:
            raise Refusal("That table is no longer open.", Code.TABLE_CLOSED)
        allowed = [session for session in named if session.opens_to(hello.secret)]
        if not allowed:
            raise Refusal("That table is private. Ask its host for the invite.", Code.TABLE_PRIVATE)
        return next((session for session in allowed if not session.started), allowed[-1])


def _is_asked_for(session: Session, hello: Hello) -> bool:
    if not (session.answers and session.table_id.startswith(hello.table_id)):
        return False
    # An ended table answers only those who come back to learn the ending. A watcher that has been here gives the
    # table's whole id, of which an invite holds just the start.
    watched = hello.purpose == Hello.PURPOSE_WATCH and hello.table_id == session.table_id
    return not session.over or watched or hello.purpose == Hello.PURPOSE_RETURN
