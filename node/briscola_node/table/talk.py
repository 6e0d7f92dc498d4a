"""A table's chat. Each line is signed by its speaker's node, so the keeper cannot change it."""

from __future__ import annotations

from collections import deque
from collections.abc import Set
from hashlib import sha256
from typing import NamedTuple

from briscola.v1.events_pb2 import Said
from briscola.v1.keeping_pb2 import ChatHistory, Listeners, StoredTable, TablePerson, TableState
from briscola.v1.table_pb2 import Chat
from briscola.v1.transcript_pb2 import Signed
from briscola_node import limits
from briscola_node.names import checked_chat, tidy
from briscola_node.signing import Signer, bare, parse, signed_by
from briscola_node.table.state import ID_CHARACTERS, MOST_PEOPLE


def voice_of(person: str) -> bytes:
    """What names the speaker in a signed line."""
    return sha256(b"briscola/1/person\0" + person.encode()).digest()


class _Line(NamedTuple):
    signed: Signed
    said: Said
    listeners: Listeners


class Talk:
    """Checks lines, and keeps the latest for those who were away. Nobody gets a line from before they first came."""

    def __init__(self, signer: Signer, stored: StoredTable) -> None:
        self._table_id, self._signer = stored.table_id, signer
        self._serials: dict[bytes, int] = {}  # Of each node's last line.
        self._allowances: dict[bytes, limits.Allowance] = {}  # By voice.
        self._lines: deque[_Line] = deque(maxlen=limits.CHAT_LINES)
        ours = Listeners(people=[person.id for person in stored.people])
        for number, line in enumerate(stored.chat.lines):
            listeners = stored.chat.listeners[number] if number < len(stored.chat.listeners) else ours
            self.hear(line, stored.state, None, listeners=listeners)

    def said_to(self, person: str) -> list[Said]:
        return [line.said for line in self._lines if person in line.listeners.people]

    def history(self, people: Set[str] | None = None) -> ChatHistory:
        """The lines that any of these people may hear, or else all."""
        lines = [line for line in self._lines if people is None or not people.isdisjoint(line.listeners.people)]
        return ChatHistory(lines=[line.signed for line in lines], listeners=[line.listeners for line in lines])

    def sign(self, person: str, text: str, serial: int) -> Signed:
        node = self._signer.key
        chat = Chat(table_id=self._table_id, node=node, seat=voice_of(person), text=checked_chat(text))
        chat.serial = max(serial, self._serials.get(node, 0) + 1)
        return self._signer.sign("chat", chat)

    def hear(
        self,
        signed: Signed,
        state: TableState,
        now: float | None,
        *,
        own: bool = False,
        listeners: Listeners | None = None,
    ) -> Said | None:
        """The line, if it is new and good. One from a history has `listeners`, and no `now` or limit on its rate."""
        chat = parse(Chat, signed.payload, limits.NOTE_BYTES)
        if chat is None or chat.table_id != self._table_id or chat.serial <= self._serials.get(chat.node, 0):
            return None
        speaker = _speaker_of(chat, state)
        if speaker is None or len(chat.text) > limits.CHAT_CHARACTERS or not signed_by(chat.node, "chat", signed):
            return None
        self._serials[chat.node] = chat.serial
        # Others get twice our own allowance, since the network bunches lines up.
        share = 1 if own else 2
        fresh = limits.Allowance(share * limits.CHAT_A_SECOND, share * limits.CHAT_BURST)
        if now is not None and not self._allowances.setdefault(chat.seat, fresh).spend(now):
            return None
        said = Said(name=speaker.name, person=speaker.id, text=tidy(chat.text))
        ids = listeners.people[:MOST_PEOPLE] if listeners else [one.id for one in state.people if not one.removed]
        kept = Listeners(people=[one for one in ids if len(one) <= ID_CHARACTERS])
        self._lines.append(_Line(bare(signed), said, kept))
        return said


def _speaker_of(chat: Chat, state: TableState) -> TablePerson | None:
    for person in state.people:
        known = person.node == chat.node and person.name and not person.removed
        if known and chat.seat == voice_of(person.id):
            return person
    return None
