"""The inks, and the few SVG shapes that every card is made of. A card is 200 by 310."""

INK = "#2e1e17"
PAPER = "#fffaec"
WHITE = "#ffffff"
SKIN = "#f9d3ac"
GOLD, GOLD_DARK, GOLD_LIGHT = "#f5bd26", "#d18a12", "#ffe68a"
RED, RED_DARK, RED_LIGHT = "#d02c22", "#921618", "#f2745a"
BLUE, BLUE_DARK, BLUE_LIGHT = "#2a70c0", "#19437f", "#addaf7"
GREEN, GREEN_DARK, GREEN_LIGHT = "#35993f", "#1b6230", "#9bd05a"


def shape(outline: str, fill: str) -> str:
    """A filled shape with the inked edge that it inherits."""
    return f'<path d="{outline}" fill="{fill}"/>'


def wash(outline: str, fill: str, opacity: float = 1) -> str:
    """Colour with no edge."""
    faint = f' opacity="{opacity:g}"' if opacity < 1 else ""
    return f'<path d="{outline}" fill="{fill}" stroke="none"{faint}/>'


def shade(outline: str) -> str:
    return wash(outline, INK, 0.2)


def line(course: str, colour: str = INK, width: float = 1) -> str:
    return f'<path d="{course}" fill="none" stroke="{colour}" stroke-width="{width:g}"/>'


def cord(course: str, colour: str, width: float, edge: float = 1.4) -> str:
    """A thick line with an inked edge."""
    return line(course, INK, width + 2 * edge) + line(course, colour, width)


def disc(x: float, y: float, radius: float, fill: str, edge: float | None = None) -> str:
    width = "" if edge is None else f' stroke-width="{edge:g}"'
    return f'<circle cx="{x:g}" cy="{y:g}" r="{radius:g}" fill="{fill}"{width}/>'


def oval(x: float, y: float, across: float, down: float, fill: str) -> str:
    return f'<ellipse cx="{x:g}" cy="{y:g}" rx="{across:g}" ry="{down:g}" fill="{fill}"/>'


def at(x: float, y: float, *parts: str, scale: float = 1, turn: float = 0) -> str:
    moves = [f"translate({x:g} {y:g})"] if x or y else []
    moves += [f"rotate({turn:g})"] if turn else []
    moves += [f"scale({scale:g})"] if scale != 1 else []
    return f'<g transform="{" ".join(moves)}">{"".join(parts)}</g>' if moves else "".join(parts)


def edged(width: float, *parts: str) -> str:
    return f'<g stroke-width="{width:g}">{"".join(parts)}</g>'


def flipped(*parts: str) -> str:
    return f'<g transform="scale(-1 1)">{"".join(parts)}</g>'


def mirrored(*parts: str) -> str:
    """The parts, and their image on the other side of x = 0."""
    return "".join(parts) + flipped(*parts)


def around(count: int, *parts: str, start: float = 0) -> str:
    """The parts, repeated round the origin."""
    return "".join(at(0, 0, *parts, turn=start + 360 * step / count) for step in range(count))


def leaf(x: float, y: float, turn: float, scale: float = 1, fill: str = GREEN) -> str:
    blade = shape("M0 0C-8-6-7-17 0-25C7-17 8-6 0 0Z", fill) + line("M0-1V-17", INK, 0.7)
    return at(x, y, edged(1.1, blade), scale=scale, turn=turn)
