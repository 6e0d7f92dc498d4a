"""The clock that times bots. It stands still while this process does, as after Ctrl-Z or in a sleeping laptop."""

import math
import threading
import time

TICK_S = 0.1
LONGEST_GAP_S = 0.3
_FRESH_S = 0.01


class _AwakeClock:
    """A thread reads the clock at every tick, so a long gap between two readings means that nothing here ran."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._read_at: float | None = None
        self._lost_s = 0.0
        self._fresh_until = -math.inf

    def read(self) -> float:
        """Every move of a contest is timed, so a reading that is close on the last one takes no lock."""
        now = time.perf_counter()
        if now < self._fresh_until:
            return now - self._lost_s
        with self._lock:
            now = time.perf_counter()
            if self._read_at is None:
                threading.Thread(target=self._tick, daemon=True).start()
            elif now - self._read_at > LONGEST_GAP_S:
                self._lost_s += now - self._read_at
            self._read_at, self._fresh_until = now, now + _FRESH_S
            return now - self._lost_s

    def _tick(self) -> None:
        while True:
            time.sleep(TICK_S)
            self.read()


awake_s = _AwakeClock().read
