"""The records of interrupted matches: the parts of a match that is going on under a later charter.

They lie outside the records folder, so that the ledger does not count them. When the match ends they move into its
record. A part that nothing goes on from becomes the match's record itself.
"""

from __future__ import annotations

import contextlib
from collections.abc import Collection
from pathlib import Path

from briscola_node.files import write_whole
from briscola_node.match.charter import CheckedCharter
from briscola_node.match.continuation import follows
from briscola_node.match.record import read_record, write_record
from briscola_node.match.verdict import Verdict
from briscola_node.refusal import Refusal
from briscola_node.signing import Signer
from briscola_node.store.home import INTERRUPTED, SUFFIX, interrupted_path, record_path
from briscola_node.store.results import read_record_file


class Interrupted:
    """A home's interrupted parts. Every method reads or writes files."""

    def __init__(self, home: Path, signer: Signer) -> None:
        self._home, self._signer = home, signer

    def path(self, match_id: bytes) -> Path:
        return interrupted_path(self._home, match_id)

    def keep(self, verdict: Verdict) -> None:
        write_whole(self.path(verdict.charter.match_id), write_record(verdict, self._signer))

    def finish(self, verdict: Verdict) -> None:
        """Write the record of a whole match, with whatever parts we hold. One that has a record keeps it."""
        match_id, earlier = verdict.charter.match_id, self._before(verdict.charter)
        if not (path := record_path(self._home, match_id)).exists():
            write_whole(path, write_record(verdict, self._signer, [data for _, data in earlier]))
        # Oldest first, so that what a crash leaves is still found from the last.
        for part_id in (*(part_id for part_id, _ in earlier), match_id):
            with contextlib.suppress(OSError):
                self.path(part_id).unlink()

    def end_with(self, match_id: bytes) -> None:
        """Nothing goes on from this part, if we hold it, so it is the match's last."""
        if found := self._read(match_id):
            self.finish(found[0])

    def tidy(self, continued: Collection[bytes]) -> None:
        """End every match that a crash cut short between two charters. Unfinished ones go on from `continued`."""
        held = {}
        for path in self._home.glob(f"{INTERRUPTED}/*{SUFFIX}"):
            with contextlib.suppress(ValueError):  # The name is no match's id.
                if found := self._read(bytes.fromhex(path.stem)):
                    held[found[0].charter.match_id] = found[0]
        cited = {*continued, *(part.charter.message.continues.match_id for part in held.values())}
        for match_id in held.keys() - cited:
            self.finish(held[match_id])

    def _before(self, charter: CheckedCharter) -> list[tuple[bytes, bytes]]:
        """The ids and bytes of the parts that lead to a charter, oldest first, as far back as we hold sound ones."""
        parts: list[tuple[bytes, bytes]] = []
        while charter.carried and (found := self._read(charter.message.continues.match_id)):
            part, data = found
            if not follows(charter, part):
                break
            charter = part.charter
            parts.insert(0, (charter.match_id, data))
        return parts

    def _read(self, match_id: bytes) -> tuple[Verdict, bytes] | None:
        try:
            data = read_record_file(self.path(match_id))
            return read_record(data), data
        except Refusal:
            return None
