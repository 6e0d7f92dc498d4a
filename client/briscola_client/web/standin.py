"""A bot that plays for a person who has stepped away from their page.

The node's own autopilot would do, but among bots it finishes a match before anybody can take the seat back.
"""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Callable

from briscola.v1.events_pb2 import Turn
from briscola_client.player import Refusal, Seat

# About as long as a page takes to show a trick.
PAUSE_S = 2.5


async def stand_in(seat: Seat, choose: Callable[[Turn], str]) -> None:
    """Answer the seat's turns, until the match ends or this is cancelled."""
    pause_s = 0.0
    async with contextlib.aclosing(seat.events()) as events:
        async for event in events:
            if event.HasField("turn"):
                turn = event.turn
                await asyncio.sleep(min(pause_s, turn.time_left_ms / 2000) if turn.time_left_ms else pause_s)
                pause_s = PAUSE_S
                with contextlib.suppress(Refusal):  # The turn has closed meanwhile.
                    await seat.move(await asyncio.to_thread(choose, turn), turn.id)
