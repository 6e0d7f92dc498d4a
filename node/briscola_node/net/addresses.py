"""HOST:PORT as people type it, and this machine's own addresses."""

import re
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address

from briscola_node.limits import ADDRESSES
from briscola_node.refusal import Code, Refusal

DEFAULT_PORT = 47440
LOOPBACK = "127.0.0.1"
PUBLIC_RELAY = "transit.magic-wormhole.io:4001"
# No system-independent call tells of a change of address, so whoever shows one looks again this often.
LOOK_AROUND_S = 2.0


def join_address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def split_address(address: str, default_port: int = DEFAULT_PORT) -> tuple[str, int]:
    """Takes HOST:PORT, [IPV6]:PORT, :PORT, or a host alone for the default port."""
    host, port = address, str(default_port)
    if "]:" in address or address.count(":") == 1:
        host, _, port = address.rpartition(":")
    host = host.removeprefix("[").removesuffix("]")
    plain = all(char.isalnum() or char in ".:-_%" for char in host) and len(host) < 254
    plain &= not host.isdigit()  # A port alone: the system would read 0 as every interface.
    if not (plain and port.isascii() and port.isdigit() and len(port) <= 5 and int(port) < 65536):
        raise not_an_address(address)
    return host, int(port)


def numeric(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None


def is_wildcard(host: str) -> bool:
    return host in ("", "0.0.0.0", "::")


def own_addresses(listen_host: str) -> list[str]:
    """The numeric hosts at which a listener on `listen_host` can be reached, likeliest first. It blocks."""
    if not is_wildcard(listen_host):
        return [listen_host]
    from briscola_node.net.interfaces import ranked, read_interfaces  # Late: a node on loopback never needs it.

    usable = (one for one in read_interfaces() if one.up and (one.address.version == 4 or listen_host != "0.0.0.0"))
    return list(dict.fromkeys(one.host for one in ranked(usable)))[:ADDRESSES] or [LOOPBACK]


def public_addresses(typed: str, own_port: int) -> tuple[str, ...]:
    """The HOST[:PORT] that a host says friends elsewhere can call. It blocks, to check that a name exists."""
    address = remote_address(typed, own_port)
    if not numeric(host := split_address(address)[0]):
        look_up(host)
    return (address,)


def remote_address(typed: str, default_port: int) -> str:
    """A typed HOST[:PORT] that other machines are to call, in its one spelling. Raises Refusal."""
    text = re.sub(r"(?i)^https?://", "", typed[:300].strip().strip("\"'")).rstrip("/")
    host, port = split_address(text, default_port)
    ip = numeric(host)
    if not host or not port or "%" in host or (ip and (ip.is_unspecified or ip.is_multicast)):
        raise not_an_address(typed)
    if ip:
        return join_address(str(ip), port)
    if ":" in host or re.fullmatch(r"[\d.]+", host):  # The system would read 203.0.113 as 203.0.0.113.
        raise not_an_address(typed)
    try:
        return join_address(host.encode("idna").decode().lower(), port)
    except UnicodeError:
        raise not_an_address(typed) from None


def look_up(name: str) -> str:
    """A machine's number, IPv4 if it has one. It blocks."""
    try:
        found = socket.getaddrinfo(name, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise Refusal("No machine is named {host}. Check the spelling.", Code.BAD_ADDRESS, host=name) from None
    return str(min(found, key=lambda entry: entry[0] != socket.AF_INET)[4][0])


def not_an_address(typed: str) -> Refusal:
    return Refusal('"{address}" is not an address. Write HOST:PORT.', Code.BAD_ADDRESS, address=ascii(typed[:60])[1:-1])
