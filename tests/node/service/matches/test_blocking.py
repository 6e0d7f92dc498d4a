"""Whatever is slow or stuck, the node's loop goes on. Each test holds something up on an event, not for a time."""

import asyncio
import io
import os
import socket
import sqlite3
import sys
import threading
from contextlib import contextmanager

import pytest

from briscola.v1.game_pb2 import Settings
from briscola_client import local
from briscola_node import limits
from briscola_node.match.record import read_record, write_record
from briscola_node.match.replica import Replica
from briscola_node.service.matches import outlets
from briscola_node.service.runtime import bots
from briscola_node.store.journal import Journal
from briscola_node.store.ledger import Ledger
from tests.seats import PATIENCE_S, kinds, match_of, open_turn, play_out, seen, until

NO_CLOCK = Settings(turn_time_ms=0)


class Gate:
    """Stops the threads that come to it, while it is shut."""

    def __init__(self):
        self._open, self.waiting = threading.Event(), 0
        self._open.set()

    def shut(self):
        self._open.clear()

    def open(self):
        self._open.set()

    def before(self, function, where=lambda *args: True):
        def gated(*args):
            if not self._open.is_set() and where(*args):
                assert threading.current_thread() is not threading.main_thread(), "it would block the loop"
                self.waiting += 1
                self._open.wait(PATIENCE_S)
            return function(*args)

        return gated


@pytest.fixture
async def gate(owner):  # It must open before the nodes close.
    yield (gate := Gate())
    gate.open()


@contextmanager
def watchdog():
    """Gives the names of the calls on this thread that can block: files, databases, names, and whole matches."""
    caught, system_calls = set(), {os.fsync, io.open, os.stat, os.listdir, sqlite3.connect, socket._socket.getaddrinfo}
    long_work = {function.__code__ for function in (Replica.restore, read_record, write_record)}

    def watch(frame, event, called):
        if event == "call" and frame.f_code in long_work:
            caught.add(frame.f_code.co_name)
        elif event == "c_call" and (called in system_calls or isinstance(called.__self__, sqlite3.Connection)):
            while frame and not frame.f_globals.get("__name__", "").startswith(("briscola_", "importlib", "tests.")):
                frame = frame.f_back
            if frame and not frame.f_globals["__name__"].startswith("importlib"):
                caught.add(f"{called.__name__} in {frame.f_code.co_name}")

    sys.setprofile(watch)
    try:
        yield caught
    finally:
        sys.setprofile(None)


async def heard_for(link, seconds):
    """Wait until the link has carried something for that long without closing."""
    began_at = link.heard_at
    await until(lambda: link.heard_at > began_at + seconds or not link.open)
    assert link.open


def link_between(player, other):
    return match_of(player).mesh.links.newest(other.service.node.identity.signer.key)


def in_home(name):
    return lambda store, *args: store._path.parent.name == name


def test_the_watchdog_notices_a_journal_that_is_used_on_its_thread(tmp_path):
    journal = Journal(tmp_path)
    with watchdog() as caught:
        journal.check()
    journal.close()
    assert "execute in check" in caught


async def test_from_start_to_replay_nothing_that_can_block_runs_on_the_loop(tmp_path):
    with watchdog() as caught:
        async with local.open_player(tmp_path, "localhost:0") as ana:
            seat = await ana.create_table("Ana", Settings(room="passport"))
            async with local.open_player(tmp_path / "Bo") as bo:
                guest = await bo.join_table(seat.invite, "Bo")
                await guest.set_autopilot("greedy")
                await seen(seat, "turn")
                await seat.leave()
                (unfinished,) = await ana.unfinished()
                seat = await ana.resume()
                await seen(seat, "turn")
                await seat.move("resign")
                assert (await seen(seat, "match_ended")).HasField("settlement")
            await asyncio.gather(ana.profile(), ana.history(), ana.replay(unfinished.match_id))
    assert caught == set()


@pytest.mark.long
async def test_while_the_disk_is_stuck_heartbeats_go_on_and_the_move_stays_at_home(owner, gate, monkeypatch):
    players = {name: await owner(name) for name in ("Ana", "Bo", "Cy")}
    host = await players["Ana"].create_table("Ana", NO_CLOCK)
    seats = {"Ana": host, "Bo": await players["Bo"].join_table(host.invite, "Bo")}
    seat, turn = await open_turn(list(seats.values()))
    slow, other = ("Ana", "Bo") if seat is host else ("Bo", "Ana")
    watcher = await players["Cy"].join_table(players[slow].service.node.addresses[0], "", watch=True)
    await seen(watcher, "round_started")
    at_this_table = link_between(players[other], players[slow])
    second = await players[slow].create_table(slow, NO_CLOCK)
    await seen(neighbour := await players["Cy"].join_table(second.invite, "Cy"), "round_started")
    at_the_next = link_between(players["Cy"], players[slow])
    monkeypatch.setattr(Journal, "append", gate.before(Journal.append, in_home(slow)))

    clients = seat, seats[other], watcher, neighbour
    before = [(await client.view()).number for client in clients]
    gate.shut()
    moving = asyncio.create_task(seat.move(turn.legal[0]))
    await asyncio.gather(*(heard_for(link, limits.SILENT_S + 1) for link in (at_this_table, at_the_next)))
    await seat.say("my disk is slow")
    await seen(seats[other], "said")

    assert not moving.done()
    for client, number in zip(clients, before, strict=True):
        assert not {"played", "away"} & kinds(client, after=number)
    gate.open()
    await moving
    told = await asyncio.gather(*map(play_out, [*seats.values(), watcher]))
    assert [events[-1].match_ended.reason for events in told] == ["played"] * 3


@pytest.mark.long
async def test_a_node_whose_disk_is_stuck_past_the_grace_time_does_not_accuse_the_other(owner, gate, monkeypatch):
    players = [await owner(name) for name in ("Ana", "Bo")]
    monkeypatch.setattr(Journal, "append", gate.before(Journal.append, in_home("Ana")))
    host = await players[0].create_table("Ana", Settings(turn_time_ms=500, grace_ms=1000))
    guest = await players[1].join_table(host.invite, "Bo")
    await seen(host, "played")
    gate.shut()
    # A stalled node sends no status, so the other has no evidence that it could have acted.
    ending = await seen(guest, "match_ended")
    assert (ending.reason, ending.at_fault) == ("abandoned", [])
    await heard_for(link_between(*players[::-1]), limits.POLL_S)
    gate.open()
    assert (await seen(host, "match_ended")).at_fault == []


async def test_a_stuck_ledger_holds_up_no_table_and_not_the_news_of_the_ending(owner, gate, monkeypatch):
    monkeypatch.setattr(outlets, "LEDGER_S", 0.1)
    for method in ("settle", "profile"):
        monkeypatch.setattr(Ledger, method, gate.before(getattr(Ledger, method), in_home("Ana")))
    ana, bo = await owner("Ana"), await owner("Bo")
    gate.shut()
    profile = asyncio.create_task(ana.profile())
    host = await ana.create_table("Ana", bots=["greedy"])
    assert (await play_out(host))[-1].match_ended.record
    host = await ana.create_table("Ana")
    await asyncio.gather(play_out(host), play_out(await bo.join_table(host.invite, "Bo")))
    await until(lambda: gate.waiting == 3)
    gate.open()
    await profile
    assert len((await ana.history()).matches) == 2


async def test_bots_that_hang_hold_up_neither_other_bots_nor_the_disk(owner, gate, monkeypatch):
    built_in = local.built_in
    monkeypatch.setattr(bots, "PATIENCE_S", 0.05)
    monkeypatch.setattr(local, "built_in", lambda name: gate.before(built_in(name), lambda turn: name == "random"))
    ana = await owner("Ana")
    gate.shut()
    stuck = [
        await ana.create_table("Ana", NO_CLOCK, no_seat=True, bots=["random"] * 2) for _ in range(bots.THINKERS + 4)
    ]
    await until(lambda: gate.waiting == len(stuck))
    assert (await play_out(await ana.create_table("Ana", bots=["greedy"])))[-1].match_ended.reason == "played"
    assert len((await ana.history()).matches) == 1


@pytest.mark.long
async def test_the_clock_plays_for_a_bot_that_hangs_and_it_is_not_asked_again(owner, gate, monkeypatch):
    built_in = local.built_in
    monkeypatch.setattr(local, "built_in", lambda name: gate.before(built_in(name)))
    gate.shut()
    seat = await (await owner("Ana")).create_table("Ana", Settings(turn_time_ms=100), bots=["random"])
    assert (await play_out(seat))[-1].match_ended.reason == "played"
    assert gate.waiting == 1


async def test_a_long_replay_on_resume_holds_up_no_other_table_and_happens_once(owner, gate, monkeypatch):
    ana = await owner("Ana")
    first = await ana.create_table("Ana", bots=["greedy"])
    await seen(first, "turn")
    await first.leave()
    monkeypatch.setattr(Replica, "restore", gate.before(Replica.restore))
    gate.shut()
    resuming = asyncio.gather(ana.resume(), ana.resume())
    await until(lambda: gate.waiting)
    await play_out(await ana.create_table("Ana", bots=["greedy"]))
    gate.open()
    assert [seat.token for seat in await resuming] == [first.token] * 2
    assert gate.waiting == 1
