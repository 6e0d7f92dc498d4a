"""A finished match as views, so that a replay is drawn just as a live table is."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from briscola.v1.events_pb2 import MatchEnded, RoundEnded
from briscola.v1.game_pb2 import Occupant
from briscola.v1.profile_pb2 import Frame, PastMatch, Replay
from briscola_client.language import _, the_card
from briscola_client.view.fold import sides_from
from briscola_client.view.narration import score, trick_line
from briscola_client.view.results import match_result, round_result
from briscola_client.view.table import Play, TableView, Trick, Wait


class Position(NamedTuple):
    """One stop in a replay."""

    view: TableView
    caption: str
    # The move that is about to be made, and what the expert bot would have done instead.
    move: str = ""
    advice: str = ""


def view_of_match(match: PastMatch) -> TableView:
    """Who played, and on which sides."""
    return TableView(
        settings=match.settings,
        sides=sides_from(match.sides),
        occupants=tuple(Occupant(seat=seat, name=name, kind="player") for seat, name in enumerate(match.names)),
        seat=match.seat if match.HasField("seat") else None,
        match_id=match.match_id,
        rounds_won=tuple(match.rounds_won),
        points=tuple(match.points),
    )


def ending_of(match: PastMatch) -> MatchEnded:
    return MatchEnded(
        reason=match.reason,
        winners=match.winners,
        at_fault=match.at_fault,
        resigned=match.resigned,
        absent=match.absent,
        standings=match.standings,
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


def positions(replay: Replay) -> list[Position]:
    """The table before each move, with each trick as it was taken, each round's score, and the ending."""
    match, found = view_of_match(replay.match), []
    last_trick, rounds_won = Trick(), [0] * len(match.seats)
    for frame, following in zip_longest(replay.frames, replay.frames[1:]):
        view = replace(view_of_frame(match, frame), last_trick=last_trick)
        if not frame.move:
            found.append(Position(view, _score_caption(view, frame, rounds_won)))
            last_trick, rounds_won = Trick(), list(frame.rounds_won)
            continue
        found.append(Position(view, _move_caption(view, frame), frame.move, frame.advice))
        if frame.trick and not following.trick:
            found.append(_trick_taken(view, frame, following))
            last_trick = found[-1].view.trick
    if found:
        view, caption, *_move = found.pop()
        outcome = match_result(view, ending_of(replay.match))
        played_out = [caption] if replay.match.reason == "played" else []
        found.append(Position(view, " ".join([*played_out, *outcome.reasons, outcome.headline])))
    return found


def _move_caption(view: TableView, frame: Frame) -> str:
    name = view.name(frame.seat)
    if frame.move == "switch":
        return _("{name} switches for {card}.", name=name, card=the_card(frame.trump))
    if frame.move == "draw":
        return _("{name} could switch, but draws.", name=name)
    return _("{name} plays {card}.", name=name, card=the_card(frame.move))


def _trick_taken(view: TableView, frame: Frame, following: Frame) -> Position:
    """A record has no frame for this moment. The trick's taker is whoever moves in the next one."""
    taker = following.seat
    points = following.points[taker] - frame.points[taker]
    view = replace(
        view,
        hands=tuple(tuple(None if card == frame.move else card for card in hand) for hand in view.hands),
        trick=Trick((*view.trick.plays, Play(frame.seat, frame.move)), taker, points),
        points=tuple(following.points),
        waiting=Wait(),
    )
    return Position(view, trick_line(view, taker, points))


def _score_caption(view: TableView, frame: Frame, won_before: Sequence[int]) -> str:
    caption = _("Points: {score}.", score=score(view))
    if view.settings.rounds == 1 or not frame.final_points:
        return caption
    winners = [seat for seat in view.seats if frame.rounds_won[seat] > won_before[seat]]
    return f"{caption} {round_result(view, RoundEnded(winners=winners)).headline}"
