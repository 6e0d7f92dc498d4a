"""How often a node that does not answer is called again."""

import asyncio

FIRST_REST_S, LONGEST_REST_S = 0.1, 1.0
SEARCH_EVERY = 5


class Redial:
    """Counts the failed calls to one node. Make a new one after a call that succeeds."""

    def __init__(self) -> None:
        self._failures = 0

    @property
    def should_search(self) -> bool:
        """Whether to look for the node on the LAN this time, in case both ends have moved."""
        return self._failures % SEARCH_EVERY == SEARCH_EVERY - 1

    async def rest(self) -> None:
        """Wait after a failed call, for twice as long as the time before."""
        await asyncio.sleep(min(LONGEST_REST_S, FIRST_REST_S * 2 ** min(self._failures, 8)))
        self._failures += 1
