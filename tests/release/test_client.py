"""Programs that were written against a release."""

import importlib
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.nodes import PATIENCE_S
from tests.release.frozen import FIXTURES, load


@pytest.mark.long
def test_a_program_for_the_first_releases_client_plays_on_todays_node_over_grpc(nodes):
    node = nodes.start("Ana", "node").wait("node")
    command = [sys.executable, Path(__file__).with_name("client.py"), node["player"], node["token_file"]]
    told = json.loads(subprocess.check_output(command, timeout=PATIENCE_S))
    assert told["refusals"] == ["WrongToken", "Refusal"]
    assert told["reasons"] == ["played", "played"]
    assert told["history"] == told["records"]
    assert (told["unfinished"], told["chips"]) == (0, 1000)


@pytest.mark.parametrize("release", sorted(path.parent.name for path in FIXTURES.glob("*/names.json")))
def test_every_public_name_of_a_release_is_still_public(release):
    for name, public in load(release, "names.json").items():
        module = importlib.import_module(name)
        assert [one for one in public if one not in module.__all__ or not hasattr(module, one)] == [], name
