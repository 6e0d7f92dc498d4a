"""All that a node holds of a match. Whatever is added is checked first, and then saved in the journal."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from briscola.v1.journal_pb2 import Entry
from briscola.v1.transcript_pb2 import Notices, Proof, Signed, Stop
from briscola_node import limits
from briscola_node.deal.group import Group
from briscola_node.match.charter import CheckedCharter
from briscola_node.match.effects import Emit, Save
from briscola_node.match.evidence import Evidence
from briscola_node.match.state import State
from briscola_node.match.transcript import Offer, Step, Transcript
from briscola_node.signing import bare, parse


class MatchLog:
    """Everything is added to the transcript and the evidence through this class, so that the journal misses nothing."""

    def __init__(self, charter: CheckedCharter, group: Group, emit: Emit, on_step: Callable[[Step], None]) -> None:
        self.charter, self._emit = charter, emit
        self.transcript = Transcript(State.opening(charter, group), self._save_action, on_step)
        self.evidence = Evidence(self.transcript)
        self._saving = True
        self._opened = self.evidence.edition

    @contextmanager
    def reading_back(self) -> Iterator[None]:
        """What is added in this block comes from the journal, and so is not saved again."""
        self._saving = False
        try:
            yield
        finally:
            self._saving = True

    def add_endorsement(self, signed: Signed, durable: bool) -> bool:
        if new := self.transcript.endorse(signed):
            self._save(Entry(endorsement=bare(signed)), durable)
        return new

    def add_action(self, signed: Signed, *, own: bool = False, forwarding: bool = False) -> Offer | Proof:
        offer = self.transcript.offer(signed, own=own, forwarding=forwarding and not self.evidence.stopping)
        if own and offer is not Offer.ACCEPTED:
            raise AssertionError("we signed an action that our own transcript refuses")
        if isinstance(offer, Proof):
            self.add_proof(offer)
        return offer

    def add_proof(self, proof: Proof) -> None:
        if self.evidence.add_proof(proof):
            self._save(Entry(proof=Proof(actions=map(bare, proof.actions))), True)

    def add_stop(self, signed: Signed) -> None:
        stop = self.evidence.read_stop(signed)
        if stop is None:
            return
        if not self.evidence.stopping:
            self._add_cause(stop)
        if self.evidence.add_stop(signed):
            self._save(Entry(stop=bare(signed)), True)

    def add_pause(self, signed: Signed, *, in_order: bool = False) -> None:
        if self.evidence.pauses.add(signed, in_order=in_order):
            self._save(Entry(pause=bare(signed)), True)

    def add_handover(self, signed: Signed) -> None:
        if self.evidence.handovers.add(signed):
            self._save(Entry(handover=bare(signed)), True)

    def save_signal(self, signed: Signed) -> None:
        """A signal is no evidence. It is journalled only so that a seat still knows it after a restart."""
        self._save(Entry(signal=bare(signed)), False)

    def add_notices(self, notices: Notices) -> None:
        seats = self.charter.seats
        for proof in notices.proofs[:seats]:
            self.add_proof(proof)
        for signed in notices.stops[: 2 * seats]:
            self.add_stop(signed)

    def open_stops(self) -> None:
        """Add the actions and proofs that the stops enclose, so that nodes with the same stops hold the same chain."""
        evidence = self.evidence
        # An action from one stop may be what we needed to check another stop, so we go round until nothing is new.
        while evidence.stopping and self._opened != evidence.edition:
            self._opened = evidence.edition
            for stop, _ in evidence.held_stops():
                self.add_action(stop.last_action)
                self._add_cause(stop)
            for _, proof in list(evidence.proofs.values()):
                self.add_proof(proof)

    def _add_cause(self, stop: Stop) -> None:
        if stop.why == Stop.WHY_ANSWER:
            cause = parse(Stop, stop.cause.payload, limits.STOP_BYTES)
            if cause is not None and cause.why != Stop.WHY_ANSWER:
                self.add_stop(stop.cause)
            self.add_proof(stop.proof)

    def _save_action(self, signed: Signed, own: bool) -> None:
        """The action is saved before the events of its step are shown, so our own move is never shown and then lost."""
        self._save(Entry(action=bare(signed)), own)

    def _save(self, entry: Entry, durable: bool) -> None:
        if self._saving:
            self._emit(Save(entry, durable))
