"""The Fante, a youth in a short tunic, and the Re, a king and in a cloak that reaches the ground."""

from scripts.draw_deck.neapolitan import inks as c
from scripts.draw_deck.neapolitan.curves import Joint, limb, star
from scripts.draw_deck.neapolitan.ornaments import crown, tassel
from scripts.draw_deck.neapolitan.people import Dress, fist, ground, hat, head, held
from scripts.draw_deck.pen import at, cord, disc, edged, flipped, line, mirrored, shade, shape, wash

FANTI = {
    "o": Dress(c.GREEN, c.YELLOW, c.RED, c.RED, c.WOOD_DARK),
    "c": Dress(c.RED, c.WHITE, c.GREEN, c.YELLOW, c.WOOD_LIGHT),
    "e": Dress(c.BLUE, c.RED, c.YELLOW, c.RED, c.WOOD),
    "b": Dress(c.YELLOW, c.GREEN, c.BLUE, c.GREEN, c.SEPIA),
}
KINGS = {
    "o": Dress(c.YELLOW, c.BLUE, c.RED, c.BLUE, c.WOOD),
    "c": Dress(c.RED, c.YELLOW, c.GREEN, c.YELLOW, "#eeeae2"),
    "e": Dress(c.BLUE_LIGHT, c.RED, c.BLUE_DARK, c.RED, c.SEPIA),
    "b": Dress(c.GREEN, c.YELLOW, c.RED, c.YELLOW, "#c5c3c0"),
}

ERMINE = "#f3ecda"

STRAIGHT_LEG: list[Joint] = [
    (-11, 176, 12),
    (-11, 200, 9.8),
    (-10, 221, 6.6),
    (-12, 239, 8),
    (-11, 258, 5),
    (-11, 275, 3.8),
]
EASY_LEG: list[Joint] = [(11, 176, 12), (17, 199, 9.8), (21, 220, 6.6), (20, 238, 7.8), (22, 257, 5), (25, 273, 3.8)]
CROSSED_LEG: list[Joint] = [
    (12, 176, 12),
    (12, 199, 9.8),
    (8, 220, 6.8),
    (-5, 236, 7.6),
    (-17, 253, 5),
    (-28, 267, 3.8),
]


def _shoe(fill: str) -> str:
    """From an ankle at the origin, with its toe to the right."""
    return shape("M-4.5-2Q0 2 4.5-2Q9 5 19 8Q21 12 14 12Q4 11-5 10Q-7 5-4.5-2Z", fill) + disc(
        5, 2.5, 2.2, c.YELLOW, 0.8
    )


def _legs(hose: str, shoes: str, *, crossed: bool = False) -> str:
    if crossed:
        straight = limb(hose, *STRAIGHT_LEG) + at(-11, 274, _shoe(shoes))
        return at(5, 0, straight) + limb(hose, *CROSSED_LEG) + at(-28, 266, _shoe(shoes), turn=52)
    feet = at(-11, 274, flipped(_shoe(shoes))) + at(25, 272, _shoe(shoes), turn=6)
    garters = cord("M-16 229Q-10 231-4 229M14 228Q20 230 27 228", c.WHITE, 2.2, 0.8)
    return limb(hose, *STRAIGHT_LEG) + limb(hose, *EASY_LEG) + garters + feet


def _puff(dress: Dress) -> str:
    """The top of the sleeve on the right."""
    slashes = line("M21 96Q28 102 27 113M27 95Q35 101 33 110", dress.sleeves, 2.2)
    return shape("M15 92C28 86 40 96 38 109Q34 118 22 116Z", dress.coat) + slashes


def _bearing_arm(sleeve: str, suit: str) -> tuple[str, str]:
    """The arm that bears the sign, and the hand with the sign in it. A coin or a cup is held higher."""
    if suit in "oc":
        arm = limb(sleeve, (27, 103, 8), (38, 120, 7), (47, 128, 6.5), (56, 122, 5.6), (63, 110, 4.2))
        return arm + cord("M58 108L68 113", c.WHITE, 3, 1), held(suit, 67, 103)
    arm = limb(sleeve, (27, 103, 8), (35, 124, 7), (41, 138, 6.5), (51, 142, 5.6), (62, 141, 4.4))
    return arm + cord("M60 136L61 146", c.WHITE, 3, 1), held(suit, 68, 140)


def _arm_on_hip(sleeve: str) -> str:
    arm = limb(sleeve, (-27, 103, 8), (-39, 118, 7), (-45, 129, 6.2), (-38, 138, 5.4), (-26, 144, 4.2))
    hand = shape("M-26 140Q-18 139-12 145Q-11 151-18 151Q-24 151-28 147Z", c.SKIN) + line(
        "M-19 144L-13 148M-21 147L-17 150", c.INK, 0.6
    )
    return arm + edged(1.1, hand) + cord("M-26 139L-30 148", c.WHITE, 3, 1)


def fante(suit: str) -> str:
    dress = FANTI[suit]
    arm, sign = _bearing_arm(dress.sleeves, suit)
    trim = c.RED if dress.coat == c.YELLOW else c.YELLOW
    face = head(dress.hair, long_hair=suit != "e") + hat(suit, dress)
    figure = [
        shape("M-20 92C-44 104-56 146-62 186Q-52 182-46 192Q-36 186-28 196L20 170V94Z", dress.cloak),
        shade("M-26 112Q-40 150-46 192Q-36 186-28 196L0 170Z"),
        line("M-49 150Q-53 168-54 184", c.INK, 0.8),
        _legs(dress.hose, c.SEPIA, crossed=suit in "cb"),
        arm,
        shape(
            "M-15 138C-26 150-30 170-33 186Q-22 194-11 191Q0 197 12 191Q24 193 35 184C30 168 26 150 15 138Z", dress.coat
        ),
        shade("M-8 144L-12 191L-4 193ZM7 144L12 191L19 191ZM14 140Q28 156 35 184L28 188Q24 160 14 140Z"),
        line("M-8 146L-12 190M7 146L12 190M-14 148Q-21 166-23 188", c.INK, 0.8),
        cord("M-32 184Q-22 192-11 189Q0 195 12 189Q24 191 34 182", trim, 4, 1),
        shape("M-20 92Q0 85 20 92C24 110 17 126 15 141Q0 147-15 141C-17 126-24 110-20 92Z", dress.coat),
        shade("M14 91L20 92C24 110 17 126 15 141L9 143Q17 114 14 91Z"),
        shape("M-10 90Q-6 118 2 140Q10 118 12 90Z", c.WHITE if suit in "oc" else trim),
        line("M-6 106L8 112L-3 119L6 125L0 131M9 106L-5 112L7 119L-2 125L4 131", c.INK, 0.8),
        cord("M-15 140Q1 147 15 140", trim, 4.6, 1),
        cord("M5 145Q3 154 6 162", trim, 2, 0.9),
        at(6, 162, tassel(0, 0, trim), scale=0.7),
        _arm_on_hip(dress.sleeves),
        mirrored(_puff(dress)),
        at(1, 64, flipped(face) if suit == "b" else face, scale=1.06, turn=-4),
        edged(1, shape("M-9 86Q1 94 9 86L16 91Q16 97 10 96Q7 102 1 98Q-5 102-8 96Q-16 97-16 91Z", c.WHITE)),
        sign,
    ]
    return ground() + at(84, 0, *figure)


def _ermine(*places: tuple[float, float]) -> str:
    return wash("".join(f"M{x:g} {y:g}l2 6-2-1-2 1Z" for x, y in places), c.INK)


def king(suit: str) -> str:
    dress = KINGS[suit]
    arm, sign = _bearing_arm(dress.sleeves, suit)
    trim = c.RED if dress.coat == c.YELLOW else c.YELLOW
    skirt = c.BLUE if suit == "e" else dress.coat
    face = head(dress.hair, long_hair=True, beard=True) + at(-1, -11, crown(), scale=1.02)
    straps = "".join(
        at(x, 141 - abs(x) / 7, shape("M-4 0V20Q0 26 4 20V0Z", trim), turn=-x) for x in (-16, 16, -8, 8, 0)
    )
    sceptre = (
        cord("M-47 196L-57 96", c.YELLOW, 3, 1.1)
        + at(
            -58,
            88,
            edged(
                1.1,
                mirrored(shape("M0 6Q10 4 10-5Q4-6 0 2", c.YELLOW)),
                shape("M0 6Q-7-4 0-14Q7-4 0 6Z", c.YELLOW),
                disc(0, 8, 3.2, c.RED),
            ),
            turn=-6,
        )
        + limb(dress.sleeves, (-27, 103, 8), (-32, 124, 7.4), (-35, 139, 6.8), (-41, 147, 5.6), (-48, 151, 4.6))
        + fist(-51, 152, 174)
    )
    boot = shape("M-8-32Q-5-14-5 0Q-7 5-5 10Q4 11 14 12Q21 12 19 8Q9 5 5-2Q5-16 8-32Z", dress.cloak) + shape(
        "M-10-37Q0-34 10-37L8-27L4-29L0-24L-4-29L-8-27Z", c.YELLOW
    )
    figure = [
        shape("M-24 92C-48 104-54 180-66 270Q-56 279-44 276H46Q56 277 64 266C54 190 48 108 24 92Z", dress.cloak),
        line("M-48 200Q-52 240-56 272M50 190Q54 236 56 270", c.INK, 0.8),
        shape("M-24 110Q-34 200-46 277Q-30 274-20 278Q0 274 18 278Q34 274 48 277Q36 200 24 110Z", ERMINE),
        wash("M-34 190H36L40 220Q0 226-38 220Z", c.INK, 0.12),
        _ermine((-30, 224), (-36, 252), (-26, 246), (4, 226), (6, 252), (36, 232), (39, 254)),
        limb(dress.hose, *STRAIGHT_LEG),
        limb(dress.hose, *EASY_LEG),
        at(-11, 275, flipped(boot)),
        at(24, 274, boot, turn=-4),
        arm,
        shape("M-18 138C-28 156-31 184-33 206Q0 218 35 204C32 182 28 156 18 138Z", skirt),
        shade("M-9 160L-14 210L-6 211ZM8 160L12 211L20 209ZM20 146Q32 176 35 204L28 207Q26 170 20 146Z"),
        shape("M-32 196Q0 208 34 194L35 205Q0 219-33 207Z", trim),
        line("M-30 202l5 5 5-3 5 5 5-3 5 4 5-4 5 4 5-5 5 3 5-6 5 3 5-6", c.INK, 0.8),
        edged(1.1, straps),
        shape("M-22 92Q0 85 22 92C26 110 20 126 19 141Q0 149-19 141C-20 126-26 110-22 92Z", dress.coat),
        shade("M15 91L22 92C26 110 20 126 19 141L11 144Q18 114 15 91Z"),
        cord("M-19 140Q0 148 19 140", dress.cloak, 5, 1),
        disc(0, 144, 4.4, c.YELLOW, 1),
        sceptre if suit in "oc" else _arm_on_hip(dress.sleeves),
        shape(
            "M-10 85C-26 86-39 94-40 111Q-32 119-23 115Q-12 122 0 113Q12 122 23 115Q32 119 40 111C39 94 26 86 10 85Z",
            c.WHITE,
        ),
        mirrored(_ermine((32, 104), (24, 94), (21, 106))),
        cord("M-14 92Q-14 116 0 122Q14 116 14 92", c.YELLOW, 2, 0.8),
        at(0, 127, edged(0.9, shape(star(8, 4.4, 8.5), trim), disc(0, 0, 2.6, c.WHITE))),
        at(0, 66, flipped(face) if suit in "ce" else face, scale=1.1),
        sign,
    ]
    return ground() + at(84, 0, *figure)
