"""Where the releases' fixtures are, and how today's answers are compared with theirs."""

import json
import shutil
from pathlib import Path

FIXTURES = Path(__file__).parents[1] / "fixtures"
RELEASE = Path(__file__).with_name("commit").read_text().strip()[:7]
PUBLIC_MODULES = ["briscola_node.rules", "briscola_client.player", "briscola_client.local", "briscola_client.bots"]


def load(*path):
    return json.loads(FIXTURES.joinpath(*path).read_bytes())


def thaw(release, scene, folder):
    """Unpack a scene's homes into the folder, dated today. Gives what the release knew of each, by name."""
    shutil.unpack_archive(FIXTURES / release / scene / "homes.zip", folder)
    return load(release, scene, "expected.json")


def within(found, expected):
    """`found` without the fields that `expected` lacks, since later releases may add some."""
    if isinstance(found, dict) and isinstance(expected, dict):
        return {key: within(found[key], value) for key, value in expected.items() if key in found}
    if isinstance(found, list) and isinstance(expected, list):
        return [*map(within, found, expected), *found[len(expected) :]]
    return found


def readings(briscola):
    """What the commands say of a home. `briscola(*words)` gives a command's JSON."""
    history = briscola("history")
    told = {"profile": briscola("profile"), "history": history, "verify": [], "moves": []}
    for match in history["matches"]:
        told["verify"].append(briscola("verify", match["record"]))
        frames = briscola("replay", match["record"])["frames"]
        told["moves"].append(" ".join(frame["move"] for frame in frames if frame["move"]))
    return told
