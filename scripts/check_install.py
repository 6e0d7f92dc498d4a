"""Install the product with `uv tool install`, and check that it plays with its weights, catalogues and art.

    python scripts/check_install.py             checks that the wheel lacks no file, and installs the checkout
    python scripts/check_install.py git+URL     installs from git

It needs uv on the PATH, and leaves your own tools alone.
"""

import json
import os
import subprocess
import sys
import tempfile
import urllib.request
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = ("protos", "node", "client")


def check_wheel(into: Path) -> None:
    subprocess.run(["uv", "build", "-q", "--wheel", "--out-dir", into, ROOT], check=True)
    (wheel,) = into.glob("*.whl")
    tracked = subprocess.check_output(
        ["git", "ls-files", *(f"{folder}/*/*" for folder in FOLDERS)], cwd=ROOT, text=True
    )
    with zipfile.ZipFile(wheel) as packed:
        if missing := {name.partition("/")[2] for name in tracked.splitlines()} - set(packed.namelist()):
            sys.exit(f"The wheel lacks {', '.join(sorted(missing))}.")


def check(command: Path, python: Path, folder: Path) -> None:
    def require(holds: object, what: str) -> None:
        if not holds:
            sys.exit(f"The installed product does not {what}.")

    play: list[str | Path] = [command, "play", "--home", folder / "home"]
    told = subprocess.check_output(
        [*play, "--bot", "expert", "--lang", "it"], cwd=folder, stdin=subprocess.DEVNULL, timeout=120
    )
    require(b"Asso di" in told, "play in Italian")

    drawn = "import briscola_client.terminal.app"
    require(not subprocess.run([python, "-c", drawn], cwd=folder).returncode, "load its terminal table")

    with subprocess.Popen(
        [*play, "--web", "--json"], cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
    ) as node:
        assert node.stdout
        try:
            url = json.loads(node.stdout.readline())["table"]["url"].partition("#")[0]
            browser = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            require(b"<script" in browser.open(url).read(), "serve its page")
            require(b"<svg" in browser.open(url + "deck/Ao.svg").read(), "serve its cards")
        finally:
            node.kill()


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        if not sys.argv[1:]:
            check_wheel(folder / "dist")
        source = sys.argv[1] if sys.argv[1:] else "."
        tools, commands = folder / "tools", folder / "bin"
        env = os.environ | {"UV_TOOL_DIR": str(tools), "UV_TOOL_BIN_DIR": str(commands)}
        subprocess.run(
            ["uv", "tool", "install", "-q", "--python", sys.executable, source], cwd=ROOT, env=env, check=True
        )
        check(commands / "briscola", tools / "briscola" / ("Scripts" if os.name == "nt" else "bin") / "python", folder)
    print("The installed product plays.")


if __name__ == "__main__":
    main()
