"""Who sits where before the match. Only the table's creator keeps one; the others see its Seating."""

from __future__ import annotations

from typing import NamedTuple

from briscola.v1.game_pb2 import Settings
from briscola.v1.table_pb2 import Seating, Sit
from briscola.v1.transcript_pb2 import Charter, Member, Seat
from briscola_node.limits import NONCE_SIZE
from briscola_node.match.charter import KINDS
from briscola_node.names import checked_name, unique_name
from briscola_node.refusal import Code, Refusal
from briscola_node.signing import KEY_SIZE
from briscola_node.versions import charter_version


class Sitter(NamedTuple):
    node: bytes
    seat: Seat
    partner: str  # Whom it wants opposite, in folded case.


class Lobby:
    """The seats of a table that is filling up, and the nodes that hold them. It ends by drawing up the charter."""

    def __init__(self, settings: Settings, creator: bytes, name: str) -> None:
        self._settings = settings
        self._creator = creator
        self._nodes = {creator: name}  # In order of arrival, which is the order of succession.
        self._sitters: dict[int, Sitter] = {}

    @property
    def full(self) -> bool:
        return len(self._sitters) == self._settings.seats

    def sitter(self, number: int) -> Sitter | None:
        return self._sitters.get(number)

    def holds_seat(self, node: bytes) -> bool:
        return any(sitter.node == node for sitter in self._sitters.values())

    def sit(self, node: bytes, request: Sit) -> None:
        """Seat somebody, or move them. Raises Refusal, and then changes nothing."""
        asked = request.seat
        old = next(
            (n for n, sitter in self._sitters.items() if (sitter.node, sitter.seat.key) == (node, asked.key)), None
        )
        if old is not None:
            if request.wanted != old:
                number = self._free(request.wanted)
                self._sitters[number] = self._sitters.pop(old)
            return
        keys = {*self._nodes, node, *(sitter.seat.key for sitter in self._sitters.values())}
        reused = asked.key in keys or any(sitter.seat.key == node for sitter in self._sitters.values())
        if reused or len(asked.key) != KEY_SIZE or len(asked.nonce) != NONCE_SIZE or asked.kind not in KINDS:
            raise Refusal("The request for a seat is malformed.", Code.BAD_MESSAGE)
        if self.full:
            raise Refusal("The table is full.", Code.TABLE_FULL)
        taken = [sitter.seat.name for sitter in self._sitters.values()]
        taken += [name for key, name in self._nodes.items() if key != node]
        name = unique_name(checked_name(asked.name), taken)
        partner = checked_name(request.partner).casefold() if request.partner else ""
        if partner and not self._settings.couples:
            raise Refusal("This table does not play in couples, so there are no partners.", Code.BAD_REQUEST)
        number = self._free(request.wanted) if request.HasField("wanted") else self._choose(name.casefold(), partner)
        if node not in self._nodes:
            self._nodes[node] = name if asked.kind == "player" else unique_name(checked_name(request.node), taken)
        self._sitters[number] = Sitter(
            node, Seat(name=name, key=asked.key, nonce=asked.nonce, kind=asked.kind), partner
        )

    def stand(self, node: bytes, key: bytes | None = None) -> None:
        """Free one of a node's seats, or all of them."""
        self._sitters = {
            number: sitter
            for number, sitter in self._sitters.items()
            if sitter.node != node or key not in (None, sitter.seat.key)
        }
        if node != self._creator and not self.holds_seat(node):
            self._nodes.pop(node, None)

    def seating(self) -> Seating:
        seating = Seating(members=[Member(key=key, name=name) for key, name in self._nodes.items()])
        for number in range(self._settings.seats):
            seat = seating.seats.add()
            if sitter := self._sitters.get(number):
                seat.CopyFrom(sitter.seat)
                seat.member = list(self._nodes).index(sitter.node)
        return seating

    def charter(self, table_id: bytes) -> bytes:
        seating = self.seating()
        return Charter(
            protocol_version=charter_version(self._settings.requires),
            table_id=table_id,
            settings=self._settings,
            members=seating.members,
            seats=seating.seats,
        ).SerializeToString()

    def _free(self, number: int) -> int:
        if number >= self._settings.seats:
            raise Refusal("There is no such seat: this table has {seats}.", Code.NOT_FOUND, seats=self._settings.seats)
        if number in self._sitters:
            raise Refusal("{name} has that seat.", Code.SEAT_TAKEN, name=self._sitters[number].seat.name)
        return number

    def _choose(self, name: str, partner: str) -> int:
        """Opposite the partner, whichever of the two came first; else a seat that spoils nobody's wish."""
        for number, sitter in self._sitters.items():
            if partner == sitter.seat.name.casefold():
                if number ^ 2 in self._sitters:
                    raise Refusal("{name} has a partner already.", Code.SEAT_TAKEN, name=sitter.seat.name)
                return number ^ 2

        def cost(number: int) -> int:
            opposite = self._sitters.get(number ^ 2)
            if opposite is None or not self._settings.couples:
                return 0
            return -1 if opposite.partner == name else bool(opposite.partner) + bool(partner)

        return min((number for number in range(self._settings.seats) if number not in self._sitters), key=cost)
