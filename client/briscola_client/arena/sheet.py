"""The standings and the crosstable as CSV."""

import csv
import io
from typing import Any

from briscola_client.arena import wording
from briscola_client.arena.scores import ranked
from briscola_client.language import printable

FIGURES = (
    *("score", "low", "high", "rating", "rating_low", "rating_high"),
    *("games", "forfeits", "points", "ms_per_move", "slowest_ms", "worst_game"),
)
ROUND_SCORES = ("round_score", "round_score_low", "round_score_high")


def as_csv(report: dict[str, Any], line_end: str = "\r\n") -> str:
    """One row for each bot, best first. Like JSON's, the headings are the same in every language."""
    order = ranked(report)
    names = [printable(line["name"]) for line in report["bots"]]
    headings = (*ROUND_SCORES, *FIGURES) if report["rules"] == "chiamata" else FIGURES
    sheet = io.StringIO()
    # Text is always quoted, for the spreadsheets that split at semicolons too.
    rows = csv.writer(sheet, lineterminator=line_end, quoting=csv.QUOTE_NONNUMERIC)
    rows.writerow(["place", "name", *headings, "faults", "causes", *(f"against {names[bot]}" for bot in order)])
    for place, bot in enumerate(order, 1):
        line = report["bots"][bot]
        causes = " ".join(map(wording.cause, line["faults"]))
        figures = [*(line[figure] for figure in headings), wording.fault_count(line)]
        against = (report["crosstable"][bot][rival] for rival in order)
        rows.writerow([place, _as_text(names[bot]), *figures, _as_text(causes), *against])
    return sheet.getvalue()


def _as_text(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, even in quotes, unless an apostrophe comes first."""
    return f"'{cell}" if cell.lstrip().startswith(tuple("=+-@＝＋－＠")) else cell
