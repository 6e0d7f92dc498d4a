"""The rules page's sections in a terminal, with their examples drawn as cards."""

from __future__ import annotations

from collections.abc import Iterator

from textual.widget import Widget

from briscola_client.terminal import cards
from briscola_client.terminal.canvas import Canvas
from briscola_client.terminal.dialogs import line
from briscola_client.terminal.painted import Painted, Targets
from briscola_client.terminal.palette import LIT, PLAIN
from briscola_client.text import howto
from briscola_client.text.language import _

_GAP = 5  # Between cards, so that a label may be wider than its card.


class ExampleCards(Painted):
    DEFAULT_CSS = "ExampleCards { height: 10; }"

    def __init__(self, example: howto.Example) -> None:
        super().__init__()
        self._example = example

    def paint(self, canvas: Canvas) -> Targets:
        width, height = cards.SMALL
        for place, (card, label, lit) in enumerate(self._example.cards):
            x = 2 + place * (width + _GAP)
            canvas.paste(x, 1, cards.face(card, cards.SMALL, colour=not self.app.no_color))
            canvas.centre(x + width // 2, height + 1, f" {_(label)} ", LIT if lit else PLAIN)
        return []


def section_widgets(section: howto.Section) -> Iterator[Widget]:
    yield line(_(section.title), "heading")
    yield line(" ".join(map(_, section.paragraphs)))
    for example in section.examples:
        yield ExampleCards(example)
        yield line(_(example.caption))
    for gesture in section.gestures:
        yield line(f"  {howto.gesture_line(gesture)}")
