"""One painting of the felt: what is the same however the seats are arranged."""

from __future__ import annotations

from rich.cells import cell_len
from textual.geometry import Region

from briscola_client.terminal import cards
from briscola_client.terminal.canvas import Canvas, Span, shorten, wrap
from briscola_client.terminal.layout import Places
from briscola_client.terminal.painted import Targets
from briscola_client.terminal.palette import BRIGHT, FAINT, LIT, MARKING, PLAIN
from briscola_client.terminal.plates import Plate
from briscola_client.terminal.sitting import Sitting
from briscola_client.text import howto
from briscola_client.text.language import _


class Scene:
    """`RingScene` and `RowScene` add the seats, the trick and the stock."""

    layout: Places

    def __init__(self, canvas: Canvas, sitting: Sitting, *, colour: bool) -> None:
        self.canvas = canvas
        self.sitting = sitting
        self.view = view = sitting.view
        self.colour = colour
        hide_score, asked = sitting.preferences.hide_score, sitting.turn is not None
        self.plates = [Plate(view, seat, hide_score=hide_score, asked=asked) for seat in view.seats]
        # The size of the viewer's hand, also before it is dealt, so that the table does not jump about.
        self.slots = None if view.seat is None else len(view.hand) or (8 if view.chiamata else 3)

    def paint(self) -> Targets:
        self.table()
        targets = self.last_trick()
        self.chat()
        return targets + self.hand()

    def table(self) -> None:
        raise NotImplementedError

    def cramped(self) -> Targets:
        """The bare facts, for a terminal too small for cards."""
        canvas, view = self.canvas, self.view
        canvas.write(0, canvas.height - 1, _("Make the window 80×24 or larger to see the table."), FAINT)
        if view.trump:
            canvas.write(0, 0, f"{self.trumps()}  {view.stock or ''}", BRIGHT)
        for seat, plate in enumerate(self.plates):
            facts = [*plate.name_in_a_row(), *plate.points(), *plate.rounds(), *plate.state(), *plate.shown_cards()]
            canvas.spans(5, 1 + seat, [(text + " ", style) for text, style in facts])
        for played in view.trick.plays:
            canvas.write(0, 1 + played.seat, *cards.tag(played.card))
        targets = []
        for number, card in enumerate(view.hand):
            if card:
                down, across = divmod(number, max(1, canvas.width // 9))
                x, y = 9 * across, len(view.seats) + 2 + down
                canvas.spans(x, y, [(f" {number + 1} ", LIT), cards.tag(card)])
                targets.append((Region(x, y, 7, 1), str(number + 1)))
        return targets

    def trumps(self) -> str:
        suit = self.view.trump[1]
        return f"{cards.SIGNS[suit]} {_(howto.SUITS[suit])}"

    def column(self, place: Region, lines: list[Span]) -> None:
        """Lines one under another, from the top of a place and in its middle."""
        for y, (text, style) in enumerate(lines, place.y):
            self.canvas.centre(place.x + place.width // 2, y, text, style)

    def card(self, place: Region, card: str) -> None:
        self.canvas.paste(place.x, place.y, cards.face(card, cards.CardSize(*place.size), colour=self.colour))

    def last_trick(self) -> Targets:
        view, place = self.view, self.layout.last_trick
        last = view.last_trick
        if last.taker is None:
            return []
        middle, count = place.x + place.width // 2, len(last.plays)
        self.canvas.centre(middle, place.y, _("Last trick"), FAINT)
        across = max(1, count if 5 * count <= place.width else (count + 1) // 2)
        for number, played in enumerate(last.plays):
            down, column = divmod(number, across)
            self.canvas.write(middle - (5 * across - 1) // 2 + 5 * column, place.y + 1 + down, *cards.tag(played.card))
        gain = f" +{last.points}"
        name = shorten(view.name(last.taker), place.width - len(gain) - 1)
        self.canvas.centre(middle, place.y + (2 if across >= count else 3), name + gain, PLAIN)
        return [(place, "v")]

    def chat(self) -> None:
        place = self.layout.chat
        lines: list[list[Span]] = []
        for name, text, urgent, _signaller in self.sitting.log.remarks[-place.height :]:
            style = BRIGHT if urgent else PLAIN if name else FAINT
            left = len(name) + 1 if name else 0
            for line in wrap(f"{name}: {text}" if name else text, place.width):
                lines.append([(line[:left], BRIGHT), (line[left:], style)])
                left = max(0, left - len(line) - 1)
        lines = lines[-place.height :]
        for y, spans in enumerate(lines, place.bottom - len(lines)):
            self.canvas.spans(place.x, y, spans)

    def hand(self) -> Targets:
        canvas, view, turn = self.canvas, self.view, self.sitting.turn
        targets = []
        for number, card in enumerate(view.hand):
            place = self.layout.slot(number)
            if not card:
                canvas.frame(place, MARKING)
                continue
            self.card(place, card)
            label = f" {number + 1} "
            if turn and card == turn.switch_card:
                label = " ⇄ "
            elif self.sitting.preferences.mark_trumps and view.is_trump(card):
                word = _("trump")
                label += f"{word} " if cell_len(word) + 3 <= place.width else f"{cards.SIGNS[card[1]]} "
            lit = turn and (card in turn.legal or card == turn.switch_card)
            canvas.centre(place.x + place.width // 2, place.y - 1, label, LIT if lit else FAINT)
            targets.append((place.grow((1, 0, 0, 0)), str(number + 1)))
        return targets
