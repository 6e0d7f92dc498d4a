"""Regenerate the Python code in protos/briscola/v1. With --check, fail if it is stale instead."""

import os
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

PROTOS = Path(__file__).resolve().parent.parent / "protos"
GENERATED = "briscola/v1/*_pb2*.py*"


def generate(into: Path) -> dict[Path, bytes]:
    sources = sorted(PROTOS.glob("briscola/v1/*.proto"))
    services = [source for source in sources if "\nservice " in source.read_text(encoding="utf-8")]
    # protoc looks for the mypy plugins on the PATH.
    env = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ.get("PATH", "")}
    for kinds, files in ((("python", "mypy"), sources), (("grpc_python", "mypy_grpc"), services)):
        outputs = [f"--{kind}_out={'quiet:' if 'mypy' in kind else ''}{into}" for kind in kinds]
        protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{PROTOS}", *outputs, *map(str, files)]
        subprocess.run(protoc, check=True, env=env)
    return read(into)


def read(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes().replace(b"\r\n", b"\n") for path in folder.glob(GENERATED)}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        fresh = generate(Path(folder))
    present = read(PROTOS)
    stale = sorted(path for path in fresh.keys() | present.keys() if fresh.get(path) != present.get(path))
    if stale and "--check" in sys.argv:
        sys.exit(f"Stale generated code: {', '.join(map(str, stale))}. Run scripts/generate_protos.py.")
    for path in stale:
        if path in fresh:
            (PROTOS / path).write_bytes(fresh[path])
        else:
            (PROTOS / path).unlink()


if __name__ == "__main__":
    main()
