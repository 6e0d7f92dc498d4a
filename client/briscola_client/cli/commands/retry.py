"""`briscola retry`: play a position of a past match again."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from briscola_client.cli.flags import groups
from briscola_client.cli.flags.options import ExerciseOptions
from briscola_client.cli.flags.parser import Commands, command, runs
from briscola_client.cli.flags.values import whole
from briscola_client.text.language import _
from briscola_node.refusal import Code, Refusal

if TYPE_CHECKING:
    from briscola_client.coach.exercise import Exercise
    from briscola_client.player import Player, Seat


@dataclass(frozen=True, kw_only=True)
class RetryOptions(ExerciseOptions):
    record: str | None
    position: int | None  # From 1, as it is typed.


def add_parser(commands: Commands) -> None:
    parser = command(commands, "retry", _("Play a past position again, against the hard bot."), "briscola retry")
    groups.add_name(parser)
    groups.add_screen(parser)
    add = parser.add_argument
    add("record", nargs="?", metavar="RECORD", help=_("a file, or a match from the history (the latest)"))
    add("--position", type=whole, metavar="N", help=_("as briscola replay numbers them (your costliest move)"))
    runs(parser, RetryOptions, run)


def run(options: RetryOptions) -> int:
    from briscola_client.cli.sitting import running
    from briscola_client.coach.local_table import sit_at

    async def sit_down(player: Player, name: str) -> Seat:
        return sit_at(await _exercise(options), name)

    return running.show_table(options, sit_down)


async def _exercise(options: RetryOptions) -> Exercise:
    import asyncio

    from briscola_client.cli.past import records
    from briscola_client.cli.past.analysing import analysed
    from briscola_client.coach.retry import Retry
    from briscola_client.coach.review import mistakes

    home = options.home
    replay = await asyncio.to_thread(lambda: records.replay_of(records.find_record(home, options.record), home))
    if options.position is not None:
        return Retry(replay, options.position - 1)
    if not (found := mistakes(await analysed(replay, home), replay.match.seat)):
        raise Refusal("You made no real mistake in that match. Choose a position with --position N.", Code.NOT_FOUND)
    return Retry(replay, found[0].frame)
