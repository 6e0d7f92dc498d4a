"""Which games are played. Everything about a game follows from the plan and the game's number."""

from __future__ import annotations

import hashlib
import math
import random
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from pathlib import Path

from briscola_node.refusal import Refusal
from briscola_node.rules import Card, Rules


@dataclass(frozen=True)
class Fixture:
    number: int  # From 1.
    deal: int  # Games with the same deal have the same cards in each seat.
    lineup: tuple[int, ...]  # The bot in each seat, as an index into the plan's.


@dataclass(frozen=True)
class Plan:
    bots: tuple[str, ...]
    rules: Rules
    games: int  # For each table.
    seed: int = 0
    round_robin: bool = False
    turn_time_ms: int = 5000
    network: bool = False
    folder: Path = field(default_factory=Path.cwd)  # Where the bots' files and commands are looked for.

    def __post_init__(self) -> None:
        if self.round_robin and len(self.bots) < self.sides:
            raise Refusal("A round robin at such a table needs at least {count} bots.", count=self.sides)
        if not self.round_robin and len(self.bots) not in (self.sides, self.rules.seats):
            raise Refusal(
                "{count} bots do not fit this table. Give one for each side, or use --round-robin.",
                count=len(self.bots),
            )

    @property
    def sides(self) -> int:
        return 2 if self.rules.couples else self.rules.seats

    @cached_property
    def tables(self) -> list[tuple[int, ...]]:
        """The groups of bots that meet."""
        return list(combinations(range(len(self.bots)), self.sides if self.round_robin else len(self.bots)))

    @property
    def total(self) -> int:
        return self.games * len(self.tables)

    def fixture(self, number: int) -> Fixture:
        if not 1 <= number <= self.total:
            raise Refusal("There is no game {number}: they run from 1 to {total}.", number=number, total=self.total)
        table, game = divmod(number - 1, self.games)
        bots = self.tables[table]
        deal, rotation = divmod(game, len(bots))
        lineup = tuple(bots[(seat + rotation) % len(bots)] for seat in range(self.rules.seats))
        # Real nodes shuffle for themselves, and no seed can make them repeat a deal.
        return Fixture(number, number if self.network else deal, lineup)

    def deck(self, fixture: Fixture) -> list[Card]:
        deck = list(self.rules.deck)
        random.Random(f"{self.seed}/{fixture.deal}").shuffle(deck)
        return deck

    def match_id(self, fixture: Fixture) -> str:
        return hashlib.sha256(f"{self.seed}/{fixture.number}".encode()).hexdigest()

    def batches(self) -> list[range]:
        """Runs of game numbers, each with freshly started bots.

        They do not depend on the worker count, so even a bot with a memory plays the same with any.
        """
        size = max(2 * math.isqrt(self.games), 4)
        starts = ((first, table) for table in range(len(self.tables)) for first in range(0, self.games, size))
        return [
            range(table * self.games + first + 1, table * self.games + min(first + size, self.games) + 1)
            for first, table in starts
        ]
