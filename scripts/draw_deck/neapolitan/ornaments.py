"""The small things that decorate several cards."""

from scripts.draw_deck.neapolitan import inks as c
from scripts.draw_deck.pen import at, cord, disc, edged, leaf, line, mirrored, shape, wash


def oak_leaf(x: float, y: float, turn: float, scale: float = 1, fill: str = c.GREEN) -> str:
    """40 long, from its stalk."""
    outline = (
        "M0-3Q-10-6-8-13L-5-13Q-15-18-11-25L-6-23Q-12-32-5-33Q-4-41 0-42Q4-41 5-33Q12-32 6-23L11-25"
        "Q15-18 5-13L8-13Q10-6 0-3Z"
    )
    veins = line("M0 3V-34M-6-19L0-13L6-19M-4-28L0-23L4-28", c.INK, 0.9)
    return at(x, y, edged(1.4, shape(outline, fill), veins), turn=turn, scale=scale)


def flower(x: float, y: float, scale: float = 1) -> str:
    petals = "M0-4A4 4 0 1 1 4-1A4 4 0 1 1 2.4 3.3A4 4 0 1 1-2.4 3.3A4 4 0 1 1-4-1A4 4 0 1 1 0-4Z"
    return at(x, y, edged(1, shape(petals, c.RED), disc(0, 0, 3, c.YELLOW)), scale=scale)


def sprig() -> str:
    """A flower between leaves, 70 across."""
    stem = line("M0 0Q14 5 26-1", c.INK, 1)
    return mirrored(
        stem, leaf(9, 2, 48, 0.6, c.GREEN_LIGHT), leaf(10, 3, 122, 0.55, c.GREEN), leaf(22, 1, 82, 0.7, c.GREEN)
    ) + flower(0, 0)


def tassel(x: float, y: float, fill: str = c.YELLOW) -> str:
    skirt = shape("M-3 3Q-4 12-7 18Q0 21 7 18Q4 12 3 3Z", fill) + line("M-1.5 9L-2.5 19M1.5 9L2.5 19", c.INK, 0.7)
    return at(x, y, edged(1.1, skirt, disc(0, 1, 4, fill)))


def knot(fill: str = c.RED) -> str:
    """A cord tied in a bow, with tassels."""
    loop = cord("M0 0C10-18 30-18 28-6C26 4 10 2 0 0C8 10 18 14 15 30", fill, 3.4, 1.1)
    return mirrored(loop, tassel(15, 30)) + disc(0, 0, 5, fill)


def crown() -> str:
    """An open crown of rays, 46 across, with its band on the origin."""
    return edged(
        1.1,
        shape("M-14-4C-17-22 17-22 14-4Z", c.RED),
        shape("M-15 0L-22-21L-12-9L-9-25L-3.5-10L0-28L3.5-10L9-25L12-9L22-21L15 0Z", c.YELLOW),
        mirrored(disc(22, -22, 2.2, c.YELLOW), disc(9, -26, 2.2, c.YELLOW)),
        disc(0, -29, 2.4, c.YELLOW),
        shape("M-17-5Q0-8 17-5L15 2Q0-1-15 2Z", c.YELLOW_DARK),
        mirrored(disc(9, -2.6, 1.7, c.GREEN, 0.6)),
        disc(0, -3.4, 2.1, c.RED, 0.6),
    )


def bay() -> str:
    """Vesuvius across the water, in a circle 60 across."""
    return edged(
        0.8,
        disc(0, 0, 30, c.BLUE_LIGHT, 0),
        shape("M2-9C-3-13 0-17 3-17C2-23 9-25 12-22C18-23 20-16 15-15C12-11 6-14 4-9Z", c.WHITE),
        shape("M-29 8Q-19 3-13-5L-7-1L0-10H6Q14 3 29 8V9H-29Z", c.GREEN),
        wash("M3-9.5H6Q14 3 28 8H12Q6 2 3-9.5Z", c.GREEN_DARK),
        shape("M-29 8H29A30 30 0 0 1-29 8Z", c.BLUE),
        line("M6 14q2.5-2 5 0t5 0t5 0M-2 24q2.5-2 5 0t5 0", c.WHITE, 1),
        shape("M-10 3Q-2 10-2 16H-10ZM-12 6L-18 16H-12Z", c.WHITE),
        shape("M-20 18H0L-4 22H-16Z", c.RED),
        disc(0, 0, 30, "none", 1.1),
    )
