"""The four Aces, each a picture of its own."""

from scripts.draw_deck.neapolitan import inks as c
from scripts.draw_deck.neapolitan.ornaments import bay, crown, oak_leaf, tassel
from scripts.draw_deck.pen import at, cord, disc, edged, leaf, line, mirrored, oval, shade, shape, wash
from scripts.draw_deck.suits import SIGN


def _feather(x: float, y: float, turn: float, length: float, fill: str) -> str:
    """It hangs from (x, y)."""
    outline = f"M-4 0Q-11 {length * 0.75:g} 0 {length:g}Q11 {length * 0.75:g} 4 0Z"
    return at(x, y, shape(outline, fill), line(f"M0 0V{length * 0.8:g}", c.INK, 0.7), turn=turn)


def _eagle() -> str:
    """Two-headed, with the coin on its breast."""
    quills = [
        (44, 0, -6, 64),
        (52, -8, -13, 68),
        (58, -18, -19, 66),
        (63, -30, -25, 58),
        (67, -42, -33, 44),
        (69, -54, -46, 30),
        (70, -62, -75, 22),
    ]
    wing = (
        "".join(_feather(x, y, turn, length, c.GREEN) for x, y, turn, length in quills)
        + "".join(_feather(x - 3, y - 3, turn, length * 0.6, c.RED) for x, y, turn, length in quills)
        + shape(
            "M28-22C48-26 54-42 54-56C55-70 70-74 82-70C74-66 74-60 73-52Q76-42 69-38Q72-26 63-24"
            "Q66-12 56-11Q56 2 44 4Z",
            c.WOOD_DARK,
        )
        + line("M46-24Q60-36 61-54Q62-64 70-66", c.WOOD_LIGHT, 1.4)
    )
    head = "".join(
        [
            cord("M42-90Q52-84 56-76Q58-72 63-74", c.RED, 1.6, 0.8),
            shape("M38-93Q46-91 52-85Q44-82 36-87Z", c.YELLOW),
            shape("M38-104C54-107 64-99 59-86Q57-93 50-94L36-92Z", c.YELLOW),
            shape(
                "M0-30V-56C14-64 8-76 10-86L3-86L9-94L2-97L12-101L8-107L20-106Q34-110 43-103Q37-96 39-86"
                "C26-86 24-78 30-66L36-64L33-58L40-52L36-48L42-38L36-30Z",
                c.WOOD_DARK,
            ),
            wash("M38-87C25-86 23-78 29-66Q35-52 35-30H26Q28-52 21-66C16-80 22-90 38-87Z", c.WOOD),
            line("M13-78q4 6 8 0M12-66q4 6 8 0q4 6 8 0M4-54q4 6 8 0q4 6 8 0q4 6 8 0", c.WOOD_LIGHT, 1.1),
            edged(0.8, shape("M25-102L37-99Q29-91 25-102Z", c.YELLOW)),
            disc(31, -98.6, 1.9, c.INK, 0),
            line("M23-103L38-99.5", c.INK, 1.8),
        ]
    )
    leg = "".join(
        [
            cord("M36 74L48 92M48 92L63 92Q67 94 66 98M48 92L57 103V108M48 92L43 104L39 106", c.YELLOW, 3.6, 1.2),
            shape("M14 46L38 36Q50 56 45 80L40 75L37 83L32 76L25 79Q16 66 14 46Z", c.WOOD_DARK),
            line("M26 58q4 6 8 0q4 6 8 0", c.WOOD_LIGHT, 1.1),
        ]
    )
    tail = mirrored(_feather(4, 62, -24, 58, c.GREEN), _feather(2, 64, -12, 66, c.RED)) + _feather(
        0, 64, 0, 74, c.GREEN
    )
    tail += mirrored(_feather(3, 54, -18, 34, c.WOOD_DARK)) + _feather(0, 54, 0, 40, c.YELLOW)
    return tail + mirrored(wing, leg, head) + at(0, 8, SIGN, scale=1.06) + at(0, -114, crown(), scale=0.95)


def _urn() -> str:
    handle = cord("M46 22C84 10 90-46 68-50C54-52 50-36 60-33C67-31 70-39 65-41", c.YELLOW, 5.5, 1.4)
    flutes = mirrored(
        shape("M10 44Q17 36 24 42Q20 60 6 70Q11 58 10 44ZM31 39Q38 29 44 33Q38 54 16 68Q30 54 31 39Z", c.YELLOW)
    )
    ribs = mirrored(shape("M4-90Q16-70 14-50H27Q26-72 4-90Z", c.YELLOW))
    beads = "".join(disc(x, -33 - x * x / 640, 2.2, c.YELLOW_LIGHT, 0) for x in range(-40, 41, 10))
    return edged(
        1.6,
        mirrored(handle),
        shape("M-9 68Q-5 102-34 114H34Q5 102 9 68Z", c.YELLOW),
        wash("M3 72Q2 102 16 113H30Q5 102 8 72Z", c.YELLOW_DARK),
        shape("M-34 112H34Q40 114 40 121H-40Q-40 114-34 112Z", c.RED),
        shape("M-46 120H46V131H-46Z", c.GREEN),
        line("M-40 125.5H40", c.YELLOW, 1.6),
        oval(0, 84, 16, 6, c.RED),
        shape("M-46-34C-72 10-50 56 0 72C50 56 72 10 46-34Z", c.RED),
        edged(1.1, flutes, shape("M-5 46Q0 38 5 46Q5 58 0 70Q-5 58-5 46Z", c.YELLOW)),
        shade("M38-30H47C70 12 48 54 8 69C44 46 56 8 38-30Z"),
        oval(0, 72, 13, 4, c.GREEN),
        shape("M-47-44H47L49-30Q0-20-49-30Z", c.GREEN),
        beads,
        shape("M-48-48C-48-78-16-76-8-96H8C16-76 48-78 48-48Z", c.RED),
        edged(1.1, ribs),
        shade("M10-90C22-75 46-76 47-49H37Q36-70 10-90Z"),
        shape("M-53-51Q0-45 53-51A4.5 4.5 0 0 1 53-42Q0-34-53-42A4.5 4.5 0 0 1-53-51Z", c.YELLOW),
        mirrored(leaf(0, -98, 62, 0.95, c.GREEN)),
        oval(0, -96, 12, 4, c.YELLOW),
        shape("M0-134C14-120 14-102 0-100C-14-102-14-120 0-134Z", c.YELLOW),
        line("M-7-120L8-107M-9-112L3-101M7-120L-8-107M9-112L-3-101M-4-127L9-115M4-127L-9-115", c.INK, 0.7),
        disc(0, 8, 30, c.YELLOW),
        at(0, 8, bay(), scale=0.84),
    )


def _great_sword() -> str:
    """Through a crown, with its belt hanging from the guard."""
    belt = cord("M30 72C78 60 76 10 52 0C30-8 30-36 50-42C66-46 70-30 68-14", c.RED, 6.5, 1.3)
    stitches = line("M30 72C78 60 76 10 52 0C30-8 30-36 50-42C66-46 70-30 68-14", c.YELLOW, 1.2)
    etching = [line(f"M0 {y}Q9 {y - 2} 10 {y - 10}Q2 {y - 8} 0 {y}", c.BLUE_DARK, 1) for y in (-18, -4, 10, 24)]
    broad = f'<g transform="scale(1.75 1.38)">{SIGN}</g>'
    return mirrored(belt, stitches, tassel(68, -14)) + broad + mirrored(*etching) + at(0, -44, crown(), scale=1.4)


def _great_club() -> str:
    leaves = [
        oak_leaf(24, -56, 48, 1.35),
        oak_leaf(-14, 14, -78, 1.3),
        oak_leaf(12, 44, 66, 1.45, c.GREEN_LIGHT),
        oak_leaf(8, 84, 58, 1.2),
        oak_leaf(-8, 92, -84, 1.25, c.GREEN_LIGHT),
    ]
    return at(0, 2, *leaves, f'<g transform="scale(1.6 1.34)">{SIGN}</g>', turn=5)


def ace(suit: str) -> str:
    return at(100, 155, {"o": _eagle, "c": _urn, "e": _great_sword, "b": _great_club}[suit]())
