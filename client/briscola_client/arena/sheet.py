"""The standings and the crosstable as CSV."""

import csv
import io
from collections.abc import Sequence
from typing import Any, NamedTuple

from briscola_client.arena import wording
from briscola_client.arena.scores import ranked
from briscola_client.text.language import printable

FIGURES = (
    *("score", "low", "high", "rating", "rating_low", "rating_high"),
    *("games", "forfeits", "points", "ms_per_move", "slowest_ms", "worst_game"),
)
ROUND_SCORES = ("round_score", "round_score_low", "round_score_high")


class Columns(NamedTuple):
    """What a sheet has of a report that is no contest's: its lines in `order`, and these `figures` of each."""

    order: Sequence[int]
    figures: Sequence[str]


class _WithComma(float):
    """Still a number to the writer, which therefore does not quote it."""

    def __repr__(self) -> str:
        return super().__repr__().replace(".", ",")


def as_csv(
    report: dict[str, Any], line_end: str = "\r\n", *, decimal_comma: bool = False, columns: Columns | None = None
) -> str:
    """One row for each bot, best first. Like JSON's, the headings are the same in every language.

    Where decimals take a comma, as in Spain and Italy, a spreadsheet expects semicolons between the cells.
    """
    round_scores = ROUND_SCORES if report["rules"] == "chiamata" else ()
    order, headings = columns or Columns(ranked(report), (*round_scores, *FIGURES, "faults", "causes"))
    names = [printable(line["name"]) for line in report["bots"]]
    sheet = io.StringIO()
    # Text is always quoted, for the spreadsheets that split at the other mark too.
    rows = csv.writer(
        sheet, delimiter=";" if decimal_comma else ",", lineterminator=line_end, quoting=csv.QUOTE_NONNUMERIC
    )
    rivals = (f"against {names[bot]}" for bot in order)
    rows.writerow(["place", "name", *headings, *rivals, "contest"])
    for place, bot in enumerate(order, 1):
        line = report["bots"][bot] if columns else _contest_line(report["bots"][bot], place)
        cells = [
            line.get("place"),
            _as_text(names[bot]),
            *(_as_text(cell) if isinstance(cell, str) else cell for cell in map(line.get, headings)),
            *(report["crosstable"][bot][rival] for rival in order),
            "finished" if report["complete"] else "unfinished",
        ]
        rows.writerow(_WithComma(cell) if decimal_comma and isinstance(cell, float) else cell for cell in cells)
    return sheet.getvalue()


def _contest_line(line: dict[str, Any], place: int) -> dict[str, Any]:
    """A bot with no games has no place, and few figures."""
    few = ("games", "score") if wording.has_no_bot(line) else ("games",)
    known = line | {"place": place} if line["games"] else {figure: line[figure] for figure in few}
    return known | {"faults": wording.fault_count(line), "causes": " ".join(map(wording.cause, line["faults"]))}


def _as_text(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, even in quotes, unless an apostrophe comes first."""
    return f"'{cell}" if cell.lstrip().startswith(tuple("=+-@＝＋－＠")) else cell
