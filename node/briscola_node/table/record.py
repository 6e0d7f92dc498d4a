"""The record of a finished match. It states no result: whoever reads it derives one."""

from __future__ import annotations

from collections.abc import Callable

from briscola.v1.transcript_pb2 import Record, Signed
from briscola_node.deal.group import Group
from briscola_node.refusal import Code, Refusal
from briscola_node.table import limits
from briscola_node.table.book import Book
from briscola_node.table.ending import abandoned_ending, claimed_ending, proved_ending
from briscola_node.table.evidence import Evidence
from briscola_node.table.signing import Signer, parse, signed_by
from briscola_node.table.terms import Terms
from briscola_node.table.transcript import Offer, Step
from briscola_node.table.verdict import Verdict as Verdict

FORMAT = 1
_MAGIC = b"briscola record "
_HEADER = _MAGIC + b"%d\n" % FORMAT
_YEAR_9999_MS = 253_402_214_400_000
_GROUP = Group()


class BadRecord(Refusal):
    """The bytes are not a sound record."""

    code = Code.DAMAGED


class CutOffRecord(BadRecord):
    """The bytes are only the start of a record."""


class NewerRecord(BadRecord):
    """The record has a format that came after this program."""

    code = Code.NEEDS_UPDATE


def write_record(verdict: Verdict, keeper: Signer) -> bytes:
    transcript = verdict.evidence.transcript
    record = Record(
        keeper=keeper.key,
        ended_at_ms=verdict.ended_at_ms,
        charter=verdict.terms.payload,
        endorsements=[signed for _, signed in sorted(transcript.endorsements.items())],
        actions=transcript.actions(),
        notices=verdict.evidence.notices(),
        gave_up=verdict.gave_up,
        keeper_left=verdict.keeper_left,
    )
    return _HEADER + keeper.sign("record", record).SerializeToString()


def read_record(data: bytes, group: Group = _GROUP, on_step: Callable[[Step], None] = lambda step: None) -> Verdict:
    """Check every signature, move and shuffle. `on_step` sees each whole step on the way."""
    record = _unseal(data)
    try:
        terms = Terms.read(record.charter)
    except Refusal:
        raise BadRecord("The record is unsound: its charter is not valid.") from None
    book = Book(terms, group, [], on_step)
    transcript, evidence = book.transcript, book.evidence
    keeper = terms.member_with(record.keeper)
    if keeper is None or not all(map(transcript.endorse, record.endorsements)) or not transcript.step:
        raise BadRecord("The record is unsound: its charter is not signed by every member.")
    for signed in record.actions:
        if transcript.offer(signed) is not Offer.ACCEPTED:
            raise BadRecord(
                "The record is unsound: an action at step {step} is forged or illegal.", step=transcript.step
            )
    _weigh(record, evidence)
    # A keeper cannot hide a proof or a move that another seat's stop encloses.
    book.open_stops()
    ending = proved_ending(evidence)
    if ending is None and record.gave_up:
        ending = claimed_ending(evidence, None if record.keeper_left else keeper) or abandoned_ending(evidence)
    if ending is None:
        raise BadRecord("The record has no ending: it stops at step {step}.", step=transcript.step)
    return Verdict(evidence, ending, keeper, record.keeper_left, record.gave_up, record.ended_at_ms)


def _unseal(data: bytes) -> Record:
    if len(data) > limits.RECORD_BYTES:
        raise BadRecord("The file is larger than any record can be ({most} MB).", most=limits.RECORD_BYTES >> 20)
    if not data.startswith(_HEADER):
        version = data[len(_MAGIC) : len(_MAGIC) + 8].partition(b"\n")[0]
        if data.startswith(_MAGIC) and version.isdigit() and int(version) > FORMAT:
            raise NewerRecord(
                "The record has format {theirs}, and this Briscola reads format {ours}. Update Briscola.",
                theirs=int(version),
                ours=FORMAT,
            )
        if not _HEADER.startswith(data):
            raise BadRecord("The file is not a Briscola record.")
    body = data[len(_HEADER) :]
    if len(body) < _promised_size(body):
        raise CutOffRecord("The record is cut off.")
    sealed = parse(Signed, body, limits.RECORD_BYTES) or Signed()
    record = parse(Record, sealed.payload, limits.RECORD_BYTES) or Record()
    # Writing both back, without unknown fields, leaves no byte that is neither signed nor checked.
    sealed.DiscardUnknownFields()
    record.DiscardUnknownFields()
    exact = sealed.SerializeToString() == body and record.SerializeToString() == sealed.payload
    if not exact or record.ended_at_ms > _YEAR_9999_MS or not signed_by(record.keeper, "record", sealed):
        raise BadRecord("The record is damaged: it is not what its keeper signed.")
    return record


def _promised_size(body: bytes) -> int:
    """A Signed is a tag, the payload's length in base 128, the payload, and 66 bytes for the signature."""
    size = 0
    for place, byte in enumerate(body[1:6]):
        size |= (byte & 0x7F) << 7 * place
        if byte < 0x80:
            return 2 + place + size + 66
    return 66


def _weigh(record: Record, evidence: Evidence) -> None:
    sound = all(map(evidence.add_proof, record.notices.proofs)) and all(map(evidence.add_stop, record.notices.stops))
    for signed in record.notices.missing:
        if vote := evidence.read_vote(signed):
            evidence.add_vote(vote, signed)
    if not sound or len(evidence.current_votes()) != len(record.notices.missing):
        raise BadRecord("The record is unsound: one of its notices is forged or out of place.")
