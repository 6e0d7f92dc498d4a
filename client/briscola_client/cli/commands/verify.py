"""`briscola verify`: check match records, offline and with no secret."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from briscola_client.cli.flags.parser import Commands, Options, command, runs
from briscola_client.text.language import _, listed, printable, render
from briscola_node.refusal import Refusal

if TYPE_CHECKING:
    from briscola_node.match.record import Verdict


@dataclass(frozen=True, kw_only=True)
class VerifyOptions(Options):
    records: tuple[Path, ...]


def add_parser(commands: Commands) -> None:
    parser = command(commands, "verify", _("Check a match record."), "briscola verify match.briscola")
    parser.add_argument("records", type=Path, nargs="+", metavar="RECORD", help=_("the record's file, or several"))
    runs(parser, VerifyOptions, run)


def run(options: VerifyOptions) -> int:
    paths = [path for given in options.records for path in _expanded(given)]
    if len(paths) == 1:
        return 0 if _verify(paths[0], options.json, named=False) else 1
    sound = sum(_verify(path, options.json, named=True) for path in paths)
    if not options.json:
        print(_("Sound records: {sound} of {all}.", sound=sound, all=len(paths)))
    return 0 if sound == len(paths) else 1


def _expanded(path: Path) -> list[Path]:
    """Windows shells leave *.briscola for the program to expand."""
    if "*" not in path.name:
        return [path]
    matches = [other for other in path.parent.glob("*") if fnmatch(other.name, path.name)]
    return sorted(matches) or [path]


def _verify(path: Path, as_json: bool, *, named: bool) -> bool:
    """Report on one record, and return whether it is sound. Among several, each report names its file."""
    from briscola_node.match.record import read_record
    from briscola_node.store.results import read_record_file

    file = {"file": str(path)} if named else {}
    label = f"{printable(str(path))}: " if named else ""
    try:
        verdict = read_record(read_record_file(path))
    except Refusal as refusal:
        if as_json:
            print(json.dumps({**file, "sound": False, "problem": render(refusal)}), flush=True)
        print(label + render(refusal), file=sys.stderr)
        return False
    if as_json:
        print(json.dumps({**file, "sound": True, **_fields(verdict)}), flush=True)
    else:
        print(label + _("The record is sound."), *_lines(verdict), sep="\n  " if named else "\n", flush=True)
    return True


def _fields(verdict: Verdict) -> dict[str, object]:
    ending = verdict.ending
    return {
        "match_id": verdict.charter.match_id.hex(),
        "names": verdict.charter.names,
        "players": [player.name for player in verdict.players],
        "reason": ending.reason,
        "winners": ending.winners,
        "at_fault": ending.at_fault,
        "rounds_won": ending.rounds_won,
        "step": ending.step,
        "proved": _proved(verdict),
        "provisional": verdict.provisional,
        "claimed_by": ending.claimed_by,
        "explanation": [render(text) for text in verdict.explanation],
        "totals": ending.totals,
        "pauses": _pauses(verdict),
        "earlier_parts": [part.charter.match_id.hex() for part in verdict.earlier],
        "earlier_parts_missing": _missing_parts(verdict),
    }


def _proved(verdict: Verdict) -> bool:
    return verdict.ending.proved and not _missing_parts(verdict)


def _pauses(verdict: Verdict) -> int:
    return sum(len(part.evidence.pauses.taken()) for part in (*verdict.earlier, verdict))


def _missing_parts(verdict: Verdict) -> int:
    """How many earlier parts of the match the record lacks. A node that took over a lost seat never saw them."""
    return verdict.charter.message.continues.parts - len(verdict.earlier)


def _replacements(verdict: Verdict) -> Iterator[str]:
    parts = (*verdict.earlier, verdict)
    if _missing_parts(verdict):
        yield _(
            "The match began before this record does. Its score before round {round} is only claimed, by the players.",
            round=parts[0].charter.message.continues.round,
        )
    yield from _handovers(parts[0])
    for before, after in pairwise(parts):
        cited = after.charter.message.continues
        for seat in cited.replaced:
            old, new = printable(before.players[seat].name), printable(after.charter.names[seat])
            yield _(
                "{old} was claimed to be absent in round {round}, and {new} took that seat.",
                old=old,
                round=cited.round,
                new=new,
            )
        yield from _handovers(after)


def _handovers(part: Verdict) -> Iterator[str]:
    for old, new in zip(part.charter.names, part.players, strict=True):
        if new.name != old:
            yield _("The seat of {old} was given to {new}.", old=printable(old), new=printable(new.name))


def _lines(verdict: Verdict) -> list[str]:
    from briscola_client.text.phrases import terms

    ending, charter = verdict.ending, verdict.charter.message
    lines = [f"{listed(printable(player.name) for player in verdict.players)}: {terms(charter.settings)}."]
    lines += _replacements(verdict)
    if pauses := _pauses(verdict):
        lines.append(_("Pauses, each signed by every seat: {count}.", count=pauses))
    lines += map(render, verdict.explanation)
    if _proved(verdict):
        lines.append(_("This result is proved by the players' own signatures."))
    elif not (ending.proved or ending.absent) and verdict.writer is not None:
        lines.append(_("This ending is only claimed, by {name}.", name=printable(charter.members[verdict.writer].name)))
    if verdict.provisional:
        lines.append(_("The record is provisional: another player's may replace it, if that holds better evidence."))
    return lines
