"""One student's work, and how it is laid out in a scratch folder for a process to run in."""

from __future__ import annotations

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from briscola_client.arena.hand_ins import notebooks
from briscola_client.arena.hand_ins.sources import is_code, main_among, text_of, used_by
from briscola_client.arena.hand_ins.unpacking import Unpacker, files_in
from briscola_client.bots.spec import JAVASCRIPT, PYTHON, Command, command_for
from briscola_node.refusal import Code, Refusal

MOST_NESTED_ZIPS = 2
LARGEST_COPIED = 1 << 20  # A larger shared file is linked to.


@dataclass(frozen=True)
class HandIn:
    """Files in a class's folder. They are only ever read: each process of the entry gets a copy."""

    # Each file or folder, with the name that a file's copy gets. A learning platform may give a student several.
    parts: tuple[tuple[Path, str], ...]
    shared: tuple[Path, ...] = ()  # The class's files that are nobody's hand-in.

    @property
    def origin(self) -> Path:
        """The folder from which its author's relative paths start."""
        path = self.parts[0][0]
        return path if path.is_dir() else path.parent

    def unpack(self, scratch: Path) -> Unpacked:
        """Raises a Refusal if there is no bot in it, or no telling which file is the bot."""
        first = self.parts[0][0]
        folder = scratch / (first.name if first.is_dir() else "entry")
        folder.mkdir()
        unpacker = Unpacker(first.name)
        for path, name in self.parts:
            unpacker.copy(path.resolve(), folder if path.is_dir() else folder / name)
        for _ in range(MOST_NESTED_ZIPS + 1):
            if main := _find_bot(folder):
                return Unpacked(folder, main)
            # Zips are opened only if no bot was found, since a zip beside a bot is its data or an older copy.
            for archive in _files(folder, ".zip"):
                unpacker.unzip(archive, archive.with_name(archive.stem.strip(".") or "zip"))
                archive.unlink()
        raise Refusal(
            "No bot was found in it. A bot is a Python file or notebook with a function choose(view), "
            "JavaScript that reads standard input, or a command.txt. It has: {files}",
            Code.BAD_BOT,
            files=", ".join(path.relative_to(folder).as_posix() for path in _files(folder)[:5]) or "-",
        )

    def lay_out(self, scratch: Path) -> Unpacked:
        """Unpack it, with the shared files above it as in the class's folder, and beside it where it may want them."""
        unpacked = self.unpack(scratch)
        # A loose file lay beside every shared file in the class's folder. A folder gets only those that it names.
        beside = used_by(unpacked.code(), self.shared) if self.parts[0][0].is_dir() else self.shared
        for folder, paths in ((scratch, self.shared), (unpacked.main.parent, beside)):
            for path in paths:
                if not ((folder / path.name).exists() or (path.suffix in PYTHON and (folder / path.stem).is_dir())):
                    _share(path, folder / path.name)
        return unpacked

    @contextmanager
    def unpacked(self) -> Iterator[Unpacked]:
        """A temporary copy, to examine rather than to run."""
        with tempfile.TemporaryDirectory(prefix="briscola-entry-") as scratch:
            yield self.unpack(Path(scratch))


@dataclass(frozen=True)
class Unpacked:
    folder: Path
    main: Path

    @property
    def is_python(self) -> bool:
        return self.main.suffix.lower() in PYTHON

    def command(self) -> Command:
        is_file = self.main.suffix.lower() in (*PYTHON, *JAVASCRIPT)
        name = self.main.name
        return command_for((f"./{name}" if name.startswith("~") else name) if is_file else ".", self.main.parent)

    def code(self) -> bytes:
        """The text of all the author's own code, in which to look for the names of shared files."""
        return b"\n".join(
            text_of(path) for path in _files(self.folder) if is_code(path) and "node_modules" not in path.parts
        )


def _files(folder: Path, *suffixes: str) -> list[Path]:
    return [path for path in files_in(folder) if path.is_file() and path.name.lower().endswith(suffixes or "")]


def _find_bot(folder: Path) -> Path | None:
    damage = None
    for notebook in _files(folder, ".ipynb"):
        try:
            notebooks.convert(notebook)
        except Refusal as refusal:
            damage = refusal  # It matters only if the bot is nowhere else.
    # Notepad adds .txt to a name, and some platforms accept a program only with it.
    for path in _files(folder, ".py.txt", ".js.txt"):
        if not path.with_suffix("").exists():
            path.rename(path.with_suffix(""))
    main = main_among(_files(folder), folder)
    if damage and not main:
        raise damage
    return main


def _share(path: Path, target: Path) -> None:
    # On Windows it takes a privilege to make a link.
    if sys.platform != "win32" and (path.is_dir() or path.stat().st_size > LARGEST_COPIED):
        target.symlink_to(path.resolve())
    elif path.is_dir():
        shutil.copytree(path, target)
    else:
        shutil.copy(path, target)
