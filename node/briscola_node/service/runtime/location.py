"""Where this node can be reached. A laptop's addresses change as it moves between networks."""

import time
from collections.abc import Iterable

from briscola.v1.table_pb2 import Whereabouts
from briscola.v1.transcript_pb2 import Signed
from briscola_node import limits
from briscola_node.net.addresses import is_wildcard, join_address, own_addresses, public_addresses
from briscola_node.net.invite import Invite
from briscola_node.net.relay.answering import Answers
from briscola_node.service.runtime.threads import in_thread
from briscola_node.store.identity import Identity
from briscola_node.table.whereabouts import is_address


class Location:
    """The addresses of the node's listener, and the signed `whereabouts` that tell them to other members."""

    def __init__(self, identity: Identity, listen_host: str, port: int, relayed: Answers) -> None:
        self._identity, self._listen_host = identity, listen_host
        self.relayed = relayed  # Where a table has a relay, the node can be reached there too.
        self.port = port
        self.hosts: list[str] = []
        self.public: tuple[str, ...] = ()  # Where the user says that friends elsewhere reach us, such as a router.
        self.whereabouts = Signed()
        self._serial = 0

    @property
    def addresses(self) -> tuple[str, ...]:
        return tuple(join_address(host, self.port) for host in self.hosts)

    @property
    def can_change(self) -> bool:
        return is_wildcard(self._listen_host)

    def invite(self, tag: bytes, secret: bytes, relay: str = "") -> Invite:
        return Invite(self._all_addresses(), self._identity.certificate_hash, tag, secret, relay=relay)

    async def refresh(self) -> bool:
        """Look at the machine's interfaces again. Returns whether the addresses have changed."""
        hosts = await in_thread(lambda: own_addresses(self._listen_host))
        if hosts == self.hosts:
            return False
        self.hosts = hosts
        self._sign()
        return True

    async def look_up_public(self, typed: str) -> tuple[str, ...]:
        """The addresses that a public HOST[:PORT] stands for. Raises Refusal."""
        return await in_thread(lambda: public_addresses(typed, self.port))

    def publish(self, public: Iterable[str]) -> None:
        """Lead every invite with these addresses, until the node stops."""
        self.public = tuple(public)
        self._sign()

    def _all_addresses(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.public, *self.addresses)))

    def _sign(self) -> None:
        signer = self._identity.signer
        numeric = [address for address in self._all_addresses() if is_address(address)]  # Members take no names.
        # The clock may not have moved since the last, and members keep only the highest serial.
        self._serial = max(time.time_ns(), self._serial + 1)
        where = Whereabouts(node=signer.key, serial=self._serial, addresses=numeric[: limits.ADDRESSES])
        where.certificate_hash = self._identity.certificate_hash
        self.whereabouts = signer.sign("whereabouts", where)
