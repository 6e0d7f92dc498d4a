"""A table's links, and where its nodes can be called."""

from __future__ import annotations

import asyncio
import hmac
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Protocol

from briscola.v1.keeping_pb2 import StoredTable, TableState
from briscola.v1.table_pb2 import Envelope
from briscola_node.net.invite import Invite
from briscola_node.net.link import Link
from briscola_node.net.links import Links
from briscola_node.net.redial import Redial
from briscola_node.refusal import Refusal
from briscola_node.service.runtime.resources import Resources
from briscola_node.service.runtime.tasks import Tasks
from briscola_node.table.whereabouts import AddressBook

MEET_S = 3.0


class Listener(Protocol):
    def linked(self, link: Link, *, invited: bool) -> None: ...
    def unlinked(self, link: Link) -> None: ...
    def hear(self, link: Link, envelope: Envelope) -> None: ...
    def refused_by(self, node: bytes, why: Refusal) -> None: ...


class TableLinks:
    """Carries the links that other nodes open, and calls the nodes that `wanted` names for as long as it does."""

    _listener: Listener  # From `listen` on.

    def __init__(self, resources: Resources, stored: StoredTable, wanted: Callable[[], Sequence[bytes]]) -> None:
        self._resources, self._wanted = resources, wanted
        self._table_id, self.secret, self.relay = stored.table_id, stored.secret, stored.relay
        # The node whose invite we came by, and that invite's addresses and pin.
        self.via, self.came_by, self._pin = stored.via, tuple(stored.came_by), b""
        self.hint = ""  # An address that the user gave for one of the nodes.
        self.open, self.addresses = Links(), AddressBook()
        self._calling: set[bytes] = set()
        self._tasks = Tasks(resources.tasks)
        self._answering = self._closed = False

    @property
    def relay_trouble(self) -> Refusal | None:
        """Why the relay cannot be reached just now."""
        return self._resources.location.relayed.trouble(self.relay) if self.relay else None

    def listen(self, listener: Listener) -> None:
        self._listener = listener

    def come_by(self, node: bytes, invite: Invite) -> None:
        self.via, self.came_by, self._pin = node, invite.addresses, invite.pin

    def learn(self, state: TableState) -> None:
        """Take the whereabouts that the state holds. Each is signed by its own node."""
        nodes = {node.key for node in state.nodes}
        for node in state.nodes:
            self.addresses.hear(node.news.whereabouts, nodes)
        self.addresses.keep_only(nodes)

    def opens_to(self, secret: bytes) -> bool:
        return not self.secret or hmac.compare_digest(self.secret, secret)

    def is_reached_by(self, invite: Invite) -> bool:
        """Whether the invite is for this table, at our own node or at one that we are linked to."""
        if not (invite.tag and self._table_id.startswith(invite.tag) and self.opens_to(invite.secret)):
            return False
        ways = (self.own_invite(), *map(self.way_to, self.open))
        return any(way and way.pin.startswith(invite.pin) for way in ways)

    def own_invite(self) -> Invite:
        return self._resources.location.invite(self._table_id, self.secret, self.relay)

    def way_to(self, node: bytes) -> Invite | None:
        if node == self._resources.signer.key:
            return self.own_invite()
        where = self.addresses.of(node)
        # We may have come by an address that the node's whereabouts lack, such as a router's or a name.
        came_by, pin = (self.came_by, self._pin) if node == self.via else ((), b"")
        addresses = tuple(dict.fromkeys((*came_by, *where.addresses)))
        pin = where.certificate_hash or pin
        return Invite(addresses, pin, self._table_id, self.secret, relay=self.relay) if addresses and pin else None

    async def carry(self, link: Link, *, invited: bool = False) -> None:
        self.open.add(link)
        if self._closed:
            link.close()
        else:
            self._listener.linked(link, invited=invited)
            self._resources.records.meet(link)
        await link.run(self._hear, self._unlinked)

    def call_wanted(self) -> None:
        """The first call also shows that the table is ready for callers, so it begins to wait at its relay."""
        if self.relay and not self._answering:
            self._answering = True
            self._tasks.spawn(self._resources.location.relayed.answer(self.own_invite()))
        for node in self._wanted():
            if node not in self._calling:
                self._calling.add(node)
                self._tasks.spawn(self._keep_calling(node))

    async def keep_meeting(self, nodes: Callable[[], Collection[bytes]]) -> None:
        """Link to these nodes too. The table does not depend on them, so they are called one at a time, and seldom."""
        while True:
            await asyncio.sleep(MEET_S)
            for node in nodes():
                if node not in self.open and node not in self._calling and (invite := self.way_to(node)):
                    await self._call(node, invite, searching=False)

    def close(self) -> None:
        self._closed = True
        self._tasks.cancel()
        self.open.close_all(None)

    def _hear(self, link: Link, envelope: Envelope) -> None:
        if not self._resources.records.hear(link, envelope):
            self._listener.hear(link, envelope)

    def _unlinked(self, link: Link) -> None:
        self.open.remove(link)
        if not self._closed:
            self._listener.unlinked(link)

    async def _keep_calling(self, node: bytes) -> None:
        redial = Redial()
        while node in self._wanted():
            if invite := self.way_to(node):
                await self._call(node, invite, searching=redial.should_search)
            await redial.rest()
        self._calling.remove(node)

    async def _call(self, node: bytes, invite: Invite, *, searching: bool) -> None:
        dialler = self._resources.dialler
        invite = replace(invite, addresses=(*invite.addresses, self.hint)) if self.hint else invite
        try:
            dialled = await (dialler.dial_or_search if searching else dialler.dial)(invite, node)
        except Refusal as refusal:
            self._listener.refused_by(node, refusal)
        else:
            self._resources.tasks.spawn(self.carry(dialled.link))
