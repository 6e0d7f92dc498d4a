"""The table itself: players, trick, stock, hand and chat."""

from __future__ import annotations

import math
from time import monotonic

from rich.cells import cell_len
from rich.style import Style
from textual.geometry import Region

from briscola_client import howto
from briscola_client.language import _
from briscola_client.narration import points_phrase
from briscola_client.terminal import cards
from briscola_client.terminal.canvas import Canvas, shorten, wrap
from briscola_client.terminal.layout import BACK_HEIGHT, BACK_WIDTH, LEAST_HEIGHT, LEAST_WIDTH, SIDES, Layout, Side
from briscola_client.terminal.notices import notice, paint_notice
from briscola_client.terminal.painted import Painted, Targets
from briscola_client.terminal.palette import ALARM, BRIGHT, FAINT, LIT, MARKING, PLAIN, PLATE, STRONG
from briscola_client.terminal.sitting import Sitting

_HURRY_S = 10
Span = tuple[str, Style]


def clock(deadline: float) -> str:
    return "{}:{:02}".format(*divmod(max(0, math.ceil(deadline - monotonic())), 60))


class Felt(Painted):
    DEFAULT_CSS = "Felt { height: 1fr; }"

    def __init__(self, sitting: Sitting) -> None:
        super().__init__()
        self.sitting = sitting

    def paint(self, canvas: Canvas) -> Targets:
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
        self.picture = picture = sitting.picture
        self.colour = colour
        self.layout = Layout(canvas.width, canvas.height, picture.seats, hand=picture.seat is not None)

    def side(self, seat: int) -> Side:
        return SIDES[self.picture.seats][(seat - (self.picture.seat or 0)) % self.picture.seats]

    def paint(self) -> Targets:
        for seat in range(self.picture.seats):
            self.player(seat)
        self.stock()
        self.trick()
        self.last_trick()
        self.chat()
        return self.hand() if self.picture.seat is not None else []

    def cramped(self) -> Targets:
        """The bare facts, for a terminal too small for cards."""
        canvas, picture = self.canvas, self.picture
        canvas.write(0, canvas.height - 1, _("Make the window 80×24 or larger to see the table."), FAINT)
        if picture.trump:
            canvas.write(0, 0, f"{self.trumps()}  {picture.stock}", BRIGHT)
        for seat in range(picture.seats):
            self.spans(5, 1 + seat, [(text + " ", style) for text, style in self.facts(seat, 14)])
        for played in picture.trick:
            canvas.write(0, 1 + played.seat, *cards.tag(played.card))
        targets = []
        for number, card in enumerate(picture.hand):
            if card:
                x, y = 9 * number, picture.seats + 2
                self.spans(x, y, [(f" {number + 1} ", LIT), cards.tag(card)])
                targets.append((Region(x, y, 7, 1), str(number + 1)))
        return targets

    def spans(self, x: int, y: int, spans: list[Span]) -> None:
        for text, style in spans:
            x = self.canvas.write(x, y, text, style)

    def facts(self, seat: int, name_width: int) -> list[Span]:
        """A seat's name, points, rounds won and state."""
        picture = self.picture
        awaited = seat in picture.waiting.seats and picture.waiting.what in ("card", "answer")
        name = shorten(picture.narrator.name(seat), name_width - 2)
        facts = [(f"▶ {name}", LIT) if awaited else (name, STRONG), (points_phrase(picture.side_points(seat)), PLAIN)]
        won, needed = picture.rounds_won[seat], picture.settings.rounds
        if needed > 1:
            facts.append(("★" * won + "☆" * (needed - won) if needed <= 5 else f"★ {won}/{needed}", BRIGHT))
        if seat in picture.away:
            facts.append((_("away {time}", time=clock(picture.away[seat])), ALARM))
        elif picture.deadline is not None and (awaited or (seat == picture.seat and picture.turn)):
            facts.append((clock(picture.deadline), ALARM if picture.deadline - monotonic() < _HURRY_S else BRIGHT))
        elif picture.settings.couples and picture.seat is not None and self.side(seat) == "far":
            facts.append((_("your partner"), FAINT))
        return facts

    def player(self, seat: int) -> None:
        canvas, layout, side = self.canvas, self.layout, self.side(seat)
        held = self.picture.held[seat]
        if side in ("left", "right"):
            plate = layout.plate(side)
            middle = plate.x + plate.width // 2
            facts = self.facts(seat, plate.width - 2)
            canvas.fill(plate._replace(height=len(facts)), PLATE)
            for down, (text, style) in enumerate(facts):
                canvas.centre(middle, plate.y + down, f" {text} ", style)
            if layout.side_backs:
                self.backs(middle, plate.bottom, held)
            return
        spans = [(f" {text} ", PLATE + style) for text, style in self.facts(seat, 14)]
        y = layout.area.y if side == "far" else layout.area.bottom - 1
        # The plate hangs from the name's end, so that it stays still while the pointer and the clock come and go.
        self.spans(layout.middle - 2 - cell_len(spans[0][0]), y, spans)
        if side == "far" and layout.far_backs:
            self.backs(layout.middle, y + 1, held)
        elif side == "near" and self.picture.seat is None:
            self.backs(layout.middle, layout.near_backs_y, held)

    def backs(self, middle: int, y: int, count: int) -> None:
        step = BACK_WIDTH + 1 if self.layout.plate_width > 16 else BACK_WIDTH - 1
        left = middle - (step * (count - 1) + BACK_WIDTH) // 2
        for number in range(count):
            self.canvas.paste(left + number * step, y, cards.back(BACK_WIDTH, BACK_HEIGHT, colour=self.colour))

    def trumps(self) -> str:
        suit = self.picture.trump[1]
        return f"{cards.SIGNS[suit]} {_(howto.SUITS[suit])}"

    def stock(self) -> None:
        canvas, picture, place, size = self.canvas, self.picture, self.layout.stock, self.layout.stock_size
        if not picture.trump:
            return
        middle = place.x + place.width // 2
        if not picture.stock:
            canvas.frame(Region(place.x + 1, place.y, place.width - 2, size.height), MARKING)
            canvas.centre(middle, place.y + size.height // 2 - 1, _("Trumps"), FAINT)
            canvas.centre(middle, place.y + size.height // 2, self.trumps(), BRIGHT)
            return
        canvas.centre(middle, place.y - 1, _("Trumps"), BRIGHT)
        canvas.paste(place.x + 2, place.y, cards.face(picture.trump, size, colour=self.colour))
        # The stock lies across the foot of the face-up card.
        canvas.paste(place.x, place.bottom - 4, cards.back(place.width, 4, colour=self.colour))
        canvas.centre(middle, place.bottom, _("{n} to draw", n=picture.stock), PLAIN)

    def trick(self) -> None:
        canvas, picture, layout = self.canvas, self.picture, self.layout
        for seat in range(picture.seats):
            place = layout.played(self.side(seat))
            canvas.frame(place, MARKING)
            name = shorten(picture.narrator.name(seat), place.width - 2)
            canvas.centre(place.x + place.width // 2, place.y + place.height // 2, name, MARKING)
        for played in picture.trick:
            side = self.side(played.seat)
            place = layout.played(side)
            canvas.paste(place.x, place.y, cards.face(played.card, layout.trick_size, colour=self.colour))
            y = place.y - 1 if side == "near" else place.bottom
            name = picture.narrator.name(played.seat)
            if picture.taken and picture.taken.seat == played.seat:
                gain = f" +{picture.taken.points}"
                label = shorten(name, place.width - len(gain)) + gain
                canvas.fill(Region(place.x, y, place.width, 1), LIT)
                canvas.centre(place.x + place.width // 2, y, label, LIT)
            else:
                canvas.centre(place.x + place.width // 2, y, shorten(name, place.width), FAINT)

    def last_trick(self) -> None:
        picture = self.picture
        if not picture.last_taken:
            return
        place = self.layout.last_trick
        middle, y = place.x + place.width // 2, place.y
        self.canvas.centre(middle, y, _("Last trick"), FAINT)
        across = 2 if picture.seats == 4 and place.width < 21 else picture.seats
        for number, played in enumerate(picture.last_trick):
            down, column = divmod(number, across)
            self.canvas.write(middle - 5 * across // 2 + 5 * column, y + 1 + down, *cards.tag(played.card))
        name = shorten(picture.narrator.name(picture.last_taken.seat), place.width - 6)
        self.canvas.centre(middle, y + 1 + picture.seats // across, f"{name} +{picture.last_taken.points}", PLAIN)

    def chat(self) -> None:
        place = self.layout.chat
        lines: list[list[Span]] = []
        for name, text in self.picture.remarks[-place.height :]:
            for number, line in enumerate(wrap(f"{name}: {text}" if name else text, place.width)):
                cut = len(name) + 1 if name and not number else 0
                lines.append([(line[:cut], BRIGHT), (line[cut:], PLAIN if name else FAINT)])
        lines = lines[-(place.height - 1) :]
        for y, spans in enumerate(lines, place.bottom - 1 - len(lines)):
            self.spans(place.x, y, spans)

    def hand(self) -> Targets:
        canvas, layout, picture = self.canvas, self.layout, self.picture
        targets = []
        for number, card in enumerate(picture.hand):
            place = layout.place(number)
            if not card:
                canvas.frame(place, MARKING)
                continue
            canvas.paste(place.x, place.y, cards.face(card, layout.hand_size, colour=self.colour))
            style = LIT if card in self.sitting.legal else FAINT
            canvas.centre(place.x + place.width // 2, place.y - 1, f" {number + 1} ", style)
            targets.append((place.grow((1, 0, 0, 0)), str(number + 1)))
        return targets
