"""The Python client: finding a home's node, playing with a function, and outlasting a dropped connection."""

import asyncio
import json
import random
from contextlib import aclosing, asynccontextmanager, suppress

import pytest

from briscola.v1.game_pb2 import Settings
from briscola_client import remote
from briscola_client.player import Refusal, Seat, connect
from briscola_node.service.api.player_server import serve_player
from tests.seats import play_out, seen

NO_CLOCK = Settings(turn_time_ms=0)


def first_card(view):
    return view.legal[0]


class Cable:
    """Passes bytes between a client and a node on loopback, until it is cut."""

    def __init__(self, target):
        self.target, self.plugged_in, self.connections = target, True, 0
        self.loses_answers = False
        self._ends = []

    def cut(self):
        while self._ends:
            self._ends.pop().transport.abort()

    async def carry(self, reader, writer):
        if not self.plugged_in:
            writer.transport.abort()
            return
        node_reader, node_writer = await asyncio.open_connection(*self.target.split(":"))
        self._ends += [writer, node_writer]
        self.connections += 1
        await asyncio.gather(self._pass(reader, node_writer, False), self._pass(node_reader, writer, True))

    async def _pass(self, reader, writer, from_node):
        with suppress(OSError):
            while data := await reader.read(65536):
                if not (from_node and self.loses_answers):
                    writer.write(data)
        writer.close()


@asynccontextmanager
async def by_cable(local):
    async with serve_player(local.service, "127.0.0.1:0") as (address, _):
        cable = Cable(address)
        server = await asyncio.start_server(cable.carry, "127.0.0.1", 0)
        try:
            async with connect(f"127.0.0.1:{server.sockets[0].getsockname()[1]}", local.token) as player:
                yield player, cable
        finally:
            server.close()
            cable.cut()


async def started(nodes, *words):
    node = nodes.start("Ana", "node", *words)
    await asyncio.to_thread(node.wait, "node")
    return node


async def test_the_events_lose_and_repeat_nothing_when_the_connection_drops(owner):
    local, chance, told = await owner("Ana"), random.Random(1), []
    async with by_cable(local) as (player, cable):
        seat = await player.create_table("Ana", NO_CLOCK, bots=["greedy"])
        cuts = set(chance.sample(range(1, 100), 6))
        async for event in seat.events():
            told.append(event)
            if len(told) in cuts:
                cable.cut()
            if event.HasField("turn"):
                await seat.move(first_card(event.turn), event.turn.id)
    whole = [event async for event in Seat(local.service, seat).events()]
    turns = [event.turn.id for event in told if event.HasField("turn")]
    assert [event for event in told if not event.HasField("turn")] == whole
    assert len(turns) == len(set(turns)) >= 20
    assert told[-1].match_ended.reason == "played" and cable.connections > 3


async def test_play_sends_a_move_again_that_the_connection_lost(owner):
    loop, asked = asyncio.get_running_loop(), []
    async with by_cable(await owner("Ana")) as (player, cable):

        def choose(view):
            asked.append(view.id)
            if len(asked) in (1, 7):
                loop.call_soon_threadsafe(cable.cut)
            return first_card(view)

        seat = await player.create_table("Ana", NO_CLOCK, bots=["greedy"])
        assert (await seat.play(choose)).reason == "played"
    assert len(asked) == len(set(asked)) and cable.connections == 3


async def test_a_move_whose_answer_was_lost_is_made_once_and_raises_nothing(owner):
    local = await owner("Ana")
    async with by_cable(local) as (player, cable):
        seat = await player.create_table("Ana", NO_CLOCK, bots=["greedy"])
        turn, at_node = await seen(seat, "turn"), Seat(local.service, seat)
        cable.loses_answers = True
        moving = asyncio.create_task(seat.move(turn.cards[0], turn.id))
        await seen(at_node, "played", lambda played: played.card == turn.cards[0])
        cable.loses_answers = False
        cable.cut()
        await moving
        with pytest.raises(Refusal):  # Sent again by the caller, it is a mistake as ever.
            await seat.move(turn.cards[0], turn.id)


async def test_a_node_that_is_killed_is_said_to_be_gone_and_its_match_can_be_resumed(nodes, monkeypatch):
    monkeypatch.setattr(remote, "HOME_PATIENCE_S", 0.3)
    node = await started(nodes)
    async with connect(home=node.home) as player:
        seat = await player.create_table("Ana", NO_CLOCK, bots=["greedy"])
        with pytest.raises(Refusal, match="is gone") as refused:
            await seat.play(lambda view: node.kill() or first_card(view))
        assert refused.value.code == "unreachable"
    await started(nodes)
    async with connect(home=str(node.home)) as player:
        assert (await (await player.resume()).play(first_card)).reason == "played"


@pytest.mark.parametrize("resumed", [False, True])
async def test_events_never_go_on_into_those_of_a_restarted_node(nodes, resumed):
    node = await started(nodes)
    address, token = node.wait("node")["player"], (node.home / "player.token").read_text()
    async with connect(address, token) as player:
        seat = await player.create_table("Ana", NO_CLOCK, bots=["greedy"])
        async with aclosing(seat.events()) as events:
            async for event in events:
                if event.HasField("turn"):
                    if event.turn.stock < 30:
                        break
                    await seat.move(first_card(event.turn), event.turn.id)
            node.kill()
            await started(nodes, "--player-listen", address)
            if resumed:  # Played to its end, the match has more events than the reader had.
                async with connect(home=node.home) as other:
                    await play_out(await other.resume())
            with pytest.raises(Refusal, match="has restarted") as refused:
                async for event in events:
                    assert event.HasField("waiting")
    assert refused.value.code == "table_closed"


async def test_a_program_that_takes_the_port_of_a_killed_node_is_sent_no_token(nodes, monkeypatch):
    monkeypatch.setattr(remote, "HOME_PATIENCE_S", 0.5)
    node, heard = await started(nodes), []
    port = json.loads((node.home / "node.json").read_text())["port"]

    async def overhear(reader, writer):
        heard.append(await reader.read(65536))
        writer.close()

    async with connect(home=node.home) as player:
        seat = await player.create_table("Ana", NO_CLOCK)
        node.kill()
        async with await asyncio.start_server(overhear, "127.0.0.1", port):
            with pytest.raises(Refusal, match="is gone"):
                await seen(seat, "lobby")
            with pytest.raises(Refusal, match="No node takes clients"):
                async with connect(home=node.home):
                    pass
    # All that it hears is the opening of a TLS handshake.
    assert {data[:2] for data in heard if data} == {b"\x16\x03"}
    assert not any(token.encode() in data for data in heard for token in (player.token, seat.token))


async def test_the_node_of_another_home_is_not_taken_for_ours(nodes):
    ana, bo = await started(nodes), nodes.start("Bo", "node")
    await asyncio.to_thread(bo.wait, "node")
    (ana.home / "node.json").write_bytes((bo.home / "node.json").read_bytes())
    with pytest.raises(Refusal, match="No node takes clients"):  # It would be "wrong token" if Bo's had been sent it.
        async with connect(home=ana.home):
            pass


@pytest.mark.parametrize("stored", [None, "", "[]", '{"version": 1, "port": 0}', '{"version": 2}'])
async def test_a_home_with_no_node_says_how_to_start_one(tmp_path, stored):
    home = tmp_path / "default-home"
    home.mkdir()
    if stored is not None:
        (home / "node.json").write_text(stored)
    with pytest.raises(Refusal, match="Start one with: briscola node --home") as refused:
        async with connect():
            pass
    assert refused.value.values == {"home": str(home)}


@pytest.mark.parametrize("given", [{"address": ""}, {"token": "t"}, {"token": "t", "home": "ana"}])
async def test_connect_takes_a_home_or_an_address_with_a_token(given):
    with pytest.raises(TypeError, match="either home"):
        async with connect(**given):
            pass


async def test_a_mistake_of_choose_is_raised_and_leaves_the_turn_open(owner):
    seat = await (await owner("Ana")).create_table("Ana", NO_CLOCK, bots=["greedy"])
    with pytest.raises(ZeroDivisionError):
        await seat.play(lambda view: 1 / 0)
    with pytest.raises(Refusal, match="It answered 'None', but the legal moves were"):
        await seat.play(lambda view: None)
    with pytest.raises(TypeError, match="not an async one"):
        await seat.play(asyncio.sleep)
    assert (await seat.play(lambda view: first_card(view).upper())).reason == "played"


async def test_each_play_at_a_lasting_table_plays_one_more_match(owner):
    seat = await (await owner("Ana")).create_table("Ana", NO_CLOCK, bots=["greedy"], lasting=True)
    await seat.start()
    assert (await seat.play(lambda view: "resign")).reason == "resigned"
    second = asyncio.create_task(seat.play(first_card))
    await seen(seat, "evening", lambda evening: evening.matches == 1 and evening.state == "between")
    await seat.start()
    assert (await second).reason == "played"


async def test_play_raises_if_the_table_closes_first(owner):
    table = await (await owner("Ana")).create_table("Ana", Settings(seats=3))
    seat = await (await owner("Bo")).join_table(table.invite, "Bo")
    playing = asyncio.create_task(seat.play(first_card))
    await table.leave()
    with pytest.raises(Refusal) as refused:
        await playing
    assert refused.value.code == "table_closed"
