"""Rooms on real nodes."""

import asyncio
import json
import subprocess
import sys
import time

import pytest

from briscola.v1.game_pb2 import Settings, Stakes
from briscola_client.local import open_player
from briscola_node.refusal import Refusal
from briscola_node.store import rooms
from briscola_node.store.results import load_record
from tests.node.store.matches import lost, make_home, settings
from tests.nodes import LOOPBACK, PATIENCE_S, Nodes

PASSPORT = Settings(room="passport")

# The real command, with one of its functions made to kill the process: as it is called, or as it returns.
DYING = """
import os, pkgutil, sys
owner, name, when, *words = sys.argv[1:]
owner = pkgutil.resolve_name(owner)
real = getattr(owner, name)
def die(*args):
    if when == "after":
        real(*args)
    os._exit(9)
setattr(owner, name, die)
from briscola_client.cli import main
main(words)
"""


async def ending(seat):
    *_, last = [event async for event in seat.events()]
    assert last.HasField("match_ended"), last
    return last.match_ended


async def dealt(seat):
    async for event in seat.events():
        if event.HasField("round_started"):
            return


@pytest.mark.long
async def test_a_new_player_works_up_from_passport_into_tourist(tmp_path):
    async with open_player(tmp_path / "ana") as ana, open_player(tmp_path / "bo") as bo:
        with pytest.raises(Refusal, match="Tourist opens at level 3, after 150 more experience"):
            await ana.create_table("Ana", Settings(room="tourist"))
        settlements = []
        while not settlements or not settlements[-1].new_rooms:
            seat = await ana.create_table("Ana", PASSPORT, bots=["random"])
            await seat.set_autopilot("greedy")
            settlements.append((await ending(seat)).settlement)
        assert (settlements[-1].new_level, settlements[-1].new_rooms) == (3, ["tourist"])
        profile = await ana.profile()
        assert profile.chips == 1000 + sum(one.chips for one in settlements)
        assert profile.points == sum(one.points for one in settlements)

        # A newcomer is kept out, but the host's bot needs no level.
        seat = await ana.create_table("Ana", Settings(room="tourist"))
        with pytest.raises(Refusal, match="Tourist opens at level 3"):
            await bo.join_table(seat.invite, "Bo")
        await seat.add_bot("random")
        await seat.set_autopilot("greedy")
        ended = await ending(seat)
        assert (ended.settlement.chips, ended.settlement.points) in ((20, 45), (-20, 15))
        (latest, *earlier) = (await ana.history()).matches
        assert [match.settlement for match in reversed(earlier)] == settlements
        assert (await ana.replay(latest.match_id)).match == latest


async def test_one_stake_cannot_sit_at_two_tables_and_resigning_hands_it_over(tmp_path, briscola):
    poor = settings()
    poor.stakes.CopyFrom(Stakes(level=1, stake=985, prizes=[1970, 0], points=[0, 0]))
    lost(0, poor).save(home := make_home(tmp_path / "ana"))
    async with open_player(home) as ana, open_player(tmp_path / "bo") as bo:
        seat = await ana.create_table("Ana", PASSPORT)
        with pytest.raises(Refusal, match="You have 5 free, and 10 staked"):
            await ana.create_table("Ana", PASSPORT)
        other = await bo.join_table(seat.invite, "Bo")
        await dealt(seat)
        with pytest.raises(Refusal, match="You have 5 free, and 10 staked"):
            await ana.create_table("Ana", PASSPORT)
        assert "Chips: 5, and 10 staked" in briscola("profile", home=home).stdout
        assert "Settle it first" in briscola("profile", "--export", tmp_path / "ana.zip", home=home).stderr
        await seat.move("resign")
        endings = await asyncio.gather(*(ending(one) for one in (seat, other)))
        assert [ended.settlement.chips for ended in endings] == [-10, 10]
        await ana.create_table("Ana", PASSPORT)  # Five chips are enough for Passport, at one table.


async def test_nobody_sits_at_a_table_whose_host_made_up_the_stakes(tmp_path, monkeypatch):
    async with open_player(tmp_path / "ana") as ana, open_player(tmp_path / "bo") as bo:
        with monkeypatch.context() as crooked:
            crooked.setitem(rooms._FIGURES["rooms"]["passport"], "two", {"prizes": [20, 0], "points": [9000, 0]})
            seat = await ana.create_table("Ana", PASSPORT)
        with pytest.raises(Refusal, match="not those of its room"):
            await bo.join_table(seat.invite, "Bo")


@pytest.mark.long
def test_killing_the_node_and_giving_up_later_returns_the_stake_only_until_the_nodes_meet(tmp_path, briscola):
    def chips():
        profile = json.loads(briscola("profile", "--json", home=tmp_path / "Bo").stdout)
        return profile["chips"], profile["chips_held"], [mode["losses"] for mode in profile["by_mode"]]

    with Nodes(tmp_path) as nodes:
        ana = nodes.start("Ana", "host", "--room", "passport", "--grace", 1)
        bo = nodes.start("Bo", "join", ana.invite, policy=lambda node, turn: None)
        bo.wait("turn")
        bo.kill()
        assert ana.finish()["settlement"]["chips"] == 10
        assert chips() == (990, 10, [])
        assert nodes.start("Bo", "resume").finish()["settlement"]["chips"] == 0
        assert chips() == (1000, 0, [0])
        ana = nodes.start("Ana", "host", "--seats", 3)
        nodes.start("Bo", "join", ana.invite).wait("lobby")
        deadline = time.monotonic() + PATIENCE_S
        while chips() != (990, 0, [1]):
            assert time.monotonic() < deadline
            time.sleep(0.1)


@pytest.mark.parametrize(
    ("owner", "name", "when"),
    [
        pytest.param("briscola_node.match.record", "write_record", "after", id="before the record is saved"),
        pytest.param("briscola_node.store.ledger:Ledger", "settle", "before", id="before the ledger"),
        pytest.param("briscola_node.store.accounts:Accounts", "count", "after", id="within the transaction"),
        pytest.param("briscola_node.store.ledger:Ledger", "settle", "after", id="before the journal is dropped"),
    ],
)
async def test_a_node_killed_during_settlement_counts_the_match_exactly_once(tmp_path, briscola, owner, name, when):
    words = ["host", "--room", "passport", "--bots", "1", "--bot", "greedy", "--json", "--home", tmp_path, *LOOPBACK]
    killed = subprocess.run([sys.executable, "-c", DYING, owner, name, when, *words], input=b"", capture_output=True)
    assert killed.returncode == 9 and b"trick_won" in killed.stdout and b"match_ended" not in killed.stdout
    if name == "count":
        # A reader that comes before any node finds the match too.
        assert json.loads(briscola("profile", "--json", home=tmp_path).stdout)["chips"] in (990, 1010)
    for _ in range(2):
        async with open_player(tmp_path) as player:
            if await player.unfinished():
                await ending(await player.resume())
            profile, (match,) = await player.profile(), (await player.history()).matches
        won = match.seat in load_record(next(tmp_path.glob("records/*"))).ending.winners
        assert (profile.chips, profile.points, profile.chips_held) == ((1010, 30, 0) if won else (990, 10, 0))
        assert (profile.by_mode[0].wins, profile.by_mode[0].losses) == (won, not won)
