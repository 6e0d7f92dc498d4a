"""A match's links: to every other member and to our watchers or, if we only watch, to any one member."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from briscola.v1.table_pb2 import Envelope
from briscola.v1.transcript_pb2 import Signed
from briscola_node import limits
from briscola_node.match.charter import CheckedCharter
from briscola_node.net import clock
from briscola_node.net.invite import Invite
from briscola_node.net.link import Link
from briscola_node.net.links import Links
from briscola_node.net.redial import FIRST_REST_S, LONGEST_REST_S, Redial
from briscola_node.net.tls import NobodyListens, Unreached, reach
from briscola_node.refusal import Code, Refusal
from briscola_node.service.matches.lifetime import Lifetime, Progress
from briscola_node.service.matches.watchers import Watchers
from briscola_node.service.runtime.resources import Resources
from briscola_node.table.whereabouts import AddressBook

DEAL_S = 0.1


class Ways(NamedTuple):
    """What it takes to reach a match's members, besides their signed whereabouts."""

    secret: bytes  # Of a private table.
    came_by: Sequence[str]  # Where we reached the first member, which may be a router that its whereabouts lack.
    hint: str  # An address that the user gave for one of the members, if any.
    relay: str  # The table's, if it has one.


class Listener(Protocol):
    """Members are given by their numbers in the charter."""

    def link_changed(self, member: int) -> None: ...
    def hear(self, member: int, envelope: Envelope, at: float) -> None: ...
    def note_whereabouts(self, signed: Signed) -> None: ...

    def note_down(self, member: int, at: float) -> None:
        """The member said that it was leaving, or its machine answered a call and no longer has the match."""


class Mesh:
    """Each end of a pair dials the other, so a node that can take no calls still plays."""

    _listener: Listener  # From `start` on.

    def __init__(self, resources: Resources, lifetime: Lifetime, charter: CheckedCharter, ways: Ways) -> None:
        self._resources, self._lifetime, self._charter, self.ways = resources, lifetime, charter, ways
        self._members, self._key = charter.member_keys, resources.signer.key
        self.watching = self._key not in self._members
        self.links, self.watchers, self.addresses = Links(), Watchers(), AddressBook()
        self._acknowledged_at = 0.0

    def start(self, listener: Listener, *, first_deal: bool) -> None:
        self._listener = listener
        if self.watching:
            self._lifetime.spawn(self._keep_watching())
            return
        if self.ways.relay:
            self._lifetime.spawn(self._answer_at_relay())
        for member in self._members:
            if member != self._key:
                self._lifetime.spawn(self._keep_linked(member, self._first_wait_s(member) if first_deal else 0))

    @property
    def relay_is_out(self) -> bool:
        return bool(self.ways.relay and self._resources.location.relayed.trouble(self.ways.relay))

    def admit(self, caller: bytes) -> None:
        """Raise Refusal unless the caller may link to this match."""
        if caller == self._key:
            raise already_seated()
        if caller not in self._members:
            self.watchers.admit()

    async def carry(self, link: Link) -> None:
        """Use a link until it closes."""
        if self._lifetime.closed:
            link.close()
        if not self.watching:
            for signed in self.addresses.all_signed():
                link.send(Envelope(whereabouts=signed))
        records = self._resources.records
        if link.peer in self._members:
            self.links.add(link)
            self._tell_of(link)
            records.meet(link, self._charter.match_id)
            if self.ways.relay and not (self.watching or self._lifetime.over or self._lifetime.closed):
                self._lifetime.spawn(self._watch_port(link))
            await link.run(self._hear, self._unlinked)
        else:
            self.watchers.add(link)
            records.meet(link)
            await link.run(self._hear_watcher, self.watchers.remove)

    def broadcast(self, envelope: Envelope, but: bytes | None = None) -> None:
        if not self.watching:
            self.links.send_all(envelope, but)
            self.watchers.send_all(envelope)

    def hear_whereabouts(self, signed: Signed, source: Link | None = None) -> None:
        if self.addresses.hear(signed, self._members, source.heard_at if source else None):
            self.broadcast(Envelope(whereabouts=signed), but=source.peer if source else None)
            self._listener.note_whereabouts(signed)

    def close(self) -> None:
        # Behind a firewall that drops calls, the others could not otherwise tell our leaving from a broken network.
        leaving = not (self._lifetime.over or self.watching)
        self.links.close_all(Refusal("You have left this table.", Code.LEFT_TABLE) if leaving else None)
        self.watchers.close_all()

    # What comes over the links.

    def _hear(self, link: Link, envelope: Envelope) -> None:
        if self.watching and link.heard_at - self._acknowledged_at > limits.WATCHER_SILENT_S / 4:
            self._acknowledged_at = link.heard_at
            link.send(Envelope())
        if envelope.HasField("whereabouts"):
            self.hear_whereabouts(envelope.whereabouts, link)
        elif not self._resources.records.hear(link, envelope):
            self._listener.hear(self._members.index(link.peer), envelope, link.heard_at)

    def _hear_watcher(self, link: Link, envelope: Envelope) -> None:
        self._resources.records.hear(link, envelope)

    def _unlinked(self, link: Link) -> None:
        self.links.remove(link)
        self._tell_of(link)
        if link.why and link.why.code is Code.LEFT_TABLE and not self._lifetime.closed:
            self._listener.note_down(self._members.index(link.peer), clock.now())

    def _tell_of(self, link: Link) -> None:
        if not self._lifetime.closed:
            self._listener.link_changed(self._members.index(link.peer))

    # Dialling.

    def _first_wait_s(self, member: bytes) -> float:
        """The first deal needs only a link to the first member, and other handshakes would slow it. So those wait.

        Of each pair, the later member waits less. Its call mostly comes first, and spares a second link.
        """
        ours, theirs = self._members.index(self._key), self._members.index(member)
        return 0 if theirs == 0 else DEAL_S if ours > theirs else 3 * DEAL_S

    async def _keep_linked(self, member: bytes, first_wait_s: float) -> None:
        links, redial = self.links, Redial()
        await asyncio.sleep(first_wait_s)
        while self._lifetime.progress is not Progress.PARTED:
            if member in links:
                redial = Redial()
                await links.newest(member).closed()
                await asyncio.sleep(0 if member in links else FIRST_REST_S / 2)
                continue
            table_id = self._charter.message.table_id
            found = await self._resources.finder.addresses_of(table_id) if redial.should_search else []
            await self._call(member, [self.ways.hint, *found] if self.ways.hint else found)
            if member not in links:
                await redial.rest()

    async def _keep_watching(self) -> None:
        links = self.links
        while not self._lifetime.over:
            for member in self._members:
                while links:
                    await links.newest(next(iter(links))).closed()
                    await asyncio.sleep(FIRST_REST_S / 2)
                if not self._lifetime.over:
                    await self._call(member, [])
            await asyncio.sleep(0 if links else LONGEST_REST_S)

    async def _call(self, member: bytes, also_at: Sequence[str]) -> None:
        where, called_at = self.addresses.of(member), clock.now()
        if not where.node:
            return
        # The member's own first address leads, since the failure of the first is the one that we are told of.
        came_by = self.ways.came_by if member == self._members[0] else ()
        addresses = tuple(dict.fromkeys((*where.addresses, *came_by, *also_at)))
        table_id, match_id = self._charter.message.table_id, self._charter.match_id
        invite = Invite(addresses, where.certificate_hash, table_id, self.ways.secret, match_id, self.ways.relay)
        try:
            link = (await self._resources.dialler.dial(invite, member)).link
        except Refusal as refusal:
            if isinstance(refusal, NobodyListens) or refusal.code is Code.TABLE_CLOSED:
                self._listener.note_down(self._members.index(member), called_at)
        else:
            self._resources.tasks.spawn(self.carry(link))
            await asyncio.sleep(0)  # Lets `carry` take the link up.

    # At a table with a relay.

    async def _answer_at_relay(self) -> None:
        """An ended match can outlast its table, and a member may yet call to learn the ending."""
        location = self._resources.location
        own = location.invite(self._charter.message.table_id, self.ways.secret, self.ways.relay)
        answering = asyncio.create_task(location.relayed.answer(own))
        try:
            await self._lifetime.reached(Progress.PARTED)
        finally:
            answering.cancel()

    async def _watch_port(self, link: Link) -> None:
        """Tell the listener if the member's port closes with this link.

        A dial never reports a closed port at such a table, because many homes use the same addresses and the machine
        that refused may be our own printer. The port counts only if the member showed its certificate there while
        this link was open, as one in our own home does.
        """
        where = self.addresses.of(link.peer)
        try:
            await reach(where.addresses[:1], where.certificate_hash)
        except Unreached:
            return
        await link.closed()
        redial, closed_at = Redial(), clock.now()
        while link.peer not in self.links and (called_at := clock.now()) - closed_at < limits.SILENT_S:
            try:
                await reach(where.addresses[:1], where.certificate_hash)
            except NobodyListens:
                self._listener.note_down(self._members.index(link.peer), called_at)
                return
            except Unreached:
                pass
            await redial.rest()


def already_seated() -> Refusal:
    return Refusal("You have a seat in that match already. Return to it with: briscola resume", Code.ALREADY_SEATED)
