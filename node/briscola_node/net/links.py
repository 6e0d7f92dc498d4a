"""The open links of one table, by the identity of the node at the other end."""

from collections.abc import Iterator

from briscola.v1.table_pb2 import Envelope
from briscola_node.net.link import Link
from briscola_node.refusal import Refusal


class Links:
    """A collection of peers. Both ends may dial at once, so a peer can have two links; we send on the newer."""

    def __init__(self) -> None:
        self._by_peer: dict[bytes, list[Link]] = {}

    def __contains__(self, peer: object) -> bool:
        return peer in self._by_peer

    def __iter__(self) -> Iterator[bytes]:
        return iter(self._by_peer)

    def __len__(self) -> int:
        return len(self._by_peer)

    @property
    def idle(self) -> bool:
        """Whether nothing waits to be sent."""
        return all(link.idle for link in self._all())

    def add(self, link: Link) -> None:
        links = self._by_peer.setdefault(link.peer, [])
        links.append(link)
        for stale in links[:-2]:  # A third link means that the oldest has died unnoticed.
            stale.close()

    def remove(self, link: Link) -> None:
        self._by_peer[link.peer].remove(link)
        if not self._by_peer[link.peer]:
            del self._by_peer[link.peer]

    def newest(self, peer: bytes) -> Link:
        return self._by_peer[peer][-1]

    def send(self, peer: bytes, envelope: Envelope) -> None:
        """With no link to the peer, the envelope is lost."""
        if links := self._by_peer.get(peer):
            links[-1].send(envelope)

    def send_all(self, envelope: Envelope, but: bytes | None = None) -> None:
        for peer, links in self._by_peer.items():
            if peer != but:
                links[-1].send(envelope)

    def allow_more(self, messages: int) -> None:
        for link in self._all():
            link.allow_more(messages)

    def close(self, peer: bytes, why: Refusal | None) -> None:
        for link in self._by_peer.get(peer, ()):
            link.close(why)

    def close_all(self, why: Refusal | None) -> None:
        for link in self._all():
            link.close(why)

    def _all(self) -> Iterator[Link]:
        return (link for links in self._by_peer.values() for link in links)
