"""How long a command that runs a node lives: until it is done, a signal comes, or its output has nowhere to go."""

from __future__ import annotations

import asyncio
import signal
import sys
from collections.abc import Callable, Coroutine
from typing import Any

from briscola_client.cli.flags.parser import INTERRUPTED
from briscola_client.streams.backlog import Output

_WATCH_S = 0.25
# How long a command that was told to stop waits for its last lines to be read.
_LAST_LINES_S = 1.0


def run_to_end(command: Callable[[Output], Coroutine[Any, Any, None]], *, needs_window: bool) -> int:
    """Run the command with output that cannot block it, and return the exit status.

    With `needs_window`, it stops when its terminal is closed, even if no signal says so.
    """
    output, stopper = Output(), _Stopper()
    in_window = output.on_terminal
    try:
        with output.installed():
            asyncio.run(stopper.run(command(output), output, needs_window and in_window))
    finally:
        # The node has closed and its home is free, so a slow reader may take its time. We wait in short steps,
        # because one long wait could not be interrupted by Ctrl-C.
        while not output.wait_until_written(_LAST_LINES_S) and stopper.status is None:
            pass
        output.release()
    if stopper.status is None and output.failure and not in_window:
        raise output.failure
    return stopper.status or 0


class _Stopper:
    """Stops a command by cancelling it, so that every `finally` runs and a match is kept for `briscola resume`."""

    def __init__(self) -> None:
        # The exit status, once a signal or a closed window has stopped the command.
        self.status: int | None = None
        self._signal_waiting = False

    async def run(self, work: Coroutine[Any, Any, None], output: Output, needs_window: bool) -> None:
        command = asyncio.create_task(work)
        before = {number: self._catch(number, command) for number in _stopping_signals()}
        watching = asyncio.create_task(self._watch(output, command, needs_window))
        try:
            await command
        except asyncio.CancelledError:
            if self.status is None and not output.failure:
                raise
        finally:
            watching.cancel()
            # gRPC's own tasks outlive its server by a moment, and print a traceback if they are cancelled.
            await asyncio.wait(asyncio.all_tasks() - {asyncio.current_task()} | {watching}, timeout=0.5)
            for number, handler in before.items():
                signal.signal(number, handler)

    def _catch(self, number: int, command: asyncio.Task[None]) -> Any:
        """Let the signal stop the command. Returns the handler that it had before."""
        loop, before = asyncio.get_running_loop(), signal.getsignal(number)

        def on_loop() -> None:
            self._signal_waiting = False
            self._stop(command, INTERRUPTED if number == signal.SIGINT else 0)

        def at_once(number: int, frame: object) -> None:
            if self._signal_waiting and number != getattr(signal, "SIGHUP", None):
                # The loop has not handled the previous signal, so it is stuck: let this one kill the process.
                # SIGHUP is left out, because a window that closes may send it twice in a row.
                signal.signal(number, signal.SIG_DFL)
                signal.raise_signal(number)
            self._signal_waiting = True
            if sys.platform == "win32":
                loop.call_soon_threadsafe(on_loop)

        if sys.platform != "win32":
            loop.add_signal_handler(number, on_loop)
        signal.signal(number, at_once)
        return before

    async def _watch(self, output: Output, command: asyncio.Task[None], needs_window: bool) -> None:
        while self.status is None:
            if needs_window and not output.on_terminal:
                self._stop(command, 0)
            elif output.failure:
                command.cancel()
                return
            await asyncio.sleep(_WATCH_S)

    def _stop(self, command: asyncio.Task[None], status: int) -> None:
        # A second cancellation cuts the command's clean-up short. Only Ctrl-C may do that, because a closed window
        # is often reported more than once.
        if self.status is None or status == INTERRUPTED:
            command.cancel()
        if self.status is None:
            self.status = status


def _stopping_signals() -> list[int]:
    numbers: list[int] = [signal.SIGINT, signal.SIGTERM]
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # Under nohup it stays ignored.
        numbers.append(signal.SIGHUP)
    return numbers
