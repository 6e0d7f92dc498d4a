"""A cell on macOS: this program has nono put it under Seatbelt, and then becomes the entry's command."""

import json
import os
import sys
from pathlib import Path
from typing import Any

_DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")


def command(scratch: Path, readable: list[Path], covered: list[Path], largest_file: int, words: list[str]) -> list[str]:
    terms = {"scratch": scratch, "readable": readable, "covered": covered, "largest_file": largest_file}
    return [sys.executable, "-P", __file__, json.dumps(terms, default=str), *words]


def _enter(terms: dict[str, Any], words: list[str]) -> None:
    assert sys.platform != "win32"
    import resource

    from nono_py import AccessMode, CapabilitySet, apply

    allowed = CapabilitySet()
    allowed.allow_path(terms["scratch"], AccessMode.READ_WRITE)
    for path in terms["readable"]:
        (allowed.allow_path if Path(path).is_dir() else allowed.allow_file)(path, AccessMode.READ)
    for device in _DEVICES:
        allowed.allow_file(device, AccessMode.READ_WRITE)
    for path in terms["covered"]:
        allowed.platform_rule(f"(deny file-read-data (subpath {json.dumps(path, ensure_ascii=False)}))")
    allowed.block_network()
    resource.setrlimit(resource.RLIMIT_FSIZE, (terms["largest_file"], terms["largest_file"]))
    apply(allowed)
    os.execv(words[0], words)


if __name__ == "__main__":
    _enter(json.loads(sys.argv[1]), sys.argv[2:])
