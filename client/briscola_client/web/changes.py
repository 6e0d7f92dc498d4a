"""A way for any number of tasks to wait until something has changed."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncGenerator, Callable
from typing import TypeVar

T = TypeVar("T")


class Changes:
    def __init__(self) -> None:
        self._next = asyncio.Event()

    def note(self) -> None:
        self._next.set()
        self._next = asyncio.Event()

    async def wait(self) -> None:
        await self._next.wait()

    async def follow(self, look: Callable[[], T]) -> AsyncGenerator[T, None]:
        """What `look` gives now, and again whenever that is different."""
        yield (told := look())
        while True:
            if (seen := look()) == told:
                await self.wait()
            else:
                yield (told := seen)
