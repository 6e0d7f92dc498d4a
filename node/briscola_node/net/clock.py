"""A monotonic clock that runs on while the machine sleeps, so that a node knows when its lid was closed."""

import sys
import time

if sys.platform == "win32":
    now = time.monotonic
else:
    # time.monotonic stands still in sleep on Linux and macOS. These two do not.
    _CLOCK = getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)

    def now() -> float:
        return time.clock_gettime(_CLOCK)
