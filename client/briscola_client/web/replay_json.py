"""A replay as the page is sent it: a view and a caption for each position."""

from __future__ import annotations

from briscola.v1.profile_pb2 import Frame, Replay
from briscola_client.language import _, the_card
from briscola_client.view.narration import score
from briscola_client.view.replay import view_of_frame, view_of_match
from briscola_client.view.table import TableView
from briscola_client.web.view_json import Json, view_json


def replay_json(replay: Replay) -> Json:
    match = view_of_match(replay.match)
    return {"positions": [_position(view_of_frame(match, frame), frame) for frame in replay.frames]}


def _position(view: TableView, frame: Frame) -> Json:
    caption, advice = _caption(view, frame), _advice(frame.advice)
    return {"view": view_json(view, guest=False), "caption": caption, "move": frame.move, "advice": advice}


def _caption(view: TableView, frame: Frame) -> str:
    name = view.name(frame.seat)
    if frame.move == "switch":
        return _("{name} switches for {card}.", name=name, card=the_card(frame.trump))
    if frame.move == "draw":
        return _("{name} could switch, but draws.", name=name)
    if frame.move:
        return _("{name} plays {card}.", name=name, card=the_card(frame.move))
    return _("Points: {score}.", score=score(view))


def _advice(move: str) -> str:
    if move == "switch":
        return _("The expert bot would switch.")
    if move == "draw":
        return _("The expert bot would not switch.")
    return move and _("The expert bot would play {card}.", card=the_card(move))
