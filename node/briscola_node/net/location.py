"""Where this node can be reached. A laptop's addresses change as it moves between networks."""

import time

from briscola.v1.table_pb2 import Whereabouts
from briscola.v1.transcript_pb2 import Signed
from briscola_node.net.addresses import is_wildcard, join_address, own_addresses
from briscola_node.net.invite import Invite
from briscola_node.net.threads import in_thread
from briscola_node.store.identity import Identity


class Location:
    """The addresses of the node's listener, and the signed `whereabouts` that tell them to other members."""

    def __init__(self, identity: Identity, listen_host: str, port: int) -> None:
        self._identity, self._listen_host = identity, listen_host
        self.port = port
        self.hosts: list[str] = []
        self.whereabouts = Signed()

    @property
    def addresses(self) -> tuple[str, ...]:
        return tuple(join_address(host, self.port) for host in self.hosts)

    @property
    def can_change(self) -> bool:
        return is_wildcard(self._listen_host)

    def invite(self, tag: bytes, secret: bytes) -> Invite:
        return Invite(self.addresses, self._identity.certificate_hash, tag, secret)

    async def refresh(self) -> bool:
        """Look at the machine's interfaces again. Returns whether the addresses have changed."""
        hosts = await in_thread(lambda: own_addresses(self._listen_host))
        if hosts == self.hosts:
            return False
        self.hosts, signer = hosts, self._identity.signer
        where = Whereabouts(node=signer.key, serial=time.time_ns(), addresses=self.addresses)
        where.certificate_hash = self._identity.certificate_hash
        self.whereabouts = signer.sign("whereabouts", where)
        return True
