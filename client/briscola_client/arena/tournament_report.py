"""A tournament's report, in the three files that a contest's has."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from briscola.v1.game_pb2 import Settings
from briscola.v1.tournament_pb2 import Decision, Pairing, Tournament
from briscola_client.arena.folder import PAGE, holds_contest
from briscola_client.arena.report import figure_words, pages_for, rating_plot, write_figures
from briscola_client.arena.scores import interval
from briscola_client.arena.sheet import Columns
from briscola_client.text.language import _
from briscola_client.text.phrases import terms
from briscola_client.view import tournament as words
from briscola_node.files import unwritable, write_whole
from briscola_node.refusal import Code, Refusal
from briscola_node.table.tournament.pairings import entrants_in, is_bye, name_of
from briscola_node.table.tournament.plan import SWISS
from briscola_node.table.tournament.standings import standings

_FIGURES = (
    *("match_points", "opposition", "score", "low", "high", "rating", "rating_low", "rating_high"),
    *("games", "won", "drawn", "byes", "forfeits", "faults", "decisions"),
)


def prepare_folder(folder: Path) -> None:
    """Refuse a folder that will not do, before anybody has played."""
    if holds_contest(folder):
        raise Refusal("{path} holds a contest. Give another --out.", Code.FILE_ERROR, path=folder)
    probe = folder / ".probe"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        probe.touch()
        probe.unlink()
    except OSError as error:
        raise unwritable(folder, error) from None


def write_tournament(folder: Path, results: Tournament, settings: Settings) -> None:
    """`results` has every pairing, as GetTournament gives them."""
    report = _figures(results, settings)
    write_figures(folder, report, Columns(range(len(report["bots"])), _FIGURES))
    view = words.TournamentView(results)
    # The crosstable leaves out those who have not played.
    played = [number for number, line in enumerate(report["bots"]) if line["games"]]
    bots = [
        line | {"name": row.name, "anchor": "", "against": [met[rival] for rival in played], "row": row}
        for line, met, row in zip(report["bots"], report["crosstable"], words.ranking_rows(view), strict=True)
    ]
    rounds: dict[str, list[tuple[str, str, str, str]]] = {}
    for pairing in sorted(results.pairings, key=lambda one: one.round):
        if pairing.played or (is_bye(pairing) and pairing.winner >= 0):
            rounds.setdefault(words.round_name(results, pairing.round), []).append(_result_row(view, pairing))
    decisions = [(words.round_name(results, one.round), words.decision_line(one)) for one in results.decisions]
    page = pages_for(folder, _words(view, settings)).get_template("tournament.html")
    swiss = results.plan.format == SWISS
    html = page.render(rating_plot(bots), bots=bots, rounds=rounds, decisions=decisions, swiss=swiss)
    write_whole(folder / PAGE, html.encode())


def _figures(results: Tournament, settings: Settings) -> dict[str, Any]:
    """`bots` is best first, and the crosstable is in the same order."""
    lines, met = [], {}
    for pairing in results.pairings:
        for own, other in (pairing.sides, pairing.sides[::-1]) if pairing.played else ():
            met[own.entrant, other.entrant] = round((own.won + pairing.drawn / 2) / pairing.played, 6)
    for placing, line in zip(results.ranking, standings(results).bots, strict=True):
        entrant, lost = results.entrants[placing.entrant], placing.games - placing.won - placing.drawn
        _score, low, high = interval([[1.0]] * placing.won + [[0.5]] * placing.drawn + [[0.0]] * lost)
        names = {line.name, *(member.name for member in entrant.members)}
        lines.append(
            {field.name: getattr(line, field.name) for field in line.DESCRIPTOR.fields}
            | {field: getattr(placing, field) for field in ("place", "opposition", "won", "drawn", "byes")}
            | {"match_points": placing.points, "low": round(low, 6), "high": round(high, 6)}
            | {"withdrawn": entrant.withdrawn}
            | {"decisions": " ".join(words.decision_line(one) for one in results.decisions if _concerns(one, names))}
        )
    order = [placing.entrant for placing in results.ranking]
    return {
        "format": results.plan.format,
        "state": results.state,
        "games": results.played,
        "complete": results.state == "over",
        "rules": settings.rules,
        "seats": settings.seats,
        "couples": settings.couples,
        "signals": settings.signals,
        "bots": lines,
        "crosstable": [[met.get((entrant, rival)) for rival in order] for entrant in order],
        "pairings": [_pairing(results, pairing) for pairing in results.pairings],
        "decisions": [{"kind": one.kind, "round": one.round, "names": list(one.names)} for one in results.decisions],
    }


def _concerns(decision: Decision, names: set[str]) -> bool:
    return not names.isdisjoint(decision.names)


def _pairing(results: Tournament, pairing: Pairing) -> dict[str, Any]:
    def name(entrant: int) -> str | None:
        return name_of(results.entrants[entrant]) if entrant >= 0 else None

    return {
        "round": pairing.round,
        "names": list(map(name, entrants_in(pairing))),
        "won": [side.won for side in pairing.sides],
        "drawn": pairing.drawn,
        "done": pairing.done,
        "winner": name(pairing.winner),
        "bye": is_bye(pairing),
        "walkover": pairing.walkover,
    }


def _result_row(view: words.TournamentView, pairing: Pairing) -> tuple[str, str, str, str]:
    if is_bye(pairing):
        return view.name(pairing.winner), "", "", _("bye")
    one, other = pairing.sides
    score = " - ".join(words.points_text(side.won + pairing.drawn / 2) for side in pairing.sides)
    return view.name(one.entrant), score, view.name(other.entrant), _("walkover") if pairing.walkover else ""


def _words(view: words.TournamentView, settings: Settings) -> dict[str, Any]:
    results = view.tournament
    unfinished = words.headline(view) if view.ended else _("The tournament is not over. These are the results so far.")
    return figure_words() | {
        "about": f"{words.plan_line(results.plan)} · {terms(settings)}",
        "unfinished": "" if results.state == "over" else unfinished,
        "bot": _("Players"),
        "about_crosstable": _("Each row's score, in percent, against whoever is in each place."),
        "tie_break": words.tie_break_line(results.plan),
        "match_points": _("Points"),
        "opposition": _("Opponents' points"),
        "columns": [_("Games"), _("Score"), _("Rating")],
        "results": _("Results"),
        "decisions": _("Decisions"),
    }
