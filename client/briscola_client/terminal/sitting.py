"""One stay at a table: its events coming in, and the player's decisions going out."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import aclosing, suppress
from time import monotonic

from briscola.v1.events_pb2 import Event, Turn
from briscola_client.player import Refusal, Seat
from briscola_client.preferences import Preferences
from briscola_client.terminal import keys
from briscola_client.terminal.household import Household
from briscola_client.terminal.log import TableLog
from briscola_client.terminal.pacer import Pacer
from briscola_client.view import chiamata
from briscola_client.view.cast import STAND_IN
from briscola_client.view.feed import Feed
from briscola_client.view.fold import fold
from briscola_client.view.gate import TurnKey, turn_key
from briscola_client.view.table import TableView


class Sitting:
    """What the table's screen draws, and what its keys act on. There is one for the whole evening."""

    def __init__(self, seat: Seat, show: Callable[[], None], household: Household, *, decides: bool) -> None:
        """`decides` is false when a bot given on the command line makes the seat's moves."""
        self.seat = seat
        self.decides = decides
        self._household = household
        self._feed = Feed(seat, lambda: household.pace, decides=decides)
        self._pacer = Pacer(show, lambda: household.pace)
        self._show = show
        # The ids of the match that the user resigned, and of the one whose result they have put away.
        self._resigned = self._put_away = ""
        self._answered: TurnKey | None = None
        # The turn for which a bid or a call has been picked, and its place among the offers.
        self._picked: tuple[Turn | None, int] = (None, 0)

    @property
    def view(self) -> TableView:
        """The table as the screen shows it, which may be some moves behind the node."""
        return self._pacer.view

    @property
    def log(self) -> TableLog:
        return self._pacer.log

    @property
    def headline(self) -> str:
        return self._pacer.headline

    @property
    def preferences(self) -> Preferences:
        return self._household.preferences

    @property
    def at_the_seats(self) -> bool:
        """Whether the screen shows who sits where, and not the felt. A result stays until its players move on."""
        view = self.view
        if not (view.evening.lasts and view.match_ended) or view.closed:
            return view.in_lobby
        onlooker = view.seat is None or not self.decides
        return self._put_away == view.match_id or (onlooker and self._pacer.result_was_read)

    @property
    def asked_to_pause(self) -> bool:
        return self.view.pause_asked is not None and self.view.seat in self.view.pause_asked.awaited

    @property
    def may_pause_or_go_on(self) -> bool:
        return (self.playing or self.view.seat is None) and self.view.may_pause and not self.view.pause_awaits

    @property
    def stand_in_plays(self) -> bool:
        return bool(self._feed.view.autopilot.bot)

    @property
    def playing(self) -> bool:
        """Whether the user has cards in a match that is under way."""
        now = self._feed.view
        return now.in_play and now.match_id != self._resigned

    @property
    def turn(self) -> Turn | None:
        """The turn that is the user's to answer, unless a move for it is already on its way."""
        return None if self._feed.view.bot_plays or turn_key(self.view) == self._answered else self.view.turn

    @property
    def legal(self) -> tuple[str, ...]:
        """What the user may answer now."""
        return tuple(self.turn.legal) if self.turn else ()

    @property
    def offer(self) -> chiamata.Offer | None:
        """The bid or the call that the user has in front of them."""
        turn, place = self._picked
        offers = chiamata.offers(self.view) if self.turn else []
        return offers[place if turn is self.turn else 0] if offers else None

    def step_offer(self, step: int) -> None:
        if offer := self.offer:
            offers = chiamata.offers(self.view)
            self._picked = self.turn, min(max(offers.index(offer) + step, 0), len(offers) - 1)
            self._show()

    def move_for(self, key: str) -> str:
        """The move that a key stands for on the open turn, if any."""
        if self.offer and key in ("y", "s"):
            return self.offer.move
        card = {str(number): card for number, card in enumerate(self.view.hand, 1)}.get(key)
        return next((move for move in keys.ANSWERS.get(key, (card,)) if move and move in self.legal), "")

    async def follow(self) -> None:
        """Keep the view up to date, until cancelled."""
        if self.preferences.switch_at_once:
            await self.apply_preferences()
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._pacer.run())
            try:
                async with aclosing(self._feed.moments()) as moments:
                    async for moment in moments:
                        self._pacer.receive(moment)
            except Refusal as refusal:
                self._pacer.receive(fold(self.view, Event(closed=refusal.refused), monotonic()))

    def skip_pause(self) -> None:
        self._pacer.skip()

    async def answer(self, move: str, turn: Turn | None) -> None:
        """Answer a turn, if it is still open. However many keys are pressed, one move is sent."""
        if turn is None or turn is not self.turn:
            return
        self._answered = turn_key(self.view)
        self._show()
        try:
            await self.seat.move(move, turn.id)
        except Refusal:
            self._answered = None
            self._show()
            raise

    async def resign(self) -> None:
        match_id = self._feed.view.match_id
        await self.seat.move("resign")
        self._resigned = match_id
        self._pacer.skip()

    async def let_bot_play(self, plays: bool) -> None:
        await self._feed.set_autopilot(bot=STAND_IN if plays else "")

    async def apply_preferences(self) -> None:
        if self.decides:
            with suppress(Refusal):  # A watcher has no switch to make.
                await self._feed.set_autopilot(switch_at_once=self.preferences.switch_at_once)

    async def hint(self) -> None:
        await self._feed.hint()

    async def signal(self, word: str) -> None:
        await self._feed.signal(word)

    async def pause_or_go_on(self) -> None:
        """Also agrees to another's pause, and withdraws one's own."""
        view = self.view
        stopped = view.paused_by is not None or (view.pause_asked and not self.asked_to_pause)
        await self.seat.move("go_on" if stopped else "pause")

    def put_result_away(self) -> None:
        self._put_away = self.view.match_id
        self._pacer.put_result_away()
        self._show()

    async def play_again(self) -> None:
        """Go to the seats and say that the user is ready. If the stake has changed, they must see it there first."""
        view, shown = self.view, self.view.evening
        self.put_result_away()
        same_stake = shown.settings.stakes == view.settings.stakes
        if not (shown.table.state == "between" and same_stake and shown.you and shown.you.HasField("seat")):
            return
        only_bots = all(person.kind == "bot" for person in shown.present if person != shown.you)
        if only_bots and shown.can_start:
            await self.seat.start(edition=shown.table.edition)
        else:
            await self.seat.set_ready(edition=shown.table.edition)
