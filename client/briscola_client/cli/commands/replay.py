"""`briscola replay`: step through a past match."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from briscola_client.cli.flags.parser import Commands, Options, command, runs
from briscola_client.cli.flags.values import whole
from briscola_client.text.language import _

if TYPE_CHECKING:
    from briscola.v1.profile_pb2 import Replay


@dataclass(frozen=True, kw_only=True)
class ReplayOptions(Options):
    record: str | None
    game: int | None
    advice: bool
    analyse: bool
    seat: int | None  # From 1, as it is typed.
    all: bool
    web: bool


def add_parser(commands: Commands) -> None:
    parser = command(commands, "replay", _("Step through a past match."), "briscola replay --analyse")
    add = parser.add_argument
    add("record", nargs="?", metavar="RECORD", help=_("a file, or a match from the history (the latest)"))
    add("--advice", action="store_true", help=_("mark the moves where the expert bot would have played otherwise"))
    add("--analyse", "--analyze", action="store_true", help=_("add each move's chances, and the coach's review"))
    add("--seat", type=whole, metavar="N", help=_("the seat to review, counting from 1 (yours)"))
    add("--all", action="store_true", help=_("print every position at once"))
    add("--game", type=whole, metavar="N", help=_("the game to show, when RECORD is a folder of briscola arena --out"))
    add("--web", action="store_true", help=_("show it in a browser"))
    runs(parser, ReplayOptions, run)


def run(options: ReplayOptions) -> int:
    import asyncio

    from briscola_client.cli.past import analysing, records
    from briscola_client.cli.past.lines import print_found
    from briscola_client.cli.past.stepper import Stepper

    path = records.find_record(options.home, options.record)

    def load(advice: bool) -> Replay:
        return records.replay_of(path, options.home, options.game, advice=advice or options.advice)

    found = load(False)
    seat = analysing.seat_to_review(found, options.seat)
    if options.analyse:
        found = asyncio.run(analysing.analysed(found, options.home))
    if options.web:
        from briscola_client.cli.past.replay_page import show_replay

        asyncio.run(show_replay(options.home, lambda advice: load(True) if advice else found, as_json=options.json))
        return 0
    if options.json:
        print_found(options, found, more={"review": analysing.review_json(found, seat)} if options.analyse else {})
        return 0
    stepper = Stepper(found, analysing.review_lines(found, seat) if options.analyse else [], seat)
    if options.all:
        stepper.print_all()
    else:
        stepper.run()
    return 0
