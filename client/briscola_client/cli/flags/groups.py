"""The flags that several commands take. options.py has the fields that they fill in."""

from __future__ import annotations

import argparse

from briscola_client.cli.flags.values import milliseconds, opponent, text, whole
from briscola_client.text.language import _


def add_node(parser: argparse.ArgumentParser) -> None:
    add_name(parser)
    add_network(parser)


def add_name(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--name", help=_("what others call you (as last time, or your login)"))


def add_network(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--listen", metavar="ADDR:PORT", help=_("where other nodes connect; port 0 takes any that is free"))
    add("--no-discovery", action="store_true", help=_("neither announce nor look for tables on the network"))


def add_match(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--seats", "--players", type=whole, metavar="N", help=_("2, 3, 4 or 6 (2; with --couples, 4)"))
    add("--couples", action="store_true", help=_("two against two"))
    add("--signals", action="store_true", help=_("partners may signal, and see each other's last cards"))
    add("--rounds", type=whole, metavar="N", help=_("the rounds that a side must win; in Chiamata, those played (1)"))
    add(
        "--rules",
        type=str.lower,
        choices=("spanish", "italian", "chiamata"),
        default="",
        help=_("the rule set (spanish); chiamata is the game for five"),
    )
    add(
        "--room",
        type=text,
        default="",
        metavar="NAME",
        help=_("play for chips: passport, tourist, priority, business or luxury"),
    )
    add(
        "--turn-time",
        dest="turn_time_ms",
        type=milliseconds,
        metavar="S",
        help=_("seconds for a move; 0 for no clock (60; 0 in play)"),
    )
    add(
        "--grace",
        dest="grace_ms",
        type=milliseconds,
        metavar="S",
        help=_("seconds that an absent seat is waited for (120)"),
    )


def add_against(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--against",
        type=opponent,
        default="greedy",
        metavar="BOT",
        help=_("the bots: easy, medium (the default), hard, random, or your own, as for --bot"),
    )


def add_invite(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "invite_words",
        type=text,
        nargs="*",
        metavar="INVITE",
        help=_("an invite or HOST:PORT; else one is looked for"),
    )


def add_seat(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seat", type=int, choices=range(1, 7), help=_("the seat that you want, counting from 1"))


def add_bot(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--bot", help=_("a bot decides for you: easy, medium, hard, random, FILE.py, FILE.js, a folder or exec:COMMAND")
    )


def add_matches(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--matches", type=whole, metavar="N", help=_("play this many matches unattended; 0: for ever"))


def add_lasting(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--lasting", action="store_true", help=_("with --json or a pipe, stay from match to match, as a screen does")
    )


def add_screen(parser: argparse.ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--plain", action="store_true", help=_("lines of text, for screen readers and simple terminals"))
    add("--web", action="store_true", help=_("the table in your browser"))


def add_guests(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--guests", action="store_true", help=_("with --web, let phones on this network take seats"))
