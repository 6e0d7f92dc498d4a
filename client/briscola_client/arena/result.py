"""What is kept of one game."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from briscola_client.arena.plan import Fixture
from briscola_client.bots.bot import Answer
from briscola_node.refusal import Refusal
from briscola_node.rules import Rules


@dataclass
class Showing:
    """How one seat did."""

    share: float = 0
    points: int = 0  # Its side's.
    moves: int = 0
    thought_s: float = 0
    slowest_s: float = 0
    faults: list[Refusal] = field(default_factory=list)

    def count(self, answer: Answer) -> None:
        self.moves += 1
        self.thought_s += answer.thought_s
        self.slowest_s = max(self.slowest_s, answer.thought_s)
        if answer.fault:
            self.faults.append(answer.fault)


class Result:
    def __init__(self, fixture: Fixture) -> None:
        self.fixture = fixture
        self.seats = [Showing() for _ in fixture.lineup]

    def score(self, rules: Rules, points: Sequence[int], winners: Sequence[int], *, drawn: bool = False) -> None:
        """Winners get 1. With none, the sides that share the best score get a half, as all do in an agreed draw."""
        totals = [sum(points[partner] for partner in rules.side(seat)) for seat in range(rules.seats)]
        for seat, showing in enumerate(self.seats):
            showing.points = totals[seat]
            showing.share = float(seat in winners) if winners else 0.5 * (drawn or totals[seat] == max(totals))
