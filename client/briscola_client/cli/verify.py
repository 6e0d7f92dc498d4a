"""`briscola verify`: check a match record, offline and with no secret."""

from __future__ import annotations

import argparse
import json
from pathlib import Path

from briscola_client.cli.flags import Commands, command
from briscola_client.language import _, listed, printable, render
from briscola_node.files import unreadable
from briscola_node.refusal import Refusal


def add_parsers(commands: Commands) -> None:
    parser = command(commands, "verify", _("Check a match record."), "briscola verify match.briscola")
    parser.add_argument("record", type=Path, metavar="RECORD", help=_("the record's file"))
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from briscola_client.narration import terms
    from briscola_node.table.limits import RECORD_BYTES
    from briscola_node.table.record import read_record

    try:
        try:
            with args.record.open("rb") as file:
                verdict = read_record(file.read(RECORD_BYTES + 1))
        except OSError as error:
            raise unreadable(args.record, error) from None
    except Refusal as refusal:
        if args.json:
            print(json.dumps({"sound": False, "problem": render(refusal)}))
        raise
    ending, charter = verdict.ending, verdict.terms.charter
    explanation = [render(text) for text in verdict.explanation]
    if args.json:
        found = {
            "sound": True,
            "match_id": verdict.terms.match_id.hex(),
            "names": verdict.terms.names,
            "reason": ending.reason,
            "winners": ending.winners,
            "at_fault": ending.at_fault,
            "rounds_won": ending.rounds_won,
            "step": ending.step,
            "proved": ending.proved,
            "claimed_by": ending.claimed_by,
            "explanation": explanation,
        }
        print(json.dumps(found))
        return 0
    print(_("The record is sound."))
    print(f"{listed(map(printable, verdict.terms.names))}: {terms(charter.settings)}.", *explanation, sep="\n")
    if ending.proved:
        print(_("This result is proved by the players' own signatures."))
    elif not ending.absent and verdict.keeper is not None:
        print(_("This ending is only claimed, by {name}.", name=printable(charter.members[verdict.keeper].name)))
    return 0
