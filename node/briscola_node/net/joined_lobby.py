"""The lobby as a node that joined or watches it sees it. It signs no charter that differs from what it asked for."""

from __future__ import annotations

import asyncio

from briscola.v1.table_pb2 import Envelope, Hello, Seating, Sit, Start, Unseated
from briscola_node.net.chair import Chair
from briscola_node.net.driver import Driver
from briscola_node.net.link import Link, peers_refusal
from briscola_node.net.session import Session
from briscola_node.refusal import Refusal
from briscola_node.table import limits
from briscola_node.table.terms import Terms, well_seated


class JoinedLobby:
    def __init__(self, session: Session, link: Link) -> None:
        self._session, self._link = session, link
        self._asked: dict[bytes, tuple[bytes, str]] = {}  # The nonce and kind of every seat that we asked for, by key.
        self._answers: dict[bytes, tuple[int | None, asyncio.Future[Refusal | None]]] = {}
        self._name = ""

    def admit(self, hello: Hello) -> None:
        raise Refusal("That table is no longer open.")

    def linked(self, link: Link) -> None:
        pass

    def unlinked(self, link: Link) -> None:
        self._close(link.why or Refusal("The host left before the match began."))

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
        self._name = self._name or chair.saved.name
        self._asked[chair.key] = chair.nonce, chair.kind
        answer = asyncio.get_running_loop().create_future()
        self._answers[chair.key] = wanted, answer
        self._link.send(Envelope(sit=Sit(seat=chair.request(), wanted=wanted, partner=partner[:100], node=self._name)))
        self._link.send(Envelope(whereabouts=self._session.node.whereabouts))
        await asyncio.wait([answer], timeout=limits.HANDSHAKE_S)
        if refusal := answer.result() if answer.done() else Refusal("The host did not answer."):
            raise refusal

    def stand(self, chair: Chair) -> None:
        self._asked.pop(chair.key, None)
        self._link.send(Envelope(stand=chair.key))

    def free(self, seat: int) -> None:
        chair = next((chair for chair in self._session.chairs if chair.seat == seat), None)
        if chair is None:
            raise Refusal("Only the host can remove another node's player.")
        self._session.leave(chair, Refusal("You were removed from the table."))

    def _answer(self, key: bytes, refusal: Refusal | None) -> None:
        self._answers.pop(key)[1].set_result(refusal)

    def _close(self, why: Refusal) -> None:
        for key in list(self._answers):
            self._answer(key, why)
        self._session.close(why)

    def _hear_seating(self, seating: Seating) -> None:
        if not well_seated(seating, self._session.settings.seats):
            raise Refusal("A message was malformed.")
        self._session.seated(seating)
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
        session, terms = self._session, Terms.read(start.charter)
        charter, me = terms.charter, terms.member_with(session.node.signer.key)
        ours = [charter.seats[seat] for seat in terms.seats_of(me)]
        agreed = (charter.table_id, charter.settings) == (session.table_id, session.settings)
        if session.watching:
            agreed &= self._link.peer in terms.member_keys
        else:
            # Our own fresh nonce in the charter is what makes the match id new to us.
            agreed &= bool(ours) and all(self._asked.get(seat.key) == (seat.nonce, seat.kind) for seat in ours)
            agreed &= terms.member_keys[0] == self._link.peer
        if not agreed:
            raise Refusal("The host's charter is not what was agreed in the lobby.")
        for key in list(self._answers):
            self._answer(key, Refusal("The table is full."))
        Driver.begin(session, terms, start.endorsements[: len(terms.members)])
