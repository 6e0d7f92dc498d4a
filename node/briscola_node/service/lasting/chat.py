"""Carries a lasting table's chat between its nodes and our clients."""

from __future__ import annotations

import time

from briscola.v1.events_pb2 import Event
from briscola.v1.keeping_pb2 import ChatHistory
from briscola.v1.table_pb2 import Envelope
from briscola.v1.transcript_pb2 import Signed
from briscola_node import limits
from briscola_node.net import clock
from briscola_node.net.links import Links
from briscola_node.refusal import Code, Refusal
from briscola_node.service.lasting.audience import Audience
from briscola_node.service.lasting.place import Place
from briscola_node.table.machine import TableMachine
from briscola_node.table.talk import Talk


class TableChat:
    """A line goes to the keeper, which passes it on."""

    def __init__(self, talk: Talk, machine: TableMachine, links: Links, audience: Audience) -> None:
        self._talk, self._machine, self._links, self._audience = talk, machine, links, audience

    def history(self) -> ChatHistory:
        return self._talk.history()

    def retell(self, place: Place) -> None:
        for said in self._talk.said:
            place.show(Event(said=said))

    def say(self, place: Place, text: str) -> None:
        if place.person.kind == "watcher":
            raise Refusal("Watchers cannot chat.", Code.NOT_ALLOWED)
        if not self._take(self._talk.sign(place.id, text, time.time_ns()), None, clock.now(), own=True):
            raise Refusal("You are chatting too fast. Wait a moment.", Code.TOO_FAST)

    def hear(self, signed: Signed, source: bytes | None = None) -> None:
        self._take(signed, source, clock.now(), own=False)

    def hear_history(self, history: ChatHistory, source: bytes) -> None:
        for signed in history.lines[: limits.CHAT_LINES]:
            self._take(signed, source, None, own=False)

    def _take(self, signed: Signed, source: bytes | None, now: float | None, *, own: bool) -> bool:
        said = self._talk.hear(signed, self._machine.state, now, own=own)
        if said:
            self._audience.show(Event(said=said), scripts_too=now is not None)
            if own or self._machine.keeping:
                self._links.send_all(Envelope(chat=signed), but=source)
        return said is not None
