"""Another match with the same players. The first member still present opens the table, and the rest join it."""

from __future__ import annotations

import asyncio
import contextlib
from dataclasses import replace

from briscola.v1.events_pb2 import Event, RematchOffered
from briscola.v1.table_pb2 import Envelope, RematchCall
from briscola_node.net.chair import Chair
from briscola_node.net.invite import TAG_SIZE, Invite, read_invite
from briscola_node.net.link import Link
from briscola_node.net.session import Session
from briscola_node.refusal import Refusal

_ASK_S, _ASKS = 0.5, 10


class Rematch:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.table: Session | None = None  # The next table, once this node is at it.
        self._invite: Invite | None = None
        self._invited = asyncio.Event()
        self._offered: set[str] = set()
        self._sitting = asyncio.Lock()

    async def take(self, chair: Chair) -> tuple[Session, Chair]:
        """Give the chair's client its old seat at the next table, and leave this one."""
        old, node = self._session, self._session.node
        if not old.ended or old.watching:
            raise Refusal("A rematch is for the players of a match that has ended.")
        name = chair.saved.name if chair.seat is None else old.seating.seats[chair.seat].name
        self._offer(name, but=chair)
        async with self._sitting:
            if chair.left:
                raise Refusal("You have left this table.")
            table = await self._reach(name)
            try:
                new = await self._reseat(table, chair)
                for bot in [other for other in old.chairs if other.kind == "bot" and not other.left]:
                    with contextlib.suppress(Refusal):
                        await self._reseat(table, bot)
            except Refusal:
                node.abandon(table)
                raise
        return table, new

    def hear(self, link: Link, call: RematchCall) -> None:
        old = self._session
        if not old.ended or old.watching:
            return
        if call.name in [seat.name for seat in old.seating.seats] + [member.name for member in old.seating.members]:
            self._offer(call.name)
        if call.invite and self._invite is None:
            with contextlib.suppress(Refusal):
                self._invite = read_invite(call.invite)
                self._invited.set()
                self._send_bots()
        elif not call.invite and self._opener():
            with contextlib.suppress(Refusal):
                self._open(call.name)

    def _send_bots(self) -> None:
        """A node with only bots has nobody to ask."""
        chairs = [chair for chair in self._session.chairs if chair.keeps_table]

        async def go() -> None:
            with contextlib.suppress(Refusal):
                await self.take(chairs[0])

        if chairs and all(chair.kind == "bot" for chair in chairs):
            self._session.node.spawn(go())

    def _offer(self, name: str, but: Chair | None = None) -> None:
        if name not in self._offered:
            self._offered.add(name)
            for chair in self._session.chairs:
                if chair is not but:
                    chair.show(Event(rematch_offered=RematchOffered(name=name)))

    def _opener(self) -> bool:
        old = self._session
        present = (member.key for member in old.seating.members if member.key in (*old.links, old.node.signer.key))
        return self._invite is None and next(present) == old.node.signer.key

    def _open(self, name: str) -> Session:
        old, node = self._session, self._session.node
        if self.table is None or self.table.closed:
            host = next(member.name for member in old.seating.members if member.key == node.signer.key)
            self.table = node.open_table(host, old.settings, private=bool(old.secret), after=old.invite)
        self._call(RematchCall(name=name[:100], invite=str(self.table.invite)))
        return self.table

    def _call(self, call: RematchCall) -> None:
        for node in self._session.links:
            self._session.send(node, Envelope(rematch=call))

    async def _reach(self, name: str) -> Session:
        old = self._session
        if not (self._invite or self.table) and old.seating.members[0].key not in (*old.links, old.node.signer.key):
            # A creator that plays a series has gone on to its next table, under the same invite.
            with contextlib.suppress(Refusal):
                return await self._join(old.invite)
        for _ in range(_ASKS):
            if self._opener():
                return self._open(name)
            self._call(RematchCall(name=name))
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._invited.wait(), _ASK_S)
            if self._invite:
                return await self._join(self._invite)
        raise Refusal("The host did not answer.")

    async def _join(self, invite: Invite) -> Session:
        node = self._session.node
        table = await node.reach_table(replace(invite, tag=invite.tag[:TAG_SIZE]))
        if table.settings != self._session.settings:
            node.abandon(table)
            raise Refusal("The host's charter is not what was agreed in the lobby.")
        self.table = table
        return table

    async def _reseat(self, table: Session, chair: Chair) -> Chair:
        node, saved = self._session.node, chair.saved
        new = Chair.new(node.signer, saved.name, saved.kind, owner=saved.owner, seated=bool(chair.key), bot=saved.bot)
        new.autopilot.switch_at_once = chair.autopilot.switch_at_once
        taken = chair.seat is not None and any(seat.key for seat in table.seating.seats[chair.seat :][:1])
        await node.seat(table, new, None if taken else chair.seat)
        self._session.leave(chair)
        return new
