"""A plan being played: the games so far, and the batches that are still due."""

from __future__ import annotations

import copy
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from briscola_client.arena import workers
from briscola_client.arena.bench import Bench
from briscola_client.arena.plan import Plan
from briscola_client.arena.result import Result
from briscola_client.arena.saved import Saved
from briscola_client.arena.scores import summary
from briscola_client.arena.sequential import SequentialTest

# Called with each new game, and the bots that it put on the bench.
Progress = Callable[[Result, list[int]], None]


class Contest:
    """Gathers games from the folder and from the workers, each once. It can be reported on at any point."""

    def __init__(self, plan: Plan, bench: Bench, saved: Saved | None = None) -> None:
        self.plan = plan
        self.test = SequentialTest(plan.margin) if plan.margin else None
        self._bench, self._saved = bench, saved
        self._results: dict[int, Result] = {}
        for result in saved.earlier if saved else ():
            self._count(result)

    @property
    def results(self) -> list[Result]:
        """The games that count, in order. Those that workers played past a sequential test's verdict do not."""
        last = self.test.games if self.test and self.test.verdict else self.plan.total
        return [self._results[number] for number in sorted(self._results) if number <= last]

    @property
    def complete(self) -> bool:
        return len(self._results) == self.plan.total or self._decided

    def play(self, progress: Progress, *, cores: int = 1, scheduler: str | None = None) -> None:
        def ended(result: Result) -> None:
            if result.fixture.number in self._results:
                return
            if self._saved:
                self._saved.add(result)
            progress(result, self._count(result))
            if self._decided:
                raise workers.StopPlay

        if self.complete:
            return
        with suppress(workers.StopPlay):
            if scheduler:
                workers.on_cluster(self.plan, self._batches(), ended, scheduler)
            else:
                workers.on_cores(self.plan, self._batches(), ended, cores)

    def report(self) -> dict[str, Any]:
        report = summary(self.plan, self.results) | {"complete": self.complete}
        return report | {"sequential": self.test.summary()} if self.test else report

    @property
    def _decided(self) -> bool:
        return bool(self.test and self.test.verdict)

    def _count(self, result: Result) -> list[int]:
        self._results[result.fixture.number] = result
        if self.test:
            self.test.count(result)
        return self._bench.count(result)

    def _batches(self) -> workers.Batches:
        for numbers in self.plan.batches():
            if due := [number for number in numbers if number not in self._results]:
                yield due, copy.deepcopy(self._bench)
