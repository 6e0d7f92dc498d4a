"""A round that has been played, as a replay's frames. Records and contests' saved games both come through here."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from briscola.v1.events_pb2 import Turn
from briscola.v1.profile_pb2 import Cards, Frame
from briscola_node.game.games import Game
from briscola_node.game.needs import position_of
from briscola_node.game.view import turn_view
from briscola_node.rules import Card

# Gives the move that a bot would make. It is asked about each real choice, and sees only what the mover saw.
Advise = Callable[[Turn], str]


class Made(NamedTuple):
    """A move, and the game just before it."""

    game: Game
    move: str
    by: str = ""  # Who chose the move, if not the seat's player. See `Frame.by`.


def round_frames(moves: Iterable[Made], end: Game, cards: Mapping[str, Card], advise: Advise | None) -> list[Frame]:
    """A frame for each move, and one for how the round was left. `cards` tells what face-down cards really were.

    The last frame has the score from before the round. The caller knows whether the round counted, and adds it.
    """
    frames = [_frame(made, cards, advise) for made in (*moves, Made(end, ""))]
    if end.in_play.over:
        for frame in frames:
            frame.final_points[:], frame.final_winners[:] = end.in_play.points, end.in_play.winners
    return frames


def hands_of(game: Game, cards: Mapping[str, Card]) -> list[list[Card]]:
    """Each seat's cards. An empty string stands for a card that was never revealed."""
    return [
        [card if position_of(card) is None else cards.get(card, "") for card in held] for held in game.in_play.hands
    ]


def _frame(made: Made, cards: Mapping[str, Card], advise: Advise | None) -> Frame:
    game, move, by = made
    mover, hands = game.in_play.mover, hands_of(game, cards)
    revealed = {seat: held for seat, held in enumerate(hands) if all(held)}
    has_view = bool(move) and mover in revealed
    view = turn_view(game, mover, hands[mover] if has_view else (), (), revealed if has_view else None)
    if not has_view:
        del view.legal[:]
    frame = Frame(
        **{field.name: value for field, value in view.ListFields() if field.name in Frame.DESCRIPTOR.fields_by_name},
        hands=[Cards(cards=held) for held in hands],
        last_trick=view.seen[-len(hands) :],
        move=move,
        by=by,
    )
    if advise and len(view.legal) > 1 and (advice := advise(view)) != move:
        frame.advice = advice
    return frame
