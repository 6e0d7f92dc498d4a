"""The exchange of records with one other node: what it may ask of us, and what we fetch from it."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Callable, Coroutine
from typing import Any, Protocol

from briscola.v1.swap_pb2 import RecordOffer, RecordPiece, Swap
from briscola.v1.table_pb2 import Envelope
from briscola_node import limits
from briscola_node.net.link import Link
from briscola_node.service.runtime.tasks import Tasks

MATCHES = 1000  # Asked about or offered at a time.
PIECE_BYTES = 128 * 1024  # Small, so that a match's own messages never wait long behind one.
# We rest for this long after each piece that we send and each record that we fetch, and a tenth of it for each match
# that we look up. That bounds the work that a peer can cause.
REST_S = 0.05
PIECE_S = 20.0  # How long we wait for the next piece, or for the peer to read ours.
_ID_SIZE = 32


class Shelf(Protocol):
    """Our own records, as an exchange needs them."""

    async def offers_for(self, peer: bytes, match_ids: list[bytes]) -> list[RecordOffer]: ...
    async def record_for(self, peer: bytes, match_id: bytes) -> bytes: ...
    def is_open_with(self, peer: bytes, match_id: bytes) -> bool: ...
    async def wants(self, peer: bytes, offer: RecordOffer) -> bool: ...
    async def weigh(self, peer: bytes, match_id: bytes, data: bytes) -> None: ...


class RecordPeer:
    """However many links the node has to us, one record at a time travels each way. Answers use the question's link."""

    def __init__(self, key: bytes, shelf: Shelf, tasks: Tasks) -> None:
        self._key, self._shelf, self._tasks = key, shelf, tasks
        self._links: list[Link] = []
        self._asked: dict[bytes, Link] = {}
        self._to_send: tuple[Link, bytes] | None = None
        self._offered: dict[bytes, tuple[Link, RecordOffer]] = {}
        self._arrival: _Arrival | None = None
        self._running: dict[str, asyncio.Task[None]] = {}

    @property
    def gone(self) -> bool:
        return not any(link.open for link in self._links) and all(task.done() for task in self._running.values())

    def add(self, link: Link) -> None:
        self._links = [*(one for one in self._links if one.open), link]

    def tell(self, swap: Swap) -> None:
        """On every link, since any of them may have died unnoticed."""
        for link in self._links:
            link.send(Envelope(swap=swap))

    def hear(self, link: Link, swap: Swap) -> None:
        for match_id in swap.asked[:MATCHES]:
            if len(match_id) == _ID_SIZE and len(self._asked) < MATCHES:
                self._asked[match_id] = link
        if len(swap.fetch) == _ID_SIZE:
            self._to_send = link, swap.fetch
        for offer in swap.offers[:MATCHES]:
            if len(offer.digest) <= _ID_SIZE and self._shelf.is_open_with(self._key, offer.match_id):
                # A copy, since a part of a message keeps all of it in memory.
                kept = RecordOffer(match_id=offer.match_id, digest=offer.digest, no_evidence=offer.no_evidence)
                self._offered[offer.match_id] = link, kept
        if self._arrival and swap.HasField("piece"):
            self._arrival.take(link, swap.piece)
        if self._asked or self._to_send:
            self._keep_running(self._answer)
        if self._offered:
            self._keep_running(self._fetch_offered)

    def _keep_running(self, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        if (task := self._running.get(work.__name__)) is None or task.done():
            self._running[work.__name__] = self._tasks.spawn(work())

    async def _answer(self) -> None:
        while self._asked or self._to_send:
            if fetched := self._to_send:
                self._to_send = None
                await self._send(*fetched)
            asked, self._asked = self._asked, {}
            for link in {link for link in asked.values() if link.open}:
                match_ids = [match_id for match_id in asked if asked[match_id] is link]
                if offers := await self._shelf.offers_for(self._key, match_ids):
                    link.send(Envelope(swap=Swap(offers=offers)))
                await _rest(link, REST_S * (1 + len(match_ids) / 10))

    async def _send(self, link: Link, match_id: bytes) -> None:
        data = await self._shelf.record_for(self._key, match_id)
        for start in range(0, len(data) or 1, PIECE_BYTES):
            end = start + PIECE_BYTES
            piece = RecordPiece(match_id=match_id, data=data[start:end], last=end >= len(data))
            link.send(Envelope(swap=Swap(piece=piece)))
            for _ in range(round(PIECE_S / REST_S)):
                await asyncio.sleep(REST_S)
                if link.idle or not link.open:
                    break
            if not (link.open and link.idle):
                return

    async def _fetch_offered(self) -> None:
        while self._offered:
            link, offer = self._offered.pop(next(iter(self._offered)))
            if link.open and await self._shelf.wants(self._key, offer):
                if data := await self._fetch(link, offer.match_id):
                    await self._shelf.weigh(self._key, offer.match_id, data)
                await _rest(link, REST_S)

    async def _fetch(self, link: Link, match_id: bytes) -> bytes:
        """Empty if it did not come whole."""
        arrival = self._arrival = _Arrival(link, match_id)
        link.send(Envelope(swap=Swap(fetch=match_id)))
        held, waited_s = 0, 0.0
        while not arrival.over and link.open and waited_s < PIECE_S:
            await asyncio.sleep(REST_S)
            held, waited_s = len(arrival.data), 0.0 if len(arrival.data) > held else waited_s + REST_S
        self._arrival = None
        return bytes(arrival.data) if arrival.over else b""


class _Arrival:
    """The record that we have asked for. No other piece is kept."""

    def __init__(self, link: Link, match_id: bytes) -> None:
        self._link, self._match_id = link, match_id
        self.data, self.over = bytearray(), False

    def take(self, link: Link, piece: RecordPiece) -> None:
        if self.over or link is not self._link or piece.match_id != self._match_id:
            return
        self.data += piece.data
        self.over = piece.last
        if len(self.data) > limits.RECORD_BYTES or not (piece.last or len(piece.data) == PIECE_BYTES):
            self.data, self.over = bytearray(), True


async def _rest(link: Link, seconds: float) -> None:
    """It ends with the link, so that a node which is leaving does not wait for it."""
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(link.closed(), seconds)
