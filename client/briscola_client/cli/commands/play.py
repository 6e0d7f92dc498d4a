"""`briscola play`: a match against bots."""

from __future__ import annotations

from typing import TYPE_CHECKING

from briscola_client.cli.flags import groups
from briscola_client.cli.flags.options import (
    MatchOptions,
)
from briscola_client.cli.flags.parser import Commands, command, runs
from briscola_client.text.language import _

if TYPE_CHECKING:
    from briscola_client.cli.sitting.practice import HomePlayer
    from briscola_client.player import Seat


def add_parser(commands: Commands) -> None:
    parser = command(commands, "play", _("Play against bots."), "briscola play --seats 4 --couples")
    groups.add_match(parser)
    groups.add_bot(parser)
    groups.add_screen(parser)
    groups.add_node(parser)
    groups.add_against(parser)
    parser.set_defaults(turn_time_ms=0)
    runs(parser, MatchOptions, run)


def run(options: MatchOptions) -> int:
    from briscola_client.cli.sitting import newcomers, running

    async def sit_down(player: HomePlayer, name: str) -> Seat:
        return await player.practise(name, options.settings(), options.against)

    return running.show_table(options, sit_down, practice=True, notice=newcomers.first_visit_notice(options))
