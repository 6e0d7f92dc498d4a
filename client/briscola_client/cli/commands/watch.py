"""`briscola watch`: follow a table without a seat."""

from __future__ import annotations

from typing import TYPE_CHECKING

from briscola_client.cli.flags import groups
from briscola_client.cli.flags.options import (
    VisitOptions,
)
from briscola_client.cli.flags.parser import Commands, command, runs
from briscola_client.text.language import _

if TYPE_CHECKING:
    from briscola_client.player import Player, Seat


def add_parser(commands: Commands) -> None:
    parser = command(commands, "watch", _("Follow a table without a seat."), "briscola watch")
    groups.add_invite(parser)
    groups.add_screen(parser)
    groups.add_node(parser)
    groups.add_lasting(parser)
    runs(parser, VisitOptions, run)


def run(options: VisitOptions) -> int:
    from briscola_client.cli.sitting import running
    from briscola_client.cli.sitting.finding import choose_table

    async def sit_down(player: Player, name: str) -> Seat:
        invite = options.invite or await choose_table(player, options, to_watch=True)
        return await player.join_table(invite, name, watch=True, lasting=options.stays)

    return running.show_table(options, sit_down)
