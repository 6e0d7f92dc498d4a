"""One more way to dial: through a magic-wormhole transit relay, which joins two outbound TCP connections.

gRPC cannot take over a connection that is already open. So each end copies bytes between the relay and a port on its
own loopback, and TLS runs unchanged from one node's gRPC to the other's.

    caller's gRPC -> calling.py -> the relay <- answering.py -> the other node's gRPC
"""

from briscola_node.net.addresses import PUBLIC_RELAY, remote_address

_DEFAULT_PORT = 4001


def checked_relay(typed: str) -> str:
    """The relay's HOST:PORT, which is the public one's if none is given. Raises Refusal."""
    # magic-wormhole's own pages write a relay as tcp:HOST:PORT.
    return remote_address((typed or PUBLIC_RELAY).strip().removeprefix("tcp:"), _DEFAULT_PORT)
