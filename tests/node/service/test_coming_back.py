"""Nodes that were away: from a lobby, from a practice match, or as a match ended."""

import asyncio
import contextlib
import signal
import sqlite3

import pytest

from briscola.v1.game_pb2 import Settings
from briscola_client.local import open_opponents, open_player
from briscola_node.net.link import Link
from briscola_node.refusal import Code, Refusal
from briscola_node.service import joined_lobby
from briscola_node.service.matches import mesh
from tests.seats import names_in, play_out, seen, session_of, sessions_of, until


def cut(player):
    """Break a node's links with no word of why, as a sleep does."""
    session_of(player).links.close_all(None)


@contextlib.contextmanager
def no_calls(monkeypatch, caller, method):
    """Calls that are begun in the block wait for its end."""
    call, awake = getattr(caller, method), asyncio.Event()

    async def later(*args):
        await awake.wait()
        return await call(*args)

    monkeypatch.setattr(caller, method, later)
    yield
    awake.set()


async def test_a_joiner_whose_link_breaks_gets_its_seats_back(owner):
    ana, bo = await owner("Ana"), await owner("Bo")
    host = await ana.create_table("Ana", Settings(couples=True), private=True)
    seat = await bo.join_table(host.invite, "Bo", seat=3)
    await seat.add_guest("Cy", seat=2)
    cut(bo)
    await until(lambda: not session_of(ana).links)
    await until(lambda: sum(bool(taken.key) for taken in session_of(ana).seating.seats) == 3)
    await host.add_bot("random")
    assert (await seen(seat, "seated")).names == ["Ana", "Random bot", "Cy", "Bo"]
    assert not (await seen(seat, "seated")).waits
    await seen(seat, "round_started")


@pytest.mark.parametrize("newcomers", [1, 2])
async def test_a_joiner_whose_seat_was_taken_meanwhile_gets_another_or_the_truth(owner, monkeypatch, newcomers):
    ana, bo = await owner("Ana"), await owner("Bo")
    host = await ana.create_table("Ana", Settings(seats=3))
    seat = await bo.join_table(host.invite, "Bo")
    with no_calls(monkeypatch, joined_lobby.JoinedLobby, "_call_host"):
        cut(bo)
        await until(lambda: not session_of(ana).links)
        for name in ["Cy", "Di"][:newcomers]:
            await host.add_guest(name)
    if newcomers == 1:
        assert (await seen(seat, "seated")).names == ["Ana", "Cy", "Bo"]
    else:
        assert (await seen(seat, "closed")).code == Code.MATCH_STARTED


async def test_a_joiner_that_slept_as_the_table_filled_still_signs_the_charter(owner, monkeypatch):
    ana, bo = await owner("Ana"), await owner("Bo")
    host = await ana.create_table("Ana", Settings(seats=3))
    seat = await bo.join_table(host.invite, "Bo")
    take, asleep = Link._take, session_of(bo).links.newest(session_of(bo).via)
    monkeypatch.setattr(Link, "_take", lambda link, *args: link is asleep or take(link, *args))
    await host.add_guest("Cy")
    cut(bo)
    await seen(seat, "lobby", lambda lobby: names_in(lobby) == {0: "Ana", 1: "Bo", 2: "Cy"})
    await seen(seat, "round_started")


async def test_a_watcher_of_a_lobby_comes_back_too(owner):
    ana, cy = await owner("Ana"), await owner("Cy")
    host = await ana.create_table("Ana")
    watcher = await cy.join_table(host.invite, "", watch=True)
    await seen(watcher, "lobby")
    cut(cy)
    await host.add_bot("random")
    await seen(watcher, "round_started")


@pytest.mark.long
@pytest.mark.only_on("linux", "darwin")
@pytest.mark.parametrize("sleeper", ["host", "joiner"])
def test_a_lobby_outlives_a_nap_of_either_side(nodes, sleeper):
    host = nodes.start("Ana", "host", "--seats", 4)
    bo = nodes.start("Bo", "join", host.invite)
    bo.wait("lobby")
    if sleeper == "joiner":
        bo.process.send_signal(signal.SIGSTOP)
        host.wait("lobby", 3)  # Her seat, his, and his freed.
        bo.process.send_signal(signal.SIGCONT)
    else:
        host.process.send_signal(signal.SIGSTOP)
        lost = nodes.start("Eve", "join", host.invite)
        # A call to a sleeping host fails in three seconds, and a link to it in under six.
        assert lost.exit() == nodes.start("Eve", "join", host.invite).exit() == 1
        host.process.send_signal(signal.SIGCONT)
    for name in ("Cy", "Di"):
        nodes.start(name, "join", host.invite)
    assert bo.finish()["reason"] == "played"


async def test_a_watcher_that_slept_through_the_end_learns_it_from_a_member_that_is_still_there(owner, monkeypatch):
    ana, cy = await owner("Ana"), await owner("Cy")
    host = await ana.create_table("Ana", bots=["greedy"])
    watcher = await cy.join_table(host.invite, "", watch=True)
    await seen(watcher, "round_started")
    with no_calls(monkeypatch, mesh.Mesh, "_call"):
        cut(cy)
        ending = (await play_out(host))[-1].match_ended
    told = await seen(watcher, "match_ended")
    assert (told.reason, told.winners) == ("played", ending.winners)


async def test_a_practice_match_that_the_player_leaves_waits_however_long(tmp_path):
    async with open_player(tmp_path) as ana, open_opponents(tmp_path / "bots", ana) as bots:
        seat = await ana.create_table("Ana", Settings(grace_ms=1000), private=True)
        await bots.join_table(seat.invite, "", bot="greedy")
        seated = await seen(seat, "seated")
        assert seated.waits
        await seen(seat, "turn")
        await seat.leave()
        assert sessions_of(bots) == []
        await asyncio.sleep(1.5)
        seat = await ana.resume()
        await bots.resume(seated.match_id, seat.invite)
        assert (await play_out(seat))[-1].match_ended.reason == "played"


async def test_a_node_marks_how_far_its_journal_got_so_a_lost_last_entry_is_noticed(owner, tmp_path):
    async with open_player(tmp_path / "Ana") as ana:
        await seen(await ana.create_table("Ana", bots=["greedy"]), "turn")
    with contextlib.closing(sqlite3.connect(tmp_path / "Ana" / "journal.sqlite")) as db, db:
        db.execute("DELETE FROM entries WHERE number = (SELECT max(number) FROM entries)")
    with pytest.raises(Refusal, match="damaged"):
        await (await owner("Ana")).resume()
