"""What the tests of the `briscola arena` command share."""

import json
import shutil
import signal
import sys

BRISCOLA = [sys.executable, "-m", "briscola_client", "--lang", "en"]
ARENA = [*BRISCOLA, "arena"]
# For a folder's contest whose test is not about the sandbox. Windows has none, and Linux needs bubblewrap.
HAS_SANDBOX = sys.platform == "darwin" or bool(shutil.which("bwrap"))
IN_SANDBOX = [] if HAS_SANDBOX else ["--no-sandbox"]
FIRST = "def choose(view): return view.legal[0]"
GREEDY = "from briscola_client.bots import built_in\nchoose = built_in('greedy')"


def heed_ctrl_c():
    """For Popen's preexec_fn. Tests that a shell started in the background would pass on its deafness to SIGINT."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def figures(done):
    """The --json report without its timings."""
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout, object_hook=lambda fields: {k: v for k, v in fields.items() if "ms" not in k})


def folder_of(root, files):
    for name, text in files.items():
        (path := root / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return "class"


def lines_of(folder):
    return [json.loads(line) for line in (folder / "games.jsonl").read_text().splitlines()]


def by_name(report):
    return {line["name"]: line for line in report["bots"]}
