"""The four Neapolitan suit signs, each upright and centred on the origin."""

from scripts.draw_deck.neapolitan import inks as c
from scripts.draw_deck.neapolitan.curves import star
from scripts.draw_deck.neapolitan.ornaments import oak_leaf
from scripts.draw_deck.pen import around, at, disc, edged, line, mirrored, oval, shade, shape, wash


def coin() -> str:
    """A sun with a face, 100 across."""
    flame = shape("M-5-20C-9-29 1-30-1-40C7-33 1-28 5-20Z", c.RED)
    eye = line("M3-7.5Q8-11 13-6.5", c.INK, 1.3) + oval(7.6, -3, 2.2, 2.5, c.INK) + disc(11.5, 5, 3.6, c.BLUSH, 0)
    return edged(
        1.1,
        disc(0, 0, 49, c.YELLOW, 2.4),
        wash("M34-34A48 48 0 1 1-34 34A52 52 0 0 0 34-34Z", c.YELLOW_DARK),
        disc(0, 0, 42, c.YELLOW_LIGHT, 1.5),
        shape(star(8, 19, 41), c.YELLOW_DARK),
        around(8, flame, start=22.5),
        disc(0, 0, 21, c.YELLOW, 1.6),
        mirrored(eye),
        line("M-1.5-3L-3 4Q0 6 3 4M-6.5 10Q0 15.5 6.5 10", c.INK, 1.4),
    )


def cup() -> str:
    """With its lid on, 100 tall and 70 across."""
    return edged(
        1.8,
        shape("M-5 20Q-3 36-19 43H19Q3 36 5 20Z", c.YELLOW),
        wash("M1 24Q2 38 8 42H16Q3 36 4 24Z", c.YELLOW_DARK),
        shape("M-19 42H19Q24 44 24 50H-24Q-24 44-19 42Z", c.GREEN),
        oval(0, 28, 9, 3.8, c.RED),
        shape("M-29-12C-40 6-22 23 0 23S40 6 29-12Z", c.RED),
        edged(
            1.1,
            mirrored(shape("M11 2Q16-4 21 1Q20 14 7 22Q12 12 11 2Z", c.YELLOW)),
            shape("M-5 3Q0-4 5 3Q5 14 0 23Q-5 14-5 3Z", c.YELLOW),
        ),
        shade("M25-8H30C36 6 24 20 10 22Q29 10 25-8Z"),
        shape("M-29-19C-28-33-10-33-5-41H5C10-33 28-33 29-19Z", c.RED),
        edged(1.1, shape("M-2-40Q-10-30-9-19H9Q10-30 2-40Z", c.YELLOW)),
        shade("M6-38C14-31 27-32 28-19H20Q18-29 6-38Z"),
        shape("M-30-15H30V-6Q0-2-30-6Z", c.GREEN),
        line("M-24-9.5Q0-6.5 24-9.5", c.YELLOW_LIGHT, 2.6).replace("/>", ' stroke-dasharray="0 6.860"/>'),
        shape("M-32-20Q0-18 32-20A3 3 0 0 1 32-14Q0-11-32-14A3 3 0 0 1-32-20Z", c.YELLOW),
        disc(0, -45, 5.4, c.YELLOW),
    )


def sword(edge: float = 2) -> str:
    """200 tall, point up, and 56 across the guard. The grip is at y = 72."""
    quillon = shape("M0 48H17Q22 48 25 44Q32 52 25 60Q22 56 17 56H0", c.YELLOW)
    return edged(
        edge,
        shape("M0-102L8-80L13 48H-13L-8-80Z", c.BLUE_LIGHT),
        wash("M0-99L7-80L12 47H0Z", c.BLUE),
        line("M0-97V30", c.INK, 1.1),
        shape("M-5 58Q-9 72-4 86H4Q9 72 5 58Z", c.GREEN),
        line("M-6 66H6M-6 72H6M-5 78H5", c.INK, 1.1),
        shape("M-14 48C-20 26 20 26 14 48Z", c.RED),
        line("M-3 47L-9 36M0 47V33M3 47L9 36", c.YELLOW, 1.6),
        mirrored(quillon),
        shape("M0 44L8 52L0 62L-8 52Z", c.YELLOW_DARK),
        shape("M-4 85H4Q13 92 0 101Q-13 92-4 85Z", c.YELLOW),
    )


def club(edge: float = 2, bark: str = c.WOOD, *, leafy: bool = True) -> str:
    """A lopped oak bough, 200 tall, heavy end up. The grip is at y = 72."""

    def stump(x: float, y: float, turn: float, scale: float) -> str:
        cut = edged(0.8 * edge, oval(0, -9, 6.5, 3.6, c.YELLOW_LIGHT))
        return at(x, y, shape("M-9 1Q-6-2-6.5-9H6.5Q6-2 9 1", bark), cut, turn=turn, scale=scale)

    leaves = oak_leaf(8, 22, 32, 1.15) + oak_leaf(-9, 0, -32, 1.1, c.GREEN_LIGHT) + oak_leaf(-5, 62, -34, 0.9)
    return edged(
        edge,
        leaves if leafy else "",
        shape(
            "M-7 96Q-4 80-7 66Q-11 58-8 48Q-7 34-11 24Q-16 16-12 6Q-10-10-14-24Q-20-34-17-46Q-16-56-21-66"
            "Q-28-78-19-87Q-17-99-4-98Q6-104 14-95Q26-92 23-78Q27-68 20-58Q15-48 17-36Q19-26 13-16"
            "Q10-2 12 10Q14 20 9 30Q6 44 9 56Q10 62 7 70Q5 82 8 96Z",
            bark,
        ),
        shade(
            "M14-94Q25-91 22-78Q26-68 19-58Q14-48 16-36Q18-26 12-16Q9-2 11 10Q13 20 8 30Q5 44 8 56L7 95H2"
            "Q0 50 4 18Q1-6 7-28Q4-48 12-66Q16-80 14-94Z"
        ),
        wash(
            "M-14-82Q-12-92-4-91Q-11-80-9-68Q-7-52-10-40Q-10-58-14-68Q-17-76-14-82ZM-8-20Q-2 0-5 20Q-7 0-8-20Z",
            c.YELLOW_LIGHT,
            0.65,
        ),
        line("M-2-62Q-4-50 0-40M3-8Q0 4 2 14M-2 30Q0 42-1 54M0 70V86M-4-36Q-1-28-3-20", c.INK, 1),
        stump(-16, -50, -58, 1),
        stump(13, -24, 58, 0.95),
        stump(-10, 20, -62, 0.7),
        line("M1-90Q-3-80 2-70M10-86Q13-76 8-64Q5-56 8-48", c.INK, 1),
        edged(1.4, shape("M-7 84Q0 87 7.5 84L8 92Q0 95-7 92Z", c.RED), oval(0.5, 96, 7.5, 3.2, c.YELLOW_LIGHT)),
    )


SIGNS = {"o": coin(), "c": cup(), "e": sword(), "b": club()}
# For the Ace, the Two and the Three, where the long signs are drawn so large that their edges would be heavy.
FINE_EDGE = 1.3
LARGE_SIGNS = SIGNS | {"e": sword(FINE_EDGE), "b": club(FINE_EDGE)}
