"""Today's code opens, resumes and finishes what the releases stored."""

import asyncio
import json
import os
import time
from contextlib import AsyncExitStack

import aiohttp
import pytest

from briscola_client import preferences
from briscola_client.cli import main
from briscola_client.cli.sitting.practice import HomePlayer
from briscola_client.streams.jsonform import as_dict
from briscola_client.web import serve
from tests.client.web.wire import Wire, origin, secret
from tests.evenings import Listener, evening, play_match, score_in, seats_in
from tests.release.frozen import FIXTURES, readings, thaw, within
from tests.release.homes import course
from tests.seats import PATIENCE_S, play_out, seen

YEAR_S = 365 * 24 * 3600


def frozen(*scenes):
    """Run a test on each release's copy of these scenes, or of all."""
    found = sorted((path.parts[-3], path.parts[-2]) for path in FIXTURES.glob("*/*/homes.zip"))
    assert set(scenes) <= {scene for _, scene in found}
    return pytest.mark.parametrize(("release", "scene"), [one for one in found if not scenes or one[1] in scenes])


@pytest.fixture(autouse=True)
def _a_year_later(monkeypatch):
    """So that the homes are old on the very day that they are frozen, and the tests do not change as they age."""
    now, now_ns = time.time, time.time_ns
    monkeypatch.setattr(time, "time", lambda: now() + YEAR_S)
    monkeypatch.setattr(time, "time_ns", lambda: now_ns() + YEAR_S * 10**9)


@pytest.fixture
def expected(release, scene, tmp_path):
    """By name, what the release knew of each home. The homes themselves are then where `owner` looks for them."""
    return thaw(release, scene, tmp_path)


@pytest.fixture
def briscola(capsys):
    """Runs a command in this process, and gives its JSON."""

    def run(home, *words):
        assert main([*map(str, words), "--json", "--home", str(home)]) == 0, capsys.readouterr().err
        return json.loads(capsys.readouterr().out)

    return run


async def resume_all(owner, names, **options):
    """Every node has a new port, so all but the first are told where the first is."""
    players = [await owner(name) for name in names]
    first = await players[0].resume(**options)
    address = (await seen(first, "table")).address
    return players, [first, *[await player.resume(address=address, **options) for player in players[1:]]]


def check_same_match(events, old):
    """The last deal that the release saw is told again, with the same cards, and then played out."""
    told = within_course(events, old["course"])
    assert told[: len(old["course"])] == old["course"]
    assert events[-1].match_ended.reason == "played"


def within_course(events, old):
    """The course of the match from the deal with which `old` begins, without the fields that it lacks."""
    told = course(map(as_dict, events))
    starts = [number for number, event in enumerate(told) if within(event, old[0]) == old[0]]
    assert starts, "The release's deal was not told again."
    return within(told[starts[0] :], old)


async def finish_together(players, seats, expected):
    """Gives each seat's events."""
    told = await asyncio.gather(*map(play_out, seats))
    for player, events, old in zip(players, told, expected.values(), strict=True):
        check_same_match(events, old)
        assert events[-1].match_ended.winners == told[0][-1].match_ended.winners
        assert [match.reason for match in (await player.history()).matches] == ["played"]
    return told


@frozen()
def test_a_home_reads_as_it_did(briscola, expected, tmp_path):
    for name, old in expected.items():
        found = readings(lambda *words, name=name: briscola(tmp_path / name, *words))
        assert within(found, old["read"]) == old["read"]
        assert preferences.load(tmp_path / name).name == name


@frozen("finished")
@pytest.mark.parametrize("source", ["its records", "its export"])
def test_a_profile_is_the_same_when_it_is_made_again(briscola, expected, tmp_path, source):
    if source == "its records":
        briscola(home := tmp_path / "Ana", "profile", "--rebuild")
    else:
        briscola(home := tmp_path / "elsewhere", "profile", "--import", tmp_path / "profile.zip")

    for command in ("profile", "history"):
        old = expected["Ana"]["read"][command]
        assert within(briscola(home, command), old) == old


@frozen("couples", "chiamata")
async def test_a_match_in_play_is_finished_with_the_same_cards(owner, expected):
    told = await finish_together(*await resume_all(owner, expected), expected)

    assert sum(event.HasField("played") for event in told[0]) >= 40


@frozen("staked")
async def test_a_staked_match_ends_and_pays_as_it_did_for_the_release(owner, expected):
    players, seats = await resume_all(owner, expected)

    told = await finish_together(players, seats, expected)

    for player, events, old in zip(players, told, expected.values(), strict=True):
        assert within_course(events, old["whole_course"]) == old["whole_course"]
        assert within(as_dict(events[-1].match_ended.settlement), old["settlement"]) == old["settlement"]
        profile = await player.profile()
        assert (profile.chips, profile.chips_held) == (1000 + old["settlement"]["chips"], 0)


@frozen("paused")
async def test_a_paused_match_is_still_paused_and_goes_on(owner, expected):
    players, seats = await resume_all(owner, expected)
    assert [(await seen(seat, "paused")).seat for seat in seats] == [0, 0]
    assert [(await player.unfinished())[0].paused for player in players] == [True, True]

    await seats[1].move("go_on")

    for seat in seats:
        await seen(seat, "unpaused")
    await finish_together(players, seats, expected)


@frozen("continued")
async def test_a_match_killed_in_its_second_part_ends_with_one_record_of_both(briscola, owner, expected):
    told = await finish_together(*await resume_all(owner, expected), expected)

    for events in told:
        ended = events[-1].match_ended
        verdict = await asyncio.to_thread(briscola, os.environ["BRISCOLA_HOME"], "verify", ended.record)
        assert (len(verdict["earlier_parts"]), verdict["earlier_parts_missing"]) == (1, False)


@frozen("practice")
async def test_a_match_against_bots_is_finished(owner, expected, tmp_path):
    async with AsyncExitStack() as stack:
        player = HomePlayer(await owner("Ana"), tmp_path / "Ana", stack, print)
        check_same_match(await play_out(await player.resume()), expected["Ana"])


def old_score(expected):
    return {line["name"]: (line["played"], line["won"]) for line in expected["Ana"]["score"]}


async def check_second_match_counts(seats, ending, expected):
    score = old_score(expected)
    for seat, name in enumerate(expected):
        score[name] = (2, score[name][1] + (seat in ending.winners))
    for seat in seats:
        assert score_in(await evening(seat, lambda table: table.matches == 2)) == score


@frozen("between-matches")
async def test_a_lasting_table_has_its_seats_score_and_chat_and_plays_on(owner, expected, tmp_path):
    for table in tmp_path.glob("*/tables/*"):  # With no match in play, a table is kept for two days only.
        os.utime(table, (time.time(), time.time()))
    _, seats = await resume_all(owner, expected, lasting=True)

    for seat in seats:
        table = await evening(seat, lambda table: table.keeper and not any(one.away for one in table.people))
        assert (seats_in(table), score_in(table)) == ({0: "Ana", 1: "Bo"}, old_score(expected))
        assert (await seen(seat, "said")).text == "¡hola!"
    await check_second_match_counts(seats, await play_match(seats[0], *map(Listener, seats)), expected)


@frozen("lasting-in-play")
async def test_a_lasting_tables_match_is_finished_and_joins_its_score(owner, expected):
    _, seats = await resume_all(owner, expected, lasting=True)

    told = await asyncio.gather(*map(play_to_the_ending, seats))

    for events, old in zip(told, expected.values(), strict=True):
        check_same_match(events, old)
    await check_second_match_counts(seats, told[0][-1].match_ended, expected)


async def play_to_the_ending(seat):
    """At a lasting table the events go on after the match."""
    listener = Listener(seat)
    await listener.wait("match_ended")
    last = next(number for number, event in enumerate(listener.events) if event.HasField("match_ended"))
    return listener.events[: last + 1]


@frozen("guest")
async def test_a_guests_phone_finds_its_cards_again(owner, expected, tmp_path):
    old, player = expected["Ana"], await owner("Ana")
    seat, home = await player.resume(), tmp_path / "Ana"
    serving = serve(player, seat, home=home, name="Ana", guests=True, listen_host="127.0.0.1", remember=True)
    async with serving as served, aiohttp.ClientSession() as http, asyncio.timeout(PATIENCE_S):
        socket = await http.ws_connect(f"{origin(served.guest_url)}/socket", origin=origin(served.guest_url))
        await socket.send_json({"token": old["guest_token"], "key": "", "languages": ["en"]})

        assert (await Wire(socket).event("round_started"))["cards"] == old["guest_cards"]
        assert secret(served.url) != old["page_token"]  # The owner's is new for each run.

        await seat.move("resign")
        assert (await seen(seat, "match_ended")).winners == [1]
        await socket.close()
