"""`briscola host`: open a table and sit at it, or keep a series or a league there."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from briscola_client.cli.flags import groups
from briscola_client.cli.flags.options import (
    MatchOptions,
    SeriesOptions,
)
from briscola_client.cli.flags.parser import Commands, command, runs
from briscola_client.cli.flags.values import opponent, text, whole
from briscola_client.text.language import _
from briscola_node.refusal import Code, Refusal

if TYPE_CHECKING:
    from briscola_client.cli.sitting.practice import HomePlayer
    from briscola_client.player import Seat
    from briscola_client.streams.backlog import Output


MOST_ENTRANTS, MOST_GAMES = 64, 1000
DEFAULT_GAMES = 2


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
    league: int | None
    games: int | None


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
    add("--league", type=whole, metavar="N", help=_("keep a league for this many bot nodes"))
    add("--games", type=whole, metavar="N", help=_("the matches that each pair of a league plays (2)"))
    groups.add_lasting(parser)
    runs(parser, HostOptions, run)


def run(options: HostOptions) -> int:
    from briscola_client.cli.sitting import running

    if options.league is not None:
        return _run_league(options)
    if options.games is not None:
        raise Refusal("--games is for --league.", Code.BAD_REQUEST)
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


def _run_league(options: HostOptions) -> int:
    from briscola.v1.evening_pb2 import TableOptions
    from briscola_client.cli.sitting import running
    from briscola_client.cli.unattended.league import keep_league

    entrants, games = _league_size(options)

    async def keep(player: HomePlayer, name: str, output: Output) -> None:
        table = await player.create_table(
            name,
            options.settings(),
            private=options.private,
            no_seat=True,
            public_address=options.public_address,
            internet=options.internet,
            relay=options.relay,
            lasting=True,
            options=TableOptions(start="league"),
        )
        await keep_league(player, table, options, name, entrants, games)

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


def _league_size(options: HostOptions) -> tuple[int, int]:
    """The entrants, and the matches that each pair plays. Refuses flags that do not go with a league."""
    entrants, games = options.league or 0, DEFAULT_GAMES if options.games is None else options.games
    if not (2 <= entrants <= MOST_ENTRANTS and 1 <= games <= MOST_GAMES):
        raise Refusal(
            "A league has 2 to {entrants} entrants, and each pair plays 1 to {games} matches.",
            Code.BAD_SETTINGS,
            entrants=MOST_ENTRANTS,
            games=MOST_GAMES,
        )
    unwanted = {
        "--seats": options.seats not in (None, 2),
        "--couples": options.couples,
        "--rules chiamata": options.rules == "chiamata",
        "--room": options.room,
        "--stand-in": options.stand_in,
        "--bot": options.bot,
        "--bots": options.bots,
        "--seat": options.seat,
        "--matches": options.matches is not None,
    }
    if flag := next((flag for flag, given in unwanted.items() if given), None):
        raise Refusal(
            "A league's matches are friendly ones between two entrants, so --league does not go with {flag}.",
            Code.BAD_SETTINGS,
            flag=flag,
        )
    return entrants, games
