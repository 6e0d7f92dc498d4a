"""One stream between two nodes. It is the same at both ends, whichever of them dialled."""

from __future__ import annotations

import asyncio
import contextlib
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from itertools import islice
from typing import TypeAlias

import grpc

from briscola.v1.game_pb2 import Text
from briscola.v1.table_pb2 import Envelope, LinkRequest
from briscola_node import limits
from briscola_node.names import tidy
from briscola_node.net import clock
from briscola_node.refusal import Code, Refusal, code_of
from briscola_node.signing import parse

METHOD = "/briscola.v1.Table/Link"
# What reading or writing a dead stream can raise.
BROKEN = (grpc.RpcError, grpc.aio.BaseError, asyncio.InvalidStateError)
_FLUSH_S = 1.0

Context: TypeAlias = "grpc.aio.ServicerContext[bytes, bytes]"
Call: TypeAlias = "grpc.aio.StreamStreamCall[bytes, bytes]"

_log = logging.getLogger(__name__)


def packed(envelope: Envelope) -> bytes:
    """An envelope is field 2 of both LinkRequest and LinkResponse, so the same bytes go either way."""
    return LinkRequest(envelope=envelope).SerializeToString()


def peers_refusal(text: Text) -> Refusal:
    """Another node's words, cut to size and made harmless."""
    values = {name[:20]: tidy(value[:100]) for name, value in islice(text.values.items(), 8)}
    return Refusal(tidy(text.id[:300]), code_of(text), **values)


class Link:
    """Carries envelopes both ways, and closes when the peer sends too many or reads too few."""

    def __init__(
        self, peer: bytes, stream: Context | Call, hang_up: Callable[[], Awaitable[None]] | None = None
    ) -> None:
        """The end that dialled gives `hang_up`, which is called when the link is done."""
        self.peer = peer
        self.why: Refusal | None = None  # The peer's reason for closing, if it gave one.
        self.complaint: Refusal | None = None  # Our reason, if we gave one.
        self.heard_at = clock.now()
        self._earned = 0  # Messages that the peer may send beyond its allowance.
        self._stream, self._hang_up = stream, hang_up
        self._allowance = limits.Allowance(limits.MESSAGES_A_SECOND, limits.MESSAGE_BURST)
        # Concurrent writes kill a stream, so there is one queue and one writer.
        self._queue: deque[bytes] = deque()
        self._queued_bytes = 0
        self._queued, self._closing, self._gone = asyncio.Event(), asyncio.Event(), asyncio.Event()

    @property
    def open(self) -> bool:
        return not self._closing.is_set()

    @property
    def idle(self) -> bool:
        return not self._queue

    def send(self, envelope: Envelope | bytes) -> None:
        """Never waits. A peer that falls too far behind loses the link."""
        if not self.open:
            return
        data = envelope if isinstance(envelope, bytes) else packed(envelope)
        self._queue.append(data)
        self._queued_bytes += len(data)
        self._queued.set()
        if len(self._queue) > limits.QUEUED_MESSAGES or self._queued_bytes > limits.QUEUED_BYTES:
            self._queue.clear()
            self.close(Refusal("You fell too far behind the table.", Code.TOO_SLOW))

    def allow_more(self, messages: int) -> None:
        self._earned += messages

    def close(self, why: Refusal | None = None) -> None:
        """What is queued still gets a moment to leave."""
        if why and self.open:
            self.complaint = why
            self._queue.append(packed(Envelope(refusal=why.text)))
        self._closing.set()
        self._queued.set()

    async def closed(self) -> None:
        await self._gone.wait()

    async def run(self, hear: Callable[[Link, Envelope], None], closed: Callable[[Link], None]) -> None:
        """Carry messages until either end closes."""
        reader, writer = asyncio.create_task(self._reading(hear)), asyncio.create_task(self._writing())
        try:
            try:
                await self._closing.wait()
            finally:
                self.close()
                self._gone.set()
                closed(self)
            await asyncio.wait([writer], timeout=_FLUSH_S)
            if (self._hang_up or self.complaint) and not reader.done():
                # Hanging up at once could lose our last words. The other end closes when it has read them.
                await asyncio.wait([reader], timeout=_FLUSH_S)
        finally:
            reader.cancel()
            writer.cancel()
            if self._hang_up:
                await self._hang_up()

    async def _reading(self, hear: Callable[[Link, Envelope], None]) -> None:
        try:
            while isinstance(data := await self._stream.read(), bytes):
                if self.open:
                    self._take(data, hear)
        except BROKEN:
            pass
        except Exception:
            # Our own bug, but a peer's message must not take the node down.
            _log.exception("A peer's message could not be handled.")
        finally:
            self.close()

    def _take(self, data: bytes, hear: Callable[[Link, Envelope], None]) -> None:
        self.heard_at = clock.now()
        earned, self._earned = self._earned, 0
        message = parse(LinkRequest, data, limits.MESSAGE_BYTES)
        if not self._allowance.spend(self.heard_at, earned):
            self.close(
                Refusal(
                    "Too many messages: the limit is {most} a second.", Code.TOO_FAST, most=limits.MESSAGES_A_SECOND
                )
            )
        elif message is None:
            self.close(Refusal("A message was malformed.", Code.BAD_MESSAGE))
        elif message.envelope.HasField("refusal"):
            self.why = peers_refusal(message.envelope.refusal)
            self.close()
        else:
            hear(self, message.envelope)

    async def _writing(self) -> None:
        with contextlib.suppress(*BROKEN):
            while self._queue or self.open:
                if self._queue:
                    data = self._queue.popleft()
                    self._queued_bytes -= len(data)
                    await self._stream.write(data)
                else:
                    self._queued.clear()
                    await self._queued.wait()
            if isinstance(self._stream, grpc.aio.StreamStreamCall):
                await self._stream.done_writing()
        self.close()
