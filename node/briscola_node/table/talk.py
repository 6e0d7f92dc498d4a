"""A lasting table's one chat. Each line is signed by its speaker's node, so the keeper cannot change it."""

from __future__ import annotations

from collections import deque
from hashlib import sha256

from briscola.v1.events_pb2 import Said
from briscola.v1.keeping_pb2 import ChatHistory, TableState
from briscola.v1.table_pb2 import Chat
from briscola.v1.transcript_pb2 import Signed
from briscola_node import limits
from briscola_node.signing import Signer, bare
from briscola_node.table.gossip import Gossip


def voice_of(person: str) -> bytes:
    """What stands for a person where a message has room only for a seat's key."""
    return sha256(b"briscola/1/person\0" + person.encode()).digest()


class Talk:
    """Checks lines, and keeps the latest for whoever comes later."""

    def __init__(self, table_id: bytes, signer: Signer, stored: ChatHistory, state: TableState) -> None:
        self._gossip = Gossip(table_id, signer)
        self._lines: deque[tuple[Signed, Said]] = deque(maxlen=limits.CHAT_LINES)
        for line in stored.lines:
            self.hear(line, state, None)

    @property
    def said(self) -> list[Said]:
        return [said for _, said in self._lines]

    def history(self) -> ChatHistory:
        return ChatHistory(lines=[signed for signed, _ in self._lines])

    def sign(self, person: str, text: str, serial: int) -> Signed:
        return self._gossip.say(voice_of(person), text, serial)

    def hear(self, signed: Signed, state: TableState, now: float | None, *, own: bool = False) -> Said | None:
        """The line, if it is new and good. One from a history has no `now`, and no limit on its rate."""

        def speaker(chat: Chat) -> Said | None:
            for person in state.people:
                known = person.node == chat.node and person.kind != "watcher" and not person.removed
                if known and chat.seat == voice_of(person.id):
                    return Said(name=person.name, person=person.id)
            return None

        if said := self._gossip.hear_line(signed, speaker, now, own=own):
            self._lines.append((bare(signed), said))
        return said
