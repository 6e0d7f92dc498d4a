"""Programs that were written against the release."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.nodes import PATIENCE_S

pytestmark = pytest.mark.long

PUBLIC_MODULES = ["briscola_node.rules", "briscola_client.player", "briscola_client.local", "briscola_client.bots"]


@pytest.mark.parametrize("library", ["release", "today"])
def test_a_program_for_the_releases_client_plays_on_todays_node_over_grpc(nodes, release_python, library):
    node = nodes.start("Ana", "node").wait("node")
    python = release_python if library == "release" else [sys.executable]
    command = [*python, Path(__file__).with_name("client.py"), node["player"], node["token_file"]]
    told = json.loads(subprocess.check_output(command, timeout=PATIENCE_S))
    assert told["refusals"] == ["WrongToken", "Refusal"]
    assert told["reasons"] == ["played", "played"]
    assert told["history"] == told["records"]
    assert (told["unfinished"], told["chips"]) == (0, 1000)


@pytest.mark.parametrize("module", PUBLIC_MODULES)
def test_every_public_name_of_the_release_is_still_public(release_python, module):
    old, new = (
        set(subprocess.check_output([*python, "-c", f"import {module} as m; print(*m.__all__)"], text=True).split())
        for python in (release_python, [sys.executable])
    )
    assert old and old <= new
