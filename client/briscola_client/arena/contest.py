"""A plan being played: the games so far, and the batches that are still due."""

from __future__ import annotations

import copy
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from briscola_client.arena import workers
from briscola_client.arena.batch import Ended
from briscola_client.arena.bench import Bench
from briscola_client.arena.plan import Plan
from briscola_client.arena.result import Result
from briscola_client.arena.saved import Saved
from briscola_client.arena.scores import figures_of
from briscola_client.arena.sequential import SequentialTest
from briscola_client.arena.tally import Tally

# Called with each new game, and the bots that it put on the bench.
Progress = Callable[[Result, list[int]], None]


class Contest:
    """Gathers games from the folder and from the workers, each once. It can be reported on at any point."""

    def __init__(
        self, plan: Plan, bench: Bench, saved: Saved | None = None, *, cores: int = 1, scheduler: str | None = None
    ) -> None:
        self.plan = saved.plan if saved else plan
        self._first_bench, self._saved = bench, saved
        self._cores, self._scheduler = cores, scheduler
        self._count_saved_games()

    @property
    def tally(self) -> Tally:
        """The totals so far, without any games that workers played after a sequential test reached its verdict."""
        if self._decided or not self._unweighed:
            return self._tally
        tally = copy.deepcopy(self._tally)
        for result in self._unweighed.values():
            tally.count(result)
        return tally

    @property
    def complete(self) -> bool:
        return self._games == self.plan.total or self._decided

    def revive(self) -> list[int]:
        """Start afresh with each bot that never ran in any saved game, but runs now. Gives those bots.

        What it lacked may have been no part of it: a package or an interpreter that has since been installed.
        """
        dead = [record.bot for record in self._tally.bots if 0 < record.games == record.never_ran]
        dead = [bot for bot in dead if not self._first_bench.stand_in(bot)]
        if not (self._saved and dead):
            return []
        running: set[int] = set()

        def ended(result: Result) -> None:
            seated = zip(result.fixture.lineup, result.seats, strict=True)
            running.update(bot for bot, showing in seated if showing.moves and not showing.never_ran)

        tables = {next(at for at, table in enumerate(self.plan.tables) if bot in table) for bot in dead}
        self._run((([at * self.plan.games + 1], copy.deepcopy(self._first_bench)) for at in tables), ended)
        if revived := [bot for bot in dead if bot in running]:
            for bot in revived:
                self._saved.start_afresh(bot)
            self.plan = self._saved.plan
            self._count_saved_games()
        return revived

    def play(self, progress: Progress) -> None:
        def ended(result: Result) -> None:
            if self._is_played(result.fixture.number):
                return
            if self._saved:
                result = self._saved.add(result)
            progress(result, self._count(result))
            if self._decided:
                raise workers.StopPlay

        if not self.complete:
            with suppress(workers.StopPlay):
                self._run(self._batches(), ended)

    def report(self) -> dict[str, Any]:
        report = figures_of(self.tally) | {"complete": self.complete}
        return report | {"sequential": self.test.summary()} if self.test else report

    @property
    def _decided(self) -> bool:
        return bool(self.test and self.test.verdict)

    def _run(self, batches: workers.Batches, ended: Ended) -> None:
        if self._scheduler:
            workers.on_cluster(self.plan, batches, ended, self._scheduler)
        else:
            workers.on_cores(self.plan, batches, ended, self._cores)

    def _count_saved_games(self) -> None:
        self.test = SequentialTest(self.plan.margin) if self.plan.margin else None
        self._bench, self._tally, self._games = copy.deepcopy(self._first_bench), Tally(self.plan), 0
        self._played: dict[int, bytearray] = {}  # By table, a flag for each game.
        self._unweighed: dict[int, Result] = {}  # Games that a sequential test has yet to reach.
        for result in self._saved.earlier() if self._saved else ():
            self._count(result)

    def _is_played(self, number: int) -> bool:
        table, game = divmod(number - 1, self.plan.games)
        return table in self._played and bool(self._played[table][game])

    def _count(self, result: Result) -> list[int]:
        table, game = divmod(result.fixture.number - 1, self.plan.games)
        if table not in self._played:
            self._played[table] = bytearray(self.plan.games)
        self._played[table][game] = True
        self._games += 1
        if self.test:
            self.test.count(result)
            self._unweighed[result.fixture.number] = result
            while self._tally.games < self.test.games:
                self._tally.count(self._unweighed.pop(self._tally.games + 1))
        else:
            self._tally.count(result)
        return self._bench.count(result)

    def _batches(self) -> workers.Batches:
        for numbers in self.plan.batches():
            if due := [number for number in numbers if not self._is_played(number)]:
                yield due, copy.deepcopy(self._bench)
