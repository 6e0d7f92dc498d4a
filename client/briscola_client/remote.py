"""The Player service at the end of a gRPC channel, which a seat's events and moves outlast if it drops."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncGenerator
from pathlib import Path
from typing import Any

import grpc
from google.protobuf.message import Message

from briscola.v1 import player_pb2 as pb
from briscola.v1.game_pb2 import Text
from briscola.v1.player_pb2_grpc import PlayerStub
from briscola_client import contact
from briscola_node.refusal import TEXT_TRAILER, Code, Refusal, WrongToken

# How long a dropped connection is tried again before the node counts as gone. A home's node is on this computer, where
# no network can be at fault, so less will do.
PATIENCE_S, HOME_PATIENCE_S = 60, 3
# How long a home's node may take over its first answer.
_FIRST_ANSWER_S = 10
_RETRY_S = 0.1

_OPTIONS = (
    ("grpc.enable_http_proxy", 0),
    ("grpc.max_receive_message_length", -1),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    ("grpc.use_local_subchannel_pool", 1),  # Or a new channel would wait out an old one's delay between attempts.
    # Pings find a connection that died in silence.
    ("grpc.keepalive_time_ms", 5000),
    ("grpc.http2.ping_timeout_ms", 30_000),
    ("grpc.keepalive_timeout_ms", 30_000),
    ("grpc.http2.max_pings_without_data", 0),
)
_DROPPED = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED)
# What the node answers to a move whose turn has closed.
_TURN_CLOSED = (Code.STALE_TURN, Code.NOT_YOUR_TURN, Code.MATCH_OVER)
# The node may leave these events out when they are asked for again, or bring their clocks up to date.
_CHANGING = ("turn", "waiting", "away")


class RemoteService:
    def __init__(self, address: str, certificate: bytes | None, patience_s: float) -> None:
        self._address, self._patience_s = address, patience_s
        if certificate is None:
            self._channel = grpc.aio.insecure_channel(address, _OPTIONS)
        else:
            options = (*_OPTIONS, ("grpc.ssl_target_name_override", "briscola"))
            self._channel = grpc.aio.secure_channel(address, grpc.ssl_channel_credentials(certificate), options)
        self._stub = PlayerStub(self._channel)

    async def call(self, method: str, request: Message) -> Any:
        """Only a move that names its turn is sent again after a drop. Any other call might then be done twice."""
        repeatable = isinstance(request, pb.SendRequest) and _is_only_a_move(request)
        repeated = False
        while True:
            try:
                return await getattr(self._stub, method)(request)
            except grpc.aio.AioRpcError as error:
                if not (repeatable and error.code() in _DROPPED):
                    refusal = self._refusal(error)
                    if repeated and refusal.code in _TURN_CLOSED:
                        return pb.SendResponse()  # The first attempt arrived, or the clock has played meanwhile.
                    raise refusal from None
            await self._reconnect()
            repeated = True

    async def events(self, request: pb.EventsRequest) -> AsyncGenerator[pb.EventsResponse, None]:
        """Each event once and in order, however often the connection drops."""
        progress = _Progress(request)
        while True:
            call = self._stub.Events(progress.request())
            try:
                async for response in call:
                    if progress.contradicts(response):
                        raise self._table_gone()
                    if progress.advance(response):
                        yield response
                return
            except grpc.aio.AioRpcError as error:
                if error.code() not in _DROPPED:
                    refusal = self._refusal(error)
                    forgotten = progress.has_begun and refusal.code in (Code.WRONG_TOKEN, Code.NOT_FOUND)
                    raise self._table_gone() if forgotten else refusal from None
            finally:
                call.cancel()
            await self._reconnect()

    async def check_home(self, home: Path, token: str) -> None:
        """Raises Refusal unless it is the home's own node that answers."""
        try:
            await self._stub.ListOpenTables(pb.ListOpenTablesRequest(token=token), timeout=_FIRST_ANSWER_S)
        except grpc.aio.AioRpcError as error:
            refusal = self._refusal(error)
            raise contact.no_node(home) if refusal.code is Code.UNREACHABLE else refusal from None

    async def close(self) -> None:
        await self._channel.close()

    async def _reconnect(self) -> None:
        await asyncio.sleep(_RETRY_S)
        try:
            await asyncio.wait_for(self._channel.channel_ready(), self._patience_s)
        except TimeoutError:
            raise Refusal(
                "The node at {address} is gone: it has not answered for {seconds} s. "
                "When it runs again, connect to it and resume the match.",
                Code.UNREACHABLE,
                address=self._address,
                seconds=self._patience_s,
            ) from None

    def _table_gone(self) -> Refusal:
        return Refusal(
            "The node at {address} has restarted, or has forgotten this table. An unfinished match can be resumed.",
            Code.TABLE_CLOSED,
            address=self._address,
        )

    def _refusal(self, error: grpc.aio.AioRpcError) -> Refusal:
        text = error.trailing_metadata().get(TEXT_TRAILER)
        if isinstance(text, bytes):
            kind = WrongToken if error.code() is grpc.StatusCode.UNAUTHENTICATED else Refusal
            return kind.from_text(Text.FromString(text))
        return Refusal(
            "The node at {address} did not answer: {cause}",
            Code.UNREACHABLE,
            address=self._address,
            cause=error.details(),
        )


class _Progress:
    """How far the reader of one stream of events has got.

    A node that restarts numbers its events afresh, and a resumed match takes the old ticket. Going on from our last
    number would then skip or repeat events. So after a drop we ask again from a landmark, which is an event that we
    have had already. If the node now has a different event under that number, it has restarted.
    """

    def __init__(self, request: pb.EventsRequest) -> None:
        self._first = request
        self._last = request.after
        self._landmark_number, self._landmark = 0, b""

    @property
    def has_begun(self) -> bool:
        return self._last > self._first.after

    def request(self) -> pb.EventsRequest:
        # Event 1 cannot be asked for again: `after=0` means something else, which is to start at the present match.
        after = self._landmark_number - 1 if self._landmark_number > 1 else self._last
        return pb.EventsRequest(token=self._first.token, after=after, linger=self._first.linger)

    def contradicts(self, response: pb.EventsResponse) -> bool:
        return response.number == self._landmark_number and _as_bytes(response) != self._landmark

    def advance(self, response: pb.EventsResponse) -> bool:
        """Returns whether the event is new to the reader."""
        if response.number <= self._last:
            return False
        self._last = response.number
        if response.event.WhichOneof("kind") not in _CHANGING:
            self._landmark_number, self._landmark = response.number, _as_bytes(response)
        return True


def _as_bytes(response: pb.EventsResponse) -> bytes:
    """We keep a landmark in this form, because the reader is free to change the event that it was given."""
    return response.event.SerializeToString(deterministic=True)


def _is_only_a_move(request: pb.SendRequest) -> bool:
    return bool(request.move) and request.HasField("turn") and not (request.say or request.signal)
