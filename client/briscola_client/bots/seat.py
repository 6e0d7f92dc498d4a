"""A bot at a real table. It thinks in a thread, so the node's networking never waits for it."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import aclosing, suppress
from functools import partial
from pathlib import Path

from briscola.v1.events_pb2 import Event, Turn
from briscola_client.bots import signals_of
from briscola_client.bots.bot import Answer, Bot
from briscola_client.bots.clock import awake_s
from briscola_client.bots.holding import Holding
from briscola_client.bots.playable import PlayableSeat as Seat
from briscola_client.bots.program import open_bot
from briscola_client.text.language import _, printable, render
from briscola_node.refusal import Refusal

# Kept back from the bot's clock, so that a move made at its last moment still arrives in time.
MARGIN_MS = 200


async def play_every_match(seat: Seat, spec: str, report: Callable[[str], None], folder: Path = Path()) -> None:
    """Let a bot play every match that the seat is dealt into. The bot starts afresh for each."""
    # The first starts now, so that a slow program is up before the deal.
    playing, used = asyncio.create_task(play_seat(seat, spec, report, folder)), False
    try:
        async with aclosing(seat.events(linger=True)) as events:
            async for event in events:
                if event.HasField("seated") and used:
                    playing.cancel()
                    await asyncio.gather(playing, return_exceptions=True)
                    playing = asyncio.create_task(play_seat(seat, spec, report, folder))
                used |= event.HasField("seated")
        await playing
    finally:
        playing.cancel()
        await asyncio.gather(playing, return_exceptions=True)


async def play_seat(seat: Seat, spec: str, report: Callable[[str], None], folder: Path = Path()) -> None:
    """Let a bot decide for the seat until the match ends. Its faults and remarks go to `report`."""
    last_fault = None

    def pass_on(answer: Answer) -> None:
        nonlocal last_fault
        for remark in answer.remarks:
            report(printable(f"{spec}: {remark}"))
        if answer.fault and answer.fault is not last_fault:
            cause = render(answer.fault)
            if answer.move == "resign":
                report(printable(_("{bot} never ran, so it forfeits. {cause}", bot=spec, cause=cause)))
            else:
                report(printable(_("A cheap move was made for {bot}. {cause}", bot=spec, cause=cause)))
        last_fault = answer.fault

    opening = asyncio.ensure_future(asyncio.to_thread(open_bot, spec, folder))
    try:
        await drive(seat, await asyncio.shield(opening), pass_on, partial(signals_of, spec))
    finally:
        await asyncio.to_thread((await opening).close)


async def drive(
    seat: Seat,
    bot: Bot,
    answered: Callable[[Answer], None],
    signals: Callable[[Sequence[str], str], list[str]] | None = None,
) -> list[Event]:
    """Play the seat with an open bot, and return the match's events. `signals` replaces the bot's own method."""
    events: list[Event] = []
    arrivals: asyncio.Queue[tuple[Event, float]] = asyncio.Queue()

    async def listen() -> None:
        async with aclosing(seat.events()) as stream:
            async for event in stream:
                events.append(event)
                arrivals.put_nowait((event, awake_s()))

    async def signal(words: list[str]) -> None:
        for word in words:
            with suppress(Refusal):  # The round has ended meanwhile.
                await seat.signal(word)

    async def decide() -> None:
        answers: dict[int, Answer] = {}
        holding = Holding()
        while True:
            event, arrived = await arrivals.get()
            holding.follow(event)
            if not event.HasField("turn"):
                bot.tell(event)
                if event.HasField("drew") and holding.is_worth_signalling:
                    await signal((signals or bot.signals)(holding.cards, holding.trump))
                continue
            # A turn that comes again, after a reconnection, gets the same move without troubling the bot.
            turn = event.turn
            if turn.id not in answers:
                answer = await asyncio.to_thread(bot.ask, _with_time_left(turn, awake_s() - arrived))
                answered(answer)
                answers[turn.id] = answer
                await signal(answer.signals)
                for text in answer.said:
                    with suppress(Refusal):
                        await seat.say(text)
            # The turn may have closed meanwhile.
            with suppress(Refusal):
                if (answer := answers[turn.id]).move == "resign":
                    await seat.move("resign")
                else:
                    await seat.move(answer.move, turn.id, fallback=bool(answer.fault), by_bot=not answer.fault)

    tasks = [asyncio.create_task(listen()), asyncio.create_task(decide())]
    try:
        for task in (await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED))[0]:
            task.result()
    finally:
        for task in tasks:
            task.cancel()
        while not arrivals.empty():
            if not (event := arrivals.get_nowait()[0]).HasField("turn"):
                bot.tell(event)
        await asyncio.wait(tasks)
    return events


def _with_time_left(turn: Turn, waited_s: float) -> Turn:
    view = Turn()
    view.CopyFrom(turn)
    if turn.HasField("time_left_ms"):
        left_ms = max(turn.time_left_ms - round(waited_s * 1000), 0)
        view.time_left_ms = left_ms - min(MARGIN_MS, left_ms // 5)
    return view
