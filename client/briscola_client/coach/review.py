"""An analysed match from one seat: how its chances went, its costliest moves, and its luck apart from its play."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from briscola.v1.profile_pb2 import Frame, Replay
from briscola_client.coach.chances import AS_GOOD, best_of, cost_of

MOST_MISTAKES = 3
# A move that somebody else made for the seat's side is marked from this cost on, and only the costliest few are.
LAPSE_COST, MOST_LAPSES = 0.1, 3


class Point(NamedTuple):
    """The seat's chance of the round as it came to move, or the round's result."""

    frame: int
    chance: float
    # What the move then gave away. Among a review's `points`, only the seat's own player's moves have a cost.
    cost: float = 0


class Mistake(NamedTuple):
    frame: int
    cost: float
    played: str
    better: str


class Balance(NamedTuple):
    """What took the seat from an even start to its results. Each figure is in rounds: 0.25 is a quarter of one.

    `even - given_away + others + luck` is `result`.
    """

    rounds: int
    even: float
    given_away: float
    # What the opponents gave away, less what partners, bots and the clock gave away for this side.
    others: float
    luck: float
    result: float
    # The part of `others` that partners gave away, as a positive figure.
    by_partners: float


class Review(NamedTuple):
    seat: int
    points: Sequence[Point]
    # The costliest first.
    mistakes: Sequence[Mistake]
    balance: Balance
    # Moves of any seat that could not be judged, since the record hides the mover's cards.
    hidden: int
    # Moves of this seat that a bot or the clock made.
    not_own: int
    # The costliest moves that a partner, a bot or the clock made for the seat's side, the worst first.
    # A partner's chance is judged from the partner's own view.
    lapses: Sequence[Point]

    @property
    def graph(self) -> list[Point]:
        """The points and the lapses together, in playing order."""
        return sorted({point.frame: point for point in (*self.points, *self.lapses)}.values())


def review(replay: Replay, seat: int) -> Review:
    frames = replay.frames
    rounds = [list(numbers) for _, numbers in groupby(range(len(frames)), lambda number: frames[number].round)]
    points = [_points(frames, numbers, seat) for numbers in rounds]
    balances = [
        _balance([frames[number] for number in numbers], curve, seat)
        for numbers, curve in zip(rounds, points, strict=True)
        if curve
    ]
    lapses = [lapse for numbers in rounds for lapse in _lapses(frames, numbers, seat)]
    return Review(
        seat,
        [point for curve in points for point in curve],
        mistakes(replay, seat)[:MOST_MISTAKES],
        Balance(*map(sum, zip(Balance(0, 0, 0, 0, 0, 0, 0), *balances, strict=True))),
        hidden=sum(bool(frame.move) and not frame.chances for frame in frames),
        not_own=sum(bool(frame.by) and frame.seat == seat for frame in frames),
        lapses=sorted(lapses, key=lambda lapse: -lapse.cost)[:MOST_LAPSES],
    )


def is_own(frame: Frame, seat: int) -> bool:
    """Whether the seat's own player made the frame's move, and it has been judged."""
    return frame.seat == seat and bool(frame.chances) and not frame.by


def mistakes(replay: Replay, seat: int) -> list[Mistake]:
    """All of the seat's own, the costliest first."""
    found = [mistake_in(frame, number) for number, frame in enumerate(replay.frames) if is_own(frame, seat)]
    return sorted(filter(None, found), key=lambda mistake: -mistake.cost)


def mistake_in(frame: Frame, number: int) -> Mistake | None:
    if (cost := cost_of(frame.move, frame.chances)) < AS_GOOD:
        return None
    return Mistake(number, cost, frame.move, best_of(frame.chances).move)


def _lapses(frames: Sequence[Frame], numbers: Sequence[int], seat: int) -> list[Point]:
    own = next(side for side in _sides(frames[numbers[-1]]) if seat in side)
    return [
        Point(number, best_of(frame.chances).win, cost)
        for number in numbers
        if (frame := frames[number]).seat in own
        and not is_own(frame, seat)
        and (cost := cost_of(frame.move, frame.chances)) >= LAPSE_COST
    ]


def _points(frames: Sequence[Frame], numbers: Sequence[int], seat: int) -> list[Point]:
    points = []
    for number in numbers:
        frame = frames[number]
        if frame.seat == seat and frame.chances:
            cost = cost_of(frame.move, frame.chances)
            after = next(chance.win for chance in frame.chances if chance.move == frame.move)
            points.append(Point(number, after + cost, 0 if frame.by else cost))
    last = frames[numbers[-1]]
    if points and last.final_points:
        points.append(Point(numbers[-1], _result(last, seat)))
    return points


def _result(last: Frame, seat: int) -> float:
    if last.final_winners:
        return float(seat in last.final_winners)
    sides = _sides(last)
    totals = {side: sum(last.final_points[each] for each in side) for side in sides}
    return 0.5 * any(seat in side and total == max(totals.values()) for side, total in totals.items())


def _balance(frames: Sequence[Frame], curve: Sequence[Point], seat: int) -> Balance:
    """The balance of one round. If it was cut short, the seat's last known chance stands for its result."""
    sides = _sides(frames[-1])
    own = next(side for side in sides if seat in side)
    given_away, others, by_partners = sum(point.cost for point in curve), 0.0, 0.0
    for frame in frames:
        if not is_own(frame, seat):
            cost = cost_of(frame.move, frame.chances)
            # What one opponent gives away, the other sides share.
            others += -cost if frame.seat in own else cost / (len(sides) - 1)
            by_partners += cost * (frame.seat in own and frame.seat != seat)
    even, result = 0.5 if frames[0].rules == "chiamata" else 1 / len(sides), curve[-1].chance - curve[-1].cost
    return Balance(1, even, given_away, others, result - even + given_away - others, result, by_partners)


def _sides(frame: Frame) -> list[tuple[int, ...]]:
    """Who played together in a round, by its last frame. In Chiamata that is known once the called card has fallen."""
    seats = range(frame.seats)
    if frame.HasField("partner"):
        callers = tuple(seat for seat in seats if seat in (frame.caller, frame.partner))
        return [callers, tuple(seat for seat in seats if seat not in callers)]
    return [tuple(seats[first::2]) for first in (0, 1)] if frame.couples else [(seat,) for seat in seats]
