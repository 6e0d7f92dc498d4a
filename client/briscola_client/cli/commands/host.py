"""`briscola host`: open a table and sit at it, or keep a series or a tournament there."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from briscola_client.cli.flags import groups
from briscola_client.cli.flags.options import (
    MatchOptions,
    SeriesOptions,
)
from briscola_client.cli.flags.parser import Commands, command, runs
from briscola_client.cli.flags.values import folder, milliseconds, opponent, text, whole
from briscola_client.text.language import _
from briscola_node.refusal import Code, Refusal

if TYPE_CHECKING:
    from briscola.v1.evening_pb2 import TableOptions
    from briscola_client.cli.sitting.practice import HomePlayer
    from briscola_client.player import Seat
    from briscola_client.streams.backlog import Output


@dataclass(frozen=True, kw_only=True)
class HostOptions(MatchOptions, SeriesOptions):
    invites_others = True

    bots: int
    seat: int | None  # From 1, as it is typed.
    no_seat: bool
    private: bool
    public_address: str
    internet: bool
    relay: str
    stand_in: str | None
    tournament: str | None
    league: int | None
    entrants: int | None
    games: int | None
    break_ms: int | None
    out: Path | None


def add_parser(commands: Commands) -> None:
    parser = command(commands, "host", _("Open a table and sit at it."), "briscola host --seats 3 --bots 1")
    groups.add_match(parser)
    groups.add_bot(parser)
    groups.add_matches(parser)
    groups.add_screen(parser)
    groups.add_guests(parser)
    groups.add_node(parser)
    add = parser.add_argument
    add("--bots", type=whole, default=0, metavar="N", help=_("fill this many seats with bots"))
    groups.add_against(parser)
    groups.add_seat(parser)
    add("--no-seat", action="store_true", help=_("host without playing"))
    add("--private", action="store_true", help=_("unlisted, and only for holders of the invite"))
    add(
        "--public-address",
        type=text,
        default="",
        metavar="HOST[:PORT]",
        help=_("where friends outside this network reach you, such as your router's forwarded port"),
    )
    add("--internet", action="store_true", help=_("let friends anywhere join, through a relay"))
    add("--relay", type=text, default="", metavar="HOST:PORT", help=_("with --internet, your own relay"))
    add("--stand-in", type=opponent, metavar="BOT", help=_("this bot takes a seat whose grace time runs out"))
    add(
        "--tournament",
        type=lambda word: word.lower().replace("_", "-"),
        choices=("round-robin", "swiss", "knockout"),
        help=_("keep a tournament, for people or bots"),
    )
    add("--entrants", type=whole, metavar="N", help=_("start the tournament when this many players or couples are in"))
    add("--league", type=whole, metavar="N", help=_("short for --tournament round-robin --entrants N"))
    add(
        "--games",
        type=whole,
        metavar="N",
        help=_("each pair's matches in a round robin (2), a Swiss's rounds, or a knockout's best of (1)"),
    )
    add(
        "--break",
        dest="break_ms",
        type=milliseconds,
        metavar="S",
        help=_("seconds that people have before each match of a tournament (20)"),
    )
    add("--out", type=folder, metavar="DIR", help=_("write the tournament's report here"))
    groups.add_lasting(parser)
    runs(parser, HostOptions, run)


def run(options: HostOptions) -> int:
    from briscola_client.cli.sitting import running

    if options.tournament or options.league is not None:
        return _run_tournament(options)
    only = {"--entrants": options.entrants, "--games": options.games, "--break": options.break_ms, "--out": options.out}
    if flag := next((flag for flag, given in only.items() if given is not None), None):
        raise Refusal("{flag} is for --league or --tournament.", Code.BAD_REQUEST, flag=flag)
    if options.matches is not None:
        return _run_series(options)
    return running.show_table(options, partial(_open_table, options))


def _run_series(options: HostOptions) -> int:
    from briscola_client.cli.sitting import running
    from briscola_client.cli.unattended import series

    async def host(player: HomePlayer, name: str, output: Output) -> None:
        await series.host(player, await _open_table(options, player, name), options, name, output)

    series.check_unattended(options, has_seat=not options.no_seat)
    return running.run_on_node(options, host, has_screen=False)


def _run_tournament(options: HostOptions) -> int:
    from briscola_client.cli.sitting import running
    from briscola_client.cli.unattended import tournament

    table_options = _tournament_options(options)
    if not (table_options.tournament.entrants or options.json or tournament.has_screen(options)):
        raise Refusal("Nobody is here to press Start, so give --entrants N.", Code.BAD_REQUEST)
    if options.out:
        from briscola_client.arena.tournament_report import prepare_folder

        prepare_folder(options.out)

    async def keep(player: HomePlayer, name: str, output: Output) -> None:
        settings = options.settings()
        if options.stand_in:
            settings.stand_in = options.stand_in
        table = await player.create_table(
            name,
            settings,
            private=options.private,
            no_seat=True,
            bots=[options.against] * min(options.bots, 1000),
            public_address=options.public_address,
            internet=options.internet,
            relay=options.relay,
            options=table_options,
            go_on=True,
        )
        await tournament.keep(player, table, options, name, options.out)

    return running.run_on_node(options, keep, has_screen=True)


async def _open_table(options: HostOptions, player: HomePlayer, name: str) -> Seat:
    from briscola.v1.evening_pb2 import TableOptions
    from briscola_client.bots.spec import built_in_name
    from briscola_node.game.settings import with_defaults

    series = options.matches is not None
    settings = options.settings()
    if options.stand_in:
        settings.stand_in = options.stand_in
    bots, is_built_in = min(options.bots, 1000), built_in_name(options.against)
    if not is_built_in and bots > (room := with_defaults(settings).seats - (not options.no_seat)):
        raise Refusal("This table has room for {most} bots, not {bots}.", Code.TABLE_FULL, most=room, bots=bots)
    table = await player.create_table(
        name,
        settings,
        private=options.private,
        no_seat=options.no_seat,
        bots=[options.against] * bots if is_built_in else [],
        seat=options.seat and options.seat - 1,
        public_address=options.public_address,
        internet=options.internet,
        relay=options.relay,
        lasting=series or options.stays,
        options=TableOptions(start="full", rotation="take_turns") if series else None,
    )
    if bots and not is_built_in:
        await player.opponents.seat(table, options.against, bots)
    return table


def _tournament_options(options: HostOptions) -> TableOptions:
    """Refuses flags that do not go with a tournament, before any node starts."""
    from briscola.v1.evening_pb2 import TableOptions
    from briscola.v1.tournament_pb2 import TournamentPlan
    from briscola_client.bots.spec import built_in_name
    from briscola_node.game.settings import with_defaults
    from briscola_node.table.tournament.plan import check_size, checked_plan

    league = options.league is not None
    unwanted = {
        "--tournament": league and options.tournament,
        "--entrants": league and options.entrants is not None,
        "--bot": options.bot,
        "--against FILE": not built_in_name(options.against),
        "--seat": options.seat,
        "--matches": options.matches is not None,
    }
    if flag := next((flag for flag, given in unwanted.items() if given), None):
        kind = "--league" if league else "--tournament"
        raise Refusal("{kind} does not go with {flag}.", Code.BAD_SETTINGS, kind=kind, flag=flag)
    if (entrants := options.league if league else options.entrants) is not None:
        check_size(entrants)
    plan = TournamentPlan(
        format=options.tournament or "round-robin",
        entrants=entrants or 0,
        games=options.games,
        break_ms=options.break_ms,
    )
    return TableOptions(tournament=checked_plan(plan, with_defaults(options.settings())))
