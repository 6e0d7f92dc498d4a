"""What the owner's pages away from the table are sent, worded in the current language."""

from __future__ import annotations

from briscola.v1.player_pb2 import ListHistoryResponse, Unfinished
from briscola.v1.profile_pb2 import PastMatch, Profile, Room
from briscola_client.streams.jsonform import as_dict
from briscola_client.text.language import render
from briscola_client.text.phrases import level_progress, player_name, progress_line, room_name, stakes_line, terms
from briscola_client.view.history import facts, giving_up_unfinished_line, players, unfinished_facts, unfinished_view
from briscola_client.view.replay import view_of_match
from briscola_client.web.view_json import Json


def profile(profile: Profile) -> Json:
    earned, needed = level_progress(profile)
    fields = as_dict(profile)
    fields["progress"] = {"earned": earned, "needed": needed, "words": progress_line(profile)}
    fields["rooms"] = list(map(_room, profile.rooms))
    fields["problems"] = list(map(render, profile.problems))
    for opponent in fields["by_opponent"]:
        opponent["name"] = player_name(opponent["name"])
    return {"profile": fields}


def _room(room: Room) -> Json:
    return {
        "name": room.name,
        "title": room_name(room.name),
        "missing": render(room.missing) if room.HasField("missing") else "",
        "stakes": {each.mode: stakes_line(each.stakes) for each in room.modes},
    }


def unfinished(match: Unfinished) -> Json:
    view = unfinished_view(match)
    return {
        "match_id": match.match_id,
        "players": players(view),
        "facts": unfinished_facts(match),
        "terms": terms(match.settings),
        "at": match.played_at,
        "can_resign": view.seat is not None,
        "giving_up": giving_up_unfinished_line(match),
    }


def history(history: ListHistoryResponse) -> Json:
    return {"matches": list(map(_past_match, history.matches)), "problems": list(map(render, history.problems))}


def _past_match(match: PastMatch) -> Json:
    view = view_of_match(match)
    return {
        "match_id": match.match_id,
        "players": players(view),
        "facts": facts(match),
        "terms": terms(match.settings),
        "at": match.ended_at,
        "result": match.result,
        "can_replay": bool(match.record),
    }
