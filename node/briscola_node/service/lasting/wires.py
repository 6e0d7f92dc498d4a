"""A lasting table's links, and where its nodes can be called."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Protocol

from briscola.v1.keeping_pb2 import StoredTable, TableState
from briscola.v1.table_pb2 import Envelope, Hello, Seating, Whereabouts
from briscola.v1.transcript_pb2 import Member, Signed
from briscola_node.net.dial import dial, dial_or_search
from briscola_node.net.invite import Invite
from briscola_node.net.link import Link
from briscola_node.net.links import Links
from briscola_node.refusal import Refusal
from briscola_node.service.parts import NodeParts
from briscola_node.service.tasks import Tasks
from briscola_node.table.gossip import Gossip

FIRST_RETRY_S, LAST_RETRY_S = 0.1, 1.0
# After this many failed calls a node is looked for on the LAN, in case both ends have moved.
SEARCH_EVERY = 5


class Listener(Protocol):
    def linked(self, link: Link, *, invited: bool) -> None: ...
    def unlinked(self, link: Link) -> None: ...
    def hear(self, link: Link, envelope: Envelope) -> None: ...
    def refused_by(self, node: bytes, why: Refusal) -> None: ...


class Wires:
    """Carries the links that other nodes open, and calls the nodes that `wanted` names for as long as it does."""

    _listener: Listener  # From `listen` on.

    def __init__(self, parts: NodeParts, stored: StoredTable, wanted: Callable[[], Sequence[bytes]]) -> None:
        self._parts, self._wanted = parts, wanted
        self._table_id, self._secret = stored.table_id, stored.secret
        self.via, self.came_by = stored.via, tuple(stored.came_by)
        self.links = Links()
        self._pin = b""  # Of the node that we came by, until its whereabouts give it.
        self._hints: tuple[str, ...] = ()
        self._gossip = Gossip(stored.table_id, parts.signer)
        self._calling: set[bytes] = set()
        self._tasks = Tasks(parts.tasks)
        self._closed = False

    @property
    def whereabouts(self) -> list[Signed]:
        return [signed for _, signed in self._gossip.whereabouts.values()]

    def listen(self, listener: Listener) -> None:
        self._listener = listener

    def come_by(self, node: bytes, invite: Invite) -> None:
        self.via, self.came_by, self._pin = node, invite.addresses, invite.pin

    def take_hint(self, address: str) -> None:
        """An address that the user gave for one of the nodes."""
        self._hints = (address,) if address else ()

    def learn(self, state: TableState) -> None:
        """Take the whereabouts that the state holds. Each is signed by its own node."""
        nodes = Seating(members=[Member(key=node.key) for node in state.nodes])
        for node in state.nodes:
            self._gossip.hear_whereabouts(node.news.whereabouts, nodes, None)
        for gone in self._gossip.whereabouts.keys() - {node.key for node in state.nodes}:
            self._gossip.forget(gone)

    def way_to(self, node: bytes) -> Invite | None:
        if node == self._parts.signer.key:
            return self._parts.location.invite(self._table_id, self._secret)
        where = self._gossip.whereabouts[node][0] if node in self._gossip.whereabouts else Whereabouts()
        # We may have come by an address that the node's whereabouts lack, such as a router's or a name.
        came_by, pin = (self.came_by, self._pin) if node == self.via else ((), b"")
        addresses = tuple(dict.fromkeys((*came_by, *where.addresses)))
        pin = where.certificate_hash or pin
        return Invite(addresses, pin, self._table_id, self._secret) if addresses and pin else None

    async def carry(self, link: Link, *, invited: bool = False) -> None:
        self.links.add(link)
        if self._closed:
            link.close()
        else:
            self._listener.linked(link, invited=invited)
            self._parts.records.meet(link)
        await link.run(self._hear, self._unlinked)

    def call_wanted(self) -> None:
        for node in self._wanted():
            if node not in self._calling:
                self._calling.add(node)
                self._tasks.spawn(self._keep_calling(node))

    def close(self) -> None:
        self._closed = True
        self._tasks.cancel()
        self.links.close_all(None)

    def _hear(self, link: Link, envelope: Envelope) -> None:
        if not self._parts.records.hear(link, envelope):
            self._listener.hear(link, envelope)

    def _unlinked(self, link: Link) -> None:
        self.links.remove(link)
        if not self._closed:
            self._listener.unlinked(link)

    async def _keep_calling(self, node: bytes) -> None:
        failures = 0
        while node in self._wanted():
            if invite := self.way_to(node):
                await self._call(node, invite, searching=failures % SEARCH_EVERY == SEARCH_EVERY - 1)
            await asyncio.sleep(min(LAST_RETRY_S, FIRST_RETRY_S * 2 ** min(failures, 8)))
            failures += 1
        self._calling.remove(node)

    async def _call(self, node: bytes, invite: Invite, *, searching: bool) -> None:
        parts, invite = self._parts, replace(invite, addresses=(*invite.addresses, *self._hints))
        try:
            if searching:
                dialled = await dial_or_search(
                    invite, Hello.PURPOSE_JOIN, parts.signer, parts.finder, node, lasting=True
                )
            else:
                dialled = await dial(invite, Hello.PURPOSE_JOIN, parts.signer, node, lasting=True)
        except Refusal as refusal:
            self._listener.refused_by(node, refusal)
        else:
            parts.tasks.spawn(self.carry(dialled.link))
