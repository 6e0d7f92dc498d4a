"""`briscola puzzles`: positions in which the player made their worst moves."""

from __future__ import annotations

from typing import TYPE_CHECKING

from briscola_client.cli.flags import groups
from briscola_client.cli.flags.options import ExerciseOptions
from briscola_client.cli.flags.parser import Commands, command, runs
from briscola_client.text.language import _

if TYPE_CHECKING:
    from briscola_client.player import Player, Seat


def add_parser(commands: Commands) -> None:
    parser = command(commands, "puzzles", _("Solve puzzles made of your own worst moves."), "briscola puzzles")
    groups.add_name(parser)
    groups.add_screen(parser)
    runs(parser, ExerciseOptions, run)


def run(options: ExerciseOptions) -> int:
    from briscola_client.cli.past.analysing import studied
    from briscola_client.cli.sitting import running
    from briscola_client.coach.local_table import sit_at

    async def sit_down(player: Player, name: str) -> Seat:
        study = await studied(player, options.home)
        return sit_at(await study.puzzle(), name)

    return running.show_table(options, sit_down)
