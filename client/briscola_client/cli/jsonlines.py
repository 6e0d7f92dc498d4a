"""--json: one event a line out, one move a line in."""

from __future__ import annotations

import asyncio
import json
import sys
from contextlib import aclosing

from briscola.v1.events_pb2 import Event
from briscola.v1.player_pb2 import SendRequest
from briscola_client import stdin
from briscola_client.jsonform import as_dict
from briscola_client.language import render
from briscola_client.player import Seat
from briscola_node.refusal import Code, Refusal


def write(line: dict[str, object]) -> None:
    sys.stdout.write(json.dumps(line) + "\n")
    sys.stdout.flush()


def read_line(line: str) -> SendRequest:
    """Raises Refusal unless the line is a move or chat. Keys that it does not know are ignored."""
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise Refusal(
            "Each line must be one JSON object, such as {example}", Code.BAD_REQUEST, example='{"move": "resign"}'
        )
    move, say, turn = (fields.get(key) for key in ("move", "say", "turn"))
    if not all(text is None or isinstance(text, str) for text in (move, say)):
        raise Refusal('"move" and "say" must be strings.', Code.BAD_REQUEST)
    # The protobuf JSON mapping lets a number be written 7, 7.0 or "7".
    if isinstance(turn, str) and turn.isascii() and turn.isdigit() and len(turn) < 20:
        turn = int(turn)
    if turn is not None and not (type(turn) in (int, float) and 0 <= turn < 2**32 and turn == int(turn)):
        raise Refusal('"turn" must be the id of a turn.', Code.BAD_REQUEST)
    move, say = ((text or "").encode(errors="replace").decode() for text in (move, say))
    return SendRequest(move=move, say=say, turn=None if turn is None else int(turn))


async def follow(seat: Seat, url: str = "", guest_url: str = "") -> None:
    """Print the seat's events to the match's end, and obey standard input meanwhile."""
    obeying, dealt = None, asyncio.Event()
    try:
        async with aclosing(seat.events()) as events:
            async for event in events:
                if event.HasField("table"):
                    event.table.url, event.table.guest_url = url, guest_url
                elif event.HasField("round_started"):
                    dealt.set()
                write(as_dict(event))
                obeying = obeying or asyncio.create_task(_obey(seat, dealt))
    finally:
        if obeying:
            obeying.cancel()


async def _obey(seat: Seat, dealt: asyncio.Event) -> None:
    async for line in stdin.lines():
        try:
            if line.strip():
                request = read_line(line)
                request.token = seat.token
                await _send(seat, request, dealt)
        except Refusal as refusal:
            event = Event(refused=refusal.refused)
            event.refused.reason = render(refusal)
            write(as_dict(event))


async def _send(seat: Seat, request: SendRequest, dealt: asyncio.Event) -> None:
    """A script cannot see the table, so a move that comes before the match has started waits for the deal."""
    try:
        await seat.service.call("Send", request)
    except Refusal as refusal:
        if refusal.code != Code.NOT_STARTED:
            raise
        await dealt.wait()
        await seat.service.call("Send", request)
