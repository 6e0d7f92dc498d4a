"""Finding tables on the LAN, and naming the guests' page there, by multicast DNS.

A record is a hint: anybody can send one, and it may outlive its node. Probe what `browse` finds before listing it.
Nothing here fails. Where multicast does not work, nothing is found, and invites still do.
"""

from __future__ import annotations

import asyncio
import contextlib
import ipaddress
import secrets
import sys
from collections.abc import AsyncIterator
from dataclasses import dataclass

from zeroconf import DNSQuestionType, Error, InterfaceChoice, IPVersion, ServiceInfo
from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo, AsyncZeroconf

SERVICE = "_briscola._tcp.local."
PAGE_SERVICE = "_briscola-page._tcp.local."
RECORD_VERSION = "1"
# Bounds on the probing that other machines' records can ask of this one.
MAX_FOUND = 64
MAX_ADDRESSES = 16


@dataclass(frozen=True, slots=True)
class Found:
    """One member's announcement. Each member of a table makes its own, with the same table id."""

    table_id: bytes
    # HOST:PORT, IPv4 first.
    addresses: list[str]


class Discovery:
    """This node's multicast DNS announcements, and its searches for those of others."""

    def __init__(self) -> None:
        self._announced: dict[bytes, tuple[int, list[str], asyncio.Event]] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    def announce(self, table_id: bytes, port: int, addresses: list[str]) -> None:
        """Announce a table at these numeric hosts, on their interfaces alone. Call again when they change."""
        if self._announced.get(table_id, ())[:2] == (port, addresses):
            return
        self.withdraw(table_id)
        withdrawn = asyncio.Event()
        self._announced[table_id] = (port, list(addresses), withdrawn)
        task = asyncio.create_task(_announce(table_id, port, list(addresses), withdrawn))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def withdraw(self, table_id: bytes) -> None:
        if announced := self._announced.pop(table_id, None):
            announced[2].set()

    async def browse(self, wait_s: float, hosts: list[str] | None = None) -> list[Found]:
        """The announcements heard within the time. Each call starts afresh, on these hosts' interfaces or on all."""
        # Neither way to ask is enough. A multicast answer is held back if it was given in the last second, and needs
        # port 5353. A direct answer comes at once, but a firewall on this machine takes it for a stranger's call.
        multicast, direct = await asyncio.gather(*(_browse(wait_s, hosts, unicast=way) for way in (False, True)))
        return list({**multicast, **direct}.values())[:MAX_FOUND]

    async def close(self) -> None:
        for table_id in list(self._announced):
            self.withdraw(table_id)
        await asyncio.gather(*self._tasks)


@contextlib.asynccontextmanager
async def _zeroconf(hosts: list[str] | None = None, *, unicast: bool = False) -> AsyncIterator[AsyncZeroconf | None]:
    """A responder on these hosts' interfaces, or on all. None if the machine allows none."""
    # One socket serves both IP versions, where it can. It cannot be opened if IPv6 is switched off, and on macOS and
    # FreeBSD it would hear no IPv4 multicast. There, discovery is over IPv4 alone.
    bsd = sys.platform.startswith(("darwin", "freebsd"))
    for version in (IPVersion.V4Only,) if bsd else (IPVersion.All, IPVersion.V4Only):
        usable = [host for host in hosts or () if version is IPVersion.All or ":" not in host]
        try:
            zeroconf = AsyncZeroconf(InterfaceChoice.All if hosts is None else usable, unicast, version)
        except (OSError, RuntimeError):
            continue
        async with zeroconf:
            yield zeroconf
        return
    yield None


async def _announce(table_id: bytes, port: int, addresses: list[str], withdrawn: asyncio.Event) -> None:
    hosts = [address.strip("[]").partition("%")[0] for address in addresses]
    # On another machine a loopback address would name the wrong node.
    hosts = [host for host in hosts if not ipaddress.ip_address(host).is_loopback] or hosts
    label = f"briscola-{secrets.token_hex(8)}"
    record = ServiceInfo(
        SERVICE,
        f"{label}.{SERVICE}",
        port=port,
        properties={"txtvers": RECORD_VERSION, "table": table_id.hex()},
        server=f"{label}.local.",
        parsed_addresses=hosts[:MAX_ADDRESSES],
    )
    async with _registered(record, hosts):
        await withdrawn.wait()


@contextlib.asynccontextmanager
async def announcing_page(port: int, hosts: list[str]) -> AsyncIterator[list[str]]:
    """Announce a name for the guests' page at these numeric hosts. Gives it, or none if it cannot be announced."""
    # It is not the machine's own name: the system may announce that too, and would rename the machine on hearing ours.
    # The port was picked at random and is kept between runs, so phones find the same name after a restart.
    label = f"briscola-{port}"
    record = ServiceInfo(
        PAGE_SERVICE, f"{label}.{PAGE_SERVICE}", port=port, server=f"{label}.local.", parsed_addresses=hosts
    )
    async with _registered(record, hosts) as registered:
        yield [f"{label}.local"] if registered else []


@contextlib.asynccontextmanager
async def _registered(record: ServiceInfo, hosts: list[str]) -> AsyncIterator[bool]:
    """Answer for the record during the block, on these hosts' interfaces. Gives whether that is possible."""
    async with _zeroconf(hosts) as zeroconf:
        greeting = None
        if zeroconf:
            with contextlib.suppress(Error):
                # The name is random, so the usual search for a namesake would only delay the first answer.
                greeting = await zeroconf.async_register_service(record, cooperating_responders=True)
        try:
            yield greeting is not None
        finally:
            if greeting:
                asyncio.ensure_future(greeting).cancel()


async def _browse(wait_s: float, hosts: list[str] | None, *, unicast: bool) -> dict[str, Found]:
    question = DNSQuestionType.QU if unicast else DNSQuestionType.QM
    async with _zeroconf(hosts, unicast=unicast) as zeroconf:
        if zeroconf is None:
            return {}
        lookups: dict[str, asyncio.Task[bool]] = {}

        def heard(name: str, **others: object) -> None:
            # Our own answers carry everything, but a relay between two networks may pass on the name alone.
            if name not in lookups and len(lookups) < MAX_FOUND:
                with contextlib.suppress(Error):
                    lookup = AsyncServiceInfo(SERVICE, name).async_request(zeroconf.zeroconf, wait_s * 1000, question)
                    lookups[name] = asyncio.create_task(lookup)

        try:
            async with AsyncServiceBrowser(zeroconf.zeroconf, SERVICE, [heard], question_type=question):
                await asyncio.sleep(wait_s)
        finally:
            for task in lookups.values():
                task.cancel()
            await asyncio.gather(*lookups.values(), return_exceptions=True)
        records = (AsyncServiceInfo(SERVICE, name) for name in lookups)
        complete = (record for record in records if record.load_from_cache(zeroconf.zeroconf))
        return {record.name: found for record in complete if (found := _read(record))}


def _read(record: ServiceInfo) -> Found | None:
    try:
        table_id = bytes.fromhex((record.properties.get(b"table") or b"").decode("ascii"))
    except ValueError:
        return None
    hosts = sorted(set(record.parsed_scoped_addresses()), key=lambda host: (":" in host, "%" in host, host))
    if not (table_id and record.port and hosts):
        return None
    addresses = [f"[{host}]:{record.port}" if ":" in host else f"{host}:{record.port}" for host in hosts]
    return Found(table_id, addresses[:MAX_ADDRESSES])
