"""What a verified record means for the player who kept it."""

from __future__ import annotations

from datetime import UTC, datetime, timedelta
from pathlib import Path

from briscola.v1.game_pb2 import Side, Stakes
from briscola.v1.profile_pb2 import PastMatch, Settlement
from briscola_node.files import unreadable
from briscola_node.game.view import sides
from briscola_node.limits import RECORD_BYTES
from briscola_node.match.better import strength
from briscola_node.match.continuation import lost_seats
from briscola_node.match.record import BadRecord, CutOffRecord, NewerRecord, Verdict, read_record, unseal
from briscola_node.refusal import Code, Refusal
from briscola_node.store.accounts import Entry, Opponent, tied_seats
from briscola_node.store.rooms import payout

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# Far above any room's figures, and low enough that a lifetime's totals fit in 32 bits.
_LARGEST_FIGURE = 10_000


def read_record_file(path: Path) -> bytes:
    """Of a file that is too large to be a record, only enough to tell so."""
    try:
        with path.open("rb") as file:
            return file.read(RECORD_BYTES + 1)
    except OSError as error:
        raise unreadable(path, error) from error


def signature_fault(record: bytes) -> Code | None:
    """None if these are the bytes that a keeper signed. It checks that one signature and not the match, so it is quick.

    Otherwise DAMAGED; or NEEDS_UPDATE for a record of a later format, which we cannot check.
    """
    try:
        unseal(record)
    except BadRecord as fault:
        return fault.code
    return None


def load_record(path: Path) -> Verdict:
    """Verify a file. A refusal names it."""
    try:
        return read_record(read_record_file(path))
    except NewerRecord:
        raise Refusal(
            "The record {file} is from a newer version of Briscola.", Code.NEEDS_UPDATE, file=path.name
        ) from None
    except CutOffRecord:
        raise Refusal("The record {file} is cut off.", Code.DAMAGED, file=path.name) from None
    except BadRecord:
        raise Refusal("The record {file} is damaged, or is no record at all.", Code.DAMAGED, file=path.name) from None


def keeper_key(verdict: Verdict) -> bytes:
    return b"" if verdict.writer is None else verdict.charter.member_keys[verdict.writer]


def past_match(path: Path, verdict: Verdict) -> PastMatch:
    """The match as its keeper lived it. What it did to the level is the ledger's to add."""
    charter, ending = verdict.charter, verdict.ending
    # The node's bots and guests are not its player.
    seat = next(
        (seat for seat in charter.seats_of(verdict.writer) if charter.message.seats[seat].kind == "player"), None
    )
    match = PastMatch(
        match_id=charter.match_id.hex(),
        record=str(path),
        ended_at=f"{_EPOCH + timedelta(milliseconds=verdict.ended_at_ms):%Y-%m-%dT%H:%M:%SZ}",
        settings=charter.settings,
        names=[player.name for player in verdict.players],
        seat=seat,
        reason=ending.reason,
        winners=ending.winners,
        at_fault=ending.at_fault,
        rounds_won=ending.rounds_won,
        sides=sides(charter.rules),
        standings=[Side(seats=side) for side in ending.standings],
        points=verdict.evidence.transcript.state.game.points if ending.reason == "played" else (),
        points_so_far=() if ending.reason == "played" else verdict.evidence.transcript.state.game.points,
        resigned=ending.resigned,
        absent=ending.absent,
        totals=ending.totals,
    )
    if _went_on_without_keeper(verdict):
        del match.winners[:], match.standings[:]
    if seat is None:
        return match
    match.result = _result(verdict, seat)
    stakes = match.settings.stakes
    if match.settings.room and _payable(stakes, places=len(match.sides)):
        prize, points = (
            (stakes.stake, 0) if match.result in ("drawn", "void") else payout(stakes, ending.standings, seat)
        )
        match.settlement.CopyFrom(Settlement(chips=prize - stakes.stake, points=points))
    return match


def entry_for(path: Path, verdict: Verdict, key: bytes) -> Entry:
    if keeper_key(verdict) != key:
        raise Refusal("{file} is another player's record, so it is not counted.", Code.NOT_ALLOWED, file=path.name)
    match, charter = past_match(Path(path.name), verdict), verdict.charter
    opponents = [
        Opponent(
            key=b"" if other.kind == "bot" else charter.member_keys[charter.holders[number]],
            kind=other.kind,
            name=other.name,
            outplaced=_outplaced(match, number),
            tied=number in tied_seats(match),
        )
        for number, other in enumerate(verdict.players)
        if number not in charter.rules.side(match.seat)
    ]
    return Entry(verdict.ended_at_ms, match, opponents, verdict.provisional, strength(verdict))


def _went_on_without_keeper(verdict: Verdict) -> bool:
    """Whether the others chose to fill the keeper's seats. Then its record does not tell who won in the end."""
    ours = set(verdict.charter.seats_of(verdict.writer))
    return verdict.provisional and not ours.isdisjoint(lost_seats(verdict.evidence, verdict.ending))


def _result(verdict: Verdict, seat: int) -> str:
    ending = verdict.ending
    if ending.standings:
        return "won" if seat in ending.winners else "lost"
    if ending.reason == "drawn":
        return "drawn"
    # Nobody won. A side that resigned or left has still given up its stake.
    return "lost" if verdict.writer_left or set(verdict.charter.rules.side(seat)) & set(ending.at_fault) else "void"


def _outplaced(match: PastMatch, opponent: int) -> bool:
    """Whether we lost the match and still finished ahead of this seat. A side that forfeits comes last."""
    first_of_the_two = next((side for side in match.standings if {match.seat, opponent} & set(side.seats)), None)
    return match.result == "lost" and first_of_the_two is not None and opponent not in first_of_the_two.seats


def _payable(stakes: Stakes, places: int) -> bool:
    """Whether a charter's figures could be some room's, today or in another version.

    A match is paid by the figures in its charter. If they make no sense, it counts as friendly.
    """
    return (
        len(stakes.prizes) == len(stakes.points) == places
        and sum(stakes.prizes) == stakes.stake * places
        and max(*stakes.prizes, *stakes.points) <= _LARGEST_FIGURE
    )
