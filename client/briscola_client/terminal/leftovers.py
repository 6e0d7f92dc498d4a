"""Keeps what Textual leaves running from outliving the screen.

Textual starts a new input thread at every SIGCONT, which both `fg` and a closing window send, and at the end it stops
only the newest. Python would wait for the others for ever, while they spin on a terminal that is gone.
"""

from __future__ import annotations

import contextlib
import signal
import sys
import threading
from collections.abc import Iterator
from typing import Any

_JOIN_S = 1.0


class _InputThread(threading.Thread):
    """A thread that neither Textual nor the exit waits long for."""

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments, daemon=True)

    def join(self, timeout: float | None = None) -> None:
        super().join(_JOIN_S)


@contextlib.contextmanager
def leaving_nothing_behind() -> Iterator[None]:
    with contextlib.ExitStack() as afterwards:
        if sys.platform != "win32":
            from textual.drivers import linux_driver

            vars(linux_driver)["Thread"] = _InputThread  # Textual has no setting for this.
            # Textual's handlers would bring the screen back, and a thread with it, while the node is closing.
            for number in (signal.SIGTSTP, signal.SIGCONT):
                afterwards.callback(signal.signal, number, signal.getsignal(number))
        yield
