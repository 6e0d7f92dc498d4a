"""Round portraits, 100 across: one for each built-in bot, and one for each signal between partners.

Each is drawn about its own middle, with x = 0 down the nose. They are shown as small as 26 pixels, so the features
are large.
"""

from scripts.draw_deck.pen import (
    BLUE,
    BLUE_LIGHT,
    GOLD,
    GOLD_LIGHT,
    GREEN,
    GREEN_LIGHT,
    INK,
    RED,
    RED_DARK,
    RED_LIGHT,
    SKIN,
    WHITE,
    at,
    cord,
    disc,
    flipped,
    line,
    mirrored,
    oval,
    shape,
    wash,
)

BROWN, GINGER, BLOND, GREY = "#5b3620", "#d9772b", "#e9c25a", "#d8d5cf"

HEAD = mirrored(oval(32, 3, 5, 7, SKIN)) + oval(0, 0, 32, 35, SKIN)
NOSE = line("M1 2Q6 11-1 12", INK, 2.2)
HAIR = shape("M-32-4C-40-46 40-46 32-4C29-14 27-21 18-27C6-22-12-24-21-26C-28-20-29-12-32-4Z", BROWN)
# Of the eye and the brow on the picture's right. `mirrored` makes a pair.
EYE = oval(14, -4, 8, 7, WHITE) + disc(13, -4, 3, INK)
SHUT_EYE = line("M6-4Q14 3 23-4", INK, 3.6)
BROW = line("M6-15Q14-19 23-14", INK, 3.2)
CHEEK = wash("M15 11a6 4 0 1 0 12 0a6 4 0 1 0-12 0", RED_LIGHT, 0.55)
LIPS = line("M-10 22Q0 25 10 22", RED_DARK, 3.4)
SMILE = line("M-12 19Q0 29 12 19", RED_DARK, 3.4)


def portrait(ground: str, *parts: str) -> str:
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-50 -50 100 100">'
        '<clipPath id="round"><circle r="50"/></clipPath>'
        f'<g clip-path="url(#round)"><circle r="50" fill="{ground}"/>'
        f'<g stroke="{INK}" stroke-width="2" stroke-linecap="round" stroke-linejoin="round">{"".join(parts)}</g>'
        "</g></svg>\n"
    )


def shoulders(colour: str) -> str:
    return shape("M-44 56C-40 34-18 32 0 32C18 32 40 34 44 56Z", colour)


def curls(colour: str) -> str:
    rim = ((-30, -10), (-27, -23), (-16, -32), (0, -35), (16, -32), (27, -23), (30, -10))
    return "".join(disc(x, y, 9.5, colour) for x, y in rim)


def mans_hair(style: int, colour: str) -> tuple[str, str]:
    """What lies behind the head, and what in front of it."""
    spikes = "M-33-2C-44-30-22-40-10-38L-6-47L1-39L10-46L12-37C30-38 42-24 33-2L27-20L16-18L8-25L-4-19L-13-25L-26-18Z"
    return "", (shape(spikes, colour), HAIR.replace(BROWN, colour), curls(colour))[style]


def womans_hair(style: int, colour: str) -> tuple[str, str]:
    parted = shape("M-33 2C-42-46 42-46 33 2C30-14 12-18 0-28C-12-18-30-14-33 2Z", colour)
    fringe = shape("M-34 4C-42-48 42-48 34 4L28-17H-28Z", colour)
    bun, bunches = disc(0, -37, 12, colour), mirrored(oval(39, 10, 8, 15, colour))
    loose = shape("M-34-14C-48 10-44 34-36 42H36C44 34 48 10 34-14Z", colour)
    return ((bun, parted), (loose, fringe), (bunches, parted))[style]


def child(number: int) -> tuple[str, str]:
    colour = (GINGER, BROWN, INK, BLOND)[(number + number // 6) % 4]
    behind, hair = (womans_hair if number % 2 else mans_hair)((number // 2 + 2 * (number % 2)) % 3, colour)
    freckles = mirrored(*(disc(x, y, 0.9, BROWN, 0) for x, y in ((18, 9), (23, 11), (20, 14))))
    grin = shape("M-15 17Q0 20 15 17Q12 31 0 31Q-12 31-15 17Z", RED_DARK) + shape("M-6 19H6V24H-6Z", WHITE)
    return behind, hair + mirrored(EYE, CHEEK) + (grin + freckles if number % 3 == 0 else SMILE)


def adult(number: int) -> tuple[str, str]:
    colour, style = (INK, BROWN, GINGER, INK, BLOND, BROWN, GINGER)[number % 7], number // 2 % 3
    if number % 2:
        behind, hair = mans_hair((style + 1) % 3, colour)
        whiskers = (moustache(colour), beard(colour), "")[(style + number // 6) % 3]
        return behind, hair + mirrored(EYE, BROW) + whiskers + at(0, 3, LIPS)
    behind, hair = womans_hair(style, colour)
    lips = shape("M-12 20Q-4 17 0 19Q4 17 12 20Q0 32-12 20Z", RED)
    flower = disc(24, -28, 7, RED) + disc(24, -28, 2, GOLD) if number < 6 else ""
    return behind, hair + mirrored(EYE, line("M6-6Q14-14 25-7", INK, 3), CHEEK, disc(33, 15, 4.5, GOLD)) + lips + flower


def old_hand(number: int) -> tuple[str, str]:
    colour, style = GREY if number < 6 else "#9a9792", number // 2 % 3
    spectacles = mirrored(disc(14, -1, 10, WHITE, 2.6), disc(13, 0, 2.4, INK)) + line("M-4-2H4", INK, 2.4)
    eyes = (spectacles if number % 4 < 2 else at(0, 3, mirrored(EYE))) + mirrored(cord("M5-11L24-15", colour, 3.5, 1))
    if number % 2:
        behind, hair = (womans_hair(0, colour), ("", curls(colour)), womans_hair(1, colour))[style]
        return behind, hair + eyes + mirrored(disc(33, 14, 3.5, WHITE), line("M15 14Q20 19 18 25", INK, 1.4)) + LIPS
    cloth = "#4d5560" if number < 6 else "#7a5230"
    cap = shape("M-36-20C-40-48 40-48 36-20Z", cloth) + shape("M-37-21Q0-31 37-21Q0-12-37-21Z", "#343a43")
    top = (cap, line("M-14-25Q0-28 14-25", INK, 1.4), mans_hair(1, colour)[1])[style]
    whiskers = moustache(colour) if (style + number // 6) % 2 == 0 else beard(colour)
    return "", mirrored(shape("M27-16L35-14L33 2L28 0Z", colour)) + eyes + whiskers + line("M-6 27H6", INK, 2.4) + top


def moustache(colour: str) -> str:
    return mirrored(shape("M0 14C8 10 16 18 25 15C22 27 6 26 0 20Z", colour))


def beard(colour: str) -> str:
    outline = shape("M-31 6C-32 50 32 50 31 6C24 20 12 14 0 15C-12 14-24 20-31 6Z", colour)
    return outline + wash("M-12 26a12 6 0 1 0 24 0a12 6 0 1 0-24 0", SKIN)


def bots() -> dict[str, str]:
    """Twelve for each level, in the order of the names in view/cast.py. The colour of the ground tells the level."""
    groups = {"easy": (child, GREEN_LIGHT), "medium": (adult, BLUE_LIGHT), "hard": (old_hand, RED_LIGHT)}
    drawn = {}
    for group, (draw, ground) in groups.items():
        for number in range(12):
            behind, features = draw(number)
            shirt = (BLUE, RED, GOLD, GREEN, "#343a43")[number % 5]
            skin = (SKIN, "#e8b485", SKIN, "#c98d5e", "#f3c49a")[number % 5]
            head = (HEAD + features + NOSE).replace(SKIN, skin)
            drawn[f"{group}-{number + 1}"] = portrait(ground, behind, shoulders(shirt), head)
    return drawn


def face(*features: str) -> str:
    return HEAD + HAIR + NOSE + "".join(features)


def told() -> dict[str, str]:
    """What a player holds is told with the face, on a yellow ground."""
    eyes, brows = mirrored(EYE), mirrored(BROW)
    wink = flipped(EYE, at(0, -3, BROW)) + line("M23-9L7-3L23 1", INK, 4) + line("M6-13L22-15", INK, 3.2)
    upwards = mirrored(oval(14, -5, 9, 10, WHITE), disc(13, -11, 3, INK), line("M6-19Q14-25 23-19", INK, 3))
    tongue = shape("M-8 21C-10 38 10 38 8 21Z", "#f0627a") + line("M0 22V28", RED_DARK, 1.6)
    pout = oval(0, 23, 9, 8, RED) + oval(0, 23, 2.4, 1.6, INK)
    puffed = mirrored(shape("M14 8C34-6 48 24 18 31", SKIN), at(3, 5, CHEEK))
    faces = {
        "ace": face(eyes, brows, pout),
        "three": face(eyes, brows, line("M-2 26Q14 28 22 13", RED_DARK, 4.6), line("M19 9Q26 9 27 16", INK, 2)),
        "king": face(upwards, LIPS),
        "jack": face(eyes, brows, tongue, line("M-13 20Q0 23 13 20", RED_DARK, 3.4)),
        "trump": face(wink, SMILE),
        "load": face(eyes, brows, puffed, line("M-4 22H4", RED_DARK, 3.6)),
        "nothing": face(mirrored(SHUT_EYE), brows, line("M-10 24Q0 20 10 24", RED_DARK, 3.4)),
    }
    shrug = shape("M-46 56C-44 42-20 34 0 30C14 24 20 2 36 4C52 8 54 40 52 56Z", BLUE)
    rising = line("M35-8V-24M29-18L35-25L41-18", INK, 3)
    tilted = at(-9, -4, face(eyes, brows, LIPS), scale=0.86, turn=14)
    return {
        **{word: portrait(GOLD_LIGHT, shoulders(BLUE), parts) for word, parts in faces.items()},
        "queen": portrait(GOLD_LIGHT, shrug, tilted, rising),
    }


def asked() -> dict[str, str]:
    """What a partner should play is asked on a blue ground: a nod, a knock on the table, or a shake of the head."""
    table = shape("M-52 30H52V52H-52Z", GREEN)
    both_ways = line("M-20 0H20M-13-7L-21 0L-13 7M13-7L21 0L13 7", RED, 4.4)
    nod = at(-11, 0, HEAD, HAIR, at(0, 5, NOSE, mirrored(EYE, BROW)), at(0, 3, SMILE), scale=0.84)
    frown = line("M-10 25Q0 18 10 25", RED_DARK, 3.4)
    shake = at(0, -12, HEAD, HAIR, at(-6, 0, NOSE, mirrored(EYE, BROW), frown), scale=0.84)
    fingers = "".join(cord(f"M{x} 0V20", SKIN, 9, 2) for x in (-17, -6, 5, 16))
    knock = (
        shape("M-17-52H17V-24H-17Z", BLUE)
        + shape("M-15-26H15L24-8V10H-24V-8Z", SKIN)
        + fingers
        + cord("M-22-10Q-26 4-8 6", SKIN, 9, 2)
        + mirrored(line("M30 22L41 17M29 12L37 3", RED, 3.6))
    )
    return {
        "play_load": portrait(BLUE_LIGHT, nod, at(33, 0, both_ways, turn=90)),
        "play_trump": portrait(BLUE_LIGHT, table, knock),
        "play_low": portrait(BLUE_LIGHT, shake, at(0, 32, both_ways)),
    }


def faces() -> dict[str, str]:
    """Each file's text, by its name."""
    return {f"{name}.svg": text for name, text in (bots() | told() | asked()).items()}
