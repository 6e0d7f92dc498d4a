"""Where batches are played: on this machine's cores, or on a Dask cluster."""

from __future__ import annotations

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Generator
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, suppress
from typing import TYPE_CHECKING

from briscola_client.arena.batch import play_batch
from briscola_client.arena.plan import Plan
from briscola_client.arena.result import Result
from briscola_client.bots.process import end_all
from briscola_node.refusal import Refusal

if TYPE_CHECKING:
    from multiprocessing.connection import _ConnectionBase

Batches = Generator[list[Result], None, None]

CONNECT_S = 5
WAIT_FOR_WORKERS_S = 30
MOST_WORKERS = 61  # What Windows can wait on.


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def on_cores(plan: Plan, workers: int) -> Batches:
    batches = plan.batches()
    workers = min(workers, len(batches), MOST_WORKERS if os.name == "nt" else workers)
    if workers == 1:
        yield from (play_batch(plan, batch) for batch in batches)
        return
    context = multiprocessing.get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    with ProcessPoolExecutor(workers, context, _start_worker, (lifeline,)) as pool, closing(held):
        try:
            for future in as_completed([pool.submit(play_batch, plan, batch) for batch in batches]):
                yield future.result()
        except BrokenProcessPool:
            raise Refusal("A worker process was killed. If memory ran out, try fewer --workers.") from None
        pool.shutdown()


def _start_worker(lifeline: _ConnectionBase) -> None:
    """A worker ends its bots and itself once the parent lets go of the lifeline, however that comes about."""

    def leave(*_: object) -> None:
        end_all()
        os._exit(1)

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        leave()

    # A handler, since bots would inherit SIG_IGN. Ctrl-C is the parent's to answer.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGTERM, lambda *_: threading.Thread(target=leave).start())
    threading.Thread(target=watch, daemon=True).start()


def on_cluster(plan: Plan, scheduler: str) -> Batches:
    try:
        import distributed
    except ImportError:
        raise Refusal('--scheduler needs Dask. Install Briscola with its "cluster" extra.') from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    # One that failed to start would hang in __del__, then print a traceback. One that started is closed below.
    tidy_client = type("Client", (distributed.Client,), {"__del__": lambda self: None})
    try:
        client = tidy_client(scheduler, timeout=CONNECT_S, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        cause = str(error)[:200]
        raise Refusal("No Dask scheduler answers at {address}: {cause}", address=scheduler, cause=cause) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=WAIT_FOR_WORKERS_S)
            futures = [client.submit(play_batch, plan, batch, pure=False) for batch in plan.batches()]
            for future in distributed.as_completed(futures, loop=client.loop):
                yield future.result()
        except Refusal:
            raise
        except Exception as error:
            raise Refusal(
                "The cluster could not play the games ({cause}). Are there workers, with this version of Briscola?",
                cause=f"{type(error).__name__}: {str(error)[:200]}",
            ) from None
