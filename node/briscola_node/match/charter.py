"""The charter, which fixes the settings, members and seats of one match. Every member signs it."""

from __future__ import annotations

from dataclasses import dataclass
from hashlib import sha256

from briscola.v1.game_pb2 import Occupant, Settings
from briscola.v1.transcript_pb2 import Charter
from briscola_node import limits, versions
from briscola_node.game.needs import Carried
from briscola_node.game.settings import rules_of
from briscola_node.limits import NONCE_SIZE, TABLE_ID_SIZE
from briscola_node.names import is_name
from briscola_node.refusal import Code, Refusal
from briscola_node.rules import Rules
from briscola_node.signing import KEY_SIZE, parse

KINDS = ("player", "bot", "guest")
_MOST_A_ROUND = 4  # What a seat can gain or lose in a round of Chiamata.
_MOST_ROUNDS = 10_000  # Far more than any match lasts, even with many void rounds.


def occupants(table: Charter) -> list[Occupant]:
    return [
        Occupant(seat=number, name=seat.name, kind=seat.kind, node=table.members[seat.member].name)
        for number, seat in enumerate(table.seats)
        if seat.key
    ]


def well_seated(table: Charter, seats: int) -> bool:
    """Whether the members and the taken seats make sense."""
    taken = [seat for seat in table.seats if seat.key]
    keys = [member.key for member in table.members] + [seat.key for seat in taken]
    names = [member.name for member in table.members] + [seat.name for seat in taken]
    return (
        all(map(is_name, names))
        and len(table.seats) == seats
        and len(set(keys)) == len(keys)
        and all(len(key) == KEY_SIZE for key in keys)
        and all(len(seat.nonce) == NONCE_SIZE and seat.kind in KINDS for seat in taken)
        # Only member 0, which called the match, may have no seat.
        and {seat.member for seat in taken} | {0} == set(range(len(table.members)))
    )


def _well_continued(message: Charter, rules: Rules) -> bool:
    """Whether the charter names the feature exactly if it continues a match, and then has a score that is not final."""
    if not message.HasField("continues"):
        return versions.CONTINUED not in message.settings.requires
    cited, seats = message.continues, rules.seats
    if rules.chiamata:
        unfinished = cited.round <= rules.rounds and len(cited.totals) == seats and sum(cited.totals) == 0
        unfinished &= all(abs(total) <= _MOST_A_ROUND * cited.round for total in cited.totals)
    else:
        unfinished = not cited.totals and all(won < rules.rounds for won in cited.rounds_won)
    return (
        unfinished
        and versions.CONTINUED in message.settings.requires
        and not message.settings.room
        and len(cited.match_id) == len(cited.first_id) == sha256().digest_size
        and 0 < cited.parts < limits.PARTS
        and 0 < cited.round <= _MOST_ROUNDS
        and cited.hand < seats
        and len(cited.rounds_won) == seats
        and all(won < cited.round for won in cited.rounds_won)
        and 0 < len(cited.replaced) < seats
        and list(cited.replaced) == [seat for seat in range(seats) if seat in cited.replaced]
    )


@dataclass(frozen=True, slots=True)
class CheckedCharter:
    """A charter that has been read and found sound, with the things that are often asked of it."""

    payload: bytes  # The exact bytes that the members signed.
    message: Charter
    match_id: bytes
    rules: Rules
    turn_s: float
    grace_s: float
    names: tuple[str, ...]  # By seat, like `seat_keys` and `holders`.
    seat_keys: tuple[bytes, ...]
    holders: tuple[int, ...]  # The member that holds each seat.
    member_keys: tuple[bytes, ...]  # By member, like `member_names`.
    member_names: tuple[str, ...]

    @classmethod
    def read(cls, payload: bytes) -> CheckedCharter:
        """Raises Refusal if the charter is malformed, or needs something that this node lacks."""
        message = parse(Charter, payload, limits.CHARTER_BYTES) or Charter()
        versions.check_features(message.settings.requires)
        if message.protocol_version > versions.CHARTER_VERSION:
            raise Refusal("That table's charter comes from a newer Briscola. Update this one.", Code.NEEDS_UPDATE)
        if (
            not versions.charter_version_fits(message.protocol_version, message.settings.requires)
            or len(message.table_id) != TABLE_ID_SIZE
            or not well_seated(message, message.settings.seats)
            or not all(seat.key for seat in message.seats)
            or not _well_continued(message, rules_of(message.settings))
        ):
            raise Refusal("The table's charter is malformed.", Code.BAD_MESSAGE)
        return cls(
            payload,
            message,
            sha256(b"briscola/1/match\0" + payload).digest(),
            rules_of(message.settings),
            message.settings.turn_time_ms / 1000,
            message.settings.grace_ms / 1000,
            tuple(seat.name for seat in message.seats),
            tuple(seat.key for seat in message.seats),
            tuple(seat.member for seat in message.seats),
            tuple(member.key for member in message.members),
            tuple(member.name for member in message.members),
        )

    @property
    def settings(self) -> Settings:
        return self.message.settings

    @property
    def is_older(self) -> bool:
        """Whether an earlier release drew it up. Only a stored match has such a charter."""
        return self.message.protocol_version < versions.CHARTER_VERSION

    @property
    def carried(self) -> Carried | None:
        """The score that the match begins with, if it goes on from an earlier part."""
        if not self.message.HasField("continues"):
            return None
        cited = self.message.continues
        hand = cited.hand if cited.HasField("hand") else None
        return Carried(cited.round, hand, tuple(cited.rounds_won), tuple(cited.totals))

    @property
    def first_id(self) -> bytes:
        """The id of the match's first part, which for most matches is the only one."""
        return self.message.continues.first_id or self.match_id

    @property
    def seats(self) -> int:
        return len(self.holders)

    @property
    def members(self) -> range:
        return range(len(self.member_keys))

    @property
    def tie_breaker(self) -> int:
        """The member without a seat, whose vote breaks a tie, or -1 if there is none. Only member 0 can lack a seat."""
        return -1 if 0 in self.holders else 0

    def member_with(self, key: bytes) -> int | None:
        return self.member_keys.index(key) if key in self.member_keys else None

    def seats_of(self, member: int | None) -> tuple[int, ...]:
        return tuple(seat for seat, holder in enumerate(self.holders) if holder == member)

    def nonce_of(self, seat: int) -> bytes:
        return self.message.seats[seat].nonce
