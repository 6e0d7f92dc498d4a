"""The flags of `briscola learn`, `retry` and `puzzles`."""

from __future__ import annotations

import argparse

from briscola_client.cli.exercises import ExerciseOptions
from briscola_client.cli.flags import Commands, command, runs
from briscola_client.cli.profile import count
from briscola_client.text.language import _


def add_parsers(commands: Commands) -> None:
    _add(commands, "learn", _("Learn to play, in a guided round of five minutes."), "briscola learn --web")
    _add(commands, "puzzles", _("Solve puzzles made of your own worst moves."), "briscola puzzles")
    add = _add(commands, "retry", _("Play a past position again, against the hard bot."), "briscola retry").add_argument
    add("record", nargs="?", metavar="RECORD", help=_("a file, or a match from the history (the latest)"))
    add("--position", type=count, metavar="N", help=_("as briscola replay numbers them (your costliest move)"))


def _add(commands: Commands, name: str, summary: str, example: str) -> argparse.ArgumentParser:
    parser = command(commands, name, summary, example)
    parser.add_argument("--name", help=_("what others call you (as last time, or your login)"))
    add = parser.add_mutually_exclusive_group().add_argument
    add("--plain", action="store_true", help=_("lines of text, for screen readers and simple terminals"))
    add("--web", action="store_true", help=_("the table in your browser"))
    parser.set_defaults(exercise=name)
    runs(parser, ExerciseOptions, _sit)
    return parser


def _sit(options: ExerciseOptions) -> int:
    from briscola_client.cli import running  # Late, so that --help and the other commands start quickly.

    return running.run(options)
