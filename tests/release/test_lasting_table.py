"""Nodes of the release at a lasting table of today's."""

import asyncio
import json

import pytest

from briscola.v1.game_pb2 import Settings
from tests.evenings import Listener, evening, play_match, score_in, seats_in
from tests.nodes import run

pytestmark = pytest.mark.long


async def test_a_released_node_plays_and_chats_in_two_matches_and_another_watches(owner, nodes, briscola):
    host = await (await owner("Ana")).create_table("Ana", Settings(seats=3), lasting=True, private=True)
    bo = await (await owner("Bo")).join_table(host.invite, "Bo", lasting=True)
    listeners = [Listener(host), Listener(bo)]
    for number in (1, 2):
        old = nodes.start("Old", "join", host.invite, command=briscola["release"])
        watcher = nodes.start("Eye", "watch", host.invite, command=briscola["release"])
        await asyncio.gather(*(asyncio.to_thread(node.wait, "lobby") for node in (old, watcher)))
        old.send(say="hola")
        assert (await listeners[1].wait("said", 2 * number - 1)).name == "Old"
        await bo.say("ciao")
        assert (await asyncio.to_thread(old.wait, "said", 2)) == {"name": "Bo", "text": "ciao"}

        ending = await play_match(host, *listeners)
        theirs, watched = await asyncio.gather(*(asyncio.to_thread(node.finish) for node in (old, watcher)))
        assert theirs["winners"] == watched["winners"] == list(ending.winners)

    verdict = await asyncio.to_thread(run, "verify", "--json", ending.record, command=briscola["release"])
    assert json.loads(verdict.stdout)["sound"]
    table = await evening(bo, lambda table: table.matches == 2 and table.state == "between")
    assert (score_in(table)["Old"][0], seats_in(table)) == (2, {0: "Ana", 1: "Bo"})


async def test_a_released_node_is_told_when_the_settings_that_it_came_for_change(owner, nodes, briscola):
    host = await (await owner("Ana")).create_table("Ana", lasting=True)
    old = nodes.start("Old", "join", host.invite, command=briscola["release"])
    await evening(host, lambda table: len(seats_in(table)) == 2)
    await host.set_settings(Settings(room="passport"))

    assert "changed the settings" in (await asyncio.to_thread(old.wait, "closed"))["reason"]
    await evening(host, lambda table: seats_in(table) == {0: "Ana"})
