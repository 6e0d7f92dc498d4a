"""A table's view as the page is sent it, in the current language. static/js/table/view.js has the same types."""

from __future__ import annotations

from collections.abc import Mapping
from time import monotonic
from typing import Any

from briscola_client.streams.jsonform import as_dict
from briscola_client.text.phrases import player_name, stakes_line, terms
from briscola_client.view import aids, chiamata, costs, interruptions, lost_seats, prospects, signals
from briscola_client.view.cast import Character
from briscola_client.view.fold import Moment
from briscola_client.view.narration import last_tricks_line, narrate, trick_line
from briscola_client.view.pacing import timing
from briscola_client.view.results import RoundRow, result, round_rows
from briscola_client.view.table import Side, TableView, Trick
from briscola_client.web.coaching_json import coaching_json
from briscola_client.web.company_json import chiamata_json, signals_json
from briscola_client.web.relay_json import relay_json

Json = dict[str, Any]

# The page acts out no more than this many moments in a row. Earlier ones only go to its log, and need no view.
MOST_VIEWS = 60
# What the page needs of these events is in "evening". Some hold invites, which are not for guests.
_SENT_APART = ("evening", "standings", "summoned", "tournament", "table_scores")


def entries(moments: list[Moment], *, guest: bool) -> list[Json]:
    """Each event, its sentences and, for the latest, the table after it. A guest is not told the invite."""
    found: list[Json] = []
    for number, moment in enumerate(moments):
        event = {moment.kind: {}} if moment.kind in _SENT_APART else as_dict(moment.event)
        entry: Json = {"kind": moment.kind, "event": event, "lines": narrate(moment)}
        entry["timing"] = timing(moment)._asdict()
        if guest and moment.kind == "table":
            entry["event"] = {"table": {field: entry["event"]["table"].get(field) for field in ("host", "settings")}}
        if len(moments) - number <= MOST_VIEWS:
            entry["view"] = view_json(moment.view, guest=guest)
            if passing := moment.passing:
                entry["passing"] = view_json(passing, guest=guest)
        found.append(entry)
    return found


def view_json(view: TableView, *, guest: bool) -> Json:
    return {
        "invite": view.reached.invite if view.reached and not guest else "",
        "invitations": list(map(as_dict, view.reached.invitations)) if view.reached and not guest else [],
        "relay": relay_json(view, guest=guest),
        "settings": as_dict(view.settings),
        "rules": view.rules,
        "terms": terms(view.settings),
        "host": view.host_name,
        "hosting": view.hosting,
        "seat": view.seat,
        "seats": [_seat(view, seat) for seat in view.seats],
        "sides": [_side(view, side) for side in view.sides],
        "autopilot": as_dict(view.autopilot),
        "match_id": view.match_id,
        "waits": view.waits,
        "solo": view.solo,
        "leaving": costs.leaving_line(view),
        "giving_up": costs.giving_up_line(view),
        "question": _question(view),
        "stakes": stakes_line(view.settings.stakes) if view.plays_for_chips else "",
        "held_up": interruptions.standstill_line(view),
        "standstill": _standstill(view),
        "pause_asked": _pause_asked(view),
        "may_pause": view.may_pause,
        "in_play": view.in_play,
        "over": view.over,
        "waiting": {
            "seats": view.waiting.seats,
            "what": view.waiting.what,
            "left_ms": _left_ms(view.turn_deadline_s(asked=False)),
            "left_if_asked_ms": _left_ms(view.turn_deadline_s(asked=True)),
        },
        "turn": _turn(view),
        "draw_offerer": view.draw_offerer,
        "round": view.round,
        "trump": view.trump,
        "stock": view.stock,
        "trick": _trick(view.trick, view.played_for),
        "trick_line": "" if view.trick.taker is None else trick_line(view, view.trick.taker, view.trick.points),
        "last_trick": _trick(view.last_trick, {}),
        "last_tricks": last_tricks_line(view),
        "gone": [group._asdict() for group in aids.counted(view)],
        "rounds": [_round(view, row) for row in round_rows(view)],
        "signals": signals_json(view),
        "chiamata": chiamata_json(view),
        "result": _result(view),
        "finale": _finale(view),
        "coaching": coaching_json(view),
    }


def bot_json(bot: Character | None) -> Json:
    """To be added after anybody's name. It replaces a bot's, because the page shows the level apart."""
    if bot is None:
        return {"level": "", "face": ""}
    return {"name": bot.name, "level": bot.level, "face": f"{bot.group}-{bot.number + 1}"}


def _seat(view: TableView, seat: int) -> Json:
    occupant = view.occupant(seat)
    return {
        "name": view.name(seat),
        **bot_json(view.character(seat)),
        "host": occupant is not None and occupant.kind == "player" and view.name(seat) == view.host_name,
        "kind": occupant.kind if occupant else "free",
        "node": player_name(occupant.node) if occupant else "",
        "side": next((number for number, side in enumerate(view.sides) if seat in side), seat),
        "partner": seat in view.partners,
        "role": chiamata.role(view, seat) if view.chiamata else "",
        "signals": [signals.signal(word)._asdict() for word in view.signalled.get(seat, ())],
        "hand": view.hand_of(seat),
        "away": seat in view.away or (not view.over and view.evening.is_away(seat)),
        "away_ms": None if seat in view.away_held or view.grace_over else _left_ms(view.away.get(seat)),
        "played_for": view.played_for.get(seat, ""),
    }


def _side(view: TableView, side: Side) -> Json:
    return {
        "seats": side,
        "names": view.named(side),
        "label": view.side_label(side) if view.has_partners else "",
        "points": view.points_of(side),
        "tricks": view.tricks_won_by(side),
        "rounds_won": view.rounds_won_by(side),
        "total": chiamata.signed(view.total_of(side[0])) if view.chiamata else "",
    }


def _round(view: TableView, row: RoundRow) -> Json:
    contract = row.contract and {**as_dict(row.contract), "words": chiamata.round_line(view, row.contract)}
    return {"number": row.number, "shown": row.shown, "won": row.won, "contract": contract}


def _turn(view: TableView) -> Json | None:
    if (turn := view.turn) is None:
        return None
    return {
        "id": turn.id,
        "decision": turn.decision,
        "legal": list(turn.legal),
        "switch_card": turn.switch_card,
        "can_offer_draw": turn.can_offer_draw,
    }


def _trick(trick: Trick, played_for: Mapping[int, str]) -> Json:
    by = {seat: interruptions.played_for_label(who) for seat, who in played_for.items()}
    plays = [{**play._asdict(), "by": by.get(play.seat, "")} for play in trick.plays]
    return {"plays": plays, "taker": trick.taker, "points": trick.points}


def _standstill(view: TableView) -> Json | None:
    if view.deserted:
        headline, *details = interruptions.deserted_lines(view)
        return {"kind": "deserted", "headline": headline, "details": details}
    if view.paused_by is None:
        return None
    details = [interruptions.pause_note()] if view.in_play else []
    if view.held_up_by:
        details.append(interruptions.held_up_line(view))
    kind = "paused" if view.may_go_on else "resuming"
    return {"kind": kind, "headline": interruptions.paused_line(view, view.paused_by), "details": details}


def _question(view: TableView) -> Json | None:
    if (asked := lost_seats.question(view)) is None:
        return None
    options = [{"label": label, "change": as_dict(change)} for label, change in asked.options]
    return {**asked._asdict(), "options": options}


def _pause_asked(view: TableView) -> Json | None:
    if view.pause_asked is None:
        return None
    return {"line": interruptions.pause_asked_line(view), "yours": view.seat in view.pause_asked.awaited}


def _result(view: TableView) -> Json | None:
    if (outcome := result(view)) is None:
        return None
    ended = view.match_ended if view.over else view.round_ended
    return {
        "headline": outcome.headline,
        "details": outcome.details,
        "scored": ended is not None and view.round > 0,
        "winners": list(ended.winners) if ended else [],
        "won": view.won,
        "cut_short": view.round_ended is None,
        "verified": view.round_ended is not None and not view.solo,
        "can_replay": bool(view.match_ended and view.match_ended.record and view.round),
        "can_rematch": view.can_rematch,
        "rematchers": view.rematchers,
    }


def _finale(view: TableView) -> Json | None:
    """It is in the view, because the page is sent no evening once the table has closed."""
    if not view.closed or (finale := prospects.finale(view.evening)) is None:
        return None
    you = view.evening.you
    return {
        "headline": finale.headline,
        "podium": [row._asdict() for row in finale.podium],
        "score": [row._asdict() for row in finale.score],
        "matches": view.evening.table.matches,
        "television": you is None or you.kind == "watcher" or (you.kind == "player" and you.resting),
    }


def _left_ms(deadline_s: float | None) -> int | None:
    """The page's clock is not ours, so it is told how long is left."""
    return None if deadline_s is None else round(1000 * (deadline_s - monotonic()))
