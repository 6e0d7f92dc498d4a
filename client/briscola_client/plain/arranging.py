"""The typed lines that arrange a table: who sits where, what is played next, and when it starts."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from briscola.v1.evening_pb2 import Choose, Person
from briscola_client.plain import settings
from briscola_client.plain.vocabulary import folded, number_in
from briscola_client.player import Refusal, Seat
from briscola_client.text.language import _
from briscola_client.view import evening, lost_seats
from briscola_client.view.cast import STAND_IN, USUAL_BOT
from briscola_client.view.form import next_match
from briscola_client.view.table import TableView
from briscola_node.refusal import Code


class Arranging:
    """Each `do_` method is a command, and takes the rest of its line."""

    def __init__(self, seat: Seat, shown: Callable[[], TableView], write: Callable[[str], None]) -> None:
        self._seat = seat
        self._shown = shown
        self._write = write

    @property
    def _evening(self) -> evening.EveningView:
        if not (shown := self._shown().evening).lasts:
            raise Refusal("This table is for one match, which starts when every seat is taken.", Code.NOT_ALLOWED)
        return shown

    def _seat_called(self, word: str) -> int:
        view = self._shown()
        if view.evening.lasts:
            names = [evening.name_of(person) if person else "" for person in view.evening.seats]
        else:
            names = [view.name(seat) if view.occupant(seat) else "" for seat in view.seats]
        # A bot's name is shown with its level in brackets, which nobody would type. A person's own name goes first.
        seats = {folded(name.partition(" (")[0]): seat for seat, name in enumerate(names) if name}
        seats |= {folded(name): seat for seat, name in enumerate(names) if name}
        seats |= {f"{seat + 1}{dot}": seat for seat in range(len(names)) for dot in ("", ".")}
        if folded(word) not in seats:
            raise Refusal("Give a seat's number or its player's name. Type table to see them.", Code.NOT_FOUND)
        return seats[folded(word)]

    def _person_called(self, word: str) -> Person:
        """By name, or by the number of their seat. With no word, the user."""
        shown = self._evening
        named = [person for person in shown.present if folded(evening.name_of(person)) == folded(word)]
        person = named[0] if named else shown.at_seat(self._seat_called(word)) if word else shown.you
        if person is None:
            raise Refusal("Give a seat's number or its player's name. Type table to see them.", Code.NOT_FOUND)
        return person

    async def do_bot(self, level: str) -> None:
        await self._seat.add_bot(folded(level) or USUAL_BOT)

    async def do_seat(self, rest: str) -> None:
        if not self._shown().evening.lasts:
            await self._seat.change_seat(self._seat_called(rest))
            return
        number, _space, name = rest.partition(" ")
        person = self._person_called(name.strip())
        await self._seat.place(self._seat_called(number), person.id, edition=self._evening.table.edition)

    async def do_remove(self, name: str) -> None:
        if self._shown().evening.lasts and name:
            await self._seat.remove(self._person_called(name).id)
        else:
            await self._seat.free_seat(self._seat_called(name))

    async def do_bench(self, name: str) -> None:
        """From a seat, go and watch. On the bench, change between watching and waiting for a seat."""
        person = self._person_called(name)
        await self._seat.place(None, person.id, wait=person.resting, edition=self._evening.table.edition)

    async def do_start(self, rest: str) -> None:
        await self._seat.start(edition=self._evening.table.edition)

    async def do_deputy(self, name: str) -> None:
        person = self._person_called(name)
        if self._evening.hosting and person.id == self._evening.table.you:
            raise Refusal("Give a seat's number or its player's name. Type table to see them.", Code.NOT_FOUND)
        await self._seat.appoint_deputy(person.id, not person.deputy)

    async def do_same(self, name: str) -> None:
        """With no name, it answers the first such question."""
        asked = self._evening.namesakes
        await self._seat.same_person((asked[0] if asked and not name else self._person_called(name)).id)

    async def do_ready(self, rest: str) -> None:
        await self._seat.set_ready(edition=self._evening.table.edition)
        self._write(_("You are ready."))

    async def do_set(self, rest: str) -> None:
        # New settings replace all the old ones. So they start from the node's, which have the last line's change even
        # if the user has not been told of it yet.
        form = next_match(replace(self._evening, table=(await self._seat.view()).evening))
        if not rest:
            for line in settings.listing(form):
                self._write(line)
            return
        stated = settings.answer(form, rest)
        for change in form.changes():
            await self._seat.arrange(change)
        self._write(stated)

    async def do_give(self, rest: str) -> None:
        """Hand a seat to somebody on the bench or, with no name, to a bot."""
        number, _space, name = rest.partition(" ")
        seat = self._seat_called(number)
        if folded(name) in ("", "bot"):
            await self._seat.give_seat(seat, bot=STAND_IN)
        else:
            await self._seat.give_seat(seat, person=self._person_called(name.strip()).id)

    @property
    def _options(self) -> tuple[lost_seats.Option, ...]:
        if (asked := lost_seats.question(self._shown())) is None or not asked.options:
            raise Refusal("There is nothing for you to choose now.", Code.NOT_ALLOWED)
        return asked.options

    async def do_choose(self, rest: str) -> None:
        options = dict(enumerate(self._options, 1))
        if (number := number_in(rest)) not in options:
            raise Refusal("Type choose and a number from 1 to {most}.", Code.BAD_REQUEST, most=len(options))
        await self._seat.arrange(options[number].change)

    async def do_wait(self, rest: str) -> None:
        # Waiting is the first option, unless somebody has chosen it already.
        if self._options[0].change.choose.wait:
            await self._answer(Choose(wait=True))
        else:
            self._write(_("The match waits."))

    async def do_replace(self, name: str) -> None:
        by_bot = folded(name) in ("", "bot")
        await self._answer(Choose(bot=STAND_IN) if by_bot else Choose(person=self._person_called(name).id))

    async def do_win(self, rest: str) -> None:
        await self._answer(Choose(take_win=True))

    async def do_void(self, rest: str) -> None:
        await self._answer(Choose(void=True))

    async def _answer(self, answer: Choose) -> None:
        change = next((option.change for option in self._options if option.change.choose == answer), None)
        if change is None:
            raise Refusal("That is not what you are being asked. Press Enter to hear it again.", Code.NOT_ALLOWED)
        await self._seat.arrange(change)
