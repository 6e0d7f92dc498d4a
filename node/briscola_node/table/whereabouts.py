"""Where each node listens. A node signs its own addresses, so any other node can pass them on."""

from __future__ import annotations

from collections.abc import Collection
from ipaddress import ip_address

from briscola.v1.table_pb2 import Whereabouts
from briscola.v1.transcript_pb2 import Signed
from briscola_node import limits
from briscola_node.signing import bare, parse, signed_by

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


class AddressBook:
    """The newest whereabouts of each node of one table or match."""

    def __init__(self) -> None:
        self._entries: dict[bytes, tuple[Whereabouts, Signed]] = {}
        self._moves: dict[bytes, limits.Allowance] = {}

    def of(self, node: bytes) -> Whereabouts:
        """Empty if we have had none."""
        return self._entries[node][0] if node in self._entries else Whereabouts()

    def all_signed(self) -> list[Signed]:
        return [signed for _, signed in self._entries.values()]

    def hear(self, signed: Signed, nodes: Collection[bytes], now: float | None = None) -> bool:
        """True if they are new, good, and of one of these nodes. With no `now` there is no limit on their rate."""
        where = parse(Whereabouts, signed.payload, limits.NOTE_BYTES)
        if where is None or where.node not in nodes:
            return False
        if where.node in self._entries and where.serial <= self.of(where.node).serial:
            return False
        if len(where.addresses) > limits.ADDRESSES or not all(map(is_address, where.addresses)):
            return False
        if not signed_by(where.node, "whereabouts", signed):
            return False
        # A match passes each one on and journals it, so a member must not be able to make us flood the others.
        moves = self._moves.setdefault(where.node, limits.Allowance(_MOVES_A_SECOND, _MOVE_BURST))
        if now is not None and not moves.spend(now):
            return False
        self._entries[where.node] = where, bare(signed)
        return True

    def keep_only(self, nodes: Collection[bytes]) -> None:
        for gone in self._entries.keys() - set(nodes):
            del self._entries[gone], self._moves[gone]
