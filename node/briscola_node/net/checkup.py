"""What a machine can find out by itself about why others cannot reach it. Only `check_relay` calls another machine."""

from __future__ import annotations

import asyncio
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

from briscola.v1.table_pb2 import DescribeRequest
from briscola.v1.table_pb2_grpc import TableStub
from briscola_node.limits import TABLE_ID_SIZE
from briscola_node.net.addresses import DEFAULT_PORT, is_wildcard, join_address, own_addresses, split_address
from briscola_node.net.discovery import Discovery
from briscola_node.net.finder import BROWSE_S
from briscola_node.net.interfaces import Interface, Kind, ranked, read_interfaces
from briscola_node.net.link import BROKEN
from briscola_node.net.relay.transit import RelayFault, try_out
from briscola_node.net.server import PortInUse, resolve, try_port
from briscola_node.net.tls import REACH_S, reach
from briscola_node.refusal import Refusal


class Port(StrEnum):
    FREE = auto()
    NODE = auto()  # A node answers there.
    TAKEN = auto()  # By some other program.


class Multicast(StrEnum):
    WORKS = auto()  # An announcement came through, if only our own.
    BLOCKED = auto()
    SKIPPED = auto()  # Discovery is off, or there is no LAN to try it on.


@dataclass(frozen=True, slots=True)
class Checkup:
    """The findings. `chosen` is the address that an invite and a QR code would lead with."""

    interfaces: list[Interface]
    chosen: str
    port: int
    port_state: Port
    multicast: Multicast
    other_tables: int  # Those that other machines announce, which shows that the network itself passes multicast.


@dataclass(frozen=True, slots=True)
class RelayCheckup:
    """`delay_ms` is how long a message took from this machine to the relay and back, if there was no `trouble`."""

    address: str
    trouble: Refusal | None
    delay_ms: int | None


async def check_relay(address: str) -> RelayCheckup:
    try:
        return RelayCheckup(address, None, round(1000 * await try_out(address)))
    except RelayFault as fault:
        return RelayCheckup(address, fault, None)


async def check_up(listen: str | None, discovery: bool) -> Checkup:
    """Takes what a node would be started with, and raises the Refusal that it would, unless the port is just taken."""
    host, port = split_address(listen or f":{DEFAULT_PORT}")
    host = await asyncio.to_thread(resolve, host)
    interfaces, hosts = await asyncio.to_thread(lambda: (ranked(read_interfaces()), own_addresses(host)))
    port_state = await _check_port(host, port, hosts[0])
    # Not through a VPN, whose other end is off the LAN.
    lan = [one.host for one in interfaces if one.host in hosts and one.kind is not Kind.TUNNEL]
    multicast, others = await _check_multicast(lan, port) if discovery and lan else (Multicast.SKIPPED, 0)
    return Checkup(interfaces, hosts[0], port, port_state, multicast, others)


async def _check_port(host: str, port: int, own_host: str) -> Port:
    try:
        try_port("" if is_wildcard(host) else host, port)
    except PortInUse:
        try:
            async with (await reach([join_address(own_host, port)])).channel() as channel:
                await TableStub(channel).Describe(DescribeRequest(), timeout=REACH_S)
        except (Refusal, *BROKEN):
            return Port.TAKEN
        return Port.NODE
    return Port.FREE


async def _check_multicast(hosts: Sequence[str], port: int) -> tuple[Multicast, int]:
    """Announce a table that does not exist, and look for it. Nobody lists it, as no node answers for it."""
    discovery, decoy = Discovery(), secrets.token_bytes(TABLE_ID_SIZE)
    try:
        discovery.announce(decoy, port or DEFAULT_PORT, list(hosts))
        found = await discovery.browse(2 * BROWSE_S, list(hosts))
    finally:
        await discovery.close()
    others = {one.table_id for one in found if not any(split_address(at)[0] in hosts for at in one.addresses)}
    return Multicast.WORKS if found else Multicast.BLOCKED, len(others)
