"""What a client can do with its place at a lasting table."""

from __future__ import annotations

import contextlib
from collections.abc import AsyncIterator, Sequence

from briscola.v1 import player_pb2 as pb
from briscola.v1.evening_pb2 import Change, GiveSeat
from briscola.v1.events_pb2 import Autopilot, Standings, Turn
from briscola.v1.game_pb2 import Settings
from briscola.v1.keeping_pb2 import TablePerson
from briscola_node import limits
from briscola_node.game.needs import parse_move
from briscola_node.net import clock
from briscola_node.refusal import Code, Refusal
from briscola_node.service.chair import Chair
from briscola_node.service.client import ChairClient, Client, not_for_guests
from briscola_node.service.lasting.place import Place
from briscola_node.service.lasting.table import LastingTable
from briscola_node.service.parts import NodeParts
from briscola_node.service.session import Session
from briscola_node.service.sessions import Sessions
from briscola_node.service.wanted import checked_settings
from briscola_node.store.home import new_token
from briscola_node.table import state as ask
from briscola_node.table.calls import bot_name
from briscola_node.table.orders import stale
from briscola_node.table.party import settings_changed


class PlaceClient(Client):
    """A client at a lasting table."""

    def __init__(self, parts: NodeParts, sessions: Sessions, table: LastingTable, place: Place) -> None:
        self._parts, self._sessions, self._table, self._place = parts, sessions, table, place
        self._machine, self._person = table.machine, place.person

    @property
    def ticket(self) -> pb.Ticket:
        return pb.Ticket(token=self._place.token, invite=str(self._table.invite))

    # Coming and going.

    async def arrive(self, *, accepting: bool) -> PlaceClient:
        """Bring a new place to the table. With `accepting`, its person says yes to the next match."""
        table, place = self._table, self._place
        try:
            async with self._staking() if accepting else contextlib.nullcontext():
                table.add_place(place)
                self._machine.arrive(self._person, clock.now(), accepting=accepting)
            table.settle()
            await table.until(lambda: place.left or self._machine.has_arrived(place.id))
            if place.left:
                raise Refusal.from_text(place.log.latest("closed").closed.text)
        except BaseException:
            self.leave()
            raise
        return self

    def come_back(self, *, lasting: bool) -> PlaceClient:
        """The owner's client has resumed."""
        self._person.lasting = lasting
        self._place.log.reopen()
        self._table.add_place(self._place)
        if any(person.id == self._place.id for person in self._machine.people):
            self._machine.update(self._place.id, clock.now(), lasting=lasting)
        else:
            self._machine.arrive(self._person, clock.now(), accepting=False, new=False)
        self._table.settle()
        return self

    def leave(self) -> None:
        """The owner's seat in a match stays the owner's, for the clock to play and for `resume`."""
        table, place = self._table, self._place
        if not any(other.keeps_table for other in table.audience if other is not place):
            place.leave()  # Whoever asks to leave need not be told that the table has closed.
            table.close(going_home=True)
        elif table.audience.get(place.id) is place:
            self._machine.depart(place.id, clock.now())
            if self._person.owner and place.chair and place.chair.key:
                place.leave()
            else:
                table.audience.drop(place)
            table.settle()

    async def add_bot(self, bot: str, seat: int | None) -> None:
        self._check_runs_node()
        await self._parts.bots.load(bot)
        added = await self._bring(TablePerson(name=bot_name(bot), kind="bot", seat=seat, autopilot=bot))
        self._table.audience.drop(added._place)  # A bot has no client.

    async def add_guest(self, name: str, seat: int | None) -> Client:
        self._check_runs_node()
        return await self._bring(TablePerson(name=name, kind="guest", seat=seat))

    async def add_watcher(self) -> Client:
        self._check_runs_node()
        return await self._bring(TablePerson(kind="watcher"))

    async def rematch(self) -> Client:
        """A script asks for the next match, and gets a new place for it. A screen only says that it is ready."""
        log, table = self._place.log, self._table
        if self._person.lasting:
            await self._set_ready(True, None)
            return self
        if not log.latest("seated").HasField("seated"):
            raise Refusal("The match has not started.", Code.NOT_STARTED)
        if not log.latest("match_ended").HasField("match_ended") or self._person.kind == "watcher":
            raise Refusal("A rematch is for the players of a match that has ended.", Code.NOT_ALLOWED)
        if ask.has_stake(table.state) and log.latest("seated").seated.settings != table.state.settings:
            raise settings_changed()
        async with self._staking():
            self._machine.set_ready(self._place.id, True, None, clock.now())
        place, bot = Place(new_token(), self._person), self._person.autopilot if self._person.kind == "bot" else ""
        place.autopilot.CopyFrom(Autopilot(bot=bot, switch_at_once=self._place.autopilot.switch_at_once))
        self._machine.update(place.id, clock.now(), autopilot=bot)
        table.add_place(place)
        table.settle()
        return self._at(place)

    # In a match.

    async def move(self, word: str, turn: int | None, by: str) -> None:
        parse_move(word)
        session, chair = self._in_match()
        await session.move(chair, word, turn, by)

    async def signal(self, word: str) -> None:
        session, chair = self._in_match()
        await session.signal(chair, word)

    def say(self, text: str) -> None:
        self._table.say(self._place, text)

    def view(self) -> Turn | None:
        match, chair = self._table.match, self._place.chair
        return match.session.view(chair) if match and chair else None

    def set_autopilot(self, autopilot: Autopilot) -> None:
        if self._person.kind == "watcher":
            raise Refusal("You have no seat at this table.", Code.NOT_SEATED)
        self._place.set_autopilot(autopilot)
        self._machine.update(self._place.id, clock.now(), autopilot=autopilot.bot or self._own_bot())
        self._table.settle()

    # Arranging the table.

    async def free_seat(self, seat: int) -> None:
        self._check_runs_node()
        if (person := ask.by_seat(self._table.state).get(seat)) is None:
            raise Refusal("That seat is free already.", Code.NOT_FOUND)
        await self._ask(Change(remove=person.id))

    async def change_seat(self, seat: int) -> None:
        other = ask.by_seat(self._table.state).get(seat)
        if other and other.id != self._place.id and not self._table.state.HasField("call"):  # Not even the host swaps.
            raise Refusal("{name} has that seat.", Code.SEAT_TAKEN, name=other.name)
        change = Change()
        change.place.seat = seat
        await self._ask(change)

    async def arrange(self, change: Change) -> None:
        edition, state = change.edition if change.HasField("edition") else None, self._table.state
        match change.WhichOneof("kind"):
            case "ready":
                await self._set_ready(change.ready, edition)
            case "away":
                self._machine.update(self._place.id, clock.now(), away=change.away)
                self._table.settle()
            case "give_seat":
                await self._give_seat(change.give_seat)
            case "settings":
                await self._ask(Change(edition=edition, settings=await checked_settings(change.settings, self._parts)))
            case "start" if any(person.id == self._place.id for person in ask.by_seat(state).values()):
                host = ask.host_of(state)
                async with self._staking() if host and host.id == self._place.id else contextlib.nullcontext():
                    await self._ask(change)
            case _:
                await self._ask(change)

    async def open_side_match(self, people: Sequence[str]) -> Client:
        league, host, settings = self._table.league, self._table.welcome().host, Settings()
        league.check_host(self._place)
        chosen = league.pick(people)
        settings.CopyFrom(self._table.state.settings)
        session = self._sessions.open_table(host, settings, private=True)
        session.invite_only({person.node for person in chosen})
        chair = Chair.new(self._parts.signer, host, "player", owner=True, seated=False)
        client = await ChairClient(self._parts, self._sessions, session, chair).sit_down(None)
        league.summon(session, chosen)
        return client

    def post_standings(self, standings: Standings) -> None:
        self._table.league.check_host(self._place)
        self._table.league.post(standings)

    async def _ask(self, change: Change) -> None:
        if change.ByteSize() > limits.NOTE_BYTES:
            raise Refusal("Say what to change at the table.", Code.BAD_REQUEST)
        await self._table.ask(self._place.id, change)

    async def _set_ready(self, ready: bool, edition: int | None) -> None:
        """Returns when the keeper shows it, so that a Start which follows is not refused. The yes holds even if not."""
        table, machine, own = self._table, self._machine, self._place.id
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

    async def _give_seat(self, given: GiveSeat) -> None:
        table = self._table
        if not self._person.owner:
            raise Refusal("Only the host can do that.", Code.NOT_ALLOWED)
        if given.bot:
            await self._parts.bots.load(given.bot)
            comer = table.new_person(TablePerson(name=bot_name(given.bot), kind="bot", autopilot=given.bot))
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
        if self._person.kind != "player" or self._person.resting or self._machine.is_ready(self._place.id):
            yield
            return
        async with self._sessions.staking(settings):
            if self._table.state.settings != settings:
                raise stale()
            yield

    async def _bring(self, person: TablePerson) -> PlaceClient:
        person.lasting = self._person.lasting
        client = self._at(Place(new_token(), self._table.new_person(person)))
        return await client.arrive(accepting=self._table.state.options.start != "league")

    def _at(self, place: Place) -> PlaceClient:
        return PlaceClient(self._parts, self._sessions, self._table, place)

    def _own_bot(self) -> str:
        return self._person.autopilot if self._person.kind == "bot" else ""

    def _in_match(self) -> tuple[Session, Chair]:
        table, place = self._table, self._place
        if table.match and place.chair:
            return table.match.session, place.chair
        if place.log.latest("seated", "match_ended").HasField("match_ended") and table.stage != "starting":
            raise Refusal("The match is over.", Code.MATCH_OVER)
        if all(person.id != place.id for person in ask.by_seat(table.state).values()):
            raise Refusal("You have no seat at this table.", Code.NOT_SEATED)
        raise Refusal("The match has not started.", Code.NOT_STARTED)

    def _check_runs_node(self) -> None:
        if not self._person.owner or self._person.kind == "watcher":
            raise not_for_guests()
