"""A cell on Linux: bubblewrap gives it a view of the files, a network and a list of processes of its own.

All that it can write to is held in memory and goes with it, so two processes of one entry have no file in common.

Landlock, which needs no user namespaces, cannot stand in for it. Under that an entry can still change the mode, times
and extended attributes of the teacher's files, and use System V memory and named Unix sockets.
"""

from pathlib import Path

from briscola_client.arena.hand_ins.unpacking import MOST_BYTES
from briscola_client.arena.sandbox.cell import Cell
from briscola_client.arena.sandbox.system import lies_in

PROGRAM = "bwrap"
TEMPORARY = Path("/tmp")
# The guard looks only now and then. These limits of the kernel's hold off a sudden burst until it does.
_MOST_THREADS = 4096
# The shell stays, as the cell's first process. bubblewrap's own would be left for the system to reap, which the first
# process of a container may never do.
_SET_UP = f"""
ulimit -c 0; ulimit -d "$1"; ulimit -f "$2"
{{ ulimit -u {_MOST_THREADS} || ulimit -p {_MOST_THREADS}; }} 2>/dev/null  # bash has one flag for it, and dash another.
cp -RP /handed-in/. "$3" && cd "$4" && shift 4 && "$@"
exit $?
"""


def command(cell: Cell, words: list[str]) -> list[str]:
    sandbox = cell.sandbox
    flags: list[object] = ["--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"]
    flags += ["--die-with-parent", "--as-pid-1", "--proc", "/proc", "--dev", "/dev"]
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
    flags += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/"]
    # The first counts address space that a program may never use, so it is the looser one.
    limits = [2 * sandbox.memory // 1024, (MOST_BYTES + sandbox.disk) // 512]
    inside = ["/bin/sh", "-c", _SET_UP, "sandbox", *limits, cell.scratch, cell.folder, *words]
    return [PROGRAM, *map(str, [*flags, "--", *inside])]
