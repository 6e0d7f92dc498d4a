"""A contest's report: one HTML file that needs no other, and the same figures as JSON and CSV."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2

from briscola_client.arena import wording
from briscola_client.arena.contest import Contest
from briscola_client.arena.entry_pages import entry_sections, entry_words
from briscola_client.arena.folder import ENTRY_PAGES, FIGURES, PAGE, SHEET
from briscola_client.arena.scores import ranked
from briscola_client.arena.sequential import BOUND
from briscola_client.arena.sheet import Columns, as_csv
from briscola_client.text.language import _, get_language, printable
from briscola_node.files import write_whole

MOST_TICKS = 7
MOST_PLOTTED = 400  # Points on a line.


def write_reports(folder: Path, contest: Contest, report: dict[str, Any]) -> None:
    write_figures(folder, report)
    tally, order = contest.tally, ranked(report)
    points = tally.points + [Counter() for _ in contest.plan.without_bot]
    bots: list[dict[str, Any]] = [
        section | {"against": [report["crosstable"][bot][rival] for rival in order], "bars": _bars(points[bot])}
        for bot, section in zip(order, entry_sections(tally, report), strict=True)
    ]
    pages = pages_for(folder, _words(contest, report))
    write_whole(folder / PAGE, pages.get_template("report.html").render(_plots(contest, bots), bots=bots).encode())
    for bot in bots:
        if bot["file"]:
            write_whole(folder / ENTRY_PAGES / bot["file"], pages.get_template("entry.html").render(bot=bot).encode())


def write_figures(folder: Path, report: dict[str, Any], columns: Columns | None = None) -> None:
    write_whole(folder / FIGURES, json.dumps(report).encode() + b"\n")
    sheet = as_csv(report, decimal_comma=get_language() != "en", columns=columns)
    write_whole(folder / SHEET, sheet.encode("utf-8-sig"))  # Excel needs the mark to read UTF-8.


def pages_for(folder: Path, words: dict[str, Any]) -> jinja2.Environment:
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "pages"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.globals.update(language=get_language(), words=words, wording=wording, title=printable(folder.resolve().name))
    return pages


def rating_plot(bots: list[dict[str, Any]]) -> dict[str, Any]:
    """What ratings.html needs."""
    rated = [bot for bot in bots if bot["score"]]
    return {"rated": rated, "ticks": _ticks([bot[bound] for bot in rated for bound in ("rating_low", "rating_high")])}


def figure_words() -> dict[str, Any]:
    """Those that a tournament's report has too."""
    return {
        "standings": _("Standings"),
        "ratings": _("Ratings"),
        "about_ratings": _("Each bar is a 95% interval. A lead of 100 means winning about 64 games in 100."),
        "crosstable": _("Crosstable"),
    }


def _plots(contest: Contest, bots: list[dict[str, Any]]) -> dict[str, Any]:
    return rating_plot(bots) | {
        "several_tables": len(contest.plan.tables) > 1,
        "entry_pages": ENTRY_PAGES,
        "tallest": max((share for bot in bots for share in bot["bars"]), default=1),
        "evidence": _line(contest.test.evidence) if contest.test else "",
        "weighed": contest.test.games if contest.test else 0,
    }


def _bars(points: Counter[int]) -> list[float]:
    """The share of games in each ten points, from 0 to 120."""
    counts = Counter(min(taken // 10, 11) for taken in points.elements())
    return [counts[band] / points.total() for band in range(12)] if points else []


def _ticks(values: Sequence[float]) -> list[int]:
    """Round numbers that span the values."""
    if not values:
        return []
    steps = (unit * 10**power for power in range(20) for unit in (1, 2, 5))
    spans = (
        range(math.floor(min(values) / step) * step, math.floor(max(values) / step) * step + 2 * step, step)
        for step in steps
    )
    return list(next(span for span in spans if len(span) <= MOST_TICKS))


def _line(evidence: Sequence[float]) -> str:
    """SVG points in a box of 100 by 100, in which the two bounds lie at heights 10 and 90."""
    last = len(evidence) - 1
    places = [*range(0, last, last // MOST_PLOTTED + 1), last]
    return " ".join(f"{100 * place / max(last, 1):.2f},{50 - 40 * evidence[place] / BOUND:.2f}" for place in places)


def _words(contest: Contest, report: dict[str, Any]) -> dict[str, Any]:
    plan = contest.plan
    about = [wording.games_played(report)]
    # The seed would tell the authors the deals that are still to come, and a class can always hand in again.
    if contest.complete and not plan.hand_ins:
        about.append(_("Seed: {seed}.", seed=plan.seed))
    if plan.strict:
        about.append(_("A fault loses the game."))
    shared = entry_words() | figure_words()
    return shared | {
        "about": " ".join(about),
        "unfinished": "" if contest.complete else _("The contest was stopped, and these are the results so far."),
        "verdict": wording.verdict(report) if contest.test else "",
        "bot": _("Bot"),
        "columns": [
            *((_("Score a round"), _("Won")) if plan.rules.chiamata else (_("Score"),)),
            *(_("95% interval"), _("Rating"), _("Games"), _("Forfeits")),
            *(_("Points"), _("ms a move"), _("Worst game")),
        ],
        "replay": _("To step through a game: {command}", command="briscola replay FOLDER --game N"),
        "about_crosstable": _("Each row's score, in percent, against the bot in each place."),
        "points": _("Points"),
        "about_points": _("How often each bot took how many of a game's 120 points. Forfeited games are left out."),
        "evidence": _("Evidence"),
        "better": _("better"),
        "not_better": _("no better"),
        "faults": _("Faults"),
        "fault_columns": [_("Cause"), _("Faults"), _("First game")],
        "games": _("Games"),
    }
