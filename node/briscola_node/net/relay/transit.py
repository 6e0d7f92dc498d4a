"""The transit relay's own protocol.

A connection asks for a token, and names its side. When another asks for the same token from another side, the relay
says "ok" to both and joins them. It then drops any others that were waiting under that token.
"""

from __future__ import annotations

import asyncio
import secrets

from briscola_node.net import clock
from briscola_node.net.addresses import split_address
from briscola_node.net.relay.stream import Stream
from briscola_node.net.tls import Unreached

# All callers name the same side, or two of them would be joined to each other.
CALLING, ANSWERING = "0" * 16, "1" * 16
CONNECT_S, TRY_OUT_S = 4.0, 6.0
_OK = b"ok\n"


class RelayFault(Unreached):
    """The relay itself is at fault, or our way to it. That says nothing about any node."""


async def pair(address: str, token: str, side: str) -> Stream | None:
    """Wait, with no limit, for the other side. None if the relay drops us first. Raises RelayFault."""
    try:
        async with asyncio.timeout(CONNECT_S):
            stream = Stream(*await asyncio.open_connection(*split_address(address), happy_eyeballs_delay=0.25))
    except (OSError, UnicodeError):
        raise _silent(address) from None
    try:
        stream.writer.write(f"please relay {token} for side {side}\n".encode())
        if await stream.reader.readexactly(len(_OK)) != _OK:
            raise _garbled(address)
    except BaseException as error:
        stream.drop()
        if isinstance(error, (OSError, EOFError)):
            return None
        raise
    return stream


async def try_out(address: str) -> float:
    """Send a few bytes to ourselves through the relay, and give the seconds that they took. Raises RelayFault."""
    token, sample = secrets.token_hex(32), secrets.token_bytes(16)

    async def exchange(side: str) -> float:
        if (stream := await pair(address, token, side)) is None:
            raise _garbled(address)
        streams.append(stream)
        sent_at = clock.now()
        stream.writer.write(sample)
        if await stream.reader.readexactly(len(sample)) != sample:
            raise _garbled(address)
        return clock.now() - sent_at

    streams: list[Stream] = []
    exchanges = [asyncio.create_task(exchange(side)) for side in (CALLING, ANSWERING)]
    try:
        async with asyncio.timeout(TRY_OUT_S):
            return max(await asyncio.gather(*exchanges))
    except TimeoutError:
        raise _silent(address) from None
    except (OSError, EOFError):
        raise _garbled(address) from None
    finally:
        for task in exchanges:
            task.cancel()
        for stream in streams:
            stream.drop()


def _silent(address: str) -> RelayFault:
    return RelayFault(
        "The relay at {address} cannot be reached. It may be down, or this computer may be offline.", address=address
    )


def _garbled(address: str) -> RelayFault:
    return RelayFault("The relay at {address} is out of order, or is not a relay.", address=address)
