"""The record of a finished match. It states no result: whoever reads it derives one.

Each member writes and signs its own record. The stored format calls that writer its `keeper`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from briscola.v1.journal_pb2 import Entry
from briscola.v1.transcript_pb2 import Record, Signed
from briscola_node import limits
from briscola_node.deal.group import Group
from briscola_node.match.charter import CheckedCharter
from briscola_node.match.continuation import follows
from briscola_node.match.ending import proved_ending, unproved_ending
from briscola_node.match.evidence import Evidence
from briscola_node.match.log import MatchLog
from briscola_node.match.transcript import Offer, Step
from briscola_node.match.verdict import Verdict as Verdict
from briscola_node.refusal import Code, Refusal
from briscola_node.rules import CARDS
from briscola_node.signing import KEY_SIZE, Signer, parse, verifies

FORMAT = 3  # A record has the lowest format that holds all of it. See `_header`.
_MAGIC = b"briscola record "
_HEADERS = [_MAGIC + b"%d\n" % version for version in range(1, FORMAT + 1)]
HEADER_BYTES = len(_HEADERS[0])
_YEAR_9999_MS = 253_402_214_400_000
_GROUP = Group(CARDS)
_HAS_LENGTH = 2  # Protobuf's wire type for bytes and messages.
_SIGNATURE_FIELD_BYTES = 66
_SMALLEST_ACTION_BYTES = 100  # Its signature and the match id alone take that.
_MOST_OTHER_BYTES = 256 * 1024  # The charter, its signatures, the notices and the pauses.


class BadRecord(Refusal):
    """The bytes are not a sound record."""

    code = Code.DAMAGED


class CutOffRecord(BadRecord):
    """The bytes are only the start of a record."""


class NewerRecord(BadRecord):
    """The record has a format that came after this program."""

    code = Code.NEEDS_UPDATE


def write_record(verdict: Verdict, signer: Signer, earlier: Sequence[bytes] = ()) -> bytes:
    """`earlier` has the records of a continued match's earlier parts, oldest first, each written without its own."""
    transcript = verdict.evidence.transcript
    record = Record(
        keeper=signer.key,
        ended_at_ms=verdict.ended_at_ms,
        charter=verdict.charter.payload,
        endorsements=[signed for _, signed in sorted(transcript.endorsements.items())],
        actions=transcript.actions(),
        notices=verdict.evidence.notices(),
        gave_up=verdict.gave_up,
        keeper_left=verdict.writer_left,
        pauses=[held.signed for pause in verdict.evidence.pauses.taken() for held in pause],
        earlier=earlier,
        provisional=verdict.provisional,
        keeper_was_away=verdict.was_away,
        handovers=verdict.evidence.handovers.latest(),
    )
    return _header(record) + signer.sign("record", record).SerializeToString()


def read_record(data: bytes, group: Group = _GROUP, on_step: Callable[[Step], None] = lambda step: None) -> Verdict:
    """Check every signature, move and shuffle, in earlier parts too. `on_step` sees each whole step of the last."""
    record = unseal(data)
    parts = [_read_part(record, group, on_step)]
    for enclosed in reversed(record.earlier):
        before = unseal(enclosed)
        if before.earlier or not follows(parts[0].charter, part := _read_part(before, group, lambda step: None)):
            raise BadRecord("The record is unsound: it does not go on from the earlier part that it encloses.")
        parts.insert(0, part)
    return replace(parts[-1], earlier=tuple(parts[:-1]))


def as_entries(data: bytes) -> list[Entry]:
    """What a record holds, as a journal holds it.

    A node that resumes a match after its end reads these too, so that a journal which has lost its last entries cannot
    bring it to another ending than the one in its record.
    """
    record = unseal(data)
    return [
        *(Entry(endorsement=signed) for signed in record.endorsements),
        *(Entry(action=signed) for signed in record.actions),
        *(Entry(proof=proof) for proof in record.notices.proofs),
        *(Entry(stop=signed) for signed in record.notices.stops),
    ]


def _read_part(record: Record, group: Group, on_step: Callable[[Step], None]) -> Verdict:
    try:
        charter = CheckedCharter.read(record.charter)
    except Refusal as refusal:
        if refusal.code is Code.NEEDS_UPDATE:
            raise NewerRecord("The record is of a match that needs a newer Briscola. Update Briscola.") from None
        raise BadRecord("The record is unsound: its charter is not valid.") from None
    log = MatchLog(charter, group, lambda effect: None, on_step)
    transcript, evidence = log.transcript, log.evidence
    writer = charter.member_with(record.keeper)
    if writer is None or not all(map(transcript.endorse, record.endorsements)) or not transcript.step:
        raise BadRecord("The record is unsound: its charter is not signed by every member.")
    for signed in record.actions:
        if transcript.offer(signed) is not Offer.ACCEPTED:
            raise BadRecord(
                "The record is unsound: an action at step {step} is forged or illegal.", step=transcript.step
            )
    _weigh(record, evidence)
    # The writer cannot hide a proof or a move that another seat's stop encloses.
    log.open_stops()
    ending = proved_ending(evidence)
    gave_up = ending is None and record.gave_up
    if gave_up:
        ending = unproved_ending(evidence, None if record.keeper_left or record.provisional else writer)
    if ending is None:
        raise BadRecord("The record has no ending: it stops at step {step}.", step=transcript.step)
    provisional, was_away = gave_up and record.provisional, record.keeper_was_away
    return Verdict(evidence, ending, writer, record.keeper_left, gave_up, record.ended_at_ms, provisional, was_away)


def unseal(data: bytes) -> Record:
    """Check only that the bytes are what the record's writer signed."""
    if len(data) > limits.RECORD_BYTES:
        raise BadRecord("The file is larger than any record can be ({most} MB).", most=limits.RECORD_BYTES >> 20)
    _check_header(data)
    body = memoryview(data)[len(_HEADERS[0]) :]
    _, start, end = next(_fields(body), (0, 0, 0))
    if len(body) < end + _SIGNATURE_FIELD_BYTES:
        raise CutOffRecord("The record is cut off.")
    damaged = BadRecord("The record is damaged: it is not what its writer signed.")
    if len(body) > end + _SIGNATURE_FIELD_BYTES or not _fit_to_parse(body[start:end]):
        raise damaged
    payload = bytes(body[start:end])
    signature = bytes(body[end + 2 :])
    # We write the outer message and the record again, and compare the bytes. So no unknown field can hide in either.
    if Signed(payload=payload, signature=signature).SerializeToString() != body:
        raise damaged
    writer = (parse(Record, payload[: 2 + KEY_SIZE], limits.NOTE_BYTES) or Record()).keeper
    record = parse(Record, payload, limits.RECORD_BYTES) if verifies(writer, "record", payload, signature) else None
    if record is None:
        raise damaged
    record.DiscardUnknownFields()
    if record.SerializeToString() != payload or record.ended_at_ms > _YEAR_9999_MS:
        raise damaged
    if not data.startswith(_header(record)) or len(record.earlier) >= limits.PARTS:
        raise damaged
    return record


def may_be_provisional(start: bytes) -> bool:
    """Whether a record that starts with these bytes can be provisional. It takes no more than HEADER_BYTES."""
    return start.startswith(_HEADERS[2])


def _header(record: Record) -> bytes:
    if record.provisional or record.keeper_was_away or record.handovers:
        return _HEADERS[2]
    return _HEADERS[bool(record.pauses or record.earlier)]


def _check_header(data: bytes) -> None:
    version = data[len(_MAGIC) : len(_MAGIC) + 8].partition(b"\n")[0]
    if data.startswith(_MAGIC) and version.isdigit() and int(version) > FORMAT:
        raise NewerRecord(
            "The record has format {theirs}, and this Briscola reads format {ours}. Update Briscola.",
            theirs=int(version),
            ours=FORMAT,
        )
    if not any(header.startswith(data[: len(header)]) for header in _HEADERS):
        raise BadRecord("The file is not a Briscola record.")


def _fit_to_parse(payload: memoryview) -> bool:
    """Whether parsing is safe. An empty message takes two bytes in a file and sixty in memory, so we allow few."""
    other_bytes = 0
    for number, start, end in _fields(payload):
        if (
            number not in (Record.ACTIONS_FIELD_NUMBER, Record.EARLIER_FIELD_NUMBER)
            or end - start < _SMALLEST_ACTION_BYTES
        ):
            other_bytes += 2 + end - start
            if other_bytes > _MOST_OTHER_BYTES:
                return False
    return True


def _fields(message: memoryview) -> Iterator[tuple[int, int, int]]:
    """The number, start and end of each field, without parsing any. The last may reach past the message's end."""
    place = 0

    def number() -> int:
        nonlocal place
        value = 0
        for shift, byte in enumerate(message[place : place + 10]):
            value, place = value | (byte & 0x7F) << 7 * shift, place + 1
            if byte < 0x80:
                break
        return value

    while place < len(message):
        field, kind = divmod(number(), 8)
        # A field is a number or has a length. A record uses no other kind.
        value = number()
        start = place
        place += value if kind == _HAS_LENGTH else 0
        yield field, start, place


def _weigh(record: Record, evidence: Evidence) -> None:
    """Add the record's notices to the evidence. Raises BadRecord unless every one of them counts."""
    sound = all(map(evidence.add_proof, record.notices.proofs)) and all(map(evidence.add_stop, record.notices.stops))
    for signed in record.notices.missing:
        if vote := evidence.read_vote(signed):
            evidence.add_vote(vote, signed)
    sound &= all(map(evidence.pauses.add, record.pauses))
    sound &= sum(map(len, evidence.pauses.taken())) == len(record.pauses)  # Each was signed by every seat.
    sound &= all(map(evidence.handovers.add, record.handovers))
    if not sound or len(evidence.current_votes()) != len(record.notices.missing):
        raise BadRecord("The record is unsound: one of its notices is forged or out of place.")
