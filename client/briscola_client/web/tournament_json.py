"""A tournament as the page is sent it, in the current language. static/js/tournament/types.js has the same types."""

from __future__ import annotations

from briscola_client.streams.jsonform import as_dict
from briscola_client.view import tournament as words
from briscola_client.view.deeds import Deed, deeds
from briscola_client.view.tournament import TournamentView
from briscola_client.web.view_json import Json

LATEST_DECISIONS = 5
# Earlier rounds have too many pairings for one screen. The tables show them while they are played.
WIDEST_STAGE = 8


def tournament_json(view: TournamentView) -> Json:
    tournament = view.tournament
    stages = [stage for stage in words.bracket(view) if len(stage.pairings) <= WIDEST_STAGE]
    return {
        "state": tournament.state,
        "plan": words.plan_line(tournament.plan),
        "headline": words.headline(view),
        "own_line": words.own_line(view),
        "leaving": words.leaving_line(view),
        "organiser": view.organiser,
        "can_start": view.organiser and view.gathering and not tournament.HasField("cannot_start"),
        "watching": view.side == "watching",
        "roster": words.roster(view),
        "tables": tables_json(view),
        "byes": words.byes_line(view),
        "ranking": [] if stages else [row._asdict() for row in words.ranking_rows(view)],
        "tie_break": words.tie_break_line(tournament.plan),
        "bracket": [
            {"title": stage.title, "pairings": [[slot._asdict() for slot in slots] for slots in stage.pairings]}
            for stage in stages
        ],
        "podium": [row._asdict() for row in words.podium(view)],
        "decisions": list(map(words.decision_line, tournament.decisions[-LATEST_DECISIONS:])),
        "deeds": list(map(_deed, deeds(view))),
    }


def tables_json(view: TournamentView) -> list[Json]:
    return [row._asdict() for row in words.table_rows(view)]


def _deed(deed: Deed) -> Json:
    change = as_dict(deed.change) if deed.change else None
    return {"label": deed.label, "change": change, "deeds": list(map(_deed, deed.deeds)), "question": deed.question}
