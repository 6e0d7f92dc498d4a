"""The score of a match, and how it is won."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from briscola_node.rules.cards import Card
from briscola_node.rules.modes import Rules
from briscola_node.rules.round import Round


@dataclass(frozen=True, slots=True)
class Match:
    rules: Rules
    hand: int  # Of the round in play, or about to be dealt.
    number: int  # Of that round, from 1.
    rounds_won: tuple[int, ...]  # By seat.

    @classmethod
    def start(cls, rules: Rules, hand: int = 0) -> Match:
        return cls(rules, hand, 1, (0,) * rules.seats)

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that have won the match; none while it goes on."""
        return tuple(seat for seat, won in enumerate(self.rounds_won) if won >= self.rules.rounds)

    def deal(self, deck: Sequence[Card]) -> Round:
        return Round.deal(self.rules, deck, self.hand)

    def score(self, round: Round) -> Match:
        """Count a finished round."""
        if not round.over:
            raise ValueError("only a finished round can be scored")
        winners = round.winners
        return replace(
            self,
            hand=round.mover if self.rules.name == "spanish" else (self.hand + 1) % self.rules.seats,
            number=self.number + 1,
            rounds_won=tuple(won + (seat in winners) for seat, won in enumerate(self.rounds_won)),
        )

    def standings(self, at_fault: Collection[int] = (), points: Sequence[int] = ()) -> tuple[tuple[int, ...], ...]:
        """The sides with no seat at fault, best first: by rounds, by `points` (per seat), then from the hand on."""
        sides = [side for side in self.rules.sides_from(self.hand) if not any(seat in at_fault for seat in side)]
        sides.sort(key=lambda side: (-self.rounds_won[side[0]], -sum(points[seat] for seat in side) if points else 0))
        return tuple(sides)

    def forfeit(self, at_fault: Collection[int], points: Sequence[int] = ()) -> tuple[int, ...]:
        """The winners when these seats forfeit. Give the round's `points` only if its deal passed the audit."""
        return next(iter(self.standings(at_fault, points)), ())
