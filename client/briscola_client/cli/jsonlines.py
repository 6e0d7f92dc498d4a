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
from briscola_node.refusal import Refusal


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
        raise Refusal("Each line must be one JSON object, such as {example}", example='{"move": "resign"}')
    move, say, turn = (fields.get(key) for key in ("move", "say", "turn"))
    if not all(text is None or isinstance(text, str) for text in (move, say)):
        raise Refusal('"move" and "say" must be strings.')
    # The protobuf JSON mapping lets a number be written 7, 7.0 or "7".
    if isinstance(turn, str) and turn.isascii() and turn.isdigit() and len(turn) < 20:
        turn = int(turn)
    if turn is not None and not (type(turn) in (int, float) and 0 <= turn < 2**32 and turn == int(turn)):
        raise Refusal('"turn" must be the id of a turn.')
    move, say = ((text or "").encode(errors="replace").decode() for text in (move, say))
    return SendRequest(move=move, say=say, turn=None if turn is None else int(turn))


async def follow(seat: Seat, url: str = "", guest_url: str = "") -> None:
    """Print the seat's events to the match's end, and obey standard input meanwhile."""
    obeying = None
    try:
        async with aclosing(seat.events()) as events:
            async for event in events:
                if event.HasField("table"):
                    event.table.url, event.table.guest_url = url, guest_url
                write(as_dict(event))
                obeying = obeying or asyncio.create_task(_obey(seat))
    finally:
        if obeying:
            obeying.cancel()


async def _obey(seat: Seat) -> None:
    async for line in stdin.lines():
        try:
            if line.strip():
                request = read_line(line)
                request.token = seat.token
                await seat.service.call("Send", request)
        except Refusal as refusal:
            event = Event(refused=refusal.refused)
            event.refused.reason = render(refusal)
            write(as_dict(event))
