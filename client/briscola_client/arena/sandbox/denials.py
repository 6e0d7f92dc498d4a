"""Says what the sandbox denied, from a failed entry's last words.

To a program in a cell, a forbidden file is simply not there. Its author would be puzzled by "No such file".
"""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from briscola_client.arena.sandbox.cell import MIB, Cell
from briscola_client.arena.sandbox.guard import too_much_memory
from briscola_client.arena.sandbox.system import lies_in
from briscola_client.bots.program import Fault

# As Python, Node.js, Java and the C library word them.
_NETWORK = re.compile(
    r"Network is unreachable|Connection refused|name resolution|service not known|nodename nor servname"
    r"|ENETUNREACH|ECONNREFUSED|EAI_AGAIN|ENOTFOUND|UnknownHostException|URLError|ConnectionError"
)
_MEMORY = re.compile(r"MemoryError|[Oo]ut of memory|Cannot allocate memory|can't allocate memory|bad_alloc")
_DISK = re.compile(r"No space left|File too large|ENOSPC|EFBIG")
_PROCESS = re.compile(r"No such process|ESRCH")
_REFUSED = re.compile(r"Read-only file system|Permission denied|not permitted|EROFS|EACCES|EPERM|AccessDenied")
_MISSING = re.compile(r"No such file|ENOENT|NoSuchFile|FileNotFound|Cannot find module|No module named|not found")
_PATH = re.compile(r"'([^']+)'|\"([^\"]+)\"|(?<![\w.])(\.{0,2}/[^\s:,]+)")


def denial(cell: Cell, origin: Path, lines: Sequence[str]) -> Fault | None:
    """`origin` is where the entry was handed in, and so where its author's relative paths point."""
    for line in map(str.strip, reversed(lines)):
        if _NETWORK.search(line):
            return Fault("The sandbox denied it the network: {words}", words=line)
        if _MEMORY.search(line):
            return too_much_memory(cell.sandbox.memory)
        if _DISK.search(line):
            return Fault("The sandbox denied it more than {most} MiB of new files.", most=cell.sandbox.disk // MIB)
        if _PROCESS.search(line):
            return Fault("The sandbox denied it another process: {words}", words=line)
        is_refused = bool(_REFUSED.search(line))
        if is_refused or _MISSING.search(line):
            for path in map("".join, _PATH.findall(line)):
                if is_refused or _is_kept_from(cell, origin, f"{path}.py" if "No module" in line else path):
                    return Fault("The sandbox denied it the file {path}: {words}", path=path, words=line)
        if is_refused:
            return Fault("The sandbox denied it something: {words}", words=line)
    return None


def _is_kept_from(cell: Cell, origin: Path, path: str) -> bool:
    """Whether the file would have been there without the sandbox, or could have been made."""
    if lies_in(Path(path), [cell.scratch]):
        path = os.path.relpath(path, cell.folder)
    elif Path(path).is_absolute():
        is_shown = lies_in(Path(path), cell.system) and not lies_in(Path(path), cell.sandbox.hidden)
        return not is_shown and os.path.exists(Path(path).parent)  # noqa: PTH110 - It never raises.
    return any(os.path.exists(start / path) for start in (origin, Path())) and not os.path.exists(cell.folder / path)  # noqa: PTH110
