"""The Two to the Seven, in the arrangements of a Neapolitan deck."""

from scripts.draw_deck.layout import Layout, grid, opposed
from scripts.draw_deck.neapolitan import inks as c
from scripts.draw_deck.neapolitan.ornaments import knot, oak_leaf, sprig
from scripts.draw_deck.neapolitan.suits import FINE_EDGE, club
from scripts.draw_deck.pen import at, disc, edged, flipped, line, mirrored, shape, wash
from scripts.draw_deck.suits import SIGN

COINS: dict[str, Layout] = {
    "2": (1.08, grid((0,), (-72, 72))),
    "3": (0.88, grid((0,), (-94, 0, 94))),
    "4": (0.8, grid((-45, 45), (-74, 74))),
    "5": (0.76, [*grid((-47, 47), (-74, 74)), (0, 0)]),
    "6": (0.72, grid((-42, 42), (-78, 0, 78))),
    "7": (0.62, [*grid((-50, 50), (-82, 16, 83)), (0, -33)]),
}
CUPS: dict[str, Layout] = {
    "2": (1.16, grid((0,), (-78, 78))),
    "3": (1.08, [(0, -72), (-45, 56), (45, 56)]),
    "4": (1.0, grid((-44, 44), (-66, 62))),
    "5": (0.84, [*grid((-52, 52), (-72, 70)), (0, 0)]),
    "6": (0.8, grid((-37, 37), (-88, 0, 88))),
    "7": (0.76, [*grid((-33, 33), (-90, 90)), *grid((-60, 0, 60), (0,))]),
}
SWORDS: dict[str, Layout] = {
    "2": (1.3, [(-13, 0, 22), (13, 0, -22)]),
    "3": (1.24, [(0, -14, 180), (-3, 10, 32), (3, 10, -32)]),
    "4": (0.68, opposed((-38, 38), 73)),
    "5": (0.67, [*opposed((-44, 44), 72), (0, 0)]),
    "6": (0.66, opposed((-44, 0, 44), 71)),
    "7": (0.6, [*opposed((-44, 0, 44), 80), (0, 0, 90)]),
}
CLUBS: dict[str, Layout] = SWORDS | {
    "2": (1.26, [(-4, 0, -23), (4, 0, 23)]),
    "3": (1.24, [(-2, 4, -30), (2, 4, 30), (0, -10)]),
}
LAYOUTS = {"o": COINS, "c": CUPS, "e": SWORDS, "b": CLUBS}


def _mask() -> str:
    """The whiskered face that holds the Three of clubs together."""
    ear = shape("M20-22Q30-38 42-38Q44-18 30-6Z", c.SKIN) + wash("M28-20Q32-30 38-32Q38-22 31-14Z", c.RED)
    mane = shape("M0-36Q10-46 16-34Q28-36 28-22L34-6Q44 2 35 9Q42 22 29 24Q30 38 16 36Q10 50 0 52", c.GREEN)
    eye = (
        disc(18, 6, 6, c.BLUSH, 0)
        + shape("M5-7Q12-16 22-9Q15-1 5-7Z", c.WHITE)
        + disc(13, -8, 3.4, c.INK, 0)
        + shape("M3-12Q10-26 26-17Q12-20 3-12Z", c.INK)
    )
    whisker = shape("M0 8C12 2 20 16 34 12C42 10 44 2 40-3C54 2 52 22 34 24C20 25 8 20 0 15Z", c.INK)
    return "".join(
        [
            mirrored(oak_leaf(24, -2, 72, 1.15, c.GREEN_LIGHT), oak_leaf(22, 22, 112, 1.15, c.GREEN_LIGHT), mane, ear),
            shape("M0-31C20-31 29-18 28 0C28 20 14 38 0 38S-28 20-28 0C-29-18-20-31 0-31Z", c.SKIN),
            line("M-9-25Q0-28 9-25M-5-21Q0-23 5-21", c.INK, 0.8),
            shape("M-13 18H13Q11 32 0 32T-13 18Z", c.RED),
            edged(0.8, shape("M-9 18H9L8 24Q0 26-8 24Z", c.WHITE), line("M-3 18V25M3 18V25", c.INK, 0.7)),
            edged(1, mirrored(eye, whisker, line("M7 11Q18 19 32 19", c.WHITE, 0.7))),
            shape("M-3-10Q-3-1-8 3Q-9 9-4 9Q0 12 4 9Q9 9 8 3Q3-1 3-10", c.SKIN),
        ]
    )


# What a card has besides its signs.
ORNAMENTS = {
    "2o": at(0, 0, sprig(), scale=1.5),
    "4o": at(0, 0, sprig(), scale=1.6),
    "2c": at(0, 0, sprig(), scale=1.3),
    "2e": at(0, -32, knot()),
    "3e": at(0, 5, knot()),
    "4e": at(0, 0, sprig(), scale=1.1, turn=90),
    "2b": at(0, 10, knot(), scale=1.15),
    "3b": at(0, 10, _mask(), scale=1.02),
    "4b": at(0, 0, sprig(), scale=1.1, turn=90),
}


def pips(rank: str, suit: str) -> str:
    scale, places = LAYOUTS[suit][rank]
    signs = [SIGN] * len(places)
    if rank + suit == "2b":
        signs[0] = flipped(SIGN)
    if rank + suit == "3b":
        # The mask brings its own leaves.
        bare = club(FINE_EDGE, leafy=False)
        signs = [flipped(bare), bare, club(FINE_EDGE, c.RED, leafy=False)]
    drawn = [at(x, y, sign, scale=scale, turn=sum(turn)) for (x, y, *turn), sign in zip(places, signs, strict=True)]
    return at(100, 155, *drawn, ORNAMENTS.get(rank + suit, ""))
