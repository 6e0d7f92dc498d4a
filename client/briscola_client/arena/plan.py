"""Which games are played. Everything about a game follows from the plan and the game's number."""

from __future__ import annotations

import hashlib
import math
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, reduce
from itertools import combinations
from operator import xor
from pathlib import Path

from briscola_client.arena.entry_process import EntryLauncher
from briscola_client.bots.spec import built_in_name
from briscola_node.refusal import Code, Refusal
from briscola_node.rules import Card, Rules

MOST_TABLES = 100_000
ENOUGH_BATCHES = 8  # To keep a laptop's cores busy.
FIRST_LOOK = 16  # The deals in a sequential test's first batches.
SAME_DEALS_FROM = 100  # Games at each table. With fewer, tables are staggered: see `Plan._stagger`.
# Where a staggered table starts, in quarters of those games. The first two are half apart, and so are the last two,
# so that a block of two bots can play up to half of the games before a deal repeats.
_QUARTERS = (0, 2, 1, 3)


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
    hand_ins: Mapping[int, EntryLauncher] = field(default_factory=dict)  # The bots that came from a class's folder.
    without_bot: tuple[tuple[str, Refusal], ...] = ()  # The hand-ins that do not play, each with its name and why.
    first_deals: Mapping[tuple[int, ...], int] = field(default_factory=dict)  # By table, where that is not 0.
    places: tuple[int, ...] = ()  # A number for each bot that stays when others join. Without these, its index.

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
        rotation = game % len(bots)
        lineup = tuple(bots[(seat + rotation) % len(bots)] for seat in range(self.rules.seats))
        return Fixture(number, self._deal(bots, game // self.games_a_deal), lineup, rotation)

    def find(self, lineup: tuple[int, ...], deal: int) -> Fixture | None:
        """The game with these bots in these seats on this deal, if the plan has one."""
        bots = tuple(sorted(set(lineup)))
        nth = deal - self._first_deal(bots)
        if stagger := self._stagger(bots):
            nth = (nth - stagger) % self._common_deals
        game = nth * self.games_a_deal + bots.index(lineup[0]) % self.games_a_deal
        if bots not in self._table_numbers or not 0 <= game < self.games:
            return None
        fixture = self.fixture(self._table_numbers[bots] * self.games + game + 1)
        return fixture if (fixture.lineup, fixture.deal) == (lineup, deal) else None

    def deck(self, fixture: Fixture) -> list[Card]:
        return shuffled(self.rules, self.seed, fixture.deal)

    def batches(self) -> Iterator[list[int]]:
        """Runs of game numbers, each for freshly started bots.

        Batches do not depend on the worker count, so even a bot with a memory plays the same with any.
        """
        rotations = range(self._rotations)
        # A sequential test needs each deal's games together. Otherwise a batch has one rotation, and fewer processes.
        shares = [rotations] if self.margin else [range(rotation, rotation + 1) for rotation in rotations]
        for deals in self._runs_of_deals():
            for tables in self._groups():
                for share in shares:
                    games = [deal * len(rotations) + rotation for deal in deals for rotation in share]
                    if numbers := [t * self.games + game + 1 for game in games if game < self.games for t in tables]:
                        yield numbers

    @property
    def games_a_deal(self) -> int:
        """At one table. Real nodes shuffle for themselves, and no seed can make them repeat a deal."""
        return 1 if self.network else self._rotations

    @property
    def _rotations(self) -> int:
        return len(self.tables[0])

    @cached_property
    def _table_numbers(self) -> dict[tuple[int, ...], int]:
        return {bots: number for number, bots in enumerate(self.tables)}

    def _first_deal(self, bots: tuple[int, ...]) -> int:
        return self.first_deals.get(bots, 0) + self.network

    @property
    def _deals(self) -> int:
        """At each table."""
        return math.ceil(self.games / self._rotations)

    @property
    def _common_deals(self) -> int:
        return SAME_DEALS_FROM // self._rotations

    @property
    def _is_common(self) -> bool:
        return self.games >= self._common_deals * self._rotations

    def _place(self, bot: int) -> int:
        return self.places[bot] if self.places else bot

    def _deal(self, bots: tuple[int, ...], nth: int) -> int:
        stagger = self._stagger(bots)
        return self._first_deal(bots) + ((nth + stagger) % self._common_deals if stagger else nth)

    def _stagger(self, bots: tuple[int, ...]) -> int:
        """How many of the common deals this table skips at first.

        Starting a process costs as much as ten games, and no process may see a deal twice. If a bot's tables start at
        different deals, one process can play at several of them. A table wraps round to the deals that it skipped, so
        a later run with more games ends with the same deals at every table.
        """
        if not self.round_robin or self.network or self.margin or self._is_common:
            return 0
        places = set(map(self._place, bots))
        # Three bots are too few to share processes, and a built-in bot has none.
        if max(places) < 3 or all(built_in_name(self.bots[bot]) for bot in bots):
            return 0
        # An exclusive or of the places gives a bot a different quarter against each of four consecutive rivals.
        # Mixing in 0, 1 and so on makes the contest's first table start at the first deal.
        quarter = _QUARTERS[reduce(xor, [*places, *range(len(bots))]) % len(_QUARTERS)]
        return self._common_deals * quarter // len(_QUARTERS)

    def _groups(self) -> Iterator[list[int]]:
        """The tables that share their bots' processes. In a group, no bot has the same deal at two tables."""
        # Bots meet in blocks, as large as their deals allow, but small enough to keep several workers busy.
        fitting = min(self._common_deals // self._deals, len(self.bots) // 2)
        size = max(size for size in (1, 2, len(_QUARTERS)) if size <= max(fitting, 1))
        if self.network or all(map(built_in_name, self.bots)):
            size = 1
        blocks = defaultdict(list)
        for table, bots in enumerate(self.tables):
            blocks[tuple(bot // size for bot in bots)].append(table)
        # Neighbours come first, so that every bot soon has a score.
        for key in sorted(blocks, key=lambda key: key[-1] - key[0]):
            yield from self._without_repeats(blocks[key]) if size > 1 else [blocks[key]]

    def _without_repeats(self, tables: list[int]) -> list[list[int]]:
        groups: list[tuple[list[int], set[tuple[int, int]]]] = []
        for table in tables:
            bots = self.tables[table]
            dealt = {(bot, self._deal(bots, nth)) for nth in range(self._deals) for bot in bots}
            group = next((group for group in groups if group[1].isdisjoint(dealt)), None)
            if group is None:
                groups.append(group := ([], set()))
            group[0].append(table)
            group[1].update(dealt)
        return [members for members, _dealt in groups]

    def _runs_of_deals(self) -> Iterator[range]:
        deals = self._deals
        # A stint is the deals that one process plays. Longer ones mean fewer processes to start, but also fewer batches
        # to share among the workers. So a stint is doubled only if that leaves enough batches.
        if all(map(built_in_name, self.bots)):
            stint = max(2 * math.isqrt(self.games), 4)
        else:
            stint = max(2 * math.isqrt(self.total), 4)
            stint *= 2 if self.total // (2 * stint) >= ENOUGH_BATCHES else 1
        even = math.ceil(deals / max(round(deals / stint), 1))
        first = 0
        while first < deals:
            # A sequential test may stop early, so its runs start short.
            size = max(2 * math.isqrt(first), FIRST_LOOK) if self.margin else even
            yield range(first, min(first + size, deals))
            first += size


def shuffled(rules: Rules, seed: int, deal: int) -> list[Card]:
    deck = list(rules.deck)
    random.Random(f"{seed}/{deal}").shuffle(deck)
    return deck


def match_id(number: int, face_up: Card) -> str:
    """The id that bots are told, and may seed themselves from. It is made only of what every seat sees anyway."""
    return hashlib.sha256(f"{number}/{face_up}".encode()).hexdigest()
