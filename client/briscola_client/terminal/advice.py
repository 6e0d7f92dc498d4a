"""What the coach says, painted on the felt."""

from __future__ import annotations

from rich.style import Style
from textual.geometry import Region

from briscola_client.terminal import keys
from briscola_client.terminal.canvas import Canvas, wrap
from briscola_client.terminal.palette import BRIGHT, GOLD, PLAIN, PLATE
from briscola_client.text.language import _
from briscola_client.view.coaching import advice_lines, shown_advice
from briscola_client.view.table import TableView

_WIDEST = 44


def paint_advice(canvas: Canvas, view: TableView, room: Region) -> None:
    """In a box at the foot of `room`, which should be a part of the felt that holds no card.

    Words that need more rows than that are not cut: the box grows upwards.
    """
    if view.turn is None or (advice := shown_advice(view)) is None:
        return
    width = min(room.width, _WIDEST)
    said = advice_lines(advice, view)
    if advice.signal:
        key = next(key for key, word in keys.SIGNALS.items() if word == advice.signal)
        said[-1] += " " + _("Press {key}.", key=key)
    # The move to make comes first in a hint, and last in a lesson.
    pointing = len(said) - 1 if view.exercise == "lesson" else 0 if advice.move else None
    lines = [
        (part, BRIGHT if number == pointing else PLAIN)
        for number, line in enumerate(said)
        for part in wrap(line, width - 2)
    ]
    place = Region(room.x, max(0, room.bottom - len(lines) - 2), width, len(lines) + 2)
    canvas.fill(place, PLATE)
    canvas.frame(place, Style(color=GOLD))
    canvas.centre(place.x + width // 2, place.y, f" {_('Coach')} ", BRIGHT)
    for y, (text, style) in enumerate(lines, place.y + 1):
        canvas.write(place.x + 1, y, text, style)
