"""The release, installed from git history. The file `commit` names it, for these tests and for `buf breaking`."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.nodes import BRISCOLA

HERE = Path(__file__).parent
COMMIT = (HERE / "commit").read_text().strip()


@pytest.fixture(scope="session")
def release_python(tmp_path_factory):
    """The Python of a virtual environment that holds the release and none of today's code."""
    if not (shutil.which("git") and shutil.which("uv")):
        pytest.skip("needs git and uv")
    folder = tmp_path_factory.mktemp("release")
    source, venv = folder / "source.tar.gz", folder / "venv"
    if subprocess.run(["git", "archive", "--prefix=source/", "-o", source, COMMIT], cwd=HERE.parents[1]).returncode:
        pytest.skip(f"needs a clone that has commit {COMMIT}")
    subprocess.run(["uv", "venv", "-q", "--python", sys.executable, venv], check=True)
    subprocess.run(["uv", "pip", "install", "-q", "--python", venv, source], check=True)
    # -I ignores PYTHONPATH and the current folder.
    python = [str(venv / ("Scripts" if sys.platform == "win32" else "bin") / "python"), "-I"]
    found = subprocess.check_output([*python, "-c", "import briscola_node; print(briscola_node.__file__)"], text=True)
    assert Path(found.strip()).is_relative_to(venv)
    return python


@pytest.fixture
def briscola(release_python):
    """The command line of each version."""
    return {"release": [*release_python, "-m", "briscola_client"], "today": BRISCOLA}
