"""`briscola history`: list past matches."""

from __future__ import annotations

import sys
from contextlib import closing
from dataclasses import dataclass

from briscola_client.cli.flags.parser import Commands, Options, command, runs
from briscola_client.cli.flags.values import whole
from briscola_client.text.language import _


@dataclass(frozen=True, kw_only=True)
class HistoryOptions(Options):
    limit: int
    offset: int
    find: str


def add_parser(commands: Commands) -> None:
    parser = command(commands, "history", _("List your past matches."), "briscola history --limit 50")
    parser.add_argument("--limit", type=whole, default=20, metavar="N", help=_("matches to list (20; 0 for all)"))
    parser.add_argument("--offset", type=whole, default=0, metavar="N", help=_("newer matches to skip"))
    parser.add_argument(
        "--find", default="", metavar="WORDS", help=_("only those with this player, room, result or date")
    )
    runs(parser, HistoryOptions, run)


def run(options: HistoryOptions) -> int:
    from briscola_client.cli.past.lines import history_lines, print_found, unfinished_lines
    from briscola_client.cli.past.records import open_ledger, unfinished
    from briscola_client.view.history import fits

    with closing(open_ledger(options.home)) as ledger:
        if options.find:
            found = ledger.history(sys.maxsize)
            fitting = [match for match in found.matches if fits(match, options.find)][options.offset :]
            found = type(found)(matches=fitting[: options.limit or None], problems=found.problems)
        else:
            found = ledger.history(options.limit or sys.maxsize, options.offset)
    lines = [*history_lines(found.matches), "", _("To step through one: briscola replay MATCH")]
    lines = lines if found.matches else [_("There are no matches to list.")]
    if not (options.json or options.find or options.offset):
        lines = [*unfinished_lines(unfinished(options.home)), *lines]
    print_found(options, found, lines, found.problems)
    return 0
