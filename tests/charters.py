"""Charters made by hand, with no table."""

from briscola.v1.transcript_pb2 import Charter
from briscola_node.versions import CHARTER_VERSION


def nonce_of(seat):
    return str(seat).encode() * 16


def charter_of(settings, nodes, table_id=bytes(16)):
    """Each of the nodes, which are signers, has one seat."""
    charter = Charter(protocol_version=CHARTER_VERSION, table_id=table_id, settings=settings)
    for number, node in enumerate(nodes):
        name, nonce = f"Ana {number + 1}", nonce_of(number)
        charter.members.add(key=node.key, name=name)
        charter.seats.add(name=name, key=node.for_seat(nonce).key, nonce=nonce, kind="player", member=number)
    return charter
