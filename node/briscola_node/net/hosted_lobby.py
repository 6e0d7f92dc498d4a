"""The lobby at the node that created the table."""

from __future__ import annotations

import asyncio

from briscola.v1.table_pb2 import Envelope, Hello, Sit, Unseated
from briscola_node.net.chair import Chair
from briscola_node.net.driver import Driver
from briscola_node.net.link import Link
from briscola_node.net.session import Session
from briscola_node.refusal import Refusal
from briscola_node.table import limits
from briscola_node.table.lobby import Lobby
from briscola_node.table.terms import Terms

_REQUESTS_A_SECOND, _REQUEST_BURST = 10, 50


class HostedLobby:
    def __init__(self, session: Session) -> None:
        self._session, self._key = session, session.node.signer.key
        self._lobby = Lobby(session.settings, self._key, session.host)
        self._removed: set[bytes] = set()
        self._requests: dict[bytes, limits.Allowance] = {}
        session.seated(self._lobby.seating())
        session.hear_whereabouts(session.node.whereabouts)

    def admit(self, hello: Hello) -> None:
        if hello.purpose != Hello.PURPOSE_JOIN:
            raise Refusal("That table is no longer open.")
        if hello.key == self._key or hello.key in self._session.links:
            raise Refusal("A node with your identity is at that table already. Give this one another --home.")
        if hello.key in self._removed:
            raise Refusal("The host removed you from the table.")
        if len(self._session.links) >= limits.LOBBY_CALLERS:
            raise Refusal("That node has too many callers just now. Try again in a moment.")

    def linked(self, link: Link) -> None:
        self._session.chore(self._expect_sitter(link))

    def unlinked(self, link: Link) -> None:
        self._lobby.stand(link.peer)
        self._session.gossip.forget(link.peer)
        self._requests.pop(link.peer, None)
        self._changed()

    def hear(self, link: Link, envelope: Envelope) -> None:
        # Every change goes to every joiner, who would leave a host that flooded them.
        requests = self._requests.setdefault(link.peer, limits.Allowance(_REQUESTS_A_SECOND, _REQUEST_BURST))
        if not requests.spend(link.heard_at):
            link.close(Refusal("Too many messages: the limit is {most} a second.", most=_REQUESTS_A_SECOND))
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
            raise Refusal("That seat is free already.")
        why = Refusal("The host removed you from the table.")
        if sitter.node == self._key:
            session.leave(next(chair for chair in session.chairs if chair.key == sitter.seat.key), why)
            return
        self._lobby.stand(sitter.node, sitter.seat.key)
        session.send(sitter.node, Envelope(unseated=Unseated(key=sitter.seat.key, why=why.text)))
        if not self._lobby.holds_seat(sitter.node):
            self._removed.add(sitter.node)
            for link in session.links.get(sitter.node, ()):
                link.close(why)
        self._changed()

    def _changed(self, asker: Link | None = None) -> None:
        session, seating = self._session, self._lobby.seating()
        if seating == session.seating:
            return
        session.seated(seating)
        session.broadcast(Envelope(seating=seating))
        if asker:
            session.send_whereabouts(asker)
        if self._lobby.full:
            for node, both in session.links.items():
                if not self._lobby.holds_seat(node):
                    both[-1].close(Refusal("The table is full."))
            Driver.begin(session, Terms.read(self._lobby.charter(session.table_id)), ())

    async def _expect_sitter(self, link: Link) -> None:
        """A caller that takes no seat does not keep its link."""
        while link.open and self._session.stage is self:
            await asyncio.sleep(limits.SIT_S)
            if not self._lobby.holds_seat(link.peer):
                link.close(Refusal("You took no seat in time."))
