"""The arena in a terminal: progress, faults as they come, and the tables of scores."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.table import Column, Table
from rich.text import Text

from briscola_client.arena import contest, wording
from briscola_client.arena.plan import Plan
from briscola_client.arena.result import Result
from briscola_client.arena.scores import ranked
from briscola_client.text.language import _, printable, render

MOST_MEETINGS = 6  # More are left to the crosstable.


@contextmanager
def progress(plan: Plan, done: int) -> Iterator[contest.Progress]:
    """A progress bar, above which each kind of fault is told once for each bot."""
    told: set[tuple[int, str]] = set()
    console = Console(stderr=True, soft_wrap=True)

    def show(result: Result, benched: list[int]) -> None:
        bars.advance(bar)
        for bot, showing in zip(result.fixture.lineup, result.seats, strict=True):
            for fault in showing.faults:
                if (bot, fault.template) not in told:
                    told.add((bot, fault.template))
                    values = {
                        "number": result.number,
                        "bot": printable(plan.names[bot]),
                        "cause": render(fault),
                    }
                    if showing.forfeited:
                        console.print(Text(_("Game {number}: {bot} forfeits. {cause}", **values)))
                    else:
                        console.print(Text(_("Game {number}: a cheap move was made for {bot}. {cause}", **values)))
        for bot in benched:
            name = printable(plan.names[bot])
            console.print(Text(_("{bot} hangs, so it forfeits the rest of its games without being asked.", bot=name)))

    columns = BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=console, transient=True, disable=not sys.stderr.isatty()) as bars:
        # Nobody knows how many games a sequential test will need.
        bar = bars.add_task("", total=None if plan.margin else plan.total, completed=done)
        yield show


def print_scores(plan: Plan, report: dict[str, Any]) -> None:
    console = Console(highlight=False, width=None if sys.stdout.isatty() else 200 + 5 * len(plan.bots))
    tables = report.get("tables", ())
    if plan.gauntlet or len(plan.tables) <= MOST_MEETINGS:
        for table in tables:
            console.print(Text(", ".join(map(_at_table, table["bots"]))))
    if len(plan.tables) > 1 and not plan.gauntlet:
        crosstable = _crosstable(report)
        if _fits(console, crosstable):
            console.print(crosstable, "")
        else:
            console.print(Text(_("The crosstable is too wide for this window. --csv and --out have it.")))
    rated = len(plan.tables) > 1
    standings = _standings(report, rated=rated)
    console.print(standings if not rated or _fits(console, standings) else _standings(report, rated=True, brief=True))
    sentences = [*wording.forfeits(report), wording.games_played(report)]
    for sentence in [*sentences, wording.verdict(report)] if plan.margin else sentences:
        console.print(Text(sentence), soft_wrap=True)


def _at_table(line: dict[str, Any]) -> str:
    score = wording.round_score(line) if "round_score" in line else f"{line['score']:.1%} ({wording.bounds(line)})"
    return f"{printable(line['name'])} {score}"


def _fits(console: Console, grid: Table) -> bool:
    return console.measure(grid, options=console.options.update_width(10_000)).maximum <= console.width


def _standings(report: dict[str, Any], *, rated: bool, brief: bool = False) -> Table:
    """A `brief` one leaves out the two columns that matter least, to give a narrow window's room to the names."""
    chiamata = report["rules"] == "chiamata"
    columns: list[tuple[str, bool, Callable[[dict[str, Any]], object]]] = [
        (_("Score a round"), chiamata, wording.round_score),
        (_("Won") if chiamata else _("Score"), True, lambda line: f"{line['score']:.1%}"),
        (_("95% interval"), not chiamata, wording.bounds),
        (_("Rating"), rated, wording.rating),
        (_("Points"), not brief, lambda line: f"{line['points']:.1f}"),
        (_("ms a move"), not brief, lambda line: f"{line['ms_per_move']:.2f}"),
        (_("Faults"), True, wording.fault_count),
        (_("Worst game"), True, lambda line: line["worst_game"]),
    ]
    grid = _grid(*(title for title, shown, _cell in columns if shown))
    for line in (report["bots"][bot] for bot in ranked(report)):
        cells = [str(cell(line)) if line["games"] else "-" for _title, shown, cell in columns if shown]
        if wording.has_no_bot(line):
            cells[chiamata] = f"{0:.1%}"  # Its score.
        grid.add_row(Text(printable(line["name"])), *cells)
    return grid


def _crosstable(report: dict[str, Any]) -> Table:
    """Each row's score, in percent, against the bot in each place."""
    order = [bot for bot in ranked(report) if not wording.has_no_bot(report["bots"][bot])]
    grid = _grid(*(str(place) for place in range(1, len(order) + 1)))
    for place, bot in enumerate(order, 1):
        scores = (report["crosstable"][bot][rival] for rival in order)
        name = f"{place:{len(str(len(order)))}} {printable(report['bots'][bot]['name'])}"
        grid.add_row(Text(name), *("-" if score is None else f"{100 * score:.0f}" for score in scores))
    return grid


def _grid(*titles: str) -> Table:
    return Table(
        Column(_("Bot"), overflow="fold"),
        *(Column(title, justify="right", overflow="fold") for title in titles),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
    )
