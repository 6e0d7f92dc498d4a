"""Keeps the machine from falling asleep for want of key presses, which would take its seats out of their match."""

from __future__ import annotations

import asyncio
import logging
import threading
from collections.abc import Callable

# No system falls asleep in less than a minute, so there is no hurry.
CHECK_S = 5.0


async def stay_awake_while(needed: Callable[[], bool]) -> None:
    """Runs until it is cancelled. The screen may still go dark, and closing the lid still sleeps."""
    while True:
        await asyncio.sleep(CHECK_S)
        if needed():
            release = threading.Event()
            threading.Thread(target=_hold, args=[release], name="awake", daemon=True).start()
            try:
                while needed():
                    await asyncio.sleep(CHECK_S)
            finally:
                release.set()


def _hold(release: threading.Event) -> None:
    """On a thread of its own, since asking the system can block. If the process dies, the system lets go by itself."""
    try:
        from wakepy import keep

        with keep.running(on_fail="pass"):
            release.wait()
    except Exception:  # A server or a bare console has no way to ask, and the game goes on without.
        logging.getLogger(__name__).debug("The machine cannot be kept awake.", exc_info=True)
