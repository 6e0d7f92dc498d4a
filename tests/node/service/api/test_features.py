"""A table that requires a feature. The nodes in this process have it, and those in processes of their own do not."""

import asyncio

import pytest

from briscola.v1.game_pb2 import Settings
from briscola_node import versions
from tests.nodes import LOOPBACK, run
from tests.seats import play_out, table_of

NEEDS_SIGNALS = Settings(requires=["jokers"])


@pytest.fixture(autouse=True)
def _signals(monkeypatch):
    monkeypatch.setattr(versions, "FEATURES", frozenset({"jokers"}))


async def test_nodes_that_have_the_feature_play_and_watch(owner):
    host = await (await owner("Ana")).create_table("Ana", NEEDS_SIGNALS)
    watcher = await (await owner("Cy")).join_table(host.invite, "", watch=True)
    guest = await (await owner("Bo")).join_table(host.invite, "Bo")
    told = await asyncio.gather(*map(play_out, [host, guest, watcher]))
    assert [events[-1].match_ended.reason for events in told] == ["played"] * 3


@pytest.mark.parametrize("command", ["join", "watch"])
async def test_a_node_that_lacks_it_is_told_which_and_gets_no_seat(owner, tmp_path, command):
    ana = await owner("Ana")
    host = await ana.create_table("Ana", NEEDS_SIGNALS)
    result = await asyncio.to_thread(run, command, host.invite, "--json", "--home", tmp_path / "Bo", *LOOPBACK)
    assert result.returncode == 1
    assert "lacks: jokers" in result.stderr
    assert not table_of(ana).state.progress


async def test_a_plain_table_takes_a_node_that_lacks_it(owner, nodes):
    host = await (await owner("Ana")).create_table("Ana")
    nodes.start("Bo", "join", host.invite)
    assert (await play_out(host))[-1].match_ended.reason == "played"
