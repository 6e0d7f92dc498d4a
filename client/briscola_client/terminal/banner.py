"""The game's name between the four Aces, at the head of the home screen."""

from __future__ import annotations

from textual.geometry import Size

from briscola_client.terminal import cards
from briscola_client.terminal.canvas import Canvas
from briscola_client.terminal.painted import Painted, Targets
from briscola_client.terminal.palette import BRIGHT

_NAME = (
    "═══════ ● Ψ † ♣ ═══════",
    "",
    "B  R  I  S  C  O  L  A",
    "",
    "═══════════════════════",
)


class Banner(Painted):
    DEFAULT_CSS = "Banner { height: auto; width: 100%; max-width: 110; }"

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        if width < 76 or viewport.height < 24:
            return len(_NAME)
        return 1 + (cards.LARGE if width >= 108 and viewport.height >= 34 else cards.SMALL).height

    def paint(self, canvas: Canvas) -> Targets:
        middle = canvas.width // 2
        for y, row in enumerate(_NAME, (canvas.height - len(_NAME)) // 2):
            canvas.centre(middle, y, row, BRIGHT)
        if canvas.height > cards.SMALL.height:
            size = cards.LARGE if canvas.height > cards.LARGE.height else cards.SMALL
            inner, step = len(_NAME[0]) // 2 + 3, size.width + 1
            places = (-inner - size.width - step, -inner - size.width, inner, inner + step)
            for suit, x in zip("oceb", places, strict=True):
                canvas.paste(middle + x, 0, cards.face("A" + suit, size, colour=not self.app.no_color))
        return []
