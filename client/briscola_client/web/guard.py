"""What keeps other web sites away from the page's listener."""

from __future__ import annotations

import ipaddress
import secrets
import socket

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def is_secret(given: str, secret: str) -> bool:
    """Compares in constant time. An empty secret matches nothing."""
    return bool(secret) and secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def own_names() -> set[str]:
    """What this machine is called on its network. No web site can have one of these names."""
    full = socket.gethostname().lower()
    short = full.partition(".")[0]
    return {full, short, f"{short}.local"}


def guard(names: set[str]) -> Middleware:
    """Answer only to these host names and to plain addresses.

    Otherwise a web site could point its own name at this machine, and its scripts would count as our page's.
    """

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        authority = request.headers.get("Host", "")
        if not _is_ours(authority, names):
            raise web.HTTPForbidden(text="Open the address that Briscola shows.")
        # Browsers name the origin of every WebSocket, and of every request that could read another site's answer.
        if (
            request.headers.get("Origin", "" if "Upgrade" in request.headers else f"http://{authority}")
            != f"http://{authority}"
        ):
            raise web.HTTPForbidden(text="Only Briscola's own page may connect.")
        response = await handler(request)
        if not response.prepared:
            response.headers.update({**HEADERS, **response.headers})
        return response

    return check


def _is_ours(authority: str, names: set[str]) -> bool:
    name, _colon, port = authority.lower().rpartition(":")
    if not port.isdecimal() or "%" in name:
        return False
    try:
        ipaddress.ip_address(name.removeprefix("[").removesuffix("]"))
    except ValueError:
        return name.removesuffix(".") in names
    return True
