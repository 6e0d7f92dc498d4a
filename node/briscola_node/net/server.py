"""A gRPC listener with health and reflection, on a port that is known to be ours."""

from __future__ import annotations

import errno
import socket
import sys
from collections.abc import Sequence

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from briscola_node.net.addresses import is_wildcard, join_address, look_up, numeric
from briscola_node.refusal import Code, Refusal


class PortInUse(Refusal):
    code = Code.CANNOT_LISTEN


def resolve(host: str) -> str:
    """A host to listen on, as a number. Empty means every interface."""
    return host if is_wildcard(host) or numeric(host) else look_up(host)


async def serve(
    name: str,
    handler: grpc.GenericRpcHandler,
    host: str,
    port: int,
    credentials: grpc.ServerCredentials | None,
    options: Sequence[tuple[str, int]],
    interceptors: Sequence[grpc.aio.ServerInterceptor] = (),
) -> tuple[grpc.aio.Server, int]:
    """Start serving the named service. Returns the server and its port."""
    if port or not is_wildcard(host):
        try_port(host, port)
    server = grpc.aio.server(handlers=[handler], options=options, interceptors=interceptors)
    checks = health.aio.HealthServicer()
    await checks.set(name, health_pb2.HealthCheckResponse.SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    reflection.enable_server_reflection([name, health.SERVICE_NAME, reflection.SERVICE_NAME], server)
    address = join_address(host or "::", port)
    try:
        bound = server.add_secure_port(address, credentials) if credentials else server.add_insecure_port(address)
    except RuntimeError:
        raise _in_use(port) from None
    await server.start()
    return server, bound


def try_port(host: str, port: int) -> None:
    """Bind a plain socket first. gRPC gives no reason when it cannot listen, and no error if only IPv4 is taken."""
    try:
        with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            if sys.platform != "win32":
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((host, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise _in_use(port) from None
        address, cause = join_address(host, port), error.strerror
        raise Refusal(
            "This machine cannot listen on {address}: {cause}.", Code.CANNOT_LISTEN, address=address, cause=cause
        ) from None


def _in_use(port: int) -> PortInUse:
    return PortInUse("Port {port} is in use. Choose another, or port 0 for any that is free.", port=port)
