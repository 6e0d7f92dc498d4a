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
from briscola_node.service.tables import leaving
from briscola_node.table.state import by_seat
from tests.evenings import Listener, evening, play_match
from tests.seats import cut, key_of, matches_of, names_in, no_calls, play_out, seen, table_of, tables_of, until


async def test_a_joiner_whose_link_breaks_gets_its_seats_back(owner):
    ana, bo = await owner("Ana"), await owner("Bo")
    host = await ana.create_table("Ana", Settings(couples=True), private=True)
    seat = await bo.join_table(host.invite, "Bo", seat=3)
    await seat.add_guest("Cy", seat=2)
    cut(bo)
    await until(lambda: not table_of(ana).links.open)
    await until(lambda: len(by_seat(table_of(ana).state)) == 3)
    await host.add_bot("random")
    assert (await seen(seat, "seated")).names == ["Ana", "Random bot", "Cy", "Bo"]
    assert not (await seen(seat, "seated")).waits
    await seen(seat, "round_started")


@pytest.mark.parametrize("newcomers", [1, 2])
async def test_a_joiner_whose_seat_was_taken_meanwhile_gets_another_or_the_truth(owner, monkeypatch, newcomers):
    ana, bo = await owner("Ana"), await owner("Bo")
    host = await ana.create_table("Ana", Settings(seats=3))
    seat = await bo.join_table(host.invite, "Bo")
    with no_calls(monkeypatch):
        cut(bo)
        await until(lambda: not table_of(ana).links.open)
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
    take, asleep = Link._take, table_of(bo).links.open.newest(key_of(ana))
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
    with no_calls(monkeypatch):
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
        assert tables_of(bots) == matches_of(bots) == []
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


async def test_a_lasting_table_is_as_it_was_when_a_client_returns_to_it_by_its_id(tmp_path):
    async with open_player(tmp_path) as ana:
        host = await ana.create_table("Ana", lasting=True, bots=["random"])
        await play_match(host, Listener(host))
        before = await evening(host, lambda table: table.matches == 1)
    for _ in range(2):
        async with open_player(tmp_path) as ana:
            table = await evening(await ana.resume(table_id=before.table_id))
            assert (table.table_id, table.score) == (before.table_id, before.score)


@pytest.mark.parametrize("file", ["behind", "missing"])
async def test_a_match_returns_to_its_table_when_the_tables_file_lacks_it(tmp_path, file):
    async with open_player(tmp_path) as ana:
        host = await ana.create_table("Ana", lasting=True)
        await ana.service.node.tables.files.read()  # It follows every write.
        (path,) = (tmp_path / "tables").iterdir()
        behind, guest = path.read_bytes(), await host.add_guest("Bo")
        await host.start()
        await seen(guest, "round_started")
    path.write_bytes(behind) if file == "behind" else path.unlink()
    async with open_player(tmp_path) as ana:
        host = await ana.resume(lasting=True)
        guest.service = host.service
        listeners = Listener(host), Listener(guest)
        assert (await listeners[1].wait("match_ended")).reason == "played"
        assert (await play_match(host, *listeners)).reason == "played"


async def test_a_scripts_table_leaves_no_file_and_is_forgotten_once_nobody_reads_it(owner, tmp_path, monkeypatch):
    monkeypatch.setattr(leaving, "FORGET_S", 0.3)
    ana = await owner("Ana")
    await play_out(await ana.create_table("Ana", bots=["greedy"]))
    await until(lambda: not tables_of(ana))
    assert (await ana.open_tables(), list((tmp_path / "Ana").glob("tables/*"))) == ([], [])
