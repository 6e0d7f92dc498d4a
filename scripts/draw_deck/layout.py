"""Where the signs go on a card with no figure."""

# By rank: the signs' size, and each sign's place (and turn) from the card's centre.
Layout = tuple[float, list[tuple[float, ...]]]


def grid(across: tuple[float, ...], down: tuple[float, ...]) -> list[tuple[float, ...]]:
    return [(x, y) for y in down for x in across]


def opposed(across: tuple[float, ...], down: float) -> list[tuple[float, ...]]:
    return [(x, -down) for x in across] + [(x, down, 180) for x in across]
