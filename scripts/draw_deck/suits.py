"""The four suit signs, each upright and centred on the origin."""

from scripts.draw_deck import pen as p
from scripts.draw_deck.pen import around, at, disc, edged, line, mirrored, oval, shade, shape, wash


def coin() -> str:
    """100 across."""
    return edged(
        1.3,
        disc(0, 0, 49, p.GOLD, 2.4),
        wash("M33-35A48 48 0 1 1-35 33A52 52 0 0 0 33-35Z", p.GOLD_DARK),
        line("M-41-17A44.5 44.5 0 0 1-8-43.5", p.GOLD_LIGHT, 4),
        disc(0, 0, 40, p.GOLD_DARK),
        around(24, disc(0, -36, 2.3, p.GOLD_LIGHT, 0)),
        disc(0, 0, 32, p.GOLD_LIGHT),
        around(8, shape("M-5-12Q-7-21 0-29Q7-21 5-12Z", p.RED), start=22.5),
        around(8, shape("M-6-11L0-31L6-11Z", p.GOLD), wash("M0-29L5.3-11H0Z", p.GOLD_DARK)),
        disc(0, 0, 13, p.GOLD),
        around(6, disc(0, -6.5, 3.6, p.GOLD_LIGHT, 0.8)),
        disc(0, 0, 3.8, p.RED, 1),
    )


def cup() -> str:
    """100 tall and 72 across."""
    return edged(
        2,
        shape("M-5 10C-3 22-4 30-10 35C-15 39-23 40-25 44H25C23 40 15 39 10 35C4 30 3 22 5 10Z", p.GOLD),
        wash("M1 12C1 28 3 38 12 43H23C18 40 12 38 8 35C3 30 2 22 4 12Z", p.GOLD_DARK),
        shape("M-25 43Q0 47 25 43Q29 46 27 49Q0 54-27 49Q-29 46-25 43Z", p.RED),
        oval(0, 21, 10, 5, p.GREEN),
        line("M-6 20Q-3 18.5 0 18.5", p.GREEN_LIGHT, 1.6),
        shape("M-34-42C-29-33-30-24-29-17C-28 2-14 13 0 13S28 2 29-17C30-24 29-33 34-42Z", p.RED),
        wash("M20-38C19-20 20-2 4 12C17 10 27 0 28-17C29-24 28-33 32-40Z", p.RED_DARK),
        line("M-23-31Q-21.5-25-22-19", p.RED_LIGHT, 3.4),
        shape("M-28-11Q0-1 28-11C25 4 13 13 0 13S-25 4-28-11Z", p.GOLD),
        shade("M17-7L27-10C24 3 14 11 4 12Q14 5 17-7Z"),
        mirrored(line("M5-5Q5 5 2 12M14-6Q13 5 6 12M22-8Q19 3 11 10", p.INK, 1)),
        edged(
            1.2,
            shape("M-29.5-15Q0-5 29.5-15L28.5-9Q0 1-28.5-9Z", p.GREEN),
            shape("M0-30L5.5-22L0-14L-5.5-22Z", p.GOLD_LIGHT),
            mirrored(disc(12, -23, 2.4, p.GOLD_LIGHT, 1)),
        ),
        oval(0, -42, 35.5, 8.5, p.GOLD),
        edged(1.2, oval(0, -42.5, 29, 4.6, p.RED_DARK)),
    )


def sword() -> str:
    """200 tall, point up, and 60 across the guard. The grip is at y = 72."""
    return edged(
        2.1,
        shape("M0-100Q11-84 13-66L10 48H-10L-13-66Q-11-84 0-100Z", p.BLUE_LIGHT),
        wash("M0-98Q10-83 12-66L9 48H0Z", p.BLUE),
        line("M0-96V46", p.BLUE_DARK, 1.4),
        line("M-7.5-66L-6 10", p.WHITE, 2.2),
        shape("M-5.5 54Q-8.5 70-5 86H5Q8.5 70 5.5 54Z", p.RED),
        line("M-6 65L6 61M-6 72L6 68M-5.5 79L6 75", p.GOLD_LIGHT, 1.6),
        mirrored(shape("M0 45C12 47 19 46 23 37L29 41C26 54 14 57 0 56", p.GOLD), disc(26, 38, 5, p.GOLD)),
        shape("M0 33Q4 42 10 46Q11 55 0 61Q-11 55-10 46Q-4 42 0 33Z", p.GOLD),
        disc(0, 49, 3.8, p.RED, 1.2),
        disc(0, 91, 8, p.GOLD),
        disc(-2, 89, 2.6, p.GOLD_LIGHT, 0),
    )


def club(bark: str = p.GREEN, dark: str = p.GREEN_DARK, light: str = p.GREEN_LIGHT) -> str:
    """200 tall, heavy end up, and 56 across the knots. The grip is at y = 72."""

    def knot(x: float, y: float, turn: float, scale: float) -> str:
        stump = shape("M-9 9Q-5 2-6-7H6Q5 2 9 9", bark) + edged(1.6, oval(0, -7, 6, 3.2, p.GOLD))
        return at(x, y, stump, turn=turn, scale=scale)

    return edged(
        2.1,
        p.leaf(9, 26, 42, 1.15, p.GREEN_LIGHT),
        p.leaf(-11, -4, -38, 1.15, p.GREEN_LIGHT),
        knot(-20, -52, -58, 1.1),
        knot(17, -26, 60, 1),
        knot(-10, 38, -62, 0.75),
        shape(
            "M-7 95C-5 78-9 62-9 46C-9 28-14 16-13 0C-13-18-20-32-19-48C-19-60-25-70-22-82C-19-95-8-100 2-99"
            "C15-99 24-90 23-76C22-64 18-58 18-44C18-28 13-18 13-2C13 16 8 28 9 46C9 62 5 78 8 95Z",
            bark,
        ),
        wash(
            "M8-97C17-95 23-88 22-76C21-64 17-58 17-44C17-28 12-18 12-2C12 16 7 28 8 46C8 62 4 78 7 94H2"
            "C0 70 3 60 2 44C2 24 6 14 5-4C5-22 10-32 9-48C9-64 18-80 8-97Z",
            dark,
        ),
        line("M-8-90Q-17-84-14-70M-12-58Q-12-40-8-26M-6 4Q-5 16-3.5 26", light, 3.6),
        edged(1.4, oval(2, -68, 5, 7, p.GOLD), oval(0, -12, 3.4, 5, p.GOLD)),
        line("M2-71V-65M-2-50Q0-42-1-34M-1 44V58", p.INK, 1.2),
        shape("M-8 66Q0 69 7.5 66L7 74Q0 77-7.5 74Z", p.RED if bark == p.GREEN else p.GOLD),
        oval(0.5, 95, 8.5, 4, p.GOLD),
    )


SIGNS = {"o": coin(), "c": cup(), "e": sword(), "b": club()}
# How each sign is called on, once its card has defined it.
SIGN = '<use href="#sign"/>'


def mark(suit: str, sign: str, ink: str) -> str:
    """A sign alone, as a square SVG file. The long signs lean, to fill it."""
    view, turn = ("-52 -52 104 104", 0) if suit in "oc" else ("-80 -80 160 160", 40)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view}">'
        f'<g stroke="{ink}" stroke-linejoin="round" transform="rotate({turn})">{sign}</g></svg>\n'
    )
