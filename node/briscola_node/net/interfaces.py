"""This machine's networks, ranked by where the other players are likeliest to be.

The ranking goes by what the system knows: link state, gateways, and the kind of link. An adapter's name says nothing
that can be trusted, and on Windows it may be a GUID.
"""

from __future__ import annotations

import socket
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum, auto
from ipaddress import IPv4Interface, IPv6Interface, ip_interface
from typing import Any

import psutil


class Kind(StrEnum):
    """What an address seems to lead to, likeliest first."""

    ROUTER = auto()  # A network with a gateway: the Wi-Fi, or the cable.
    NO_ROUTER = auto()  # A switch or a cable with no way out.
    OWN = auto()  # This machine has the network's first address, as it does for its VMs, containers and hotspot.
    SELF_ASSIGNED = auto()  # 169.254, which a system takes when nothing gives it an address.
    TUNNEL = auto()  # A VPN.
    DOWN = auto()  # Unplugged or switched off. Systems keep the address nonetheless.


@dataclass(frozen=True, slots=True)
class Interface:
    """One address of one adapter."""

    name: str  # Only for showing.
    address: IPv4Interface | IPv6Interface
    up: bool = True
    point_to_point: bool = False
    has_gateway: bool = False
    default_route: bool = False

    @property
    def host(self) -> str:
        return str(self.address.ip)

    @property
    def kind(self) -> Kind:
        if not self.up:
            return Kind.DOWN
        if self.point_to_point:
            return Kind.TUNNEL
        if self.address.ip.is_link_local:
            return Kind.SELF_ASSIGNED
        if self.has_gateway:
            return Kind.ROUTER
        if self.address.version == 6:
            return Kind.NO_ROUTER
        if self.address.network.prefixlen == 32:
            return Kind.TUNNEL  # It has no neighbours.
        return Kind.OWN if int(self.address.ip) - int(self.address.network.network_address) == 1 else Kind.NO_ROUTER


def ranked(interfaces: Iterable[Interface]) -> list[Interface]:
    """The likeliest LAN first. VPNs come next, so that an invite, which holds three addresses, has room for them."""

    def likelihood(one: Interface) -> tuple[bool, int, int, bool]:
        return not one.up, one.address.version, list(Kind).index(one.kind), not one.default_route

    ordered = sorted(interfaces, key=likelihood)
    tunnels = [one for one in ordered[1:] if one.kind is Kind.TUNNEL and one.address.version == 4]
    return ordered[:1] + tunnels + [one for one in ordered[1:] if one not in tunnels]


def read_interfaces() -> list[Interface]:
    """Every address that another machine could call, in the system's order. It blocks."""
    states, gateways, found = psutil.net_if_stats(), _hosts_with_gateways(), []
    for name, entries in psutil.net_if_addrs().items():
        state = states.get(name)  # An alias, such as eth0:1, may have none of its own.
        # Windows gives no flags, but there too a tunnel has no hardware address.
        has_hardware = any(entry.family == psutil.AF_LINK for entry in entries)
        point_to_point = state is not None and ("pointopoint" in state.flags or not (state.flags or has_hardware))
        for entry in entries:
            if entry.family not in (socket.AF_INET, socket.AF_INET6):
                continue
            host = entry.address.partition("%")[0]
            address = ip_interface(f"{host}/{(entry.netmask or 32) if entry.family == socket.AF_INET else 64}")
            # An IPv6 link-local address means nothing without the caller's own interface.
            if not (address.ip.is_loopback or (address.version == 6 and address.ip.is_link_local)):
                up = state is None or state.isup
                found.append(Interface(name, address, up, point_to_point, host in gateways, gateways.get(host, False)))
    return found


def _hosts_with_gateways() -> dict[str, bool]:
    """Our addresses on adapters that have a gateway, and whether that gateway is the one in use.

    The two libraries name adapters differently on Windows, so their answers are joined by address.
    """
    hosts: dict[str, bool] = {}
    # The library is not installed on a Python too new to have a wheel of it. A sandbox may hide the routes, and an
    # adapter may vanish meanwhile. The other signs must then do.
    with suppress(ImportError, OSError, ValueError):
        import netifaces

        gateways: dict[Any, Any] = netifaces.gateways()
        for family in (netifaces.AF_INET, netifaces.AF_INET6):
            for _gateway, adapter, in_use in gateways.get(family, ()):
                for entry in netifaces.ifaddresses(adapter).get(family, ()):
                    host = entry["addr"].partition("%")[0]
                    hosts[host] = hosts.get(host, False) or bool(in_use)
    return hosts
