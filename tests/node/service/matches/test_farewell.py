"""A node that has ended stays for a member that has not, and for nobody else."""

import asyncio
import contextlib
import sqlite3
from types import SimpleNamespace

import pytest

from briscola.v1.game_pb2 import Settings
from briscola.v1.journal_pb2 import Entry
from briscola_client.local import open_player
from briscola_node.net.link import Link
from tests.seats import PATIENCE_S, kinds, match_of, seen, until


@pytest.fixture
async def cut_short(owner, tmp_path, monkeypatch):
    """Bo resigns and then hears nothing more. Ana has ended, and her `command` is trying to exit."""
    bo, invite, ended = await owner("Bo"), asyncio.Future(), asyncio.Future()

    async def anas_command():
        async with open_player(tmp_path / "Ana") as ana:
            host = await ana.create_table("Ana")
            invite.set_result(host.invite)
            ended.set_result(await seen(host, "match_ended"))
            await host.leave()

    command = asyncio.create_task(anas_command())
    seat = await bo.join_table(await invite, "Bo")
    await seen(seat, "round_started")
    take, ana = Link._take, match_of(bo).charter.member_keys[0]
    with monkeypatch.context() as deafness:
        deafness.setattr(Link, "_take", lambda link, *args: link.peer == ana or take(link, *args))
        await seat.move("resign")
        yield SimpleNamespace(bo=bo, seat=seat, command=command, ending=await ended, heal=deafness.undo)
    command.cancel()
    await asyncio.wait([command])


async def test_a_node_stays_until_a_member_that_missed_its_last_word_has_ended_too(cut_short):
    match = match_of(cut_short.bo)
    links, ana = match.mesh.links, match.charter.member_keys[0]
    old = links.newest(ana)
    links.close_all(None)
    await until(lambda: ana in links and links.newest(ana) is not old)
    assert not cut_short.command.done()
    assert "match_ended" not in kinds(cut_short.seat)
    cut_short.heal()
    ending = await seen(cut_short.seat, "match_ended")
    assert (ending.reason, ending.winners) == ("resigned", cut_short.ending.winners)
    await asyncio.wait_for(cut_short.command, PATIENCE_S)


@pytest.mark.parametrize("journal_loses_its_tail", [False, True])
async def test_ctrl_c_ends_the_stay_and_keeps_the_match_for_resume(cut_short, owner, tmp_path, journal_loses_its_tail):
    cut_short.command.cancel()
    await asyncio.wait([cut_short.command], timeout=PATIENCE_S)
    assert cut_short.command.cancelled()
    if journal_loses_its_tail:  # With the round's seed, so that only the record can mend it.
        with contextlib.closing(sqlite3.connect(tmp_path / "Ana" / "journal.sqlite")) as journal, journal:
            rows = journal.execute("SELECT number, body FROM entries").fetchall()
            seed = min(number for number, body in rows if Entry.FromString(body).HasField("seed"))
            journal.execute("DELETE FROM entries WHERE number >= ?", (seed,))
    cut_short.heal()
    await (await owner("Ana")).resume()
    assert (await seen(cut_short.seat, "match_ended")).reason == "resigned"


@pytest.mark.long
async def test_a_short_drop_inside_anothers_long_one_forfeits_nothing(owner):
    names = ["Ana", "Bo", "Cy", "Di"]
    players = [await owner(name) for name in names]
    host = await players[0].create_table("Ana", Settings(seats=4, grace_ms=12_000))
    seats = [
        host,
        *[await player.join_table(host.invite, name) for player, name in zip(players[1:], names[1:], strict=True)],
    ]
    gone = (await seen(host, "round_started")).hand
    dropped, judge = (gone + 1) % 4, (gone + 2) % 4
    await asyncio.gather(*(seen(seat, "round_started") for seat in seats))
    await seats[gone].leave()
    # The second outage spans the moment at which the first seat's grace time runs out.
    await asyncio.sleep(8)
    await seats[dropped].leave()
    await asyncio.sleep(5)
    await players[dropped].resume()
    assert (await seen(seats[judge], "match_ended")).at_fault == [gone]


async def test_a_player_who_resigns_and_leaves_at_once_has_resigned(owner):
    host = await (await owner("Ana")).create_table("Ana", Settings(grace_ms=1000))
    seat = await (await owner("Bo")).join_table(host.invite, "Bo")
    await seen(seat, "round_started")
    await seat.move("resign")
    await seat.leave()
    assert (await seen(host, "match_ended")).resigned == [1]
