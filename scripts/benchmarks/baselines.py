"""What the machine can do with no game in the way. Run as a module, it is the far end of the bare stream."""

import asyncio
import secrets
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import grpc
from nacl import bindings

_METHOD = "/bare.Echo/Echo"


def timed_ms(work: Callable[[], object], repeats: int) -> list[float]:
    samples = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        samples.append(1000 * (time.perf_counter() - start))
    return samples


def arithmetic_ms(multiplications: int, signatures: int = 0, repeats: int = 21) -> list[float]:
    """So many scalar multiplications and signature checks, one after another."""
    point = bindings.crypto_scalarmult_ed25519_base(secrets.token_bytes(32))
    scalar = bindings.crypto_core_ed25519_scalar_reduce(secrets.token_bytes(64))
    key, secret = bindings.crypto_sign_keypair()
    signed = bindings.crypto_sign(bytes(150), secret)

    def work() -> None:
        for _ in range(multiplications):
            bindings.crypto_scalarmult_ed25519_noclamp(scalar, point)
        for _ in range(signatures):
            bindings.crypto_sign_open(signed, key)

    return timed_ms(work, repeats)


def mental_poker_ms(folder: Path, seats: int) -> list[tuple[float, float]]:
    """A few deals, each without the set-up of its keys, and with."""
    script = Path(__file__).with_name("mental_poker.js")
    times = list(map(float, subprocess.check_output(["node", script, folder, str(seats)]).split()))
    return list(zip(times[::2], times[1::2], strict=True))


def round_trips_ms(rest_s: float, count: int = 300) -> list[float]:
    """A small message to another process and back, on one grpc.aio stream with no TLS."""

    async def ping(port: int) -> list[float]:
        samples = []
        async with grpc.aio.insecure_channel(f"127.0.0.1:{port}", [("grpc.enable_http_proxy", 0)]) as channel:
            call: Any = channel.stream_stream(_METHOD)()
            for _ in range(100 + count):
                await asyncio.sleep(rest_s)
                start = time.perf_counter()
                await call.write(bytes(200))
                await call.read()
                samples.append(1000 * (time.perf_counter() - start))
        return samples[100:]

    with subprocess.Popen([sys.executable, __file__], stdout=subprocess.PIPE) as server:
        assert server.stdout
        try:
            return asyncio.run(ping(int(server.stdout.readline())))
        finally:
            server.kill()


async def _echo() -> None:
    async def echo(requests: object, context: Any) -> None:
        while isinstance(data := await context.read(), bytes):
            await context.write(data)

    handler = grpc.method_handlers_generic_handler("bare.Echo", {"Echo": grpc.stream_stream_rpc_method_handler(echo)})
    server = grpc.aio.server(handlers=[handler])
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    print(port, flush=True)
    await server.wait_for_termination()


if __name__ == "__main__":
    asyncio.run(_echo())
