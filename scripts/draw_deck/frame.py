"""What goes round a card's picture: the paper, the broken frame and the corner indices. And the back."""

from scripts.draw_deck import pen as p
from scripts.draw_deck.pen import around, at, disc, line, shape

# The pinta: the frame's breaks tell the suit from the card's top edge alone.
BREAKS = {"o": 0, "c": 1, "e": 2, "b": 3}
INDICES = {"A": "1", "J": "10", "Q": "11", "K": "12"}
INDEX_INKS = {"o": "#8a5200", "c": p.RED_DARK, "e": p.BLUE_DARK, "b": p.GREEN_DARK}
# Drawn, not typeset, so that they are the same on every phone. Each is 24 tall, with its width.
DIGITS = {
    "0": (15, "M7.5 0C-2.5 0-2.5 24 7.5 24S17.5 0 7.5 0Z"),
    "1": (10, "M0 4.5L5.5 0V24M0.5 24H10"),
    "2": (15, "M1 5.5C2-2 14.5-2 14 6.5C13.5 13 3 16 0.5 24H15"),
    "3": (15, "M1 3.5C5-2.5 14-0.5 13.5 5.5Q13 11 6.5 11C18 11 17 24 7.5 24Q2.5 24 0.5 20"),
    "4": (16, "M12 24V0L0 17H16.5"),
    "5": (15, "M13.5 0H3L1.5 11C9 6 15 11 14.5 17C14 25 4 26 0.5 20.5"),
    "6": (15, "M13 1.5C4-3 0.5 6 0.5 15C0.5 27 15 27 15 16.5C15 8 3 7 0.7 15"),
    "7": (15, "M0 3V0H15Q7 11 5.5 24"),
}


def svg(*parts: str, defs: str = "", ink: str = p.INK, paper: str = p.PAPER, rim: str = "#cdbf9f") -> str:
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 310">'
        f'<g stroke="{ink}" stroke-width="1.4" stroke-linecap="round" stroke-linejoin="round">'
        f'<defs>{defs}</defs><rect x=".5" y=".5" width="199" height="309" rx="13" fill="{paper}" '
        f'stroke="{rim}" stroke-width="1"/>{"".join(parts)}</g></svg>\n'
    )


def frame(rank: str, suit: str) -> str:
    gaps = [10 + 180 * (step + 1) / (BREAKS[suit] + 1) for step in range(BREAKS[suit])]
    top = "".join(f"H{gap - 7:g}M{gap + 7:g} 10" for gap in gaps)
    half = line(f"M10 155V10{top}H190V155", INDEX_INKS[suit], 1.8)
    x = 19.0
    for digit in INDICES.get(rank, rank):
        width, course = DIGITS[digit]
        half += at(x, 20, line(course, INDEX_INKS[suit], 4.3))
        x += width + 6
    return half + at(200, 310, half, turn=180)


def back() -> str:
    tile = (
        '<pattern id="tile" x="86" y="141" width="28" height="28" patternUnits="userSpaceOnUse">'
        + line("M0 14L14 0L28 14L14 28Z", "#c9573c", 1)
        + at(14, 14, around(4, p.wash("M0 0Q-4-4 0-9Q4-4 0 0Z", "#e9b24a")))
        + "".join(disc(x, y, 2.4, "#c9573c", 0) for x in (0, 28) for y in (0, 28))
        + "</pattern>"
    )
    square = shape("M-39-39H39V39H-39Z", p.GOLD)
    star = at(
        100,
        155,
        at(0, 0, square, turn=45),
        square,
        disc(0, 0, 36, p.BLUE_DARK),
        around(16, disc(0, -31.5, 1.4, p.GOLD_LIGHT, 0)),
        around(8, shape("M0 0Q-9-14 0-25Q9-14 0 0Z", p.RED), start=22.5),
        around(8, shape("M0 0Q-8-15 0-28Q8-15 0 0Z", p.PAPER)),
        disc(0, 0, 7, p.GOLD),
    )
    return svg(
        '<rect x="9" y="9" width="182" height="292" rx="7" fill="#8f1a1c" stroke="none"/>',
        f'<rect x="17" y="17" width="166" height="276" rx="3" fill="url(#tile)" stroke="{p.GOLD}" stroke-width="2"/>',
        star,
        defs=tile,
    )
