"""The Player service on a port of its own: plain on loopback, and with TLS anywhere else."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import AsyncIterator
from typing import Any, NoReturn

import grpc
from google.protobuf.message import Message

from briscola.v1 import player_pb2 as pb
from briscola_node import limits
from briscola_node.net import tls
from briscola_node.net.addresses import join_address, numeric, own_addresses, split_address
from briscola_node.net.server import resolve, serve
from briscola_node.refusal import CODE_TRAILER, TEXT_TRAILER, Refusal, WrongToken
from briscola_node.service.api.player_service import METHODS, PlayerService
from briscola_node.service.runtime.threads import in_thread

NAME = "briscola.v1.Player"
_OPTIONS = (
    ("grpc.so_reuseport", 0),
    ("grpc.http2.min_ping_interval_without_data_ms", 500),  # So that a client may ping to notice a dead connection.
    ("grpc.max_receive_message_length", limits.MESSAGE_BYTES),
    ("grpc.max_allowed_incoming_connections", limits.CONNECTIONS),
    ("grpc.server_handshake_timeout_ms", round(1000 * limits.HANDSHAKE_S)),
)


@contextlib.asynccontextmanager
async def serve_player(
    service: PlayerService, listen: str, *, always_tls: bool = False
) -> AsyncIterator[tuple[str, bool]]:
    """Yields the address, and whether it takes TLS."""
    host, port = split_address(listen)
    host = await in_thread(lambda: resolve(host))
    secure = always_tls or not ((ip := numeric(host)) and ip.is_loopback)
    credentials = tls.server_credentials(service.node.identity) if secure else None
    server, port = await serve(NAME, _handler(service), host, port, credentials, _OPTIONS)
    try:
        hosts = await in_thread(lambda: own_addresses(host))
        yield join_address(hosts[0], port), secure
    finally:
        await server.stop(0.2)


def _handler(service: PlayerService) -> grpc.GenericRpcHandler:
    async def unary(method: str, request: Message, context: grpc.aio.ServicerContext[Any, Any]) -> Any:
        try:
            return await service.call(method, request)
        except Refusal as refusal:
            await _refuse(context, refusal)

    async def events(request: pb.EventsRequest, context: grpc.aio.ServicerContext[Any, Any]) -> None:
        try:
            async with contextlib.aclosing(service.events(request)) as stream:
                async for response in stream:
                    await context.write(response)
        except Refusal as refusal:
            await _refuse(context, refusal)

    handlers: dict[str, grpc.RpcMethodHandler[Any, Any]] = {}
    for name, method in METHODS.items():
        read, write = (
            getattr(pb, method.input_type.name).FromString,
            getattr(pb, method.output_type.name).SerializeToString,
        )
        if method.server_streaming:
            handlers[name] = grpc.unary_stream_rpc_method_handler(events, read, write)
        else:
            handlers[name] = grpc.unary_unary_rpc_method_handler(functools.partial(unary, name), read, write)
    return grpc.method_handlers_generic_handler(NAME, handlers)


async def _refuse(context: grpc.aio.ServicerContext[Any, Any], refusal: Refusal) -> NoReturn:
    code = grpc.StatusCode.UNAUTHENTICATED if isinstance(refusal, WrongToken) else grpc.StatusCode.FAILED_PRECONDITION
    trailers = ((TEXT_TRAILER, refusal.text.SerializeToString()), (CODE_TRAILER, str(refusal.code)))
    await context.abort(code, str(refusal), trailers)
