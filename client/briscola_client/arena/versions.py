"""A bot's version: a hash that changes when the bot does, so that its earlier games stop counting."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from briscola_client.arena.hand_ins.hand_in import Unpacked
from briscola_client.arena.hand_ins.sources import is_code, text_of, used_by
from briscola_client.arena.hand_ins.unpacking import MOST_BYTES, MOST_FILES, files_in
from briscola_client.bots.spec import built_in_name, command_for, folder_of, is_exec, main_file
from briscola_node.refusal import Refusal


def of_hand_in(unpacked: Unpacked, shared: Sequence[Path]) -> str:
    """A hash of all its files, and of each shared file that its code names. Zipping them changes nothing."""
    files = [(path.relative_to(unpacked.folder).as_posix(), path) for path in files_in(unpacked.folder)]
    for path in used_by(unpacked.code(), shared):
        inside = islice(files_in(path), MOST_FILES) if path.is_dir() else [path]
        files += [(f"../{file.relative_to(path.parent).as_posix()}", file) for file in inside]
    return _hash(files)


def of_named(spec: str, folder: Path) -> str:
    """A hash of its code alone, since a named bot runs in its own folder and may write to other files there."""
    if name := built_in_name(spec):
        return name
    files: list[Path] = []
    with suppress(OSError, Refusal):
        if own := folder_of(spec, folder):
            files += [path for path in islice(files_in(own), MOST_FILES) if is_code(path)]
        elif main := main_file(spec, folder):
            files.append(main)
        if is_exec(spec) or own:
            command = command_for(spec, folder)
            program, *named = (command.folder / word for word in command.words)
            files += [path for path in named if is_code(path)]
            files += [program] if program.is_relative_to(command.folder) else []
        for path in [path for path in files if path.is_file() and not own]:
            files += used_by(text_of(path), [other for other in path.parent.iterdir() if is_code(other)])
    return _hash([(path.name, path) for path in dict.fromkeys(files)], spec if is_exec(spec) else "")


def in_format_1(spec: str, folder: Path) -> str:
    """What a contest's folder of format 1 has as the version: a hash of the main file alone."""
    if built_in_name(spec) or is_exec(spec):
        return built_in_name(spec) or spec
    file = main_file(spec, folder)
    return _hash_of(file) if file else ""


def _hash(files: Iterable[tuple[str, Path]], command: str = "") -> str:
    listed = sorted((name, _hash_of(path)) for name, path in files if os.path.isfile(path))  # noqa: PTH113
    return hashlib.sha256(ascii((command, listed)).encode()).hexdigest()


def _hash_of(path: Path) -> str:
    with suppress(OSError), path.open("rb") as file:
        about = os.fstat(file.fileno())
        if about.st_size > MOST_BYTES:  # Reading it all would hold up every run.
            return f"{about.st_size}/{about.st_mtime_ns}"
        return hashlib.file_digest(file, "sha256").hexdigest()
    return ""
