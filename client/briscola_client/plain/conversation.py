"""One table, from its lobby to its end: events become lines, and lines become moves."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing

from briscola_client.plain import descriptions, gathering, tournament
from briscola_client.plain.commands import Commands
from briscola_client.plain.console import Console
from briscola_client.plain.vocabulary import command_in, is_choice
from briscola_client.player import Refusal, Seat
from briscola_client.text.language import _, printable, render
from briscola_client.text.phrases import seconds_phrase, stakes_line
from briscola_client.view import inviting
from briscola_client.view.cast import USUAL_BOT
from briscola_client.view.coaching import can_review
from briscola_client.view.feed import Feed
from briscola_client.view.fold import Moment
from briscola_client.view.gate import TurnKey, turn_key
from briscola_client.view.narration import narrate
from briscola_client.view.prospects import own_next_line
from briscola_client.view.table import TableView

# The clock is mentioned once a turn, this long before it runs out; somebody else's turn, once it has lasted SLOW_S.
WARNING_MS = 10_000
SLOW_S = 3.0
FILLING_S = 1.0
# How long a script's remaining lines may take to ask for a rematch.
LAST_WORDS_S = 0.2
# While a league goes on, each result is followed by this many of its leaders.
LEADERS = 3


class Conversation:
    """Plain mode at one table. It tells each event, and hands each typed line to `Commands`."""

    def __init__(self, seat: Seat, console: Console, *, decides: bool, is_rematch: bool = False) -> None:
        # A script cannot take its seat back, so its stand-in has no reason to pause.
        self._feed = Feed(seat, pace=lambda: 1 if console.interactive else 0, decides=decides)
        self._console = console
        self._decides = decides
        self._is_rematch = is_rematch
        # The table as the user has been told it.
        self._view = self._feed.view
        self._commands = Commands(self._feed, lambda: self._view, console)
        self._changed = asyncio.Event()
        self._held_chat: list[str] = []
        self._chat_held = asyncio.Event()
        self._reminder: asyncio.TimerHandle | None = None
        self._shown_turn: TurnKey | None = None
        # What the user was last told that the table is waiting for.
        self._awaited: list[str] = []
        self._after_result: list[str] = []
        self._invited = False
        # The kinds of decision that the user has been told how to make.
        self._explained: set[str] = set()
        # Whether to stay after the match's end.
        self._lingers = console.interactive and decides

    async def run(self) -> Seat | None:
        """Returns the seat at the rematch, if there is one."""
        listening, obeying, chatting = map(asyncio.create_task, (self._listen(), self._obey(), self._show_chat()))
        try:
            done, _pending = await asyncio.wait((listening, obeying, chatting), return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                task.result()
            if self._decides and not self._console.interactive:
                await asyncio.wait([obeying], timeout=LAST_WORDS_S)
            if self._commands.rematching:  # Leaving this table ends its events before the next seat is known.
                await obeying
        finally:
            self._remind_in(None)
            for task in (listening, obeying, chatting):
                task.cancel()
            await asyncio.gather(listening, obeying, chatting, return_exceptions=True)
        self._console.write(*self._held_chat)
        return self._commands.next_seat

    async def _listen(self) -> None:
        async with aclosing(self._feed.moments()) as moments:
            async for moment in moments:
                if moment.kind == "said" and (self._console.half_typed() or self._held_chat):
                    self._held_chat += narrate(moment)
                    self._chat_held.set()
                    continue
                # While a line is half typed, the view is held back along with its text. So the line is understood
                # against the table that its typist saw.
                await self._console.lull()
                if moment.kind == "closed" and not self._view.over:
                    raise Refusal.from_text(moment.event.closed.text)
                self._show(moment)
                self._changed.set()
                if moment.event.standings.final and self._view.evening.tournament:
                    return
                stays = self._view.evening.lasts or (self._lingers and self._view.seat is not None)
                if self._view.over and (not stays or (self._view.closed and self._view.evening.lasts)):
                    return

    async def _show_chat(self) -> None:
        while True:
            await self._chat_held.wait()
            await self._console.line_done()
            self._console.write(*self._held_chat)
            self._held_chat.clear()
            self._chat_held.clear()

    def _show(self, moment: Moment) -> None:
        (event, before, view), told = moment, narrate(moment)
        self._view = view
        match moment.kind:
            case "table" if before.reached is None:
                told = [descriptions.heading(view)]
            case "table" if inviting.has_moved(before, view):
                told = [inviting.moved_line(), *self._commands.invitation()]
            case "evening":
                told += self._between_matches(before)
                if view.started and not view.over and (view.evening.between_matches or _reseated(before, view)):
                    # The table's keeper may see the match end before this node does. Its news about the seats is
                    # held back until the result has been told.
                    self._after_result, told = self._after_result + told, []
            case "seat_replaced" | "seated":
                self._after_result = []  # People changed seats for this event and not for a result. It says so itself.
            case "tournament" if view.evening.board and not before.evening.board:
                told.append(tournament.how_to_act(view.evening.board))
            case "standings" if view.evening.tournament:
                told += gathering.standings(view.evening) if event.standings.final else []
            case "standings":
                told += [*gathering.awaited(view.evening), *gathering.standings(view.evening, _leaders(view))]
            case "lobby" if view.evening.lasts:
                pass
            case "lobby" if self._is_rematch or (view.reached and view.reached.private):
                # Practice and rematch tables fill at once, and then an invitation is only noise.
                self._remind_in(FILLING_S, self._vacancies)
            case "lobby":
                told += self._vacancies()
            case "round_started" if view.cards and event.round_started.hand != view.seat:
                told += [_("Your cards:"), *descriptions.hand(view)]
            case "signals_allowed" if view.in_play and view.round == 1 and self._decides:
                told.append(_("Type signal to see how."))
            case "paused" | "pause_asked" | "deserted":
                self._remind_in(None)
                self._shown_turn = None if view.turn is None else self._shown_turn
                told += descriptions.way_out(view)
            case "waiting" if view.turn is None:
                self._remind_in(SLOW_S, lambda: descriptions.awaited(self._view))
            case "turn" | "autopilot":
                told += self._ask()
            case "match_ended":
                self._remind_in(None)
                if (record := event.match_ended.record) and not (view.solo and self._console.interactive):
                    told.append(_("The match record is {path}", path=printable(record)))
                if can_review(view) and self._lingers:
                    told.append(_("For the coach's review: briscola replay --analyse"))
                told += self._after_result or (descriptions.awaited(view) if self._lingers else [])
                self._after_result = []
        self._console.write(*told)

    def _between_matches(self, before: TableView) -> list[str]:
        """What a change to the table leaves the user to do. It is said once, not after every change."""
        shown, told = self._view.evening, []
        if not before.evening.lasts and shown.between_matches:
            told += [] if shown.is_league else gathering.people(shown)
            told += self._commands.invitation() if shown.hosting else []
        if len(shown.namesakes) > len(before.evening.namesakes):
            told.append(_("If so, type same."))
        if before.evening.lasts and not before.evening.between_matches and shown.you and shown.you.HasField("seat"):
            told += filter(None, [own_next_line(shown)])  # The bench is told its place along with the other news.
        choices = gathering.choices(self._view)
        # A tournament's own news says what it waits for.
        awaited = [] if shown.table.options.HasField("tournament") else choices or gathering.awaited(shown)
        if not choices:
            told += [line for line in awaited if line not in self._awaited]
        elif awaited != self._awaited:
            self._remind_in(None)
            told += awaited
        self._awaited = awaited
        return told

    def _vacancies(self) -> list[str]:
        if not self._view.free_seats:
            return []
        awaited = descriptions.awaited(self._view)
        if self._invited or self._is_rematch:
            return awaited
        self._invited = True
        if self._view.plays_for_chips:
            awaited.insert(0, stakes_line(self._view.settings.stakes))
        return [
            *awaited,
            *self._commands.invitation(),
            _("To give a free seat to a bot, type bot."),
        ]

    def _ask(self) -> list[str]:
        turn = self._view.turn
        if turn is None or not self._commands.asked:
            return []
        if turn.time_left_ms > 2 * WARNING_MS:
            self._remind_in((turn.time_left_ms - WARNING_MS) / 1000, self._clock_warning)
        if turn_key(self._view) == self._shown_turn:  # It came again, after an election.
            return []
        self._shown_turn = turn_key(self._view)
        first = turn.decision not in self._explained and not self._is_rematch
        self._explained.add(turn.decision)
        *before, asked = lines = descriptions.question(self._view)
        if first and turn.decision == "bid":
            return ["", *before, *descriptions.first_bid(self._view), asked]
        hint = [_("Type a card's number or name, then press Enter.")] if first and turn.decision == "card" else []
        return ["", *lines, *hint]

    def _clock_warning(self) -> list[str]:
        return [_("You have {time} left.", time=seconds_phrase(WARNING_MS))] if self._commands.asked else []

    def _remind_in(self, delay_s: float | None, words: Callable[[], list[str]] = list) -> None:
        """Replace the one pending reminder. It is dropped if the user is typing when it falls due."""

        def remind() -> None:
            if not self._console.half_typed():
                self._console.write(*words())

        if self._reminder:
            self._reminder.cancel()
        self._reminder = None if delay_s is None else asyncio.get_running_loop().call_later(delay_s, remind)

    async def _obey(self) -> None:
        await self._until(lambda: self._view.reached is not None)
        async with aclosing(self._typed() if self._console.interactive else self._scripted()) as lines:
            async for line, in_sight in lines:
                try:
                    await self._commands.obey(line, in_sight)
                except Refusal as refusal:
                    self._console.write(render(refusal))
                if self._commands.leaving:
                    return
        if not self._console.interactive:
            await self._play_on()

    async def _typed(self) -> AsyncGenerator[tuple[str, TurnKey | None], None]:
        """Each line, with the turn that was in sight when it was entered. It is read even while another is obeyed."""
        entered: asyncio.Queue[tuple[str, TurnKey | None] | None] = asyncio.Queue()

        async def read() -> None:
            async for line in self._console.lines():
                entered.put_nowait((line, turn_key(self._view)))

        reading = asyncio.create_task(read())
        reading.add_done_callback(lambda task: entered.put_nowait(None))
        try:
            while entry := await entered.get():
                yield entry
            reading.result()
        finally:
            reading.cancel()
            await asyncio.gather(reading, return_exceptions=True)

    async def _scripted(self) -> AsyncGenerator[tuple[str, TurnKey | None], None]:
        async for line in self._console.lines():
            await self._await_cue(line)
            if command_in(line)[0] or not self._view.over:
                yield line, turn_key(self._view)

    async def _await_cue(self, line: str) -> None:
        """A script cannot see the table, so each of its lines waits for the moment that it is meant for."""
        commands = self._commands
        verb = command_in(line)[0]
        if commands.confirming or not self._decides:
            return
        if verb == "rematch":
            await self._until(lambda: self._view.over)
        elif verb == "start":
            await self._until(lambda: self._view.evening.can_start or not self._view.evening.lasts)
        elif verb == "signal":
            await self._until(lambda: bool(self._view.signals_allowed) or commands.asked)
        elif verb in ("cards", "score", "gone", "resign", "auto", "pause"):
            await self._until(lambda: self._view.round > 0)
        elif verb in ("draw", "bid", "pass", "call", "hint") or (not verb and is_choice(line)):
            await self._until(lambda: commands.asked or (self._view.started and self._view.seat is None))

    async def _play_on(self) -> None:
        """The script has ended. Without a clock the table would wait for ever, and with one it would crawl."""
        await self._until(lambda: self._commands.asked)
        if self._view.evening.tournament:
            if self._decides:
                self._console.write(_("There is no more input."))
                await self._feed.seat.set_autopilot(USUAL_BOT)
            await asyncio.Event().wait()  # There are more matches to come, and their end stops the conversation.
        if not self._view.over:
            self._console.write(_("There is no more input."))
            await self._feed.set_autopilot(bot=USUAL_BOT)
            await self._until(lambda: self._view.over)

    async def _until(self, condition: Callable[[], bool]) -> None:
        while not (condition() or self._view.over):
            self._changed.clear()
            await self._changed.wait()


def _reseated(before: TableView, view: TableView) -> bool:
    was, now = ([person and person.id for person in each.evening.seats] for each in (before, view))
    return before.evening.lasts and was != now


def _leaders(view: TableView) -> int | None:
    """How many lines of a league's standings to tell unasked: at its end, all."""
    return None if view.evening.standings and view.evening.standings.final else LEADERS
