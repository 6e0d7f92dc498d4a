"""The chips that the home's player has put down, over all of the node's tables."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable, Iterable

from briscola.v1.game_pb2 import Settings
from briscola_node.service.runtime.storage import Storage
from briscola_node.table.outlook import Outlook


class Stakes:
    """Chips are held from the player's yes to a match, until that match has its record."""

    def __init__(self, storage: Storage, tables: Callable[[], Iterable[Outlook]]) -> None:
        self._storage, self._tables = storage, tables
        self._one_at_a_time = asyncio.Lock()  # So that the same chips cannot be staked at two tables.

    async def held(self) -> int:
        before_matches = sum(
            table.state.settings.stakes.stake
            for table in self._tables()
            for person in table.people
            if person.kind == "player" and not person.resting and table.is_ready(person.id)
        )
        return before_matches + await self._storage.staked()

    @contextlib.asynccontextmanager
    async def putting_down(self, settings: Settings) -> AsyncIterator[None]:
        """Refuse settings that the player may not play on. The block then says yes to them."""
        async with self._one_at_a_time if settings.room else contextlib.nullcontext():
            await self._storage.admit(settings, await self.held() if settings.room else 0)
            yield
