"""A lasting table whose nodes go home, are killed, and come back. These are real processes."""

import asyncio
import contextlib
import signal
import socket
import subprocess

import pytest

from briscola.v1.evening_pb2 import Choose
from briscola.v1.game_pb2 import Settings
from briscola_client.player import Seat, connect
from briscola_node.refusal import Code, Refusal
from tests.evenings import Listener, bench_in, evening, person_in, play_match, score_in, seats_in
from tests.nodes import BRISCOLA, finish_together, mover, run, until_played
from tests.seats import seen

pytestmark = pytest.mark.long

SHORT_GRACE = {"grace_ms": 3000, "turn_time_ms": 0}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Laptops:
    """`briscola node` processes. One that is opened again has the same home and port."""

    def __init__(self, folder, stack):
        self._folder, self._stack, self._ports, self.processes = folder, stack, {}, {}

    async def open(self, name):
        home, address = self._folder / name, f"127.0.0.1:{free_port()}"
        listen = f"127.0.0.1:{self._ports.setdefault(name, free_port())}"
        words = ["node", "--home", home, "--listen", listen, "--player-listen", address, "--no-discovery"]
        self.processes[name] = process = subprocess.Popen([*BRISCOLA, *map(str, words)], stdout=subprocess.PIPE)
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        await asyncio.to_thread(process.stdout.readline)
        return await self._stack.enter_async_context(connect(address, (home / "player.token").read_text()))

    def kill(self, name):
        self.processes[name].kill()
        self.processes[name].wait()


@pytest.fixture
async def laptops(tmp_path):
    async with contextlib.AsyncExitStack() as stack:
        yield Laptops(tmp_path, stack)


async def gather(laptops, settings, *names):
    players = await asyncio.gather(*map(laptops.open, names))
    host = await players[0].create_table(names[0], settings, lasting=True, private=True)
    others = zip(players[1:], names[1:], strict=True)
    return [host, *[await player.join_table(host.invite, name, lasting=True) for player, name in others]]


async def test_the_creator_goes_home_and_the_rest_play_on_with_the_same_tickets_and_score(laptops):
    ana, bo, cy = await gather(laptops, None, "Ana", "Bo", "Cy")
    listeners = [Listener(seat) for seat in (ana, bo, cy)]
    await play_match(ana, *listeners)
    await ana.leave()

    table = await evening(bo, lambda table: table.host == table.you)
    assert (person_in(table, "Ana").left, seats_in(table)) == (True, {0: "Cy", 1: "Bo"})
    await play_match(bo, *listeners[1:])
    played = {name: line[0] for name, line in score_in(await evening(cy, lambda table: table.matches == 2)).items()}
    assert played == {"Ana": 1, "Bo": 2, "Cy": 1}
    await evening(await (await laptops.open("Di")).join_table(table.invite, "Di", lasting=True))


async def test_a_host_that_crashes_between_matches_comes_back_to_the_same_invite_seats_tokens_and_chat(laptops):
    ana, bo = await gather(laptops, Settings(seats=3), "Ana", "Bo")
    phone, listener = await ana.add_guest("Cy"), Listener(bo)
    await phone.say("hello")
    await play_match(ana, Listener(ana), Listener(phone), listener)
    before = await evening(ana, lambda table: table.matches == 1)
    await evening(bo, lambda table: table.state == "between")
    laptops.kill("Ana")
    table = await evening(bo, lambda table: table.host == table.you)
    assert (person_in(table, "Cy").away, seats_in(table)) == (True, seats_in(before))

    player = await laptops.open("Ana")
    (stored,) = await player.open_tables()
    assert (stored.state, [client.ticket.token for client in stored.clients]) == ("stored", [ana.token, phone.token])
    ana = await player.resume(table_id=stored.table_id, lasting=True)
    phone = Seat(player.service, stored.clients[1].ticket)
    table = await evening(ana, lambda table: table.host == table.you)
    assert (table.invite, seats_in(table), score_in(table)) == (before.invite, seats_in(before), score_in(before))
    assert (await seen(phone, "said")).text == "hello"
    await play_match(ana, Listener(ana), Listener(phone), listener)


async def test_a_paused_match_and_its_table_outlast_every_node(laptops):
    seats = await gather(laptops, Settings(**SHORT_GRACE), "Ana", "Bo")
    await seats[0].start()
    await seen(seats[1], "round_started")
    await seats[1].move("pause")
    await asyncio.gather(*(seen(seat, "paused") for seat in seats))
    for name in ("Ana", "Bo"):
        laptops.kill(name)

    players = await asyncio.gather(*map(laptops.open, ("Ana", "Bo")))
    again = [await player.resume(lasting=True) for player in players]
    assert [seat.token for seat in again] == [seat.token for seat in seats]
    listeners = [Listener(seat) for seat in again]
    await listeners[0].wait("paused")
    await again[0].move("go_on")
    assert (await listeners[1].wait("match_ended")).reason == "played"
    await play_match(again[0], *listeners)


async def lose_the_host(laptops, *names, rounds=1):
    """The listeners of the others, once Ana's grace has run out in the last round that the match must have."""
    seats = await gather(laptops, Settings(rounds=rounds, **SHORT_GRACE), "Ana", *names)
    ana, *others = listeners = [Listener(seat, playing=rounds > 1) for seat in seats]
    ana.stops_in_round = rounds
    await seats[0].start()
    await asyncio.gather(*(listener.wait("round_started", rounds) for listener in listeners))
    laptops.kill("Ana")
    await others[0].play_on()
    await evening(others[0].seat, lambda table: table.choice.yours)
    return others


async def test_the_bench_takes_over_from_a_killed_host_who_then_lands_on_the_bench(laptops):
    bo, cy = await lose_the_host(laptops, "Bo", "Cy", rounds=2)
    table = await evening(cy.seat, lambda table: table.choice.seats)
    assert (table.choice.names, table.choice.yours, table.choice.bench) == (["Ana"], False, [table.you])
    await bo.seat.choose(Choose(wait=True))
    await evening(cy.seat, lambda table: table.choice.waiting)
    bo.playing = cy.playing = False
    await bo.seat.choose(Choose(person=table.you))

    replaced = await bo.wait("seat_replaced")
    assert (replaced.seat, replaced.name, replaced.was) == (0, "Cy", "Ana")
    assert (await bo.wait("round_started", 3)).round == 2
    assert (await cy.wait("seated", 2)).rounds_won == bo.seen("round_ended")[0].rounds_won
    with pytest.raises(Refusal) as refusal:
        await bo.seat.choose(Choose(take_win=True))
    assert refusal.value.code == Code.STALE_TABLE

    ana = await (await laptops.open("Ana")).resume(lasting=True)
    await seen(ana, "seated", lambda seated: seated.continues and not seated.HasField("seat"))
    table = await evening(ana)
    assert (bench_in(table), table.matches) == (["Ana"], 0)
    await bo.play_on()
    await cy.play_on()
    ending = await bo.wait("match_ended")
    assert (ending.reason, max(ending.rounds_won), len(bo.seen("seated"))) == ("played", 2, 1)
    assert run("verify", ending.record).returncode == 0
    assert set(score_in(await evening(bo.seat, lambda table: table.matches == 1))) == {"Bo", "Cy"}
    assert set(score_in(await evening(ana, lambda table: "Cy" in score_in(table)))) == {"Bo", "Cy"}


async def test_a_host_that_held_most_seats_learns_at_once_that_the_match_went_on(laptops):
    ana, bo = await gather(laptops, Settings(seats=3, **SHORT_GRACE), "Ana", "Bo")
    await ana.add_guest("Cy")
    await ana.start()
    await seen(bo, "round_started")
    laptops.kill("Ana")
    listener = Listener(bo)
    await evening(bo, lambda table: table.choice.yours)
    listener.playing = False
    await bo.choose(Choose(bot="greedy"))
    await listener.wait("round_started", 2)

    ana = await (await laptops.open("Ana")).resume(lasting=True)

    assert (await seen(ana, "refused")).code == Code.MATCH_OVER
    await seen(ana, "seated", lambda seated: seated.continues and not seated.HasField("seat"))
    assert bench_in(await evening(ana)) == ["Ana", "Cy"]


async def test_a_bot_finishes_the_match_and_the_player_who_returns_takes_the_free_seat(laptops):
    (bo,) = await lose_the_host(laptops, "Bo")
    await bo.seat.choose(Choose(bot="greedy"))
    assert (await bo.wait("match_ended")).reason == "played"
    assert seats_in(await evening(bo.seat, lambda table: table.state == "between")) == {1: "Bo"}

    ana = await (await laptops.open("Ana")).resume(lasting=True)
    table = await evening(ana, lambda table: table.state == "between" and table.host == table.you)
    assert seats_in(await evening(ana, lambda table: len(seats_in(table)) == 2)) == {0: "Ana", 1: "Bo"}
    assert table.table_id == (await evening(bo.seat)).table_id
    await ana.start()
    await bo.wait("seated", 2)


async def test_the_win_can_be_taken_and_the_lost_seat_is_held(laptops):
    (bo,) = await lose_the_host(laptops, "Bo")
    await bo.seat.choose(Choose(take_win=True))

    ending = await bo.wait("match_ended")
    assert (ending.reason, ending.winners) == ("absent", [1])
    table = await evening(bo.seat, lambda table: table.state == "between")
    assert (table.cannot_start.values["name"], score_in(table)) == ("Ana", {"Bo": (1, 1), "Ana": (1, 0)})

    ana = await (await laptops.open("Ana")).resume(lasting=True)
    latecomer = await (await laptops.open("Cy")).join_table(table.invite, "Cy", lasting=True)
    for seat in (ana, latecomer):
        assert score_in(await evening(seat, lambda table: table.matches)) == score_in(table)


@pytest.mark.only_on("linux", "darwin")
async def test_on_silence_a_staked_match_can_only_be_voided_and_the_sleeper_learns_it(laptops):
    ana, bo = await gather(laptops, Settings(room="passport", grace_ms=3000), "Ana", "Bo")
    await bo.set_ready()
    await ana.start()
    await seen(bo, "round_started")
    laptops.processes["Ana"].send_signal(signal.SIGSTOP)
    listener = Listener(bo)
    choice = (await evening(bo, lambda table: table.choice.yours)).choice
    assert (choice.names, choice.can_take_win, choice.can_go_on, choice.can_void) == (["Ana"], False, False, True)
    await bo.choose(Choose(void=True))
    assert (await listener.wait("match_ended")).reason == "abandoned"

    laptops.processes["Ana"].send_signal(signal.SIGCONT)
    assert (await seen(ana, "match_ended")).reason == "abandoned"
    assert (await evening(ana, lambda table: table.state == "between")).matches == 0


@pytest.mark.only_on("linux", "darwin")
async def test_a_host_whose_lid_was_closed_learns_what_changed_and_is_the_host_again(laptops):
    ana, bo = await gather(laptops, None, "Ana", "Bo")
    laptops.processes["Ana"].send_signal(signal.SIGSTOP)
    await evening(bo, lambda table: table.host == table.you)
    await bo.set_settings(Settings(rounds=3))
    laptops.processes["Ana"].send_signal(signal.SIGCONT)

    table = await evening(bo, lambda table: table.host == person_in(table, "Ana").id)
    assert (table.settings.rounds, seats_in(table)) == (3, {0: "Ana", 1: "Bo"})
    await evening(ana, lambda table: table.settings.rounds == 3 and table.host == table.you)


@pytest.mark.parametrize("victim", [0, 1], ids=["the creator", "a joiner"])
def test_a_scripts_stand_in_takes_a_lost_seat_and_one_ending_comes(nodes, victim):
    three = nodes.table(3, "--stand-in", "greedy", "--grace", 3, "--turn-time", 0, policy=until_played(4))
    mover(three)
    seat = three[victim].seat
    three.pop(victim).kill()
    for node in three:
        node.play_on()

    finish_together(*three)
    for node in three:
        assert [(one["seat"], one["name"]) for one in node.seen("seat_replaced")] == [(seat, "Greedy bot")]
        assert [one["round"] for one in node.seen("round_started")][:2] == [1, 1]
        assert (len(node.seen("seated")), len(node.seen("match_ended")), node.seen("evening")) == (1, 1, [])
