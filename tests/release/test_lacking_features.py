import asyncio

import pytest

from briscola.v1.game_pb2 import Settings
from briscola_node import versions
from tests.nodes import LOOPBACK, run
from tests.seats import session_of

pytestmark = pytest.mark.long


@pytest.mark.parametrize("command", ["join", "watch"])
async def test_a_released_node_is_told_which_feature_it_lacks(owner, briscola, tmp_path, monkeypatch, command):
    monkeypatch.setattr(versions, "FEATURES", frozenset({"jokers"}))
    ana = await owner("Ana")
    host = await ana.create_table("Ana", Settings(requires=["jokers"]))
    words = [command, host.invite, "--json", "--home", tmp_path / "Bo", *LOOPBACK]
    result = await asyncio.to_thread(run, *words, command=briscola["release"])
    assert result.returncode == 1
    assert "lacks: jokers" in result.stderr
    assert not session_of(ana).started
