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

# Takes a cell and a command. Gives the command that runs it in that cell, and the environment for that.
Tool = Callable[[Cell, list[str]], tuple[list[str], dict[str, str]]]

INSTALL = "sudo apt install bubblewrap"
# Ubuntu 24.04 denies user namespaces to a program with no AppArmor profile, and leaves bubblewrap's switched off.
ALLOW_ON_UBUNTU = (
    "sudo apt install apparmor-profiles"
    " && sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/"
    " && sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict"
)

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
    """Raises a Refusal, which says what to install, unless the tool both runs a program and hides a file from it."""
    system = sys.platform
    if system == "linux":
        if not shutil.which(bubblewrap.PROGRAM):
            raise Refusal(
                "A folder's entries run in a sandbox, which needs bubblewrap. Install that package, as with "
                "`{install}`. On Ubuntu 24.04, then run `{allow}`. "
                "Or, if you trust every author with all your files, add --no-sandbox.",
                Code.NOT_ALLOWED,
                install=INSTALL,
                allow=ALLOW_ON_UBUNTU,
            )
        if cause := _fault_in(with_bubblewrap):
            raise Refusal(
                "bubblewrap cannot make a sandbox for a folder's entries ({cause}). It must be version 0.8 or later, "
                "and be allowed user namespaces, which Docker denies. On Ubuntu 24.04, run `{allow}`. "
                "Or, if you trust every author with all your files, add --no-sandbox.",
                Code.NOT_ALLOWED,
                cause=cause,
                allow=ALLOW_ON_UBUNTU,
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
        cell = Cell(Sandbox(), scratch, scratch, system_for(Path(sys.executable), (), scratch), ())
        try:
            words, environment = candidate(cell, [sys.executable, "-Pc", _TRIAL, str(outside)])
            done = subprocess.run(words, cwd=scratch, env=environment, input=b"", capture_output=True, timeout=_TRIAL_S)
        except OSError as error:
            return str(error)[:200]
        except subprocess.TimeoutExpired as error:
            return type(error).__name__
    last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2][:200]
    return (last_words or str(done.returncode)) if done.returncode else ""
