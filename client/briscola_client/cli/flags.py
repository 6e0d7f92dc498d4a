"""What every command's parser shares."""

from __future__ import annotations

import argparse
import os
from pathlib import Path
from typing import Any, NoReturn, TypeAlias

from briscola_client.language import LANGUAGES, _, printable
from briscola_node.store.home import default_home

Commands: TypeAlias = "argparse._SubParsersAction[Any]"


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """One line, where argparse would bury it under the whole usage."""
        prog = self.prog.removesuffix(" home")
        self.exit(2, _("{problem} (see: {command} --help)", problem=printable(message), command=prog) + "\n")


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
    parser.add_argument("--home", metavar="DIR", help=_("where your identity and matches are kept"))
    return parser


def add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lang", choices=LANGUAGES, help=_("the language (as last time, or the locale's)"))


def early(words: list[str]) -> argparse.Namespace:
    """--lang and --home, before the real parser exists. It reports any mistake in them."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--lang", nargs="?")
    parser.add_argument("--home", nargs="?")
    args = parser.parse_known_args(words)[0]
    # Path.expanduser raises on an unknown ~name, and Path.resolve on a loop of links.
    args.home = Path(os.path.abspath(os.path.expanduser(args.home or default_home())))  # noqa: PTH100, PTH111
    return args
