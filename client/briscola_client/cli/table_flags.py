"""The flags of the commands that run a node."""

from __future__ import annotations

import argparse
from collections.abc import Callable

from briscola_client.cli.flags import Commands, command, runs
from briscola_client.cli.options import (
    HomeScreenOptions,
    HostOptions,
    JoinOptions,
    NodeOptions,
    PlayOptions,
    ResumeOptions,
    ScreenOptions,
    ServeOptions,
    WatchOptions,
)
from briscola_client.text.language import _

HOME_SCREEN = "home"


def add_parsers(commands: Commands) -> None:
    def add(
        name: str, summary: str, example: str, *groups: Callable[[argparse.ArgumentParser], None]
    ) -> argparse.ArgumentParser:
        parser = command(commands, name, summary, example, listed=name != HOME_SCREEN)
        for group in (*groups, _node):
            group(parser)
        return parser

    home = add(HOME_SCREEN, _("Open the home screen."), "briscola --web", _screen, _guests)
    runs(home, HomeScreenOptions, _sit)

    play = add("play", _("Play against bots."), "briscola play --seats 4 --couples", _match, _bot, _screen)
    _opponents(play)
    play.set_defaults(turn_time_ms=0)
    runs(play, PlayOptions, _sit)

    host = add(
        "host",
        _("Open a table and sit at it."),
        "briscola host --seats 3 --bots 1",
        _match,
        _bot,
        _series,
        _screen,
        _guests,
    )
    host.add_argument("--bots", type=_whole, default=0, metavar="N", help=_("fill this many seats with bots"))
    _opponents(host)
    _seat(host)
    host.add_argument("--no-seat", action="store_true", help=_("host without playing"))
    host.add_argument("--private", action="store_true", help=_("unlisted, and only for holders of the invite"))
    host.add_argument(
        "--public-address",
        type=_text,
        default="",
        metavar="HOST[:PORT]",
        help=_("where friends outside this network reach you, such as your router's forwarded port"),
    )
    host.add_argument(
        "--stand-in", type=_opponent, metavar="BOT", help=_("this bot takes a seat whose grace time runs out")
    )
    host.add_argument("--league", type=_whole, metavar="N", help=_("keep a league for this many bot nodes"))
    host.add_argument("--games", type=_whole, metavar="N", help=_("the matches that each pair of a league plays (2)"))
    _lasting(host)
    runs(host, HostOptions, _sit)

    join = add(
        "join", _("Sit at somebody's table."), "briscola join --name Ana", _where, _bot, _series, _screen, _guests
    )
    _seat(join)
    join.add_argument(
        "--partner", type=_text, default="", metavar="NAME", help=_("in couples, sit opposite this player")
    )
    _lasting(join)
    runs(join, JoinOptions, _sit)

    watch = add("watch", _("Follow a table without a seat."), "briscola watch", _where, _screen)
    _lasting(watch)
    runs(watch, WatchOptions, _sit)

    resume = add("resume", _("Return to your unfinished match."), "briscola resume", _bot, _screen, _guests)
    resume.add_argument(
        "address", type=_text, nargs="?", default="", metavar="HOST:PORT", help=_("where another player is now")
    )
    _lasting(resume)
    runs(resume, ResumeOptions, _sit)

    runs(add("tables", _("List the tables on this network."), "briscola tables"), NodeOptions, _list_tables)

    node = add("node", _("Run a node for gRPC clients to drive."), "briscola node --player-listen 127.0.0.1:7000")
    node.add_argument(
        "--player-listen",
        default="127.0.0.1:0",
        metavar="ADDR:PORT",
        help=_("where clients connect (any port on loopback); elsewhere it takes TLS"),
    )
    runs(node, ServeOptions, _serve_clients)


# These import a command only when it runs, so that --help and the other commands start quickly.


def _sit(options: ScreenOptions) -> int:
    from briscola_client.cli import running

    return running.run(options)


def _list_tables(options: NodeOptions) -> int:
    from briscola_client.cli import tables

    return tables.run(options)


def _serve_clients(options: ServeOptions) -> int:
    from briscola_client.cli import node

    return node.run(options)


def _node(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--name", help=_("what others call you (as last time, or your login)"))
    add("--listen", metavar="ADDR:PORT", help=_("where other nodes connect; port 0 takes any that is free"))
    add("--no-discovery", action="store_true", help=_("neither announce nor look for tables on the network"))


def _match(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--seats", "--players", type=_whole, metavar="N", help=_("2, 3, 4 or 6 (2; with --couples, 4)"))
    add("--couples", action="store_true", help=_("two against two"))
    add("--signals", action="store_true", help=_("partners may signal, and see each other's last cards"))
    add("--rounds", type=_whole, metavar="N", help=_("the rounds that a side must win; in Chiamata, those played (1)"))
    add(
        "--rules",
        type=str.lower,
        choices=("spanish", "italian", "chiamata"),
        default="",
        help=_("the rule set (spanish); chiamata is the game for five"),
    )
    add(
        "--room",
        type=_text,
        default="",
        metavar="NAME",
        help=_("play for chips: passport, tourist, priority, business or luxury"),
    )
    add(
        "--turn-time",
        dest="turn_time_ms",
        type=_milliseconds,
        metavar="S",
        help=_("seconds for a move; 0 for no clock (60; 0 in play)"),
    )
    add(
        "--grace",
        dest="grace_ms",
        type=_milliseconds,
        metavar="S",
        help=_("seconds that an absent seat is waited for (120)"),
    )


def _opponents(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--against",
        type=_opponent,
        default="greedy",
        metavar="BOT",
        help=_("the bots: easy, medium (the default), hard, random, or your own, as for --bot"),
    )


def _where(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "invite_words",
        type=_text,
        nargs="*",
        metavar="INVITE",
        help=_("an invite or HOST:PORT; else one is looked for"),
    )


def _seat(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seat", type=int, choices=range(1, 7), help=_("the seat that you want, counting from 1"))


def _bot(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--bot", help=_("a bot decides for you: easy, medium, hard, random, FILE.py, FILE.js, a folder or exec:COMMAND")
    )


def _series(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--matches", type=_whole, metavar="N", help=_("play this many matches unattended; 0: for ever"))


def _lasting(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--lasting", action="store_true", help=_("with --json or a pipe, stay from match to match, as a screen does")
    )


def _screen(parser: argparse.ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--plain", action="store_true", help=_("lines of text, for screen readers and simple terminals"))
    add("--web", action="store_true", help=_("the table in your browser"))


def _guests(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--guests", action="store_true", help=_("with --web, let phones on this network take seats"))


def _text(word: str) -> str:
    """An argument in another encoding than the locale's is no text that a message can carry."""
    return word.encode(errors="replace").decode()


def _opponent(word: str) -> str:
    from briscola_client.bots.spec import built_in_name, folder_of, main_file

    # A file or a command is checked later, as that of --bot is.
    if built_in_name(word) or not word.isalpha() or folder_of(word) or main_file(f"{word}.py"):
        return built_in_name(word) or word
    raise argparse.ArgumentTypeError(_('"{word}" is not easy, medium, hard or random', word=word[:20]))


def _whole(word: str) -> int:
    if not (word.isascii() and word.strip().isdigit() and len(word) < 10):
        raise argparse.ArgumentTypeError(_('"{word}" is not a whole number of 0 or more', word=word[:20]))
    return int(word)


def _milliseconds(word: str) -> int:
    try:
        seconds = float(word.replace(",", "."))
    except ValueError:
        seconds = -1
    if not 0 <= seconds < 1_000_000:
        raise argparse.ArgumentTypeError(_('"{word}" is not a number of seconds', word=word[:20]))
    return max(round(1000 * seconds), seconds > 0)
