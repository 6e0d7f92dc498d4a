"""One open page, over one WebSocket.

The page begins with {"token", "key", "languages"}, and is sent {"welcome"}, then {"fresh", "events", "evening"} for
as long as it stays: see view_json.py and evening_json.py. If only a tournament's scores have changed, "tables" takes
the place of "evening". {"doorway"} has the guests' link, and who is waiting for a table.
The page asks with {"id", "call", "fields"}, and is answered {"id", "result"} or {"id", "refused", "code"}.

An owner's page that has been here before first sends {"challenge"}, and goes on only if the {"proof"} is right.
"""

from __future__ import annotations

import asyncio
import contextlib
import json
import time
from collections.abc import Callable
from dataclasses import replace

from aiohttp import WSMessage, WSMsgType, web

from briscola_client.player import Refusal
from briscola_client.text.language import render
from briscola_client.view.evening import EveningView
from briscola_client.web.evening_json import evening_json
from briscola_client.web.policies import policies
from briscola_client.web.tournament_json import tables_json
from briscola_client.web.view_json import Json, entries
from briscola_client.web.visitors import Guest, Visitor
from briscola_client.web.wording import for_the_page
from briscola_node.limits import Allowance
from briscola_node.refusal import Code

HELLO_TIME_S = 5
MOST_CALLS_AT_ONCE = 8
# Close codes. The page does not mistake these for a lost connection.
UNREADABLE, UNKNOWN_TOKEN = 4400, 4401

Admit = Callable[[str, str], Visitor | None]
Prove = Callable[[str], str]


def _read(message: WSMessage) -> object:
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(message.data) if message.type is WSMsgType.TEXT else None
    return None


async def greet(socket: web.WebSocketResponse, admit: Admit, prove: Prove | None) -> Page | None:
    """The page, if it opens with a token that `admit` knows. Until then it is sent nothing but a proof."""
    hello = None
    with contextlib.suppress(TimeoutError, ConnectionError):
        async with asyncio.timeout(HELLO_TIME_S):
            hello = _read(await socket.receive())
            if prove and isinstance(hello, dict) and isinstance(challenge := hello.get("challenge"), str):
                await socket.send_json({"proof": prove(challenge)})
                hello = _read(await socket.receive())
    match hello:
        case {"token": str(token), "key": str(key), "languages": list(wishes)}:
            if visitor := admit(token, key):
                return Page(socket, visitor, [str(wish)[:2] for wish in wishes])
            await socket.close(code=UNKNOWN_TOKEN)
        case _:
            await socket.close(code=UNREADABLE)
    return None


class Page:
    """Relays a visitor's table to one socket, and answers the calls that come over it."""

    def __init__(self, socket: web.WebSocketResponse, visitor: Visitor, languages: list[str]) -> None:
        self._socket = socket
        self._visitor = visitor
        self._welcome = visitor.welcome(languages)
        self._messages = Allowance(per_second=20, burst=60)
        self._chat = Allowance(per_second=1, burst=5)
        self._calls: set[asyncio.Task[None]] = set()

    async def attend(self) -> None:
        async with self._visitor.present():
            with for_the_page(self._welcome["language"]):
                welcome = {**self._welcome, "policies": policies()}
            await self._send({"welcome": welcome, "doorway": self._visitor.doorway()})
            await self._converse()

    async def _converse(self) -> None:
        relays = [asyncio.create_task(self._relay()), asyncio.create_task(self._relay_doorway())]
        try:
            async for message in self._socket:
                await self._take(message)
            # A page that closes while it is being seated must still find the seat when it comes back.
            await asyncio.gather(*self._calls)
        finally:
            for task in (*relays, *self._calls):
                task.cancel()

    async def _take(self, message: WSMessage) -> None:
        match _read(message):
            case {"id": int(number), "call": str(method), "fields": dict(fields)}:
                now_s = time.monotonic()
                allowed = self._messages.spend(now_s) and (not fields.get("say") or self._chat.spend(now_s))
                if allowed and len(self._calls) < MOST_CALLS_AT_ONCE:
                    call = asyncio.create_task(self._answer(number, method, fields))
                    self._calls.add(call)
                    call.add_done_callback(self._calls.discard)
                    await asyncio.sleep(0)
                else:
                    await self._refuse(number, Refusal("That is too much at once. Wait a moment.", Code.TOO_FAST))
                    # Reading no further is what keeps a flood from taking the node's time.
                    await asyncio.sleep(0.05)
            case _:
                await self._socket.close(code=UNREADABLE)

    async def _answer(self, number: int, method: str, fields: Json) -> None:
        try:
            if method == "Ping":
                result = {}
            elif call := self._visitor.calls.get(method):
                with for_the_page(self._welcome["language"]):
                    result = await call(fields)
            else:
                raise Refusal("This page cannot do that.", Code.NOT_ALLOWED)
        except Refusal as refusal:
            await self._refuse(number, refusal)
        else:
            await self._send({"id": number, "result": result})

    async def _refuse(self, number: int, refusal: Refusal) -> None:
        with for_the_page(self._welcome["language"]):
            reason = render(refusal)
        await self._send({"id": number, "refused": reason, "code": refusal.code})

    async def _relay(self) -> None:
        told = EveningView()
        async for fresh, news in self._visitor.viewpoint.follow():
            # Once the table has closed, or has sent the viewer away, the page shows that in place of the evening.
            evening = news[-1].view.evening if news and not news[-1].view.closed else EveningView()
            with for_the_page(self._welcome["language"]):
                frame: Json = {"fresh": fresh, "events": entries(news, guest=isinstance(self._visitor, Guest))}
                if fresh or replace(evening, scores=told.scores) != told:
                    frame["evening"] = evening_json(evening)
                elif evening.scores is not told.scores and (board := evening.board):
                    frame["tables"] = tables_json(board)
                told = evening
            await self._send(frame)

    async def _relay_doorway(self) -> None:
        async for doorway in self._visitor.changes.follow(self._visitor.doorway):
            await self._send({"doorway": doorway})

    async def _send(self, frame: Json) -> None:
        with contextlib.suppress(ConnectionError):
            await self._socket.send_json(frame)
