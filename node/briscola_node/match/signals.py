"""Signals between partners. They travel beside the transcript, signed and sealed, and may be untrue."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from briscola.v1.transcript_pb2 import SealedSignal, Signed
from briscola_node import limits
from briscola_node.deal.boxes import NONCE_SIZE, WORD_BOX_SIZE
from briscola_node.game import events
from briscola_node.game.needs import Signal
from briscola_node.match.effects import Emit
from briscola_node.match.local_seat import LocalSeat
from briscola_node.match.log import MatchLog
from briscola_node.refusal import Code, Refusal
from briscola_node.rules import SIGNALS
from briscola_node.signing import bare, parse, signed_by

_SIGNAL_BYTES = 256


class HeldSignal(NamedTuple):
    signal: SealedSignal
    signed: Signed


class Signals:
    """The signals of the round in play that have come to this node, and the words of those that its seats can read."""

    def __init__(self, log: MatchLog, seats: dict[int, LocalSeat], random: Callable[[int], bytes], emit: Emit) -> None:
        self._log, self._seats, self._random, self._emit = log, seats, random, emit
        self._transcript, self._charter = log.transcript, log.charter
        self.held: dict[bytes, HeldSignal] = {}  # By payload, in order of arrival.
        self._unread: list[SealedSignal] = []  # These arrived before the moves that they follow, and wait for them.
        self._counts = Counter[tuple[int, int]]()  # By seat and round.
        self._read: list[Signal] = []
        self._round = 0

    @property
    def read(self) -> list[Signal]:
        """This round's signals from our seats and their partners, oldest first."""
        return self._read if self._round == self._transcript.state.round_number else []

    def make(self, number: int, word: str) -> HeldSignal:
        """Raises Refusal, and then changes nothing."""
        state, seat = self._transcript.state, self._seats[number]
        word = state.game.check_signal(word)
        if self._counts[number, state.round_number] >= limits.SIGNALS:
            raise Refusal("A seat can signal at most {most} times in a round.", Code.TOO_FAST, most=limits.SIGNALS)
        signal = SealedSignal(
            match_id=self._charter.match_id, seat=number, round=state.round_number, step=self._transcript.step
        )
        for partner in self._charter.rules.partners(number):
            nonce = self._random(NONCE_SIZE)
            signal.boxes.append(seat.secrets.box_key.seal_word(word, state.deal.box_keys[partner], nonce))
        return self._keep(signal, seat.signer.sign("signal", signal))

    def add(self, signed: Signed) -> HeldSignal | None:
        """None unless it is new and good. One for the next round is kept, since we may be behind."""
        charter, round = self._charter, self._transcript.state.round_number
        signal = parse(SealedSignal, signed.payload, _SIGNAL_BYTES) if charter.rules.signals else None
        if (
            signal is None
            or signed.payload in self.held
            or signal.match_id != charter.match_id
            or signal.seat >= charter.seats
            or signal.round not in (round, round + 1)
            or self._counts[signal.seat, signal.round] >= limits.SIGNALS
            or [len(box) for box in signal.boxes] != [WORD_BOX_SIZE] * len(charter.rules.partners(signal.seat))
            or not signed_by(charter.seat_keys[signal.seat], "signal", signed)
        ):
            return None
        return self._keep(signal, signed)

    def review(self) -> None:
        """Forget the rounds that are over, and show the signals whose step has come."""
        state, step = self._transcript.state, self._transcript.step
        if self._round != state.round_number:
            self._round, self._read = state.round_number, []
            self.held = {payload: held for payload, held in self.held.items() if held.signal.round >= self._round}
        due = [signal for signal in self._unread if signal.round == self._round and signal.step <= step]
        self._unread = [signal for signal in self._unread if signal.round >= self._round and signal not in due]
        for signal in due:
            if state.game.may_signal and (word := self._word(signal)) in SIGNALS:
                self._read.append(Signal(signal.seat, word, state.game.tricks_taken))
                for show in events.signalled(self._charter.rules, self._read[-1]):
                    if show.to in self._seats:
                        self._emit(show)

    def _keep(self, signal: SealedSignal, signed: Signed) -> HeldSignal:
        held = self.held[signed.payload] = HeldSignal(signal, bare(signed))
        self._counts[signal.seat, signal.round] += 1
        if not self._seats.keys().isdisjoint(self._charter.rules.side(signal.seat)):
            self._log.save_signal(signed)
            self._unread.append(signal)
            self.review()
        return held

    def _word(self, signal: SealedSignal) -> str:
        """Empty if it does not open. Both seats of a box can open it, so we can read our own after a restart."""
        keys, author = self._transcript.state.deal.box_keys, signal.seat
        for partner, box in zip(self._charter.rules.partners(author), signal.boxes, strict=True):
            for ours, other in ((partner, author), (author, partner)):
                if ours in self._seats:
                    return self._seats[ours].secrets.box_key.unseal_word(box, keys[other]) or ""
        return ""
