"""The settings of a table, and the charter that fixes them for a match."""

from __future__ import annotations

from dataclasses import dataclass
from hashlib import sha256

from briscola.v1.game_pb2 import Occupant, Settings
from briscola.v1.table_pb2 import Seating
from briscola.v1.transcript_pb2 import Charter
from briscola_node.refusal import Code, Refusal
from briscola_node.rules import Rules
from briscola_node.table import limits
from briscola_node.table.names import checked_name
from briscola_node.table.signing import KEY_SIZE, parse

KINDS = ("player", "bot", "guest")
NONCE_SIZE = 16
TABLE_ID_SIZE = 16
HOUR_MS = 3_600_000


def with_defaults(wanted: Settings) -> Settings:
    settings = Settings(seats=4 if wanted.couples else 2, rounds=1, rules="spanish")
    settings.turn_time_ms, settings.grace_ms = 60_000, 120_000
    settings.MergeFrom(wanted)
    return settings


def rules_of(settings: Settings) -> Rules:
    """Raises Refusal unless a match can be played on these settings."""
    rules = Rules(settings.seats, settings.couples, settings.rounds, settings.rules)
    if settings.turn_time_ms and not 100 <= settings.turn_time_ms <= HOUR_MS:
        raise Refusal("The turn time is 0 for no clock, or 0.1 to 3600 seconds.", Code.BAD_SETTINGS)
    if not 1000 <= settings.grace_ms <= HOUR_MS:
        raise Refusal("The grace time is 1 to 3600 seconds.", Code.BAD_SETTINGS)
    if settings.room and not (settings.room.isalpha() and len(settings.room) <= limits.NAME_CHARACTERS):
        raise Refusal("A room's name is one word.", Code.BAD_SETTINGS)
    return rules


def occupants(table: Charter | Seating) -> list[Occupant]:
    return [
        Occupant(seat=number, name=seat.name, kind=seat.kind, node=table.members[seat.member].name)
        for number, seat in enumerate(table.seats)
        if seat.key
    ]


def well_seated(table: Charter | Seating, seats: int) -> bool:
    """Whether the members and the taken seats make sense."""
    taken = [seat for seat in table.seats if seat.key]
    keys = [member.key for member in table.members] + [seat.key for seat in taken]
    names = [member.name for member in table.members] + [seat.name for seat in taken]
    try:
        tidy = all(checked_name(name) == name for name in names)
    except Refusal:
        return False
    return (
        tidy
        and len(table.seats) == seats
        and len(set(keys)) == len(keys)
        and all(len(key) == KEY_SIZE for key in keys)
        and all(len(seat.nonce) == NONCE_SIZE and seat.kind in KINDS for seat in taken)
        # Only the creator may be a member without a seat.
        and {seat.member for seat in taken} | {0} == set(range(len(table.members)))
    )


@dataclass(frozen=True, slots=True)
class Terms:
    """A charter, read and checked."""

    payload: bytes
    charter: Charter
    match_id: bytes
    rules: Rules
    turn_s: float
    grace_s: float
    names: tuple[str, ...]  # By seat, as are the next two.
    seat_keys: tuple[bytes, ...]
    holders: tuple[int, ...]
    member_keys: tuple[bytes, ...]

    @classmethod
    def read(cls, payload: bytes) -> Terms:
        charter = parse(Charter, payload, limits.CHARTER_BYTES)
        if charter is not None and charter.protocol_version != limits.PROTOCOL_VERSION:
            raise other_version(charter.protocol_version)
        if (
            charter is None
            or len(charter.table_id) != TABLE_ID_SIZE
            or not well_seated(charter, charter.settings.seats)
            or not all(seat.key for seat in charter.seats)
        ):
            raise Refusal("The table's charter is malformed.", Code.BAD_MESSAGE)
        return cls(
            payload,
            charter,
            sha256(b"briscola/1/match\0" + payload).digest(),
            rules_of(charter.settings),
            charter.settings.turn_time_ms / 1000,
            charter.settings.grace_ms / 1000,
            tuple(seat.name for seat in charter.seats),
            tuple(seat.key for seat in charter.seats),
            tuple(seat.member for seat in charter.seats),
            tuple(member.key for member in charter.members),
        )

    @property
    def members(self) -> range:
        return range(len(self.member_keys))

    def member_with(self, key: bytes) -> int | None:
        return self.member_keys.index(key) if key in self.member_keys else None

    def seats_of(self, member: int | None) -> tuple[int, ...]:
        return tuple(seat for seat, holder in enumerate(self.holders) if holder == member)


def other_version(theirs: int) -> Refusal:
    return Refusal(
        "One node speaks protocol version {theirs} and the other version {ours}. Update the older Briscola.",
        Code.NEEDS_UPDATE,
        theirs=theirs,
        ours=limits.PROTOCOL_VERSION,
    )
