"""What a joiner has asked of a lobby's host, so that it can tell when the host gives it something else."""

from __future__ import annotations

from dataclasses import dataclass, field

from briscola.v1.table_pb2 import Seating
from briscola.v1.transcript_pb2 import Seat
from briscola_node.names import is_numbered


@dataclass(slots=True)
class _Request:
    seat: Seat
    partner: str
    numbers: set[int] = field(default_factory=set)  # The seats that it has asked for, or been given when any would do.
    any_will_do: bool = False
    held: int | None = None  # The seat that it had last.


class SeatRequests:
    """This node's requests for seats in one lobby, by the key of each seat."""

    def __init__(self, node: bytes) -> None:
        self._node = node
        self._requests: dict[bytes, _Request] = {}

    def add(self, seat: Seat, wanted: int | None, partner: str) -> None:
        request = self._requests.setdefault(seat.key, _Request(seat, partner))
        if wanted is None:
            request.any_will_do = True
        else:
            request.numbers.add(wanted)

    def last_place(self, key: bytes) -> tuple[int | None, str]:
        """The seat that was last held with this key, and the partner that was wished for."""
        request = self._requests[key]
        return request.held, request.partner

    def accept(self, seating: Seating) -> bool:
        """Whether every seat that the seating gives to this node is one that we asked for, under the name we gave."""
        for number, seat in enumerate(seating.seats):
            ours = bool(seat.key) and seating.members[seat.member].key == self._node
            request = self._requests.get(seat.key)
            if request is None and not ours:
                continue
            if request is None or not ours or not _is_as_asked(seat, request.seat):
                return False
            if number not in request.numbers and not request.any_will_do:
                return False
            if number != request.held:
                request.any_will_do = False
            request.numbers.add(number)
            request.held = number
        return True


def _is_as_asked(given: Seat, asked: Seat) -> bool:
    # Our own fresh nonce in the charter is what makes the match's id new to us.
    return (given.nonce, given.kind) == (asked.nonce, asked.kind) and is_numbered(given.name, asked.name)
