"""The Player service at the end of a gRPC channel."""

from __future__ import annotations

from collections.abc import AsyncGenerator
from typing import Any

import grpc
from google.protobuf.message import Message

from briscola.v1 import player_pb2 as pb
from briscola.v1.game_pb2 import Text
from briscola.v1.player_pb2_grpc import PlayerStub
from briscola_node.refusal import TEXT_TRAILER, Code, Refusal, WrongToken

_OPTIONS = (("grpc.enable_http_proxy", 0), ("grpc.max_receive_message_length", -1))


class RemoteService:
    def __init__(self, address: str, certificate: bytes | None) -> None:
        self._address = address
        if certificate is None:
            self._channel = grpc.aio.insecure_channel(address, _OPTIONS)
        else:
            options = (*_OPTIONS, ("grpc.ssl_target_name_override", "briscola"))
            self._channel = grpc.aio.secure_channel(address, grpc.ssl_channel_credentials(certificate), options)
        self._stub = PlayerStub(self._channel)

    async def call(self, method: str, request: Message) -> Any:
        try:
            return await getattr(self._stub, method)(request)
        except grpc.aio.AioRpcError as error:
            raise self._refusal(error) from None

    async def events(self, request: pb.EventsRequest) -> AsyncGenerator[pb.EventsResponse, None]:
        call = self._stub.Events(request)
        try:
            async for response in call:
                yield response
        except grpc.aio.AioRpcError as error:
            raise self._refusal(error) from None
        finally:
            call.cancel()

    async def close(self) -> None:
        await self._channel.close()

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
