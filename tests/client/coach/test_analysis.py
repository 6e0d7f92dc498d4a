"""Analysis of a home's real records: kept, cancelled, and reached from the command line and over gRPC."""

import asyncio
import json
import re
import threading

import pytest

from briscola.v1.game_pb2 import Settings
from briscola_client.cli import main
from briscola_client.cli.commands import learn
from briscola_client.coach import analysis
from briscola_client.coach.analysis import Analysis
from briscola_client.coach.lessons import LESSONS
from briscola_client.coach.study import Study
from briscola_client.local import open_player
from briscola_client.player import connect
from briscola_node.service.api.player_server import serve_player
from briscola_node.store.transfer import export_profile, import_profile
from tests.node.store.matches import Game, make_home, settings, won
from tests.nodes import run


@pytest.fixture(scope="module")
def game():
    return Game(settings(), seed=4).play()


@pytest.fixture
def home(tmp_path, game):
    game.save(home := make_home(tmp_path / "home"))
    return home


@pytest.fixture
def judged(monkeypatch):
    """Stands in for the expert, which is slow, and lists the threads that it was asked on."""
    threads = []

    def fill(frame):
        threads.append(threading.current_thread())
        for place, move in enumerate(frame.legal):
            frame.chances.add(move=move, win=0.6 - place / 10)

    monkeypatch.setattr(analysis, "fill_chances", fill)
    return threads


async def finish(work):
    while not work.finished:
        await work.advance()
    return work.replay


async def test_an_analysis_runs_off_the_loop_and_is_kept_only_once_it_is_whole(home, game, judged):
    async with open_player(home) as player:
        begun = await Analysis.of(await player.replay(game.id), home)
        await begun.advance()
        assert (begun.done, (home / "coach").exists()) == (1, False)
        whole = await finish(begun)
        assert len(judged) == begun.total and threading.current_thread() not in judged
        again = await Analysis.of(await player.replay(game.id), home)
        assert again.finished and again.replay == whole


@pytest.mark.parametrize("harm", ["flipped", "cut", "older"])
async def test_a_kept_analysis_that_is_damaged_or_older_is_made_again(home, game, judged, monkeypatch, harm):
    async with open_player(home) as player:
        await finish(await Analysis.of(await player.replay(game.id), home))
        (path,) = (home / "coach").iterdir()
        data = bytearray(path.read_bytes())
        data[len(data) // 2] ^= harm == "flipped"
        path.write_bytes(data[:-5] if harm == "cut" else data)
        if harm == "older":
            monkeypatch.setattr(analysis, "VERSION", newer := analysis.VERSION + 1)
            monkeypatch.setattr("briscola_client.coach.study.SAME_CHANCES_SINCE", newer)
        assert (await Study.of(player, home)).waiting == 1
        await finish(await Analysis.of(await player.replay(game.id), home))
        assert (await Study.of(player, home)).waiting == 0


async def test_an_analysis_of_the_last_release_is_still_plotted_and_is_made_again_for_a_review(
    home, game, judged, monkeypatch
):
    async with open_player(home) as player:
        with monkeypatch.context() as release:
            release.setattr(analysis, "VERSION", 2)
            await finish(await Analysis.of(await player.replay(game.id), home))
        assert len((await (await Study.of(player, home)).progress()).showings) == 1
        assert not (await Analysis.of(await player.replay(game.id), home)).finished


async def test_an_imported_profile_has_its_rating_at_once(home, judged, tmp_path):
    for seed in (5, 6):
        Game(settings(), seed=seed).play().save(home)
    async with open_player(home) as player:
        study = await Study.of(player, home)
        while study.waiting:
            await study.advance()
    export_profile(home, file := tmp_path / "ana.zip", lambda: True)
    import_profile(new := tmp_path / "new", file, lambda: True)
    async with open_player(new) as player:
        imported = await Study.of(player, new)
    assert imported.waiting == 0 and (await imported.progress()).rating == (await study.progress()).rating is not None


async def test_a_study_gets_past_a_match_with_no_cards_and_a_record_that_has_gone(home, judged):
    won(1).save(home)
    gone = won(2).save(home)
    async with open_player(home) as player:
        study = await Study.of(player, home)
        gone.unlink()
        shares = []
        while study.waiting:
            await study.advance()
            shares.append(study.share_done)
        assert shares == sorted(shares) and shares[-1] == 1
        assert len((await study.progress()).showings) == 1


@pytest.mark.long
async def test_the_player_service_gives_the_chances_that_the_command_prints(home, game):
    printed = json.loads(
        (await asyncio.to_thread(run, "replay", game.id, "--analyse", "--json", "--home", home)).stdout
    )
    async with (
        open_player(home) as player,
        serve_player(player.service, "127.0.0.1:0") as (address, _),
        connect(address, player.token) as remote,
    ):
        replay = await remote.replay(game.id, analyse=True)
    for frame, shown in zip(replay.frames, printed["frames"], strict=True):
        assert [{"move": chance.move, "win": chance.win} for chance in frame.chances] == shown["chances"]
        assert [chance["move"] for chance in shown["chances"]] == shown["legal"]
    assert printed["review"]["seat"] == 0 and printed["review"]["graph"]


async def test_a_cancelled_call_stops_the_nodes_analysis(home, game, monkeypatch):
    asked, began, go_on = [], threading.Event(), threading.Event()

    def fill(frame):
        asked.append(threading.current_thread())
        began.set()
        go_on.wait(60)

    monkeypatch.setattr("briscola_client.local.fill_chances", fill)
    async with open_player(home) as player:
        call = asyncio.create_task(player.replay(game.id, analyse=True))
        await asyncio.to_thread(began.wait, 60)
        assert await player.profile()  # The node answers meanwhile.
        call.cancel()
        await asyncio.wait([call])
        go_on.set()
        await asyncio.to_thread(asked[0].join)
        await player.profile()
    assert len(asked) == 1


def test_the_commands_print_the_review_and_the_progress(home, judged, capsys):
    def briscola(*words):
        status = main([*words, "--home", str(home), "--lang", "en"])
        return status, "".join(capsys.readouterr())

    _, shown = briscola("replay", "--analyze", "--all")
    for words in ("Ana: The cards were", "Your costliest moves", "Chance of winning: ", "briscola retry"):
        assert words in shown
    assert "Bo: The cards were" in briscola("replay", "--analyse", "--all", "--seat", "2")[1]
    assert briscola("replay", "--analyse", "--seat", "3") == (1, "The seats of this match are 1 to 2.\n")
    assert "rates you once you have played 3 rounds" in briscola("profile", "--analyse")[1]
    for seed in (5, 6):
        Game(settings(), seed=seed).play().save(home)
    coach = json.loads(briscola("profile", "--analyse", "--json")[1])["coach"]
    assert len(coach["matches"]) == 3 and coach["rating"] > 0


@pytest.mark.long
def test_the_exercises_are_played_in_plain_mode_and_leave_the_profile_alone(home):
    before = json.loads(run("profile", "--json", "--home", home).stdout)
    lesson = run("learn", "--plain", "--lang", "en", "--home", home, input="ace\nsix\n")
    for words in (
        "that is a trick",
        "For this step of the lesson, play the Six of cups.",
        "not counted in your profile",
    ):
        assert words in lesson.stdout
    second_try = run("retry", "--position", "30", "--plain", "--lang", "en", "--home", home, input="hint\n1\n")
    assert re.search(r"Play the .*\n(.*\n)*.*the round", second_try.stdout) and "in the match." in second_try.stdout
    puzzle = run("puzzles", "--plain", "--lang", "en", "--home", home, input="1\n")
    assert re.search(r"Puzzle 1 of(.*\n)*Trumps are .*Chance of winning: (.*\n)*.*[Ss]olved", puzzle.stdout)
    assert (lesson.returncode, second_try.returncode, puzzle.returncode) == (0, 0, 0)
    assert json.loads(run("profile", "--json", "--home", home).stdout) == before


@pytest.mark.long
@pytest.mark.parametrize(
    ("lesson", "typed", "words"),
    [
        ("Chiamata", "pass\nbid king\nbid jack\ncall coins\n", ("bid: King.", "is your partner", "You two took")),
        ("signals", "four of cups\nsignal load\n", ("Now tell what you hold", "You signal:", "You two ")),
    ],
)
def test_learn_takes_the_game_to_learn(home, lesson, typed, words):
    assert tuple(LESSONS) == learn.GAMES
    shown = run("learn", lesson, "--plain", "--lang", "en", "--home", home, input=typed).stdout
    assert [each for each in words if each not in shown] == []


@pytest.mark.long
def test_a_plain_replay_goes_to_a_round_or_a_trick(home):
    shown = run("replay", "--lang", "en", "--home", home, input="T20\nr 1\nr9\nq\n").stdout
    places = re.findall(r"Position (\d+) of (\d+)", shown)
    assert [int(place) for place, _ in places] == [1, int(places[0][1]) - 2, 1] and "no such position" in shown


@pytest.mark.long
async def test_moves_that_a_bot_or_the_clock_made_at_a_real_table_are_known_for_what_they_are(tmp_path):
    async with open_player(tmp_path) as player:
        seat = await player.create_table("Ana", Settings(rules="italian", turn_time_ms=3000), bots=["greedy"])
        turns = 0
        async for event in seat.events():
            if event.HasField("turn") and (turns := turns + 1) != 2:  # The second is left to the clock.
                await seat.move(event.turn.legal[0], event.turn.id, by_bot=turns > 5)
        replay = await player.replay((await player.history()).matches[0].match_id)
    made_by = [frame.by for frame in replay.frames if frame.move and frame.seat == replay.match.seat]
    assert made_by[:20] == ["", "clock", "", "", ""] + ["bot"] * 15  # A tie adds another round.
