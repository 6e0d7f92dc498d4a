"""The seats that this node holds. Everything that they sign is signed here."""

from __future__ import annotations

from collections.abc import Callable

from briscola.v1.journal_pb2 import Entry, Seed
from briscola.v1.transcript_pb2 import Action, Signed, Stop
from briscola_node.deal.group import BadPoint
from briscola_node.deal.locks import SEED_SIZE
from briscola_node.refusal import Code, Refusal
from briscola_node.table.book import Book
from briscola_node.table.effects import Effect, Save
from briscola_node.table.seat import Seat
from briscola_node.table.signing import Signer
from briscola_node.table.state import Phase
from briscola_node.table.turns import Turn, parse_move


class Hands:
    def __init__(
        self,
        book: Book,
        me: int | None,
        signer: Signer,
        random: Callable[[int], bytes],
        effects: list[Effect],
        on_signed: Callable[[Signed], None],
    ) -> None:
        self._book, self._transcript, self._evidence = book, book.transcript, book.evidence
        self._random, self._effects, self._on_signed = random, effects, on_signed
        terms = self._terms = book.transcript.terms
        self.seats = {seat: Seat(seat, signer.for_seat(terms.charter.seats[seat].nonce)) for seat in terms.seats_of(me)}
        self.turns: dict[int, Turn] = {}  # By seat. The table clears them when a step becomes whole.
        self._resigning: set[int] = set()

    @property
    def seed_lost(self) -> bool:
        """Whether a peer has handed us a commitment of ours that our journal knows nothing of."""
        transcript = self._transcript
        state = transcript.state
        return state.phase is not Phase.OVER and any(
            state.match.number not in seat.seeds and (state.phase is not Phase.COMMIT or number in transcript.open)
            for number, seat in self.seats.items()
        )

    def move(self, number: int, word: str, turn_id: int | None) -> None:
        """A resignation is only noted here. It is signed by `work`, which is called only when signing is safe."""
        word, seat = parse_move(word), self.seats[number]
        if self._evidence.stopping or (word == "resign" and self._transcript.state.decided):
            raise Refusal("The match is ending: only the check of the deal is left.", Code.MATCH_OVER)
        if word == "resign":
            self._resigning.add(number)
            self.turns.pop(number, None)
            return
        if not self._transcript.step:
            raise Refusal("The match has not started.", Code.NOT_STARTED)
        turn = self.turns.get(number)
        if turn is None or number in self._transcript.open:
            raise Refusal("It is not your turn.", Code.NOT_YOUR_TURN)
        turn.check(word, turn_id)
        self._act(seat, seat.decide(self._transcript.state, word))

    def work(self, now: float) -> bool:
        """Sign one thing if any is due, or ask for the decisions that are."""
        state = self._transcript.state
        for seat in self.seats.values():
            if seat.number in self._resigning and not state.decided:
                self._stop(seat, Stop.WHY_RESIGN)
                return True
            if seat.wronged(state):
                self._stop(seat, Stop.WHY_DISPUTE)
                return True
        return any(self._attend(self.seats[seat], now) for seat in self._transcript.awaited if seat in self.seats)

    def prepare(self) -> None:
        """While the others sign the charter or commit, do the part of the deal that needs nothing from them."""
        state = self._transcript.state
        if state.phase is Phase.COMMIT:
            for seat in self.seats.values():
                self._sow(seat)
                seat.prepare(state, state.match.number, seat.seeds[state.match.number])

    def look_ahead(self) -> None:
        """While the players think, do that part of the next round's deal."""
        state = self._transcript.state
        if state.phase is Phase.PLAY and self._terms.rules.rounds > 1:
            for seat in self.seats.values():
                if not seat.spare_seed:
                    seat.spare_seed = self._random(SEED_SIZE)
                    seat.prepare(state, state.match.number + 1, seat.spare_seed)

    def reopen_turns(self) -> None:
        """We slept. The others gave us grace time, so the player gets a whole turn."""
        self.turns.clear()

    def answer_stop(self) -> None:
        for seat in self.seats.values():
            if seat.number not in self._evidence.stops and self._transcript.state.phase is not Phase.OVER:
                self._stop(seat, Stop.WHY_RESIGN if seat.number in self._resigning else Stop.WHY_ANSWER)

    def _attend(self, seat: Seat, now: float) -> bool:
        state, turn = self._transcript.state, self.turns.get(seat.number)
        if state.phase is Phase.ANSWER and not all(answer.accept_draw for answer in self._transcript.open.values()):
            self._act(seat, seat.decide(state, "decline"))
        elif turn is not None:
            if now < turn.ends_at:
                return False
            self._act(seat, seat.decide(state, turn.fallback))
        elif legal := seat.choices(state):
            self.turns[seat.number], show = Turn.open(state, self._transcript.step, seat, legal, now)
            self._effects.append(show)
            return False
        else:
            self._routine(seat)
        return True

    def _sow(self, seat: Seat) -> None:
        round = self._transcript.state.match.number
        if round not in seat.seeds:
            seed = seat.seeds[round] = seat.spare_seed or self._random(SEED_SIZE)
            seat.spare_seed = b""
            self._effects.append(Save(Entry(seed=Seed(seat=seat.number, round=round, seed=seed))))

    def _routine(self, seat: Seat) -> None:
        self._sow(seat)
        try:
            action = seat.routine(self._transcript.state)
        except BadPoint:
            self._stop(seat, Stop.WHY_DISPUTE)
        else:
            self._act(seat, action)

    def _act(self, seat: Seat, action: Action) -> None:
        self.turns.pop(seat.number, None)
        action.match_id, action.seat = self._terms.match_id, seat.number
        action.step, action.head = self._transcript.step, self._transcript.head
        signed = seat.signer.sign("action", action)
        self._book.add_action(signed, own=True, relaying=True)
        self._on_signed(signed)

    def _stop(self, seat: Seat, why: Stop.Why.ValueType) -> None:
        transcript, round = self._transcript, max(seat.seeds, default=0)
        stop = Stop(
            match_id=self._terms.match_id,
            seat=seat.number,
            step=transcript.step,
            head=transcript.head,
            why=why,
            round=round,
            seed=seat.seeds.get(round, b""),
            last_action=transcript.action(transcript.step, seat.number),
        )
        if why == Stop.WHY_ANSWER:
            notices = self._evidence.notices()
            if notices.proofs:
                stop.proof.CopyFrom(notices.proofs[0])
            else:
                stop.cause.CopyFrom(notices.stops[0])
        self._book.add_stop(seat.signer.sign("stop", stop))
