"""The LAN's live tables. An announcement may outlive its node, so only a table that answers is listed."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from briscola.v1.player_pb2 import Listing
from briscola.v1.table_pb2 import DescribeRequest, DescribeResponse
from briscola.v1.table_pb2_grpc import TableStub
from briscola_node.game.settings import rules_of
from briscola_node.names import checked_name
from briscola_node.net.invite import Invite
from briscola_node.net.link import BROKEN
from briscola_node.net.tls import reach
from briscola_node.refusal import Code, Refusal

if TYPE_CHECKING:
    from briscola_node.net.discovery import Discovery, Found

BROWSE_S = 1.3  # A multicast answer can be held back for 1.2 s.
PROBE_S = 1.0


class Finder:
    """Announces this node's tables, and finds other nodes'. With discovery off it does neither."""

    def __init__(self, enabled: bool) -> None:
        self.enabled = enabled
        self._discovery: Discovery | None = None

    def announce(self, table_id: bytes, port: int, hosts: list[str]) -> None:
        if self.enabled:
            self._started().announce(table_id, port, hosts)

    def withdraw(self, table_id: bytes) -> None:
        if self._discovery:
            self._discovery.withdraw(table_id)

    async def tables(self) -> list[Listing]:
        if not self.enabled:
            raise Refusal("Discovery is off, so no table can be found. Give an invite or HOST:PORT.", Code.NOT_ALLOWED)
        answers = await asyncio.gather(*map(_probe, await self._started().browse(BROWSE_S)))
        # Every member of a match announces it.
        listings = {listing.table_id: listing for listing in answers if listing}
        return sorted(listings.values(), key=lambda listing: (listing.started, listing.host, listing.table_id))

    async def addresses_of(self, table_id: bytes) -> list[str]:
        """Where the members of a table say that they are. The start of its id is enough."""
        found = await self._started().browse(BROWSE_S) if self.enabled else []
        return [address for one in found if one.table_id.startswith(table_id) for address in one.addresses][:32]

    async def close(self) -> None:
        if self._discovery:
            await self._discovery.close()

    def _started(self) -> Discovery:
        from briscola_node.net.discovery import Discovery

        self._discovery = self._discovery or Discovery()
        return self._discovery


async def _probe(found: Found) -> Listing | None:
    # Ask at every address. Two machines can share one, such as Docker's, so the first to answer may be the wrong node.
    probes = [asyncio.create_task(_describe(address, found.table_id)) for address in found.addresses]
    try:
        for probe in asyncio.as_completed(probes, timeout=PROBE_S):
            if listing := await probe:
                return listing
    except TimeoutError:
        pass
    finally:
        for task in probes:
            task.cancel()
    return None


async def _describe(address: str, table_id: bytes) -> Listing | None:
    try:
        reached = await reach([address])
        async with reached.channel() as channel:
            response = await TableStub(channel).Describe(DescribeRequest()) or DescribeResponse()
        told = next((table for table in response.tables if table.table_id == table_id.hex()), None)
        if told is None:
            return None
        rules = rules_of(told.settings)
        # An invite has no room for the interface that a link-local address needs.
        invite = Invite((reached.address,), reached.certificate_hash, table_id)
        return Listing(
            invite=reached.address if "%" in reached.address else str(invite),
            address=reached.address,
            host=checked_name(told.host),
            settings=told.settings,
            free_seats=min(told.free_seats, rules.seats),
            started=told.started,
            names=map(checked_name, told.names[: rules.seats]),
            table_id=told.table_id,
            lasting=told.lasting,
        )
    except (Refusal, *BROKEN):
        return None
