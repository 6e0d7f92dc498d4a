"""The notices that end a match from outside its chain: stops, proofs of cheating, and votes of absence."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from typing import NamedTuple

from briscola.v1.transcript_pb2 import Missing, Notices, Proof, Signed, Stop
from briscola_node import limits
from briscola_node.deal.audit import Stray
from briscola_node.match.handovers import Handovers
from briscola_node.match.pauses import Pauses
from briscola_node.match.transcript import Charge, Transcript
from briscola_node.signing import bare, parse, signed_by


class HeldStop(NamedTuple):
    stop: Stop
    signed: Signed


class HeldVote(NamedTuple):
    vote: Missing
    signed: Signed


def _precedence(held: HeldStop) -> tuple[int, bytes]:
    """Sorts stops in the same order at every node, whichever arrived first."""
    return held.stop.why, held.signed.payload


class Evidence:
    """The stops, proofs, absence votes, pauses and handovers of a match. It holds a bounded amount, all checked."""

    def __init__(self, transcript: Transcript) -> None:
        self.transcript = transcript
        self.charter = transcript.charter
        self.stops: dict[int, list[HeldStop]] = {}  # By seat. A second one is proof of cheating.
        self.proofs: dict[int, tuple[Charge, Proof]] = {}  # By seat.
        self.votes: dict[int, HeldVote] = {}  # By member.
        self.pauses = Pauses(self.charter)
        self.handovers = Handovers(self.charter)
        self._notices = 0
        self._audits: dict[tuple[int, int, bytes], Stray | None] = {}

    @property
    def stopping(self) -> bool:
        """Whether play is over, and only the seeds remain to be gathered."""
        return bool(self.stops or self.proofs)

    @property
    def only_seeds_left(self) -> bool:
        """Whether the seeds are all that stands between the match and a proved ending."""
        return self.stopping or self.transcript.state.decided

    @property
    def paused(self) -> bool:
        """A stop or a proof ends a pause, since the seeds have to be gathered."""
        return self.pauses.standing and not self.stopping

    @property
    def edition(self) -> int:
        """A number that rises with every action, stop and proof that we take. It tells a caller that there is news."""
        return len(self.transcript) + self._notices

    @property
    def disputed(self) -> bool:
        return any(held.stop.why == Stop.WHY_DISPUTE for held in self.held_stops())

    @property
    def forked(self) -> bool:
        """Whether a seat has signed two actions for one step. Honest nodes may then hold different chains."""
        return any(len(proof.actions) == 2 for _, proof in self.proofs.values())

    def held_stops(self) -> list[HeldStop]:
        """Resignations and disputes come before answers, since a reader ignores an answer until it holds a cause."""
        return sorted((held for both in self.stops.values() for held in both), key=_precedence)

    def notices(self) -> Notices:
        return Notices(
            stops=[held.signed for held in self.held_stops()],
            proofs=[proof for _, proof in self.proofs.values()],
            missing=[held.signed for held in self.current_votes().values()],
        )

    def add_proof(self, proof: Proof) -> bool:
        if len(proof.actions) == 2 and any(proof == held for _, held in self.proofs.values()):
            return False
        charge = self.transcript.charge(proof)
        if charge is None:
            return False
        actions = list(proof.actions)
        # We hold another action of that seat for the step, so we keep both. A node that holds only the second one
        # would see nothing wrong with it.
        if len(actions) == 1 and (ours := self.transcript.action(charge.step, charge.seat)):
            actions.insert(0, ours)
        # A proof of two actions replaces a proof of one, because it also shows that the chain has forked.
        if charge.seat in self.proofs and len(self.proofs[charge.seat][1].actions) >= len(actions):
            return False
        self.proofs[charge.seat] = charge, Proof(actions=map(bare, actions))
        self._notices += 1
        return True

    def read_stop(self, signed: Signed) -> Stop | None:
        """The stop, if it is new to us and signed by its seat."""
        stop = parse(Stop, signed.payload, 2 * limits.STOP_BYTES)
        if stop is None or stop.match_id != self.charter.match_id or stop.seat >= self.charter.seats:
            return None
        if stop.why != Stop.WHY_ANSWER and (
            stop.why not in (Stop.WHY_RESIGN, Stop.WHY_DISPUTE) or len(signed.payload) > limits.STOP_BYTES
        ):
            return None
        held = self.stops.get(stop.seat, [])
        if len(held) == 2 or any(other.signed.payload == signed.payload for other in held):
            return None
        return stop if signed_by(self.charter.seat_keys[stop.seat], "stop", signed) else None

    def add_stop(self, signed: Signed) -> Stop | None:
        stop = self.read_stop(signed)
        if stop is None or (stop.why == Stop.WHY_ANSWER and not self.stopping):
            return None
        self.stops[stop.seat] = sorted([*self.stops.get(stop.seat, ()), HeldStop(stop, bare(signed))], key=_precedence)
        self._notices += 1
        return stop

    def read_vote(self, signed: Signed) -> Missing | None:
        """The vote, if it is new to us and signed by its member."""
        vote = parse(Missing, signed.payload, limits.NOTE_BYTES)
        if vote is None or vote.match_id != self.charter.match_id or vote.member not in self.charter.members:
            return None
        if vote.member in self.votes and self.votes[vote.member].signed.payload == signed.payload:
            return None
        return vote if signed_by(self.charter.member_keys[vote.member], "missing", signed) else None

    def add_vote(self, vote: Missing, signed: Signed) -> None:
        self.votes[vote.member] = HeldVote(vote, bare(signed))

    def withdraw_vote(self, member: int) -> None:
        self.votes.pop(member, None)

    def forget_votes(self) -> None:
        self.votes.clear()

    def with_votes(self, votes: Iterable[Signed]) -> Evidence:
        """The same evidence, with the sound ones among these in place of our votes."""
        other = copy(self)
        other.votes = {}
        for signed in votes:
            if (vote := other.read_vote(signed)) and other.is_current(vote):
                other.add_vote(vote, signed)
        return other

    def with_votes_against(self, accused: Sequence[int]) -> Evidence:
        """The same evidence, with only the votes that accuse exactly these seats."""
        other = copy(self)
        other.votes = {member: held for member, held in self.votes.items() if held.vote.accused == list(accused)}
        return other

    def is_current(self, vote: Missing) -> bool:
        """Whether the vote accuses a seat that the match is waiting for now. No other vote counts."""
        here = self.stopping or (vote.step, vote.head) == (self.transcript.step, self.transcript.head)
        return here and vote.stopping == self.stopping and not set(vote.accused).isdisjoint(self.awaited())

    def current_votes(self) -> dict[int, HeldVote]:
        return {member: held for member, held in self.votes.items() if self.is_current(held.vote)}

    def seeds(self) -> dict[int, bytes]:
        """The seeds of this round that stops have given up. A stop counts once we hold all that its seat signed."""
        transcript, seeds = self.transcript, {}
        for seat, ((stop, _), *_) in self.stops.items():
            last = stop.last_action.payload
            cited = transcript.has(stop.step, stop.head) and last in (b"", transcript.payload(stop.step, seat))
            if cited or (self.forked and stop.round <= transcript.state.round_number):
                seeds[seat] = stop.seed
            elif self.forked and seat in transcript.open and transcript.open[seat].reveal:
                seeds[seat] = transcript.open[seat].reveal  # Its stop has the next round's seed, from another branch.
        return seeds

    def charges(self) -> dict[int, Charge]:
        """Every seat that is shown to have cheated, with the first step at which it did."""
        deal = self.transcript.state.deal
        strays = [*deal.strays]
        if deal.committed and not deal.strays:
            # A seat that has revealed is audited even if another never does.
            revealed = [(seat, action.reveal) for seat, action in self.transcript.open.items() if action.reveal]
            strays += [stray for seat, seed in (*revealed, *self.seeds().items()) if (stray := self._audit(seat, seed))]
        found = [*self._broken_stops(), *(charge for charge, _ in self.proofs.values()), *map(Charge._make, strays)]
        return {charge.seat: charge for charge in sorted(found, key=lambda charge: -charge.step)}

    def awaited(self) -> tuple[int, ...]:
        """The seats without which the match cannot go on, or end."""
        if not self.stopping:
            return self.transcript.awaited
        done = self.seeds().keys() | self.charges().keys()
        return tuple(seat for seat in range(self.charter.seats) if seat not in done)

    def _broken_stops(self) -> Iterator[Charge]:
        """The seats that signed a second stop, or an action after their stop.

        That is cheating, because the others answer a stop with their seeds, and the seat then knows every card.
        """
        for seat, ((stop, _), *second) in self.stops.items():
            step = self.transcript.last_steps.get(seat, -1)
            if second:
                yield Charge(seat, stop.step, "twice")
            elif step > stop.step or (step == stop.step and not stop.last_action.payload):
                yield Charge(seat, step, "played on")

    def _audit(self, seat: int, seed: bytes) -> Stray | None:
        transcript = self.transcript
        asked = seat, len(transcript), seed
        if asked not in self._audits:
            self._audits[asked] = transcript.state.deal.audit(seat, seed, transcript.step, transcript.open.values())
        return self._audits[asked]
