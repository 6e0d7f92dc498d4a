"""What is kept of one game."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from briscola_client.arena.plan import Fixture
from briscola_client.bots.bot import Answer
from briscola_node.refusal import Refusal
from briscola_node.rules import Match, Rules
from briscola_node.rules.chiamata import MOST_SCORE


@dataclass(slots=True)
class Showing:
    """How one seat did."""

    share: float = 0
    points: int = 0  # Its side's.
    round_score: int = 0  # In Chiamata.
    moves: int = 0
    timed_moves: int = 0  # Those that had no start-up in them.
    thought_s: float = 0
    slowest_s: float = 0
    forfeited: bool = False
    never_ran: bool = False
    stalled: bool = False
    faults: list[Refusal] = field(default_factory=list)
    printed: dict[str, list[str]] = field(default_factory=dict)  # With the first fault of each template.

    def count(self, answer: Answer, *, strict: bool = False) -> None:
        self.moves += 1
        if (thought_s := answer.thought_s) is not None:
            self.timed_moves += 1
            self.thought_s += thought_s
            if thought_s > self.slowest_s:
                self.slowest_s = thought_s
        if answer.fault:
            self.faults.append(answer.fault)
            self.printed.setdefault(answer.fault.template, answer.remarks)
            self.stalled |= answer.stalled
            self.never_ran |= answer.move == "resign"
            self.forfeited |= strict or self.never_ran

    def settle(self, share: float, points: int, round_score: int = 0) -> None:
        self.share, self.points, self.round_score = share, points, round_score


@dataclass(frozen=True, slots=True)
class Course:
    """All that is needed to show a game again. Cards and moves are in one string each, to keep a long contest small."""

    deck: str = ""  # In the order that `deal` takes. A card that nobody saw is "?".
    hand: int = 0
    moves: str = ""  # Cards, "switch", and what is said in an auction. A seat that could switch and did not, drew.


@dataclass(frozen=True, slots=True)
class Result:
    """A finished game."""

    fixture: Fixture
    seats: list[Showing]
    course: Course
    reason: str  # "played", "drawn" or "resigned", which a forfeit is too.
    winners: tuple[int, ...]
    at_fault: tuple[int, ...]
    ended_at: int  # In seconds since 1970.
    saved_as: int = 0  # Its number in a contest's folder.

    @property
    def number(self) -> int:
        """The one that people see."""
        return self.saved_as or self.fixture.number


def scored(
    rules: Rules,
    fixture: Fixture,
    seats: list[Showing],
    course: Course,
    points: Sequence[int],
    winners: Sequence[int] = (),
    *,
    resigned: Sequence[int] = (),
    drawn: bool = False,
    scores: Sequence[int] = (),
) -> Result:
    """Winners get 1. With none, the sides that share the best score get a half, as all do in an agreed draw.

    If any seat resigned or forfeited, the best of the other sides wins instead, and nobody else gets anything.
    In Chiamata the others keep the `scores` of a round that was played out, and all win one that was not.
    The seat at fault loses the most that a round can, so that a forfeit never pays.
    """
    at_fault = tuple(seat for seat, showing in enumerate(seats) if showing.forfeited or seat in resigned)
    reason = "resigned" if at_fault else "drawn" if drawn else "played"
    if rules.chiamata:
        winners = [seat for seat in (winners if scores else range(rules.seats)) if seat not in at_fault]
        for seat, showing in enumerate(seats):
            score = -MOST_SCORE if seat in at_fault else scores[seat] if scores else 0
            showing.settle(float(seat in winners), points[seat], score)
        return Result(fixture, seats, course, reason, tuple(winners), at_fault, int(time.time()))
    if at_fault:
        winners = Match.start(rules, course.hand).forfeit(at_fault, points)
    totals = [sum(points[partner] for partner in rules.side(seat)) for seat in range(rules.seats)]
    for seat, showing in enumerate(seats):
        ties = not winners and not at_fault and (drawn or totals[seat] == max(totals))
        showing.settle(0.5 if ties else float(seat in winners), totals[seat])
    return Result(fixture, seats, course, reason, tuple(winners), at_fault, int(time.time()))
