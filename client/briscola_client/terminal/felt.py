"""The table itself: players, trick, stock, hand and chat."""

from __future__ import annotations

import math
from time import monotonic

from rich.cells import cell_len
from rich.style import Style
from textual.geometry import Region

from briscola_client import howto
from briscola_client.language import _
from briscola_client.phrases import points_phrase
from briscola_client.terminal import cards
from briscola_client.terminal.canvas import Canvas, shorten, wrap
from briscola_client.terminal.layout import BACK_HEIGHT, BACK_WIDTH, EDGES, LEAST_HEIGHT, LEAST_WIDTH, Edge, Layout
from briscola_client.terminal.notices import notice, paint_notice
from briscola_client.terminal.painted import Painted, Targets
from briscola_client.terminal.palette import ALARM, BRIGHT, FAINT, LIT, MARKING, PLAIN, PLATE, STRONG
from briscola_client.terminal.sitting import Sitting

_HURRY_S = 10
Span = tuple[str, Style]


def clock(deadline_s: float) -> str:
    return "{}:{:02}".format(*divmod(max(0, math.ceil(deadline_s - monotonic())), 60))


class Felt(Painted):
    """The widget that draws a sitting's view."""

    DEFAULT_CSS = "Felt { height: 1fr; }"

    def __init__(self, sitting: Sitting) -> None:
        super().__init__()
        self.sitting = sitting

    def follow(self, sitting: Sitting) -> None:
        self.sitting = sitting

    def paint(self, canvas: Canvas) -> Targets:
        if not self.sitting.view.seats:  # The table has not been reached, so all there can be is the reason why.
            shown = notice(self.sitting)
            return paint_notice(canvas, shown, Region(0, 0, canvas.width, canvas.height)) if shown else []
        scene = _Scene(canvas, self.sitting, colour=not self.app.no_color)
        targets = scene.paint() if canvas.width >= LEAST_WIDTH and canvas.height >= LEAST_HEIGHT else scene.cramped()
        if shown := notice(self.sitting):
            targets += paint_notice(canvas, shown, scene.layout.trick)
        return targets


class _Scene:
    """One painting of the felt."""

    def __init__(self, canvas: Canvas, sitting: Sitting, *, colour: bool) -> None:
        self.canvas = canvas
        self.sitting = sitting
        self.view = view = sitting.view
        self.colour = colour
        slots = None if view.seat is None else len(view.hand)
        self.layout = Layout(canvas.width, canvas.height, len(view.seats), slots=slots)

    def edge(self, seat: int) -> Edge:
        return EDGES[len(self.view.seats)][seat - (self.view.seat or 0)]

    def paint(self) -> Targets:
        for seat in self.view.seats:
            self.player(seat)
        self.stock()
        self.trick()
        self.last_trick()
        self.chat()
        return self.hand() if self.view.seat is not None else []

    def cramped(self) -> Targets:
        """The bare facts, for a terminal too small for cards."""
        canvas, view = self.canvas, self.view
        canvas.write(0, canvas.height - 1, _("Make the window 80×24 or larger to see the table."), FAINT)
        if view.trump:
            canvas.write(0, 0, f"{self.trumps()}  {view.stock}", BRIGHT)
        for seat in view.seats:
            self.spans(5, 1 + seat, [(text + " ", style) for text, style in self.facts(seat, 14)])
        for played in view.trick.plays:
            canvas.write(0, 1 + played.seat, *cards.tag(played.card))
        targets = []
        for number, card in enumerate(view.hand):
            if card:
                x, y = 9 * number, len(view.seats) + 2
                self.spans(x, y, [(f" {number + 1} ", LIT), cards.tag(card)])
                targets.append((Region(x, y, 7, 1), str(number + 1)))
        return targets

    def spans(self, x: int, y: int, spans: list[Span]) -> None:
        for text, style in spans:
            x = self.canvas.write(x, y, text, style)

    def facts(self, seat: int, name_width: int) -> list[Span]:
        """A seat's name, points, rounds won and state."""
        view = self.view
        side, deadline_s = view.side_of(seat), view.waiting.deadline_s
        awaited = seat in view.waiting.seats and view.waiting.what in ("card", "answer")
        name = shorten(view.name(seat), name_width - 2)
        points = view.points_of(side)
        score = f"{view.side_label(side)} {points}" if view.has_partners else points_phrase(points)
        facts = [(f"▶ {name}", LIT) if awaited else (name, STRONG), (score, PLAIN)]
        won, needed = view.rounds_won_by(side), view.settings.rounds
        if needed > 1:
            facts.append(("★" * won + "☆" * (needed - won) if needed <= 5 else f"★ {won}/{needed}", BRIGHT))
        if seat in view.away:
            facts.append((_("away {time}", time=clock(view.away[seat])), ALARM))
        elif deadline_s is not None and (awaited or (seat == view.seat and view.turn)):
            facts.append((clock(deadline_s), ALARM if deadline_s - monotonic() < _HURRY_S else BRIGHT))
        elif seat in view.partners:
            facts.append((_("your partner"), FAINT))
        return facts

    def player(self, seat: int) -> None:
        canvas, layout, edge = self.canvas, self.layout, self.edge(seat)
        held = sum(card is not None for card in self.view.hand_of(seat))
        if edge in ("left", "right"):
            plate = layout.plate(edge)
            middle = plate.x + plate.width // 2
            facts = self.facts(seat, plate.width - 2)
            canvas.fill(plate._replace(height=len(facts)), PLATE)
            for down, (text, style) in enumerate(facts):
                canvas.centre(middle, plate.y + down, f" {text} ", style)
            if layout.flank_backs:
                self.backs(middle, plate.bottom, held)
            return
        spans = [(f" {text} ", PLATE + style) for text, style in self.facts(seat, 14)]
        y = layout.area.y if edge == "far" else layout.area.bottom - 1
        # The plate hangs from the name's end, so that it stays still while the pointer and the clock come and go.
        self.spans(layout.middle - 2 - cell_len(spans[0][0]), y, spans)
        if edge == "far" and layout.far_backs:
            self.backs(layout.middle, y + 1, held)
        elif edge == "near" and self.view.seat is None:
            self.backs(layout.middle, layout.near_backs_y, held)

    def backs(self, middle: int, y: int, count: int) -> None:
        step = BACK_WIDTH + 1 if self.layout.plate_width > 16 else BACK_WIDTH - 1
        left = middle - (step * (count - 1) + BACK_WIDTH) // 2
        for number in range(count):
            self.canvas.paste(left + number * step, y, cards.back(BACK_WIDTH, BACK_HEIGHT, colour=self.colour))

    def trumps(self) -> str:
        suit = self.view.trump[1]
        return f"{cards.SIGNS[suit]} {_(howto.SUITS[suit])}"

    def stock(self) -> None:
        canvas, view, place, size = self.canvas, self.view, self.layout.stock, self.layout.stock_size
        if not view.trump:
            return
        middle = place.x + place.width // 2
        if not view.stock:
            canvas.frame(Region(place.x + 1, place.y, place.width - 2, size.height), MARKING)
            canvas.centre(middle, place.y + size.height // 2 - 1, _("Trumps"), FAINT)
            canvas.centre(middle, place.y + size.height // 2, self.trumps(), BRIGHT)
            return
        canvas.centre(middle, place.y - 1, _("Trumps"), BRIGHT)
        canvas.paste(place.x + 2, place.y, cards.face(view.trump, size, colour=self.colour))
        # The stock lies across the foot of the face-up card.
        canvas.paste(place.x, place.bottom - 4, cards.back(place.width, 4, colour=self.colour))
        canvas.centre(middle, place.bottom, _("{n} to draw", n=view.stock), PLAIN)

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
            canvas.paste(place.x, place.y, cards.face(played.card, layout.trick_size, colour=self.colour))
            y = place.y - 1 if edge == "near" else place.bottom
            name = view.name(played.seat)
            if view.trick.taker == played.seat:
                gain = f" +{view.trick.points}"
                label = shorten(name, place.width - len(gain)) + gain
                canvas.fill(Region(place.x, y, place.width, 1), LIT)
                canvas.centre(place.x + place.width // 2, y, label, LIT)
            else:
                canvas.centre(place.x + place.width // 2, y, shorten(name, place.width), FAINT)

    def last_trick(self) -> None:
        view = self.view
        last = view.last_trick
        if last.taker is None:
            return
        place = self.layout.last_trick
        middle, y = place.x + place.width // 2, place.y
        self.canvas.centre(middle, y, _("Last trick"), FAINT)
        across = 2 if len(view.seats) == 4 and place.width < 21 else len(view.seats)
        for number, played in enumerate(last.plays):
            down, column = divmod(number, across)
            self.canvas.write(middle - 5 * across // 2 + 5 * column, y + 1 + down, *cards.tag(played.card))
        name = shorten(view.name(last.taker), place.width - 6)
        self.canvas.centre(middle, y + 1 + len(view.seats) // across, f"{name} +{last.points}", PLAIN)

    def chat(self) -> None:
        place = self.layout.chat
        lines: list[list[Span]] = []
        for name, text in self.sitting.log.remarks[-place.height :]:
            for number, line in enumerate(wrap(f"{name}: {text}" if name else text, place.width)):
                cut = len(name) + 1 if name and not number else 0
                lines.append([(line[:cut], BRIGHT), (line[cut:], PLAIN if name else FAINT)])
        lines = lines[-(place.height - 1) :]
        for y, spans in enumerate(lines, place.bottom - 1 - len(lines)):
            self.spans(place.x, y, spans)

    def hand(self) -> Targets:
        canvas, layout, view = self.canvas, self.layout, self.view
        targets = []
        for number, card in enumerate(view.hand):
            place = layout.slot(number)
            if not card:
                canvas.frame(place, MARKING)
                continue
            canvas.paste(place.x, place.y, cards.face(card, layout.hand_size, colour=self.colour))
            style = LIT if card in self.sitting.legal else FAINT
            canvas.centre(place.x + place.width // 2, place.y - 1, f" {number + 1} ", style)
            targets.append((place.grow((1, 0, 0, 0)), str(number + 1)))
        return targets
