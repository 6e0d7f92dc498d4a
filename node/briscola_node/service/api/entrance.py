"""The owner's ways to a table: open one, join one, or return to one."""

from __future__ import annotations

from briscola.v1 import player_pb2 as pb
from briscola.v1.evening_pb2 import TableOptions
from briscola.v1.game_pb2 import Settings
from briscola.v1.keeping_pb2 import TablePerson, TableState
from briscola_node.names import checked_name
from briscola_node.net.addresses import join_address, split_address
from briscola_node.net.invite import read_invite
from briscola_node.net.relay import checked_relay
from briscola_node.refusal import Code, Refusal
from briscola_node.service.api.requests import checked_settings, seat_in
from briscola_node.service.node import Node
from briscola_node.service.runtime.threads import in_thread
from briscola_node.service.tables.client import Client
from briscola_node.service.tables.table import Table
from briscola_node.service.tables.tournaments.venue import attach
from briscola_node.service.tables.visit import Visit
from briscola_node.store.home import default_name
from briscola_node.table import state as ask
from briscola_node.table.calls import bot_name
from briscola_node.table.own_people import settings_changed
from briscola_node.table.tournament.course import UNDER_WAY
from briscola_node.table.tournament.plan import checked_plan, people_a_side


class Entrance:
    """Each way in gives a Client, or raises Refusal."""

    def __init__(self, node: Node) -> None:
        self._home, self._resources, self._tables = node.home, node.resources, node.tables

    def client_of(self, table: Table, visit: Visit) -> Client:
        return Client(self._resources, self._tables, table, visit)

    async def create(self, request: pb.CreateTableRequest) -> Client:
        resources = self._resources
        name, settings = await self._name(request.name), await checked_settings(request.settings, resources)
        options = _checked_options(request, settings)
        tournament = options.HasField("tournament")
        places = (options.tournament.entrants or ask.MOST_ENTRANTS) * people_a_side(settings)
        if len(request.bots) > (room := (places if tournament else settings.seats) - (not request.no_seat)):
            raise Refusal(
                "This table has room for {most} bots, not {bots}.", Code.TABLE_FULL, most=room, bots=len(request.bots)
            )
        for bot in request.bots:
            await resources.bots.load(bot)
        if request.relay and not request.internet:
            raise Refusal("A relay is for a table on the internet. Give --internet too.", Code.BAD_REQUEST)
        relay = checked_relay(request.relay) if request.internet else ""
        after = read_invite(request.invite) if request.invite else None
        if request.public_address:
            resources.location.publish(await resources.location.look_up_public(request.public_address))
        # A forwarded port leads to every table of this node, so one that is opened later is private too.
        private = request.private or request.internet or bool(resources.location.public)
        lasting = request.lasting or tournament
        state = TableState(settings=settings, options=options, scripted=not lasting, open_to_strangers=not private)
        if request.go_on and (unfinished := await self._unfinished_like(state, relay)):
            return await self._come_back(await self._tables.return_to(unfinished, ""), lasting=True)
        table = await self._tables.open(name, state, private=private, after=after, relay=relay)
        person = TablePerson(name=name, kind="player", seat=seat_in(request), resting=request.no_seat)
        person.owner, person.lasting, person.escorted = True, lasting, tournament
        attach(resources, self._tables, table)
        client = await Client.new(resources, self._tables, table, person).arrive(accepting=True)
        for bot in request.bots:
            await client.add_bot(bot, None)
        return client

    async def join(self, request: pb.JoinTableRequest) -> Client:
        invite, bot = read_invite(request.invite), "" if request.watch else request.bot
        name = bot_name(bot) if bot else await self._name(request.name)
        partner = request.partner and checked_name(request.partner).casefold()
        if bot:
            await self._resources.bots.load(bot)
        already = list(self._tables)
        # At a side table everybody has the name that they have in the league.
        name = next(filter(None, (one.league.name_at(invite) for one in already)), name)
        table = await self._tables.reach(invite)
        attach(self._resources, self._tables, table)
        state, restored = table.state, table not in already
        owners = [visit for visit in table.audience if visit.person.owner]
        lasting = request.lasting or state.options.start == "league"
        entering = request.enter and state.options.start == "league" and not request.watch
        for visit in owners:
            if (restored or visit.left) and (visit.person.kind == "watcher") == request.watch:
                visit.person.escorted = entering
                return self.client_of(table, visit).come_back(lasting=lasting)
        async with self._tables.closing_if_unwanted(table):
            summoned_fairly = all(one.league.allows(invite, state.settings) for one in already)
            if not (summoned_fairly and _accepts(request, state.settings)):
                raise settings_changed()
        # The home has one player. A second client of the owner's sits as a guest.
        second = any(one.person.kind == "player" and (one.person.lasting or not one.person.resting) for one in owners)
        kind = "watcher" if request.watch else "bot" if bot else "guest" if second else "player"
        person = TablePerson(name=name, kind=kind, seat=seat_in(request), partner=partner, autopilot=bot)
        person.owner, person.lasting, person.escorted = True, lasting, entering
        # Joining is a script's yes to the match. A person at a screen is first shown the stake.
        shown_stake = state.options.start == "host" and lasting and kind == "player" and ask.has_stake(state)
        accepting = not (shown_stake or request.watch or state.options.start == "league")
        accepting |= entering and not ask.has_stake(state)
        client = await Client.new(self._resources, self._tables, table, person).arrive(accepting=accepting)
        for visit in owners if restored else ():
            self.client_of(table, visit).leave()
        return client

    async def resume(self, request: pb.ResumeTableRequest) -> Client:
        hint = join_address(*split_address(read_invite(request.address).addresses[0])) if request.address else ""
        storage, wanted = self._resources.storage, request.match_id.lower()
        wants_table = request.table_id or (request.lasting and not wanted and not await self.unfinished())
        if wants_table and (table := await self._stored_table(request.table_id.lower(), hint)):
            return await self._come_back(table, lasting=request.lasting or not table.state.scripted)
        passed_over, leagues = None, await self._leagues_that_resume()
        for match in await storage.resumable():
            if not match.match_id.hex().startswith(wanted):
                continue
            if (league := match.opening.table.state.league) in leagues:
                return await self._come_back(await self._tables.return_to(league, hint), lasting=True)
            # A match against this node's own bots and guests, at a script's table, has no evening to stay for.
            alone = len(match.charter.members) == 1 and match.opening.table.state.scripted
            lasting = request.lasting and not alone
            try:
                table = await self._tables.resume(match, hint, lasting=lasting)
            except Refusal as refusal:
                if refusal.code not in (Code.DAMAGED, Code.MATCH_OVER):
                    raise
                passed_over = passed_over or refusal  # A ruined match must not hide the rest.
            else:
                return await self._come_back(table, lasting=lasting)
        raise passed_over or Refusal("There is no unfinished match to resume.", Code.NOT_FOUND)

    async def unfinished(self) -> list[pb.Unfinished]:
        """Without a tournament's side matches. The way back to those is the tournament's table."""
        storage, leagues = self._resources.storage, await self._leagues_that_resume()
        matches = await storage.resumable() if leagues else []
        side = {match.match_id.hex() for match in matches if match.opening.table.state.league in leagues}
        return [match for match in await storage.unfinished() if match.match_id not in side]

    async def _leagues_that_resume(self) -> set[bytes]:
        """The tables, open or stored, at which this node takes up the side matches by itself."""
        people = {stored.table_id: list(stored.people) for stored in await self._tables.stored()}
        people |= {table.table_id: table.machine.people for table in self._tables}
        return {table_id for table_id, ours in people.items() if any(person.escorted for person in ours)}

    async def _unfinished_like(self, wanted: TableState, relay: str) -> bytes | None:
        """The id of the newest such tournament that this home keeps."""
        kept = [(one.table_id, one.state, one.relay, one.tournament) for one in await self._tables.stored()]
        kept += [(one.table_id, one.state, one.links.relay, one.league.stored) for one in self._tables]
        terms = wanted.settings, wanted.options, wanted.open_to_strangers, relay
        for table_id, state, its_relay, tournament in reversed(kept):
            unfinished = tournament.results.state in ("gathering", *UNDER_WAY)
            if unfinished and (state.settings, state.options, state.open_to_strangers, its_relay) == terms:
                return table_id
        return None

    async def _stored_table(self, wanted: str, hint: str) -> Table | None:
        """The newest whose id starts so. None only if any would do, and there is none."""
        known = [stored.table_id for stored in await self._tables.stored()]
        known += [table.table_id for table in self._tables if wanted or not table.state.scripted]
        if named := [table_id for table_id in known if table_id.hex().startswith(wanted)]:
            return await self._tables.return_to(named[-1], hint)
        for table_id, path in (await self._tables.files.unreadable()).items():
            if table_id.startswith(wanted):
                raise Refusal(
                    "The table's file {path} cannot be read. To return to that table, join it with its invite.",
                    Code.DAMAGED,
                    path=path,
                )
        if wanted:
            raise ask.no_longer_open()
        return None

    async def _come_back(self, table: Table, *, lasting: bool) -> Client:
        attach(self._resources, self._tables, table)
        if visit := next((visit for visit in table.audience if visit.person.owner), None):
            return self.client_of(table, visit).come_back(lasting=lasting)
        # The owner had gone home, and left the guests playing.
        owner = TablePerson(name=await self._name(""), kind="player", owner=True, resting=True)
        return Client.new(self._resources, self._tables, table, owner).come_back(lasting=lasting)

    async def _name(self, given: str) -> str:
        return checked_name(given) if given else await in_thread(lambda: default_name(self._home))


def _checked_options(request: pb.CreateTableRequest, settings: Settings) -> TableOptions:
    if not request.options.HasField("tournament"):
        return ask.checked_options(request.options if request.lasting else TableOptions(start="full"))
    options = ask.checked_options(TableOptions(start="league"))
    options.tournament.CopyFrom(checked_plan(request.options.tournament, settings))
    return options


def _accepts(request: pb.JoinTableRequest, settings: Settings) -> bool:
    return not request.HasField("accepted_room") or settings.room in ("", request.accepted_room)
