"""Whom a table lets in, and where each of their messages goes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from briscola.v1.table_link_pb2 import Keeping
from briscola.v1.table_pb2 import Envelope, Hello
from briscola_node import limits
from briscola_node.net import clock
from briscola_node.net.link import Link
from briscola_node.net.links import Links
from briscola_node.refusal import Code, Refusal
from briscola_node.service.tables.chat import TableChat
from briscola_node.service.tables.league import League
from briscola_node.service.tables.scorer import Scorer
from briscola_node.table.machine import TableMachine
from briscola_node.table.state import node_with, removed_by_host

_MESSAGES_A_MATCH = 32  # Bots play as fast as they can, so each match lets every node send this many more.


@dataclass(slots=True)
class _Caller:
    allowance: limits.Allowance
    known_at: float  # When the table's state last had it.


class Callers:
    """The `Listener` of a table's links. Each input to the machine is followed by a call of `changed`."""

    def __init__(
        self,
        machine: TableMachine,
        links: Links,
        chat: TableChat,
        scorer: Scorer,
        league: League,
        changed: Callable[[], None],
        refused: Callable[[bytes, Refusal], None],
    ) -> None:
        """`refused` gets a node that would not take our call, or closed a link and said why."""
        self._machine, self._links, self._chat, self._scorer, self._league = machine, links, chat, scorer, league
        self._changed, self._refused = changed, refused
        self._callers: dict[bytes, _Caller] = {}
        self._histories: set[Link] = set()  # The links that may still bring a history of the chat.

    def admit(self, hello: Hello) -> None:
        """Raise Refusal unless the caller may link to this table."""
        state = self._machine.state
        if hello.key in state.removed:
            raise removed_by_host()
        if hello.key == self._machine.node:
            raise Refusal(
                "A node with your identity is at that table already. Give this one another --home.", Code.ALREADY_SEATED
            )
        known = {node.key for node in state.nodes}
        crowded = hello.key not in known and sum(node not in known for node in self._links) >= limits.BENCH
        if crowded or not state.keeper:
            raise Refusal("That node has too many callers just now. Try again in a moment.", Code.BUSY)

    def linked(self, link: Link, *, invited: bool) -> None:
        allowance = limits.Allowance(limits.REQUESTS_A_SECOND, limits.REQUEST_BURST)
        self._callers.setdefault(link.peer, _Caller(allowance, clock.now()))
        self._histories.add(link)
        self._machine.link(link.peer, clock.now(), invited=invited)
        self._changed()
        link.send(Envelope(keeping=Keeping(history=self._chat.history_for(link.peer))))
        self._scorer.meet(link.peer)

    def unlinked(self, link: Link) -> None:
        self._histories.discard(link)
        if link.peer not in self._links:
            self._callers.pop(link.peer, None)
            self._scorer.forget(link.peer)
            self._machine.unlink(link.peer, clock.now())
        if link.why:
            self._refused(link.peer, link.why)
        self._changed()

    def refused_by(self, node: bytes, why: Refusal) -> None:
        self._refused(node, why)

    def hear(self, link: Link, envelope: Envelope) -> None:
        node, message = link.peer, envelope.keeping
        match message.WhichOneof("kind"):
            case "request" | "counted" if not self._callers[node].allowance.spend(link.heard_at):
                pass  # What its node needs, it asks for again.
            case "pulse" | "request" | "answer":
                self._tell_machine(node, message)
            case "history" if link in self._histories:
                self._histories.remove(link)
                self._chat.hear_history(message.history, node)
            case "counted" | "wanted" | "record":
                self._scorer.hear(node, message)
            case "summons" | "standings":
                self._league.hear(node, message)
            case None if envelope.HasField("chat"):
                self._chat.hear(envelope.chat, node)

    def note_new_call(self) -> None:
        self._links.allow_more(_MESSAGES_A_MATCH)
        for caller in self._callers.values():
            caller.allowance.earn(_MESSAGES_A_MATCH)

    def tick(self, now: float) -> None:
        """A keeper keeps no link to a node that has nobody at the table."""
        state = self._machine.state
        known = {node.key for node in state.nodes}
        for node, caller in self._callers.items():
            if self._machine.keeping and node in state.removed:
                self._links.close(node, removed_by_host())
            elif node in known or not self._machine.keeping:
                caller.known_at = now
            elif now - caller.known_at > limits.ANSWER_S:
                self._links.close(node, Refusal("You took no seat in time.", Code.TOO_SLOW))

    def _tell_machine(self, node: bytes, message: Keeping) -> None:
        was = node_with(self._machine.state, node)
        self._machine.receive(node, message, clock.now())
        self._changed()
        entry = node_with(self._machine.state, node)
        if entry and not entry.away and (was is None or was.away or message.request.HasField("arrival")):
            self._league.remind(node)
