"""`briscola learn`: the guided rounds."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from briscola_client.cli.flags import groups
from briscola_client.cli.flags.options import ExerciseOptions
from briscola_client.cli.flags.parser import Commands, command, runs
from briscola_client.text.language import _

if TYPE_CHECKING:
    from briscola_client.player import Player, Seat

# The keys of coach.lessons.LESSONS, which is too slow to import for every command's sake.
GAMES = ("briscola", "signals", "chiamata")


@dataclass(frozen=True, kw_only=True)
class LearnOptions(ExerciseOptions):
    game: str


def add_parser(commands: Commands) -> None:
    parser = command(commands, "learn", _("Learn to play, in a guided round of five minutes."), "briscola learn --web")
    groups.add_name(parser)
    groups.add_screen(parser)
    about = _("what to learn: briscola (the plain game), signals or chiamata")
    parser.add_argument("game", nargs="?", default=GAMES[0], type=str.lower, choices=GAMES, metavar="GAME", help=about)
    runs(parser, LearnOptions, lambda options: run(options, options.game))


def run(options: ExerciseOptions, game: str = GAMES[0]) -> int:
    import asyncio

    from briscola_client.cli.sitting import running
    from briscola_client.coach.lessons import open_lesson
    from briscola_client.coach.local_table import sit_at

    async def sit_down(player: Player, name: str) -> Seat:
        return sit_at(await asyncio.to_thread(open_lesson, options.home, game), name)

    return running.show_table(options, sit_down)
