"""An evening as the page is sent it, in the current language. static/js/evening/state.js has the same types."""

from __future__ import annotations

from string import ascii_uppercase

from briscola.v1.evening_pb2 import Person
from briscola.v1.player_pb2 import Listing, OpenTable
from briscola_client.streams.jsonform import as_dict
from briscola_client.text.language import _, listed
from briscola_client.text.phrases import player_name, stakes_line, terms
from briscola_client.view import cast, prospects
from briscola_client.view import evening_words as words
from briscola_client.view.evening import EveningView, name_of
from briscola_client.view.tournament import format_name
from briscola_client.web.tournament_json import tournament_json
from briscola_client.web.view_json import Json, bot_json


def evening_json(view: EveningView) -> Json | None:
    """Nothing at a table that is for one match. The invite is left out, as guests are sent this too."""
    if not view.lasts:
        return None
    table, you = view.table, view.you
    return {
        "table_id": table.table_id,
        "edition": table.edition,
        "you": _person(view, you) if you else None,
        "hosting": view.hosting,
        "runs": view.runs,
        "between": view.between_matches,
        "can_start": view.can_start,
        "headline": words.headline(view),
        "settings": as_dict(view.settings),
        "terms": terms(view.settings),
        "stake": words.stake_line(view),
        "rotation": view.rotation,
        "rotation_name": _(words.ROTATIONS[view.rotation][0]) if view.rotation in words.ROTATIONS else "",
        "seats": [person and _person(view, person) for person in view.seats],
        "teams": _teams(view),
        "bench": [_person(view, person) for person in view.bench],
        "bench_line": words.bench_line(view),
        "next_line": prospects.own_next_line(view),
        "up_next": prospects.up_next_line(view),
        "trouble": words.own_trouble(view),
        "namesakes": [{"id": one.id, "question": words.namesake_question(view, one)} for one in view.namesakes],
        "gone": listed(map(name_of, view.gone)),
        "takers": [_person(view, person) for person in view.takers],
        "matches": table.matches,
        "score": [row._asdict() for row in words.score_rows(view)],
        "watchers": words.watchers_line(view),
        "free_to_close": words.free_to_close_line(view),
        "league": view.is_league,
        "standings": [row._asdict() for row in ([] if view.tournament else words.standing_rows(view))],
        "tournament": tournament_json(board) if (board := view.board) else None,
    }


def _person(view: EveningView, person: Person) -> Json:
    own = person.id == view.table.you
    owner = view.you is not None and view.you.kind == "player"
    removable = (
        view.hosting or (owner and person.local and person.kind != "player") or (view.runs and person.kind == "bot")
    )
    return {
        "id": person.id,
        "name": name_of(person),
        "kind": person.kind,
        **bot_json(cast.character(person.name, person.kind)),
        "node": player_name(person.node),
        "seat": person.seat if person.HasField("seat") else None,
        "own": own,
        "host": person.id == view.table.host,
        "ready": person.ready,
        "away": person.away,
        "resting": person.resting,
        "status": words.status(view, person),
        "may_give": view.may_give(person),
        "may_remove": not own and removable,
        "deputy": person.deputy,
        "may_appoint": view.may_appoint(person),
        "called": person.called,
        "barred": person.barred,
    }


def _teams(view: EveningView) -> list[Json]:
    """Empty where everybody plays alone."""
    return [
        {
            "seats": list(side.seats),
            "name": _("Couple {letter}", letter=letter) if len(side.seats) == 2 else _("Team {letter}", letter=letter),
        }
        for letter, side in zip(ascii_uppercase, view.table.sides, strict=False)
        if len(side.seats) > 1
    ]


def listing_json(listing: Listing) -> Json:
    """One of the LAN's tables, with what it costs and pays."""
    stakes = stakes_line(listing.settings.stakes) if listing.settings.room else ""
    shown = {"host": player_name(listing.host), "terms": terms(listing.settings), "stakes": stakes}
    return {**as_dict(listing), **shown, "tournament": format_name(listing.tournament)}


def open_table_json(table: OpenTable) -> Json:
    """A table that the owner can go back to. Its tickets stay here."""
    names = listed(map(cast.introduced, table.names))
    shown = {"names": names, "terms": terms(table.settings), "tournament": format_name(table.tournament)}
    return {"table_id": table.table_id, "match_id": table.match_id, **shown}
