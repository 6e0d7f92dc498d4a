"""The seats that this node holds. Everything that they sign is signed here."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from google.protobuf.message import Message

from briscola.v1.events_pb2 import Event, Turn
from briscola.v1.journal_pb2 import Entry, Seed
from briscola.v1.transcript_pb2 import Action, Handover, Signed, Stop
from briscola_node.deal.group import BadPoint
from briscola_node.game.needs import parse_move
from briscola_node.game.view import turn_view
from briscola_node.match.effects import Emit, Save, Show
from briscola_node.match.local_seat import LocalSeat
from briscola_node.match.log import MatchLog
from briscola_node.match.moves import BOT, CLOCK, read_move
from briscola_node.match.signals import Signals
from briscola_node.match.state import State
from briscola_node.refusal import Code, Refusal
from briscola_node.signing import Domain, Signer

# More steps than one charter can have. Each part of a continued match counts its turns from a multiple of this.
_TURNS_A_PART = 1_000_000


class OpenTurn(NamedTuple):
    """A decision that a player has been asked for."""

    id: int  # It follows from the step, so it is the same on every node and after any restart.
    legal: list[str]
    ends_at: float


class LocalSeats:
    """Asks this node's players for their decisions, runs their turn clocks, and does their part of the deal."""

    def __init__(
        self,
        log: MatchLog,
        me: int | None,
        signer: Signer,
        random: Callable[[int], bytes],
        emit: Emit,
        on_signed: Callable[[Signed, State], None],
    ) -> None:
        """`on_signed` gets each action of ours, and the state in which it was signed."""
        self._log, self._transcript, self._evidence = log, log.transcript, log.evidence
        self._random, self._emit, self._on_signed = random, emit, on_signed
        charter = self._charter = log.charter
        self.seats = {
            seat: LocalSeat(seat, signer.for_seat(charter.nonce_of(seat)), charter.match_id)
            for seat in charter.seats_of(me)
        }
        self.signals = Signals(log, self.seats, random, emit)
        self.turns: dict[int, OpenTurn] = {}  # By seat.
        self._resigning: set[int] = set()

    @property
    def keys_match_charter(self) -> bool:
        return all(seat.signer.key == self._charter.seat_keys[number] for number, seat in self.seats.items())

    @property
    def seed_lost(self) -> bool:
        """Whether a peer has handed us a commitment of ours that our journal knows nothing of."""
        state = self._transcript.state
        return not state.over and any(
            state.round_number not in seat.secrets.seeds and (state.deal.committed or number in self._transcript.open)
            for number, seat in self.seats.items()
        )

    @property
    def resigning(self) -> bool:
        """Whether one of our players has asked to resign. The stop may not be signed yet."""
        return bool(self._resigning)

    def sign(self, seat: int, domain: Domain, notice: Message) -> Signed:
        """Sign a pause or a handover. Neither can become proof of cheating, so it is safe even just after a restart."""
        return self.seats[seat].signer.sign(domain, notice)

    def view(self, number: int, now: float) -> Turn | None:
        """What the seat may know now, with its legal moves if it has been asked for one. None between rounds."""
        state, seat, turn = self._transcript.state, self.seats[number], self.turns.get(number)
        if state.game.round is None or self.seed_lost:
            return None
        view = turn_view(state.game, number, seat.cards(state), self.signals.read, seat.partner_cards(state))
        if turn is None:
            view.legal[:], view.decision, view.can_offer_draw, view.switch_card = (), "", False, ""
            return view
        view.id = turn.id
        if self._charter.turn_s:
            view.time_left_ms = max(0, round(1000 * (turn.ends_at - now)))
        return view

    def restore_seed(self, seed: Seed) -> None:
        self.seats[seed.seat].secrets.restore(seed.round, seed.seed)

    def move(self, number: int, word: str, turn_id: int | None, by: str) -> None:
        """A resignation is only noted here. It is signed by `work`, which is called only when signing is safe."""
        word, seat, state = parse_move(word), self.seats[number], self._transcript.state
        if self._evidence.stopping or (word == "resign" and state.decided):
            raise Refusal("The match is ending: only the check of the deal is left.", Code.MATCH_OVER)
        if word == "resign":
            self._resigning.add(number)
            self.turns.pop(number, None)
            return
        if not self._transcript.step:
            raise Refusal("The match has not started.", Code.NOT_STARTED)
        if self._evidence.paused:
            raise Refusal("The match is paused. Call play again first.", Code.PAUSED)
        turn = self.turns.get(number)
        if turn is None or number in self._transcript.open:
            raise Refusal("It is not your turn.", Code.NOT_YOUR_TURN)
        if turn_id not in (None, turn.id):
            raise Refusal(
                "That move is for turn {asked}, but the open turn is {open}.",
                Code.STALE_TURN,
                asked=turn_id,
                open=turn.id,
            )
        state.game.check(number, word, turn.legal)
        self._move(seat, word, by)

    def hand_over(self, seat: int, name: str, kind: str) -> bool:
        """Sign that the seat has a new player. False if that is its player already."""
        handovers = self._evidence.handovers
        if handovers.players[seat] == (name, kind):
            return False
        given = Handover(match_id=self._charter.match_id, seat=seat, name=name, kind=kind)
        given.number = handovers.count(seat) + 1
        self._log.add_handover(self.sign(seat, "handover", given))
        return True

    def work(self, now: float, *, held: bool) -> bool:
        """Sign one thing that our seats owe and return True, or else ask their players for the moves that are due.

        While the match is `held`, a deal goes on but no player is asked.
        """
        state = self._transcript.state
        for seat in self.seats.values():
            if seat.number in self._resigning and not state.decided:
                self._stop(seat, Stop.WHY_RESIGN)
                return True
            if seat.wronged(state):
                self._stop(seat, Stop.WHY_DISPUTE)
                return True
        if held and state.deciding:
            return False
        attend = self._decide if state.deciding else self._deal
        return any(attend(self.seats[seat], now) for seat in self._transcript.awaited if seat in self.seats)

    def prepare(self) -> None:
        """While the others sign the charter or commit, do the part of the deal that needs nothing from them."""
        deal = self._transcript.state.deal
        if not deal.committed:
            for seat in self.seats.values():
                self._sow(seat)
                seat.secrets.prepare(deal.setup)

    def look_ahead(self) -> None:
        """While the players think, do what `prepare` would do for the next round."""
        state = self._transcript.state
        if state.deciding and self._charter.settings.rounds > 1:
            for seat in self.seats.values():
                seat.secrets.prepare_next(state.deal.setup, self._random)

    def close_turns(self) -> None:
        """Any decision that is still owed is asked for again by `work`, with a whole turn clock."""
        self.turns.clear()

    def answer_stop(self) -> None:
        for seat in self.seats.values():
            if seat.number not in self._evidence.stops and not self._transcript.state.over:
                self._stop(seat, Stop.WHY_RESIGN if seat.number in self._resigning else Stop.WHY_ANSWER)

    def _decide(self, seat: LocalSeat, now: float) -> bool:
        """Move for the player if there is nothing to ask or its time is up, and otherwise ask. True if we signed."""
        state, turn = self._transcript.state, self.turns.get(seat.number)
        legal = turn.legal if turn else seat.choices(state)
        word = state.game.forced(legal, [m for action in self._transcript.open.values() if (m := read_move(action))])
        if word:
            self._move(seat, word, "")
        elif turn and now >= turn.ends_at:
            self._move(seat, word := state.game.fallback(legal, seat.cards(state)), CLOCK)
        elif not turn:
            self._ask(seat, legal, now)
        return bool(word)

    def _ask(self, seat: LocalSeat, legal: list[str], now: float) -> None:
        turn_id = self._transcript.step + _TURNS_A_PART * self._charter.message.continues.parts
        self.turns[seat.number] = OpenTurn(turn_id, legal, now + (self._charter.turn_s or math.inf))
        self._emit(Show(Event(turn=self.view(seat.number, now)), seat.number))

    def _move(self, seat: LocalSeat, word: str, by: str) -> None:
        action = seat.decide(self._transcript.state, word)
        expected = by == BOT and self._charter.message.seats[seat.number].kind == "bot"
        # We never say who chose to draw. A seat that cannot switch draws without being asked, so "the clock drew
        # for me" would tell everybody that this seat holds the Seven.
        if not (expected or action.keys):
            action.played_by = by
        self._act(seat, action)

    def _deal(self, seat: LocalSeat, now: float) -> bool:
        self._sow(seat)
        try:
            action = seat.routine(self._transcript.state)
        except BadPoint:
            self._stop(seat, Stop.WHY_DISPUTE)
        else:
            self._act(seat, action)
        return True

    def _sow(self, seat: LocalSeat) -> None:
        """Give the seat a seed for this round, and put it in the journal."""
        round = self._transcript.state.round_number
        if round not in seat.secrets.seeds:
            seed = seat.secrets.sow(round, self._random)
            self._emit(Save(Entry(seed=Seed(seat=seat.number, round=round, seed=seed))))

    def _act(self, seat: LocalSeat, action: Action) -> None:
        self.turns.pop(seat.number, None)
        action.match_id, action.seat = self._charter.match_id, seat.number
        action.step, action.head = self._transcript.step, self._transcript.head
        signed, state = seat.signer.sign("action", action), self._transcript.state
        self._log.add_action(signed, own=True, forwarding=True)
        self._on_signed(signed, state)

    def _stop(self, seat: LocalSeat, why: Stop.Why.ValueType) -> None:
        transcript, seeds = self._transcript, seat.secrets.seeds
        round = max(seeds, default=0)
        stop = Stop(
            match_id=self._charter.match_id,
            seat=seat.number,
            step=transcript.step,
            head=transcript.head,
            why=why,
            round=round,
            seed=seeds.get(round, b""),
            last_action=transcript.action(transcript.step, seat.number),
        )
        if why == Stop.WHY_ANSWER:
            notices = self._evidence.notices()
            if notices.proofs:
                stop.proof.CopyFrom(notices.proofs[0])
            else:
                stop.cause.CopyFrom(notices.stops[0])
        self._log.add_stop(seat.signer.sign("stop", stop))
