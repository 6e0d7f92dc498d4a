"""A profile in one file: a zip of the identity, the preferences and the records. The ledger follows from those."""

from __future__ import annotations

import io
import itertools
import json
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from hashlib import sha256
from pathlib import Path

from briscola_node.files import unreadable, unwritable, write_whole
from briscola_node.refusal import Refusal
from briscola_node.store import identity, journal, ledger
from briscola_node.store.home import hold_home
from briscola_node.table.limits import RECORD_BYTES

FORMAT = 1
_MANIFEST = "briscola-profile.json"
_PREFERENCES = "preferences.json"
_PLAIN_NAME = re.compile(r"[0-9a-f]{64}\.briscola")
# Records are keys and signatures, which hardly shrink. A file that unpacks to many times its size is no profile.
_MOST_SHRINKAGE = 8


def export_profile(home: Path, file: Path, may_overwrite: Callable[[], bool]) -> int:
    """Returns the number of records."""
    player = identity.load_identity(home)
    if player is None:
        raise Refusal("There is no profile in {home} yet. Play a match first.", home=home)
    with closing(journal.Journal(home)) as unfinished:
        if unfinished.held():
            raise Refusal("Chips are staked on an unfinished match. Settle it first: briscola resume")
    packed = io.BytesIO()
    try:
        if file.exists() and not (file.is_file() and may_overwrite()):
            raise Refusal("{file} exists, and was left as it is.", file=file)
        records = sorted(path for path in home.glob(f"{ledger.RECORDS}/*") if ledger.is_record_name(path.name))
        with zipfile.ZipFile(packed, "w") as archive:
            archive.writestr(_MANIFEST, json.dumps({"version": FORMAT, "records": len(records)}))
            archive.writestr(identity.FILE, player.serialized())
            for path in [*home.glob(_PREFERENCES), *records]:
                archive.writestr(path.relative_to(home).as_posix(), path.read_bytes())
    except OSError as error:
        raise unreadable(error.filename, error) from None
    write_whole(file, packed.getvalue())
    return len(records)


def import_profile(home: Path, file: Path, may_replace: Callable[[], bool]) -> tuple[int, Path | None]:
    """Add what the home lacks. Returns the number of new records, and where another player's profile was moved to.

    No file is ever overwritten, so an import that is cut short can be run again.
    """
    player, files = _unpack(file)
    with hold_home(home):
        moved = None
        if _is_another_players(home, player):
            if not may_replace():
                raise Refusal("Nothing was imported: {home} keeps its profile.", home=home)
            moved = _move_aside(home)
        missing = {name: data for name, data in files.items() if not (home / name).exists()}
        for name, data in missing.items():
            write_whole(home / name, data)
    return sum(name.endswith(ledger.SUFFIX) for name in missing), moved


def _unpack(file: Path) -> tuple[identity.Identity, dict[str, bytes]]:
    """The files to write, by names that are chosen here and not by the archive."""
    with _reading(file), zipfile.ZipFile(file) as archive:
        sizes = [member.file_size for member in archive.infolist()]
        too_large = max(sizes, default=0) > RECORD_BYTES or sum(sizes) > _MOST_SHRINKAGE * file.stat().st_size
        if too_large or _MANIFEST not in archive.namelist():
            raise _no_profile(file)
        manifest = json.loads(archive.read(_MANIFEST))
        if manifest["version"] > FORMAT:
            raise Refusal("{path} was written by a newer Briscola. Update this one.", path=file)
        files = {identity.FILE: archive.read(identity.FILE)}
        if _PREFERENCES in archive.namelist():
            files[_PREFERENCES] = archive.read(_PREFERENCES)
        records = [name for name in archive.namelist() if name.startswith("records/") and name.endswith(ledger.SUFFIX)]
        if len(records) != manifest["records"]:
            raise LookupError
        for member in records:
            name, data = member.removeprefix("records/"), archive.read(member)
            name = name if _PLAIN_NAME.fullmatch(name) else sha256(data).hexdigest() + ledger.SUFFIX
            files[f"{ledger.RECORDS}/{name}"] = data
    return identity.parse_identity(files[identity.FILE], file), files


@contextmanager
def _reading(file: Path) -> Iterator[None]:
    try:
        with file.open("rb") as opened:
            if not b"PK\3\4".startswith(opened.read(4)):
                raise _no_profile(file)
    except OSError as error:
        raise unreadable(file, error) from None
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, LookupError, RuntimeError, TypeError, ValueError):
        raise Refusal("The profile {file} is damaged or cut off. Export it again.", file=file) from None


def _no_profile(file: Path) -> Refusal:
    return Refusal("{file} is not a profile. Make one with: briscola profile --export FILE", file=file)


def _is_another_players(home: Path, player: identity.Identity) -> bool:
    try:
        present = identity.load_identity(home)
    except Refusal:
        return True  # Whoever's it was, it may yet be mended.
    return present is not None and present.seed != player.seed


def _move_aside(home: Path) -> Path:
    """Make the present profile a home of its own, inside this one."""
    aside = next(path for number in itertools.count(1) if not (path := home / f"replaced-{number}").exists())
    try:
        aside.mkdir(mode=0o700)
        for pattern in (ledger.RECORDS, f"{ledger.FILE}*", f"{journal.FILE}*", _PREFERENCES, identity.FILE):
            for path in sorted(home.glob(pattern)):
                path.rename(aside / path.name)
    except OSError as error:
        raise unwritable(aside, error) from None
    return aside
