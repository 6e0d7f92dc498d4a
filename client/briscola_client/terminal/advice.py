"""What the coach says, painted on the felt."""

from __future__ import annotations

from rich.cells import cell_len
from rich.style import Style
from textual.geometry import Region

from briscola_client.terminal import keys
from briscola_client.terminal.canvas import Canvas, Span, wrap
from briscola_client.terminal.palette import BRIGHT, GOLD, LIT, PLAIN, PLATE
from briscola_client.text.language import _
from briscola_client.view.coaching import advice_lines, shown_advice
from briscola_client.view.table import TableView

_WIDEST = 44


def paint_advice(canvas: Canvas, view: TableView, room: Region) -> None:
    """In a box at the foot of `room`, which should be a part of the felt that holds no card.

    Words that do not fit there go in a strip across the foot of the hand, whose cards are named at their heads.
    """
    if view.turn is None or (advice := shown_advice(view)) is None:
        return
    said = advice_lines(advice, view)
    if advice.signal:
        key = next(key for key, word in keys.SIGNALS.items() if word == advice.signal)
        said[-1] += " " + _("Press {key}.", key=key)
    # The move to make comes first in a hint, and last in a lesson.
    if view.exercise == "lesson":
        parts = [(" ".join(said[:-1]), PLAIN), (said[-1], BRIGHT)]
    else:
        parts = [(said[0], BRIGHT if advice.move else PLAIN), (" ".join(said[1:]), PLAIN)]
    parts = [(text, style) for text, style in parts if text]
    width = min(room.width, _WIDEST)
    lines = [(line, style) for text, style in parts for line in wrap(text, width - 2)]
    if len(lines) + 2 > room.height:
        _paint_strip(canvas, parts, room.bottom)
        return
    place = Region(room.x, room.bottom - len(lines) - 2, width, len(lines) + 2)
    canvas.fill(place, PLATE)
    canvas.frame(place, Style(color=GOLD))
    canvas.centre(place.x + width // 2, place.y, f" {_('Coach')} ", BRIGHT)
    for y, (text, style) in enumerate(lines, place.y + 1):
        canvas.write(place.x + 1, y, text, style)


def _paint_strip(canvas: Canvas, parts: list[Span], bottom: int) -> None:
    rows: list[list[Span]] = [[(f" {_('Coach')} ", LIT)]]
    for word, style in ((word, style) for text, style in parts for word in text.split()):
        if sum(cell_len(text) for text, _style in rows[-1]) + cell_len(word) + 1 >= canvas.width:
            rows.append([])
        rows[-1].append((f" {word}", style))
    canvas.fill(Region(0, bottom - len(rows), canvas.width, len(rows)), PLATE)
    for y, spans in enumerate(rows, bottom - len(rows)):
        canvas.spans(0, y, spans)
