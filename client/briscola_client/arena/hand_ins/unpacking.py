"""Copies a student's files and zips into a folder, within limits and never to or from outside it."""

import io
import lzma
import os
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath
from typing import IO

from briscola_client.arena import folder as results
from briscola_client.arena.hand_ins.sources import is_code
from briscola_node.files import TooLarge, unreadable
from briscola_node.refusal import Code, Refusal

MOST_BYTES, MOST_FILES, MOST_DEPTH = 256 << 20, 10_000, 50
LONGEST_INDEX = 16 << 20  # A zip's list of its files.
# What tools and systems leave among a student's files. It is neither copied nor counted.
_LITTER = {"__macosx", "__pycache__", ".ds_store", "thumbs.db", "desktop.ini", ".git", ".ipynb_checkpoints"}
_VENV = "pyvenv.cfg"
_OF_VENV = ("bin", "scripts", "lib", "lib64", "include", "share")
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)


def is_litter(path: Path) -> bool:
    """Whether to leave the path out: what a tool left behind, a virtual environment, or a contest's results.

    An environment or results may have been made in the folder that holds a bot. Only their own files are then left out.
    """
    if _is_litter_name(path.name) or (path.name in results.NAMES and results.holds_contest(path.parent)):
        return True
    if path.name.lower() in (_VENV, *_OF_VENV) and os.path.exists(path.parent / _VENV):  # noqa: PTH110
        return True
    return (os.path.exists(path / _VENV) or results.holds_contest(path)) and not _holds_work(path)  # noqa: PTH110


def _holds_work(folder: Path) -> bool:
    with suppress(OSError):
        return any(is_code(path) or path.suffix.lower() == ".ipynb" for path in folder.iterdir())
    return False


def _is_litter_name(name: str) -> bool:
    return name.lower() in _LITTER or name.startswith("._")


def files_in(folder: Path) -> Iterator[Path]:
    """Every file and folder that counts, in a fixed order. Links are listed, and not followed."""
    waiting = [folder]
    while waiting:
        for path in sorted(waiting.pop().iterdir()):
            if not is_litter(path):
                yield path
                if path.is_dir() and not path.is_symlink():
                    waiting.append(path)


class _ZipOnDisk(io.BufferedReader):
    """zipfile reads a zip's whole index at once, and would take minutes and gigabytes over one of millions of files."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > LONGEST_INDEX:
            raise TooLarge(LONGEST_INDEX)
        return super().read(size)


class Unpacker:
    """Counts all that it is asked to write, and refuses before it writes what would pass a limit."""

    def __init__(self, name: str, most_bytes: int = MOST_BYTES, most_files: int = MOST_FILES) -> None:
        self._name, self._most_bytes, self._most_files = name, most_bytes, most_files
        self._bytes = self._files = 0

    def copy(self, source: Path, target: Path) -> None:
        """A file, or a folder with all that is in it."""
        try:
            for path in files_in(source) if source.is_dir() else [source]:
                inside = path.relative_to(source)
                if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(source.resolve()):
                    raise self._leaves(inside.as_posix())
                self._count(inside, path.stat().st_size if path.is_file() else 0)
                if path.is_file():
                    with path.open("rb") as file:
                        _write(file, target / inside)
                elif path.is_dir():
                    (target / inside).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise unreadable(Path(self._name), error) from None

    def unzip(self, archive: Path, target: Path) -> None:
        try:
            if archive.stat().st_size > self._most_bytes:
                raise TooLarge(self._most_bytes)
            with _ZipOnDisk(io.FileIO(archive)) as on_disk, zipfile.ZipFile(on_disk) as packed:
                for member, inside in self._members(packed):
                    if member.filename.endswith(("/", "\\")):
                        (target / inside).mkdir(parents=True, exist_ok=True)
                        continue
                    with packed.open(member) as file:  # It never gives more than the size that was counted.
                        _write(file, target / inside)
        except OSError as error:
            raise unreadable(Path(archive.name), error) from None
        except _BAD_ZIP:
            raise Refusal(
                "{file} cannot be unpacked. It is damaged, has a password, or is not a zip.",
                Code.BAD_BOT,
                file=archive.name,
            ) from None

    def _members(self, packed: zipfile.ZipFile) -> list[tuple[zipfile.ZipInfo, PurePosixPath]]:
        # Some tools on Windows write backslashes.
        members = [(member, PurePosixPath(member.filename.replace("\\", "/"))) for member in packed.infolist()]
        venvs = {inside.parent.parts for _, inside in members if inside.name == _VENV}
        kept = []
        for member, inside in members:
            if inside.is_absolute() or any(part == ".." or PureWindowsPath(part).drive for part in inside.parts):
                raise self._leaves(member.filename)
            parts = inside.parts[: MOST_DEPTH + 1]
            is_of_venv = any(part.lower() in _OF_VENV and parts[:depth] in venvs for depth, part in enumerate(parts))
            if not (is_of_venv or any(map(_is_litter_name, parts))):
                self._count(inside, member.file_size)
                kept.append((member, inside))
        return kept

    def _count(self, path: PurePath, size: int) -> None:
        if len(path.parts) > MOST_DEPTH:
            raise Refusal("{name} has folders more than {most} deep.", Code.BAD_BOT, name=self._name, most=MOST_DEPTH)
        self._bytes += size
        self._files += 1
        if self._bytes > self._most_bytes:
            raise TooLarge(self._most_bytes)
        if self._files > self._most_files:
            raise Refusal("{name} has more than {most} files.", Code.BAD_BOT, name=self._name, most=self._most_files)

    def _leaves(self, path: str) -> Refusal:
        return Refusal(
            "{name} has a path that leaves its folder: {path}", Code.BAD_BOT, name=self._name, path=path[:200]
        )


def _write(source: IO[bytes], target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("wb") as file:
        shutil.copyfileobj(source, file)
    target.chmod(0o700)  # A zip or an upload forgets which files were programs.
