"""Running totals. A game is counted and let go, so a long contest takes hardly more memory than a short one."""

from __future__ import annotations

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from typing import Any

from briscola_client.arena.plan import Plan
from briscola_client.arena.result import Result
from briscola_node.refusal import Refusal

WORST_GAMES = 3


class Deals:
    """A figure from each game, grouped by deal. Finished deals with the same figures are kept once, with a count."""

    def __init__(self, games_a_deal: int) -> None:
        self._games_a_deal = games_a_deal
        self._open: dict[int, array[float]] = {}
        self._whole: Counter[tuple[float, ...]] = Counter()

    def add(self, deal: int, figure: float) -> None:
        figures = self._open.setdefault(deal, array("d"))
        figures.append(figure)
        if len(figures) == self._games_a_deal:
            self._whole[tuple(sorted(self._open.pop(deal)))] += 1
            self._open = self._open or {}  # A new dict, because an emptied one keeps its memory.

    def all(self) -> list[Sequence[float]]:
        return [*self._whole.elements(), *self._open.values()]


class Record:
    """One bot's games, at one table or at all of its tables. They may come in any order."""

    def __init__(self, bot: int, games_a_deal: int, worst_kept: int) -> None:
        self.bot, self._worst_kept = bot, worst_kept
        self.games = self.forfeits = self.never_ran = self.timed_moves = 0
        self.thought_s = self.slowest_s = 0.0
        self.shares, self.round_scores = Deals(games_a_deal), Deals(games_a_deal)
        self.faults: dict[str, dict[str, Any]] = {}
        self.first_game = 0
        # A game that anybody forfeited tells nothing about points, and is left out of these.
        self.points = self.games_with_points = 0
        self.worst_game: tuple[int, int] | None = None  # How it did, and the game's number.
        self.worst: list[tuple[tuple[int, int], Result]] = []

    def count(self, result: Result, *, chiamata: bool) -> None:
        seated = zip(result.seats, result.fixture.lineup, strict=True)
        own = [showing for showing, sitter in seated if sitter == self.bot]
        self.games += 1
        self.first_game = min(self.first_game or result.number, result.number)
        self.forfeits += any(showing.forfeited for showing in own)
        self.never_ran += any(showing.never_ran for showing in own)
        self.shares.add(result.fixture.deal, own[0].share)
        if chiamata:
            self.round_scores.add(result.fixture.deal, own[0].round_score)
        for showing in own:
            self.timed_moves += showing.timed_moves
            self.thought_s += showing.thought_s
            self.slowest_s = max(self.slowest_s, showing.slowest_s)
            for fault in showing.faults:
                self._count_fault(fault, result.number, showing.printed.get(fault.template, []))
        if not any(showing.forfeited for showing in result.seats):
            self.points += own[0].points
            self.games_with_points += 1
            rank = own[0].round_score if chiamata else own[0].points, result.number
            self.worst_game = min(self.worst_game or rank, rank)
            self.worst = sorted([*self.worst, (rank, result)], key=lambda kept: kept[0])[: self._worst_kept]

    def _count_fault(self, fault: Refusal, number: int, printed: list[str]) -> None:
        known = self.faults.get(fault.template)
        if known is None or number < known["first_game"]:
            known = self.faults[fault.template] = fault_line(fault, number, known["moves"] if known else 0, printed)
        known["moves"] += 1


def fault_line(fault: Refusal, first_game: int, moves: int, printed: Sequence[str] = ()) -> dict[str, Any]:
    text = {"id": fault.template, "values": fault.values}
    return {"cause": str(fault), "first_game": first_game, "moves": moves, "text": text, "printed": list(printed)}


class Tally:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.games = plan, 0
        tables_of = Counter(bot for table in plan.tables for bot in table)
        self.bots = [Record(bot, tables_of[bot] * plan.games_a_deal, WORST_GAMES) for bot in range(len(plan.bots))]
        self.tables: dict[int, list[Record]] = {}
        self.met: dict[tuple[int, int], Counter[float]] = defaultdict(Counter)  # A bot's shares against a rival.
        self.points: list[Counter[int]] = [Counter() for _ in plan.bots]  # How often each bot took how many.
        self.duels = array("f")  # Four figures each, as `ratings` takes them. A deal's number is exact up to 2**24.

    def count(self, result: Result) -> None:
        plan, lineup = self.plan, result.fixture.lineup
        self.games += 1
        records = [self.bots[bot] for bot in set(lineup)]
        if plan.round_robin:
            table = plan.table_of(result.fixture.number)
            if table not in self.tables:
                self.tables[table] = [Record(bot, plan.games_a_deal, 0) for bot in plan.tables[table]]
            records += self.tables[table]
        for record in records:
            record.count(result, chiamata=plan.rules.chiamata)
        if not any(showing.forfeited for showing in result.seats):
            for bot in set(lineup):
                self.points[bot][result.seats[lineup.index(bot)].points] += 1
        shares = {bot: showing.share for bot, showing in zip(lineup, result.seats, strict=True)}
        for bot, rival in self._rivals(permutations(shares, 2), lineup):
            self.met[bot, rival][shares[bot]] += 1
        for bot, rival in self._rivals(combinations(shares, 2), lineup):
            # A winner beat each of its rivals. Two losers tell nothing about each other, and nor do two winners.
            if 0 < (both := shares[bot] + shares[rival]) < 2:
                self.duels.extend((result.fixture.deal, bot, rival, shares[bot] / both))

    def _rivals(self, pairs: Iterator[tuple[int, int]], lineup: tuple[int, ...]) -> Iterator[tuple[int, int]]:
        side = self.plan.rules.side
        return ((bot, other) for bot, other in pairs if lineup.index(other) not in side(lineup.index(bot)))
