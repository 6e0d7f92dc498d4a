"""What one process of an entry is given."""

import os
import site
from dataclasses import dataclass
from pathlib import Path

MIB = 1 << 20
# The variables that tell programs how to run. The rest may hold the teacher's secrets.
_PASSED_ON = (
    *("PATH", "LANG", "LC_", "TZ", "LD_LIBRARY_PATH", "JAVA_HOME", "NODE_PATH", "DOTNET_ROOT", "PYENV_", "VIRTUAL_ENV"),
    *("PYTHONPATH", "PYTHONHOME", "PYTHONUTF8", "OMP_", "OPENBLAS_", "MKL_"),
)


@dataclass(frozen=True)
class Sandbox:
    """A contest's terms for its entries. They are the same on every worker."""

    hidden: tuple[Path, ...] = ()  # Never to be read, even if they lie among the system's files.
    memory: int = 2048 * MIB  # For a process and all that it starts.
    disk: int = 256 * MIB  # What it may write, in its folder and again in temporary files.


@dataclass(frozen=True)
class Cell:
    sandbox: Sandbox
    scratch: Path  # Holds the copy of the entry.
    folder: Path  # Where in there it runs.
    system: tuple[Path, ...]  # It may read these, except for what is hidden in them.
    shared: tuple[Path, ...]  # It may read these too, though they lie in the class's folder.

    def environment(self, temporary: Path) -> dict[str, str]:
        passed_on = {name: value for name, value in os.environ.items() if name.startswith(_PASSED_ON)}
        # numpy and torch would start a thread for each core, and on a large machine pass the limit on memory.
        # They would gain nothing by it, since the arena has a worker on every core already.
        one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        return (
            one_thread
            | passed_on
            | {
                "HOME": str(temporary),
                "TMPDIR": str(temporary),
                "USER": "entry",
                "PYTHONUSERBASE": site.getuserbase(),  # For packages that were installed with pip --user.
                # Java sizes its heap by the machine's memory, and would let its garbage grow past the limit.
                "JAVA_TOOL_OPTIONS": f"-Xmx{self.sandbox.memory * 2 // 3 // MIB}m",
            }
        )
