"""The owner's ways to a table of either kind: open one, join one, resume one, or find one that is open."""

from __future__ import annotations

from briscola.v1 import player_pb2 as pb
from briscola.v1.evening_pb2 import TableOptions
from briscola.v1.events_pb2 import Event
from briscola.v1.game_pb2 import Settings
from briscola.v1.keeping_pb2 import StoredTable, TablePerson, TableState
from briscola_node.match.charter import CheckedCharter
from briscola_node.names import checked_name
from briscola_node.net.addresses import join_address, split_address
from briscola_node.net.invite import read_invite
from briscola_node.refusal import Code, Refusal
from briscola_node.service.chair import Chair
from briscola_node.service.client import ChairClient, Client
from briscola_node.service.lasting.client import PlaceClient
from briscola_node.service.lasting.place import Place
from briscola_node.service.lasting.table import LastingTable
from briscola_node.service.node import Node
from briscola_node.service.session import Session
from briscola_node.service.threads import in_thread
from briscola_node.service.wanted import checked_settings, default_name
from briscola_node.store.home import new_token
from briscola_node.table import state as ask
from briscola_node.table.calls import bot_name
from briscola_node.table.party import settings_changed


class Entrance:
    """Each way in gives a Client, or raises Refusal."""

    def __init__(self, node: Node) -> None:
        self._home, self._parts, self._sessions, self._tables = node.home, node.parts, node.sessions, node.tables

    def at_chair(self, session: Session, chair: Chair) -> ChairClient:
        return ChairClient(self._parts, self._sessions, session, chair)

    def at_place(self, table: LastingTable, place: Place) -> PlaceClient:
        return PlaceClient(self._parts, self._sessions, table, place)

    async def create(self, request: pb.CreateTableRequest) -> Client:
        parts = self._parts
        name, settings = await self._name(request.name), await checked_settings(request.settings, parts)
        options = ask.checked_options(request.options if request.lasting else TableOptions(start="full"))
        if len(request.bots) > (room := settings.seats - (not request.no_seat)):
            raise Refusal(
                "This table has room for {most} bots, not {bots}.", Code.TABLE_FULL, most=room, bots=len(request.bots)
            )
        for bot in request.bots:
            await parts.bots.load(bot)
        after = read_invite(request.invite) if request.invite else None
        if request.public_address:
            parts.location.publish(await parts.location.look_up_public(request.public_address))
        # A forwarded port leads to every table of this node, so one that is opened later is private too.
        private = request.private or bool(parts.location.public)
        client: Client
        if request.lasting or settings.stand_in:  # A stand-in's match has several parts, and the table joins them.
            table = await self._tables.open(name, settings, options, private=private, after=after)
            person = TablePerson(name=name, kind="player", seat=seat_in(request), resting=request.no_seat)
            person.owner, person.lasting = True, request.lasting
            client = await self._new_place(table, person).arrive(accepting=True)
        else:
            session = self._sessions.open_table(name, settings, private=private, after=after)
            chair = Chair.new(parts.signer, name, "player", owner=True, seated=not request.no_seat)
            client = await self.at_chair(session, chair).sit_down(seat_in(request))
        for bot in request.bots:
            await client.add_bot(bot, None)
        return client

    async def join(self, request: pb.JoinTableRequest) -> Client:
        invite, bot = read_invite(request.invite), "" if request.watch else request.bot
        name = bot_name(bot) if bot else await self._name(request.name)
        if bot:
            await self._parts.bots.load(bot)
        already = list(self._tables)
        table = await self._tables.reach(invite, watch=request.watch)
        if isinstance(table, LastingTable):
            return await self._join_lasting(table, request, name, restored=table not in already)
        summoned_fairly = all(one.league.allows(invite, table.settings) for one in self._tables)
        if not (summoned_fairly and _accepts(request, table.settings)):
            table.close_if_unwanted()
            raise settings_changed()
        # The home has one player. A second client of the owner's sits as a guest.
        kind = "bot" if bot else "guest" if any(chair.stakes_chips for chair in table.chairs) else "player"
        chair = Chair.new(
            self._parts.signer, "" if request.watch else name, kind, owner=True, seated=not request.watch, bot=bot
        )
        return await self.at_chair(table, chair).sit_down(seat_in(request), request.partner)

    async def resume(self, request: pb.ResumeTableRequest) -> Client:
        hint = join_address(*split_address(read_invite(request.address).addresses[0])) if request.address else ""
        storage, wanted = self._parts.storage, request.match_id.lower()
        ids = [match.match_id for match in await storage.resumable() if match.match_id.hex().startswith(wanted)]
        if request.table_id or (request.lasting and not wanted and not await storage.unfinished()):
            known = [*(stored.table_id for stored in await self._tables.stored()), *(t.table_id for t in self._tables)]
            if named := [table_id for table_id in known if table_id.hex().startswith(request.table_id.lower())]:
                return await self._resume_table(named[-1], hint, request.lasting)
            unreadable = await self._tables.unreadable()
            if paths := [
                path for table_id, path in unreadable.items() if table_id.startswith(request.table_id.lower())
            ]:
                raise Refusal(
                    "The table's file {path} cannot be read. To return to that table, join it with its invite.",
                    Code.DAMAGED,
                    path=paths[0],
                )
            if request.table_id:
                raise Refusal("That table is no longer open.", Code.TABLE_CLOSED)
        damage = None
        for match_id in ids:  # A ruined one must not hide the rest.
            try:
                return await self._resume_match(match_id, hint, request.lasting)
            except Refusal as refusal:
                if refusal.code is not Code.DAMAGED:
                    raise
                damage = damage or refusal
        raise damage or Refusal("There is no unfinished match to resume.", Code.NOT_FOUND)

    async def open_tables(self) -> list[pb.OpenTable]:
        stored = [self._describe_stored(table) for table in await self._tables.stored()]
        sessions = [_describe_session(session) for session in self._sessions if not session.of_lasting_table]
        return [*stored, *map(_describe_table, self._tables), *(table for table in sessions if table.clients)]

    async def _name(self, given: str) -> str:
        return checked_name(given) if given else await in_thread(lambda: default_name(self._home))

    def _new_place(self, table: LastingTable, person: TablePerson) -> PlaceClient:
        return self.at_place(table, Place(new_token(), table.new_person(person)))

    async def _join_lasting(
        self, table: LastingTable, request: pb.JoinTableRequest, name: str, *, restored: bool
    ) -> Client:
        start, owners = table.state.options.start, [place for place in table.audience if place.person.owner]
        lasting = request.lasting or start == "league"
        for place in owners:
            if (restored or place.left) and (place.person.kind == "watcher") == request.watch:
                return self.at_place(table, place).come_back(lasting=lasting)
        second = any(place.person.kind == "player" for place in owners)
        kind = "watcher" if request.watch else "bot" if request.bot else "guest" if second else "player"
        person = TablePerson(name=name, kind=kind, seat=seat_in(request), owner=True, lasting=lasting)
        person.autopilot = request.bot if kind == "bot" else ""
        async with self._tables.closing_if_unwanted(table):
            person.partner = request.partner and checked_name(request.partner).casefold()
            if not _accepts(request, table.state.settings):
                raise settings_changed()
        # Joining is a script's yes. A person at a screen is first shown the stake.
        asked = start == "league" or (start == "host" and lasting and kind == "player" and ask.has_stake(table.state))
        client = await self._new_place(table, person).arrive(accepting=not (asked or request.watch))
        for place in owners if restored else ():
            self.at_place(table, place).leave()
        return client

    async def _resume_match(self, match_id: bytes, hint: str, lasting: bool) -> Client:
        if table_id := await self._tables.table_of(match_id):
            await self._parts.storage.read(match_id)  # The table would go on without a damaged one, and not say so.
            return await self._resume_table(table_id, hint, lasting)
        session = await self._sessions.resume(match_id, hint, attended=lasting)
        if session.closed:
            raise session.why or Refusal("That table is no longer open.", Code.TABLE_CLOSED)
        chair = max(session.chairs, key=lambda chair: chair.owner)
        if path := (await self._tables.unreadable()).get(session.table_id.hex()):
            why = Refusal(
                "The table's file {path} cannot be read, so only this match goes on. "
                "To return to the table afterwards, join it with its invite.",
                Code.DAMAGED,
                path=path,
            )
            chair.show(Event(refused=why.refused))
        return self.at_chair(session, chair)

    async def _resume_table(self, table_id: bytes, hint: str, lasting: bool) -> Client:
        table = await self._tables.resume(table_id, hint, lasting=lasting)
        place = next((place for place in table.audience if place.person.owner), None)
        if place is None:  # The owner had gone home, and left the guests playing.
            name = await self._name("")
            place = Place(
                new_token(), table.new_person(TablePerson(name=name, kind="player", owner=True, resting=True))
            )
        return self.at_place(table, place).come_back(lasting=lasting)

    def _describe_stored(self, stored: StoredTable) -> pb.OpenTable:
        told, invite = _describe_state(stored.table_id, stored.state), ""
        if stored.state.keeper == stored.node:
            invite = str(self._parts.location.invite(stored.table_id, stored.secret))
        told.state, told.invite = "stored", invite
        told.match_id = CheckedCharter.read(stored.match.charter).match_id.hex() if stored.match.call else ""
        for client in sorted(stored.clients, key=lambda client: not client.person.owner):
            told.clients.append(_describe_client(client.token, invite, client.person, stored.state))
        return told


def _accepts(request: pb.JoinTableRequest, settings: Settings) -> bool:
    return not request.HasField("accepted_room") or settings.room in ("", request.accepted_room)


def seat_in(request: pb.CreateTableRequest | pb.JoinTableRequest | pb.AddBotRequest | pb.AddGuestRequest) -> int | None:
    return request.seat if request.HasField("seat") else None


def _describe_state(table_id: bytes, state: TableState) -> pb.OpenTable:
    keeper = ask.node_with(state, state.keeper)
    told = pb.OpenTable(table_id=table_id.hex(), host=keeper.name if keeper else "", settings=state.settings)
    told.names.extend(person.name for person in state.people if person.kind != "watcher" and not person.left)
    told.lasting = True
    return told


def _describe_client(token: str, invite: str, own: TablePerson, state: TableState) -> pb.Client:
    person = ask.person_with(state, own.id) or own
    seat, ticket = person.seat if person.HasField("seat") else None, pb.Ticket(token=token, invite=invite)
    return pb.Client(ticket=ticket, name=person.name, kind=person.kind, seat=seat, owner=own.owner)


def _describe_table(table: LastingTable) -> pb.OpenTable:
    told = _describe_state(table.table_id, table.state)
    told.state, told.invite = table.stage, str(table.invite)
    told.match_id = table.match.charter.match_id.hex() if table.match else ""
    for place in sorted(table.audience, key=lambda place: not place.person.owner):
        if not place.left:
            told.clients.append(_describe_client(place.token, told.invite, place.person, table.state))
    return told


def _describe_session(session: Session) -> pb.OpenTable:
    told = pb.OpenTable(table_id=session.table_id.hex(), host=session.host, settings=session.settings)
    told.invite, told.match_id = str(session.invite), session.match_id.hex()
    told.state = "ended" if session.over else "playing" if session.started else "between"
    told.names.extend(session.listing().names)
    for chair in sorted(session.chairs, key=lambda chair: not chair.owner):
        if chair.keeps_table:
            ticket, kind = (
                pb.Ticket(token=chair.token, invite=told.invite),
                "watcher" if session.watching else chair.kind,
            )
            told.clients.add(ticket=ticket, name=chair.name, kind=kind, seat=chair.seat, owner=chair.owner)
    return told
