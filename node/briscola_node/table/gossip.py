"""What travels beside the transcript, signed but no part of it: chat, and where each node listens."""

from __future__ import annotations

from collections.abc import Callable
from ipaddress import ip_address

from briscola.v1.events_pb2 import Said
from briscola.v1.table_pb2 import Chat, Seating, Whereabouts
from briscola.v1.transcript_pb2 import Charter, Signed
from briscola_node import limits
from briscola_node.names import checked_chat, tidy
from briscola_node.signing import Signer, bare, parse, signed_by

_MOVES_A_SECOND, _MOVE_BURST = 0.5, 20


def is_address(address: str) -> bool:
    """Whether it is a numeric HOST:PORT that one node could listen on."""
    host, _, port = address.rpartition(":")
    try:
        ip = ip_address(host[1:-1] if host.startswith("[") and host.endswith("]") else host)
    except ValueError:
        return False
    plain = address.isascii() and "%" not in host and host.startswith("[") == (ip.version == 6)
    return plain and port.isdigit() and 0 < int(port) < 65536 and not (ip.is_multicast or ip.is_unspecified)


class Gossip:
    """Each `hear_` method returns something only for what is new and good, which the caller then passes on."""

    def __init__(self, table_id: bytes, signer: Signer) -> None:
        self._table_id, self._signer = table_id, signer
        self.whereabouts: dict[bytes, tuple[Whereabouts, Signed]] = {}  # By node.
        self._serials: dict[bytes, int] = {}
        self._allowances: dict[bytes, limits.Allowance] = {}
        self._moves: dict[bytes, limits.Allowance] = {}

    def forget(self, node: bytes) -> None:
        """The node has left the lobby."""
        self.whereabouts.pop(node, None)
        self._moves.pop(node, None)

    def say(self, seat_key: bytes, text: str, serial: int) -> Signed:
        node = self._signer.key
        serial = max(serial, self._serials.get(node, 0) + 1)
        return self._signer.sign(
            "chat", Chat(table_id=self._table_id, node=node, seat=seat_key, serial=serial, text=checked_chat(text))
        )

    def hear_chat(self, signed: Signed, table: Charter | Seating, now: float, *, own: bool = False) -> Said | None:
        def speaker(chat: Chat) -> Said | None:
            names = {(member.key, b""): member.name for member in table.members}
            names |= {(table.members[seat.member].key, seat.key): seat.name for seat in table.seats if seat.key}
            return Said(name=names[chat.node, chat.seat]) if (chat.node, chat.seat) in names else None

        return self.hear_line(signed, speaker, now, own=own)

    def hear_line(
        self, signed: Signed, speaker: Callable[[Chat], Said | None], now: float | None, *, own: bool
    ) -> Said | None:
        """`speaker` says who a line is from, if that is anybody at the table. With no `now`, there is no limit."""
        chat = parse(Chat, signed.payload, limits.NOTE_BYTES)
        if chat is None or chat.table_id != self._table_id or chat.serial <= self._serials.get(chat.node, 0):
            return None
        said = speaker(chat)
        if said is None or len(chat.text) > limits.CHAT_CHARACTERS or not signed_by(chat.node, "chat", signed):
            return None
        self._serials[chat.node] = chat.serial
        # Others get twice our own allowance, since the network bunches lines up.
        share = 1 if own else 2
        fresh = limits.Allowance(share * limits.CHAT_A_SECOND, share * limits.CHAT_BURST)
        if now is not None and not self._allowances.setdefault(chat.seat or chat.node, fresh).spend(now):
            return None
        said.text = tidy(chat.text)
        return said

    def hear_whereabouts(self, signed: Signed, table: Charter | Seating, now: float | None) -> Whereabouts | None:
        """What comes from our own node or journal has no `now`, and no limit."""
        where = parse(Whereabouts, signed.payload, limits.NOTE_BYTES)
        if where is None or not any(member.key == where.node for member in table.members):
            return None
        if where.node in self.whereabouts and where.serial <= self.whereabouts[where.node][0].serial:
            return None
        if len(where.addresses) > limits.ADDRESSES or not all(map(is_address, where.addresses)):
            return None
        if not signed_by(where.node, "whereabouts", signed):
            return None
        # We pass each one on and journal it, so a member must not be able to make us flood the others.
        moves = self._moves.setdefault(where.node, limits.Allowance(_MOVES_A_SECOND, _MOVE_BURST))
        if now is not None and not moves.spend(now):
            return None
        self.whereabouts[where.node] = where, bare(signed)
        return where
