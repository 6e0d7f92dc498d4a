"""Cards as character cells: faces, backs and one-line tags, in colour or in line alone."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from rich.style import Style
from textual.geometry import Region

from briscola_client.terminal.art import INKS, Sprite, picture
from briscola_client.terminal.canvas import Canvas, Cell, Drawing
from briscola_client.terminal.palette import INK, PAPER, WINE
from briscola_client.text import howto
from briscola_client.text.language import _, get_language
from briscola_node.rules.cards import POINTS


class CardSize(NamedTuple):
    width: int
    height: int


# For a hand of eight: a small card without its margins.
NARROW = CardSize(7, 8)
SMALL = CardSize(11, 8)
LARGE = CardSize(19, 14)

SIGNS = {"o": "●", "c": "Ψ", "e": "†", "b": "♣"}

_INDEXES = {
    "es": {rank.code: rank.printed for rank in howto.RANKS},
    "it": {"K": "R", "Q": "C", "J": "F"},
}
_LETTERING = {"o": "#8a5400", "c": INKS["r"], "e": INKS["b"], "b": INKS["d"]}
_BACK_INKS = {"W": WINE, "L": "#c8504a"}
# With no colour these inks are left blank, so that faces and ornaments still show.
_PALE = ".fsL"
_LINE = Style()


def index(rank: str) -> str:
    """What the corner of a card says, as players of the current language know it."""
    return _INDEXES.get(get_language(), {}).get(rank, rank)


def tag(card: str) -> tuple[str, Style]:
    """A card in four columns."""
    return f"{index(card[0]):>2}{SIGNS[card[1]]} ", Style(color=_LETTERING[card[1]], bgcolor=PAPER, bold=True)


def face(card: str, size: CardSize, *, colour: bool) -> Drawing:
    return _face(card, size, colour, index(card[0]), _(howto.SUITS[card[1]]))


@cache
def _face(card: str, size: CardSize, colour: bool, corner: str, suit_name: str) -> Drawing:
    suit = card[1]
    canvas = _blank(size.width, size.height, colour)
    pale = _PALE + ("y" if suit == "o" and card[0] not in "JQK" else "")  # A coin is a ring, not a blot.
    cells = _cells(picture(card, large=size == LARGE), colour, pale)
    margin = 0 if size == NARROW and colour else 1
    cut = (len(cells[0]) - size.width) // 2 + margin
    canvas.paste(margin, 1, [row[cut : len(row) - cut] for row in cells])
    lettering = Style(color=_LETTERING[suit], bold=True)
    canvas.write(margin, 0, corner + SIGNS[suit], Style(color=INK, bold=True))
    canvas.write(margin + len(corner), 0, SIGNS[suit], lettering)
    if POINTS[card] and (colour or size != NARROW):
        worth = f"+{POINTS[card]}"
        canvas.write(size.width - margin - len(worth), 0, worth, Style(color="#6c645a"))
    canvas.centre(size.width // 2, size.height - 1, suit_name, lettering)
    return canvas.rows


@cache
def back(width: int, height: int, *, colour: bool) -> Drawing:
    canvas = _blank(width, height, colour)
    if not colour:
        for y in range(1, height - 1):
            canvas.write(1, y, "░" * (width - 2), _LINE)
        return canvas.rows
    lattice = (
        "".join("L" if (x + y) % 4 == 0 or (x - y) % 4 == 0 else "W" for x in range(width - 2))
        for y in range(2 * height - 2)
    )
    margin = "." * (width - 2)
    canvas.paste(1, 0, _cells((margin, *lattice, margin), colour, _PALE))
    return canvas.rows


def _blank(width: int, height: int, colour: bool) -> Canvas:
    canvas = Canvas(width, height, Style(color=INK, bgcolor=PAPER) if colour else _LINE)
    if not colour:
        canvas.frame(Region(0, 0, width, height), _LINE)
    return canvas


def _cells(sprite: Sprite, colour: bool, pale: str) -> Drawing:
    return [
        [_cell(upper, lower, colour, pale) for upper, lower in zip(sprite[y], sprite[y + 1], strict=True)]
        for y in range(0, len(sprite), 2)
    ]


def _cell(upper: str, lower: str, colour: bool, pale: str) -> Cell:
    if not colour:
        return " ▄▀█"[2 * (upper not in pale) + (lower not in pale)], _LINE
    inks = {".": PAPER, **INKS, **_BACK_INKS}
    # Whole cells are background, which no font leaves gaps in.
    return (" " if upper == lower else "▄"), Style(color=inks[lower], bgcolor=inks[upper])
