"""--json: one event a line out, one move a line in."""

from __future__ import annotations

import asyncio
import json
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import aclosing, closing, contextmanager

from briscola.v1.evening_pb2 import Change
from briscola.v1.events_pb2 import Event
from briscola.v1.player_pb2 import SendRequest
from briscola_client.player import Seat
from briscola_client.streams import stdin
from briscola_client.streams.jsonform import as_dict, from_dict
from briscola_client.text.language import render
from briscola_node.refusal import Code, Refusal

MOST_EARLY_MOVES = 1000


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
    if (change := from_dict(fields, Change())) is not None:
        return change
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
                lasting |= event.HasField("evening") and not event.evening.scripted
                if event.HasField("match_ended"):
                    if not lasting:
                        return
                    dealt.clear()
                obeying = obeying or asyncio.create_task(_obey(seat, dealt))
    finally:
        if obeying:
            obeying.cancel()


async def _obey(seat: Seat, dealt: asyncio.Event) -> None:
    with closing(_Moves(seat, dealt)) as moves:
        async for line in stdin.lines():
            if not line.strip():
                continue
            with _telling_refusal():
                request = read_line(line)
                if isinstance(request, Change):
                    await seat.arrange(request)
                else:
                    request.token = seat.token
                    is_move = request.move or request.signal
                    await (moves.send(request) if is_move else seat.service.call("Send", request))
        await moves.finish()  # The input may end before the deal.


class _Moves:
    """A script cannot see the table, so a move that comes before the match has started waits for the deal.

    Later moves wait behind it, to keep their order. Other lines do not, because one of them may start the match.
    """

    def __init__(self, seat: Seat, dealt: asyncio.Event) -> None:
        self._seat, self._dealt = seat, dealt
        self._early: deque[SendRequest] = deque()
        self._sending: asyncio.Task[None] | None = None

    async def send(self, request: SendRequest) -> None:
        if not self._early:
            try:
                await self._seat.service.call("Send", request)
                return
            except Refusal as refusal:
                if refusal.code != Code.NOT_STARTED:
                    raise
            self._sending = asyncio.create_task(self._send_early())
        if len(self._early) >= MOST_EARLY_MOVES:
            raise Refusal("That is too much at once. Wait a moment.", Code.TOO_FAST)
        self._early.append(request)

    def close(self) -> None:
        if self._sending:
            self._sending.cancel()

    async def finish(self) -> None:
        if self._sending:
            await self._sending

    async def _send_early(self) -> None:
        await self._dealt.wait()
        while self._early:
            with _telling_refusal():
                await self._seat.service.call("Send", self._early[0])
            self._early.popleft()  # Not before it is sent: `send` lets a new move straight through an empty queue.
            await asyncio.sleep(0)  # Many moves must not starve the node that shares this loop.


@contextmanager
def _telling_refusal() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        event = Event(refused=refusal.refused)
        event.refused.reason = render(refusal)
        write(as_dict(event))
