"""Outlines worked out from a few points, for the things that are alive: limbs, leaves and branches."""

import math
from collections.abc import Sequence

from scripts.draw_deck.neapolitan.inks import INK
from scripts.draw_deck.pen import shape, wash

Point = tuple[float, float]
# A place along a limb, and half of the limb's thickness there.
Joint = tuple[float, float, float]


def _text(*points: Point) -> str:
    # Adding zero turns -0.0 into 0.0, so that every machine writes the same files.
    return " ".join(f"{round(value, 1) + 0.0:g}" for point in points for value in point).replace(" -", "-")


def smooth(points: Sequence[Point]) -> str:
    """A closed curve through every point (a Catmull-Rom spline)."""

    def handle(index: int, side: int) -> Point:
        (x0, y0), (x, y), (x1, y1) = (points[(index + step) % len(points)] for step in (-1, 0, 1))
        # A little tighter than the usual sixth, so that a sharp bend does not overshoot.
        return x + side * (x1 - x0) * 5 / 32, y + side * (y1 - y0) * 5 / 32

    rest = "".join(f"S{_text(handle(i, -1), points[i % len(points)])}" for i in range(2, len(points) + 1))
    return f"M{_text(points[0])}C{_text(handle(0, 1), handle(1, -1), points[1])}{rest}Z"


def _side(joints: Sequence[Joint], reach: float) -> list[Point]:
    """A point beside each joint. A reach of 1 is one edge of the limb, and -1 is the other."""
    points = []
    for index, (x, y, half) in enumerate(joints):
        before, after = joints[max(index - 1, 0)], joints[min(index + 1, len(joints) - 1)]
        across, down = after[0] - before[0], after[1] - before[1]
        step = reach * half / math.sqrt(across * across + down * down)
        points.append((x + down * step, y - across * step))
    return points


def tapered(*joints: Joint) -> str:
    """The outline of something that runs through the joints. It goes clockwise."""
    return smooth(_side(joints, 1) + _side(joints, -1)[::-1])


def limb(fill: str, *joints: Joint) -> str:
    """A tapered shape, with a shadow down one side."""
    shadow = smooth(_side(joints, 0.95) + _side(joints, 0.35)[::-1])
    return shape(tapered(*joints), fill) + wash(shadow, INK, 0.15)


def merged(fill: str, *outlines: str) -> str:
    """Clockwise outlines as one shape, inked only round the outside."""
    return f'<path d="{"".join(outlines)}" fill="{fill}" stroke-width="2.6" paint-order="stroke"/>'


def star(count: int, inner: float, outer: float) -> str:
    """The outline of a star round the origin, with one point straight up."""
    corners = []
    for step in range(2 * count):
        radius, angle = inner if step % 2 else outer, math.pi * step / count
        corners.append((radius * math.sin(angle), -radius * math.cos(angle)))
    return f"M{_text(*corners)}Z"
