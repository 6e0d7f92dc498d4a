"""Who sits where at a table of one match. Only the table's creator keeps one; the others see its Seating."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from briscola.v1.game_pb2 import Settings
from briscola.v1.table_pb2 import Seating, Sit
from briscola.v1.transcript_pb2 import Charter, Member, Seat
from briscola_node.game.settings import rules_of
from briscola_node.limits import NONCE_SIZE
from briscola_node.match.charter import KINDS
from briscola_node.names import checked_name, unique_name
from briscola_node.refusal import Code, Refusal
from briscola_node.rules import Rules
from briscola_node.signing import KEY_SIZE
from briscola_node.versions import charter_version


class Wish(NamedTuple):
    name: str
    partner: str  # Whom that person wants as a partner, in folded case.


class Sitter(NamedTuple):
    node: bytes
    seat: Seat
    partner: str  # As in Wish.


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
                number = check_seat(self._settings.seats, self._taken(), request.wanted)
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
        if request.HasField("wanted"):
            number = check_seat(self._settings.seats, self._taken(), request.wanted)
        else:
            number = choose_seat(rules_of(self._settings), self._taken(), Wish(name, partner))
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

    def _taken(self) -> dict[int, Wish]:
        return {number: Wish(sitter.seat.name, sitter.partner) for number, sitter in self._sitters.items()}


def check_seat(seats: int, taken: Mapping[int, Wish], number: int) -> int:
    if number >= seats:
        raise Refusal("There is no such seat: this table has {seats}.", Code.NOT_FOUND, seats=seats)
    if number in taken:
        raise Refusal("{name} has that seat.", Code.SEAT_TAKEN, name=taken[number].name)
    return number


def choose_seat(rules: Rules, taken: Mapping[int, Wish], comer: Wish) -> int:
    """On the partner's side, whichever of the two came first; else a free seat that spoils nobody's wish."""
    if comer.partner and not rules.couples:
        raise Refusal("This table does not play in couples, so there are no partners.", Code.BAD_REQUEST)
    for number, sitter in taken.items():
        if comer.partner == sitter.name.casefold():
            if (free := next((seat for seat in rules.partners(number) if seat not in taken), None)) is None:
                raise Refusal("{name} has a partner already.", Code.SEAT_TAKEN, name=sitter.name)
            return free

    def cost(number: int) -> int:
        side = [taken[seat] for seat in rules.partners(number) if seat in taken]
        if any(sitter.partner == comer.name.casefold() for sitter in side):
            return -1
        return sum(bool(sitter.partner) + bool(comer.partner) for sitter in side)

    return min((number for number in range(rules.seats) if number not in taken), key=cost)
