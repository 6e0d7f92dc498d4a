"""Columns and progress bars made of block characters."""

from __future__ import annotations

import math

from rich.style import Style
from textual.geometry import Region

from briscola_client.terminal.canvas import Canvas
from briscola_client.terminal.palette import FAINT

GAIN = Style(color="#7ed492")
LOSS = Style(color="#ff8a7a", bold=True)
_EIGHTHS = " ▁▂▃▄▅▆▇█"


def paint_column(canvas: Canvas, place: Region, share: float, style: Style, lost: float = 0) -> None:
    """Fill a share of the place from its foot. What was `lost` is shaded above that, so it shows with no colour too."""
    eighths = max(1, round(8 * place.height * share))
    lost_rows = math.ceil(place.height * (share + lost)) if lost else 0
    for row in range(place.height):
        filled, y = min(8, eighths - 8 * row), place.bottom - 1 - row
        if row < lost_rows and (filled <= 4 or row == lost_rows - 1):
            canvas.write(place.x, y, "▒" * place.width, LOSS)
        elif filled > 0:
            canvas.write(place.x, y, _EIGHTHS[filled] * place.width, style)


def paint_scale(canvas: Canvas, plot: Region, top: str) -> None:
    """An axis just left of the plot, from 0 up to `top`."""
    for y in plot.line_range:
        canvas.write(plot.x - 1, y, "│", FAINT)
    canvas.write(plot.x - 1 - len(top), plot.y, top, FAINT)
    canvas.write(plot.x - 2, plot.bottom - 1, "0", FAINT)


def progress_bar(share: float, width: int = 24) -> str:
    done = round(width * share)
    return f"{'█' * done}{'░' * (width - done)} {round(100 * share)}%"
