"""What every command's parser shares."""

from __future__ import annotations

import argparse
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NoReturn, TypeAlias, TypeVar

from briscola_client.text.language import LANGUAGES, _, printable
from briscola_node.store.home import default_home

Commands: TypeAlias = "argparse._SubParsersAction[Any]"

# The exit status after Ctrl-C, as shells report it.
INTERRUPTED = 130


@dataclass(frozen=True, kw_only=True)
class Options:
    """The flags that every command takes. A command's own options are a subclass, with a field for each flag."""

    home: Path
    json: bool = False
    lang: str | None = None


_Options = TypeVar("_Options", bound=Options)


def runs(parser: argparse.ArgumentParser, kind: type[_Options], run: Callable[[_Options], int]) -> None:
    """Make `run` the parser's command. It gets the parsed flags as a `kind`, and returns the exit status.

    A field for which the parser has no flag keeps its default. Lists become tuples, as the options are frozen.
    """

    def with_options(parsed: argparse.Namespace) -> int:
        given = {field.name: getattr(parsed, field.name) for field in fields(kind) if field.name in parsed}
        frozen: dict[str, Any] = {name: tuple(it) if isinstance(it, list) else it for name, it in given.items()}
        return run(kind(**frozen))

    parser.set_defaults(run=with_options)


class Parser(argparse.ArgumentParser):
    def parse_known_args(self, args: Iterable[str] | None = None, namespace: Any = None) -> tuple[Any, list[str]]:
        """Refuse an unknown word here, in the command's own parser, so that we can suggest one of its flags."""
        parsed, stray = super().parse_known_args(None if args is None else list(args), namespace)
        if stray:
            flag = stray[0].partition("=")[0]
            if meant := closest(flag, re.findall(r"--[a-z-]+", self.format_usage())):
                self.error(_('There is no "{word}" here. Did you mean {meant}?', word=flag, meant=meant))
            self.error(_("unrecognized arguments: %s") % " ".join(stray))
        return parsed, stray

    def error(self, message: str) -> NoReturn:
        """Print the mistake in one line. argparse would print the whole usage first."""
        prog = self.prog.removesuffix(" home")
        self.exit(2, _("{problem} (see: {command} --help)", problem=printable(message), command=prog) + "\n")


def closest(word: str, known: Iterable[str]) -> str | None:
    """The command or flag that a mistyped word most resembles, if any is near."""
    bare = {name.lstrip("-"): name for name in known}
    return next((bare[name] for name in get_close_matches(word.lstrip("-").lower(), bare, 1, cutoff=0.7)), None)


def example(line: str) -> str:
    return _("Example: {command}", command=line)


def command(
    commands: Commands, name: str, summary: str, example_line: str, *, listed: bool = True
) -> argparse.ArgumentParser:
    """A subcommand's parser, with --json, --lang and --home."""
    shown: dict[str, Any] = {"help": summary} if listed else {}
    parser: argparse.ArgumentParser = commands.add_parser(
        name,
        description=summary,
        epilog=example(example_line),
        allow_abbrev=False,
        **shown,
    )
    parser.add_argument("--json", action="store_true", help=_("machine-readable output, and nothing else"))
    add_language(parser)
    parser.add_argument(
        "--home", type=_home, default="", metavar="DIR", help=_("where your identity and matches are kept")
    )
    return parser


def add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lang", choices=LANGUAGES, help=_("the language (as last time, or the locale's)"))


def home_and_language(words: list[str]) -> Options:
    """Read --lang and --home early, to learn which language to build the real parser in. It reports any mistakes."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--lang", nargs="?")
    parser.add_argument("--home", nargs="?")
    parsed = parser.parse_known_args(words)[0]
    return Options(home=_home(parsed.home or ""), lang=parsed.lang)


def _home(word: str) -> Path:
    # Path.expanduser raises on an unknown ~name, and Path.resolve on a loop of links.
    return Path(os.path.abspath(os.path.expanduser(word or default_home())))  # noqa: PTH100, PTH111
