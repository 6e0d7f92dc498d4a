"""`briscola profile`: level, chips and results, and moving them to another machine."""

from __future__ import annotations

import json
import sys
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from briscola_client.cli.flags.parser import Commands, Options, command, runs
from briscola_client.cli.flags.values import typed_path
from briscola_client.text.language import _, ngettext, printable
from briscola_node.refusal import Code, Refusal

# "Yes", in each of the three languages.
_YES = ("y", "yes", "s", "si", "sí", "sì")


@dataclass(frozen=True, kw_only=True)
class ProfileOptions(Options):
    export: Path | None
    imported: Path | None
    rebuild: bool
    analyse: bool
    yes: bool


def add_parser(commands: Commands) -> None:
    parser = command(commands, "profile", _("Show your level, chips and results."), "briscola profile --export me.zip")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--export", type=typed_path, metavar="FILE", help=_("save your secret key and your matches in one file"))
    add("--import", type=typed_path, metavar="FILE", dest="imported", help=_("bring such a file into this home"))
    add("--rebuild", action="store_true", help=_("verify and count every record again"))
    add("--analyse", "--analyze", action="store_true", help=_("add the coach's rating of your latest matches"))
    parser.add_argument("--yes", action="store_true", help=_("replace a file or a profile without asking"))
    runs(parser, ProfileOptions, run)


def run(options: ProfileOptions) -> int:
    from briscola_client.cli.past.lines import print_found, profile_lines
    from briscola_client.cli.past.records import open_ledger
    from briscola_node.store.journal import Journal

    if options.export:
        return _export(options, options.export)
    if options.imported:
        _import(options, options.imported)
    with closing(open_ledger(options.home)) as ledger, closing(Journal(options.home)) as journal:
        if options.rebuild:
            ledger.rebuild()
        found = ledger.profile(journal.held())
    lines, more = profile_lines(found), {}
    if options.analyse:
        from briscola_client.cli.past import analysing

        progress = analysing.progress_of(options.home)
        lines, more = [*lines, "", *analysing.progress_lines(progress)], {"coach": analysing.progress_json(progress)}
    print_found(options, found, lines, found.problems, more)
    return 0


def _export(options: ProfileOptions, path: Path) -> int:
    from briscola_client.cli.past.lines import tell
    from briscola_node.store.transfer import export_profile

    file = printable(str(path))
    records = export_profile(options.home, path, lambda: _agrees(options, _("{file} exists.", file=file)), tell)
    if options.json:
        print(json.dumps({"file": str(path.absolute()), "records": records}))
        return 0
    print(ngettext("Saved {file}, with {n} record.", "Saved {file}, with {n} records.", records, file=file))
    print(_("Keep it private: whoever has it can play as you."))
    return 0


def _import(options: ProfileOptions, path: Path) -> None:
    from briscola_client.cli.past.lines import tell
    from briscola_node.store.transfer import import_profile

    clash = _("{home} holds another player's profile.", home=printable(str(options.home)))
    records, moved = import_profile(options.home, path, lambda: _agrees(options, clash), tell)
    if moved:
        print(_("The earlier profile is kept. To use it: --home {home}", home=printable(str(moved))), file=sys.stderr)
    print(ngettext("Imported, with {n} new record.", "Imported, with {n} new records.", records), file=sys.stderr)


def _agrees(options: ProfileOptions, clash: str) -> bool:
    if options.yes:
        return True
    if sys.stdin is None or not sys.stdin.isatty():
        raise Refusal("{clash} To replace it, add --yes.", Code.NOT_ALLOWED, clash=clash)
    print(clash, _("Replace it? [y/N]"), end=" ", file=sys.stderr, flush=True)
    return sys.stdin.buffer.readline().decode(sys.stdin.encoding, "replace").strip().lower() in _YES
