"""How a match ended, derived from its transcript and notices alone. A live node and `verify` both use this."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from briscola.v1.transcript_pb2 import Stop
from briscola_node.game.games import Game
from briscola_node.match.evidence import Evidence
from briscola_node.match.transcript import Charge


@dataclass(frozen=True, slots=True)
class Ending:
    reason: str
    step: int
    rounds_won: tuple[int, ...]
    winners: tuple[int, ...] = ()
    # The sides with no seat at fault, best first. Empty when nobody wins.
    standings: tuple[tuple[int, ...], ...] = ()
    charges: tuple[Charge, ...] = ()
    resigned: tuple[int, ...] = ()
    absent: tuple[int, ...] = ()
    # The seats that voted for the absence. It rests on their word alone.
    claimed_by: tuple[int, ...] = ()
    totals: tuple[int, ...] = ()  # In Chiamata.

    @property
    def at_fault(self) -> tuple[int, ...]:
        return tuple(sorted({*(charge.seat for charge in self.charges), *self.resigned, *self.absent}))

    @property
    def proved(self) -> bool:
        return self.reason != "abandoned" and not self.absent


def proved_ending(evidence: Evidence) -> Ending | None:
    """The ending, once every seed that it needs is in."""
    state = evidence.transcript.state
    if state.over:
        # The match was played to its end, so a resignation or a dispute that came late changes nothing.
        charges = [*(charge for charge, _ in evidence.proofs.values()), *map(Charge._make, state.deal.strays)]
        return _forfeit(evidence, state.game, charges) if charges else _finished(evidence, state.game)
    return ending_by_seeds(evidence) if evidence.stopping and not evidence.awaited() else None


def ending_by_seeds(evidence: Evidence) -> Ending:
    """The ending of a match that lacks nothing but seeds, if those that are still missing prove to be sound."""
    state = evidence.transcript.state
    if charges := [*evidence.charges().values()]:
        return _forfeit(evidence, state.game, charges, _stopped(evidence, Stop.WHY_RESIGN))
    # The deal is sound, so a finished round counts, and the points of an unfinished one break ties.
    if state.auditing:
        state = state.audited(())
    disputers = _stopped(evidence, Stop.WHY_DISPUTE)
    charges = [Charge(seat, evidence.stops[seat][0].stop.step, "dispute") for seat in disputers]
    if state.over and not charges:
        return _finished(evidence, state.game)
    return _forfeit(evidence, state.game, charges, _stopped(evidence, Stop.WHY_RESIGN), audited=True)


def unproved_ending(evidence: Evidence, writer: int | None = None) -> Ending:
    """The ending of a match that a node has stopped waiting for: by absence if the votes suffice, else abandoned.

    A record that is not provisional gives its `writer`. A seat is then absent only if that member voted so too.
    """
    charter, charges = evidence.charter, evidence.charges()
    own, absent, claimed_by = set(charter.seats_of(writer)) - charges.keys(), [], set()
    for seat in (seat for seat in range(charter.seats) if seat not in charges):
        tally = _tally(evidence, seat, charges)
        if own <= tally.voters and (tally.lead > 0 or (tally.lead == 0 and not tally.only_silence)):
            absent.append(seat)
            claimed_by |= tally.voters
    if set(absent).isdisjoint(evidence.awaited()):
        return _abandoned_ending(evidence)
    return absent_ending(evidence, absent, sorted(claimed_by))


def absent_ending(evidence: Evidence, absent: Sequence[int], claimed_by: Sequence[int] = ()) -> Ending:
    charges, resigned = evidence.charges().values(), _stopped(evidence, Stop.WHY_RESIGN)
    return _forfeit(evidence, evidence.transcript.state.game, charges, resigned, absent, claimed_by)


def has_majority(evidence: Evidence, ending: Ending) -> bool:
    """Whether more than half the seats have voted for each absence, or half and the member without a seat."""
    charges = evidence.charges()
    return all(_tally(evidence, seat, charges).lead > 0 for seat in ending.absent)


class _Tally(NamedTuple):
    voters: set[int]  # Seats.
    lead: float  # By how many they outnumber the other seats. The member without a seat adds a half.
    only_silence: bool  # Whether some voter with a seat has only met silence, and saw no stop or stall.


def _tally(evidence: Evidence, accused: int, cheats: Collection[int]) -> _Tally:
    charter = evidence.charter
    votes = {
        member: vote
        for member, (vote, _) in evidence.current_votes().items()
        if accused in vote.accused and member != charter.holders[accused] and not vote.no_claim
    }
    voters = {seat for seat, holder in enumerate(charter.holders) if holder in votes and seat not in cheats}
    lead = 2 * len(voters) - (charter.seats - len(cheats)) + 0.5 * (charter.tie_breaker in votes)
    return _Tally(voters, lead, any(votes[charter.holders[seat]].only_silence for seat in voters))


def _abandoned_ending(evidence: Evidence) -> Ending:
    """The ending with no evidence of who is absent. Nobody wins, but cheats and resigners are still named."""
    charges = tuple(sorted(evidence.charges().values()))
    reason, step, game = (
        "cheating" if charges else "abandoned",
        evidence.transcript.step,
        evidence.transcript.state.game,
    )
    resigned = _stopped(evidence, Stop.WHY_RESIGN)
    return Ending(reason, step, game.rounds_won, charges=charges, resigned=resigned, totals=game.totals)


def _stopped(evidence: Evidence, why: Stop.Why.ValueType) -> tuple[int, ...]:
    return tuple(sorted(seat for seat, held in evidence.stops.items() if held[0].stop.why == why))


def _finished(evidence: Evidence, game: Game) -> Ending:
    if game.drawn:
        return Ending("drawn", evidence.transcript.step, game.rounds_won)
    standings = game.final_standings()
    return Ending("played", evidence.transcript.step, game.rounds_won, standings[0], standings, totals=game.totals)


def _forfeit(
    evidence: Evidence,
    game: Game,
    charges: Collection[Charge],
    resigned: Sequence[int] = (),
    absent: Sequence[int] = (),
    claimed_by: Sequence[int] = (),
    *,
    audited: bool = False,
) -> Ending:
    standings = game.standings_without({*(charge.seat for charge in charges), *resigned, *absent}, audited=audited)
    return Ending(
        "cheating" if charges else "absent" if absent else "resigned",
        evidence.transcript.step,
        game.rounds_won,
        standings[0] if standings else (),
        standings,
        tuple(sorted(charges)),
        tuple(resigned),
        tuple(absent),
        tuple(claimed_by),
        game.totals,
    )
