"""`briscola resume`: return to the newest unfinished match."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from briscola_client.cli.flags import groups
from briscola_client.cli.flags.options import (
    ScreenOptions,
)
from briscola_client.cli.flags.parser import Commands, command, runs
from briscola_client.cli.flags.values import text
from briscola_client.text.language import _

if TYPE_CHECKING:
    from briscola_client.player import Player, Seat


@dataclass(frozen=True, kw_only=True)
class ResumeOptions(ScreenOptions):
    address: str


def add_parser(commands: Commands) -> None:
    parser = command(commands, "resume", _("Return to your unfinished match."), "briscola resume")
    groups.add_bot(parser)
    groups.add_screen(parser)
    groups.add_guests(parser)
    groups.add_node(parser)
    parser.add_argument(
        "address", type=text, nargs="?", default="", metavar="HOST:PORT", help=_("where another player is now")
    )
    groups.add_lasting(parser)
    runs(parser, ResumeOptions, run)


def run(options: ResumeOptions) -> int:
    from briscola_client.cli.screens import browser
    from briscola_client.cli.sitting import running
    from briscola_client.cli.sitting.practice import is_practice

    async def sit_down(player: Player, name: str) -> Seat:
        return await player.resume(address=options.address, lasting=options.stays)

    if browser.open_running_page(options):
        return 0
    return running.show_table(options, sit_down, practice=is_practice(options.home), resuming=True)
