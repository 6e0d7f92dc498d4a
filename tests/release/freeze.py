"""Freeze what a release stores and tells scripts: python -m tests.release.freeze COMMIT [PART...]

It runs that commit's own code, and writes the parts that tests/fixtures/COMMIT lacks. See tests/fixtures/README.md.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.nodes import Nodes, run
from tests.release import homes, scripts
from tests.release.frozen import FIXTURES, PUBLIC_MODULES, readings

FIRST_RELEASE = "c5584b3"
# Nothing reads these after a restart: locks, and SQLite's index of its log.
LEFT_OUT = shutil.ignore_patterns("lock", "*.lock", "*-shm")
# Sentences may be reworded, and a record's path depends on where the home is.
UNSTABLE = {"explanation", "sentences", "missing", "record"}
# Each script's scene is played so often, to show that its outline does not depend on the deal.
DEALS = 4


def use_code_of(commit, scratch):
    """From now on, every Python that we start imports the commit's packages."""
    archive, packages = scratch / "source.tar", ["protos", "node", "client"]
    subprocess.run(["git", "archive", "-o", archive, commit, *packages], cwd=FIXTURES.parents[1], check=True)
    shutil.unpack_archive(archive, scratch)
    os.environ.update(PYTHONPATH=os.pathsep.join(str(scratch / name) for name in packages), LANGUAGE="en")
    for module in ("briscola.v1", "briscola_node", "briscola_client"):
        assert Path(ask(module, "module.__file__")).is_relative_to(scratch)


def ask(module, expression):
    code = f"import json, {module} as module; print(json.dumps({expression}))"
    return json.loads(subprocess.check_output([sys.executable, "-c", code]))


def write(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(json.dumps(value, indent=1, ensure_ascii=False).encode() + b"\n")


def stable(value):
    if isinstance(value, dict):
        return {key: stable(part) for key, part in value.items() if key not in UNSTABLE}
    return list(map(stable, value)) if isinstance(value, list) else value


def freeze_homes(scene, target):
    with tempfile.TemporaryDirectory() as folder:
        with Nodes(folder) as nodes:
            kept = scene(nodes)
        expected, made = {}, Path(folder, "frozen")
        for node in kept:
            shutil.copytree(node.home, made / node.name, ignore=LEFT_OUT)  # First, since reading may write.

            def briscola(*words, home=node.home):
                return json.loads(run(*words, "--json", "--home", home).stdout)

            expected[node.name] = {"read": readings(briscola), **getattr(node, "facts", {})}
            if len(node.seen("seated")) > len(node.seen("match_ended")):
                last_deal = max(number for number, event in enumerate(node.events) if "round_started" in event)
                expected[node.name]["course"] = homes.course(node.events[last_deal:])
            if target.name == "finished":
                run("profile", "--export", made / "profile.zip", "--home", node.home).check_returncode()
        write(target / "expected.json", stable(expected))
        shutil.make_archive(target / "homes", "zip", made)


def freeze_events(scene, target):
    outlines = []
    for _ in range(DEALS):
        with tempfile.TemporaryDirectory() as folder, Nodes(folder) as nodes:
            outlines.append(scene(nodes))
        assert outlines[-1] == outlines[0], f"It differs from deal to deal:\n{outlines[0]}\n{outlines[-1]}"
    write(target, outlines[0])


def freeze_names(modules, target):
    write(target, {module: sorted(ask(module, "module.__all__")) for module in modules})


def main(commit, *wanted):
    first = commit == FIRST_RELEASE
    parts = {name: (freeze_homes, scene) for name, scene in (homes.FIRST_SCENES if first else homes.SCENES).items()}
    parts["names.json"] = freeze_names, PUBLIC_MODULES
    if not first:
        parts |= {f"events/{name}.json": (freeze_events, scene) for name, scene in scripts.SCENES.items()}
    with tempfile.TemporaryDirectory() as scratch:
        use_code_of(commit, Path(scratch))
        for name in wanted or parts:
            if not (target := FIXTURES / commit / name).exists():
                print(name, flush=True)
                freeze, source = parts[name]
                freeze(source, target)


if __name__ == "__main__":
    main(sys.argv[1][:7], *sys.argv[2:])
