"""What a node knows of each relay that it uses. All its tables share that, and so back off together."""

from __future__ import annotations

import asyncio
import math
import random
from collections.abc import Coroutine
from typing import Any

from briscola_node.net import clock
from briscola_node.net.relay.stream import Stream, splice
from briscola_node.net.relay.transit import RelayFault, pair, try_out

# A waiting connection may send nothing, so a router can forget it and we would never know. We replace it this often.
RENEW_S = 30.0
# A relay that has worked is not tried out again for the first time or, if we have reason to doubt it, the second.
TRUST_S, DOUBT_S = 60.0, 2.0
FIRST_REST_S, LONGEST_REST_S = 0.25, 8.0
_LAST_BYTES_S = 0.5


class Relay:
    """It does nothing by itself: a relay that no table needs is never contacted."""

    def __init__(self, address: str) -> None:
        self.address = address
        self.trouble: RelayFault | None = None
        self._checking = asyncio.Lock()
        self._checked_at = self._next_check_at = self._failed_at = -math.inf
        self._rest_s = FIRST_REST_S
        self._waits: set[asyncio.Timeout] = set()

    async def meet(self, token: str, side: str) -> Stream | None:
        """Wait a while for the other side. During trouble, first wait until it is time to try the relay again."""
        if self.trouble:
            await asyncio.sleep(self._next_check_at - clock.now())
            await self.check()
        if self.trouble:
            return None
        try:
            async with asyncio.timeout(RENEW_S) as wait:
                self._waits.add(wait)
                if (stream := await pair(self.address, token, side)) is None:
                    self.doubt()
                return stream
        except TimeoutError:
            return None
        except RelayFault as fault:
            if not self.trouble:  # Connections that fail together count as one failure.
                self._note(fault)
            return None
        finally:
            self._waits.discard(wait)

    async def check(self) -> None:
        """Bring `trouble` up to date, if that is due. A stuck relay is as silent as one where nobody else has come."""
        async with self._checking:
            if clock.now() < self._next_check_at:
                return
            try:
                await try_out(self.address)
            except RelayFault as fault:
                self._note(fault)
            else:
                self.trouble, self._checked_at = None, clock.now()
                self._next_check_at = self._checked_at + TRUST_S
            # Whatever made us doubt the relay may also have cut our waiting connections, with no word to us.
            for wait in self._waits:
                if not wait.expired():
                    wait.reschedule(asyncio.get_running_loop().time())

    def doubt(self) -> None:
        """A connection has ended, and the relay may be the cause."""
        if not self.trouble:
            self._next_check_at = self._checked_at + DOUBT_S

    def _note(self, fault: RelayFault) -> None:
        now = clock.now()
        again = now - self._failed_at < 3 * LONGEST_REST_S
        self._rest_s = min(LONGEST_REST_S, 2 * self._rest_s) if again else FIRST_REST_S
        # The rests vary, so that a relay that restarts is not met by all its users at once.
        self.trouble, self._failed_at, self._next_check_at = fault, now, now + self._rest_s * random.uniform(0.7, 1)


class Relays:
    """The relays by address, and the tasks that use them.

    Those tasks are not among the node's own, since they must outlast the links whose last words they carry.
    """

    def __init__(self) -> None:
        self._known: dict[str, Relay] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._carrying: set[asyncio.Task[None]] = set()

    def __getitem__(self, address: str) -> Relay:
        return self._known.get(address) or self._known.setdefault(address, Relay(address))

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
        return task

    def carry(self, relay: Relay, far: Stream, near: Stream) -> None:
        """Copy between the relay and our own gRPC until either hangs up."""

        def end(task: asyncio.Task[None]) -> None:
            self._carrying.remove(task)
            far.drop()
            near.drop()
            relay.doubt()

        self._carrying.add(task := self.spawn(splice(far, near)))
        task.add_done_callback(end)

    async def close(self) -> None:
        """Call it once the node's links have closed."""
        if self._carrying:
            await asyncio.wait(self._carrying, timeout=_LAST_BYTES_S)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
