"""The file of an exported profile: a zip of a manifest, the identity, the preferences, the records and
the coach's files.

Anybody can hand us such a file, so nothing in it is believed: not its sizes, and not its names.
"""

from __future__ import annotations

import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from hashlib import sha256
from pathlib import Path

from briscola_node.files import SMALL_FILE_BYTES, unreadable
from briscola_node.limits import RECORD_BYTES
from briscola_node.refusal import Code, Refusal
from briscola_node.store import identity
from briscola_node.store.home import PREFERENCES, RECORDS, SUFFIX

# Version 1 had none of the coach's files.
FORMAT = 2
COACH = "coach"
COACH_FILE_BYTES = RECORD_BYTES
_COACH_NAME = re.compile(r"[0-9a-f]{64}\.(analysis|[0-5]\.signals)")
_MANIFEST = "briscola-profile.json"
_PLAIN_NAME = re.compile(r"[0-9a-f]{64}\.briscola")
# Records are keys and signatures, which hardly shrink. A file that unpacks to many times its size is no profile.
_MOST_SHRINKAGE = 8
# Only these can be unpacked a limited amount at a time. With bzip2 or LZMA, zipfile lets a few kB become gigabytes.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
# All that zipfile and json raise at damaged bytes.
_DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, EOFError, LookupError, RuntimeError, TypeError, ValueError)


def is_coach_name(name: str) -> bool:
    return bool(_COACH_NAME.fullmatch(name))


def pack(
    player: identity.Identity, preferences: bytes | None, records: Mapping[str, bytes], coach: Mapping[str, bytes]
) -> bytes:
    """`records` and `coach` are by file name."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr(_MANIFEST, json.dumps({"version": FORMAT, "records": len(records)}))
        archive.writestr(identity.FILE, player.serialized())
        if preferences is not None:
            archive.writestr(PREFERENCES, preferences)
        for name, data in records.items():
            archive.writestr(f"{RECORDS}/{name}", data)
        for name, data in coach.items():
            archive.writestr(f"{COACH}/{name}", data)
    return packed.getvalue()


class Archive:
    """An exported profile that has been read through once and found whole. It holds one record in memory at a time."""

    def __init__(self, file: Path, opened: zipfile.ZipFile) -> None:
        self._file, self._zip = file, opened
        self._check_claims()
        with _reading(file):
            manifest = json.loads(self._read(opened.getinfo(_MANIFEST)))
            if manifest["version"] > FORMAT:
                raise Refusal("{path} was written by a newer Briscola. Update this one.", Code.NEEDS_UPDATE, path=file)
            if sum(map(_is_record, opened.infolist())) != manifest["records"]:
                raise _damaged(file)
            for member in opened.infolist():
                self._read(member)
            self.player = identity.parse_identity(self._read(opened.getinfo(identity.FILE)), file)
            self.preferences = self._read(opened.getinfo(PREFERENCES)) if PREFERENCES in opened.namelist() else None

    def records(self) -> Iterator[tuple[str, bytes]]:
        """Each record, under a file name that is safe to write to."""
        for member in filter(_is_record, self._zip.infolist()):
            with _reading(self._file):
                name, data = member.filename.removeprefix(f"{RECORDS}/"), self._read(member)
            yield name if _PLAIN_NAME.fullmatch(name) else sha256(data).hexdigest() + SUFFIX, data

    def coach_files(self) -> Iterator[tuple[str, bytes]]:
        """Each under a file name that is safe to write to. The coach checks a file whenever it reads one."""
        for member in filter(_is_coach_file, self._zip.infolist()):
            with _reading(self._file):
                name, data = member.filename.removeprefix(f"{COACH}/"), self._read(member)
            yield name, data

    def _check_claims(self) -> None:
        members = self._zip.infolist()
        if (
            _MANIFEST not in self._zip.namelist()
            or any(one.file_size > _most_bytes(one) for one in members)
            or sum(member.file_size for member in members) > _MOST_SHRINKAGE * self._file.stat().st_size
        ):
            raise _no_profile(self._file)
        if any(member.compress_type not in _METHODS for member in members):
            raise Refusal(
                "The profile {file} is damaged, or was packed again with a compression that Briscola does not read. "
                "Export it again.",
                Code.DAMAGED,
                file=self._file,
            )

    def _read(self, member: zipfile.ZipInfo) -> bytes:
        # Without a count, zipfile unpacks everything before it compares the size with the one that was claimed.
        with self._zip.open(member) as opened:
            return opened.read(member.file_size + 1)


class _BoundedReader(io.BufferedReader):
    """zipfile reads a zip's list of members in one piece, of whatever size the zip claims."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > RECORD_BYTES + 1:
            raise zipfile.BadZipFile
        return super().read(size)


@contextmanager
def open_archive(file: Path) -> Iterator[Archive]:
    with ExitStack() as stack:
        try:
            opened = stack.enter_context(_BoundedReader(io.FileIO(file)))
            start = opened.read(4)
        except OSError as error:
            raise unreadable(file, error) from None
        if not b"PK\3\4".startswith(start):
            raise _no_profile(file)
        with _reading(file):
            unzipped = stack.enter_context(zipfile.ZipFile(opened))
        yield Archive(file, unzipped)


def _is_record(member: zipfile.ZipInfo) -> bool:
    return member.filename.startswith(f"{RECORDS}/") and member.filename.endswith(SUFFIX)


def _is_coach_file(member: zipfile.ZipInfo) -> bool:
    folder, _, name = member.filename.partition("/")
    return folder == COACH and is_coach_name(name)


def _most_bytes(member: zipfile.ZipInfo) -> int:
    if _is_record(member):
        return RECORD_BYTES
    return COACH_FILE_BYTES if _is_coach_file(member) else SMALL_FILE_BYTES


@contextmanager
def _reading(file: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise _damaged(file) from None


def _damaged(file: Path) -> Refusal:
    return Refusal("The profile {file} is damaged or cut off. Export it again.", Code.DAMAGED, file=file)


def _no_profile(file: Path) -> Refusal:
    return Refusal("{file} is not a profile. Make one with: briscola profile --export FILE", Code.DAMAGED, file=file)
