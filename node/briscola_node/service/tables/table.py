"""This node's presence at one table."""

from __future__ import annotations

import asyncio
import contextlib
import secrets
from collections.abc import Callable
from typing import Protocol

from briscola.v1.evening_pb2 import Change, Evening
from briscola.v1.events_pb2 import Event
from briscola.v1.game_pb2 import Text
from briscola.v1.keeping_pb2 import StoredTable, TableState
from briscola.v1.table_pb2 import Envelope
from briscola.v1.transcript_pb2 import Seat
from briscola_node import limits
from briscola_node.match.verdict import Verdict
from briscola_node.net import clock
from briscola_node.net.invite import Invite
from briscola_node.net.link import peers_refusal
from briscola_node.refusal import Code, Refusal
from briscola_node.service.matches.match import RunningMatch
from briscola_node.service.runtime.bugs import closing_on_error
from briscola_node.service.runtime.resources import Resources
from briscola_node.service.runtime.tasks import Tasks
from briscola_node.service.tables.audience import Audience, table_reached
from briscola_node.service.tables.callers import Callers
from briscola_node.service.tables.chat import TableChat
from briscola_node.service.tables.files import TableFiles
from briscola_node.service.tables.league import League
from briscola_node.service.tables.leaving import Leaving, you_have_left
from briscola_node.service.tables.links import TableLinks
from briscola_node.service.tables.play import Play, TableOfMatches
from briscola_node.service.tables.room_check import RoomCheck
from briscola_node.service.tables.scorer import Scorer
from briscola_node.service.tables.visit import Seen, Visit
from briscola_node.table import effects, view
from briscola_node.table import state as ask
from briscola_node.table.commitment import MatchStatus
from briscola_node.table.machine import TableMachine
from briscola_node.table.talk import Talk

TICK_S = 0.2


class Registry(Protocol):
    matches: list[RunningMatch]

    def is_at(self, table_id: bytes) -> bool: ...
    def visit_ended(self, visit: Visit) -> None: ...
    def table_closed(self, table: Table, *, going_home: bool) -> None: ...


class Table:
    """Feeds a `TableMachine` its messages and time, and carries out what it answers.

    Every input ends in `settle`, which makes the links, the match, the clients and the file agree with the machine.
    """

    def __init__(self, resources: Resources, files: TableFiles, registry: Registry, stored: StoredTable) -> None:
        self._resources, self._files, self._registry = resources, files, registry
        self.table_id = stored.table_id
        self.closed = False
        self.why: Refusal | None = None  # Why it closed.
        self.evening = Evening()  # What all our clients were last shown.
        self._tasks = Tasks(resources.tasks)
        self.machine = machine = TableMachine(stored, self._new_seat, clock.now())
        self.links = TableLinks(resources, stored, lambda: machine.wanted_links)
        self.audience = Audience(registry.visit_ended)
        self.league = League(machine, self.links, self.audience, registry.is_at, stored.tournament)
        self.chat = TableChat(Talk(resources.signer, stored), machine, self.links.open, self.audience)
        self._scorer = Scorer(files.home, stored, self.links.open, self._tasks, self._is_unfinished, self.settle)
        for_play = TableOfMatches(self.settle, self._lose_match, self.close)
        self._play = Play(resources, registry.matches, machine, self.links, self._scorer, for_play)
        self.callers = Callers(
            machine, self.links.open, self.chat, self._scorer, self.league, self.settle, self._refused_by
        )
        self.links.listen(self.callers)
        self._leaving = Leaving(machine, self.audience, self.league)
        self._room_check = RoomCheck(resources.storage, self._tasks, machine, self.settle)
        self._stop_counting: Callable[[], None] = lambda: None
        self._answers: dict[int, asyncio.Future[Text | None]] = {}
        self._settled = asyncio.Event()
        self._may_settle = False  # Not before the stored match is taken up, and not from within `settle` itself.
        self._has_had_keeper = False
        self._known, self._saved = TableState(), StoredTable()
        self._shown: object = None

    @property
    def state(self) -> TableState:
        return self.machine.state

    @property
    def match(self) -> RunningMatch | None:
        return self._play.match

    @property
    def verdict(self) -> Verdict | None:
        """Of the last match that was seen to its end here."""
        return self._play.verdict

    @property
    def invite(self) -> Invite:
        """The keeper's. A node that has returned and found no keeper yet gives its own, by which others can find it."""
        self._has_had_keeper |= self.machine.in_touch
        ways = (self.state.keeper, self.links.via) if self._has_had_keeper else ()
        return next(filter(None, map(self.links.way_to, ways)), None) or self.links.own_invite()

    @property
    def was_ended(self) -> bool:
        """Whether this is an evening that its host has ended."""
        return self.state.closed and ask.is_evening(self.state)

    @property
    def listed(self) -> bool:
        return self.machine.keeping and not (self.links.secret or self.closed or ask.is_over(self.state))

    async def start(self, hint: str = "") -> None:
        """Take up the stored match, if there is one, and begin. `hint` is an address of one of the nodes."""
        self._stop_counting = self._resources.records.on_change(self._scorer.count_replaced)
        self.links.hint = hint
        self.links.learn(self.state)
        if self.machine.match_status is not MatchStatus.NONE:
            await self._play.resume()
        self._may_settle = True
        self._scorer.start()
        self.advertise()
        self._tasks.spawn(self._keep_time())
        self._tasks.spawn(self.links.keep_meeting(self._to_swap_with))
        self.machine.tick(clock.now())
        self.settle()

    def close(self, why: Refusal | None = None, *, going_home: bool = False) -> None:
        """Leave the table. Its file stays if a match is unfinished, or if its people are only away from it."""
        if self.closed:
            return
        machine, screens = self.machine, any(visit.person.lasting for visit in self.audience)
        going_home |= not screens or not (self.state.options.start == "host" or ask.is_tournament(self.state))
        # The organiser of a tournament, and a person who steps out of one, can return to it.
        steps_out = why is None and self.league.is_under_way and any(person.escorted for person in machine.people)
        going_home &= not (self.league.keeps_unfinished or steps_out)
        if machine.match_status is not MatchStatus.NONE or not going_home:
            self._save()
        elif self.was_ended:  # A node that was away may yet call, and must not take itself for the new host.
            port = self._resources.location.port
            stored = StoredTable(node=machine.node, table_id=self.table_id, state=self.state, port=port)
            self._files.save(self.table_id, stored)
        elif not self.state.scripted:
            self._files.save(self.table_id, None)
        self.closed, self.why = True, why
        for person in machine.people if going_home else ():
            machine.depart(person.id, clock.now())
        machine.leave(clock.now())
        for effect in machine.drain():
            if isinstance(effect, effects.Send):
                self._carry_out(effect)
        self._registry.table_closed(self, going_home=going_home)
        self.league.close()
        for visit in self.audience:
            self.audience.drop(visit, None if visit.done else why or you_have_left())
        while self._answers:
            self._answers.popitem()[1].set_result(you_have_left().text)
        self._stop_counting()
        self._play.close()
        self.links.close()
        self._tasks.cancel()
        self._resources.finder.withdraw(self.table_id)
        self._settled.set()

    def advertise(self) -> None:
        """Bring what the nodes and the LAN know of our addresses up to date."""
        self.machine.set_whereabouts(self._resources.location.whereabouts)
        self.settle()

    # From this node's clients.

    def add_visit(self, visit: Visit) -> None:
        self.audience.add(visit)
        self._shown = None

    async def ask(self, person: str, change: Change) -> None:
        """Raises the keeper's Refusal."""
        answer = asyncio.get_running_loop().create_future()
        self._answers[self.machine.request(person, change, clock.now())] = answer
        self.settle()
        if refusal := await asyncio.shield(answer):
            raise peers_refusal(refusal)

    async def until(self, condition: Callable[[], object], within_s: float = limits.ANSWER_S) -> None:
        """Raises Refusal if the table closes first, or the time runs out."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(within_s):
                while not (condition() or self.closed):
                    await self.settled()
        if self.closed:
            raise self.why or ask.no_longer_open()
        if not condition():
            raise Refusal("The host did not answer.", Code.TOO_SLOW)

    async def settled(self) -> None:
        """Wait for the next input or tick to be dealt with, or for the table to close."""
        if not self.closed:
            self._settled.clear()
            await self._settled.wait()

    async def store(self) -> None:
        """Wait until the table's file says what the table does now."""
        if not self.closed:
            self._save()
            await self._files.written()

    # Carrying out.

    def settle(self) -> None:
        """Call it after every input to the machine."""
        if self.closed or not self._may_settle:
            return
        self._may_settle = False
        with closing_on_error(self.close):
            self._catch_up()
            state, match = self.state, self.match
            self._play.review()  # It tells the machine how our match goes, so there may be more to carry out.
            self._catch_up()
            self._room_check.review(in_match=bool(self.match))
            if match is not self.match:
                self._scorer.review()
            if state is not self.state or match is not self.match:
                asyncio.get_running_loop().call_soon(self.settle)  # The match has yet to be told of the new state.
            if self.state.keeper and not self.match and (why := self._leaving.between_matches()):
                self.close(why, going_home=True)
        self._may_settle = True
        if not self.closed:
            self.links.call_wanted()
        self._settled.set()

    def _catch_up(self) -> None:
        if self.closed:
            return
        self._learn()
        for effect in self.machine.drain():
            self._carry_out(effect)
        self._show()
        self.audience.show_relay(self.links.relay, self.links.relay_trouble)
        match = self.match
        self.audience.follow(match, self.machine.match.seats if match and not match.watching else {}, self.state)

    def _carry_out(self, effect: effects.Effect) -> None:
        match effect:
            case effects.Send(node, message):
                self.links.open.send(node, Envelope(keeping=message))
            case effects.HangUp(node):
                self.links.open.close(node, None)
            case effects.Answer(number, refusal):
                self._answers.pop(number).set_result(refusal)
            case effects.Dismiss(person, why):
                if visit := self.audience.get(person):
                    self.audience.drop(visit, peers_refusal(why))
            case effects.Begin(charter, own):
                self._show()  # A script is shown the full lobby before the match.
                self._play.begin(charter, own, self._stored())

    def _learn(self) -> None:
        if self.state is not self._known:
            if self.state.call.id != self._known.call.id:
                self.callers.note_new_call()
            self._known = self.state
            self._scorer.learn(self.state)
            self.links.learn(self.state)
            if match := self.match:
                for signed in self.links.addresses.all_signed():
                    match.mesh.hear_whereabouts(signed)

    def _show(self) -> None:
        machine, state, score = self.machine, self.state, self._scorer.score
        arrived = [visit.id for visit in self.audience if machine.has_arrived(visit.id)]
        shown = (
            state,
            [machine.takeover_for(person) for person in arrived],
            machine.in_touch,
            machine.keeping,
            machine.edition,
            machine.choosing.shown,
            machine.why_barred,
            self.match is None,
            score.changes,
            arrived,
            self._resources.location.whereabouts,
        )
        if shown == self._shown or not state.keeper:
            return
        self._shown, invite = shown, self.invite
        self.evening = view.evening(machine, score, playing=bool(self.match))
        self.evening.invite, self.evening.table_id = str(invite), self.table_id.hex()
        self.audience.show_table(table_reached(state, invite), self.evening, machine, arrived, self._greet)
        self._announce()
        self._save()

    def _greet(self, visit: Visit) -> None:
        """Show a client that has just arrived what was said before."""
        if visit.person.lasting:
            self.chat.retell(visit)
        self.league.show_news(visit)

    def _announce(self) -> None:
        location, finder = self._resources.location, self._resources.finder
        if self.listed:
            finder.announce(self.table_id, location.port, location.hosts)
        else:
            finder.withdraw(self.table_id)

    def _save(self) -> None:
        """A script's table has no file. It is of no use without its match, whose journal has a copy of it."""
        if self.state.keeper and not self.state.scripted:
            stored = self._stored()
            stored.score.CopyFrom(self._scorer.score.stored())
            stored.chat.CopyFrom(self.chat.history())
            if self.league.stored.results.state:
                stored.tournament.CopyFrom(self.league.stored)
            if stored != self._saved:
                self._saved = stored
                self._files.save(self.table_id, stored)

    def _stored(self) -> StoredTable:
        """Without the score and the chat."""
        machine, links, location = self.machine, self.links, self._resources.location
        return StoredTable(
            node=machine.node,
            table_id=self.table_id,
            secret=links.secret,
            state=self.state,
            people=machine.people,
            clients=[visit.stored() for visit in self.audience],
            match=None if machine.match_status is MatchStatus.NONE else machine.match,
            via=links.via,
            came_by=links.came_by,
            public_addresses=location.public,
            port=location.port,
            relay=links.relay,
        )

    async def _keep_time(self) -> None:
        while True:
            await asyncio.sleep(TICK_S)
            with closing_on_error(self.close):
                self.callers.tick(clock.now())
                self.machine.tick(clock.now())
                self.league.tick(clock.now())
            self.settle()
            if self._leaving.is_forgotten(clock.now()) and not self.match:
                self.close(going_home=True)
            if not self.closed:
                self._save()

    # What the table's parts ask of it.

    def _new_seat(self) -> Seat:
        nonce = secrets.token_bytes(limits.NONCE_SIZE)
        return Seat(key=self._resources.signer.for_seat(nonce).key, nonce=nonce)

    def _is_unfinished(self, short_id: bytes) -> bool:
        return self.match is not None and self.match.charter.match_id.startswith(short_id)

    def _refused_by(self, node: bytes, why: Refusal) -> None:
        if reason := self._leaving.after_refusal(node, why, in_match=bool(self.match)):
            self.close(reason, going_home=True)

    def _to_swap_with(self) -> list[bytes]:
        """Those here who may hold a better ending of a past match. The keeper cannot pass a member's record on."""
        match = self.match
        in_play = match.charter.match_id if match and match.call == self.state.call.id else b""
        members = self._resources.records.open_members(but=in_play)
        return [node.key for node in self.state.nodes if node.key in members and not node.away]

    def _lose_match(self, people: list[str], why: Refusal) -> None:
        """The match has stopped here with no ending. A script would wait for one for ever, so it is sent away."""
        for visit in self.audience:
            # A script without a seat can stay for the next match of an evening, if it saw nothing of this one.
            waits = visit.chair and (visit.seen is Seen.START or visit.resumed or self.state.scripted)
            if (visit.id in people or waits) and not visit.person.lasting:
                self.machine.depart(visit.id, clock.now())
                self.audience.drop(visit, why)
            elif visit.chair and visit.person.lasting:
                visit.show(Event(refused=why.refused))
