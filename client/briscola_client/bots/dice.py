"""Fixes the ordinary sources of chance in a Python bot's own process: `random`, numpy and torch."""

import random
import secrets
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

# Seeds for the generators that a bot makes without giving one.
_seeds = random.Random(0)


def fix_chance() -> None:
    """Call it before the bot loads, since a bot may shuffle a list or set up a net as it does."""
    plain_seed = random.Random.seed

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        plain_seed(self, _seeds.getrandbits(64) if a is None else a, version)

    random.Random.seed = seed  # type: ignore[method-assign]
    # Where numpy gets the seed of `default_rng()`, and of its global generator.
    secrets.randbits = lambda k: _seeds.getrandbits(k)
    sys.meta_path.insert(0, _SeedTorchOnImport())
    reseed("loading")


def reseed(word: str) -> None:
    """Start each global generator afresh, so that a game does not depend on those before it."""
    random.seed(word)
    _seeds.seed(f"{word}/generators")
    number = _seeds.getrandbits(32)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(number)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(number)


class _SeedTorchOnImport:
    """torch seeds itself from the system, in C, and takes seconds to import. So it is seeded if the bot imports it."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name != "torch" or not (spec := PathFinder.find_spec(name, path)) or not spec.loader:
            return None
        load = spec.loader.exec_module

        def load_and_seed(module: ModuleType) -> None:
            load(module)
            module.manual_seed(_seeds.getrandbits(32))

        spec.loader.exec_module = load_and_seed  # type: ignore[method-assign]
        return spec
