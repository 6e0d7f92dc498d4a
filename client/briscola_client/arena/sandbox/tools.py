"""The tool that makes cells on this machine. It is tried before it is trusted."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import cache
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
    """Raises a Refusal unless it both runs a program and keeps a file from it."""
    system = sys.platform
    if system == "linux":
        if not shutil.which(bubblewrap.PROGRAM):
            raise Refusal(
                "A folder's entries run in a sandbox, which needs bubblewrap. Install that package, as with "
                "`sudo apt install bubblewrap`. Or, if you trust every author with all your files, add --no-sandbox.",
                Code.NOT_ALLOWED,
            )
        if cause := _fault_in(with_bubblewrap):
            raise Refusal(
                "bubblewrap cannot make a sandbox for a folder's entries ({cause}). It must be version 0.8 or later, "
                "and be allowed user namespaces: see docs/contests.md. "
                "Or, if you trust every author with all your files, add --no-sandbox.",
                Code.NOT_ALLOWED,
                cause=cause,
            )
        return with_bubblewrap
    if cause := _fault_in(with_seatbelt) if system == "darwin" else system:
        raise Refusal(
            "This system has no sandbox for a folder's entries ({cause}). That takes macOS, or Linux with bubblewrap. "
            "If you trust every author with all your files, add --no-sandbox.",
            Code.NOT_ALLOWED,
            cause=cause,
        )
    return with_seatbelt


def with_bubblewrap(cell: Cell, words: list[str]) -> tuple[list[str], dict[str, str]]:
    return bubblewrap.command(cell, words), cell.environment(bubblewrap.TEMPORARY)


def with_seatbelt(cell: Cell, words: list[str]) -> tuple[list[str], dict[str, str]]:
    (temporary := cell.scratch / ".tmp").mkdir()
    readable = [*cell.system, *cell.shared]
    covered = [path for path in cell.sandbox.hidden if lies_in(path, readable) and not lies_in(cell.scratch, [path])]
    return seatbelt.command(cell.scratch, readable, covered, cell.sandbox.disk, words), cell.environment(temporary)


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
