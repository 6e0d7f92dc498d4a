"""Nodes that meet again come to one result: they swap their records of the shared matches with no proved ending."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Callable
from typing import TypeVar

from briscola.v1.swap_pb2 import RecordOffer, Swap
from briscola.v1.table_pb2 import Envelope
from briscola_node.match.charter import CheckedCharter
from briscola_node.match.record import read_record
from briscola_node.match.verdict import Verdict
from briscola_node.net.link import Link
from briscola_node.refusal import Refusal
from briscola_node.service.runtime.record_peer import MATCHES, RecordPeer
from briscola_node.service.runtime.storage import Storage
from briscola_node.service.runtime.tasks import Tasks
from briscola_node.service.runtime.threads import in_thread
from briscola_node.store.provisional import Held, digest_of

# A match that is being played gets this long to reach the ending by itself, before we fetch another member's record.
OWN_ENDING_S = 2.0

T = TypeVar("T")


class Records:
    """The node's records, as other members see them. Whoever runs a link calls `meet` and `hear` for it.

    A match is *open* while it is unfinished here, or its record is provisional. We ask about our open matches at every
    meeting and whenever one of them changes, and we offer each record that we write to the members that are linked.
    So better evidence spreads to every member, in whatever order they meet.
    """

    def __init__(self, key: bytes, storage: Storage, tasks: Tasks) -> None:
        self._key, self._storage, self._files, self._tasks = key, storage, storage.provisional, Tasks(tasks)
        self._open: dict[bytes, frozenset[bytes]] = {}  # Each one's members, oldest match first.
        self._live: dict[bytes, _Live] = {}
        self._refused: dict[tuple[bytes, bytes], bytes] = {}  # By unfinished match and member: what could not end it.
        self._peers: dict[bytes, RecordPeer] = {}
        self._needless_at_close = Tasks(tasks)
        self._closed = False
        self._callbacks: list[Callable[[Verdict], None]] = []
        self._surveyed = asyncio.Event()
        # One thread looks records up and one verifies, however many peers there are.
        self._looking, self._weighing = asyncio.Lock(), asyncio.Lock()
        storage.on_record(self._recorded)

    def start(self) -> None:
        self._needless_at_close.spawn(self._survey())

    def close(self) -> None:
        """A record that has come already is still weighed, for as long as the node waits for its tasks."""
        self._closed = True
        self._needless_at_close.cancel()
        self._surveyed.set()

    # For whoever runs links.

    def meet(self, link: Link, playing: bytes = b"") -> None:
        """`playing` is the match that the link is for. Its own messages tell how it stands."""
        if link.peer == self._key:
            return
        if link.peer not in self._peers:
            self._peers = {key: peer for key, peer in self._peers.items() if not peer.gone}
            self._peers[link.peer] = RecordPeer(link.peer, self, self._tasks)
        self._peers[link.peer].add(link)
        live = self._live.get(playing)
        but = playing if live and not live.recorded.is_set() else b""
        if asked := self._open_with(link.peer, but):
            # Not at once, so that the link's first message is its owner's.
            asyncio.get_running_loop().call_soon(link.send, Envelope(swap=Swap(asked=asked)))
        if not self._closed:
            self._needless_at_close.spawn(self._ask_again_after(link))

    def open_members(self, but: bytes) -> set[bytes]:
        """The nodes that may hold a better ending of one of our matches, but for this match."""
        return {key for match_id, members in self._open.items() if match_id != but for key in members} - {self._key}

    def hear(self, link: Link, envelope: Envelope) -> bool:
        """True if the envelope was ours."""
        if not envelope.HasField("swap"):
            return False
        if peer := self._peers.get(link.peer):
            peer.hear(link, envelope.swap)
        return True

    def on_change(self, callback: Callable[[Verdict], None]) -> Callable[[], None]:
        """Hear of each record that is replaced, or that is written for a match which was only in the journal.

        Returns a function that cancels this.
        """
        self._callbacks.append(callback)

        def cancel() -> None:
            with contextlib.suppress(ValueError):
                self._callbacks.remove(callback)

        return cancel

    # For running matches.

    def enter(self, charter: CheckedCharter, hear_record: Callable[[Verdict], None]) -> None:
        """We are playing this match, or have resumed it."""
        match_id, resumed = charter.match_id, charter.match_id in self._open
        self._live[match_id] = _Live(hear_record)
        self._open[match_id] = frozenset(charter.member_keys)
        self._refused = {whose: digest for whose, digest in self._refused.items() if whose[0] != match_id}
        if resumed:
            self._ask_about(match_id)

    def leave(self, match_id: bytes) -> None:
        self._storage.put_down(match_id)
        if live := self._live.pop(match_id, None):
            if not live.recorded.is_set():
                self._ask_about(match_id)
            live.recorded.set()

    # For the exchange with one peer.

    async def offers_for(self, peer: bytes, match_ids: list[bytes]) -> list[RecordOffer]:
        def look() -> list[RecordOffer]:
            found = ((match_id, self._files.find(match_id)) for match_id in match_ids)
            return [_offer(match_id, held) for match_id, held in found if held and peer in held.members]

        await self._surveyed.wait()
        return await self._look(look)

    async def record_for(self, peer: bytes, match_id: bytes) -> bytes:
        held = await self._look(lambda: self._files.find(match_id))
        return held.data if held and peer in held.members else b""

    def is_open_with(self, peer: bytes, match_id: bytes) -> bool:
        return peer in self._open.get(match_id, ())

    async def wants(self, peer: bytes, offer: RecordOffer) -> bool:
        match_id = offer.match_id
        if live := self._live.get(match_id):
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(live.recorded.wait(), OWN_ENDING_S)

        def look() -> bool:
            if self._files.find(match_id) is None:
                return self._refused.get((match_id, peer)) != offer.digest
            return not offer.no_evidence and self._files.may_improve(match_id, offer.digest)

        return match_id in self._open and await self._look(look)

    async def weigh(self, peer: bytes, match_id: bytes, data: bytes) -> None:
        async with self._weighing:
            with contextlib.suppress(Refusal):  # Their record is bad, or ours cannot be written. Nothing changes.
                theirs, digest = await in_thread(lambda: (read_record(data), digest_of(data)))
                charter = theirs.charter
                if charter.match_id == match_id and charter.member_with(peer) == theirs.writer:
                    await self._take(peer, theirs, digest)

    async def _take(self, peer: bytes, theirs: Verdict, digest: bytes) -> None:
        match_id = theirs.charter.match_id
        if await self._storage.has_ended(match_id):
            verdict = await in_thread(lambda: self._files.improve(theirs, digest))
        elif live := self._live.get(match_id):
            live.hear_record(theirs)
            return
        elif not (verdict := await self._storage.end_unfinished(theirs)) and match_id not in self._live:
            self._refused[match_id, peer] = digest
        if verdict:
            self._recorded(match_id)
            self._tasks.spawn(self._storage.count(verdict))
            for callback in list(self._callbacks):
                callback(verdict)

    async def _survey(self) -> None:
        found = await in_thread(self._files.survey)
        with contextlib.suppress(Refusal):  # Whoever resumes a match is told that the journal is damaged.
            for match in reversed(await self._storage.resumable()):
                if not await self._storage.has_ended(match.match_id):
                    found[match.match_id] = frozenset(member.key for member in match.charter.members)
        self._open = found | self._open
        self._surveyed.set()
        for key, peer in self._peers.items():
            if asked := [match_id for match_id in self._open_with(key) if match_id in found]:
                peer.tell(Swap(asked=asked))

    async def _ask_again_after(self, link: Link) -> None:
        """A question, an offer or a record may be lost with one link, while another to the same node stays open."""
        await link.closed()
        if (peer := self._peers.get(link.peer)) and (asked := self._open_with(link.peer)):
            peer.tell(Swap(asked=asked))

    def _recorded(self, match_id: bytes) -> None:
        if not self._closed:
            self._tasks.spawn(self._announce(match_id))

    async def _announce(self, match_id: bytes) -> None:
        def look() -> tuple[RecordOffer, frozenset[bytes], bool] | None:
            held = self._files.find(match_id)
            return held and (_offer(match_id, held), held.members, self._files.may_improve(match_id, b""))

        if found := await self._look(look):
            offer, members, provisional = found
            self._open.pop(match_id, None)
            if provisional:
                self._open[match_id] = members
            for key in members & self._peers.keys():
                self._peers[key].tell(Swap(asked=[match_id] if provisional else [], offers=[offer]))
        if live := self._live.get(match_id):
            live.recorded.set()

    def _open_with(self, peer: bytes, but: bytes = b"") -> list[bytes]:
        """Newest first."""
        return [one for one, members in reversed(self._open.items()) if peer in members and one != but][:MATCHES]

    def _ask_about(self, match_id: bytes) -> None:
        for key in self._open.get(match_id, frozenset()) & self._peers.keys():
            self._peers[key].tell(Swap(asked=[match_id]))

    async def _look(self, look: Callable[[], T]) -> T:
        async with self._looking:
            return await in_thread(look)


class _Live:
    """A match that is running at this node."""

    def __init__(self, hear_record: Callable[[Verdict], None]) -> None:
        self.hear_record = hear_record
        self.recorded = asyncio.Event()  # Also set when it stops running, since no ending will then come.


def _offer(match_id: bytes, held: Held) -> RecordOffer:
    return RecordOffer(match_id=match_id, digest=digest_of(held.data), no_evidence=held.no_evidence)
