"""How a match ended, derived from its transcript and notices alone. A live node and `verify` both use this."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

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
    # The seats whose word is all that there is for an absence.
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
        # A resignation or a dispute that the chain has outrun changes nothing.
        charges = [*(charge for charge, _ in evidence.proofs.values()), *map(Charge._make, state.deal.strays)]
        return _forfeit(evidence, state.game, charges) if charges else _finished(evidence, state.game)
    if not evidence.stopping or evidence.awaited():
        return None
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


def claimed_ending(evidence: Evidence, keeper: int | None, ignoring: Collection[int] = ()) -> Ending | None:
    """The ending by absence, if the votes suffice. A `keeper` with a seat accepts only what it has voted for."""
    charter, charges = evidence.charter, evidence.charges()
    accusers: dict[int, list[int]] = {seat: [] for seat in range(charter.seats) if seat not in charges}
    for member, (vote, _) in evidence.current_votes().items():
        for seat in accusers.keys() & set(vote.accused):
            if charter.holders[seat] != member and member not in ignoring:
                accusers[seat] += [voter for voter in charter.seats_of(member) if voter not in charges]
    own = set(charter.seats_of(keeper)) - charges.keys()
    absent = [seat for seat, voters in accusers.items() if 2 * len(voters) >= len(accusers) and own <= set(voters)]
    if not set(absent) & set(evidence.awaited()):
        return None
    claimed_by = sorted({voter for seat in absent for voter in accusers[seat]})
    resigned = _stopped(evidence, Stop.WHY_RESIGN)
    return _forfeit(evidence, evidence.transcript.state.game, charges.values(), resigned, absent, claimed_by)


def abandoned_ending(evidence: Evidence) -> Ending:
    """Too few are left to say who is absent. What is proved still stands, but nobody wins."""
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
