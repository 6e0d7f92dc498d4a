"""Another match with the same players. The first member still present opens the table, and the rest join it."""

from __future__ import annotations

import asyncio
import contextlib
from dataclasses import replace
from typing import NamedTuple, Protocol

from briscola.v1.events_pb2 import Autopilot, Event, RematchOffered
from briscola.v1.game_pb2 import Settings
from briscola.v1.table_pb2 import Envelope, RematchCall
from briscola_node.net.invite import PIN_SIZE, TAG_SIZE, Invite, read_invite
from briscola_node.refusal import Code, Refusal
from briscola_node.service.chair import Chair
from briscola_node.service.joined_lobby import not_agreed
from briscola_node.service.parts import NodeParts
from briscola_node.service.session import Progress, Session

_ASK_S, _ASKS = 0.5, 10


class WaysToTables(Protocol):
    """What a rematch needs of `Sessions`, which has one rematch for each table."""

    def open_table(self, host: str, settings: Settings, *, private: bool, after: Invite | None = None) -> Session: ...
    async def reach_table(self, invite: Invite, *, expected: bytes = b"") -> Session: ...
    async def seat(self, session: Session, chair: Chair, wanted: int | None, *, or_any: bool = False) -> None: ...


class _NextTable(NamedTuple):
    host: bytes
    invite: Invite


class Rematch:
    """Takes the chairs of one ended match to the next table.

    A player who asks for a rematch agrees to the same terms, and to no others. So the next table must be hosted by a
    member of this one, have the same settings, and be private if this one was.
    """

    def __init__(self, session: Session, tables: WaysToTables, parts: NodeParts) -> None:
        self._old, self._tables, self._signer, self._tasks = session, tables, parts.signer, parts.tasks
        self._new: Session | None = None  # The next table, once this node is at it.
        self._told: _NextTable | None = None  # The next table, if another member has opened it.
        self._invited = asyncio.Event()
        self._offered: set[str] = set()
        self._early: dict[bytes, RematchCall] = {}  # From members that ended before we did.
        self._sitting = asyncio.Lock()

    async def take(self, chair: Chair) -> tuple[Session, Chair]:
        """Give the chair's client its old seat at the next table, or else a free one, and leave this table."""
        old = self._old
        if not old.over or old.watching:
            raise Refusal("A rematch is for the players of a match that has ended.", Code.NOT_ALLOWED)
        await old.reached(Progress.ENDED)
        name = chair.name if chair.seat is None else old.seating.seats[chair.seat].name
        self._offer(name, but=chair)
        async with self._sitting:
            if chair.left:
                raise Refusal("You have left this table.", Code.LEFT_TABLE)
            table = await self._reach(name)
            try:
                new = await self._reseat(table, chair)
                for bot in [other for other in old.chairs if other.kind == "bot" and not other.left]:
                    with contextlib.suppress(Refusal):
                        await self._reseat(table, bot)
            except Refusal:
                table.close_if_unwanted()
                raise
        return table, new

    def hear(self, caller: bytes, call: RematchCall) -> None:
        old = self._old
        if old.watching:
            return
        if old.progress < Progress.ENDED:
            if not self._early:
                old.spawn(self._hear_early_calls())
            if call.invite or caller not in self._early:
                self._early[caller] = call
            return
        if call.name in [seat.name for seat in old.seating.seats] + [member.name for member in old.seating.members]:
            self._offer(call.name)
        with contextlib.suppress(Refusal):
            if call.invite and self._told is None:
                self._told = self._checked(caller, read_invite(call.invite))
                self._invited.set()
                self._send_bots()
            elif not call.invite and self._is_opener():
                self._open(call.name)

    def close(self) -> None:
        """The old table has closed. A next one that we opened only for the others goes with it."""
        if self._new:
            self._new.close_if_unwanted()

    async def _hear_early_calls(self) -> None:
        await self._old.reached(Progress.ENDED)
        for caller, call in self._early.items():
            self.hear(caller, call)

    def _checked(self, caller: bytes, invite: Invite) -> _NextTable:
        """Only the table's tag and secret are taken from the call. We dial no address but those that we dial anyway."""
        known = self._old.way_to(caller)
        if known is None or invite.pin != known.pin[:PIN_SIZE] or bool(invite.secret) != self._old.private:
            raise not_agreed()
        return _NextTable(caller, replace(known, tag=invite.tag, secret=invite.secret))

    def _send_bots(self) -> None:
        """A node with only bots has nobody to ask."""
        chairs = [chair for chair in self._old.chairs if chair.keeps_table]

        async def go() -> None:
            with contextlib.suppress(Refusal):
                await self.take(chairs[0])

        if chairs and all(chair.kind == "bot" for chair in chairs):
            self._tasks.spawn(go())  # The old table may close before the last bot is seated.

    def _offer(self, name: str, but: Chair | None = None) -> None:
        if name not in self._offered:
            self._offered.add(name)
            for chair in self._old.chairs:
                if chair is not but:
                    chair.show(Event(rematch_offered=RematchOffered(name=name)))

    def _is_present(self, member: bytes) -> bool:
        return member == self._signer.key or member in self._old.links

    def _is_opener(self) -> bool:
        present = (member.key for member in self._old.seating.members if self._is_present(member.key))
        return self._told is None and next(present) == self._signer.key

    def _open(self, name: str) -> Session:
        old = self._old
        if self._new is None or self._new.closed:
            host = next(member.name for member in old.seating.members if member.key == self._signer.key)
            self._new = self._tables.open_table(host, old.settings, private=old.private, after=old.invite)
        old.links.send_all(Envelope(rematch=RematchCall(name=name[:100], invite=str(self._new.invite))))
        return self._new

    async def _reach(self, name: str) -> Session:
        old = self._old
        creator = old.seating.members[0].key
        if not (self._told or self._new or self._is_present(creator)) and (invite := old.way_to(creator)):
            # A creator that plays a series has gone on to its next table, under the same invite.
            with contextlib.suppress(Refusal):
                return await self._join(_NextTable(creator, invite))
        for _ in range(_ASKS):
            if self._is_opener():
                return self._open(name)
            old.links.send_all(Envelope(rematch=RematchCall(name=name)))
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_ASK_S):
                    await self._invited.wait()
            if self._told:
                return await self._join(self._told)
        raise Refusal("The host did not answer.", Code.TOO_SLOW)

    async def _join(self, wanted: _NextTable) -> Session:
        invite = replace(wanted.invite, tag=wanted.invite.tag[:TAG_SIZE])
        table = await self._tables.reach_table(invite, expected=wanted.host)
        if (table.settings, table.private) != (self._old.settings, self._old.private):
            table.close_if_unwanted()
            raise not_agreed()
        self._new = table
        return table

    async def _reseat(self, table: Session, chair: Chair) -> Chair:
        bot = chair.saved.bot
        new = Chair.new(self._signer, chair.name, chair.kind, owner=chair.owner, seated=bool(chair.key), bot=bot)
        new.set_autopilot(Autopilot(bot=bot, switch_at_once=chair.autopilot.switch_at_once))
        await self._tables.seat(table, new, chair.seat, or_any=True)
        self._old.leave(chair)
        return new
