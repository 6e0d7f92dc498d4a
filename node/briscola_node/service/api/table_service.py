"""The Table service, which other nodes call. It hands each caller's link to the table or match that it asks for."""

from __future__ import annotations

import contextlib
import hmac
from collections.abc import Awaitable, Callable, Iterable

import grpc

from briscola.v1.table_pb2 import DescribeResponse, Envelope, Hello, LinkResponse, Welcome
from briscola_node.net.answer import Greeter
from briscola_node.net.link import BROKEN, Context, Link, packed
from briscola_node.refusal import Refusal
from briscola_node.service.api.descriptions import listing
from briscola_node.service.matches.match import RunningMatch
from briscola_node.service.tables.table import Table
from briscola_node.service.tables.tables import Tables
from briscola_node.store.identity import Identity
from briscola_node.table.state import closed_by_host, is_over, no_longer_open, removed_by_host, table_is_private
from briscola_node.versions import LINK_VERSION

NAME = "briscola.v1.Table"


class TableService:
    """A node's face to other nodes. It takes and gives raw bytes, so a message for many watchers is serialized once."""

    def __init__(self, identity: Identity) -> None:
        self._greeter = Greeter(identity)
        self.interceptors = [self._greeter.unproven]
        self._matches: Iterable[RunningMatch] = ()
        self._tables: Iterable[Table] = ()
        self._was_ended: Callable[[bytes], Awaitable[bool]] | None = None

    def handler(self) -> grpc.GenericRpcHandler:
        methods: dict[str, grpc.RpcMethodHandler[bytes, bytes]] = {
            "Link": grpc.stream_stream_rpc_method_handler(self._link),
            "Describe": grpc.unary_unary_rpc_method_handler(self._describe),
        }
        return grpc.method_handlers_generic_handler(NAME, methods)

    def answer_for(self, tables: Iterable[Table], matches: Iterable[RunningMatch]) -> None:
        """The node can have tables only once it knows its port, and so only after this service has begun."""
        self._tables, self._matches = tables, matches
        if isinstance(tables, Tables):  # The relay's service is not asked: an ended table has left its relay.
            self._was_ended = tables.was_ended

    async def _describe(self, request: bytes, context: Context) -> bytes:
        listings = [listing(table) for table in self._tables if table.listed]
        return DescribeResponse(protocol_version=LINK_VERSION, tables=listings).SerializeToString()

    async def _link(self, requests: object, context: Context) -> None:
        with contextlib.suppress(*BROKEN):
            try:
                hello = await self._greeter.greet(context)
                if not hello.match_id and self._was_ended and await self._was_ended(hello.table_id):
                    raise closed_by_host()
                welcome, carry = self._admit_to_match(hello) if hello.match_id else self._admit_to_table(hello)
            except Refusal as refusal:
                await context.write(packed(Envelope(refusal=refusal.text)))
                return
            link = Link(hello.key, context)
            link.send(LinkResponse(welcome=welcome).SerializeToString())
            await carry(link)

    def _admit_to_table(self, hello: Hello) -> tuple[Welcome, Callable[[Link], Awaitable[None]]]:
        named = [table for table in self._tables if table.table_id.startswith(hello.table_id)]
        if not named:
            raise no_longer_open()
        if not (opened := [table for table in named if table.links.opens_to(hello.secret)]):
            raise table_is_private()
        # A bare address names no table. It leads to the newest at which a newcomer could still sit or wait.
        table = max(reversed(opened), key=_is_inviting)
        table.callers.admit(hello)
        welcome = Welcome(table_id=table.table_id, settings=table.state.settings, private=bool(table.links.secret))
        return welcome, table.links.carry

    def _admit_to_match(self, hello: Hello) -> tuple[Welcome, Callable[[Link], Awaitable[None]]]:
        ours = (match for match in self._matches if not match.watching)
        if (match := next((one for one in ours if one.charter.match_id == hello.match_id), None)) is None:
            raise no_longer_open()
        if (secret := match.mesh.ways.secret) and not hmac.compare_digest(secret, hello.secret):
            raise table_is_private()
        if hello.key not in match.charter.member_keys:
            for table in self._tables:
                if table.table_id == match.charter.message.table_id and hello.key in table.state.removed:
                    raise removed_by_host()
        match.mesh.admit(hello.key)
        return Welcome(table_id=match.charter.message.table_id, settings=match.charter.settings), match.mesh.carry


def _is_inviting(table: Table) -> tuple[bool, bool]:
    state = table.state
    return not is_over(state), not (state.scripted and state.HasField("call"))
