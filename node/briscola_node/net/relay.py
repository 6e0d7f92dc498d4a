"""Ways to a node through a transit relay."""

from briscola_node.net.addresses import join_address, split_address

PUBLIC_RELAY = "transit.magic-wormhole.io:4001"


def checked_relay(typed: str) -> str:
    """The relay's HOST:PORT, which is the public one's if none is given. Raises Refusal."""
    return join_address(*split_address(typed or PUBLIC_RELAY))
