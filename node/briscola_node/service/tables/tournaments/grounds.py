"""What the parts of one league share."""

from __future__ import annotations

import asyncio
from collections.abc import Coroutine
from dataclasses import dataclass
from typing import Any

from briscola_node.service.runtime.bugs import closing_on_error
from briscola_node.service.runtime.resources import Resources
from briscola_node.service.runtime.tasks import Tasks
from briscola_node.service.tables.table import Table
from briscola_node.service.tables.tables import Tables


@dataclass(frozen=True, slots=True)
class Grounds:
    """`table` is the league's own. Its `tasks` end when it closes."""

    resources: Resources
    tables: Tables
    table: Table
    tasks: Tasks

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """A bug in the work closes the league's table, and keeps what it has stored."""

        async def guarded() -> None:
            with closing_on_error(self.table.close):
                await work

        task = self.tasks.spawn(guarded())
        task.add_done_callback(lambda _: work.close())  # It may be cancelled before it has begun.
        return task
