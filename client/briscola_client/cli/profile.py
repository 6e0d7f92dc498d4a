"""`briscola profile`, `history` and `replay`. They read the home themselves, so a node may be holding it."""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from briscola_client.cli.flags import Commands, Options, command, runs
from briscola_client.language import _, ngettext, printable, render
from briscola_node.refusal import Code, Refusal

if TYPE_CHECKING:
    from google.protobuf.message import Message

    from briscola.v1.game_pb2 import Text
    from briscola.v1.profile_pb2 import Replay
    from briscola_node.store.ledger import Ledger

# In any of the three languages.
_YES = ("y", "yes", "s", "si", "sí", "sì")


@dataclass(frozen=True, kw_only=True)
class ProfileOptions(Options):
    export: Path | None
    imported: Path | None
    rebuild: bool
    yes: bool


@dataclass(frozen=True, kw_only=True)
class HistoryOptions(Options):
    limit: int
    offset: int


@dataclass(frozen=True, kw_only=True)
class ReplayOptions(Options):
    record: str | None
    game: int | None
    advice: bool
    all: bool
    web: bool


def add_parsers(commands: Commands) -> None:
    parser = command(commands, "profile", _("Show your level, chips and results."), "briscola profile --export me.zip")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--export", type=_path, metavar="FILE", help=_("save your secret key and your matches in one file"))
    add("--import", type=_path, metavar="FILE", dest="imported", help=_("bring such a file into this home"))
    add("--rebuild", action="store_true", help=_("verify and count every record again"))
    parser.add_argument("--yes", action="store_true", help=_("replace a file or a profile without asking"))
    runs(parser, ProfileOptions, profile)

    parser = command(commands, "history", _("List your past matches."), "briscola history --limit 50")
    parser.add_argument("--limit", type=_count, default=20, metavar="N", help=_("matches to list (20; 0 for all)"))
    parser.add_argument("--offset", type=_count, default=0, metavar="N", help=_("newer matches to skip"))
    runs(parser, HistoryOptions, history)

    parser = command(commands, "replay", _("Step through a past match."), "briscola replay --advice")
    add = parser.add_argument
    add("record", nargs="?", metavar="RECORD", help=_("a file, or a match from the history (the latest)"))
    add("--advice", action="store_true", help=_("mark the moves where the expert bot would have played otherwise"))
    add("--all", action="store_true", help=_("print every position at once"))
    add("--game", type=_count, metavar="N", help=_("the game to show, when RECORD is a folder of briscola arena --out"))
    add("--web", action="store_true", help=_("show it in a browser"))
    runs(parser, ReplayOptions, replay)


def _path(word: str) -> Path:
    with suppress(RuntimeError):
        return Path(word).expanduser()
    return Path(word)


def _count(word: str) -> int:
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
    with closing(_ledger(options.home)) as ledger, closing(Journal(options.home)) as journal:
        if options.rebuild:
            ledger.rebuild()
        found = ledger.profile(journal.held())
    _show(options, found, profile_lines(found), found.problems)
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
    from briscola_client.cli.past import history_lines

    with closing(_ledger(options.home)) as ledger:
        found = ledger.history(options.limit or sys.maxsize, options.offset)
    lines = [*history_lines(found.matches), "", _("To step through one: briscola replay MATCH")]
    _show(options, found, lines if found.matches else [_("There are no matches to list.")], found.problems)
    return 0


def replay(options: ReplayOptions) -> int:
    from briscola_client.cli.stepper import Stepper

    path = _find_record(options.home, options.record)

    def load(advice: bool) -> Replay:
        return _replay_of(path, options, advice=advice or options.advice)

    found = load(False)
    if options.web:
        import asyncio

        from briscola_client.cli.replay_page import show_replay

        asyncio.run(show_replay(options.home, load, as_json=options.json))
    elif options.json:
        _show(options, found)
    elif options.all:
        Stepper(found).print_all()
    else:
        Stepper(found).run()
    return 0


def _replay_of(path: Path, options: ReplayOptions, *, advice: bool) -> Replay:
    from briscola.v1.profile_pb2 import Replay
    from briscola_client.arena.replay import contest_at, saved_replay
    from briscola_client.bots import built_in
    from briscola_node.match.replay import replay as frames_of
    from briscola_node.store.results import load_record, past_match

    advise = built_in("expert") if advice else None
    if options.game is not None or contest_at(path):
        return saved_replay(path, options.game, advise)
    verdict = load_record(path)
    match = past_match(path, verdict)
    # A record needs no home, so trouble there only leaves out the new level.
    with suppress(Refusal), closing(_ledger(options.home)) as ledger:
        match = ledger.past_match(path, verdict)
    return Replay(match=match, frames=frames_of(verdict, advise))


def _find_record(home: Path, word: str | None) -> Path:
    from briscola_node.store.home import RECORDS, SUFFIX

    if word is None:
        with closing(_ledger(home)) as ledger:
            latest = next((match.record for match in ledger.history().matches if match.record), None)
        if latest is None:
            raise Refusal("There is no match to replay yet.", Code.NOT_FOUND)
        return Path(latest)
    if not re.fullmatch(r"[0-9a-fA-F]{4,64}", word) or Path(word).exists():
        return _path(word).absolute()
    found = list(home.glob(f"{RECORDS}/{word.lower()}*{SUFFIX}"))
    if not found:
        raise Refusal(
            "There is no record of a match {match}. To list them: briscola history", Code.NOT_FOUND, match=word
        )
    if len(found) > 1:
        raise Refusal("Several matches begin with {match}. Give more of it.", Code.AMBIGUOUS, match=word)
    return found[0]


def _ledger(home: Path) -> Ledger:
    from briscola_node.store.identity import load_identity
    from briscola_node.store.ledger import Ledger

    identity = load_identity(home)
    return Ledger(home, identity.signer.key if identity else b"")


def _show(options: Options, found: Message, lines: Iterable[str] = (), problems: Iterable[Text] = ()) -> None:
    from briscola_client.jsonform import as_line

    print(as_line(found) if options.json else "\n".join(lines), flush=True)
    for problem in problems:
        _tell(problem)


def _tell(news: Text) -> None:
    print(render(news), file=sys.stderr)
