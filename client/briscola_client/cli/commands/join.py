"""`briscola join`: sit at somebody else's table, or play a series there."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from briscola_client.cli.flags import groups
from briscola_client.cli.flags.options import (
    SeriesOptions,
    VisitOptions,
)
from briscola_client.cli.flags.parser import Commands, command, runs
from briscola_client.cli.flags.values import text
from briscola_client.text.language import _
from briscola_node.refusal import Code, Refusal

if TYPE_CHECKING:
    from briscola_client.player import Player, Seat
    from briscola_client.streams.backlog import Output


@dataclass(frozen=True, kw_only=True)
class JoinOptions(VisitOptions, SeriesOptions):
    starts_match = True

    seat: int | None  # From 1, as it is typed.
    partner: str


def add_parser(commands: Commands) -> None:
    parser = command(commands, "join", _("Sit at somebody's table."), "briscola join --name Ana")
    groups.add_invite(parser)
    groups.add_bot(parser)
    groups.add_matches(parser)
    groups.add_screen(parser)
    groups.add_guests(parser)
    groups.add_node(parser)
    groups.add_seat(parser)
    parser.add_argument(
        "--partner", type=text, default="", metavar="NAME", help=_("in couples, sit opposite this player")
    )
    groups.add_lasting(parser)
    runs(parser, JoinOptions, run)


def run(options: JoinOptions) -> int:
    from briscola_client.cli.sitting import running
    from briscola_client.cli.sitting.finding import choose_table

    if options.matches is not None:
        return _run_series(options)

    async def sit_down(player: Player, name: str) -> Seat:
        return await _join(options, player, name, options.invite or await choose_table(player, options))

    return running.show_table(options, sit_down)


def _run_series(options: JoinOptions) -> int:
    from briscola_client.cli.sitting import running
    from briscola_client.cli.unattended import series

    async def visit(player: Player, name: str, output: Output) -> None:
        await series.visit(player, partial(_join, options, player, name), options.invite, options, name, output)

    series.check_unattended(options, has_seat=True)
    return running.run_on_node(options, visit, has_screen=False)


async def _join(options: JoinOptions, player: Player, name: str, invite: str, accepted_room: str | None = None) -> Seat:
    series, wanted = options.matches is not None, options.seat and options.seat - 1
    lasting = series or options.stays
    seat = await player.join_table(
        invite, name, seat=wanted, partner=options.partner, lasting=lasting, accepted_room=accepted_room
    )
    if not series and (await seat.view()).evening.options.start == "league":
        await seat.leave()
        raise Refusal(
            "That table is a league of bots. To enter it, add --bot BOT --matches 0. To follow it: briscola watch",
            Code.NOT_ALLOWED,
        )
    return seat
