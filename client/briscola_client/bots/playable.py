"""What a bot needs of its seat.

`Seat.play` uses the bots, so the bots cannot import `Seat` without making a circle. They depend on this instead.
"""

from collections.abc import AsyncGenerator
from typing import Protocol

from briscola.v1.events_pb2 import Event


class PlayableSeat(Protocol):
    def events(self, *, after: int = 0, linger: bool = False) -> AsyncGenerator[Event, None]: ...

    async def move(
        self, move: str, turn: int | None = None, *, fallback: bool = False, by_bot: bool = False
    ) -> None: ...

    async def signal(self, signal: str) -> None: ...

    async def say(self, text: str) -> None: ...
