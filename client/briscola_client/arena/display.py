"""The arena for people: progress, faults as they come, and the table of scores."""

import sys
from collections.abc import Iterable
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.table import Column, Table
from rich.text import Text

from briscola_client.arena.plan import Plan
from briscola_client.arena.result import Result
from briscola_client.language import _, ngettext, printable, render


def collect(plan: Plan, batches: Iterable[list[Result]]) -> list[Result]:
    """Gather the results under a progress bar, telling each kind of fault once for each bot."""
    results: list[Result] = []
    told = set()
    columns = BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    console = Console(stderr=True, soft_wrap=True)
    with Progress(*columns, console=console, transient=True, disable=not sys.stderr.isatty()) as progress:
        bar = progress.add_task("", total=plan.total)
        for batch in batches:
            results += batch
            progress.advance(bar, len(batch))
            for result in batch:
                for bot, showing in zip(result.fixture.lineup, result.seats, strict=True):
                    for fault in showing.faults:
                        if (bot, fault.template) not in told:
                            told.add((bot, fault.template))
                            words = _(
                                "Game {number}: a cheap move was made for {bot}. {cause}",
                                number=result.fixture.number,
                                bot=printable(plan.bots[bot]),
                                cause=render(fault),
                            )
                            console.print(Text(words))
    return results


def print_scores(report: dict[str, Any], /) -> None:
    console = Console(highlight=False, width=None if sys.stdout.isatty() else 200)
    for table in report.get("tables", ()):
        scores = (f"{printable(line['name'])} {line['score']:.1%} ({_bounds(line)})" for line in table["bots"])
        console.print(Text(", ".join(scores)))
    figures = _("Score"), _("95% interval"), _("Points"), _("ms a move"), _("Faults"), _("Worst game")
    grid = Table(
        Column(_("Bot"), overflow="fold"),
        *(Column(title, justify="right", overflow="fold") for title in figures),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
    )
    for line in sorted(report["bots"], key=lambda line: -line["score"]):
        grid.add_row(
            Text(printable(line["name"])),
            f"{line['score']:.1%}",
            _bounds(line),
            f"{line['points']:.1f}",
            f"{line['ms_per_move']:.2f}",
            str(sum(fault["moves"] for fault in line["faults"])),
            str(line["worst_game"]),
        )
    console.print(grid)
    counted = ngettext("{n} game, {rules} rules.", "{n} games, {rules} rules.", report["games"], rules=report["rules"])
    console.print(Text(counted))


def _bounds(line: dict[str, Any]) -> str:
    return f"{100 * line['low']:.1f}-{line['high']:.1%}"
