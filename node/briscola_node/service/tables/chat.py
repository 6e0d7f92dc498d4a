"""Carries a table's chat between its nodes and our clients."""

from __future__ import annotations

import time
from collections.abc import Collection

from briscola.v1.events_pb2 import Event
from briscola.v1.keeping_pb2 import ChatHistory
from briscola.v1.table_pb2 import Envelope
from briscola.v1.transcript_pb2 import Signed
from briscola_node import limits
from briscola_node.net import clock
from briscola_node.net.links import Links
from briscola_node.refusal import Code, Refusal
from briscola_node.service.tables.audience import Audience
from briscola_node.service.tables.visit import Visit
from briscola_node.table.outlook import Outlook
from briscola_node.table.talk import Talk


class TableChat:
    """A line goes to the keeper, which passes it on."""

    def __init__(self, talk: Talk, outlook: Outlook, links: Links, audience: Audience) -> None:
        self._talk, self._outlook, self._links, self._audience = talk, outlook, links, audience

    def history(self) -> ChatHistory:
        return self._talk.history()

    def history_for(self, node: bytes) -> ChatHistory:
        return self._talk.history({person.id for person in self._outlook.state.people if person.node == node})

    def retell(self, visit: Visit) -> None:
        for said in self._talk.said_to(visit.id):
            visit.show(Event(said=said))

    def say(self, visit: Visit, text: str) -> None:
        if not visit.person.name:
            raise Refusal("A television has no name, so it cannot chat.", Code.NOT_ALLOWED)
        if not self._take(self._talk.sign(visit.id, text, time.time_ns()), None, own=True):
            raise Refusal("You are chatting too fast. Wait a moment.", Code.TOO_FAST)

    def hear(self, signed: Signed, source: bytes | None = None) -> None:
        self._take(signed, source, own=False)

    def hear_history(self, history: ChatHistory, source: bytes) -> None:
        for signed, listeners in zip(history.lines[: limits.CHAT_LINES], history.listeners, strict=False):
            if said := self._talk.hear(signed, self._outlook.state, None, listeners=listeners):
                self._audience.show(Event(said=said), scripts_too=False, only=listeners.people)
                self._pass_on(signed, source, listeners.people)

    def _take(self, signed: Signed, source: bytes | None, *, own: bool) -> bool:
        state = self._outlook.state
        if said := self._talk.hear(signed, state, clock.now(), own=own):
            self._audience.show(Event(said=said))
            self._pass_on(signed, source, [person.id for person in state.people if not person.left])
        return said is not None

    def _pass_on(self, signed: Signed, source: bytes | None, listeners: Collection[str]) -> None:
        """A node that is linked, and has nobody at the table, hears nothing."""
        state = self._outlook.state
        if source is None or self._outlook.keeping:
            nodes = {state.keeper, *(person.node for person in state.people if person.id in listeners)}
            for node in nodes - {source}:
                self._links.send(node, Envelope(chat=signed))
