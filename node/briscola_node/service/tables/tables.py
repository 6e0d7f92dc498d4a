"""The tables that a node is at, and the ways to another: open one, join one, or return to one."""

from __future__ import annotations

import asyncio
import contextlib
import secrets
from collections import deque
from collections.abc import AsyncIterator, Iterator, Sequence

from briscola.v1.evening_pb2 import TableOptions
from briscola.v1.keeping_pb2 import StoredTable, TablePerson, TableState
from briscola_node import limits
from briscola_node.net.invite import PIN_SIZE, SECRET_SIZE, TAG_SIZE, Invite
from briscola_node.refusal import Code, Refusal
from briscola_node.service.matches.lifetime import Progress
from briscola_node.service.matches.match import RunningMatch
from briscola_node.service.matches.mesh import already_seated
from briscola_node.service.runtime.resources import Resources
from briscola_node.service.runtime.threads import in_thread
from briscola_node.service.tables.files import TableFiles
from briscola_node.service.tables.recall import table_with_match
from briscola_node.service.tables.stakes import Stakes
from briscola_node.service.tables.table import Table
from briscola_node.service.tables.visit import Visit
from briscola_node.store.home import default_name
from briscola_node.store.journal import Unfinished
from briscola_node.table.state import checked_options, is_evening, is_over, keepers_name, no_longer_open

# So many visits outlive their tables, so that a client that was not listening can still learn why its table closed.
_RETIRED_VISITS = 16


class Tables:
    """A node's open tables, oldest first. It also keeps what spans them: tokens, stakes and running matches."""

    def __init__(self, resources: Resources, files: TableFiles) -> None:
        self._resources, self.files = resources, files
        self._open: dict[bytes, Table] = {}
        self.matches: list[RunningMatch] = []  # An ended one may outlast its table.
        self.stakes = Stakes(resources.storage, lambda: (table.machine for table in self))
        self._retired: deque[Visit] = deque(maxlen=_RETIRED_VISITS)
        self._removed: dict[bytes, list[bytes]] = {}  # Whom our closed private tables kept out, by their secrets.
        self._ended: dict[bytes, bool] = {}  # By id, for the tables that we have left: whether their host ended them.
        self._has_read_ended = False
        self._followers: list[Tables] = []
        self._opening = asyncio.Lock()  # Two copies of one table could play two copies of its match.

    def __iter__(self) -> Iterator[Table]:
        return iter(list(self._open.values()))

    def find_visit(self, token: str) -> tuple[Table | None, Visit] | None:
        """The visit that a token opens, and its table unless that has closed."""
        for table in self._open.values():
            for visit in table.audience:
                if visit.token == token:
                    return table, visit
        return next(((None, visit) for visit in reversed(self._retired) if visit.token == token), None)

    def get(self, table_id: bytes) -> Table | None:
        return self._open.get(table_id)

    async def stored(self) -> list[StoredTable]:
        """Those that have a file to return to and are not open, oldest first."""
        return [one for one in await self.files.read() if one.table_id not in self._open and not _is_ended(one)]

    async def was_ended(self, table_id: bytes) -> bool:
        """Whether we were at that evening when its host ended it. Anybody may ask, so the files are read only once."""
        if table_id in self._open:
            return False
        if not self._has_read_ended:
            self._ended = {one.table_id: _is_ended(one) for one in await self.files.read()} | self._ended
            self._has_read_ended = True
        return self._ended.get(table_id, False)

    def add_follower(self, follower: Tables) -> None:
        """Whenever we leave a table, another node in this process leaves it too."""
        self._followers.append(follower)

    # Ways to a table.

    async def open(
        self, host: str, state: TableState, *, private: bool, after: Invite | None = None, relay: str = ""
    ) -> Table:
        """Create a table, at which nobody is yet. If `after` is an invite of ours, it is good for this table too."""
        node, (table_id, secret) = self._resources.signer.key, self._new_id_and_secret(private, after)
        state.keeper = state.creator = node
        state.open_to_strangers = not private
        state.nodes.add(key=node, name=host)
        state.removed.extend(self._removed_under(secret))
        return await self._start(StoredTable(node=node, table_id=table_id, secret=secret, state=state, relay=relay))

    async def open_side(self, league: Table, people: Sequence[TablePerson], *, patient: bool) -> Table:
        """Create a private table for one of a league's matches. Its seats are kept for these people."""
        state = TableState(settings=league.state.settings, options=checked_options(TableOptions(start="full")))
        state.scripted, state.league, state.patient = True, league.table_id, patient
        state.seat_holders.extend(person.node for person in people)
        state.seat_names.extend(person.name for person in people)
        return await self.open(keepers_name(league.state), state, private=True, relay=league.links.relay)

    async def reach(self, invite: Invite) -> Table:
        """Link to another node's table, unless we are at it already."""
        for table in reversed(self._open.values()):
            if table.links.is_reached_by(invite) and not _has_had_its_match(table):
                return table
        self._make_room()
        dialled = await self._resources.dialler.dial_or_search(invite)
        link, known = dialled.link, dialled.invite(invite)
        try:
            async with self._opening:
                table = self._open.get(known.tag) or await self._start(await self._recall(known.tag, known))
        except BaseException:
            link.close()
            self._resources.tasks.spawn(link.run(lambda link, envelope: None, lambda link: None))
            raise
        table.links.come_by(link.peer, known)
        self._resources.tasks.spawn(table.links.carry(link, invited=True))
        async with self.closing_if_unwanted(table):
            await table.until(lambda: table.machine.in_touch)
        return table

    async def return_to(self, table_id: bytes, hint: str) -> Table:
        """Return to a table that is open or has a file. `hint` is an address of one of its nodes."""
        async with self._opening:
            table = self._open.get(table_id) or await self._start(await self._recall(table_id, None), hint)
        return _still_open(table)

    async def resume(self, match: Unfinished, hint: str, *, lasting: bool) -> Table:
        """Return to the table of a match in the journal. `lasting` is what the owner's client now is."""
        table_id = match.charter.table_id
        async with self._opening:
            table = self._open.get(table_id)
            if table and table.match and table.match.charter.match_id == match.match_id:
                return table
            file = next((one for one in await self.stored() if one.table_id == table_id), None)
            busy = table.match and not table.match.watching if table else file and file.match.call
            moved_on = busy and not (file and file.match.charter == match.opening.charter)
            ended = table and await self._resources.storage.has_ended(match.match_id)
            if moved_on or ended or any(one.charter.match_id == match.match_id for one in self.matches):
                raise Refusal("The match is over.", Code.MATCH_OVER)
            # A table goes on without a match whose journal is damaged, and the user should be told instead.
            await self._resources.storage.read(match.match_id)
            if table:  # A fault of ours has closed the match. The table is started afresh, with it.
                table.close()
                file = next((one for one in await self.stored() if one.table_id == table_id), None)
            self.files.set_aside_if_unreadable(table_id)
            stored = table_with_match(match.opening, file, self._resources.signer.key)
            for person in (*stored.people, *(client.person for client in stored.clients)):
                person.lasting = lasting if person.owner else person.lasting
            return _still_open(await self._start(stored, hint))

    async def resume_side(self, table_id: bytes) -> Table | None:
        """A side table that is open here, or whose match is unfinished in the journal. None if it is neither."""
        for match in () if table_id in self._open else await self._resources.storage.resumable():
            if match.charter.table_id == table_id and not await self._resources.storage.has_ended(match.match_id):
                with contextlib.suppress(Refusal):  # It has ended just now, or its journal is damaged.
                    return await self.resume(match, "", lasting=False)
        return self._open.get(table_id)

    @contextlib.asynccontextmanager
    async def closing_if_unwanted(self, table: Table) -> AsyncIterator[None]:
        """If the block fails, do not stay at a table where we have nobody."""
        try:
            yield
        except BaseException:
            if not any(visit.keeps_table for visit in table.audience):
                table.close(going_home=True)
            raise

    # What tables tell their registry.

    def is_at(self, table_id: bytes) -> bool:
        """Whether that table is open here, or one of its matches still runs."""
        return table_id in self._open or any(match.charter.message.table_id == table_id for match in self.matches)

    def visit_ended(self, visit: Visit) -> None:
        self._retired.append(visit)

    def table_closed(self, table: Table, *, going_home: bool) -> None:
        self._open.pop(table.table_id, None)
        if is_evening(table.state):
            self._ended[table.table_id] = table.was_ended
        if table.links.secret and table.state.removed and table.state.creator == table.machine.node:
            self._removed[table.links.secret] = list(table.state.removed)
        for followed in (other for follower in self._followers for other in follower):
            if followed.table_id == table.table_id:
                followed.close(going_home=going_home)

    # The rest is private.

    async def _recall(self, table_id: bytes, invite: Invite | None) -> StoredTable:
        """What we have of the table. If that is nothing, we start afresh, which takes the `invite` that we came by."""
        node, storage = self._resources.signer.key, self._resources.storage
        file = next((one for one in await self.stored() if one.table_id == table_id), None)
        for match in () if file and file.match.call else await storage.resumable():
            if match.charter.table_id == table_id and not await storage.has_ended(match.match_id):
                self.files.set_aside_if_unreadable(table_id)
                file = table_with_match(match.opening, file, node)
                if file.state.scripted:
                    raise already_seated()
                break
        if file:
            return file
        if invite is None:
            raise no_longer_open()
        self.files.set_aside_if_unreadable(table_id)
        return StoredTable(node=node, table_id=table_id, secret=invite.secret, relay=invite.relay)

    async def _start(self, stored: StoredTable, hint: str = "") -> Table:
        self._make_room()
        if stored.public_addresses and not self._resources.location.public:
            self._resources.location.publish(stored.public_addresses)
        for person in (*stored.people, *(client.person for client in stored.clients)):
            if person.owner and not person.name:  # A watcher in a file of format 1.
                person.name = await in_thread(lambda: default_name(self.files.home))
        table = Table(self._resources, self.files, self, stored)
        people = {person.id: person for person in table.machine.people}
        for client in stored.clients:
            table.add_visit(Visit(client.token, people.get(client.person.id, client.person), resumed=True))
        await table.start(hint)
        if not table.closed:
            self._open[table.table_id] = table
        return table

    def _make_room(self) -> None:
        """What has had its match gives way to a new table. Raises Refusal if that is not enough."""
        for match in list(self.matches):
            if len(self.matches) >= limits.TABLES and match.lifetime.progress is Progress.PARTED:
                match.lifetime.close()
        for table in self:
            if len(self._open) >= limits.TABLES and is_over(table.state) and not table.match:
                table.close()
        if len(self._open) >= limits.TABLES or len(self.matches) >= 2 * limits.TABLES:
            raise Refusal("This node is at as many tables as it can take ({most}).", Code.BUSY, most=limits.TABLES)

    def _new_id_and_secret(self, private: bool, after: Invite | None) -> tuple[bytes, bytes]:
        """They fit the invite `after` if that is ours, and otherwise no other invite of ours."""
        tag, secret = secrets.token_bytes(TAG_SIZE), secrets.token_bytes(SECRET_SIZE) if private else b""
        own_pin = self._resources.location.invite(tag, secret).pin
        if after and after.tag and after.pin[:PIN_SIZE] == own_pin[:PIN_SIZE]:
            tag, secret = after.tag[:TAG_SIZE], secret and (after.secret or secret)
        else:
            while any(table_id.startswith(tag) for table_id in self._open):
                tag = secrets.token_bytes(TAG_SIZE)
        return tag + secrets.token_bytes(limits.TABLE_ID_SIZE - TAG_SIZE), secret

    def _removed_under(self, secret: bytes) -> list[bytes]:
        """A player who was removed from a private table stays out of the later ones that have the same invite."""
        still_open = [table.state.removed for table in self if secret and table.links.secret == secret]
        return list(still_open[-1] if still_open else self._removed.get(secret, ()))


def _has_had_its_match(table: Table) -> bool:
    """Of a script's table. We may see its match end a moment before its keeper says so."""
    verdict = table.match.lifetime.verdict if table.match else table.verdict
    just_ended = verdict is not None and not verdict.goes_on and verdict.charter.payload == table.state.call.charter
    return is_over(table.state) or (table.state.scripted and just_ended)


def _is_ended(stored: StoredTable) -> bool:
    return stored.state.closed and is_evening(stored.state) and not stored.match.call


def _still_open(table: Table) -> Table:
    if table.closed:
        raise table.why or no_longer_open()
    return table
