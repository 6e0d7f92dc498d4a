"""The lasting tables that a node is at, and the ways to another: open one, join one, or return to a stored one."""

from __future__ import annotations

import asyncio
import contextlib
from collections import deque
from collections.abc import AsyncIterator, Iterator
from pathlib import Path

from briscola.v1.evening_pb2 import TableOptions
from briscola.v1.game_pb2 import Settings
from briscola.v1.keeping_pb2 import StoredTable, TableState
from briscola.v1.table_pb2 import Hello
from briscola_node import limits
from briscola_node.match.charter import CheckedCharter
from briscola_node.net.dial import dial_or_search
from briscola_node.net.invite import Invite
from briscola_node.refusal import Code, Refusal
from briscola_node.service.lasting.files import TableFiles
from briscola_node.service.lasting.place import Place
from briscola_node.service.lasting.table import LastingTable
from briscola_node.service.parts import NodeParts
from briscola_node.service.session import Session
from briscola_node.service.sessions import Sessions
from briscola_node.service.threads import in_thread
from briscola_node.service.wanted import default_name

# So many places outlive their tables, so that a client that was not listening can still learn why its table closed.
_RETIRED_PLACES = 16


class Tables:
    """A node's open lasting tables, oldest first. It also keeps what spans them: tokens and stakes."""

    def __init__(self, parts: NodeParts, sessions: Sessions, files: TableFiles) -> None:
        self._parts, self._sessions, self._files = parts, sessions, files
        self._open: dict[bytes, LastingTable] = {}
        self._retired: deque[Place] = deque(maxlen=_RETIRED_PLACES)
        self._followers: list[Tables] = []
        self._opening = asyncio.Lock()  # Two copies of one table could play two copies of its match.
        sessions.count_in(self._stakes, self._open.keys)

    def __iter__(self) -> Iterator[LastingTable]:
        return iter(list(self._open.values()))

    def find_place(self, token: str) -> tuple[LastingTable | None, Place] | None:
        """The place that a token opens, and its table unless that has closed."""
        for table in self._open.values():
            for place in table.audience:
                if place.token == token:
                    return table, place
        return next(((None, place) for place in reversed(self._retired) if place.token == token), None)

    async def stored(self) -> list[StoredTable]:
        """Those that are not open, oldest first."""
        return [stored for stored in await self._files.read() if stored.table_id not in self._open]

    async def unreadable(self) -> dict[str, Path]:
        return await self._files.unreadable()

    def add_follower(self, follower: Tables) -> None:
        """Whenever we leave a table, another node in this process leaves it too."""
        self._followers.append(follower)

    # Ways to a table.

    async def open(
        self, host: str, settings: Settings, options: TableOptions, *, private: bool, after: Invite | None
    ) -> LastingTable:
        """Create a table, at which nobody is yet. If `after` is an invite of ours, it is good for this table too."""
        node, (table_id, secret) = self._parts.signer.key, self._sessions.new_table_id(private=private, after=after)
        state = TableState(keeper=node, creator=node, settings=settings, options=options)
        state.open_to_strangers = not private
        state.nodes.add(key=node, name=host)
        return await self._start(StoredTable(node=node, table_id=table_id, secret=secret, state=state))

    async def reach(self, invite: Invite, *, watch: bool) -> LastingTable | Session:
        """Link to a table of either kind, unless we are at it already."""
        for table in self:
            ways = (table.wires.way_to(node.key) for node in table.state.nodes)
            named = invite.tag and table.table_id.startswith(invite.tag) and table.opens_to(invite.secret)
            if named and any(way and way.pin.startswith(invite.pin) for way in ways):
                return table
        if lobby := self._sessions.lobby_at(invite, watch=watch):
            return lobby
        parts, purpose = self._parts, Hello.PURPOSE_WATCH if watch else Hello.PURPOSE_JOIN
        self._sessions.make_room()
        dialled = await dial_or_search(invite, purpose, parts.signer, parts.finder, lasting=True)
        if not dialled.welcome.lasting:
            return self._sessions.enter_lobby(invite, dialled, watch=watch)
        link, table_id, known = dialled.link, dialled.welcome.table_id, dialled.invite(invite)
        try:
            async with self._opening:
                fresh = StoredTable(node=parts.signer.key, table_id=table_id, secret=known.secret)
                stored = next((one for one in await self.stored() if one.table_id == table_id), fresh)
                table = self._open.get(table_id) or await self._start(stored)
        except BaseException:
            link.close()
            parts.tasks.spawn(link.run(lambda link, envelope: None, lambda link: None))
            raise
        table.wires.come_by(link.peer, known)
        parts.tasks.spawn(table.wires.carry(link, invited=True))
        async with self.closing_if_unwanted(table):
            await table.until(lambda: table.machine.in_touch)
        return table

    async def resume(self, table_id: bytes, hint: str, *, lasting: bool) -> LastingTable:
        """Return to a table that is open or stored. `lasting` is what the owner's client now is."""
        async with self._opening:
            stored = next((one for one in await self.stored() if one.table_id == table_id), None)
            table = self._open.get(table_id) or (await self._start(stored, hint, lasting) if stored else None)
        if table is None or table.closed:
            raise (table and table.why) or Refusal("That table is no longer open.", Code.TABLE_CLOSED)
        return table

    async def table_of(self, match_id: bytes) -> bytes | None:
        """The id of the table, open or stored, at which this unfinished match is played."""
        for table in self:
            if table.match and not table.match.watching and table.match.charter.match_id == match_id:
                return table.table_id
        for stored in await self.stored():
            with contextlib.suppress(Refusal):
                if stored.match.call and CheckedCharter.read(stored.match.charter).match_id == match_id:
                    return stored.table_id
        return None

    @contextlib.asynccontextmanager
    async def closing_if_unwanted(self, table: LastingTable) -> AsyncIterator[None]:
        """If the block fails, do not stay at a table where we have nobody."""
        try:
            yield
        except BaseException:
            if not any(place.keeps_table for place in table.audience):
                table.close(going_home=True)
            raise

    async def _start(self, stored: StoredTable, hint: str = "", lasting: bool | None = None) -> LastingTable:
        if len(self._open) >= limits.TABLES:
            raise Refusal("This node is at as many tables as it can take ({most}).", Code.BUSY, most=limits.TABLES)
        if stored.public_addresses and not self._parts.location.public:
            self._parts.location.publish(stored.public_addresses)
        for person in (*stored.people, *(client.person for client in stored.clients)):
            person.lasting = lasting if person.owner and lasting is not None else person.lasting
            if person.owner and not person.name:  # A watcher in a file of format 1.
                person.name = await in_thread(lambda: default_name(self._files.home))
        table = LastingTable(self._parts, self._sessions, self._files, self, stored)
        people = {person.id: person for person in table.machine.people}
        for client in stored.clients:
            table.add_place(Place(client.token, people.get(client.person.id, client.person)))
        await table.start(hint)
        if not table.closed:
            self._open[table.table_id] = table
        return table

    def _stakes(self) -> int:
        """The chips of which our player has said yes to staking in a match that has not begun."""
        return sum(
            table.state.settings.stakes.stake
            for table in self
            for person in table.machine.people
            if person.kind == "player" and not person.resting and table.machine.is_ready(person.id)
        )

    # What tables tell their registry.

    def place_dropped(self, place: Place) -> None:
        self._retired.append(place)

    def table_closed(self, table: LastingTable, *, going_home: bool) -> None:
        self._open.pop(table.table_id, None)
        for followed in (other for follower in self._followers for other in follower):
            if followed.table_id == table.table_id:
                followed.close(going_home=going_home)
