"""What a client can do at its table."""

from __future__ import annotations

import contextlib
import secrets
from collections.abc import AsyncIterator, Sequence

from briscola.v1 import player_pb2 as pb
from briscola.v1.evening_pb2 import Change, GiveSeat
from briscola.v1.events_pb2 import Autopilot, Standings, Turn
from briscola.v1.keeping_pb2 import TablePerson
from briscola_node import limits
from briscola_node.game.needs import parse_move
from briscola_node.names import unique_name
from briscola_node.net import clock
from briscola_node.refusal import Code, Refusal, WrongToken
from briscola_node.service.matches.chair import Chair
from briscola_node.service.matches.driver import Driver
from briscola_node.service.runtime.resources import Resources
from briscola_node.service.tables.table import Table
from briscola_node.service.tables.tables import Tables
from briscola_node.service.tables.visit import Seen, Visit
from briscola_node.store.home import new_token
from briscola_node.table import namesakes
from briscola_node.table import state as ask
from briscola_node.table.calls import bot_name
from briscola_node.table.orders import stale
from briscola_node.table.own_people import settings_changed


class Client:
    """What a ticket's token can do. A method that raises Refusal has changed nothing."""

    def __init__(self, resources: Resources, tables: Tables, table: Table, visit: Visit) -> None:
        self._resources, self._tables, self._table, self._visit = resources, tables, table, visit
        self._machine, self._person = table.machine, visit.person

    @classmethod
    def new(cls, resources: Resources, tables: Tables, table: Table, person: TablePerson) -> Client:
        """The client of somebody who has yet to `arrive`."""
        return cls(resources, tables, table, Visit(new_token(), _with_id(person, table)))

    @classmethod
    async def for_keeper(cls, resources: Resources, tables: Tables, side: Table) -> Client:
        """The place of a league's host at a side table, without a seat."""
        name = unique_name(ask.keepers_name(side.state), side.state.seat_names)
        keeper = TablePerson(name=name, kind="player", owner=True, resting=True)
        return await cls.new(resources, tables, side, keeper).arrive(accepting=True)

    @property
    def ticket(self) -> pb.Ticket:
        return pb.Ticket(token=self._visit.token, invite=str(self._table.invite))

    @property
    def table(self) -> Table:
        return self._table

    @property
    def visit(self) -> Visit:
        return self._visit

    # Coming and going.

    async def arrive(self, *, accepting: bool) -> Client:
        """Bring a new client to the table. With `accepting`, its person says yes to the next match."""
        table, visit = self._table, self._visit
        try:
            async with self._staking() if accepting else contextlib.nullcontext():
                table.add_visit(visit)
                self._machine.arrive(self._person, clock.now(), accepting=accepting)
            await self._until_arrived()
        except BaseException:
            self.leave()
            raise
        return self

    def come_back(self, *, lasting: bool) -> Client:
        """The owner's client has resumed."""
        self._person.lasting = lasting
        self._visit.log.reopen()
        self._table.add_visit(self._visit)
        if any(person.id == self._visit.id for person in self._machine.people):
            self._machine.update(self._visit.id, clock.now(), lasting=lasting, away=False)
        else:
            self._machine.arrive(self._person, clock.now(), accepting=False, new=False)
        self._table.settle()
        return self

    def leave(self) -> None:
        """The owner's seat in a match stays the owner's, for the clock to play and for `resume`."""
        table, visit = self._table, self._visit
        organiser = table.league.is_organiser(visit)
        if organiser and table.league.keeps_unfinished:  # The tournament goes on for as long as the node runs.
            visit.leave()
            self._machine.update(visit.id, clock.now(), away=True)
            table.settle()
        elif organiser or not any(other.keeps_table for other in table.audience if other is not visit):
            visit.leave()  # Whoever asks to leave need not be told that the table has closed.
            table.close(going_home=True)
        elif table.audience.get(visit.id) is visit:
            self._machine.depart(visit.id, clock.now())
            if self._person.owner and visit.chair and visit.chair.seat is not None:
                visit.leave()
            else:
                table.audience.drop(visit)
            table.settle()

    async def add_bot(self, bot: str, seat: int | None) -> None:
        if not self._is_deputy:
            self._check_runs_node()
        await self._resources.bots.load(bot)
        added = await self._bring(TablePerson(name=bot_name(bot), kind="bot", seat=seat, autopilot=bot))
        self._table.audience.drop(added._visit)  # A bot has no client.

    async def add_guest(self, name: str, seat: int | None) -> Client:
        self._check_runs_node()
        return await self._bring(TablePerson(name=name, kind="guest", seat=seat))

    async def add_watcher(self) -> Client:
        self._check_runs_node()
        return await self._bring(TablePerson(kind="watcher"))

    async def rematch(self) -> Client:
        """A script asks for the next match, and gets a new ticket for it. A screen only says that it is ready."""
        table, machine, person = self._table, self._machine, self._person
        if person.lasting:
            await self._set_ready(True, None)
            return self
        if self._visit.seen is Seen.NO_MATCH:
            raise Refusal("The match has not started.", Code.NOT_STARTED)
        if not self._visit.done or person.kind == "watcher":
            raise Refusal("A rematch is for the players of a match that has ended.", Code.NOT_ALLOWED)
        if ask.has_stake(table.state) and self._visit.log.latest("seated").seated.settings != table.state.settings:
            raise settings_changed()
        if table.state.scripted:
            # The seats are free only once the keeper has heard that the match is over.
            await table.until(lambda: machine.in_touch and table.state.call.id != machine.match.call)
            if not person.resting and len(ask.by_seat(table.state)) == table.state.settings.seats:
                raise Refusal("The table is full.", Code.TABLE_FULL)
        visit, bot = Visit(new_token(), person), self._own_bot()
        visit.autopilot.CopyFrom(Autopilot(bot=bot, switch_at_once=self._visit.autopilot.switch_at_once))
        async with self._staking():
            machine.set_ready(visit.id, True, None, clock.now())
            if person in machine.people:  # If the keeper has refused the seat already, the new ticket will say so.
                machine.update(visit.id, clock.now(), autopilot=bot)
            table.add_visit(visit)
        client = Client(self._resources, self._tables, table, visit)
        await client._until_arrived()
        return client

    # In a match.

    async def move(self, word: str, turn: int | None, by: str) -> None:
        parsed = parse_move(word)
        driver, chair = self._in_match()
        if parsed in ("pause", "go_on") and chair.seat is None and self._is_at_evening:
            await self.arrange(Change(pause=parsed == "pause"))
        else:
            await driver.move(chair, word, turn, by)

    async def signal(self, word: str) -> None:
        driver, chair = self._in_match()
        await driver.signal(chair, word)

    def say(self, text: str) -> None:
        self._table.chat.say(self._visit, text)

    def view(self) -> Turn | None:
        match, chair = self._where_seen().match, self._visit.chair
        return match.driver.view(chair) if match and chair else None

    def set_autopilot(self, autopilot: Autopilot) -> None:
        self._check_may_sit()
        self._visit.set_autopilot(autopilot)
        self._machine.update(self._visit.id, clock.now(), autopilot=autopilot.bot or self._own_bot())
        self._table.settle()
        if side := self._visit.side:
            side.set_autopilot(autopilot)
            self._where_seen().settle()

    # Arranging the table.

    async def free_seat(self, seat: int) -> None:
        self._check_runs_node()
        if (person := ask.by_seat(self._table.state).get(seat)) is None:
            raise Refusal("That seat is free already.", Code.NOT_FOUND)
        await self._ask(Change(remove=person.id))

    async def change_seat(self, seat: int) -> None:
        self._check_may_sit()
        other = ask.by_seat(self._table.state).get(seat)
        if other and other.id != self._visit.id and not self._table.state.HasField("call"):  # Not even the host swaps.
            raise Refusal("{name} has that seat.", Code.SEAT_TAKEN, name=other.name)
        change = Change()
        change.place.seat = seat
        await self._ask(change)

    async def arrange(self, change: Change) -> None:
        """The caller has checked any settings in it."""
        edition, state = change.edition if change.HasField("edition") else None, self._table.state
        if (venue := self._table.league.venue) and await venue.arrange(self._visit, change):
            return
        match change.WhichOneof("kind"):
            case "ready":
                await self._set_ready(change.ready, edition)
            case "away":
                self._machine.update(self._visit.id, clock.now(), away=change.away)
                self._table.settle()
            case "give_seat":
                await self._give_seat(change.give_seat)
            case "start" if any(person.id == self._visit.id for person in ask.by_seat(state).values()):
                async with self._staking() if ask.runs_table(state, self._visit.id) else contextlib.nullcontext():
                    await self._ask(change)
            case "same_person" if change.same_person.same and ask.runs_table(state, self._visit.id):
                await self._make_one(change)
            case "pause":
                self._check_pause(change.pause)
                await self._ask(change)
            case _:
                await self._ask(change)

    async def open_side_match(self, people: Sequence[str]) -> Client:
        league = self._table.league
        league.check_host(self._visit)
        chosen = league.pick(people)
        side = await self._tables.open_side(self._table, chosen, patient=False)
        client = await Client.for_keeper(self._resources, self._tables, side)
        league.summon(side.links.own_invite(), chosen, lambda: not (side.closed or ask.is_over(side.state)))
        return client

    def post_standings(self, standings: Standings) -> None:
        self._table.league.check_host(self._visit)
        self._table.league.post(standings)

    async def _ask(self, change: Change) -> None:
        if change.ByteSize() > limits.NOTE_BYTES:
            raise Refusal("Say what to change at the table.", Code.BAD_REQUEST)
        await self._table.ask(self._visit.id, change)

    async def _set_ready(self, ready: bool, edition: int | None) -> None:
        """It waits for the keeper to show the yes, so that a Start which follows is not refused.

        If the keeper does not answer, the yes still holds at this node, and is sent again later.
        """
        table, machine, own = self._table, self._machine, self._visit.id
        if self._person.kind == "watcher":
            raise Refusal("Watchers cannot change the table.", Code.NOT_ALLOWED)
        async with self._staking() if ready else contextlib.nullcontext():
            machine.set_ready(own, ready, edition, clock.now())
        table.settle()

        def shown() -> bool:
            person = ask.person_with(table.state, own)
            return not machine.in_touch or person is None or person.ready == machine.is_ready(own)

        with contextlib.suppress(Refusal):
            await table.until(shown, limits.HANDSHAKE_S)

    async def _make_one(self, change: Change) -> None:
        """If the old phone has cards in one of our seats, the new one is given that seat first."""
        table = self._table
        comer = ask.person_with(table.state, change.same_person.person)
        old = namesakes.namesake_of(table.state, comer) if comer else None
        if comer and old and old.HasField("seat") and old.node == self._machine.node and table.match:
            if change.HasField("edition") and change.edition != self._machine.edition:
                raise stale()
            await self._give_seat(GiveSeat(seat=old.seat, person=comer.id))
            await table.until(lambda: all(one.id != old.id for one in ask.by_seat(table.state).values()))
            change = Change(same_person=change.same_person)
        await self._ask(change)

    def _check_pause(self, pause: bool) -> None:
        """The keeper cannot tell whether the match is paused. We go by what the client has been shown."""
        self._in_match()
        paused = self._visit.log.latest("paused", "unpaused", "seated").HasField("paused")
        if pause and paused:
            raise Refusal("The match is paused already.", Code.PAUSED)
        if not (pause or paused):
            raise Refusal("The match is not paused.", Code.ILLEGAL_MOVE)

    async def _give_seat(self, given: GiveSeat) -> None:
        table = self._table
        if not (self._person.owner or self._is_deputy):
            raise Refusal("Only the host can do that.", Code.NOT_ALLOWED)
        if given.bot:
            await self._resources.bots.load(given.bot)
            comer = _with_id(TablePerson(name=bot_name(given.bot), kind="bot", autopilot=given.bot), table)
            comer.stand_in = comer.lasting = True
        elif (chosen := table.audience.get(given.person)) and not chosen.left:
            comer = chosen.person
        else:
            raise Refusal(
                "During a match a seat can go only to a bot, or to somebody at the same node.", Code.NOT_FOUND
            )
        self._machine.give_seat(given.seat, comer, clock.now())
        if given.bot and table.match:
            table.match.set_autopilot(given.seat, Autopilot(bot=given.bot))
        table.settle()

    @contextlib.asynccontextmanager
    async def _staking(self) -> AsyncIterator[None]:
        """Refuse settings that the home's player may not play on. The block then accepts them, with no wait before."""
        settings = self._table.state.settings
        if self._person.kind != "player" or self._person.resting or self._machine.is_ready(self._visit.id):
            yield
            return
        async with self._tables.stakes.putting_down(settings):
            if self._table.state.settings != settings:
                raise stale()
            yield

    async def _bring(self, person: TablePerson) -> Client:
        person.lasting, league = self._person.lasting, self._table.state.options.start == "league"
        person.escorted = league and person.kind != "watcher"
        client = Client.new(self._resources, self._tables, self._table, person)
        return await client.arrive(accepting=not league)

    async def _until_arrived(self) -> None:
        table, visit = self._table, self._visit
        table.settle()
        await table.until(lambda: visit.left or self._machine.has_arrived(visit.id))
        if visit.left:
            raise Refusal.from_text(visit.log.latest("closed").closed.text)

    @property
    def _is_deputy(self) -> bool:
        person = ask.person_with(self._table.state, self._visit.id)
        return person is not None and person.deputy and self._is_at_evening

    @property
    def _is_at_evening(self) -> bool:
        return self._person.lasting and self._person.kind != "watcher" and ask.is_evening(self._table.state)

    def _own_bot(self) -> str:
        return self._person.autopilot if self._person.kind == "bot" else ""

    def _where_seen(self) -> Table:
        """The table whose matches the client is shown, which at a tournament is a side table."""
        found = self._tables.find_visit(self._visit.side.token) if self._visit.side else None
        return (found and found[0]) or self._table

    def _in_match(self) -> tuple[Driver, Chair]:
        table, visit = self._table, self._visit
        if (match := self._where_seen().match) and visit.chair:
            return match.driver, visit.chair
        if visit.seen is Seen.ENDING and (visit.done or table.evening.state != "starting"):
            raise Refusal("The match is over.", Code.MATCH_OVER)
        if all(person.id != visit.id for person in ask.by_seat(table.state).values()):
            raise Refusal("You have no seat at this table.", Code.NOT_SEATED)
        raise Refusal("The match has not started.", Code.NOT_STARTED)

    def _check_may_sit(self) -> None:
        if self._person.kind == "watcher" or (self._person.resting and not self._person.lasting):
            raise Refusal("You have no seat at this table.", Code.NOT_SEATED)

    def _check_runs_node(self) -> None:
        if not self._person.owner or self._person.kind == "watcher":
            raise WrongToken("Guests and watchers cannot change who sits at the table.")


def _with_id(person: TablePerson, table: Table) -> TablePerson:
    """The owner's id follows from the node's identity, so it is the same on a return."""
    first = ask.id_prefix(table.machine.node)
    person.id = first if person.owner and not table.audience.get(first) else first + secrets.token_hex(4)
    person.node = table.machine.node
    return person
