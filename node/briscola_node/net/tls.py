"""TLS with pinned certificates, and the gRPC options that a game on a LAN needs."""

from __future__ import annotations

import asyncio
import socket
import ssl
from collections.abc import Sequence
from hashlib import sha256
from typing import Any, NamedTuple
from urllib.parse import quote

import grpc

from briscola_node import limits
from briscola_node.net.addresses import join_address, numeric, split_address
from briscola_node.refusal import Code, Refusal
from briscola_node.store.identity import TLS_NAME, Identity

REACH_S = 3.0
STREAMS = 8  # The most calls on one connection.

_BOTH_ENDS = (
    ("grpc.max_receive_message_length", limits.MESSAGE_BYTES),
    # It takes all of these to notice a frozen peer in seconds.
    ("grpc.keepalive_time_ms", 1500),
    ("grpc.keepalive_timeout_ms", 4000),
    ("grpc.http2.ping_timeout_ms", 4000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.keepalive_permit_without_calls", 1),
)
SERVER_OPTIONS = (
    *_BOTH_ENDS,
    ("grpc.http2.min_ping_interval_without_data_ms", 500),
    ("grpc.so_reuseport", 0),  # Else two nodes silently share a port.
    ("grpc.max_allowed_incoming_connections", limits.CONNECTIONS),
    ("grpc.max_concurrent_streams", STREAMS),
    ("grpc.server_handshake_timeout_ms", round(1000 * limits.HANDSHAKE_S)),
    ("grpc.max_connection_idle_ms", 10_000),
)
CHANNEL_OPTIONS = (
    ("grpc.ssl_target_name_override", TLS_NAME),
    ("grpc.enable_http_proxy", 0),  # Else http_proxy captures even loopback.
    # Each channel gets its own connection. Otherwise a new channel would wait out a dead one's retry delay.
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.enable_retries", 0),
)


class Unreached(Refusal):
    """None of the addresses led to the node that was wanted."""

    code = Code.UNREACHABLE


class NobodyListens(Unreached):
    """The machine at the first address is there, and no node listens on that port."""


class Reached(NamedTuple):
    """Where a node answered, and the certificate that it showed."""

    address: str  # Numeric.
    certificate: bytes  # DER.

    @property
    def certificate_hash(self) -> bytes:
        return sha256(self.certificate).digest()

    def channel(self) -> grpc.aio.Channel:
        """A channel that trusts this one certificate."""
        credentials = grpc.ssl_channel_credentials(ssl.DER_cert_to_PEM_cert(self.certificate).encode())
        target = ("ipv6:" if self.address.startswith("[") else "ipv4:") + quote(self.address, safe="[]:")
        return grpc.aio.secure_channel(target, credentials, (*_BOTH_ENDS, *CHANNEL_OPTIONS))


def server_credentials(identity: Identity) -> grpc.ServerCredentials:
    return grpc.ssl_server_credentials([(identity.tls_key.encode(), identity.certificate.encode())])


async def reach(addresses: Sequence[str], pin: bytes = b"") -> Reached:
    """Try all the addresses at once, and take the first whose certificate's hash starts with the pin."""
    attempts = [asyncio.create_task(_fetch(address, pin)) for address in addresses]
    try:
        for attempt in asyncio.as_completed(attempts):
            if isinstance(outcome := await attempt, Reached):
                return outcome
    finally:
        for task in attempts:
            task.cancel()
    # The first address is the likeliest, so its failure is the one to explain.
    first = attempts[0].result() if attempts else None
    raise first if isinstance(first, Unreached) else Unreached("No address of that node is known.")


async def _fetch(address: str, pin: bytes) -> Reached | Unreached:
    # gRPC cannot show us a certificate that it does not trust yet, so we ask for it on a connection of our own.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.set_alpn_protocols(["h2"])
    host, port = split_address(address)
    if host == "localhost":
        host = "127.0.0.1"  # With two addresses, asyncio would not tell a refusal from silence.
    racing: dict[str, Any] = {} if numeric(host) else {"happy_eyeballs_delay": 0.2}  # A name may have a dead address.
    try:
        async with asyncio.timeout(REACH_S):
            transport, _ = await asyncio.get_running_loop().create_connection(
                asyncio.Protocol, host, port, ssl=context, server_hostname=TLS_NAME, **racing
            )
    except ConnectionRefusedError:
        return NobodyListens(
            "Nothing listens at {address}. Check that the host's table is still open.", address=address
        )
    except (socket.gaierror, UnicodeError):
        return Unreached("No machine is named {host}. Check the spelling, or use the invite.", host=host)
    except (ssl.SSLError, ConnectionResetError):
        return Unreached("What listens at {address} is not a Briscola node, or takes no more callers.", address=address)
    except OSError:
        return Unreached(
            "{address} does not answer. A firewall, a VPN or access-point isolation on the Wi-Fi may be in the way. "
            "So may a Windows host's network being marked Public, or a Mac's Local Network permission being off. "
            "On both computers, run: briscola doctor",
            address=address,
        )
    peer, tls = transport.get_extra_info("peername"), transport.get_extra_info("ssl_object")
    scope = f"%{peer[3]}" if len(peer) == 4 and peer[3] else ""
    reached = Reached(join_address(peer[0].partition("%")[0] + scope, port), tls.getpeercert(binary_form=True) or b"")
    transport.abort()
    if not reached.certificate_hash.startswith(pin):
        return Unreached(
            "The node at {address} is not the one that made this invite. Ask for a new one.",
            Code.WRONG_NODE,
            address=address,
        )
    return reached
