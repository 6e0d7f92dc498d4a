"""The limits on callers that have not proved a key: how many there can be at once, and for how long each."""

from __future__ import annotations

import asyncio
import contextlib
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

import grpc

from briscola_node import limits
from briscola_node.net.link import METHOD, Context
from briscola_node.refusal import Code, Refusal


class Unproven(grpc.aio.ServerInterceptor):
    """Holds each call on the table's port to those limits.

    A link is within them until its caller has answered the challenge, which `Greeter` sees to. No other call ever
    proves a key, so a listing, a health check or reflection is within them from start to end.
    """

    def __init__(self) -> None:
        self._calls: Counter[str] = Counter()  # By address.

    @contextlib.asynccontextmanager
    async def limited(self, context: Context) -> AsyncIterator[None]:
        """Raises Refusal if there is no room for this caller, or if the block takes too long."""
        address, calls = context.peer().rpartition(":")[0], self._calls
        if calls.total() >= limits.UNPROVEN_CALLERS or calls[address] >= limits.UNPROVEN_CALLERS_AN_ADDRESS:
            raise Refusal("That node has too many callers just now. Try again in a moment.", Code.BUSY)
        calls[address] += 1
        try:
            async with asyncio.timeout(limits.HANDSHAKE_S):
                yield
        except TimeoutError:
            raise Refusal("The caller did not say who it is in time.", Code.TOO_SLOW) from None
        finally:
            calls -= Counter([address])

    async def intercept_service(
        self, continuation: Callable[[grpc.HandlerCallDetails], Awaitable[Any]], details: grpc.HandlerCallDetails
    ) -> Any:
        handler = await continuation(details)
        if handler is None or details.method == METHOD:
            return handler

        async def answer(requests: AsyncIterator[Any], context: Context) -> None:
            try:
                async with self.limited(context):
                    await _answer(handler, requests, context)
            except Refusal as refusal:
                busy = refusal.code is Code.BUSY
                status = grpc.StatusCode.RESOURCE_EXHAUSTED if busy else grpc.StatusCode.DEADLINE_EXCEEDED
                await context.abort(status, str(refusal))

        # On the wire every kind of call is a pair of streams. If we declared a single request, gRPC would wait for it
        # before it called us, and a caller who never sent it would be neither counted nor timed.
        return grpc.stream_stream_rpc_method_handler(answer, handler.request_deserializer, handler.response_serializer)


async def _answer(handler: Any, requests: AsyncIterator[Any], context: Context) -> None:
    """Run a handler of any kind as one that takes and gives streams."""
    method = handler.unary_unary or handler.unary_stream or handler.stream_unary or handler.stream_stream
    request = requests if handler.request_streaming else await anext(requests, None)
    if request is None:
        await context.abort(grpc.StatusCode.INVALID_ARGUMENT, "The call has no request.")
    responses: Any = method(request, context)
    if hasattr(responses, "__aiter__"):
        async for response in responses:
            await context.write(response)
    elif (response := await responses) is not None:
        await context.write(response)
