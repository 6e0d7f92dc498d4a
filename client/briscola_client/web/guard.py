"""What keeps other web sites, and floods, away from the page's listener."""

from __future__ import annotations

import ipaddress
import time

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'{socket}; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
HEADERS = {
    "Cache-Control": "no-cache",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Allowance:
    """So many at once, and so many a second after that."""

    def __init__(self, burst: int, per_s: float) -> None:
        self._burst = burst
        self._per_s = per_s
        self._left = float(burst)
        self._counted_at_s = time.monotonic()

    def spend(self) -> bool:
        now_s = time.monotonic()
        self._left = min(self._burst, self._left + (now_s - self._counted_at_s) * self._per_s)
        self._counted_at_s = now_s
        if self._left < 1:
            return False
        self._left -= 1
        return True


def guard(names: set[str]) -> Middleware:
    """Answer only to these host names and to plain addresses, which no DNS record can point elsewhere."""

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        host = request.headers.get("Host", "")
        if not _is_ours(host, names):
            raise web.HTTPForbidden(text="Open the address that Briscola shows.")
        # Browsers name the origin of every WebSocket, and of every request that could read another site's answer.
        if request.headers.get("Origin", "" if "Upgrade" in request.headers else f"http://{host}") != f"http://{host}":
            raise web.HTTPForbidden(text="Only Briscola's own page may connect.")
        response = await handler(request)
        if not response.prepared:
            # Safari before 15.4 does not take 'self' to cover WebSockets; and a policy cannot name an IPv6 address.
            socket = "" if host.startswith("[") else f" ws://{host}"
            response.headers.update({**HEADERS, "Content-Security-Policy": POLICY.format(socket=socket)})
        return response

    return check


def _is_ours(host: str, names: set[str]) -> bool:
    name, _colon, port = host.lower().rpartition(":")
    if not port.isdecimal() or "%" in name:
        return False
    try:
        ipaddress.ip_address(name.removeprefix("[").removesuffix("]"))
    except ValueError:
        return name in names
    return True
