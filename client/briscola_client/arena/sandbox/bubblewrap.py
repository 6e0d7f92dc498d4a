"""A cell on Linux: bubblewrap gives it a view of the files, a network and a list of processes of its own.

All that it can write to is in memory and vanishes with it, so two processes of one entry have no file in common.

Landlock, which needs no user namespaces, cannot stand in for it. Under that an entry can still change the mode, times
and extended attributes of the teacher's files, and use System V memory and named Unix sockets.
"""

import os
import sys
from pathlib import Path

from briscola_client.arena.hand_ins.unpacking import MOST_BYTES
from briscola_client.arena.sandbox.cell import Cell
from briscola_client.arena.sandbox.system import lies_in
from briscola_client.arena.sandbox.system_calls import write_filter

PROGRAM = "bwrap"
TEMPORARY = Path("/tmp")
# The guard looks only twice a second. Until it does, the kernel's limits stop a sudden burst of processes or memory.
_MOST_THREADS = 4096
# This shell stays alive as the cell's first process. If bubblewrap supplied that process, it would be left for the
# system to reap, and in a container that may never happen.
_SET_UP = f"""
ulimit -c 0; ulimit -d "$1"; ulimit -f "$2"
{{ ulimit -u {_MOST_THREADS} || ulimit -p {_MOST_THREADS}; }} 2>/dev/null  # bash has one flag for it, and dash another.
cp -RP /handed-in/. "$3" && cd "$4" && shift 4 && "$@"
exit $?
"""
_FILTER_DESCRIPTOR = 9


def command(cell: Cell, words: list[str]) -> list[str]:
    sandbox = cell.sandbox
    flags: list[object] = ["--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"]
    flags += ["--die-with-parent", "--as-pid-1", "--proc", "/proc", "--dev", "/dev"]
    # Writing to /dev/tty sets its time, even where it is read-only. A cell has no terminal, so it is covered.
    flags += ["--ro-bind", "/dev/null", "/dev/tty", "--seccomp", _FILTER_DESCRIPTOR]
    for folder in (TEMPORARY, "/dev/shm"):
        flags += ["--size", sandbox.disk, "--tmpfs", folder]
    # Outer paths come first, so that a folder can be hidden within a readable one, and a file shown within that.
    readable = [*cell.system, *cell.shared]
    covered = [path for path in sandbox.hidden if path.exists() and lies_in(path, readable)]
    for path in sorted({*readable, *covered}):
        if path not in covered:
            flags += ["--ro-bind", path, path]
        else:
            flags += ["--size", 4096, "--tmpfs", path] if path.is_dir() else ["--ro-bind", "/dev/null", path]
    flags += ["--ro-bind", cell.scratch, "/handed-in", "--size", MOST_BYTES + sandbox.disk, "--tmpfs", cell.scratch]
    # Root could otherwise change the mode of a file in /proc, and every /proc on the machine would show it.
    flags += ["--remount-ro", "/proc", "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/"]
    # The kernel counts memory that a program has reserved and may never use, so its limit is twice the guard's.
    limits = [2 * sandbox.memory // 1024, (MOST_BYTES + sandbox.disk) // 512]
    inside = ["/bin/sh", "-c", _SET_UP, "sandbox", *limits, cell.scratch, cell.folder, *words]
    write_filter(filter_file := cell.scratch / ".filter")
    return [*_launcher(filter_file), PROGRAM, *map(str, [*flags, "--", *inside])]


def _launcher(filter_file: Path) -> list[str]:
    """A shell command that opens the filter for bubblewrap, and then runs the words that follow it.

    The owner of the devices, normally root, could also change their modes. bubblewrap cannot make a device read-only
    and leave it usable, so for that user /dev is made read-only beforehand, in a private view of the mounts.
    """
    # Should the machine run out of memory all the same, the kernel ends an entry before any of the teacher's programs.
    script = f'echo 1000 >/proc/self/oom_score_adj && exec "$@" {_FILTER_DESCRIPTOR}<"$0"'
    if sys.platform == "win32" or Path(os.devnull).stat().st_uid != os.geteuid():
        return ["/bin/sh", "-c", script, str(filter_file)]
    script = f"mount -n -o remount,bind,ro /dev && {script}"
    return ["unshare", "--map-root-user", "--mount", "/bin/sh", "-c", script, str(filter_file)]
