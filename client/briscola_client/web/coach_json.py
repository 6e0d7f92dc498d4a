"""What the page is sent of a replay and of the coach's work, worded in the current language.

static/js/coach/types.js has the same types.
"""

from __future__ import annotations

from briscola.v1.profile_pb2 import Replay
from briscola_client.coach.chances import percent
from briscola_client.coach.progress import Progress
from briscola_client.coach.retry import can_retry
from briscola_client.coach.review import Point, review
from briscola_client.view import review as words
from briscola_client.view.history import outcome, players, short_score
from briscola_client.view.replay import Position, advice_line, positions, signal_lines, trick_starts, view_of_match
from briscola_client.web.coaching_json import trick_json
from briscola_client.web.view_json import Json, view_json


def replay_json(replay: Replay) -> Json:
    return {
        "positions": [_position(replay, position) for position in positions(replay)],
        "starts": [(frame, words.place_name(replay, frame)) for frame in trick_starts(replay).values()],
    }


def _position(replay: Replay, position: Position) -> Json:
    view, caption, number, move, advice = position
    frame = replay.frames[number]
    return {
        "view": view_json(view, guest=False),
        "caption": caption,
        "signals": signal_lines(view, frame) if move else [],
        "move": move,
        "advice": advice_line(view, advice),
        "frame": number,
        "options": [option._asdict() for option in words.options(replay, number)] if move else [],
        "judgement": words.judgement(replay, number) if move and frame.chances else [],
        "can_retry": bool(move) and can_retry(frame),
    }


def review_json(replay: Replay, seat: int) -> Json:
    found, view = review(replay, seat), view_of_match(replay.match)
    # A frame's own position comes first, before that of the trick that it ends.
    shown = {position.frame: position for position in reversed(positions(replay))}
    return {
        "seat": seat,
        "names": [view.name(each) for each in view.seats],
        "players": players(view),
        "result": " · ".join(filter(None, (outcome(replay.match), short_score(view)))),
        "verdict": words.verdict(found),
        "balance_line": words.balance_line(found),
        "balance": [{**row._asdict(), "signed": row.signed} for row in words.balance_rows(found)],
        "notes": words.notes(found),
        "points": [_point(replay, point, shown[point.frame], seat) for point in found.graph],
        "mistakes": [mistake.frame for mistake in found.mistakes],
        "lapses": [lapse.frame for lapse in found.lapses],
    }


def _point(replay: Replay, point: Point, position: Position, seat: int) -> Json:
    frame, view = replay.frames[point.frame], position.view
    return {
        "frame": point.frame,
        "round": frame.round,
        "chance": percent(point.chance),
        "after": percent(point.chance - point.cost),
        "cost": words.cost_phrase(point.cost),
        "place": words.place_name(replay, point.frame),
        "score": words.standing(view, seat) if frame.move else "",
        "caption": position.caption,
        "trump": frame.trump,
        "trick": trick_json(view),
        "mover": words.mover(replay, point.frame, seat),
        "options": [option._asdict() for option in words.options(replay, point.frame)],
        "judgement": words.judgement(replay, point.frame),
        "can_retry": can_retry(frame),
    }


def progress_json(progress: Progress, *, has_puzzles: bool) -> Json:
    return {
        "matches": [
            {"match_id": each.match_id, "at": each.ended_at, "given_away": percent(each.each_round)}
            for each in progress.showings
        ],
        "rating": progress.rating,
        "bots": [{"name": name, "rating": rating} for name, rating in words.bot_ratings()],
        "lines": words.progress_lines(progress),
        "has_puzzles": has_puzzles,
    }
