"""The `briscola` command in plain mode, on pipes and on a real terminal."""

import re
import signal
import subprocess
import sys

import pytest

from briscola.v1.game_pb2 import Settings
from tests.client.plain.pseudo_terminal import Terminal
from tests.nodes import BRISCOLA, LOOPBACK, run
from tests.seats import seen, until


@pytest.mark.long
def test_a_script_plays_a_match_and_a_bot_finishes_its_rematch():
    done = run("play", "--name", "Ana", input="\ufeff" + "1\r\n" * 30 + "rematch\r\n2\r\n")
    assert (done.returncode, done.stderr) == (0, "")
    first, second = done.stdout.split("Setting up the rematch.")
    assert first.count("You play the ") == 20
    assert (second.count("You play the "), second.count("A bot plays the ")) == (1, 19)
    assert "A bot now plays for you" not in first
    assert "There is no more input.\nA bot now plays for you." in second
    assert second.count("won the match") == 1


def test_a_pipe_that_stays_open_does_not_hold_the_exit():
    with subprocess.Popen(
        [*BRISCOLA, "play", "--bot", "random"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as game:
        shown = game.stdout.read()
        assert game.wait() == 0
    assert b"won the match" in shown
    assert b"Your turn" not in shown


@pytest.fixture
async def terminal():
    if sys.platform == "win32":
        pytest.skip("needs a pseudo-terminal")
    opened = []
    yield lambda *words, **variables: opened.append(Terminal([*BRISCOLA, *words, *LOOPBACK], **variables)) or opened[-1]
    for each in opened:
        each.close()


async def test_chat_and_the_clock_leave_a_half_typed_line_whole(owner, terminal):
    import termios

    ana = await (await owner("Ana")).create_table("Ana", Settings(turn_time_ms=100))
    bo = terminal("join", ana.invite, "--plain", "--name", "Bo")
    await bo.shows("The match begins")
    bo.type("say gooo\x7fd \x1b[Dlu")
    await bo.shows("d lu")
    typed = bo.screen
    await ana.say("hurry up")
    played = typed.count(b"takes the trick") + typed.count(b"take the trick")
    tricks = iter(range(100))
    await seen(ana, "trick_won", lambda won: next(tricks) > played + 1)
    assert bo.screen == typed
    bo.type("ck\n")
    assert (await seen(ana, "said", lambda said: said.name == "Bo")).text == "good luck"
    await bo.shows("Ana says: hurry up")
    await bo.shows("Your time ran out")
    assert b"d luck\n" in bo.screen
    bo.process.send_signal(signal.SIGINT)
    await bo.exit()
    assert termios.tcgetattr(bo.tty)[3] & termios.ICANON


async def test_a_line_is_edited_by_rubbing_out_its_end_and_ctrl_d_leaves(owner, terminal):
    ana = await (await owner("Ana")).create_table("Ana", Settings(seats=3))
    bo = terminal("join", ana.invite, "--plain", "--name", "Bo", TERM="xterm")
    await bo.shows("Waiting for")
    bo.type("\x7f\x17no\x15say 王\x7fsí, not-this \x17\x1b[1;5C\x1bOPthat\r")
    assert (await seen(ana, "said")).text == "sí, that"
    bo.type("\x04")
    assert await bo.exit() == 0
    rub = "\b \b"
    assert f"no{rub * 2}say 王{rub * 2}sí, not-this {rub * 9}that\n".encode() in bo.screen
    assert b"\x1b" not in bo.screen


@pytest.mark.long
async def test_a_stray_key_does_not_hide_the_match_for_ever(owner, terminal):
    ana = await (await owner("Ana")).create_table("Ana", Settings(seats=3))
    bo = terminal("join", ana.invite, "--plain", "--name", "Bo")
    await bo.shows("Waiting for")
    bo.type("stray")
    await bo.shows("stray")
    await ana.add_bot("random")
    await bo.shows("stray\nGigi (Random) sits")
    await until(lambda: bo.screen.count(b"\nstray") > 1)


async def test_a_match_on_an_ascii_terminal_is_lines_of_plain_letters(terminal):
    game = terminal("play", "--lang", "es", "--name", "Iñaki 王", LC_ALL="C", TERM="vt100")
    questions = re.compile(rb"Elige una carta|Escribe si o no|Escribe revancha")
    answered = 0
    while b"Escribe revancha" not in game.screen:
        await until(lambda asked=answered: len(questions.findall(game.screen)) > asked)
        answered += 1
        game.type("1\n")
    game.type("salir\n")
    assert await game.exit() == 0
    assert re.fullmatch(rb"[ -~\n]*", game.screen)
    assert b"como Inaki ?." in game.screen
    assert game.screen.count(b"Juegas ") == 20
