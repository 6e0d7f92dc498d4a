"""Widgets that paint themselves on a canvas, and the row of keys at the foot of each screen."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.style import Style
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from briscola_client.terminal import palette
from briscola_client.terminal.canvas import Canvas

# Where a click does the same as a key.
Targets = list[tuple[Region, str]]

# What is printed for a key. A click on the cap "←→" acts as the right arrow. Where the mouse must be able to go both
# ways, the two arrows have a cap each: "left", and "onward" for the right one.
_CAPS = {
    "enter": "Enter",
    "escape": "Esc",
    "question_mark": "?",
    "down": "↑↓",
    "left": "←",
    "onward": "→",
    "right": "←→",
}


class Key(NamedTuple):
    key: str
    label: str

    @property
    def cap(self) -> str:
        return f" {_CAPS.get(self.key, self.key)} "

    @property
    def width(self) -> int:
        return len(self.cap) + 1 + cell_len(self.label)


def keys_width(keys: Sequence[Key], gap: int) -> int:
    return sum(key.width + gap for key in keys) - gap


def paint_keys(canvas: Canvas, x: int, y: int, keys: Sequence[Key], gap: int) -> Targets:
    targets = []
    for key in keys:
        canvas.write(canvas.write(x, y, key.cap, palette.LIT) + 1, y, key.label, palette.PLAIN)
        targets.append((Region(x, y, key.width, 1), key.key))
        x += key.width + gap
    return targets


class Painted(Widget):
    ALLOW_SELECT = False
    ground = palette.GROUND

    class Pressed(Message):
        """A click on something that stands for a key."""

        def __init__(self, key: str, clicked_s: float) -> None:
            super().__init__()
            self.key = key
            # A click may have waited in a queue. It counts as made when it was, so that it cannot answer a later turn.
            self.clicked_s = clicked_s

    def __init__(self) -> None:
        super().__init__()
        self.targets: Targets = []
        self._strips: list[Strip] = []

    def paint(self, canvas: Canvas) -> Targets:
        raise NotImplementedError

    def render_lines(self, crop: Region) -> list[Strip]:
        canvas = Canvas(*self.size, self.ground)
        self.targets = self.paint(canvas)
        self._strips = canvas.strips()
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        return self._strips[y] if y < len(self._strips) else Strip.blank(self.size.width, self.ground)

    def on_click(self, click: events.Click) -> None:
        # What was painted last lies on top.
        for region, key in reversed(self.targets):
            if region.contains(click.x, click.y):
                self.post_message(self.Pressed(key, click.time))
                return


class KeyBar(Painted):
    DEFAULT_CSS = "KeyBar { height: 1; }"
    ground = Style(color=palette.PAPER, bgcolor=palette.WOOD)

    def __init__(self, keys: Callable[[], Sequence[Key]]) -> None:
        super().__init__()
        self._keys = keys

    def paint(self, canvas: Canvas) -> Targets:
        keys = self._keys()
        gap = next((gap for gap in (3, 2) if keys_width(keys, gap) <= canvas.width), 1)
        return paint_keys(canvas, max(0, (canvas.width - keys_width(keys, gap)) // 2), 0, keys, gap)
