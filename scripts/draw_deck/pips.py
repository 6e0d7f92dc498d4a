"""The Ace to the Seven, in the arrangements of a Spanish deck."""

from scripts.draw_deck import pen as p
from scripts.draw_deck.layout import Layout, grid, opposed
from scripts.draw_deck.pen import at, cord, disc, edged, leaf, line, mirrored, shade, shape
from scripts.draw_deck.suits import SIGN, club

COINS: dict[str, Layout] = {
    "2": (1.04, grid((0,), (-62, 62))),
    "3": (0.84, [(32, -86), (0, 0), (-32, 86)]),
    "4": (0.76, grid((-41, 41), (-58, 58))),
    "5": (0.7, [*grid((-43, 43), (-66, 66)), (0, 0)]),
    "6": (0.65, grid((-39, 39), (-72, 0, 72))),
    "7": (0.58, [*grid((-45, 45), (-74, 15, 76)), (0, -29)]),
}
CUPS: dict[str, Layout] = {
    "2": (1.14, grid((0,), (-66, 63))),
    "3": (0.98, [(0, -66), (-41, 48), (41, 48)]),
    "4": (0.92, grid((-41, 41), (-54, 53))),
    "5": (0.73, [*grid((-50, 50), (-63, 63)), (0, 0)]),
    "6": (0.68, grid((-35, 35), (-76, -1, 74))),
    "7": (0.66, [*grid((-30, 30), (-79, 77)), *grid((-55, 0, 55), (-1,))]),
}
LONG: dict[str, Layout] = {
    "2": (1.14, [(-32, 8), (32, -8, 180)]),
    "3": (1.14, [(-3, 6, -29), (3, 6, 29), (0, -4)]),
    "4": (0.63, opposed((-31, 31), 67)),
    "5": (0.58, [*opposed((-42, 42), 62), (0, 0)]),
    "6": (0.58, opposed((-42, 0, 42), 62)),
    "7": (0.53, [*opposed((-42, 0, 42), 72), (0, 0, 90)]),
}


def pips(rank: str, suit: str) -> str:
    if rank == "A":
        return at(100, 155, ACES[suit])
    scale, places = {"o": COINS, "c": CUPS}.get(suit, LONG)[rank]
    signs = [SIGN] * len(places)
    if rank + suit == "3e":
        scale, places = 1.02, [(-47, 2, 180), (47, -2, 180), (0, 0)]
    if rank + suit == "3b":
        signs[2] = club(p.RED, p.RED_DARK, p.RED_LIGHT)
    drawn = [at(x, y, sign, scale=scale, turn=sum(turn)) for (x, y, *turn), sign in zip(places, signs, strict=True)]
    return at(100, 155, *drawn, at(0, 14, _bow()) if rank + suit == "3b" else "")


def _bow(colour: str = p.GOLD, lining: str = p.GOLD_DARK) -> str:
    tail = shape("M4 2C20 8 30 26 52 24L45 33L53 41C26 42 16 18 2 9Z", colour)
    loop = shape("M4-2C18-22 44-22 42-6C40 8 18 6 4 4Z", colour) + shape(
        "M10 0C20-9 32-12 33-6C32-1 20 1 10 0Z", lining
    )
    return mirrored(tail, loop) + disc(0, 2, 7.5, colour)


def _laurel() -> str:
    """A wreath's right half, rising from the origin."""
    places = [(18, -5, 68), (34, -16, 50), (47, -32, 32), (55, -51, 16), (58, -71, 2)]
    leaves = [leaf(x, y, turn + 30, 0.82) + leaf(x, y, turn - 34, 0.82, p.GREEN_LIGHT) for x, y, turn in places]
    berries = [disc(x, y, 2.8, p.RED, 1) for x, y, _ in places]
    return "".join([cord("M-8 4C36-6 60-40 58-84", p.GREEN_DARK, 1, 0.8), *leaves, leaf(58, -84, -6, 0.85), *berries])


def _ace_of_coins() -> str:
    crown = (
        shape("M-30 0C-46-24-24-36 0-30C24-36 46-24 30 0Z", p.RED)
        + mirrored(cord("M29-2C44-26 20-38 0-29M13-2Q20-24 3-30", p.GOLD, 3.4, 1.1))
        + shape("M-31-2L-33-15L-22-7L-15-18L-8-7L0-20L8-7L15-18L22-7L33-15L31-2Z", p.GOLD)
        + shape("M-32-3Q0-7 32-3L30 7Q0 3-30 7Z", p.GOLD)
        + mirrored(disc(20, 0.8, 2.4, p.GREEN, 0.9))
        + disc(0, 0, 2.8, p.RED, 0.9)
        + cord("M0-38V-48M-4-44H4", p.GOLD, 2, 1.1)
        + disc(0, -35, 4.4, p.BLUE)
    )
    return "".join(
        [
            at(0, 100, mirrored(_laurel())),
            at(0, 0, SIGN, scale=1.36),
            at(0, -78, crown, scale=1.1),
            at(0, 100, _bow(p.RED, p.RED_DARK), scale=0.68),
        ]
    )


def _ace_of_cups() -> str:
    handle = cord("M46-32C80-58 88-6 56 8C42 14 40 30 52 32C60 32 61 22 55 21", p.GOLD, 5.5, 1.8)
    lid = edged(
        2.6,
        shape("M-52-52C-46-78-16-76-8-94H8C16-76 46-78 52-52Q0-38-52-52Z", p.RED),
        shade("M6-92C14-74 44-78 51-52L30-48C30-70 10-72 6-92Z"),
        mirrored(line("M3-90C6-72 16-70 18-48M6-88C14-72 34-72 37-50", p.GOLD_LIGHT, 1.8)),
        shape("M-59-56Q0-42 59-56Q63-50 58-45Q0-29-58-45Q-63-50-59-56Z", p.GOLD),
        mirrored(disc(22, -44, 2.8, p.GREEN, 1), disc(43, -47, 2.8, p.RED, 1)),
        disc(0, -43, 3, p.RED, 1),
        p.oval(0, -95, 13, 4.5, p.GREEN),
        shape("M0-124C12-112 10-100 0-99C-10-100-12-112 0-124Z", p.GOLD),
    )
    sprig = leaf(34, 96, 62, 1.2) + leaf(30, 92, 28, 1.1, p.GREEN_LIGHT)
    return at(0, 6, mirrored(handle, sprig), at(0, 22, SIGN, scale=1.62), lid)


def _ace_of_swords() -> str:
    behind = cord("M-30-62C-44-76 10-82 30-92M-34-8C-50-26 48-30 32-48", p.RED_DARK, 8)
    before = cord("M-30-62C-18-54 24-58 32-48M-34-8C-24 2 36-4 34 14C33 24 44 26 50 22", p.RED, 8)
    return at(0, 62, mirrored(_laurel()), scale=1.05) + behind + at(0, 0, SIGN, scale=1.32) + before


def _ace_of_clubs() -> str:
    def sprig(x: float, y: float, turn: float) -> str:
        leaves = leaf(0, -14, -48, 1.05) + leaf(0, -14, 48, 1.05) + leaf(0, -22, 0, 1.15, p.GREEN_LIGHT)
        return at(x, y, cord("M0 12V-22", p.GREEN_DARK, 1.4, 0.8), leaves, disc(0, -15, 3.6, p.RED, 1), turn=turn)

    stout = f'<g transform="scale(1.5 1.3)">{SIGN}</g>'
    return at(0, 0, sprig(32, -52, 52), sprig(-24, -18, -66), sprig(18, 48, 68), sprig(-14, 76, -62), stout, turn=7)


ACES = {"o": _ace_of_coins(), "c": _ace_of_cups(), "e": _ace_of_swords(), "b": _ace_of_clubs()}
