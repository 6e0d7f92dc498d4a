"""Dishonest members that abuse what came with pauses, signals, six seats and Chiamata.

They have a list of their own, because a longer CHEATS would change what every seed draws.
"""

from dataclasses import replace

from briscola.v1.table_pb2 import Envelope
from briscola.v1.transcript_pb2 import Pause, SealedSignal
from briscola_node.deal.boxes import WORD_BOX_SIZE, seal_keys
from briscola_node.deal.dealing import Phase
from briscola_node.game.needs import Decision
from briscola_node.rules import POINTS
from tests.simulation.cheats import Cheat, Crooked, Foul, WithheldReveal
from tests.simulation.tricks import CHEATS, Meddler


class FalseCards(Crooked):
    """Shows a partner keys that are not to its cards, or a box that does not open. Or seals true ones its own way."""

    @property
    def due(self):
        return self.deed is None

    def tamper(self, state, action):
        deal, seat = state.deal, self.seat
        if state.phase is not Phase.CONFIDE or not (positions := deal.confidences[seat.number].positions):
            return
        seed, locks = seat.secrets.seeds[state.round_number], seat.secrets.locks(deal.setup)
        how = self.random.choice(("other keys", "one bad box", "another seed"))
        if how == "other keys":
            locks = replace(locks, position_keys=locks.position_keys[1:] + locks.position_keys[:1])
        seed = bytes(32) if how == "another seed" else seed
        sealed = seal_keys(seed, deal.setup.bound(seat.number), locks, positions, deal.readers_of(seat.number).values())
        action.confided = sealed[:-1] + bytes([sealed[-1] ^ 1]) if how == "one bad box" else sealed
        self.did("crooked", f"shows its partners false cards, with {how}", action.SerializeToString())


class LeavesOnABadHand(WithheldReveal):
    """Looks at its cards, and if they are poor, sends nothing from its next action on."""

    @property
    def due(self):
        return self.deed is None

    def withholds(self, state):
        cards = self.seat.cards(state)
        can_stall = self.world.plan.turn_s or not state.deciding
        poor = cards and sum(POINTS[card] for card in cards) < 3 * len(cards)
        return poor and can_stall and state.game.tricks_taken < 2


class IllegalBid(Foul):
    what = "bids what the auction does not allow"

    @property
    def due(self):
        return self.deed is None

    def spoil(self, state, action):
        if state.phase in (Decision.BID, Decision.CALL):
            words = ("pass", "bid:A", "bid:2:62", "bid:2:121", "call:o", "BID:K")
            action.word = self.random.choice([word for word in words if word not in state.game.choices(())])
        return state.phase in (Decision.BID, Decision.CALL)


class WeakBoxKey(Foul):
    what = "commits to a box key that nothing can be sealed to"
    due = Crooked.due

    def spoil(self, state, action):
        if sealing := bool(action.commit.box_key):
            action.commit.box_key = self.random.choice((bytes(32), b"short"))
        return sealing


class SignalForger(Meddler):
    what = "starts to forge signals, and to send boxes that do not open"

    def meddle(self, transcript):
        charter = transcript.charter
        for seat in (self.victim(), *self.node.seats[:1]):
            boxes = [self.random.randbytes(WORD_BOX_SIZE) for _ in charter.rules.partners(seat)]
            signal = SealedSignal(
                match_id=charter.match_id, seat=seat, round=transcript.state.round_number, boxes=boxes
            )
            self.push(Envelope(signal=self.forged("signal", signal)))


class PauseForger(Meddler):
    what = "starts to show a pause that it has signed for every seat"

    def meddle(self, transcript):
        charter, number = transcript.charter, self.replica.evidence.pauses.number + 1
        others = (seat for seat in range(charter.seats) if seat not in self.node.seats)
        pauses = (Pause(match_id=charter.match_id, seat=seat, number=number, asks=True) for seat in others)
        self.push_status(pause=[self.forged("pause", pause) for pause in pauses])


class PauseThief(Cheat):
    """Calls play again as soon as a pause stands, in the hope that the others have gone."""

    def scheme(self, ticked):
        if ticked and self.replica.evidence.paused and not self.replica.verdict and self.random.random() < 0.3:
            self.says("calls play again")
            self.world.later(0, self.world.move, self.seat.number, "go_on")


COMPANY_CHEATS = {
    "false cards": FalseCards,
    "leaves on a bad hand": LeavesOnABadHand,
    "illegal bid": IllegalBid,
    "weak box key": WeakBoxKey,
    "forged signal": SignalForger,
    "forged pause": PauseForger,
    "stolen pause": PauseThief,
}
ALL_CHEATS = CHEATS | COMPANY_CHEATS
