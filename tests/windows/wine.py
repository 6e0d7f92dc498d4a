"""The Windows build of Python, run by Wine in a network namespace that has only loopback.

    python -m tests.windows.wine -m briscola_client play --plain
    python -m tests.windows.wine -m pytest tests/node/rules

The arguments go to `python.exe`, which has this checkout installed. It needs root on Linux, Debian's wine, wine64 and
binutils, micromamba and uv. The first run builds Python and Wine's drive C: in the user's cache folder.
"""

import contextlib
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

ROOT = Path(__file__).parents[2]
VERSION = "3.12"
CACHE = user_cache_path("briscola-tests") / f"windows-{VERSION}"
PYTHON = CACHE / "python"
PREFIX = CACHE / "prefix"
TOOLS = ("wine", "wineserver", "ip", "ld", "micromamba", "uv")
UV_INSTALL = ["uv", "pip", "install", "-q", "--python", sys.executable]
UV_INSTALL += ["--python-platform", "windows", "--python-version", VERSION]


def why_not():
    """What keeps Wine from running here, or None."""
    if sys.platform != "linux" or os.geteuid() != 0:
        return "Wine's network namespace needs root on Linux"
    missing = [tool for tool in TOOLS if not shutil.which(tool)]
    return f"needs {', '.join(missing)}" if missing else None


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def _run(*command):
    subprocess.run(list(map(str, command)), check=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)


def _build_python():
    _run("micromamba", "create", "-yq", "-p", PYTHON, "--platform", "win-64", "-c", "conda-forge", f"python={VERSION}")
    shutil.rmtree(PYTHON / "lib")  # Windows ignores letter case, so this would hide Lib.
    (PYTHON / "DLLs" / "_wmi.pyd").unlink()  # It crashes Wine 8, and Python does without it.
    # cryptography takes its random bytes from a DLL that Wine 8 lacks. This one forwards to the older call.
    exports = CACHE / "bcryptprimitives.def"
    exports.write_text("LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    _run("ld", "-m", "i386pep", "--shared", "-e", "0", exports, "-o", PYTHON / "bcryptprimitives.dll")


class Windows:
    """One machine, on which Windows and Linux programs share a loopback. Leaving it ends the Windows programs.

    `python` is the command line of its Python, in which `source` (a checkout) is installed.
    """

    def __init__(self, source=ROOT):
        self._source = source
        self._namespace = f"briscola-wine-{secrets.token_hex(4)}"

    def __enter__(self):
        with contextlib.ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="briscola-wine-")))
            self._prefix, self._site = folder / "prefix", folder / "site"
            _run("ip", "netns", "add", self._namespace)
            stack.callback(_run, "ip", "netns", "delete", self._namespace)
            _run("ip", "-n", self._namespace, "link", "set", "lo", "up")
            self._fill_cache()
            _run(*UV_INSTALL, "--no-deps", "--reinstall", "--target", self._site, self._source)
            # Wine 8 crashes in CopyFile2. Without it, shutil copies files as it does on other systems.
            (self._site / "sitecustomize.py").write_text("import _winapi\ndel _winapi.CopyFile2\n")
            # Wine has one server for each prefix, and it opens the sockets. So each namespace needs its own prefix.
            shutil.copytree(PREFIX, self._prefix, symlinks=True, ignore=shutil.ignore_patterns("drive_c"))
            (self._prefix / "drive_c").symlink_to(PREFIX / "drive_c")
            # Started by the first program instead, Wine's services would hold that program's pipes open.
            _run(*self._wine("wineserver", "--persistent"))
            stack.callback(_run, *self._wine("wineserver", "--kill"))
            _run(*self._wine("wine", "wineboot"))
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *exception):
        self._stack.close()

    @property
    def python(self):
        # Python fails with "Invalid handle" if Wine is given a file as a stream, and tests keep errors in a file.
        return ["bash", "-c", 'exec "$@" 2> >(cat >&2)', "-", *self._wine("wine", PYTHON / "python.exe")]

    @property
    def briscola(self):
        return [*self.python, "-m", "briscola_client"]

    def linux(self, command):
        """The command line that runs a Linux command beside the Windows programs."""
        return ["ip", "netns", "exec", self._namespace, *map(str, command)]

    def _wine(self, *command, prefix=None):
        settings = {
            "WINEPREFIX": prefix or self._prefix,
            "WINEDEBUG": "-all",
            "WINEPATH": ";".join(map(windows_path, [PYTHON, PYTHON / "Library" / "bin"])),
            # No installers, menus or crash dialogs; and Microsoft's C library, which numpy needs, before Wine's.
            "WINEDLLOVERRIDES": "mscoree,mshtml=;winemenubuilder.exe,winedbg.exe=d;ucrtbase=n,b",
            "PYTHONPATH": windows_path(self._site),
            "LC_ALL": "C.UTF-8",  # How Wine reads file names and arguments. Python still gets code page 1252.
        }
        unset = ["-u", "DISPLAY", "-u", "PYTHONUTF8", "-u", "PYTHONIOENCODING"]
        return self.linux(["env", *unset, *(f"{name}={value}" for name, value in settings.items()), *command])

    def _fill_cache(self):
        CACHE.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{CACHE}.lock"):
            if not (CACHE / "complete").exists():
                shutil.rmtree(CACHE, ignore_errors=True)
                _build_python()
                _run(*self._wine("wine", "wineboot", "--init", prefix=PREFIX))
                _run(*self._wine("wine", "winecfg", "-v", "win10", prefix=PREFIX))
                _run(*self._wine("wineserver", "--wait", prefix=PREFIX))
                (CACHE / "complete").touch()
            needs = ["-r", self._source / "pyproject.toml", "--extra", "test"]
            _run(*UV_INSTALL, "--only-binary", ":all:", "--target", PYTHON / "Lib" / "site-packages", *needs)


def main():
    if reason := why_not():
        sys.exit(reason)
    with Windows() as windows:
        # Pipes, whatever this process was given: Wine can use neither a file nor, faithfully, a terminal.
        piped = ["bash", "-c", 'exec "$@" < <(cat) > >(cat)', "-", *windows.python, *sys.argv[1:]]
        sys.exit(subprocess.run(piped).returncode)


if __name__ == "__main__":
    main()
