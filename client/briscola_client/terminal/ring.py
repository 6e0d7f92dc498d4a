"""The felt for two to four seats, which sit round its edges."""

from __future__ import annotations

from rich.cells import cell_len
from textual.geometry import Region

from briscola_client.terminal import cards
from briscola_client.terminal.canvas import Canvas, shorten, wrap
from briscola_client.terminal.layout import BACK_HEIGHT, BACK_WIDTH, EDGES, Edge, Layout
from briscola_client.terminal.palette import BRIGHT, FAINT, LIT, MARKING, PLAIN, PLATE
from briscola_client.terminal.scene import Scene
from briscola_client.terminal.sitting import Sitting
from briscola_client.text.language import _
from briscola_client.view.narration import last_tricks_line


class RingScene(Scene):
    layout: Layout

    def __init__(self, canvas: Canvas, sitting: Sitting, *, colour: bool) -> None:
        super().__init__(canvas, sitting, colour=colour)
        self.layout = Layout(canvas.width, canvas.height, len(self.view.seats), slots=self.slots)

    def edge(self, seat: int) -> Edge:
        return EDGES[len(self.view.seats)][seat - (self.view.seat or 0)]

    def table(self) -> None:
        for seat in self.view.seats:
            if self.edge(seat) in ("left", "right"):
                self.flank(seat)
            else:
                self.end(seat)
        if self.view.stock:
            self.stock()
        elif self.view.trump:
            self.empty_stock()
        self.trick()

    def flank(self, seat: int) -> None:
        """A seat at the left or the right, with a fact to a line."""
        place, plate = self.layout.plate(self.edge(seat)), self.plates[seat]
        name = plate.name(place.width - 2)
        facts = name + plate.points() + plate.pile() + plate.rounds() + plate.state()
        self.canvas.fill(place._replace(height=len(facts)), PLATE)
        self.column(place, [(f" {text} " if cell_len(text) < place.width - 1 else text, ink) for text, ink in facts])
        if self.layout.flank_backs:
            self.backs(seat, place.x + place.width // 2, place.y + max(len(facts), 4) + 1)

    def end(self, seat: int) -> None:
        """The seat across the table, or the near one, with its facts on one line."""
        layout, plate, far = self.layout, self.plates[seat], self.edge(seat) == "far"
        name = plate.name_in_a_row()
        facts = name + plate.points() + plate.pile() + plate.rounds() + plate.state()
        spans = [(f" {text} ", PLATE + style) for text, style in facts]
        widths = [cell_len(text) for text, _style in spans]
        # The name always ends at the same column, so that it stays still while the pointer and the clock come and go.
        x = max(0, min(layout.middle - 2 - sum(widths[: len(name)]), self.canvas.width - sum(widths)))
        self.canvas.spans(x, layout.area.y if far else layout.area.bottom - 1, spans)
        if far and layout.far_backs:
            self.backs(seat, layout.middle, layout.area.y + 1)
        elif not far and self.view.seat is None:
            self.backs(seat, layout.middle, layout.near_backs_y)

    def backs(self, seat: int, middle: int, y: int) -> None:
        count = sum(card is not None for card in self.view.hand_of(seat))
        step = BACK_WIDTH + 1 if self.layout.plate_width > 16 else BACK_WIDTH - 1
        left = middle - (step * (count - 1) + BACK_WIDTH) // 2
        for number in range(count):
            self.canvas.paste(left + number * step, y, cards.back(BACK_WIDTH, BACK_HEIGHT, colour=self.colour))

    def stock(self) -> None:
        canvas, place = self.canvas, self.layout.stock
        middle = place.x + place.width // 2
        canvas.centre(middle, place.y - 1, _("Trumps"), BRIGHT)
        self.card(Region(place.x + 2, place.y, *self.layout.stock_size), self.view.trump)
        # The stock lies across the foot of the face-up card, with its count on it.
        canvas.paste(place.x, place.bottom - 4, cards.back(place.width, 4, colour=self.colour))
        canvas.centre(middle, place.bottom - 1, f" {_('{n} to draw', n=self.view.stock)} ", PLATE)

    def empty_stock(self) -> None:
        """Its place keeps the trump suit in sight, and takes the cue for the last tricks and a partner's cards."""
        place = self.layout.stock._replace(height=self.layout.stock_size.height - 1)
        self.canvas.frame(place, MARKING)
        cue = [(line, BRIGHT) for line in wrap(last_tricks_line(self.view), place.width - 2)]
        lines = [(_("Trumps"), FAINT), (self.trumps(), BRIGHT), ("", PLAIN), *cue]
        self.column(place.translate((0, (place.height - 5) // 2)), lines)
        middle = place.x + place.width // 2
        if tags := [tag for plate in self.plates for tag in plate.shown_cards()]:
            self.canvas.centre(middle, place.bottom + 1, _("Partner holds"), FAINT)
            for number, tag in enumerate(tags):
                self.canvas.write(middle - (5 * len(tags) - 1) // 2 + 5 * number, place.bottom + 2, *tag)

    def trick(self) -> None:
        canvas, view, layout = self.canvas, self.view, self.layout
        for seat in view.seats:
            place = layout.played(self.edge(seat))
            canvas.frame(place, MARKING)
            name = shorten(view.name(seat), place.width - 2)
            canvas.centre(place.x + place.width // 2, place.y + place.height // 2, name, MARKING)
        for played in view.trick.plays:
            edge = self.edge(played.seat)
            place = layout.played(edge)
            self.card(place, played.card)
            y = place.y - 1 if edge == "near" else place.bottom
            name = view.name(played.seat)
            if view.trick.taker == played.seat:
                gain = f" +{view.trick.points}"
                label = shorten(name, place.width - len(gain)) + gain
                canvas.fill(Region(place.x, y, place.width, 1), LIT)
                canvas.centre(place.x + place.width // 2, y, label, LIT)
            else:
                canvas.centre(place.x + place.width // 2, y, shorten(name, place.width), FAINT)
