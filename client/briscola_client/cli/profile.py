"""`briscola profile`, `history` and `replay`. They read the home themselves, so a node may be holding it."""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from briscola_client.cli.flags import Commands, Options, command, runs
from briscola_client.cli.records import open_ledger, typed_path, unfinished
from briscola_client.text.language import _, ngettext, printable, render
from briscola_node.refusal import Code, Refusal

if TYPE_CHECKING:
    from google.protobuf.message import Message

    from briscola.v1.game_pb2 import Text
    from briscola.v1.profile_pb2 import Replay

# In any of the three languages.
_YES = ("y", "yes", "s", "si", "sí", "sì")


@dataclass(frozen=True, kw_only=True)
class ProfileOptions(Options):
    export: Path | None
    imported: Path | None
    rebuild: bool
    analyse: bool
    yes: bool


@dataclass(frozen=True, kw_only=True)
class HistoryOptions(Options):
    limit: int
    offset: int
    find: str


@dataclass(frozen=True, kw_only=True)
class ReplayOptions(Options):
    record: str | None
    game: int | None
    advice: bool
    analyse: bool
    seat: int | None  # From 1, as it is typed.
    all: bool
    web: bool


def add_parsers(commands: Commands) -> None:
    parser = command(commands, "profile", _("Show your level, chips and results."), "briscola profile --export me.zip")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--export", type=typed_path, metavar="FILE", help=_("save your secret key and your matches in one file"))
    add("--import", type=typed_path, metavar="FILE", dest="imported", help=_("bring such a file into this home"))
    add("--rebuild", action="store_true", help=_("verify and count every record again"))
    add("--analyse", "--analyze", action="store_true", help=_("add the coach's rating of your latest matches"))
    parser.add_argument("--yes", action="store_true", help=_("replace a file or a profile without asking"))
    runs(parser, ProfileOptions, profile)

    parser = command(commands, "history", _("List your past matches."), "briscola history --limit 50")
    parser.add_argument("--limit", type=count, default=20, metavar="N", help=_("matches to list (20; 0 for all)"))
    parser.add_argument("--offset", type=count, default=0, metavar="N", help=_("newer matches to skip"))
    parser.add_argument("--find", default="", metavar="WORDS", help=_("only those with this player, room or result"))
    runs(parser, HistoryOptions, history)

    parser = command(commands, "replay", _("Step through a past match."), "briscola replay --analyse")
    add = parser.add_argument
    add("record", nargs="?", metavar="RECORD", help=_("a file, or a match from the history (the latest)"))
    add("--advice", action="store_true", help=_("mark the moves where the expert bot would have played otherwise"))
    add("--analyse", "--analyze", action="store_true", help=_("add each move's chances, and the coach's review"))
    add("--seat", type=count, metavar="N", help=_("the seat to review, counting from 1 (yours)"))
    add("--all", action="store_true", help=_("print every position at once"))
    add("--game", type=count, metavar="N", help=_("the game to show, when RECORD is a folder of briscola arena --out"))
    add("--web", action="store_true", help=_("show it in a browser"))
    runs(parser, ReplayOptions, replay)


def count(word: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", word):
        raise argparse.ArgumentTypeError(_("{word} is not a whole number from 0 up", word=word))
    return int(word)


def profile(options: ProfileOptions) -> int:
    from briscola_client.cli.past import profile_lines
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
        from briscola_client.cli import analysing

        progress = analysing.progress_of(options.home)
        lines, more = [*lines, "", *analysing.progress_lines(progress)], {"coach": analysing.progress_json(progress)}
    _show(options, found, lines, found.problems, more)
    return 0


def _export(options: ProfileOptions, path: Path) -> int:
    from briscola_node.store.transfer import export_profile

    file = printable(str(path))
    records = export_profile(options.home, path, lambda: _agrees(options, _("{file} exists.", file=file)), _tell)
    if options.json:
        print(json.dumps({"file": str(path.absolute()), "records": records}))
        return 0
    print(ngettext("Saved {file}, with {n} record.", "Saved {file}, with {n} records.", records, file=file))
    print(_("Keep it private: whoever has it can play as you."))
    return 0


def _import(options: ProfileOptions, path: Path) -> None:
    from briscola_node.store.transfer import import_profile

    clash = _("{home} holds another player's profile.", home=printable(str(options.home)))
    records, moved = import_profile(options.home, path, lambda: _agrees(options, clash), _tell)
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


def history(options: HistoryOptions) -> int:
    from briscola_client.cli.past import history_lines, unfinished_lines
    from briscola_client.view.history import fits

    with closing(open_ledger(options.home)) as ledger:
        if options.find:
            found = ledger.history(sys.maxsize)
            fitting = [match for match in found.matches if fits(match, options.find)][options.offset :]
            found = type(found)(matches=fitting[: options.limit or None], problems=found.problems)
        else:
            found = ledger.history(options.limit or sys.maxsize, options.offset)
    lines = [*history_lines(found.matches), "", _("To step through one: briscola replay MATCH")]
    lines = lines if found.matches else [_("There are no matches to list.")]
    if not (options.json or options.find or options.offset):
        lines = [*unfinished_lines(unfinished(options.home)), *lines]
    _show(options, found, lines, found.problems)
    return 0


def replay(options: ReplayOptions) -> int:
    import asyncio

    from briscola_client.cli import analysing, records
    from briscola_client.cli.stepper import Stepper

    path = records.find_record(options.home, options.record)

    def load(advice: bool) -> Replay:
        return records.replay_of(path, options.home, options.game, advice=advice or options.advice)

    found = load(False)
    seat = analysing.seat_to_review(found, options.seat)
    if options.analyse:
        found = asyncio.run(analysing.analysed(found, options.home))
    if options.web:
        from briscola_client.cli.replay_page import show_replay

        asyncio.run(show_replay(options.home, lambda advice: load(True) if advice else found, as_json=options.json))
        return 0
    if options.json:
        _show(options, found, more={"review": analysing.review_json(found, seat)} if options.analyse else {})
        return 0
    stepper = Stepper(found, analysing.review_lines(found, seat) if options.analyse else [], seat)
    if options.all:
        stepper.print_all()
    else:
        stepper.run()
    return 0


def _show(
    options: Options,
    found: Message,
    lines: Iterable[str] = (),
    problems: Iterable[Text] = (),
    more: Mapping[str, object] | None = None,
) -> None:
    """`more` has the fields that JSON gets beside the message's own."""
    from briscola_client.streams.jsonform import as_dict

    print(json.dumps({**as_dict(found), **(more or {})}) if options.json else "\n".join(lines), flush=True)
    for problem in problems:
        _tell(problem)


def _tell(news: Text) -> None:
    print(render(news), file=sys.stderr)
