"""Finds the tool that makes cells on this machine, by trying it."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from briscola_client.arena.sandbox import bubblewrap, seatbelt
from briscola_client.arena.sandbox.cell import Cell, Sandbox
from briscola_client.arena.sandbox.system import lies_in, system_for
from briscola_node.refusal import Code, Refusal

# From a cell and a command, to the command that runs it there and its environment.
Tool = Callable[[Cell, list[str]], tuple[list[str], dict[str, str]]]

_TRIAL_S = 60
_TRIAL = """
import sys, briscola_client
try:
    open(sys.argv[1]).close()
except OSError:
    sys.exit(0)
sys.exit("it lets a program read outside it")
"""


@cache
def tool() -> Tool:
    """Raises a Refusal if none here both runs a program and keeps a file from it."""
    cause = sys.platform
    for candidate in _candidates():
        if not (cause := _fault_in(candidate)):
            return candidate
    raise Refusal(
        "This system has no sandbox for a folder's entries ({cause}). That takes macOS, or Linux with user namespaces. "
        "If you trust every author with all your files, add --no-sandbox.",
        Code.NOT_ALLOWED,
        cause=cause,
    )


def with_bubblewrap(program: str, cell: Cell, words: list[str]) -> tuple[list[str], dict[str, str]]:
    return bubblewrap.command(program, cell, words), cell.environment(bubblewrap.TEMPORARY)


def with_seatbelt(cell: Cell, words: list[str]) -> tuple[list[str], dict[str, str]]:
    (temporary := cell.scratch / ".tmp").mkdir()
    readable = [*cell.system, *cell.shared]
    covered = [path for path in cell.sandbox.hidden if lies_in(path, readable) and not lies_in(cell.scratch, [path])]
    return seatbelt.command(cell.scratch, readable, covered, cell.sandbox.disk, words), cell.environment(temporary)


def _candidates() -> list[Tool]:
    if sys.platform == "linux":
        return [partial(with_bubblewrap, program) for program in bubblewrap.programs()]
    return [with_seatbelt] if sys.platform == "darwin" else []


def _fault_in(candidate: Tool) -> str:
    with tempfile.TemporaryDirectory(prefix="briscola-trial-") as name:
        root = Path(name).resolve()
        (scratch := root / "scratch").mkdir()
        (outside := root / "outside").touch()
        cell = Cell(Sandbox(), scratch, scratch, system_for(Path(sys.executable), ()), ())
        words, environment = candidate(cell, [sys.executable, "-Pc", _TRIAL, str(outside)])
        try:
            done = subprocess.run(words, cwd=scratch, env=environment, input=b"", capture_output=True, timeout=_TRIAL_S)
        except (OSError, subprocess.TimeoutExpired) as error:
            return type(error).__name__
    last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2][:200]
    return (last_words or str(done.returncode)) if done.returncode else ""
