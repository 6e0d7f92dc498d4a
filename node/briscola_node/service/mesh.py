"""Keeps a match's nodes linked. Each end of a pair dials, so a node that can take no calls still plays."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Callable, Sequence
from dataclasses import replace

from briscola.v1.table_pb2 import Hello
from briscola_node.match.charter import CheckedCharter
from briscola_node.net import clock
from briscola_node.net.dial import dial
from briscola_node.net.tls import NobodyListens
from briscola_node.refusal import Code, Refusal
from briscola_node.service.parts import NodeParts
from briscola_node.service.session import Progress, Session

DEAL_S = 0.1
FIRST_RETRY_S, LAST_RETRY_S = 0.05, 1.0
# After this many failed calls a member is looked for on the LAN, in case both ends have moved.
SEARCH_EVERY = 5


class Mesh:
    """Dials whom this node lacks a link to: every other member or, for a watcher, any one."""

    def __init__(
        self,
        session: Session,
        parts: NodeParts,
        charter: CheckedCharter,
        hint: str,
        down: Callable[[bytes, float], None],
    ) -> None:
        """`hint` is an address that the user gave for one of the members.

        `down` gets a member whose machine answers and no longer has the match, and the time at which we called it.
        """
        self._session, self._parts, self._members, self._down = session, parts, charter.member_keys, down
        self._hints = [hint] if hint else []

    def start(self) -> None:
        if self._session.watching:
            self._session.spawn(self._keep_watching())
            return
        for member in self._members:
            if member != self._parts.signer.key:
                self._session.spawn(self._keep_linked(member))

    async def _keep_linked(self, member: bytes) -> None:
        session, links, failures = self._session, self._session.links, 0
        await self._wait_for_first_deal(member)
        while session.progress is not Progress.PARTED:
            if member in links:
                failures = 0
                await links.newest(member).closed()
            else:
                searching = failures % SEARCH_EVERY == SEARCH_EVERY - 1
                found = await self._parts.finder.addresses_of(session.table_id) if searching else []
                failures += 1
                await self._call(member, Hello.PURPOSE_RETURN, [*self._hints, *found])
            if member not in links:
                await asyncio.sleep(min(LAST_RETRY_S, FIRST_RETRY_S * 2 ** min(failures, 8)))

    async def _wait_for_first_deal(self, member: bytes) -> None:
        """Handshakes would slow the first deal, which needs only our link to the creator. So wait while that holds.

        Of each pair, the member that joined later waits less. Its call mostly comes first, and spares a second link.
        """
        creator, links = self._members[0], self._session.links
        if creator in links:
            later = self._members.index(self._parts.signer.key) > self._members.index(member)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(DEAL_S if later else 3 * DEAL_S):
                    await links.newest(creator).closed()

    async def _keep_watching(self) -> None:
        session, links = self._session, self._session.links
        while not session.over:
            for member in self._members:
                while links:
                    await links.newest(next(iter(links))).closed()
                    await asyncio.sleep(FIRST_RETRY_S)
                if not session.over:
                    await self._call(member, Hello.PURPOSE_WATCH, [])
            await asyncio.sleep(FIRST_RETRY_S if links else LAST_RETRY_S)

    async def _call(self, member: bytes, purpose: Hello.Purpose.ValueType, also_at: Sequence[str]) -> None:
        if (invite := self._session.way_to(member)) is None:
            return
        # Our best address comes first, since its failure is the one that we are told of.
        invite, called_at = replace(invite, addresses=(*invite.addresses, *also_at)), clock.now()
        try:
            link = (await dial(invite, purpose, self._parts.signer, expected=member)).link
        except Refusal as refusal:
            if isinstance(refusal, NobodyListens) or refusal.code is Code.TABLE_CLOSED:
                self._down(member, called_at)
        else:
            self._parts.tasks.spawn(self._session.carry(link))
            await asyncio.sleep(0)  # Lets the session take the link up.
