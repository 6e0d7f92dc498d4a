"""A node: one home, one listener, and any number of tables."""

from __future__ import annotations

import asyncio
from pathlib import Path

from briscola_node.net.addresses import LOOK_AROUND_S
from briscola_node.net.awake import stay_awake_while
from briscola_node.service.matches.lifetime import Progress
from briscola_node.service.runtime.resources import Resources
from briscola_node.service.runtime.tasks import Tasks
from briscola_node.service.tables.files import TableFiles
from briscola_node.service.tables.tables import Tables
from briscola_node.store.identity import Identity
from briscola_node.table.state import is_over

# How long a closing node lets its links send what they still hold.
LAST_WORDS_S = 3.0


class Node:
    """A running node: who it is, its tables, and the resources that they share."""

    def __init__(self, home: Path, identity: Identity, token: str, resources: Resources, files: TableFiles) -> None:
        """`token` is the owner's."""
        self.home, self.identity, self.token, self.resources = home, identity, token, resources
        self.tables = Tables(resources, files)
        self._tasks = Tasks(resources.tasks)

    @property
    def addresses(self) -> tuple[str, ...]:
        return self.resources.location.addresses

    def start(self) -> None:
        self.resources.records.start()
        self._tasks.spawn(stay_awake_while(lambda: any(not is_over(table.state) for table in self.tables)))
        if self.resources.location.can_change:
            self._tasks.spawn(self._follow_addresses())

    def add_follower(self, other: Node) -> None:
        """Whenever this node leaves an unfinished match, the other leaves it too, and so the match waits for both."""
        self.tables.add_follower(other.tables)
        self.resources.followers.add(other.identity.signer.key)

    async def wait_for_members(self) -> None:
        """Wait until every member of our ended matches knows the ending, or has had its grace time to learn it."""
        ended = [match.lifetime for match in self.tables.matches if match.lifetime.over]
        await asyncio.gather(*(lifetime.reached(Progress.PARTED) for lifetime in ended))

    async def stay_for_members(self) -> None:
        """Leave the tables and their unfinished matches now, and wait at the matches that have ended."""
        for table in self.tables:
            table.close()
        await self.wait_for_members()

    async def close(self) -> None:
        self._tasks.cancel()
        self.resources.records.close()
        for table in self.tables:
            table.close()
        for match in list(self.tables.matches):
            match.lifetime.close()
        await asyncio.gather(
            self.resources.finder.close(), self.resources.tasks.finish(LAST_WORDS_S), return_exceptions=True
        )

    async def _follow_addresses(self) -> None:
        while True:
            await asyncio.sleep(LOOK_AROUND_S)
            if await self.resources.location.refresh():
                for match in self.tables.matches:
                    match.mesh.hear_whereabouts(self.resources.location.whereabouts)
                for table in self.tables:
                    table.advertise()
