"""All that is served without a token: the page's own files, and the words of each language. No game data."""

from __future__ import annotations

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

from aiohttp import web

from briscola_client.text import howto
from briscola_client.text.language import LANGUAGES, catalogue

STATIC = Path(__file__).with_name("static")
# Not from `mimetypes`, which on Windows may call a script plain text.
TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
# They are sent as one sheet, in this order, because each request costs a phone a round trip.
STYLES = (
    *("base", "home", "table", "felt", "plate", "hand", "company", "result", "decks", "coach", "rules", "evening"),
    *("television", "tournament", "podium"),
)
_FOR_GOOD = "max-age=31536000, immutable"


class File(NamedTuple):
    body: bytes
    kind: str
    lasting: bool = False  # Its path changes whenever it does, so a browser need never ask for it again.


@cache
def files() -> dict[str, File]:
    """By path. A request only ever picks from these, so no path can lead elsewhere on the disk."""
    found = {
        f"/{path.relative_to(STATIC).as_posix()}": File(path.read_bytes(), TYPES[path.suffix])
        for path in STATIC.rglob("*")
        if path.suffix in TYPES
    }
    code = {path: found.pop(path) for path in sorted(found) if path.startswith("/js/")}
    code["/page.css"] = File(b"".join(found.pop(f"/css/{name}.css").body for name in STYLES), TYPES[".css"])
    edition = _tag(b"".join(path.encode() + file.body for path, file in code.items()))
    found |= {f"/{edition}{path}": file._replace(lasting=True) for path, file in code.items()}
    index = found.pop("/index.html")
    found["/"] = index._replace(body=index.body.replace(b"EDITION", edition.encode()))
    for language in LANGUAGES:
        words = {
            "languages": LANGUAGES,
            "catalogue": catalogue(language),
            "sections": [section._asdict() for section in howto.SECTIONS],
            "ranks": [rank._asdict() for rank in howto.RANKS],
            "suits": howto.SUITS,
        }
        found[f"/words/{language}.json"] = File(json.dumps(words).encode(), "application/json")
    return found


async def send_file(request: web.Request) -> web.Response:
    if not (file := files().get(request.path)):
        raise web.HTTPNotFound
    headers = {"ETag": f'"{_tag(file.body)}"', "Vary": "Accept-Encoding"}
    if file.lasting:
        headers["Cache-Control"] = _FOR_GOOD
    if request.headers.get("If-None-Match") == headers["ETag"]:
        return web.Response(status=304, headers=headers)
    response = web.Response(body=file.body, content_type=file.kind, charset="utf-8", headers=headers)
    response.enable_compression()
    return response


def _tag(body: bytes) -> str:
    return hashlib.sha256(body).hexdigest()[:16]
