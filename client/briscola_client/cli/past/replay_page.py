"""One replay in a browser. No node runs: the page gets a `Player` that answers this one request."""

from __future__ import annotations

import asyncio
import json
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from google.protobuf.message import Message

from briscola.v1 import player_pb2 as pb
from briscola.v1.profile_pb2 import Replay
from briscola_client import web
from briscola_client.cli.screens.browser import open_browser
from briscola_client.player import Player
from briscola_client.text.language import _
from briscola_node.refusal import Code, Refusal
from briscola_node.store.home import default_name

# Gives the replay, with or without the expert's advice.
Load = Callable[[bool], Replay]


class _OneReplay:
    def __init__(self, load: Load) -> None:
        self._load = load

    async def call(self, method: str, request: Message) -> pb.GetReplayResponse:
        if not isinstance(request, pb.GetReplayRequest):
            raise _nothing_else()
        return pb.GetReplayResponse(replay=await asyncio.to_thread(self._load, request.advice))

    def events(self, request: pb.EventsRequest) -> AsyncGenerator[pb.EventsResponse, None]:
        raise _nothing_else()


def _nothing_else() -> Refusal:
    return Refusal("This page shows one replay. To play, run: briscola --web", Code.NOT_ALLOWED)


@asynccontextmanager
async def serve_replay(home: Path, load: Load) -> AsyncIterator[tuple[str, web.Served]]:
    """The address that opens the replay, and its server."""
    async with web.serve(Player(_OneReplay(load), ""), None, home=home, name=default_name(home, _("Player"))) as served:
        yield served.url.replace("#", "?replay#"), served


async def show_replay(home: Path, load: Load, *, as_json: bool) -> None:
    """Returns a little after the page has been closed."""
    async with serve_replay(home, load) as (url, served):
        if as_json:
            print(json.dumps({"web": {"url": url, "guest_url": ""}}), flush=True)
        else:
            print(_("The replay is at {url}", url=url), flush=True)
            open_browser(url)
        await served.finished()
