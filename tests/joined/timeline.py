"""Virtual time, and an event loop for each simulated process. All the loops run on one thread, in one order."""

import asyncio
import contextvars
import heapq
import itertools
from collections import deque

EPOCH = 1_700_000_000  # What the wall clock says when a run begins.


class Call:
    """Stands for asyncio's Handle and TimerHandle."""

    __slots__ = ("args", "callback", "context", "due", "process")

    def __init__(self, process, callback, args, context):
        self.process, self.callback, self.args = process, callback, args
        self.context = contextvars.copy_context() if context is None else context
        self.due = None  # By its process's own clock.

    def cancel(self):
        self.callback = None


class Task(asyncio.Task):
    """A set of these has the same order in every run of a seed."""

    def __init__(self, coroutine, process, **options):
        self._number = next(process.timeline.numbers)
        super().__init__(coroutine, loop=process, **options)

    def __hash__(self):
        return self._number


class Process(asyncio.AbstractEventLoop):
    """One run of a program. While it is `stopped` none of its code runs, not even a `finally`."""

    def __init__(self, timeline, owner=None):
        self.timeline, self.owner = timeline, owner
        self.stopped = False
        self.missed = []  # The calls that came up while it was stopped.
        self._slept_s = self._stopped_at = 0.0

    def stop(self):
        self.stopped, self._stopped_at = True, self.timeline.now

    def wake(self):
        """As on Linux and macOS, the loop's own clock has stood still, so every timer is late by the sleep."""
        self.stopped = False
        self._slept_s += self.timeline.now - self._stopped_at
        self.timeline.ready.extend(self.missed)
        self.missed.clear()

    def time(self):
        return self.timeline.now - self._slept_s

    def call_soon(self, callback, *args, context=None):
        self.timeline.ready.append(call := Call(self, callback, args, context))
        return call

    def call_later(self, delay, callback, *args, context=None):
        return self.call_at(self.time() + delay, callback, *args, context=context)

    def call_at(self, when, callback, *args, context=None):
        call = Call(self, callback, args, context)
        call.due = when
        self.schedule(call)
        return call

    def schedule(self, call):
        heapq.heappush(self.timeline.timers, (call.due + self._slept_s, next(self.timeline.numbers), call))

    def create_future(self):
        return asyncio.Future(loop=self)

    def create_task(self, coroutine, **options):
        self.timeline.tasks.append(task := Task(coroutine, self, **options))
        return task

    def get_debug(self):
        return False

    def is_closed(self):
        return False

    def call_exception_handler(self, context):
        self.timeline.errors.append(context.get("exception") or RuntimeError(context["message"]))


class Timeline:
    """Jumps from each timer to the next, so a wait costs only what is done in it."""

    def __init__(self):
        self.now = 100.0
        self.numbers = itertools.count()
        self.ready, self.timers, self.tasks, self.errors = deque(), [], [], []
        self._nature = Process(self)  # Runs whatever no fault can stop: the network, and the faults themselves.
        self.after = self._nature.call_later

    def run_for(self, seconds):
        end, timers, outer = self.now + seconds, self.timers, asyncio._get_running_loop()
        try:
            self._run_ready()
            while timers and timers[0][0] <= end:
                when, _, call = heapq.heappop(timers)
                if call.callback:
                    self.now = max(self.now, when)
                    self.ready.append(call)
                    self._run_ready()
        finally:
            asyncio._set_running_loop(outer)
        self.now = end

    def run_until(self, condition, within_s, step_s=0.25):
        """Returns whether the condition came to hold."""
        end = self.now + within_s
        while not condition():
            if self.now >= end:
                return False
            self.run_for(step_s)
        return True

    def crashes(self):
        """The exceptions that have ended tasks."""
        return [*self.errors, *(t.exception() for t in self.tasks if t.done() and not t.cancelled() and t.exception())]

    def close(self):
        """Unwind every task now, also those of killed processes. Otherwise the collector would, in a later run."""
        self.timers.clear()
        for process in {task.get_loop(): None for task in self.tasks}:
            process.wake()
        while left := [task for task in self.tasks if not task.done()]:
            for task in left:
                task.cancel()
            try:
                self.run_for(0)
            except Exception as error:
                self.errors.append(error)
        self.crashes()

    def _run_ready(self):
        ready, running = self.ready, None
        for _ in range(1_000_000):
            if not ready:
                return
            call = ready.popleft()
            process = call.process
            if process.stopped:
                process.missed.append(call)
            elif call.due is not None and call.due > process.time() + 1e-6:
                process.schedule(call)
            elif call.callback:
                if process is not running:
                    asyncio._set_running_loop(running := process)
                call.context.run(call.callback, *call.args)
        raise AssertionError("A node spins, and lets no time pass.")
