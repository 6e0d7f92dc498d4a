"""Which games are played. Everything about a game follows from the plan and the game's number."""

from __future__ import annotations

import hashlib
import math
import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from pathlib import Path

from briscola_client.bots.spec import built_in_name
from briscola_node.refusal import Code, Refusal
from briscola_node.rules import Card, Rules

MOST_TABLES = 100_000
MOST_RIVALS = 6  # That one process meets. A worker then has at most twice as many running, for two seats.
FIRST_LOOK = 16  # The deals in a sequential test's first batches.


@dataclass(frozen=True)
class Fixture:
    """One game, before it is played."""

    number: int  # From 1.
    deal: int  # Games with the same deal have the same cards in each seat.
    lineup: tuple[int, ...]  # The bot in each seat, as an index into the plan's.
    rotation: int  # How far the bots have moved round the table since this deal's first game.


@dataclass(frozen=True)
class Plan:
    """A contest's settings. A *table* is a group of bots that meet, and each plays the same number of games."""

    bots: tuple[str, ...]
    rules: Rules
    games: int  # For each table.
    seed: int = 0
    round_robin: bool = False
    gauntlet: bool = False  # Of the round robin's tables, only the first bot's are played.
    strict: bool = False
    margin: float | None = None  # The gain in score that a sequential test looks for.
    turn_time_ms: int = 5000
    start_s: float | None = None
    network: bool = False
    folder: Path = field(default_factory=Path.cwd)  # Where the bots' files and commands are looked for.
    labels: tuple[str, ...] = ()  # The bots' names, where these are not the words in `bots`.

    def __post_init__(self) -> None:
        count = len(self.bots)
        if self.margin and self.sides != 2:
            raise Refusal("A sequential test needs a game of two sides.", Code.BAD_SETTINGS)
        if self.round_robin and count < self.sides:
            raise Refusal(
                "A round robin at such a table needs at least {count} bots.", Code.BAD_SETTINGS, count=self.sides
            )
        if not self.round_robin and count not in (self.sides, self.rules.seats):
            raise Refusal(
                "{count} bots do not fit this table. Give one for each side, or use --round-robin.",
                Code.BAD_SETTINGS,
                count=count,
            )
        if self.round_robin and math.comb(count - self.gauntlet, self.sides - self.gauntlet) > MOST_TABLES:
            raise Refusal("These bots would make more than {most} tables.", Code.BAD_SETTINGS, most=MOST_TABLES)
        if self.margin and count != 2:
            raise Refusal("A sequential test compares two bots: the new one, then the old.", Code.BAD_SETTINGS)

    @property
    def names(self) -> tuple[str, ...]:
        return self.labels or self.bots

    @property
    def sides(self) -> int:
        return 2 if self.rules.couples else self.rules.seats

    @cached_property
    def tables(self) -> list[tuple[int, ...]]:
        everybody = range(len(self.bots))
        if self.gauntlet:
            return [(0, *rivals) for rivals in combinations(everybody[1:], self.sides - 1)]
        return list(combinations(everybody, self.sides if self.round_robin else len(everybody)))

    @property
    def total(self) -> int:
        return self.games * len(self.tables)

    def table_of(self, number: int) -> int:
        return (number - 1) // self.games

    def fixture(self, number: int) -> Fixture:
        if not 1 <= number <= self.total:
            raise Refusal(
                "There is no game {number}: they run from 1 to {total}.",
                Code.NOT_FOUND,
                number=number,
                total=self.total,
            )
        table, game = divmod(number - 1, self.games)
        bots = self.tables[table]
        deal, rotation = divmod(game, len(bots))
        lineup = tuple(bots[(seat + rotation) % len(bots)] for seat in range(self.rules.seats))
        # Real nodes shuffle for themselves, and no seed can make them repeat a deal.
        return Fixture(number, number if self.network else self._first_deals[table] + deal, lineup, rotation)

    def deck(self, fixture: Fixture) -> list[Card]:
        deck = list(self.rules.deck)
        random.Random(f"{self.seed}/{fixture.deal}").shuffle(deck)
        return deck

    def batches(self) -> Iterator[list[int]]:
        """Runs of game numbers, each for freshly started bots.

        They do not depend on the worker count, so even a bot with a memory plays the same with any.
        """
        rotations = range(self._rotations)
        # A sequential test needs each deal's games together. Otherwise a batch has one rotation, and fewer processes.
        shares = [rotations] if self.margin else [range(rotation, rotation + 1) for rotation in rotations]
        for deals in self._runs_of_deals():
            for tables in self._groups:
                for share in shares:
                    games = [deal * len(rotations) + rotation for deal in deals for rotation in share]
                    if numbers := [t * self.games + game + 1 for game in games if game < self.games for t in tables]:
                        yield numbers

    @property
    def _rotations(self) -> int:
        return len(self.tables[0])

    @property
    def _deals(self) -> int:
        """At each table."""
        return math.ceil(self.games / self._rotations)

    @cached_property
    def _stint(self) -> int:
        """The games that one process should play. More makes start-up cheaper, and fewer keeps more workers busy."""
        has_processes = not all(map(built_in_name, self.bots))
        return max(2 * math.isqrt(self.total if has_processes else self.games), 4)

    @cached_property
    def _rivals(self) -> int:
        """How many bots one process meets: several, when one table has too few deals to fill its stint."""
        wanted = 1 if all(map(built_in_name, self.bots)) else math.ceil(self._stint / self._deals - 0.25)
        return max(min(wanted, len(self.bots) // 2, MOST_RIVALS), 1)

    @cached_property
    def _groups(self) -> list[list[int]]:
        """The tables that share their bots' processes. Neighbours come first, so that every bot soon has a score."""
        groups = defaultdict(list)
        for table, bots in enumerate(self.tables):
            groups[tuple(bot // self._rivals for bot in bots)].append(table)
        return [groups[blocks] for blocks in sorted(groups, key=lambda blocks: blocks[-1] - blocks[0])]

    @cached_property
    def _first_deals(self) -> dict[int, int]:
        """By table. Tables play the same deals, unless they share processes: no process may see a deal twice."""
        return {table: place * self._deals for group in self._groups for place, table in enumerate(group)}

    def _runs_of_deals(self) -> Iterator[range]:
        even = math.ceil(self._deals / max(round(self._deals * self._rivals / self._stint), 1))
        first = 0
        while first < self._deals:
            # A sequential test may stop early, so its runs start short.
            size = max(2 * math.isqrt(first), FIRST_LOOK) if self.margin else even
            yield range(first, min(first + size, self._deals))
            first += size


def match_id(fixture: Fixture, face_up: Card) -> str:
    """The id that bots are told, and may seed themselves from. It is made only of what every seat sees anyway."""
    return hashlib.sha256(f"{fixture.number}/{face_up}".encode()).hexdigest()
