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


class File(NamedTuple):
    body: bytes
    kind: str


@cache
def files() -> dict[str, File]:
    """By path. A request only ever picks from these, so no path can lead elsewhere on the disk."""
    found = {
        f"/{path.relative_to(STATIC).as_posix()}": File(path.read_bytes(), TYPES[path.suffix])
        for path in STATIC.rglob("*")
        if path.suffix in TYPES
    }
    found["/"] = found.pop("/index.html")
    for code in LANGUAGES:
        words = {
            "languages": LANGUAGES,
            "catalogue": catalogue(code),
            "sections": [section._asdict() for section in howto.SECTIONS],
            "ranks": [rank._asdict() for rank in howto.RANKS],
            "suits": howto.SUITS,
        }
        found[f"/words/{code}.json"] = File(json.dumps(words).encode(), "application/json")
    return found


async def send_file(request: web.Request) -> web.Response:
    if not (file := files().get(request.path)):
        raise web.HTTPNotFound
    tag = f'"{hashlib.sha256(file.body).hexdigest()[:16]}"'
    if request.headers.get("If-None-Match") == tag:
        return web.Response(status=304, headers={"ETag": tag})
    return web.Response(body=file.body, content_type=file.kind, charset="utf-8", headers={"ETag": tag})
