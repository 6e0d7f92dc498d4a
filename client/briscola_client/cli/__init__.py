"""The `briscola` command: it parses the command line, and runs one of `commands/`."""

from __future__ import annotations

import argparse
import contextlib
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from briscola_client import preferences
from briscola_client.cli.flags.parser import INTERRUPTED, Parser, add_language, closest, example, home_and_language
from briscola_client.streams.stdout import respell_where_needed
from briscola_client.text import language
from briscola_client.text.language import _, render
from briscola_node.refusal import Code, Refusal

_HOME = "home"
# The files of commands/, in the order in which --help lists them.
_COMMANDS = (
    *(_HOME, "play", "host", "join", "watch", "resume", "tables", "node", "learn", "puzzles", "retry"),
    *("verify", "profile", "history", "replay", "arena", "ask", "starter", "doctor"),
)


def main(argv: Sequence[str] | None = None) -> int:
    respell_where_needed()
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        # The language comes first, because the help is in it.
        early = home_and_language(words)
        language.set_language(early.lang if early.lang in language.LANGUAGES else preferences.load(early.home).language)
        parsed = parse(words)
        if problem := preferences.problem(early.home):
            print(render(problem), file=sys.stderr)
        status: int = parsed.run(parsed)
        sys.stdout.flush()
    except Refusal as refusal:
        print(render(refusal), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            stopped = Refusal("Briscola had to stop: {cause}.", Code.FILE_ERROR, cause=error.strerror or error)
            print(render(stopped), file=sys.stderr)
        # Python flushes standard output as it exits. If that file is what failed, it would print a second error.
        with contextlib.suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    return status


def parse(words: list[str]) -> argparse.Namespace:
    """Parse the command line. The result's `run` carries out the command. A mistake prints one line and exits."""
    words = _command_first(words)
    if words[0] == "help":
        words = _command_first([*words[1:], "--help"])
    parser = _parser([words[0]] if words[0] in _COMMANDS else _COMMANDS)  # Loading them all would slow every start.
    if not words[0].startswith("-") and words[0] not in _COMMANDS:
        listed = [name for name in _COMMANDS if name != _HOME]
        if meant := closest(words[0], [*listed, "help"]):
            parser.error(
                _('There is no "{word}" here. Did you mean {meant}?', word=words[0], meant=f"briscola {meant}")
            )
        parser.error(_('There is no command "{word}". Try: {commands}', word=words[0][:40], commands=", ".join(listed)))
    return parser.parse_args(words)


def _command_first(words: list[str]) -> list[str]:
    """Move the command in front of any --lang and --home. If there is no command, put the home screen's there."""
    start = 0
    while words[start:] and words[start].partition("=")[0] in ("--lang", "--home"):
        start += 1 if "=" in words[start] else 2
    if words[start:] and not words[start].startswith("-"):
        return [words[start], *words[:start], *words[start + 1 :]]
    return [_HOME, *words] if {"-h", "--help", "--version"}.isdisjoint(words) else words


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *unused: object, **also_unused: object) -> None:
        from importlib.metadata import version

        from briscola_node.versions import LINK_VERSION

        print(f"briscola {version('briscola')} (protocol {LINK_VERSION})")
        parser.exit()


def _parser(names: Sequence[str]) -> argparse.ArgumentParser:
    """A parser that knows these commands."""
    # argparse's own words come from our catalogues too.
    vars(argparse)["_"] = lambda words: words and _(words)
    parser = Parser(
        prog="briscola",
        description=_("Briscola, peer to peer. With no command, it opens the home screen."),
        epilog=example("briscola play"),
    )
    parser.add_argument("--version", action=_Version, nargs=0, help=_("show the version and exit"))
    add_language(parser)
    commands = parser.add_subparsers(title=_("commands"), metavar="COMMAND", required=True)
    for name in names:
        import_module(f"briscola_client.cli.commands.{name}").add_parser(commands)
    return parser
