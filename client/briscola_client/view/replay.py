"""A finished match as views, so that a replay is drawn just as a live table is."""

from __future__ import annotations

from dataclasses import replace

from briscola.v1.game_pb2 import Occupant
from briscola.v1.profile_pb2 import Frame, PastMatch
from briscola_client.view.fold import sides_from
from briscola_client.view.table import Play, TableView, Trick, Wait


def view_of_match(match: PastMatch) -> TableView:
    """Who played, and on which sides."""
    return TableView(
        settings=match.settings,
        sides=sides_from(match.sides),
        occupants=tuple(Occupant(seat=seat, name=name, kind="player") for seat, name in enumerate(match.names)),
        seat=match.seat if match.HasField("seat") else None,
        match_id=match.match_id,
        rounds_won=tuple(match.rounds_won),
    )


def view_of_frame(match: TableView, frame: Frame) -> TableView:
    """The table just before the frame's move, with every card face up that the record reveals."""
    return replace(
        match,
        round=frame.round,
        trump=frame.trump,
        stock=frame.stock,
        hands=tuple(tuple(hand.cards) for hand in frame.hands),
        points=tuple(frame.points),
        rounds_won=tuple(frame.rounds_won),
        trick=Trick(tuple(Play(play.seat, play.card) for play in frame.trick)),
        last_trick=Trick(tuple(Play(play.seat, play.card) for play in frame.last_trick)),
        waiting=Wait((frame.seat,), "card") if frame.move else Wait(),
    )
