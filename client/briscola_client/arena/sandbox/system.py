"""The files that make up the system and its interpreters, wherever those were installed."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

# Patterns from the root. Most of /etc is left out, because a contest that root runs could read its secrets.
_SYSTEM = (
    *("usr", "bin", "sbin", "lib", "lib32", "lib64", "nix/store", "snap", "sys/devices/system/cpu"),
    *("etc/ld.so.*", "etc/alternatives", "etc/passwd", "etc/group", "etc/hosts", "etc/nsswitch.conf", "etc/localtime"),
    *("etc/os-release", "etc/ssl/certs", "etc/ssl/openssl.cnf", "etc/crypto-policies", "etc/fonts"),
    *("etc/java*", "etc/python*", "etc/R", "etc/php", "etc/mono", "etc/perl"),
)
_MACOS = ("System/Library", "Library/Java", "Library/Frameworks", "Library/Developer", "private/var/db/timezone")
# What an entry may read beside an installed program's bin/. The folder that holds them may be a home, or ~/.local.
_BESIDE_BIN = ("bin", "lib", "lib64", "libexec", "conf", "jre", "release", "pyvenv.cfg", "Cellar", "opt")
# An entry's script may start these, so they are there whatever its command is.
_INTERPRETERS = ("node", "java", "python3")
_PACKAGES = ("briscola.v1", "briscola_node", "briscola_client")
_MOST_LINKS = 10


def system_for(program: Path, hidden: tuple[Path, ...], scratch: Path) -> tuple[Path, ...]:
    """What a process that runs this program may read, apart from its own copy. No path in it lies within another."""
    # An entry chooses its program, so the program's installation must not open a hidden folder. The interpreters that
    # everybody gets are exempt, because the teacher's own Python may lie in the class's folder.
    installed = _with_links_followed(_installation(program))
    its_own = [path for path in installed if not lies_in(path.resolve(), (*hidden, scratch))]
    home = Path(os.path.realpath(os.path.expanduser("~")))  # noqa: PTH111 - Path.home raises if there is none.
    return _outermost(_everybodys(os.environ.get("PATH", "")).union(its_own), hidden, home)


@lru_cache(maxsize=64)
def _outermost(paths: frozenset[Path], hidden: tuple[Path, ...], home: Path) -> tuple[Path, ...]:
    """Those that lie within no other. A hidden folder is left out, and so is one that holds the teacher's home."""
    kept: list[Path] = []
    for path in sorted(paths):
        if not lies_in(path, kept) and (real := path.resolve()) not in hidden and not home.is_relative_to(real):
            kept.append(path)
    return tuple(kept)


def lies_in(path: Path, folders: Iterable[Path]) -> bool:
    return any(path.parts[: len(folder.parts)] == folder.parts for folder in folders)


@cache
def _everybodys(search_path: str) -> frozenset[Path]:
    paths = [
        path for pattern in _SYSTEM + (_MACOS if sys.platform == "darwin" else ()) for path in Path("/").glob(pattern)
    ]
    programs = [sys.executable, *(shutil.which(name, path=search_path) for name in _INTERPRETERS)]
    if java_home := os.environ.get("JAVA_HOME"):
        programs.append(f"{java_home}/bin/java")
    paths += [path for program in programs if program for path in _installation(Path(program))]
    paths += [Path(sys.base_prefix, name) for name in _BESIDE_BIN]
    # A new interpreter is asked, because this one's path may hold the working folder.
    asked = subprocess.run(
        [sys.executable, "-Pc", "import json, sys; print(json.dumps(sys.path))"], capture_output=True
    )
    paths += map(Path, json.loads(asked.stdout.splitlines()[-1]))
    paths += [Path(spec.origin).parent for name in _PACKAGES if (spec := find_spec(name)) and spec.origin]
    for variable in ("NODE_PATH", "LD_LIBRARY_PATH"):
        paths += map(Path, os.environ.get(variable, "").split(os.pathsep))
    return frozenset(_with_links_followed(paths))


def _installation(program: Path) -> Iterator[Path]:
    """The program, and what was installed with it. A link to a program leads to another installation."""
    for _ in range(_MOST_LINKS):
        folder = program.parent
        if folder.name == "bin":
            yield from (folder.parent / name for name in _BESIDE_BIN)
        elif folder.name == "shims":  # pyenv, asdf and their like keep the real programs beside this folder.
            yield folder.parent
        else:
            # An entry chooses its own command, so only the teacher's PATH can open a whole folder to it.
            yield folder if str(folder) in os.get_exec_path() else program
        if not program.is_symlink():
            return
        program = Path(os.path.normpath(folder.resolve() / program.readlink()))


def _with_links_followed(paths: Iterable[Path]) -> set[Path]:
    there = [Path(os.path.normpath(path)) for path in paths if path.is_absolute() and os.path.exists(path)]  # noqa: PTH110
    return {*there, *(path.resolve() for path in there)}
