"""Ends an entry that takes too much. The kernel's limits are for one process, and an entry may start many."""

import os
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress

import psutil

from briscola_client.arena.sandbox.cell import MIB
from briscola_client.bots.program import Fault

LOOK_EVERY_S = 0.5
MOST_PROCESSES = 64 + (os.cpu_count() or 1)  # A process pool starts one for each core.

# By process id: the memory that it may use, and the function that ends it.
_watched: dict[int, tuple[int, Callable[[Fault], None]]] = {}
_first_watch = threading.Lock()


def watch(pid: int, memory: int, stop: Callable[[Fault], None]) -> None:
    _watched[pid] = memory, stop
    if _first_watch.acquire(blocking=False):
        threading.Thread(target=_keep_watch, daemon=True).start()


def forget(pid: int) -> None:
    _watched.pop(pid, None)


def too_much_memory(memory: int) -> Fault:
    return Fault("The sandbox denied it more than {most} MiB of memory.", most=memory // MIB)


def _keep_watch() -> None:
    while True:
        time.sleep(LOOK_EVERY_S)
        if _watched:
            _look()


def _look() -> None:
    children = defaultdict(list)
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            children[process.ppid()].append(process)
    for pid, (memory, stop) in list(_watched.items()):
        family = children.pop(pid, [])
        for member in family:
            family += children.pop(member.pid, [])
        with suppress(psutil.Error):
            family.append(psutil.Process(pid))
        if len(family) > MOST_PROCESSES:
            stop(Fault("The sandbox denied it more than {most} processes.", most=MOST_PROCESSES))
        elif sum(map(_resident, family)) > memory and sum(map(_own_share, family)) > memory:
            stop(too_much_memory(memory))


def _resident(process: psutil.Process) -> int:
    """Quick to measure, but too high for a pool, whose workers each count the pages that they have in common."""
    with suppress(psutil.Error):
        return int(process.memory_info().rss)
    return 0


def _own_share(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        memory = process.memory_full_info()
        return int(getattr(memory, "pss", memory.uss))
    return _resident(process)
