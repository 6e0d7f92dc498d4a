"""The lobby at a node that has joined it or watches it."""

from __future__ import annotations

import asyncio
import contextlib

from briscola.v1.table_pb2 import Envelope, Hello, Seating, Sit, Start, Unseated
from briscola_node import limits
from briscola_node.match.charter import CheckedCharter, well_seated
from briscola_node.net.dial import dial_or_search
from briscola_node.net.link import Link, peers_refusal
from briscola_node.net.tls import NobodyListens
from briscola_node.refusal import Code, Refusal
from briscola_node.service.chair import Chair
from briscola_node.service.driver import begin_match
from briscola_node.service.parts import NodeParts
from briscola_node.service.seat_requests import SeatRequests
from briscola_node.service.session import Session
from briscola_node.service.stage import Stage

# How long we keep calling a host that has stopped answering, and how long we rest between calls.
RETURN_S, RETRY_S = 120.0, 0.5
# Refusals that time may mend. A host says ALREADY_SEATED until it has noticed that our old link is dead.
_PASSING = (Code.UNREACHABLE, Code.WRONG_NODE, Code.BUSY, Code.TOO_SLOW, Code.ALREADY_SEATED)


class JoinedLobby(Stage):
    """Asks the host for seats, and shows what the host says. It signs only a charter that equals what it showed.

    When the link to the host breaks, as it does when either laptop sleeps, it calls again and asks for the same seats.
    """

    def __init__(self, session: Session, parts: NodeParts, link: Link) -> None:
        self._session, self._parts, self._link = session, parts, link
        self._requests = SeatRequests(parts.signer.key)
        # For each request that the host has yet to answer: the seat wanted, and where the refusal or None goes.
        self._answers: dict[bytes, tuple[int | None, asyncio.Future[Refusal | None]]] = {}
        self._name = ""  # This node's, which is that of its first chair.
        self._missed_start = False  # Whether the table filled while our link was down.

    def admit(self, hello: Hello) -> None:
        raise Refusal("That table is no longer open.", Code.TABLE_CLOSED)

    def linked(self, link: Link) -> None:
        pass

    def unlinked(self, link: Link) -> None:
        if why := link.why or link.complaint:
            self._close(why)
        else:
            self._answer_all(_no_answer())
            self._session.spawn(self._come_back())

    def hear(self, link: Link, envelope: Envelope) -> None:
        try:
            match envelope.WhichOneof("kind"):
                case "seating":
                    self._hear_seating(envelope.seating)
                case "unseated":
                    self._hear_unseated(envelope.unseated)
                case "start":
                    self._hear_start(envelope.start)
        except Refusal as refusal:
            self._close(refusal)

    async def sit(self, chair: Chair, wanted: int | None, partner: str = "") -> None:
        if wanted is not None and wanted == chair.seat:
            return
        self._name = self._name or chair.name
        self._requests.add(chair.request(), wanted, partner)
        answer = asyncio.get_running_loop().create_future()
        self._answers[chair.key] = wanted, answer
        self._link.send(Envelope(sit=Sit(seat=chair.request(), wanted=wanted, partner=partner[:100], node=self._name)))
        self._link.send(Envelope(whereabouts=self._parts.location.whereabouts))
        await asyncio.wait([answer], timeout=limits.HANDSHAKE_S)
        if refusal := answer.result() if answer.done() else _no_answer():
            raise refusal

    def stand(self, chair: Chair) -> None:
        self._link.send(Envelope(stand=chair.key))

    def free(self, seat: int) -> None:
        chair = next((chair for chair in self._session.chairs if chair.seat == seat), None)
        if chair is None:
            raise Refusal("Only the host can remove another node's player.", Code.NOT_ALLOWED)
        self._session.leave(chair, Refusal("You were removed from the table.", Code.REMOVED))

    def _answer(self, key: bytes, refusal: Refusal | None) -> None:
        self._answers.pop(key)[1].set_result(refusal)

    def _answer_all(self, refusal: Refusal) -> None:
        for key in list(self._answers):
            self._answer(key, refusal)

    def _close(self, why: Refusal) -> None:
        self._answer_all(why)
        self._session.close(why)

    # What the host says.

    def _hear_seating(self, seating: Seating) -> None:
        if not well_seated(seating, self._session.settings.seats):
            raise Refusal("A message was malformed.", Code.BAD_MESSAGE)
        if not (self._session.watching or self._requests.accept(seating)):
            raise not_agreed()
        self._session.set_seating(seating)
        for number, seat in enumerate(seating.seats):
            if seat.key in self._answers and self._answers[seat.key][0] in (None, number):
                self._answer(seat.key, None)

    def _hear_unseated(self, unseated: Unseated) -> None:
        why = peers_refusal(unseated.why)
        if unseated.key in self._answers:
            self._answer(unseated.key, why)
        elif chair := next((chair for chair in self._session.chairs if chair.key == unseated.key), None):
            self._session.leave(chair, why)

    def _hear_start(self, start: Start) -> None:
        session, charter = self._session, CheckedCharter.read(start.charter)
        seating = Seating(members=charter.message.members, seats=charter.message.seats)
        if self._missed_start:
            self._hear_seating(seating)  # The host's last word in the lobby was lost with our link.
        agreed = (charter.message.table_id, charter.settings) == (session.table_id, session.settings)
        if session.watching:
            agreed &= self._link.peer in charter.member_keys
        else:
            ours = {seating.seats[seat].key for seat in charter.seats_of(charter.member_with(self._parts.signer.key))}
            agreed &= seating == session.seating and charter.member_keys[0] == self._link.peer
            agreed &= bool(ours) and ours <= {chair.key for chair in session.chairs}
        if not agreed:
            raise not_agreed()
        self._answer_all(Refusal("The table is full.", Code.TABLE_FULL))
        driver = begin_match(session, self._parts, charter, start.endorsements[: len(charter.members)])
        session.on_interruption(driver.end_here)

    # Coming back.

    async def _come_back(self) -> None:
        session = self._session
        try:
            link = self._link = await self._call_until_answered()
        except Refusal as refusal:
            self._close(refusal)
            return
        self._parts.tasks.spawn(session.carry(link))
        if self._missed_start:
            return
        chairs = [chair for chair in session.chairs if chair.key]
        for chair in chairs:
            chair.place_at(None)  # The host freed our seats when the link broke.
        for chair in chairs:
            try:
                if not chair.left:
                    await session.sit(chair, *self._requests.last_place(chair.key), or_any=True)
            except Refusal as refusal:
                if not link.open:
                    return  # We come back again, or have been told why not.
                session.leave(chair, refusal)

    async def _call_until_answered(self) -> Link:
        # The loop's clock stands still while the machine sleeps, so only time spent trying counts.
        loop = asyncio.get_running_loop()
        give_up_at = loop.time() + RETURN_S
        while True:
            await asyncio.sleep(RETRY_S)
            try:
                return await self._call_host()
            except NobodyListens:
                raise Refusal("The host left before the match began.", Code.TABLE_CLOSED) from None
            except Refusal as refusal:
                if refusal.code not in _PASSING or loop.time() > give_up_at:
                    raise

    async def _call_host(self) -> Link:
        self._missed_start = False
        try:
            return await self._dial(Hello.PURPOSE_WATCH if self._session.watching else Hello.PURPOSE_JOIN)
        except Refusal as refusal:
            if refusal.code is Code.ALREADY_SEATED:
                # The table may have filled before the host missed us. Then it waits for our signature.
                with contextlib.suppress(Refusal):
                    link = await self._dial(Hello.PURPOSE_RETURN)
                    self._missed_start = True
                    return link
            raise

    async def _dial(self, purpose: Hello.Purpose.ValueType) -> Link:
        session, parts = self._session, self._parts
        return (await dial_or_search(session.invite, purpose, parts.signer, parts.finder, expected=session.via)).link


def not_agreed() -> Refusal:
    return Refusal("The host's charter is not what was agreed in the lobby.", Code.NOT_AGREED)


def _no_answer() -> Refusal:
    return Refusal("The host did not answer.", Code.TOO_SLOW)
