"""What the court cards' people are made of: their colours, heads, hats and hands. They all look to the right."""

from typing import NamedTuple

from scripts.draw_deck.neapolitan import inks as c
from scripts.draw_deck.pen import at, cord, disc, edged, line, shade, shape, wash
from scripts.draw_deck.suits import SIGN


class Dress(NamedTuple):
    coat: str
    sleeves: str
    cloak: str
    hose: str
    hair: str


def head(hair: str, *, long_hair: bool = False, moustache: bool = False, beard: bool = False) -> str:
    """Centred on the origin, 36 tall without its neck."""
    locks = (
        "M8-16C-16-24-21-4-19 6Q-26 12-21 18Q-25 28-14 28Q-6 30-4 20L12 20Q22 20 18 10Q21-6 8-16Z"
        if long_hair
        else "M8-16C-14-24-20-8-18 2Q-23 8-18 12Q-17 20-8 16L12 8Q19 6 16-2Q18-12 8-16Z"
    )
    parts = [
        shape(locks, hair),
        line("M-15 2Q-18 8-13 12" + ("M-16 16Q-18 23-11 24" if long_hair else ""), c.INK, 0.7),
        shape("M-7 8L-8 25Q0 31 7 25L6 10Z", c.SKIN),
        shade("M-7 12Q-1 21 6 20V14Z"),
        shape("M-11-10C-13 0-11 9-5 14Q2 19 7 16C12 12 13 4 13-2Q13-8 12-12Q0-20-11-10Z", c.SKIN),
        wash("M-8 6a4 3 0 1 0 8 0a4 3 0 1 0-8 0", c.BLUSH, 0.55),
        wash("M-5.5-2Q-2-5 1.5-2Q-2 .5-5.5-2ZM6.5-2Q9-5 12-2Q9 .5 6.5-2Z", c.WHITE),
        disc(-1, -2.1, 1.7, c.INK, 0),
        disc(9.7, -2.1, 1.6, c.INK, 0),
        line("M-5.5-2Q-2-5 1.5-2.5M6.8-2.5Q9-5 12-2.5", c.INK, 1),
        line("M-6-6Q-2-8.5 2-6.5M11.5-7Q8-8.5 5.5-6Q5 0 8 5Q6.5 7 4 6.3", c.INK, 0.8),
        wash("M.5 10Q3 9 5 9.7Q6.5 9 8.3 9.8Q5 14.5 .5 10Z", c.RED),
        shape("M-13 4C-17-16-2-21 8-18Q16-15 14-7Q10-10 6-13Q0-8-7-8Q-7 0-13 4Z", hair),
    ]
    if beard:
        parts.append(
            shape("M-12 1Q-14 14-7 21Q-5 28 1 28Q4 35 8 28Q14 24 13 15Q15 10 13 5Q11 14 5 14Q-6 15-12 1Z", hair)
        )
        parts.append(line("M-5 16Q-4 21-1 23M4 18Q3 23 5 27M9 17V22", c.INK, 0.6))
    if moustache or beard:
        parts.append(
            edged(
                0.6, shape("M5.5 7.5Q0 6-2 9Q-4 11-7 9Q-4 14 2 11L5.5 9.5Q11 13 15 8Q12 9.5 10 8Q8 6.5 5.5 7.5Z", hair)
            )
        )
    return edged(1.1, *parts)


def plume(fill: str) -> str:
    """It rises from the origin and droops to the left."""
    outline = "M0 0C2-18-14-28-30-21Q-40-15-38-4Q-34-10-31-10L-29-6Q-26-11-22-11L-20-6Q-16-9-13-8L-11-3Q-6-4-4 2Z"
    return edged(1.1, shape(outline, fill), line("M-2-2C-6-16-20-21-32-15", c.INK, 0.7))


def hat(suit: str, dress: Dress) -> str:
    """Each suit's household has its own. It sits on a head at the origin."""
    cap = (
        at(-4, -20, plume(c.WHITE), scale=0.85)
        + shape("M-15-9C-30-14-20-28 0-29C18-30 28-20 15-12Z", dress.cloak)
        + cord("M-14-9Q0-17 14-12", c.YELLOW, 3, 1)
    )
    brimmed = (
        at(-6, -19, plume(dress.cloak), scale=0.9)
        + shape("M-13-13L-11-29Q0-34 10-30L14-15Z", dress.coat)
        + cord("M-12-18Q0-23 13-19", c.YELLOW, 2.6, 0.9)
        + shape("M-27-6Q-4-24 26-17Q22-9 12-12Q-2-14-14-6Q-22-2-27-6Z", dress.coat)
    )
    helmet = (
        at(2, -27, plume(c.RED))
        + shape("M-10-24Q0-39 11-25Z", c.YELLOW)
        + shape("M-16-8C-18-32 14-34 15-12Z", c.BLUE_LIGHT)
        + wash("M4-26Q14-23 14-12H7Q8-20 4-26Z", c.BLUE)
        + shape("M-24-8Q-18-8-15-11Q0-17 14-15Q20-15 25-20Q23-9 12-10Q-2-12-12-5Q-20-1-24-8Z", c.YELLOW)
    )
    hunting_cap = (
        at(-8, -17, plume(c.RED), scale=0.8)
        + shape("M-16-10Q-16-26-5-35Q10-28 17-14Z", c.GREEN)
        + shape("M-17-4Q-22-12-20-21Q0-15 29-16Q20-9 10-11Q-4-12-17-4Z", c.YELLOW)
    )
    return edged(1.2, {"o": cap, "c": brimmed, "e": helmet, "b": hunting_cap}[suit])


def fist(x: float, y: float, turn: float = 0) -> str:
    fingers = shape("M-7-3Q-5-7 1-6.5Q7-6 6.5 0Q7 6 1 6.5Q-7 7-7-3Z", c.SKIN) + line("M0-3H6M0 0H6.5M0 3H6", c.INK, 0.7)
    return at(x, y, edged(1.1, fingers), turn=turn)


def held(suit: str, x: float, y: float, scale: float = 1, lean: float = 5) -> str:
    """The suit's sign, in a hand at (x, y). Only a sword or a club leans."""
    palm = edged(1.1, shape("M-8 4Q-12-2-12-8Q-8-9-6-3Q2-1 10-6Q14-6 11-2Q6 5-2 7Z", c.SKIN))
    sign = {
        "o": at(1, -34, SIGN, scale=0.66) + palm,
        "c": at(1, -44, SIGN, scale=0.82) + palm,
        "e": at(0, 0, at(0, -50, SIGN, scale=0.7), fist(0, 0), turn=lean),
        "b": at(0, 0, at(0, -48, SIGN, scale=0.7), fist(0, 0), turn=lean),
    }[suit]
    return at(x, y, sign, scale=scale)


def ground() -> str:
    earth = shape("M16 288Q22 274 52 275Q84 270 112 274Q146 272 154 286Q130 296 86 294Q40 298 16 288Z", c.YELLOW_LIGHT)
    grass = shape(
        "M20 287L15 274L23 281L24 268L28 280L34 272L33 288ZM138 289L136 279L141 284L144 274L146 284L152 279L149 289Z",
        c.GREEN,
    )
    return edged(0.9, earth, line("M44 290H62M92 291H120M70 287H80", c.YELLOW_DARK, 1.2), grass)
