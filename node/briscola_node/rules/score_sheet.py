"""The score of a match of Chiamata, and how it is won."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from briscola_node.rules.cards import Card
from briscola_node.rules.chiamata import ChiamataRound
from briscola_node.rules.modes import Rules


@dataclass(frozen=True, slots=True)
class ScoreSheet:
    rules: Rules
    hand: int  # Of the round in play, or about to be dealt.
    number: int  # Of that round, from 1.
    rounds_won: tuple[int, ...]  # By seat, the rounds in which it scored above zero. They decide nothing.
    totals: tuple[int, ...]  # By seat, its scores added up.

    @classmethod
    def start(cls, rules: Rules, hand: int = 0) -> ScoreSheet:
        return cls(rules, hand, 1, (0,) * rules.seats, (0,) * rules.seats)

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that have won the match; none while it goes on."""
        return self.standings()[0] if self.number > self.rules.rounds else ()

    def deal(self, deck: Sequence[Card]) -> ChiamataRound:
        return ChiamataRound.deal(self.rules, deck, self.hand)

    def score(self, round: ChiamataRound) -> ScoreSheet:
        """Count a finished round."""
        if not round.over:
            raise ValueError("only a finished round can be scored")
        scores = round.scores
        return ScoreSheet(
            self.rules,
            (self.hand + 1) % self.rules.seats,
            self.number + 1,
            tuple(won + (score > 0) for won, score in zip(self.rounds_won, scores, strict=True)),
            tuple(total + score for total, score in zip(self.totals, scores, strict=True)),
        )

    def standings(self, at_fault: Collection[int] = ()) -> tuple[tuple[int, ...], ...]:
        """The seats that are not at fault, best first. Those with equal totals share a place."""
        totals = {seat: total for seat, total in enumerate(self.totals) if seat not in at_fault}
        places = sorted(set(totals.values()), reverse=True)
        return tuple(tuple(seat for seat, total in totals.items() if total == place) for place in places)

    def forfeit(self, at_fault: Collection[int]) -> tuple[int, ...]:
        """The winners when these seats forfeit. An unfinished round counts for nothing."""
        return next(iter(self.standings(at_fault)), ())
