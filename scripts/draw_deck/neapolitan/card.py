"""What every Neapolitan card has: the white paper and the corner indices. And the back."""

from scripts.draw_deck import frame
from scripts.draw_deck.neapolitan import inks as c
from scripts.draw_deck.neapolitan.curves import star
from scripts.draw_deck.neapolitan.ornaments import bay
from scripts.draw_deck.pen import around, at, disc, edged, line, shape, wash

# Printed Neapolitan cards have no indices. These are the numbers that their players call them by.
INDICES = {"A": "1", "J": "8", "Q": "9", "K": "10"}
INDEX_INKS = {"o": "#8a5200", "c": c.RED_DARK, "e": c.BLUE_DARK, "b": c.GREEN_DARK}
DIGITS = frame.DIGITS | {
    "8": (15, "M7.5 11C-1 9 0 0 7.5 0S16 9 7.5 11C-2.5 13-1.5 24 7.5 24S17.5 13 7.5 11Z"),
    "9": (15, "M2 22.5C11 27 14.5 18 14.5 9C14.5-3 0-3 0 7.5C0 16 12 17 14.3 9"),
}


def svg(*parts: str, defs: str = "") -> str:
    return frame.svg(*parts, defs=defs, ink=c.INK, paper=c.WHITE, rim="#c9c9c4")


def indices(rank: str, suit: str) -> str:
    """Both stand upright, as the pictures do: upside down, a 6 and a 9 would read as each other."""
    number, digits, x = INDICES.get(rank, rank), "", 0.0
    for digit in number:
        width, course = DIGITS[digit]
        digits += at(x, 0, line(course, INDEX_INKS[suit], 4.4))
        x += width + 6
    return at(12, 12, digits, scale=0.9) + at(188 - 0.9 * (x - 6), 276, digits, scale=0.9)


def back() -> str:
    """Majolica tiles, round a view of the bay."""
    petal = wash("M0-3Q-6-8 0-15Q6-8 0-3Z", c.WHITE)
    corner = wash(star(4, 3.2, 8), c.YELLOW)
    tile = (
        '<pattern id="tile" x="83" y="138" width="34" height="34" patternUnits="userSpaceOnUse">'
        + at(17, 17, around(4, petal), wash(star(4, 2, 8), c.BLUE), disc(0, 0, 2.4, c.YELLOW, 0))
        + "".join(
            at(x, y, corner) + at(x, y, line("M-12 0A12 12 0 1 0-12-.1Z", c.BLUE, 2)) for x in (0, 34) for y in (0, 34)
        )
        + "</pattern>"
    )
    medallion = edged(1.2, shape(star(16, 50, 63), c.YELLOW), disc(0, 0, 47, c.WHITE), at(0, 0, bay(), scale=1.4))
    return svg(
        f'<rect x="9" y="9" width="182" height="292" rx="7" fill="{c.BLUE_DARK}" stroke="none"/>',
        f'<rect x="15" y="19" width="170" height="272" rx="2" fill="url(#tile)" stroke="{c.WHITE}" stroke-width="2"/>',
        at(100, 155, medallion),
        defs=tile,
    )
