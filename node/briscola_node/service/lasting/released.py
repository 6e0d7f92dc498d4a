"""Lets a node of release 1.0 sit down at a lasting table that we keep, for one plain match at a time."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from briscola.v1.game_pb2 import Settings, Text
from briscola.v1.keeping_pb2 import Agreement, Arrival, NodeNews, TablePerson, TableRequest, TableState
from briscola.v1.table_pb2 import Envelope, Seating, Sit, Unseated
from briscola.v1.transcript_pb2 import Member, Seat, Signed
from briscola_node import limits
from briscola_node.names import checked_name
from briscola_node.net import clock
from briscola_node.net.link import Link
from briscola_node.refusal import Code, Refusal
from briscola_node.service.session import Session
from briscola_node.table.machine import TableMachine
from briscola_node.table.party import settings_changed
from briscola_node.table.state import by_seat, node_with, person_with, removed_by_host
from briscola_node.table.talk import released_id, voice_of


@dataclass(slots=True)
class _Caller:
    link: Link
    watching: bool
    settings: Settings  # Those that it was welcomed with, and will sign for.
    seen_at: float  # When it last had a seat.
    allowance: limits.Allowance
    seats: dict[str, Seat] = field(default_factory=dict)  # By person.
    told: Seating | None = None
    session: Session | None = None  # The match that its link has passed to.


class ReleasedCallers:
    """To such a node the table looks like a lobby that we host. Its link passes to the match when that begins."""

    def __init__(
        self, machine: TableMachine, changed: Callable[[], None], hear_chat: Callable[[Signed, bytes], None]
    ) -> None:
        self._machine, self._changed, self._hear_chat = machine, changed, hear_chat
        self._callers: dict[Link, _Caller] = {}

    def admit(self, node: bytes, *, watching: bool) -> None:
        waiting = [caller for caller in self._waiting() if caller.watching == watching]
        if not self._machine.keeping or self._machine.state.options.start == "league":
            raise Refusal("That table is no longer open.", Code.TABLE_CLOSED)
        entry = node_with(self._machine.state, node)
        if not watching and ((entry and not entry.released) or any(one.link.peer == node for one in waiting)):
            raise Refusal(
                "A node with your identity is at that table already. Give this one another --home.", Code.ALREADY_SEATED
            )
        if len(waiting) >= (limits.WATCHERS if watching else limits.LOBBY_CALLERS):
            raise Refusal("That node has too many callers just now. Try again in a moment.", Code.BUSY)

    async def carry(self, link: Link, *, watching: bool) -> None:
        allowance = limits.Allowance(limits.REQUESTS_A_SECOND, limits.REQUEST_BURST)
        self._callers[link] = _Caller(link, watching, self._machine.state.settings, clock.now(), allowance)
        self._changed()
        await link.run(self._hear, self._unlinked)

    def send_all(self, envelope: Envelope, but: bytes | None) -> None:
        for caller in self._waiting():
            if caller.link.peer != but:
                caller.link.send(envelope)

    def review(self) -> None:
        """Tell each caller what has changed, and agree for it to a match on the settings that it came for."""
        for caller in self._waiting():
            state = self._machine.state
            if not self._machine.keeping:
                caller.link.close(Refusal("The host closed the table.", Code.TABLE_CLOSED))
            elif state.settings != caller.settings:
                caller.link.close(settings_changed())
            elif not (caller.watching or caller.seats) and clock.now() - caller.seen_at > limits.SIT_S:
                caller.link.close(Refusal("You took no seat in time.", Code.TOO_SLOW))
            else:
                self._tell(caller, state)
                self._agree(caller, state)

    def hand_to(self, session: Session) -> None:
        """The match has begun here."""
        members = {member.key for member in session.seating.members}
        for caller in self._waiting():
            if caller.watching:
                caller.session = session
                session.take_watcher(caller.link)
            elif caller.link.peer in members:
                self._tell(caller, self._machine.state, session.seating)
                caller.session = session
                session.take_link(caller.link)

    def close(self) -> None:
        for caller in self._waiting():
            caller.link.close(Refusal("The host closed the table.", Code.TABLE_CLOSED))

    def _waiting(self) -> list[_Caller]:
        return [caller for caller in self._callers.values() if caller.session is None and caller.link.open]

    def _hear(self, link: Link, envelope: Envelope) -> None:
        caller = self._callers[link]
        if caller.watching:
            return
        if caller.session:
            caller.session.hear(link, envelope)
            return
        if not caller.allowance.spend(link.heard_at):
            most = limits.REQUESTS_A_SECOND
            link.close(Refusal("Too many messages: the limit is {most} a second.", Code.TOO_FAST, most=most))
        elif envelope.HasField("sit"):
            if refusal := self._sit(caller, envelope.sit):
                link.send(Envelope(unseated=Unseated(key=envelope.sit.seat.key[:32], why=refusal)))
        elif envelope.HasField("stand"):
            self._depart(caller, released_id(link.peer, envelope.stand))
        elif envelope.HasField("whereabouts"):
            self._say(caller, TableRequest(news=NodeNews(whereabouts=envelope.whereabouts)))
        elif envelope.HasField("chat"):
            self._hear_chat(envelope.chat, link.peer)
        self._changed()

    def _unlinked(self, link: Link) -> None:
        caller = self._callers.pop(link)
        if caller.session and caller.watching:
            caller.session.watchers.remove(link)
        elif caller.session:
            caller.session.unlinked(link)
        else:
            for person in list(caller.seats):
                self._depart(caller, person)
            self._changed()

    def _sit(self, caller: _Caller, sit: Sit) -> Text | None:
        node, wanted = caller.link.peer, sit.wanted if sit.HasField("wanted") else None
        request = TableRequest(number=1, person=released_id(node, sit.seat.key))
        if request.person in caller.seats:
            request.change.place.seat = sit.wanted
            return self._say(caller, request)
        try:
            name, partner = checked_name(sit.seat.name), sit.partner and checked_name(sit.partner).casefold()
        except Refusal as refusal:
            return refusal.text
        person = TablePerson(id=request.person, name=name, kind=sit.seat.kind, node=node, seat=wanted, ready=True)
        person.partner, person.owner = partner, not caller.seats
        request.arrival.CopyFrom(Arrival(person=person))
        if not (why := self._say(caller, request)):
            caller.seats[person.id] = Seat(key=sit.seat.key, nonce=sit.seat.nonce)
        return why

    def _depart(self, caller: _Caller, person: str) -> None:
        if caller.seats.pop(person, None):
            caller.seen_at = clock.now()
            self._say(caller, TableRequest(person=person, depart=True))

    def _say(self, caller: _Caller, request: TableRequest) -> Text | None:
        return self._machine.speak_for(caller.link.peer, request, clock.now())

    def _tell(self, caller: _Caller, state: TableState, final: Seating | None = None) -> None:
        for person_id, seat in list(caller.seats.items()):
            person = person_with(state, person_id)
            if person is None or person.left or not person.HasField("seat"):  # It knows of no bench.
                caller.link.send(Envelope(unseated=Unseated(key=seat.key, why=removed_by_host().text)))
                self._depart(caller, person_id)
        if (seating := final or self._seating(state)) != caller.told:
            caller.told = seating
            caller.link.send(Envelope(seating=seating))

    def _agree(self, caller: _Caller, state: TableState) -> None:
        call, node = state.call, caller.link.peer
        if node in call.members and not (caller.watching or call.charter or node in call.agreed):
            seats = {seat: caller.seats[one.id] for seat, one in by_seat(state).items() if one.id in caller.seats}
            if self._say(caller, TableRequest(number=1, agreement=Agreement(call=call.id, seats=seats))):
                caller.link.close(Refusal("The request for a seat is malformed.", Code.BAD_MESSAGE))

    def _seating(self, state: TableState) -> Seating:
        """Our own people have no seat keys until the match is called, so their voices stand in."""
        given = {person: seat for caller in self._callers.values() for person, seat in caller.seats.items()}
        seated, names = by_seat(state), {node.key: node.name for node in state.nodes}
        members = list(dict.fromkeys([state.keeper, *(person.node for person in seated.values())]))
        seating = Seating(members=[Member(key=key, name=names[key]) for key in members])
        for number in range(state.settings.seats):
            seat = seating.seats.add()
            if person := seated.get(number):
                seat.CopyFrom(given.get(person.id) or Seat(key=voice_of(person.id), nonce=bytes(limits.NONCE_SIZE)))
                seat.name, seat.kind, seat.member = person.name, person.kind, members.index(person.node)
        return seating
