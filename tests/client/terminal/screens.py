"""Driving the terminal as a user does: by keys and clicks, and by reading what is on the screen."""

import asyncio
from contextlib import asynccontextmanager

from textual import events

from briscola_client.coach.welcome import note_welcomed
from briscola_client.terminal.app import BriscolaApp
from briscola_client.terminal.table import TableScreen

PATIENCE_S = 60


class Terminal:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    @property
    def table(self):
        return next(screen for screen in self.app.screen_stack if isinstance(screen, TableScreen))

    @property
    def sitting(self):
        return self.table.sitting

    @property
    def view(self):
        return self.sitting.view

    @property
    def strips(self):
        with self.app._context():
            return self.app.screen._compositor.render_strips()

    @property
    def rows(self):
        return [strip.text for strip in self.strips]

    @property
    def text(self):
        return "\n".join(self.rows)

    def text_of(self, widget):
        place = widget.region
        return "\n".join(strip.crop(place.x, place.right).text for strip in self.strips[place.y : place.bottom])

    def find(self, words):
        """The column and row at which words first appear."""
        return next((row.index(words), y) for y, row in enumerate(self.rows) if words in row)

    async def until(self, condition):
        try:
            async with asyncio.timeout(PATIENCE_S):
                while not condition():
                    assert self.app.is_running, "the terminal has quit"
                    await asyncio.sleep(0.01)
        except TimeoutError:
            raise AssertionError(f"still waiting, at:\n{self.text}") from None

    async def sees(self, *phrases):
        await self.until(lambda: all(phrase in self.text for phrase in phrases))

    async def settles(self, seat):
        """Wait until all that a scripted seat was told is on the screen."""
        await self.until(lambda: seat.all_told and self.view.reached and self.view is self.sitting._feed.view)
        await self.pilot.pause()

    async def loses(self, phrase):
        await self.until(lambda: phrase not in self.text)

    async def press(self, *keys):
        await self.pilot.press(*keys)

    def type(self, text):
        """Send keys with no pause between them."""
        for character in text:
            self.app.post_message(events.Key("space" if character == " " else character, character))

    def stamped(self, how, key, place):
        """A key, or a click on the felt, that was made now and has yet to be delivered."""
        if how == "key":
            return events.Key(key, key)
        return events.Click(self.table._felt, place[0], place[1] - 1, 0, 0, 1, False, False, False)

    async def deliver(self, event):
        (self.app if isinstance(event, events.Key) else self.table._felt).post_message(event)
        await self.pilot.pause()

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.sees(text[-8:])

    async def click(self, words):
        await self.sees(words)
        await self.pilot.click(offset=self.find(words))

    async def my_turn(self):
        await self.until(lambda: self.sitting.legal or self.view.over)

    async def play(self, *, mouse=False):
        """Wait for a turn and answer it: with the first card in the hand, or with yes."""
        await self.my_turn()
        if self.view.over:
            return
        turn = self.view.turn
        if turn.decision != "card":
            self.type("n" if "pass" in turn.legal else "y")
        else:
            assert sorted(filter(None, self.view.hand)) == sorted(turn.cards)
            key = str(1 + next(place for place, card in enumerate(self.view.hand) if card))
            if mouse:
                await self.sees("Your turn")
                place = next(region for region, target in self.table._felt.targets if target == key)
                await self.pilot.click("Felt", offset=(place.x + 3, place.y + 3))
            else:
                self.type(key)
        await self.until(lambda: self.view.turn is not turn)

    async def play_out(self, *, mouse=False):
        while not self.view.over:
            await self.play(mouse=mouse)


@asynccontextmanager
async def terminal(player, seat=None, *, home, name="Ana", size=(80, 24), pace=0, decides=True):
    note_welcomed(home)
    app = BriscolaApp(player, seat, home=home, name=name, pace=pace, decides=decides)
    async with app.run_test(size=size, notifications=True) as pilot:
        yield Terminal(pilot)
