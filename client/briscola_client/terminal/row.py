"""The felt for five or six seats. They do not fit round its edges, so each has a column, in playing order."""

from __future__ import annotations

from rich.cells import cell_len
from textual.geometry import Region

from briscola_client.terminal import cards
from briscola_client.terminal.canvas import Canvas, Span, wrap
from briscola_client.terminal.layout import RowLayout
from briscola_client.terminal.palette import BRIGHT, FAINT, LIT, MARKING, PLAIN, PLATE
from briscola_client.terminal.scene import Scene
from briscola_client.terminal.sitting import Sitting
from briscola_client.text.language import _
from briscola_client.text.phrases import points_phrase
from briscola_client.view import chiamata
from briscola_client.view.narration import last_tricks_line


class RowScene(Scene):
    layout: RowLayout

    def __init__(self, canvas: Canvas, sitting: Sitting, *, colour: bool) -> None:
        super().__init__(canvas, sitting, colour=colour)
        view = self.view
        self.layout = RowLayout(canvas.width, canvas.height, len(view.seats), slots=self.slots, stock=not view.chiamata)

    def table(self) -> None:
        for seat in self.view.seats:
            # A watcher reads the seats from the first. A player is in the middle, with the next seat on the right.
            column = seat if self.view.seat is None else (seat - self.view.seat + 2) % len(self.view.seats)
            self.plate(seat, self.layout.plate(column))
            self.played(seat, self.layout.played(column))
            self.note(seat, self.layout.note(column))
        if self.view.chiamata:
            self.contract()
        elif self.view.trump:
            self.stock()

    def plate(self, seat: int, place: Region) -> None:
        plate = self.plates[seat]
        name = plate.name(self.layout.name_width)
        if len(name) == 1:
            name = [(_("you") if seat == self.view.seat else "", FAINT), *name]
        score = plate.points() or plate.pile()
        self.canvas.fill(place, PLATE)
        self.column(place, name)
        line = self._fitting(place.width, [*score, *plate.rounds()], self._brief_score(seat) + plate.rounds(), score)
        self.canvas.spans(place.x + (place.width - _width(line)) // 2, place.bottom - 1, line)

    def _brief_score(self, seat: int) -> list[Span]:
        """The number alone. The column's place and the note beneath it say whose it is."""
        return [
            (text.split()[-1 if self.view.has_partners else 0], style)
            for text, style in self.plates[seat].points()
            if any(map(str.isdecimal, text))
        ]

    @staticmethod
    def _fitting(width: int, *choices: list[Span]) -> list[Span]:
        """The first of these lines that fits, with a space between its facts."""
        spaced = [[(" " * bool(at) + text, style) for at, (text, style) in enumerate(line)] for line in choices]
        return next((line for line in spaced if _width(line) <= width), spaced[-1])

    def played(self, seat: int, place: Region) -> None:
        plate = self.plates[seat]
        if card := dict(self.view.trick.plays).get(seat):
            self.card(place, card)
            return
        self.canvas.frame(place, BRIGHT if plate.awaited else MARKING)
        facts = (plate.absence() or plate.time()) + plate.gesture() + plate.pile()
        lines = [(line, style) for text, style in facts for line in wrap(text, place.width - 2)]
        self.column(place.translate((0, (place.height - len(lines)) // 2)), lines)

    def note(self, seat: int, place: Region) -> None:
        """The line under a seat's card. While it has played none, its empty place says more."""
        plate, trick = self.plates[seat], self.view.trick
        if trick.taker == seat:
            self.canvas.fill(place, LIT)
            self.column(place, [(f"+{points_phrase(trick.points)}", LIT)])
        elif tags := plate.shown_cards():
            self.canvas.spans(place.x + (place.width - _width(tags)) // 2, place.y, tags)
        elif seat in dict(trick.plays):
            self.column(place, plate.absence() or plate.played_for() or plate.gesture() or plate.part())
        else:
            self.column(place, plate.part())

    def stock(self) -> None:
        canvas, view, place = self.canvas, self.view, self.layout.stock
        card = Region(place.x, place.y + 1, *cards.SMALL)
        beside = Region(card.right + 1, card.y + 1, place.right - card.right - 1, card.height - 1)
        if view.stock:
            self.column(card.translate((0, -1)), [(_("Trumps"), BRIGHT)])
            self.card(card, view.trump)
            canvas.paste(beside.x + (beside.width - 7) // 2, beside.y, cards.back(7, 4, colour=self.colour))
            count = wrap(_("{n} to draw", n=view.stock), beside.width)
            self.column(beside.translate((0, 4)), [(line, PLAIN) for line in count])
            return
        frame = card._replace(width=place.width)
        canvas.frame(frame, MARKING)
        cue = [(line, BRIGHT) for line in wrap(last_tricks_line(view), frame.width - 2)]
        self.column(frame.translate((0, 2)), [(_("Trumps"), FAINT), (self.trumps(), BRIGHT), ("", PLAIN), *cue])

    def contract(self) -> None:
        """Chiamata has no stock, so its corner shows the best bid, and later the called card and the points needed."""
        view, place, best = self.view, self.layout.stock, self.view.auction.best
        if not view.trump:
            bid = [(chiamata.bid_name(best.rank, best.points), BRIGHT)] if best else []
            self.column(place, [(_("Best bid") if best else _("Auction") if view.round else "", FAINT), *bid])
            return
        taken = None if self.sitting.preferences.hide_score else chiamata.taken_by_callers(view)
        promised = view.auction.promised
        need = _("needs {n}", n=promised) if taken is None else _("{taken} of {n}", taken=taken, n=promised)
        lines = [(_("Trumps"), FAINT), (self.trumps(), BRIGHT), ("", PLAIN), (_("Called card"), FAINT)]
        self.column(place, [*lines, cards.tag(view.trump), (need, PLAIN)])


def _width(spans: list[Span]) -> int:
    return sum(cell_len(text) for text, _style in spans)
