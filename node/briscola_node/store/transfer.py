"""Exporting a profile to one file, and importing it. The ledger is left out, because it follows from the records.

The coach's files go too. Its analyses, which give the rating, would take minutes to make again, and nothing else has
the signals of past matches.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from briscola_node.files import read_whole, unreadable, write_whole
from briscola_node.limits import RECORD_BYTES
from briscola_node.match.better import strength
from briscola_node.match.record import may_be_provisional, read_record
from briscola_node.refusal import Code, Refusal, sentence
from briscola_node.store import identity
from briscola_node.store.archive import COACH, COACH_FILE_BYTES, is_coach_name, open_archive, pack
from briscola_node.store.home import PREFERENCES, RECORDS, hold_home, is_record_name, set_aside
from briscola_node.store.journal import Journal
from briscola_node.store.results import keeper_key, read_record_file, signature_fault

if TYPE_CHECKING:
    from briscola.v1.game_pb2 import Text


def export_profile(
    home: Path, file: Path, may_overwrite: Callable[[], bool], tell: Callable[[Text], None] = lambda news: None
) -> int:
    """Returns the number of records. `tell` hears of each damaged one, before an older backup is overwritten."""
    player = identity.load_identity(home)
    if player is None:
        raise Refusal("There is no profile in {home} yet. Play a match first.", Code.NOT_FOUND, home=home)
    with contextlib.closing(Journal(home)) as journal:
        if journal.held():
            raise Refusal("Chips are staked on an unfinished match. Settle it first: briscola resume", Code.NOT_ALLOWED)
    records = {path.name: read_record_file(path) for path in _records(home)}
    for name, data in records.items():
        if signature_fault(data) is Code.DAMAGED:
            tell(sentence("The record {file} is damaged. Importing an earlier backup can mend it.", file=name))
    # One that is past the limit was not read to its end, and an import would refuse the whole profile for it.
    records = {name: data for name, data in records.items() if len(data) <= RECORD_BYTES}
    try:
        preferences = read_whole(home / PREFERENCES) if (home / PREFERENCES).exists() else None
        if file.exists() and not (file.is_file() and may_overwrite()):
            raise Refusal("{file} exists, and was left as it is.", Code.NOT_ALLOWED, file=file)
    except OSError as error:
        raise unreadable(error.filename or home / PREFERENCES, error) from None
    write_whole(file, pack(player, preferences, records, _coach_files(home)))
    return len(records)


def import_profile(
    home: Path, file: Path, may_replace: Callable[[], bool], tell: Callable[[Text], None] = lambda news: None
) -> tuple[int, Path | None]:
    """Add what the home lacks, and mend what is damaged in it. `tell` hears of each file that is mended.

    Returns the number of new records, and where another player's profile was moved to. A sound file is
    overwritten only by a better record of its match, so an import that is cut short can be run again.
    """
    with open_archive(file) as archive, hold_home(home):
        moved = None
        if _is_another_players(home, archive.player):
            played = _has_played(home)
            if played and not may_replace():
                raise Refusal("Nothing was imported: {home} keeps its profile.", Code.NOT_ALLOWED, home=home)
            aside = set_aside(home, PREFERENCES, identity.FILE, COACH)
            moved = aside if played else None
        _restore_identity(home, archive.player, tell)
        if archive.preferences is not None and not (home / PREFERENCES).exists():
            write_whole(home / PREFERENCES, archive.preferences)
        added = 0
        for name, data in archive.records():
            path = home / RECORDS / name
            if not path.exists():
                write_whole(path, data)
                added += 1
            elif _mends(data, present := read_record_file(path)):
                write_whole(path, data)
                tell(_mended(path))
            elif _improves(data, present):
                write_whole(path, data)
                added += 1
        for name, data in archive.coach_files():
            if not (home / COACH / name).exists():
                write_whole(home / COACH / name, data)
    return added, moved


def _coach_files(home: Path) -> dict[str, bytes]:
    """One that cannot be read is left out. The profile is whole without it."""
    files = {}
    for path in sorted(home.glob(f"{COACH}/*")):
        if is_coach_name(path.name):
            with contextlib.suppress(OSError):
                files[path.name] = read_whole(path, COACH_FILE_BYTES)
    return files


def _records(home: Path) -> list[Path]:
    return sorted(path for path in home.glob(f"{RECORDS}/*") if is_record_name(path.name))


def _is_another_players(home: Path, player: identity.Identity) -> bool:
    try:
        present = identity.load_identity(home)
    except Refusal as refusal:
        # If it is not clearly this player's, it is kept: its owner may yet mend it.
        return refusal.code is not Code.DAMAGED or not player.wrote(read_whole(home / identity.FILE))
    return present is not None and present.seed != player.seed


def _has_played(home: Path) -> bool:
    """Opening Briscola makes an identity. Until that has sat at a match, nobody would call it a profile."""
    try:
        identity.load_identity(home)
        with contextlib.closing(Journal(home)) as journal:
            return bool(_records(home) or journal.unfinished())
    except Refusal:
        return True  # We cannot tell, so the player is asked.


def _restore_identity(home: Path, player: identity.Identity, tell: Callable[[Text], None]) -> None:
    path = home / identity.FILE
    try:
        if identity.load_identity(home) is None:
            write_whole(path, player.serialized())
    except Refusal as refusal:
        if refusal.code is not Code.DAMAGED:
            raise
        write_whole(path, player.serialized())
        tell(_mended(path))


def _mends(backup: bytes, present: bytes) -> bool:
    if backup == present:
        return False
    # Damage to the first line, which gives the format, can make a record pass for one of a later version.
    only_the_first_line_differs = backup.partition(b"\n")[2] == present.partition(b"\n")[2]
    damaged = only_the_first_line_differs or signature_fault(present) is Code.DAMAGED
    return damaged and signature_fault(backup) is None


def _improves(backup: bytes, present: bytes) -> bool:
    """Whether the player's other home has seen better evidence. It has judged that already, and signed it."""
    if backup == present or not may_be_provisional(present):
        return False
    try:
        ours, other = read_record(present), read_record(backup)
    except Refusal:
        return False
    same = ours.charter.match_id == other.charter.match_id and keeper_key(ours) == keeper_key(other)
    return same and ours.provisional and strength(other) > strength(ours)


def _mended(path: Path) -> Text:
    return sentence("{file} was damaged, and has been mended from the backup.", file=path.name)
