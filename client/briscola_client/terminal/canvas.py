"""A grid of character cells to paint on. Text is never read as markup."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.geometry import Region
from textual.strip import Strip

# The second half of a wide character is a cell with no text.
Cell = tuple[str, Style]
# A run of text in one style.
Span = tuple[str, Style]
Drawing = Sequence[Sequence[Cell]]

_CONSOLE = Console(color_system=None, legacy_windows=False)


def shorten(text: str, width: int) -> str:
    """Cut a name to a width. A number at its end is kept, since it tells namesakes apart."""
    if cell_len(text) <= width:
        return text
    number = text[-1] if text[-1].isdecimal() else ""
    line = Text(text)
    line.truncate(max(width - cell_len(number), 1), overflow="ellipsis")
    return line.plain + number


def wrap(text: str, width: int) -> list[str]:
    return [line.plain.rstrip() for line in Text(text).wrap(_CONSOLE, max(width, 2))]


class Canvas:
    def __init__(self, width: int, height: int, ground: Style) -> None:
        self.width = width
        self.height = height
        self.rows: list[list[Cell]] = [[(" ", ground)] * width for _ in range(height)]

    def put(self, x: int, y: int, character: str, style: Style) -> None:
        """Set one cell. A style with no background keeps the one that was there."""
        if not (0 <= x < self.width and 0 <= y < self.height):
            return
        row = self.rows[y]
        if character and x and not row[x][0]:
            row[x - 1] = (" ", row[x - 1][1])
        if x + 1 < self.width and not row[x + 1][0]:
            row[x + 1] = (" ", row[x + 1][1])
        row[x] = (character, style if style.bgcolor else row[x][1].background_style + style)

    def write(self, x: int, y: int, text: str, style: Style) -> int:
        """Write on one line, and return the column after the text."""
        last = None
        for character in text:
            size = cell_len(character)
            if size and 0 <= x <= self.width - size and 0 <= y < self.height:
                self.put(x, y, character, style)
                if size == 2:
                    self.put(x + 1, y, "", style)
                last = x
            elif not size and last is not None:
                base, base_style = self.rows[y][last]
                # An accent joins its letter. A joiner or selector that would change the cell's width is left out.
                if character != "\u200d" and cell_len(base + character) == cell_len(base):
                    self.rows[y][last] = (base + character, base_style)
            x += size
        return x

    def spans(self, x: int, y: int, spans: Sequence[Span]) -> None:
        for text, style in spans:
            x = self.write(x, y, text, style)

    def centre(self, middle: int, y: int, text: str, style: Style) -> None:
        self.write(middle - cell_len(text) // 2, y, text, style)

    def fill(self, region: Region, style: Style) -> None:
        for y in region.line_range:
            self.write(region.x, y, " " * region.width, style)

    def frame(self, region: Region, style: Style) -> None:
        x, y, width, height = region
        self.write(x, y, "╭" + "─" * (width - 2) + "╮", style)
        for inner in range(y + 1, y + height - 1):
            self.put(x, inner, "│", style)
            self.put(x + width - 1, inner, "│", style)
        self.write(x, y + height - 1, "╰" + "─" * (width - 2) + "╯", style)

    def paste(self, x: int, y: int, drawing: Drawing) -> None:
        for down, row in enumerate(drawing):
            for across, (character, style) in enumerate(row):
                self.put(x + across, y + down, character, style)

    def strips(self) -> list[Strip]:
        return [
            Strip([Segment("".join(cell[0] for cell in run), style) for style, run in groupby(row, lambda c: c[1])])
            for row in self.rows
        ]
