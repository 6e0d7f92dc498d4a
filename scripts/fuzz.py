"""Fuzz one reader of outside bytes with atheris (pip install atheris; Linux and macOS).

    python -m scripts.fuzz TARGET [SECONDS]

The targets are in tests/fuzz/readers.py. An input that fails is saved in the current folder.
"""

import sys
import tempfile

import atheris

with atheris.instrument_imports(include=["briscola_node", "briscola_client"]):
    from tests.fuzz.readers import TARGETS, write_samples


def main() -> None:
    name, seconds, *_ = [*sys.argv[1:], "60", "60"]
    if name not in TARGETS or not seconds.isdigit():
        sys.exit(f"Usage: python -m scripts.fuzz {'|'.join(TARGETS)} [SECONDS]")
    with tempfile.TemporaryDirectory() as corpus:
        write_samples(name, corpus)
        atheris.Setup([sys.argv[0], corpus, f"-max_total_time={seconds}", "-max_len=40000"], TARGETS[name])
        atheris.Fuzz()


if __name__ == "__main__":
    main()
