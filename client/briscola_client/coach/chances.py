"""What each legal move is worth. The expert bot judges, from the mover's view alone."""

from __future__ import annotations

from collections.abc import Sequence

from briscola.v1.events_pb2 import Turn
from briscola.v1.profile_pb2 import Chance, Frame
from briscola_client.coach.causes import cause_of

# Estimates are a point or two off, so a move this close to the best is as good as the best.
AS_GOOD = 0.02


def view_in(frame: Frame) -> Turn:
    """The mover's view. It leaves out the rest of the frame: the other hands, the move, and how the round ended."""
    shared = Turn.DESCRIPTOR.fields_by_name
    return Turn(**{field.name: value for field, value in frame.ListFields() if field.name in shared})


def chances_of(view: Turn) -> list[Chance]:
    """Each legal move's chance. This takes up to a few tenths of a second, so call it off the loop."""
    from briscola_client.bots.expert import chances  # Late, because it loads numpy.

    return [Chance(move=move, win=round(win, 4)) for move, win in chances(view).items()]


def fill_chances(frame: Frame) -> None:
    """Judge a frame's move: each move's chance and, for a mistake, its cause.

    A frame gets none if the mover's cards are hidden, or come from a deck that a cheat spoiled.
    """
    del frame.chances[:]
    frame.cause = ""
    placed = [card for hand in frame.hands for card in hand.cards if card]
    placed += [play.card for play in (*frame.seen, *frame.trick)] + [frame.trump] * bool(frame.stock)
    if frame.move and frame.legal and len(set(placed)) == len(placed):
        view = view_in(frame)
        frame.chances.extend(chances_of(view))
        if cost_of(frame.move, frame.chances) >= AS_GOOD:
            frame.cause = cause_of(view, frame.move, best_of(frame.chances).move)


def best_of(chances: Sequence[Chance]) -> Chance:
    return max(chances, key=lambda chance: chance.win)


def cost_of(move: str, chances: Sequence[Chance]) -> float:
    """The chance of winning that a move gives away.

    A bid costs nothing by this measure. A caller wins or loses double, so the likeliest win need not be the best bid.
    """
    if is_bid(move):
        return 0
    return next((best_of(chances).win - chance.win for chance in chances if chance.move == move), 0)


def is_bid(move: str) -> bool:
    return move == "pass" or move.startswith("bid:")


def percent(chance: float) -> int:
    return round(100 * chance)
