"""--json: one event a line out, one move a line in."""

from __future__ import annotations

import asyncio
import json
import sys
from contextlib import aclosing

from google.protobuf import json_format

from briscola.v1.evening_pb2 import Change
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


def read_line(line: str) -> SendRequest | Change:
    """Raises Refusal unless the line is a move, a signal, chat or a change. Keys that it does not know are ignored."""
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise Refusal(
            "Each line must be one JSON object, such as {example}", Code.BAD_REQUEST, example='{"move": "resign"}'
        )
    if "arrange" in fields:
        return _change(fields["arrange"])
    move, say, signal, turn = (fields.get(key) for key in ("move", "say", "signal", "turn"))
    if not (signal is None or isinstance(signal, str)):
        raise Refusal('"signal" must be a string.', Code.BAD_REQUEST)
    if not all(text is None or isinstance(text, str) for text in (move, say)):
        raise Refusal('"move" and "say" must be strings.', Code.BAD_REQUEST)
    # The protobuf JSON mapping lets a number be written 7, 7.0 or "7".
    if isinstance(turn, str) and turn.isascii() and turn.isdigit() and len(turn) < 20:
        turn = int(turn)
    if turn is not None and not (type(turn) in (int, float) and 0 <= turn < 2**32 and turn == int(turn)):
        raise Refusal('"turn" must be the id of a turn.', Code.BAD_REQUEST)
    move, say, signal = ((text or "").encode(errors="replace").decode() for text in (move, say, signal))
    return SendRequest(move=move, say=say, signal=signal, turn=None if turn is None else int(turn))


def _change(fields: object) -> Change:
    try:
        if isinstance(fields, dict):
            return json_format.ParseDict(fields, Change())
    except (json_format.ParseError, ValueError):
        pass
    raise Refusal(
        '"arrange" must be one change, such as {example}', Code.BAD_REQUEST, example='{"arrange": {"start": true}}'
    )


async def follow(seat: Seat, url: str = "", guest_url: str = "") -> None:
    """Print the seat's events to the end of its match or of its evening, and obey standard input meanwhile."""
    obeying, dealt, lasting = None, asyncio.Event(), False
    try:
        async with aclosing(seat.events(linger=True)) as events:
            async for event in events:
                if event.HasField("table"):
                    event.table.url, event.table.guest_url = url, guest_url
                elif event.HasField("round_started"):
                    dealt.set()
                write(as_dict(event))
                lasting |= event.HasField("evening")
                if event.HasField("match_ended"):
                    if not lasting:
                        return
                    dealt.clear()
                obeying = obeying or asyncio.create_task(_obey(seat, dealt))
    finally:
        if obeying:
            obeying.cancel()


async def _obey(seat: Seat, dealt: asyncio.Event) -> None:
    async for line in stdin.lines():
        try:
            if not line.strip():
                continue
            request = read_line(line)
            if isinstance(request, Change):
                await seat.arrange(request)
            else:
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
