"""Who plays a seat now. A node holds the keys of its guests' and bots' seats, so it can give one to somebody else."""

from __future__ import annotations

from typing import NamedTuple

from briscola.v1.transcript_pb2 import Handover, Signed
from briscola_node import limits
from briscola_node.match.charter import KINDS, CheckedCharter
from briscola_node.names import is_name
from briscola_node.signing import bare, parse, signed_by

_HANDOVER_BYTES = 256


class Player(NamedTuple):
    name: str
    kind: str


class Handovers:
    """The last handover of each seat. Each is signed with that seat's key, so no other node can rename a player."""

    def __init__(self, charter: CheckedCharter) -> None:
        self._charter = charter
        self._held: dict[int, tuple[Handover, Signed]] = {}

    @property
    def players(self) -> tuple[Player, ...]:
        """The present player of each seat."""
        seats = enumerate(self._charter.message.seats)
        latest = (self._held[number][0] if number in self._held else seat for number, seat in seats)
        return tuple(Player(one.name, one.kind) for one in latest)

    def count(self, seat: int) -> int:
        return self._held[seat][0].number if seat in self._held else 0

    def latest(self) -> list[Signed]:
        return [signed for _, (_, signed) in sorted(self._held.items())]

    def add(self, signed: Signed) -> bool:
        """True if it is new and good. The seat of a node's own player never changes hands."""
        charter, given = self._charter, parse(Handover, signed.payload, _HANDOVER_BYTES)
        if given is None or given.match_id != charter.match_id or given.seat >= charter.seats:
            return False
        if not self.count(given.seat) < given.number <= limits.HANDOVERS:
            return False
        if charter.message.seats[given.seat].kind == "player" or given.kind not in KINDS or not is_name(given.name):
            return False
        if not signed_by(charter.seat_keys[given.seat], "handover", signed):
            return False
        self._held[given.seat] = given, bare(signed)
        return True
