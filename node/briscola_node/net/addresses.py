"""HOST:PORT as people type it, and this machine's own addresses."""

from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path

from briscola_node.refusal import Refusal
from briscola_node.table.limits import ADDRESSES

DEFAULT_PORT = 47440
# Interfaces of containers, virtual machines and tunnels, where the other players seldom are.
_VIRTUAL = ("docker", "br-", "virbr", "vmnet", "vboxnet", "lxc", "lxd", "cni", "podman", "tun", "utun", "awdl", "llw")


def join_address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def split_address(address: str) -> tuple[str, int]:
    """Takes HOST:PORT, [IPV6]:PORT, :PORT, or a host alone for the default port."""
    host, port = address, str(DEFAULT_PORT)
    if "]:" in address or address.count(":") == 1:
        host, _, port = address.rpartition(":")
    host = host.removeprefix("[").removesuffix("]")
    plain = all(char.isalnum() or char in ".:-_%" for char in host) and len(host) < 254
    plain &= not host.isdigit()  # A port alone: the system would read 0 as every interface.
    if not (plain and port.isascii() and port.isdigit() and len(port) <= 5 and int(port) < 65536):
        raise Refusal('"{address}" is not an address. Write HOST:PORT.', address=ascii(address[:60])[1:-1])
    return host, int(port)


def numeric(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None


def is_wildcard(host: str) -> bool:
    return host in ("", "0.0.0.0", "::")


def own_addresses(listen_host: str) -> list[str]:
    """The numeric hosts at which a listener on `listen_host` can be reached, likeliest first."""
    if not is_wildcard(listen_host):
        return [listen_host]
    import ifaddr

    found = []
    for adapter in ifaddr.get_adapters():
        if _is_down(adapter.name):
            continue
        virtual = adapter.name.startswith(_VIRTUAL) or "virtual" in adapter.nice_name.lower()
        for assigned in adapter.ips:
            ip = ip_address(assigned.ip if isinstance(assigned.ip, str) else assigned.ip[0])
            # An IPv6 link-local address means nothing without the caller's own interface.
            if not ip.is_loopback and (ip.version == 4 or not (ip.is_link_local or listen_host == "0.0.0.0")):
                # Home routers hand out 192.168 addresses, and VPNs seldom do.
                homely = str(ip).startswith("192.168.")
                found.append((virtual, ip.is_link_local, ip.version, not ip.is_private, not homely, str(ip)))
    real = [address for address in found if not address[0]] or found
    return [address[-1] for address in sorted(real)[:ADDRESSES]] or ["127.0.0.1"]


def _is_down(interface: str) -> bool:
    """Linux keeps the address of an unplugged interface."""
    with suppress(OSError):
        return Path("/sys/class/net", interface, "operstate").read_text().strip() in ("down", "lowerlayerdown")
    return False
