"""The manual's example, from training to a real table."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.nodes import LOOPBACK, run

EXAMPLE = Path(__file__).parents[3] / "docs" / "examples" / "learner.py"


@pytest.mark.long
@pytest.mark.timeout(600)
def test_it_learns_to_beat_random_and_plays_at_a_real_table_unchanged(tmp_path):
    learner = shutil.copy(EXAMPLE, tmp_path)
    one_thread = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    subprocess.run([sys.executable, learner, "--updates", "20"], check=True, env=one_thread)

    contest = json.loads(run("arena", learner, "random", "--games", 100, "--workers", 1, "--json").stdout)
    assert contest["bots"][0]["low"] > 0.5
    assert contest["bots"][0]["faults"] == []

    table = run("play", "--bot", learner, "--json", "--home", tmp_path / "home", *LOOPBACK)
    events = [json.loads(line) for line in table.stdout.splitlines()]
    assert [event["match_ended"]["reason"] for event in events if "match_ended" in event] == ["played"]
    assert table.stderr == ""
