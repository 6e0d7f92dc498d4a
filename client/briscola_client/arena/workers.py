"""Where batches are played: on this machine's cores, or on a Dask cluster. Either way each game is told as it ends."""

from __future__ import annotations

import logging
import multiprocessing
import os
import pickle
import secrets
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, suppress
from itertools import chain, islice
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any, Protocol

from briscola_client.arena.batch import Ended, play_batch
from briscola_client.arena.bench import Bench
from briscola_client.arena.entry_process import remove_scratches
from briscola_client.arena.plan import Plan
from briscola_client.arena.result import Result
from briscola_client.bots.process import end_all
from briscola_node.refusal import Code, Refusal

if TYPE_CHECKING:
    from multiprocessing.connection import _ConnectionBase

# Each batch is taken only when a worker is free for it, so that it has the bench as it then stands.
Batches = Iterator[tuple[list[int], Bench]]

CONNECT_S = 5
WAIT_FOR_WORKERS_S = 30
MOST_WORKERS = 61  # What Windows can wait on.

# In a worker process.
_to_parent: multiprocessing.SimpleQueue[Result]
_not_leaving = threading.Lock()


class _Future(Protocol):
    def add_done_callback(self, callback: Callable[[Any], object], /) -> None: ...
    def result(self) -> list[Result]: ...


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def on_cores(plan: Plan, batches: Batches, ended: Ended, workers: int) -> None:
    first = list(islice(batches, min(workers, MOST_WORKERS) if os.name == "nt" else workers))
    batches, workers = chain(first, batches), len(first)
    if workers <= 1:
        for numbers, bench in batches:
            play_batch(plan, numbers, bench, ended)
        return
    context = multiprocessing.get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    games: multiprocessing.SimpleQueue[Result] = context.SimpleQueue()
    news: SimpleQueue[Result | _Future] = SimpleQueue()

    def pass_on() -> None:
        with suppress(EOFError, OSError):
            while True:
                news.put(games.get())

    threading.Thread(target=pass_on, daemon=True).start()
    with ProcessPoolExecutor(workers, context, _start_worker, (lifeline, games)) as pool, closing(held):
        try:
            _keep_busy(lambda *batch: pool.submit(_play_on_core, plan, *batch), lambda: workers, batches, news, ended)
        except BrokenProcessPool:
            raise Refusal(
                "A worker process was killed. If memory ran out, try fewer --workers.", Code.INTERNAL
            ) from None
        pool.shutdown()


def _keep_busy(
    submit: Callable[[list[int], Bench], _Future],
    workers: Callable[[], int],
    batches: Batches,
    news: SimpleQueue[Result | _Future],
    ended: Ended,
) -> None:
    """Give every worker a batch until none is left. `news` brings games as they end, and batches as they end.

    The news of a batch's end may arrive before that of its last games, so it carries all its games again.
    `ended` must therefore ignore a game that it has had already.
    """
    running: list[_Future] = []
    while True:
        for batch in islice(batches, max(max(workers(), 1) - len(running), 0)):
            running.append(submit(*batch))
            running[-1].add_done_callback(news.put)
        if not running:
            return
        while isinstance(item := _next(news), Result):
            ended(item)
        running.remove(item)
        for result in item.result():
            ended(result)


def _next(news: SimpleQueue[Result | _Future]) -> Result | _Future:
    while True:
        with suppress(Empty):
            return news.get(timeout=0.2)  # On Windows, Ctrl-C does not end a wait that has no timeout.


def _play_on_core(plan: Plan, numbers: list[int], bench: Bench) -> list[Result]:
    def tell(result: Result) -> None:
        # Once the worker is ending its bots, their faults are not their own, and must not be saved as forfeits.
        with _not_leaving:
            _to_parent.put(result)

    return play_batch(plan, numbers, bench, tell)


def _start_worker(lifeline: _ConnectionBase, games: multiprocessing.SimpleQueue[Result]) -> None:
    """A worker ends its bots and itself when the parent's end of the lifeline closes, even if the parent was killed."""
    global _to_parent
    _to_parent = games

    def leave(*_: object) -> None:
        _not_leaving.acquire(timeout=1)
        end_all()
        remove_scratches()
        os._exit(1)

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        leave()

    # The parent deals with Ctrl-C. The worker has a handler that does nothing, since its bots would inherit SIG_IGN.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGTERM, lambda *_: threading.Thread(target=leave).start())
    threading.Thread(target=watch, daemon=True).start()


def on_cluster(plan: Plan, batches: Batches, ended: Ended, scheduler: str) -> None:
    try:
        import distributed
    except ImportError:
        raise Refusal(
            '--scheduler needs Dask. Install Briscola with its "cluster" extra.', Code.MISSING_EXTRA
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    # A client that failed to start would hang in __del__, then print a traceback. One that started is closed below.
    tidy_client = type("Client", (distributed.Client,), {"__del__": lambda self: None})
    try:
        client = tidy_client(scheduler, timeout=CONNECT_S, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise Refusal(
            "No Dask scheduler answers at {address}: {cause}",
            Code.UNREACHABLE,
            address=scheduler,
            cause=str(error)[:200],
        ) from None
    topic = f"briscola-arena-{secrets.token_hex(8)}"
    news: SimpleQueue[Result | _Future] = SimpleQueue()

    def submit(numbers: list[int], bench: Bench) -> _Future:
        future: _Future = client.submit(_play_on_cluster, plan, numbers, bench, topic, pure=False)
        return future

    with client:
        try:
            client.wait_for_workers(1, timeout=WAIT_FOR_WORKERS_S)
            # Dask itself sends every task and result as a pickle, so this trusts the cluster no further.
            client.subscribe_topic(topic, lambda event: news.put(pickle.loads(event[1])))
            _keep_busy(submit, lambda: sum(client.nthreads().values()), batches, news, ended)
        except (Refusal, StopPlay):
            raise
        except Exception as error:
            raise Refusal(
                "The cluster could not play the games ({cause}). Are there workers, with this version of Briscola?",
                Code.UNREACHABLE,
                cause=f"{type(error).__name__}: {str(error)[:200]}",
            ) from None


def _play_on_cluster(plan: Plan, numbers: list[int], bench: Bench, topic: str) -> list[Result]:
    import distributed

    worker = distributed.get_worker()
    return play_batch(plan, numbers, bench, lambda result: worker.log_event(topic, pickle.dumps(result)))


class StopPlay(Exception):
    """What `ended` raises when it needs no more games."""
