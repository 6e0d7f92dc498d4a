"""Background tasks that belong together."""

import asyncio
from collections.abc import Coroutine
from typing import Any


class Tasks:
    """Holds each task until it is done, as asyncio does not. A task in a group is in the group's `parent` too."""

    def __init__(self, parent: "Tasks | None" = None) -> None:
        self._parent = parent
        self._running: set[asyncio.Task[None]] = set()

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = self._parent.spawn(work) if self._parent else asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        return task

    def cancel(self) -> None:
        for task in self._running:
            task.cancel()

    async def finish(self, patience_s: float) -> None:
        """Wait until all are done, and cancel those that take too long. A task can miss one cancellation, or can be
        spawned after it."""
        while self._running:
            _, late = await asyncio.wait(self._running, timeout=patience_s)
            for task in late:
                task.cancel()
