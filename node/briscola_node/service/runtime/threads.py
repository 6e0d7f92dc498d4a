"""Runs what can block away from the node's loop, so that the loop always gets to send its heartbeats.

The threads are daemons, and none comes from a shared pool. So a call that hangs holds up no other kind of work, and
does not keep the program from exiting.
"""

from __future__ import annotations

import asyncio
import contextlib
import functools
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import TypeVar

T = TypeVar("T")


def in_thread(work: Callable[[], T]) -> asyncio.Future[T]:
    """Begin the work on a thread of its own. Cancelling the future does not stop it."""
    future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
    threading.Thread(target=_answer, args=(future, work), name="briscola-errand", daemon=True).start()
    return future


class Worker:
    """One thread that does its jobs in the order in which they were given."""

    def __init__(self, name: str) -> None:
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        threading.Thread(target=self._work, name=name, daemon=True).start()

    def run(self, work: Callable[[], T]) -> asyncio.Future[T]:
        """The job has its place in the queue when this returns. Cancelling the future does not take it out."""
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._jobs.put(functools.partial(_answer, future, work))
        return future

    def stop(self) -> None:
        """The thread ends when it has done the jobs that it has."""
        self._jobs.put(None)

    def _work(self) -> None:
        while job := self._jobs.get():
            job()
            del job  # It may hold a whole match, and the next job may be long in coming.


def _answer(future: asyncio.Future[T], work: Callable[[], T]) -> None:
    settle: Callable[[], None]
    try:
        settle = functools.partial(future.set_result, work())
    except Exception as error:
        settle = functools.partial(future.set_exception, error)

    def deliver() -> None:
        if not future.cancelled():
            settle()

    with contextlib.suppress(RuntimeError):  # The loop has closed, so nobody waits for the answer.
        future.get_loop().call_soon_threadsafe(deliver)
