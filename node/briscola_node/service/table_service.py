"""The Table service, which other nodes call. It hands each caller's link to the table that it asks for."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable

import grpc

from briscola.v1.table_pb2 import DescribeResponse, Envelope, Hello, LinkResponse
from briscola_node.net.answer import Greeter
from briscola_node.net.link import BROKEN, Context, Link, packed
from briscola_node.refusal import Code, Refusal
from briscola_node.service.lasting.table import LastingTable
from briscola_node.service.session import Session
from briscola_node.store.identity import Identity
from briscola_node.versions import LINK_VERSION

NAME = "briscola.v1.Table"


class TableService:
    """A node's face to other nodes. It takes and gives raw bytes, so a message for many watchers is serialized once."""

    def __init__(self, identity: Identity) -> None:
        self._greeter = Greeter(identity)
        self.interceptors = [self._greeter.unproven]
        self._sessions: Iterable[Session] = ()
        self._tables: Iterable[LastingTable] = ()

    def handler(self) -> grpc.GenericRpcHandler:
        methods: dict[str, grpc.RpcMethodHandler[bytes, bytes]] = {
            "Link": grpc.stream_stream_rpc_method_handler(self._link),
            "Describe": grpc.unary_unary_rpc_method_handler(self._describe),
        }
        return grpc.method_handlers_generic_handler(NAME, methods)

    def answer_for(self, sessions: Iterable[Session], tables: Iterable[LastingTable]) -> None:
        """The node can have tables only once it knows its port, and so only after this service has begun."""
        self._sessions, self._tables = sessions, tables

    async def _describe(self, request: bytes, context: Context) -> bytes:
        listings = [session.listing() for session in self._sessions if session.listed]
        listings += [table.listing() for table in self._tables if table.listed]
        return DescribeResponse(protocol_version=LINK_VERSION, tables=listings).SerializeToString()

    async def _link(self, requests: object, context: Context) -> None:
        with contextlib.suppress(*BROKEN):
            try:
                hello = await self._greeter.greet(context)
                table = self._find(hello)
                table.admit(hello)
            except Refusal as refusal:
                await context.write(packed(Envelope(refusal=refusal.text)))
                return
            link, welcome = Link(hello.key, context), table.welcome()
            watching, welcome.lasting = hello.purpose == Hello.PURPOSE_WATCH, isinstance(table, LastingTable)
            link.send(LinkResponse(welcome=welcome).SerializeToString())
            if isinstance(table, Session):
                await (table.carry_watcher if watching else table.carry)(link)
            else:
                await table.wires.carry(link)

    def _find(self, hello: Hello) -> Session | LastingTable:
        sessions = [session for session in self._sessions if _is_asked_for(session, hello)]
        tables = [table for table in self._tables if _is_wanted(table, hello)]
        if not (sessions or tables):
            raise Refusal("That table is no longer open.", Code.TABLE_CLOSED)
        sessions = [session for session in sessions if session.opens_to(hello.secret)]
        tables = [table for table in tables if table.opens_to(hello.secret)]
        if not (sessions or tables):
            raise Refusal("That table is private. Ask its host for the invite.", Code.TABLE_PRIVATE)
        if tables:
            return tables[-1]
        return next((one for one in sessions if not one.started), sessions[-1])


def _is_wanted(table: LastingTable, hello: Hello) -> bool:
    """Whether the caller wants this table itself, and not one of its matches."""
    return hello.lasting and table.table_id.startswith(hello.table_id)


def _is_asked_for(session: Session, hello: Hello) -> bool:
    if not (session.answers and session.table_id.startswith(hello.table_id)):
        return False
    if session.of_lasting_table and (hello.lasting or hello.match_id != session.match_id):
        return False
    # An ended table answers only those who come back to learn the ending. A watcher that has been here gives the
    # table's whole id, of which an invite holds just the start.
    watched = hello.purpose == Hello.PURPOSE_WATCH and hello.table_id == session.table_id
    return not session.over or watched or hello.purpose == Hello.PURPOSE_RETURN
