"""Check that installing never compiles: on each system, every dependency that uv would choose must have a wheel.

    python scripts/check_wheels.py [PYPROJECT]

It needs uv on the PATH.
"""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

PYPROJECT = Path(__file__).resolve().parent.parent / "pyproject.toml"
SYSTEMS = {
    "Windows": "x86_64-pc-windows-msvc",
    "an Intel Mac": "x86_64-apple-darwin",
    "an Apple silicon Mac": "aarch64-apple-darwin",
    "Linux on x86-64": "x86_64-manylinux_2_28",
    "Linux on Arm": "aarch64-manylinux_2_28",
}
OLDEST_MACOS = "13.0"
# No version of zeroconf that we can use has a wheel for a later Python there, so the manual asks for this one.
LAST_PYTHON = {"an Intel Mac": "3.14"}


def oldest_python(pyproject: Path) -> str:
    return str(tomllib.loads(pyproject.read_text(encoding="utf-8"))["project"]["requires-python"]).removeprefix(">=")


def newest_python() -> str:
    """The one that uv fetches for somebody who has no Python."""
    listed = subprocess.check_output(["uv", "python", "list", "--only-downloads", "--output-format=json", "cpython"])
    finals = [python["version_parts"] for python in json.loads(listed) if python["version"].replace(".", "").isdigit()]
    return "{}.{}".format(*max((version["major"], version["minor"]) for version in finals))


def missing_wheel(pyproject: Path, platform: str, python: str) -> str | None:
    """uv's words for a dependency that it would have to compile, if there is one."""
    resolve = ["uv", "pip", "compile", "-q", "--python", sys.executable, "--python-version", python]
    resolve += ["--python-platform", platform]
    env = os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}
    # Two steps. Asked for wheels from the start, uv would settle for older versions than a user's install takes.
    chosen = subprocess.check_output([*resolve, str(pyproject)], env=env, text=True)
    wheels = subprocess.run(
        [*resolve, "--only-binary", ":all:", "-"], input=chosen, env=env, text=True, capture_output=True
    )
    return wheels.stderr if wheels.returncode else None


def main() -> None:
    pyproject = Path(sys.argv[1]) if sys.argv[1:] else PYPROJECT
    oldest, newest = oldest_python(pyproject), newest_python()
    failed = False
    for system, platform in SYSTEMS.items():
        for python in (oldest, LAST_PYTHON.get(system, newest)):
            problem = missing_wheel(pyproject, platform, python)
            print(f"Python {python} on {system}: {problem or 'every dependency has a wheel.'}")
            failed |= problem is not None
    sys.exit(failed)


if __name__ == "__main__":
    main()
