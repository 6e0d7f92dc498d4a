"""The nodes that watch a match through this one."""

from __future__ import annotations

from collections.abc import Iterable

from briscola.v1.table_pb2 import Actions, Envelope
from briscola_node import limits
from briscola_node.match.peers import forwarding
from briscola_node.match.replica import Replica
from briscola_node.net.link import Link, packed
from briscola_node.refusal import Code, Refusal

# Bots can finish a match before a watcher at its table has linked to it. We then stay so long for that watcher.
AWAITED_S = 3.0


class Watchers:
    """The links to a match's watchers. They are fed on the clock and in batches, so that no move waits for them."""

    def __init__(self) -> None:
        self._fed: dict[Link, tuple[int, int]] = {}  # How many endorsements and actions each watcher has.
        # Those that have had no status yet. Until one comes, a watcher cannot know which members are present.
        self._new: set[Link] = set()
        self._beat_at = 0.0
        self._expected: set[bytes] = set()
        self._expected_until: float | None = None

    def expect(self, nodes: Iterable[bytes]) -> None:
        self._expected.update(nodes)

    def awaited(self, now: float) -> bool:
        """Whether an expected watcher has yet to be sent anything. The wait counts from the first time that we ask."""
        self._expected_until = self._expected_until or now + AWAITED_S
        return bool(self._expected) and now < self._expected_until

    def admit(self) -> None:
        if len(self._fed) >= limits.WATCHERS:
            raise Refusal("That table has as many watchers as it can take ({most}).", Code.BUSY, most=limits.WATCHERS)

    def add(self, link: Link) -> None:
        self._fed[link] = 0, 0
        self._new.add(link)

    def remove(self, link: Link) -> None:
        del self._fed[link]
        self._new.discard(link)

    def send_all(self, envelope: Envelope) -> None:
        if self._fed:
            data = packed(envelope)
            for link in self._fed:
                link.send(data)

    def close_all(self) -> None:
        for link in self._fed:
            link.close()

    def feed(self, replica: Replica, now: float) -> None:
        """Send each watcher what it lacks. Once the match is over we may leave, so then all goes, busy link or not."""
        if not self._fed:
            return
        (held, latest), over = replica.for_watchers(), replica.verdict is not None
        batches: dict[int, bytes] = {}  # By first action. Most watchers lack the same ones.
        beat = over or now - self._beat_at >= limits.HEARTBEAT_S
        status = packed(Envelope(status=latest)) if beat or self._new else b""
        self._beat_at = now if beat else self._beat_at
        for link, (endorsed, sent) in self._fed.items():
            if now - link.heard_at > limits.WATCHER_SILENT_S:
                link.close(Refusal("You fell too far behind the table.", Code.TOO_SLOW))
            if endorsed < len(replica.transcript.endorsements):
                link.send(forwarding.start(replica.transcript))
            while sent < held and (over or link.idle):
                if sent not in batches:
                    actions = replica.transcript.actions(sent, min(held, sent + limits.ACTIONS_A_MESSAGE))
                    batches[sent] = packed(Envelope(actions=Actions(actions=actions)))
                link.send(batches[sent])
                sent = min(held, sent + limits.ACTIONS_A_MESSAGE)
            if (beat or link in self._new) and sent >= held:
                link.send(status)
                self._new.discard(link)
                self._expected.discard(link.peer)
            self._fed[link] = len(replica.transcript.endorsements), sent
