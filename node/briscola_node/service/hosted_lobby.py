"""The lobby at the node that created the table."""

from __future__ import annotations

import asyncio

from briscola.v1.table_pb2 import Envelope, Hello, Sit, Unseated
from briscola_node import limits
from briscola_node.match.charter import CheckedCharter
from briscola_node.net.link import Link
from briscola_node.refusal import Code, Refusal
from briscola_node.service.chair import Chair
from briscola_node.service.driver import begin_match
from briscola_node.service.parts import NodeParts
from briscola_node.service.session import Session
from briscola_node.service.stage import Stage
from briscola_node.table.lobby import Lobby
from briscola_node.table.state import removed_by_host


class HostedLobby(Stage):
    """Gives out the seats, tells every joiner of each change, and begins the match when the last seat is taken."""

    def __init__(self, session: Session, parts: NodeParts) -> None:
        self._session, self._parts, self._key = session, parts, parts.signer.key
        self._lobby = Lobby(session.settings, self._key, session.host)
        self._requests: dict[bytes, limits.Allowance] = {}

    def start(self) -> None:
        self._session.set_seating(self._lobby.seating())
        self._session.advertise()

    def admit(self, hello: Hello) -> None:
        if hello.purpose != Hello.PURPOSE_JOIN:
            raise Refusal("That table is no longer open.", Code.TABLE_CLOSED)
        if hello.key == self._key or hello.key in self._session.links:
            raise Refusal(
                "A node with your identity is at that table already. Give this one another --home.", Code.ALREADY_SEATED
            )
        if len(self._session.links) >= limits.LOBBY_CALLERS:
            raise Refusal("That node has too many callers just now. Try again in a moment.", Code.BUSY)

    def linked(self, link: Link) -> None:
        self._session.spawn(self._expect_sitter(link))

    def unlinked(self, link: Link) -> None:
        self._lobby.stand(link.peer)
        self._session.forget_whereabouts(link.peer)
        self._requests.pop(link.peer, None)
        self._changed()

    def hear(self, link: Link, envelope: Envelope) -> None:
        # Every change goes to every joiner, who would leave a host that flooded them.
        requests = self._requests.setdefault(
            link.peer, limits.Allowance(limits.REQUESTS_A_SECOND, limits.REQUEST_BURST)
        )
        if not requests.spend(link.heard_at):
            why = Refusal(
                "Too many messages: the limit is {most} a second.", Code.TOO_FAST, most=limits.REQUESTS_A_SECOND
            )
            link.close(why)
        elif envelope.HasField("sit"):
            try:
                self._lobby.sit(link.peer, envelope.sit)
            except Refusal as refusal:
                link.send(Envelope(unseated=Unseated(key=envelope.sit.seat.key[:32], why=refusal.text)))
                return
        elif envelope.HasField("stand"):
            self._lobby.stand(link.peer, envelope.stand)
        self._changed(link)

    async def sit(self, chair: Chair, wanted: int | None, partner: str = "") -> None:
        self._lobby.sit(self._key, Sit(seat=chair.request(), wanted=wanted, partner=partner))
        self._changed()

    def stand(self, chair: Chair) -> None:
        self._lobby.stand(self._key, chair.key)
        self._changed()

    def free(self, seat: int) -> None:
        sitter, session = self._lobby.sitter(seat), self._session
        if sitter is None:
            raise Refusal("That seat is free already.", Code.NOT_FOUND)
        if sitter.node == self._key:
            session.leave(next(chair for chair in session.chairs if chair.key == sitter.seat.key), removed_by_host())
            return
        self._lobby.stand(sitter.node, sitter.seat.key)
        session.links.send(sitter.node, Envelope(unseated=Unseated(key=sitter.seat.key, why=removed_by_host().text)))
        if not self._lobby.holds_seat(sitter.node):
            session.keep_out([sitter.node])
        self._changed()

    def _changed(self, asker: Link | None = None) -> None:
        session, seating = self._session, self._lobby.seating()
        if seating == session.seating:
            return
        session.set_seating(seating)
        session.broadcast(Envelope(seating=seating))
        if asker:
            session.send_whereabouts(asker)
        if self._lobby.full:
            for node in session.links:
                if not self._lobby.holds_seat(node):
                    session.links.close(node, Refusal("The table is full.", Code.TABLE_FULL))
            begin_match(session, self._parts, CheckedCharter.read(self._lobby.charter(session.table_id)), ())

    async def _expect_sitter(self, link: Link) -> None:
        """A caller that takes no seat does not keep its link."""
        while link.open and not self._session.started:
            await asyncio.sleep(limits.SIT_S)
            if not self._lobby.holds_seat(link.peer):
                link.close(Refusal("You took no seat in time.", Code.TOO_SLOW))
