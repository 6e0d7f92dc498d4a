"""The records that another member's may still replace, and what a home can offer to other members in turn."""

from __future__ import annotations

import contextlib
import os
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from briscola.v1.transcript_pb2 import Charter, Record
from briscola_node.files import read_whole, write_whole
from briscola_node.match.better import improved
from briscola_node.match.charter import CheckedCharter
from briscola_node.match.record import HEADER_BYTES, may_be_provisional, read_record, unseal, write_record
from briscola_node.match.verdict import Verdict
from briscola_node.refusal import Refusal
from briscola_node.signing import Signer
from briscola_node.store.home import COMPARED, RECORDS, SUFFIX, interrupted_path, is_record_name, record_path
from briscola_node.store.results import read_record_file

DIGEST_SIZE = 16
_PLAIN_HEADER = b"briscola record 1\n"  # Such a record is not provisional, and encloses no other.
# A note has this line, the digest of our record, and then those of the records that could not improve it.
_NOTE_HEADER = b"briscola compared 1\n"
_MOST_COMPARED = 32


class Held(NamedTuple):
    """One of our records, or an earlier part that it encloses. Only our own signature has been checked."""

    data: bytes
    record: Record

    @property
    def members(self) -> frozenset[bytes]:
        return frozenset(member.key for member in Charter.FromString(self.record.charter).members)

    @property
    def no_evidence(self) -> bool:
        notices = self.record.notices
        return self.record.gave_up and not (notices.missing or notices.stops or notices.proofs)


def digest_of(record: bytes) -> bytes:
    return sha256(record).digest()[:DIGEST_SIZE]


class Provisional:
    """Every method reads or writes files."""

    def __init__(self, home: Path, signer: Signer) -> None:
        self._home, self._signer = home, signer
        self._enclosed: dict[bytes, tuple[bytes, int]] = {}  # By an earlier part's id: its record's id, and its place.

    def survey(self) -> dict[bytes, frozenset[bytes]]:
        """The members of each match whose record is provisional, oldest first. Of most records it reads one line."""
        found = []
        with contextlib.suppress(OSError), os.scandir(self._home / RECORDS) as files:
            for file in files:
                with contextlib.suppress(OSError, ValueError):  # It is unreadable, or its name is no match's id.
                    if is_record_name(file.name) and _first_line(file.path) != _PLAIN_HEADER:
                        match_id = bytes.fromhex(file.name.removesuffix(SUFFIX))
                        if (held := self.whole(match_id)) and held.record.provisional:
                            found.append((held.record.ended_at_ms, match_id, held.members))
        return {match_id: members for _, match_id, members in sorted(found)}

    def whole(self, match_id: bytes) -> Held | None:
        """The record of a match that ended under this charter. From now on `find` knows the parts in it."""
        if held := self._read(record_path(self._home, match_id)):
            with contextlib.suppress(Refusal):
                for place, part in enumerate(held.record.earlier):
                    self._enclosed[CheckedCharter.read(unseal(part).charter).match_id] = match_id, place
        return held

    def find(self, match_id: bytes) -> Held | None:
        """What we hold of one charter's ending, even if the match went on under another."""
        if held := self.whole(match_id) or self._read(interrupted_path(self._home, match_id)):
            return held
        if (within := self._enclosed.get(match_id)) and (held := self.whole(within[0])):
            with contextlib.suppress(Refusal, IndexError):
                return Held(part := held.record.earlier[within[1]], unseal(part))
        return None

    def may_improve(self, match_id: bytes, digest: bytes) -> bool:
        """Whether our record is provisional, and has not been compared with that one yet."""
        ours = self.whole(match_id)
        return ours is not None and ours.record.provisional and digest not in self._compared(match_id, ours)

    def improve(self, theirs: Verdict, digest: bytes) -> Verdict | None:
        """Replace our record if theirs is better, and give the new verdict. Only one call may run at a time."""
        match_id = theirs.charter.match_id
        ours = self.whole(match_id)
        if ours is None or not may_be_provisional(ours.data):
            return None
        verdict = read_record(ours.data)
        if (better := improved(verdict, theirs)) is None:
            compared = [*self._compared(match_id, ours), digest][-_MOST_COMPARED:]
            write_whole(self._note_path(match_id), _NOTE_HEADER + digest_of(ours.data) + b"".join(compared))
            return None
        write_whole(record_path(self._home, match_id), write_record(better, self._signer, ours.record.earlier))
        with contextlib.suppress(OSError):
            self._note_path(match_id).unlink()
        return replace(better, earlier=verdict.earlier)

    def _compared(self, match_id: bytes, ours: Held) -> list[bytes]:
        """A note that is lost, or is about another record of ours, costs only one more comparison."""
        try:
            note = read_whole(self._note_path(match_id))
        except OSError:
            return []
        start = _NOTE_HEADER + digest_of(ours.data)
        places = range(len(start), len(note), DIGEST_SIZE) if note.startswith(start) else ()
        return [note[place : place + DIGEST_SIZE] for place in places]

    def _note_path(self, match_id: bytes) -> Path:
        return self._home / COMPARED / match_id.hex()

    def _read(self, path: Path) -> Held | None:
        try:
            record = unseal(data := read_record_file(path))
        except Refusal:
            return None
        return Held(data, record) if record.keeper == self._signer.key else None


def _first_line(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123 - A Path for each name costs as much as the reading.
        return file.read(HEADER_BYTES)
