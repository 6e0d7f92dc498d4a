"""This node's presence at one lasting table."""

from __future__ import annotations

import asyncio
import contextlib
import hmac
import secrets
from collections.abc import Callable
from typing import Protocol

from briscola.v1.evening_pb2 import Change, Evening
from briscola.v1.events_pb2 import Event
from briscola.v1.game_pb2 import Text
from briscola.v1.keeping_pb2 import StoredTable, TablePerson, TableState
from briscola.v1.player_pb2 import Listing
from briscola.v1.table_pb2 import Envelope, Hello, Welcome
from briscola.v1.transcript_pb2 import Seat
from briscola_node import limits
from briscola_node.match.verdict import Verdict
from briscola_node.net import clock
from briscola_node.net.invite import Invite
from briscola_node.net.link import peers_refusal
from briscola_node.net.tls import NobodyListens
from briscola_node.refusal import Code, Refusal
from briscola_node.service.lasting.audience import Audience
from briscola_node.service.lasting.chat import TableChat
from briscola_node.service.lasting.door import Door
from briscola_node.service.lasting.files import TableFiles
from briscola_node.service.lasting.league import League
from briscola_node.service.lasting.place import Place
from briscola_node.service.lasting.play import Play
from briscola_node.service.lasting.scorer import Scorer
from briscola_node.service.lasting.table_match import TableMatch
from briscola_node.service.lasting.wires import Wires
from briscola_node.service.own_faults import closing_on_error
from briscola_node.service.parts import NodeParts
from briscola_node.service.session import table_reached
from briscola_node.service.sessions import Sessions
from briscola_node.service.tasks import Tasks
from briscola_node.table import machine as effects
from briscola_node.table import state as ask
from briscola_node.table import view
from briscola_node.table.commitment import Part
from briscola_node.table.machine import TableMachine
from briscola_node.table.talk import Talk

TICK_S = 0.2
# How long a node that cannot keep the table itself looks for a keeper.
RETURN_S = 120.0


class Registry(Protocol):
    def place_dropped(self, place: Place) -> None: ...
    def table_closed(self, table: LastingTable, *, going_home: bool) -> None: ...


class LastingTable:
    """Feeds a `TableMachine` its messages and time, and carries out what it answers.

    Every input ends in `settle`, which makes the links, the match, the clients and the file agree with it.
    """

    def __init__(
        self, parts: NodeParts, sessions: Sessions, files: TableFiles, registry: Registry, stored: StoredTable
    ) -> None:
        self._parts, self._files, self._registry = parts, files, registry
        self.table_id, self._secret = stored.table_id, stored.secret
        self.closed = False
        self.why: Refusal | None = None  # Why it closed.
        self._tasks = Tasks(parts.tasks)
        self.machine = machine = TableMachine(stored, self._new_seat, clock.now())
        self.wires = Wires(parts, stored, lambda: machine.wanted_links)
        self.audience = Audience(registry.place_dropped)
        self.league = League(machine, self.wires, self.audience)
        links, talk = self.wires.links, Talk(parts.signer, stored)
        self._chat = TableChat(talk, machine, links, self.audience)
        self._play = Play(parts, sessions, machine, self.wires, self.settle, self._count, self._lose_match, self.close)
        self._scorer = Scorer(files.home, stored, links, self._tasks, self._play.is_unfinished, self.settle)
        self._door = Door(machine, links, self._chat, self._scorer, self.league, self.settle, self._refused_by)
        self.wires.listen(self._door)
        self._stop_counting: Callable[[], None] = lambda: None
        self._answers: dict[int, asyncio.Future[Text | None]] = {}
        self._settled = asyncio.Event()
        self._started = self._settling = self._has_had_keeper = False
        self._known, self._saved = TableState(), StoredTable()
        self._shown: object = None
        self._evening = Evening()

    @property
    def state(self) -> TableState:
        return self.machine.state

    @property
    def match(self) -> TableMatch | None:
        return self._play.match

    @property
    def stage(self) -> str:
        return self._evening.state

    @property
    def invite(self) -> Invite:
        """The keeper's. A node that has returned and found no keeper yet gives its own, by which others can find it."""
        self._has_had_keeper |= self.machine.in_touch
        ways = (self.state.keeper, self.wires.via) if self._has_had_keeper else ()
        invite = next(filter(None, map(self.wires.way_to, ways)), None)
        return invite or self._parts.location.invite(self.table_id, self._secret)

    @property
    def listed(self) -> bool:
        return self.machine.keeping and not (self._secret or self.closed)

    def welcome(self) -> Welcome:
        keeper = ask.node_with(self.state, self.state.keeper)
        host = keeper.name if keeper else ""
        return Welcome(table_id=self.table_id, settings=self.state.settings, host=host, private=bool(self._secret))

    def listing(self) -> Listing:
        state, names = self.state, [person.name for _, person in sorted(ask.by_seat(self.state).items())]
        listing = Listing(host=self.welcome().host, settings=state.settings, names=names, table_id=self.table_id.hex())
        listing.free_seats, listing.started = state.settings.seats - len(names), state.HasField("call")
        listing.lasting = True
        return listing

    async def start(self, hint: str = "") -> None:
        """Take up the stored match, if there is one, and begin. `hint` is an address of one of the nodes."""
        self._stop_counting = self._parts.records.on_change(self._scorer.count_replaced)
        self.wires.take_hint(hint)
        if self.state.keeper:
            self.wires.learn(self.state)
        if self.machine.part is not Part.NONE:
            await self._play.resume(hint)
        self._started = True
        self._scorer.start()
        self.advertise()
        self._tasks.spawn(self._keep_time())
        self.machine.tick(clock.now())
        self.settle()

    async def until(self, condition: Callable[[], object], within_s: float = limits.ANSWER_S) -> None:
        """Raises Refusal if the table closes first, or the time runs out."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(within_s):
                while not (condition() or self.closed):
                    self._settled.clear()
                    await self._settled.wait()
        if self.closed:
            raise self.why or Refusal("That table is no longer open.", Code.TABLE_CLOSED)
        if not condition():
            raise Refusal("The host did not answer.", Code.TOO_SLOW)

    def close(self, why: Refusal | None = None, *, going_home: bool = False) -> None:
        """Leave the table. It stays stored if a match is unfinished, or if its people are only away from it."""
        if self.closed:
            return
        machine, screens = self.machine, any(place.person.lasting for place in self.audience)
        going_home |= not screens or self.state.options.start != "host"
        kept = self.state.keeper and (machine.part is not Part.NONE or not going_home)
        self._files.save(self.table_id, self._stored() if kept else None)
        self.closed, self.why = True, why
        for person in machine.people if going_home else ():
            machine.depart(person.id, clock.now())
        machine.leave(clock.now())
        for effect in machine.drain():
            if isinstance(effect, effects.Send):
                self.wires.links.send(effect.node, Envelope(keeping=effect.message))
        self._registry.table_closed(self, going_home=going_home)
        for place in self.audience:
            done = not place.person.lasting and place.log.latest("match_ended").HasField("match_ended")
            self.audience.drop(place, None if done else why or Refusal("You have left this table.", Code.LEFT_TABLE))
        while self._answers:
            self._answers.popitem()[1].set_result(Refusal("You have left this table.", Code.LEFT_TABLE).text)
        self._stop_counting()
        self._play.close()
        self.wires.close()
        self._tasks.cancel()
        self._parts.finder.withdraw(self.table_id)
        self._settled.set()

    # From this node's clients.

    def new_person(self, person: TablePerson) -> TablePerson:
        """Give one of our people an id. The owner's follows from the node's identity, so it is the same on a return."""
        first = ask.id_prefix(self.machine.node)
        person.id = first if person.owner and not self.audience.get(first) else first + secrets.token_hex(4)
        person.node = self.machine.node
        return person

    def add_place(self, place: Place) -> None:
        self.audience.add(place)
        self._shown = None

    async def ask(self, person: str, change: Change) -> None:
        """Raises the keeper's Refusal."""
        answer = asyncio.get_running_loop().create_future()
        self._answers[self.machine.request(person, change, clock.now())] = answer
        self.settle()
        if refusal := await asyncio.shield(answer):
            raise peers_refusal(refusal)

    def say(self, place: Place, text: str) -> None:
        self._chat.say(place, text)

    # From other nodes.

    def opens_to(self, secret: bytes) -> bool:
        return not self._secret or hmac.compare_digest(self._secret, secret)

    def admit(self, hello: Hello) -> None:
        """Raise Refusal unless the caller may link to this table."""
        self._door.admit(hello)

    def advertise(self) -> None:
        """Bring what the nodes and the LAN know of us up to date."""
        self.machine.set_whereabouts(self._parts.location.whereabouts)
        self.settle()

    def _announce(self) -> None:
        location = self._parts.location
        if self.listed:
            self._parts.finder.announce(self.table_id, location.port, location.hosts)
        else:
            self._parts.finder.withdraw(self.table_id)

    # Carrying out.

    def settle(self) -> None:
        if self.closed or self._settling or not self._started:
            return
        self._settling = True
        with closing_on_error(self.close):
            while not self.closed:
                self._learn()
                for effect in self.machine.drain():
                    self._carry_out(effect)
                state = self.state
                self._show()
                self._follow()
                match = self.match
                self._play.review()
                if match is not self.match:
                    self._scorer.review()
                if state is self.state and not self.machine.has_effects:
                    break
            if not self.closed and self.state.keeper:
                self._show()
                self._follow()
                self._leave_if_done()
        self._settling = False
        if not self.closed:
            self.wires.call_wanted()
        self._settled.set()

    def _carry_out(self, effect: effects.Effect) -> None:
        match effect:
            case effects.Send(node, message):
                self.wires.links.send(node, Envelope(keeping=message))
            case effects.HangUp(node):
                self.wires.links.close(node, None)
            case effects.Answer(number, refusal):
                self._answers.pop(number).set_result(refusal)
            case effects.Dismiss(person, why):
                if place := self.audience.get(person):
                    self.audience.drop(place, peers_refusal(why))
            case effects.Begin(charter, own):
                self._show()  # A script is shown the full lobby before the match.
                self._play.begin(charter, own)

    def _learn(self) -> None:
        if self.state is not self._known:
            if self.state.call.id != self._known.call.id:
                self._door.note_new_call()
            self._known = self.state
            self._scorer.learn(self.state)
            self.wires.learn(self.state)
            if self.match:
                self.match.learn(self.wires.whereabouts)
                self.match.session.keep_out(set(self.state.removed) - set(self.match.charter.member_keys))

    def _follow(self) -> None:
        match = self.match
        seats = self.machine.match.seats if match and not match.watching else {}
        self.audience.follow(match, seats, self.state)

    def _show(self) -> None:
        machine, state, score = self.machine, self.state, self._scorer.score
        arrived = [place.id for place in self.audience if machine.has_arrived(place.id)]
        whereabouts = self._parts.location.whereabouts
        shown = (
            state,
            [machine.takeover_for(person) for person in arrived],
            machine.in_touch,
            machine.keeping,
            machine.edition,
            machine.choosing.shown,
            self.match is None,
            score.changes,
            arrived,
            whereabouts,
        )
        if shown == self._shown or not state.keeper:
            return
        self._shown, invite = shown, self.invite
        self._evening = view.evening(machine, score, playing=bool(self.match))
        self._evening.invite, self._evening.table_id = str(invite), self.table_id.hex()
        self.audience.show_table(table_reached(self.welcome(), invite), self._evening, machine, arrived, self._greet)
        self._announce()
        self._save()

    def _greet(self, place: Place) -> None:
        """Show a place that has just arrived what was said before."""
        if place.person.lasting:
            self._chat.retell(place)
        if self.league.standings:
            place.show(Event(standings=self.league.standings))

    def _save(self) -> None:
        if self.state.keeper and (stored := self._stored()) != self._saved:
            self._saved = stored
            self._files.save(self.table_id, stored)

    def _stored(self) -> StoredTable:
        machine, wires, location = self.machine, self.wires, self._parts.location
        return StoredTable(
            node=machine.node,
            table_id=self.table_id,
            secret=self._secret,
            state=self.state,
            people=machine.people,
            clients=[place.stored() for place in self.audience],
            match=None if machine.part is Part.NONE else machine.match,
            score=self._scorer.score.stored(),
            chat=self._chat.history(),
            via=wires.via,
            came_by=wires.came_by,
            public_addresses=location.public,
            port=location.port,
        )

    def _leave_if_done(self) -> None:
        if self.match:
            return
        if self.state.closed:
            self.close(Refusal("The host closed the table.", Code.TABLE_CLOSED), going_home=True)
        elif self.machine.searching_s > RETURN_S and not self._outwaits_keeper():
            self.close(Refusal("The host did not answer.", Code.TOO_SLOW), going_home=True)
        elif self.audience.was_used and not any(place.keeps_table for place in self.audience):
            self.close(self.audience.last_refusal, going_home=True)

    def _refused_by(self, node: bytes, why: Refusal) -> None:
        if why.code is Code.REMOVED and self.machine.may_send_us_away(node):
            self.close(why, going_home=True)
        if node != self.state.keeper or self.machine.part is not Part.NONE:
            return
        gone = isinstance(why, NobodyListens) or why.code is Code.TABLE_CLOSED
        if why.code is Code.NEEDS_UPDATE:
            self.close(why, going_home=True)
        elif gone and not (self.match or self._outwaits_keeper()) and set(ask.heirs(self.state)) <= {node}:
            self.close(Refusal("The host left before the match began.", Code.TABLE_CLOSED), going_home=True)

    def _outwaits_keeper(self) -> bool:
        """A screen stays at an evening's table, where the others may be back tomorrow. A script gives up."""
        return self.state.options.start == "host" and any(place.person.lasting for place in self.audience)

    async def _keep_time(self) -> None:
        while True:
            await asyncio.sleep(TICK_S)
            with closing_on_error(self.close):
                self._door.tick(clock.now())
                self.machine.tick(clock.now())
            self.settle()
            if not self.closed:
                self._save()

    def _new_seat(self) -> Seat:
        nonce = secrets.token_bytes(limits.NONCE_SIZE)
        return Seat(key=self._parts.signer.for_seat(nonce).key, nonce=nonce)

    def _count(self, verdict: Verdict) -> None:
        self._scorer.count(verdict, in_touch=self.machine.in_touch)

    def _lose_match(self, people: list[str], why: Refusal) -> None:
        for place in self.audience:
            if place.id in people and not place.person.lasting:
                self.machine.depart(place.id, clock.now())
                self.audience.drop(place, why)
            elif place.chair and place.person.lasting:
                place.show(Event(refused=why.refused))
