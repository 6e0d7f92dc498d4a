"""The manual's Node.js client, against a real node that is killed under it."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.nodes import PATIENCE_S, run

EXAMPLE = Path(__file__).parents[4] / "docs" / "examples" / "two-tables"


@pytest.mark.long
def test_it_plays_two_tables_through_a_restart(nodes, tmp_path):
    npm = shutil.which("npm")
    if not npm:
        pytest.skip("needs Node.js and npm")
    folder = shutil.copytree(EXAMPLE, tmp_path / "client", ignore=shutil.ignore_patterns("node_modules"))
    subprocess.run([npm, "install", "--silent", "--no-audit", "--no-fund"], cwd=folder, check=True)
    first = nodes.start("Ana", "node")
    node = first.wait("node")
    command = ["node", "client.js", node["player"], node["token_file"], node["protos"]]

    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8") as client:
        try:
            before = set()
            while len(before) < 2:
                line = client.stdout.readline()
                assert line, "the client has exited"
                before.add(line.split()[0])
            first.kill()
            nodes.start("Ana", "node", "--player-listen", node["player"])
            lines = client.communicate(timeout=PATIENCE_S)[0].splitlines()
        finally:
            client.kill()

    assert client.returncode == 0
    after = lines[lines.index("The node has gone. Waiting for it.") :]
    endings = [line for line in after if " played: " in line]
    assert {line.split()[0] for line in endings} == before
    assert all(" won" in line and "{" not in line for line in endings)
    records = list((first.home / "records").iterdir())
    assert len(records) == 2
    assert run("verify", *records).returncode == 0
