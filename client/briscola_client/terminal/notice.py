"""A box laid on the felt, and how it is painted."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.style import Style
from textual.geometry import Region

from briscola_client.terminal.canvas import Canvas, Span, wrap
from briscola_client.terminal.cards import SIGNS
from briscola_client.terminal.layout import NOTICE_WIDTH
from briscola_client.terminal.painted import Key, Targets, keys_width, paint_keys
from briscola_client.terminal.palette import BRIGHT, CONFETTI, GOLD, LIT, PLAIN, PLATE

_GAP = 3
# The frame and the keys.
_TRIM = 3


class Notice(NamedTuple):
    title: str
    lines: Sequence[Span]
    keys: Sequence[Key]
    # A table's rows, beneath the lines. They are never wrapped.
    rows: Sequence[Span] = ()
    festive: bool = False
    # It takes all the width of its place, so that its text needs fewer lines.
    wide: bool = False


def paint_notice(canvas: Canvas, shown: Notice, over: Region) -> Targets:
    """It takes the middle of `over`, and is usually no wider than its rows and keys need."""
    needed = max([keys_width(shown.keys, _GAP), cell_len(shown.title) + 2, *(cell_len(row) for row, _ in shown.rows)])
    width = min(canvas.width, max(over.width if shown.wide else 0, NOTICE_WIDTH, needed + 4))
    body = _body(shown, width)
    if len(body) + _TRIM > canvas.height - 2:
        width = min(canvas.width, max(width, 78))
        body = _body(shown, width)
    blank = [("", PLAIN)]
    if len(body) + _TRIM + 2 <= (canvas.height if shown.rows else max(over.height, 8)):
        body = blank + body + blank
    body = body[: max(1, canvas.height - _TRIM)]
    height, middle = len(body) + _TRIM, over.x + over.width // 2
    top = max(0, min(max(1, over.y + (over.height - height) // 2), canvas.height - height))
    place = Region(max(0, min(middle - width // 2, canvas.width - width)), top, width, height)
    middle = place.x + width // 2
    canvas.fill(place, PLATE)
    canvas.frame(place, Style(color=GOLD))
    canvas.centre(middle, top, f" {shown.title} ", LIT if shown.festive else BRIGHT)
    for y, (text, style) in enumerate(body, top + 1):
        canvas.centre(middle, y, text, style)
    keys = paint_keys(canvas, middle - keys_width(shown.keys, _GAP) // 2, place.bottom - 2, shown.keys, _GAP)
    # A click on the notice must not reach a card beneath it.
    return [(place, ""), *keys]


def paint_confetti(canvas: Canvas) -> None:
    """The suits' signs and stars, scattered over an empty felt."""
    shapes = [*SIGNS.values(), "★"]
    for y in range(canvas.height):
        for x in range(canvas.width):
            # Any function will do that shows no pattern, and gives the same picture each time.
            scatter = (x * x * 31 + y * y * 17 + x * y * 7 + x * 13 + y * 5) % 211
            if scatter < 15:
                canvas.put(x, y, shapes[scatter % len(shapes)], CONFETTI[(x + y) % len(CONFETTI)])


def _body(shown: Notice, width: int) -> list[Span]:
    lines = [(part, style) for text, style in shown.lines for part in wrap(text, width - 4)]
    return lines + ([("", PLAIN), *shown.rows] if shown.rows else [])
