"""The owner's profile as a file to download, and a file of one to upload. They are too large for the socket."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Protocol
from urllib.parse import quote

from aiohttp import web

from briscola.v1.game_pb2 import Text
from briscola_client.player import Refusal
from briscola_client.text.language import render
from briscola_client.web.guard import is_secret
from briscola_client.web.wording import for_the_page
from briscola_node.files import unwritable
from briscola_node.refusal import Code

MOST_MEGABYTES = 200
UPLOAD = "upload.zip"


class Backups(Protocol):
    """The home's own files, which the Player service does not reach."""

    def export(self) -> tuple[bytes, list[Text]]:
        """The file, and any warnings. It blocks."""

    def import_later(self, file: Path, name: str, *, replace: bool) -> None:
        """Import the file as soon as the node has stopped, and start again. It blocks, to look at the file."""

    def outcome(self) -> tuple[list[Text], bool]:
        """Once only: how the last import went, and whether it found another player's profile in its way."""


class BackupRoutes:
    """Each needs the owner's token. An answer in JSON has `lines` for the person to read."""

    def __init__(
        self, backups: Backups, home: Path, token: str, is_busy: Callable[[], bool], stop: Callable[[], None]
    ) -> None:
        self._backups = backups
        self._upload = home / UPLOAD
        self._token = token
        self._is_busy = is_busy
        self._stop = stop
        self._one_at_a_time = asyncio.Lock()
        self.routes = [web.route("*", "/backup", self._answer), web.get("/backup/outcome", self._answer)]

    async def _answer(self, request: web.Request) -> web.Response:
        if not is_secret(request.headers.get("Authorization", "").removeprefix("Bearer "), self._token):
            raise web.HTTPUnauthorized
        language = request.query.get("language", "")
        with for_the_page(language):
            try:
                async with self._one_at_a_time:
                    if request.path != "/backup":
                        news, clash = self._backups.outcome()
                        return web.json_response({"lines": list(map(render, news)), "clash": clash})
                    return await (self._import(request) if request.method == "POST" else self._export())
            except Refusal as refusal:
                return web.json_response({"refused": render(refusal), "code": refusal.code})

    async def _export(self) -> web.Response:
        data, warnings = await asyncio.to_thread(self._backups.export)
        headers = {"Briscola-Warning": quote(" ".join(map(render, warnings[:3]))), "Cache-Control": "no-store"}
        return web.Response(body=data, content_type="application/zip", headers=headers)

    async def _import(self, request: web.Request) -> web.Response:
        self._check_idle()
        if request.content_length is None or request.content_length > MOST_MEGABYTES * 2**20:
            raise Refusal(
                "The page takes a file of up to {most} MB. For a larger one, use: briscola profile --import",
                Code.BAD_REQUEST,
                most=MOST_MEGABYTES,
            )
        try:
            await self._receive(request)
            self._check_idle()
            name, replace = request.query.get("name", UPLOAD)[:100], "replace" in request.query
            await asyncio.to_thread(self._backups.import_later, self._upload, name, replace=replace)
        except BaseException:
            self._upload.unlink(missing_ok=True)  # It may hold a secret key.
            raise
        self._stop()
        return web.json_response({"lines": []})

    async def _receive(self, request: web.Request) -> None:
        try:
            self._upload.touch(mode=0o600)
            with self._upload.open("wb") as file:
                async for piece in request.content.iter_chunked(2**20):
                    await asyncio.to_thread(file.write, piece)
        except OSError as error:
            raise unwritable(self._upload, error) from None

    def _check_idle(self) -> None:
        if self._is_busy():
            raise Refusal("Leave your table first.", Code.ALREADY_SEATED)
