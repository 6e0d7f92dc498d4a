"""A paused console, a reader that stops and a closed window cost no player a match."""

import asyncio
import contextlib
import json
import os
import signal
import subprocess
import sys

import pytest

from briscola_client.streams.backlog import MOST_BYTES
from tests.client.plain.pseudo_terminal import Terminal
from tests.nodes import BRISCOLA, LOOPBACK, PATIENCE_S, run
from tests.seats import until

posix = pytest.mark.only_on("linux", "darwin")
PIPES = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)


@contextlib.contextmanager
def started(*command, **streams):
    with subprocess.Popen(command, **streams) as process:
        try:
            yield process
        finally:
            process.kill()


def full_pipe():
    """Both ends of a pipe that is full of empty lines."""
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    with contextlib.suppress(BlockingIOError):
        while True:
            os.write(writing, b"\n" * 512)
    os.set_blocking(writing, True)
    return reading, writing


@posix
@pytest.mark.parametrize("screen", [["--plain"], []], ids=["plain", "drawn"])
@pytest.mark.long
async def test_a_node_plays_on_while_its_console_is_paused(nodes, screen):
    import termios

    host = nodes.start("Ana", "host", "--seats", 3, "--bots", 0)
    words = ["join", host.invite, "--bot", "random", *screen, *LOOPBACK]
    with contextlib.closing(Terminal([*BRISCOLA, *words], TERM="xterm")) as bo:
        await bo.shows("Ana")
        termios.tcflow(bo.tty, termios.TCOOFF)
        nodes.start("Cy", "join", host.invite)
        assert (await asyncio.to_thread(host.wait, "match_ended"))["reason"] == "played"
        before = len(bo.screen)
        termios.tcflow(bo.tty, termios.TCOON)
        await until(lambda: b"Cy" in bo.screen[before:])


@posix
@pytest.mark.long
def test_a_json_reader_that_stops_loses_neither_the_match_nor_a_line(nodes, tmp_path):
    (tmp_path / "noisy.py").write_text("def choose(view):\n    print('thinking')\n    return view.legal[0]\n")
    host, (reading, writing) = nodes.start("Ana", "host"), full_pipe()
    os.read(reading, 4096)  # Room for the first few lines.
    words = ["join", host.invite, "--json", "--bot", tmp_path / "noisy.py", *LOOPBACK]
    with started(*BRISCOLA, *words, stdin=subprocess.DEVNULL, stdout=writing, stderr=writing) as bo:
        os.close(writing)
        assert host.finish()["reason"] == "played"
        with os.fdopen(reading, encoding="utf-8") as pipe:
            lines = list(pipe)
        assert bo.wait(PATIENCE_S) == 0
    events = [json.loads(line) for line in lines if line.startswith("{")]
    assert [event["played"] for event in events if "played" in event] == host.seen("played")
    assert any("thinking" in line for line in lines)


@posix
def test_sigterm_ends_a_node_whose_output_nobody_reads(nodes):
    host, (reading, writing) = nodes.start("Ana", "host", "--seats", 3), full_pipe()
    with started(*BRISCOLA, "join", host.invite, "--json", *LOOPBACK, stdin=subprocess.DEVNULL, stdout=writing) as bo:
        host.wait("lobby", 2)
        bo.terminate()
        assert bo.wait(PATIENCE_S) == 0
    os.close(reading)
    os.close(writing)


def test_unread_output_keeps_its_newest_lines_and_says_so():
    script = """
import logging, sys
from briscola_client.streams.backlog import MOST_BYTES, Output
output = Output()
with output.installed():
    for number in range(2 * MOST_BYTES // 1000):
        print(number, "x" * 1000)
    logging.error("all printed")
    output.wait_until_written(60)
"""
    with started(sys.executable, "-c", script, text=True, **PIPES) as process:
        notes = list(iter(process.stderr.readline, "ERROR:root:all printed\n"))
        kept = process.stdout.read()
        notes += process.stderr
    assert MOST_BYTES * 0.99 < len(kept) < MOST_BYTES * 1.1
    numbers, texts = zip(*map(str.split, kept.splitlines()), strict=True)
    assert (int(numbers[-1]), set(texts)) == (2 * MOST_BYTES // 1000 - 1, {"x" * 1000})
    assert set(notes) == {"Some output was dropped, because nothing read it for too long.\n"}


def test_a_reader_that_goes_away_ends_the_command():
    with started(*BRISCOLA, "play", "--json", **PIPES) as node:
        node.stdout.readline()
        node.stdout.close()
        node.stdin.write(b'{"say": "anybody there?"}\n')
        node.stdin.flush()
        assert node.wait(PATIENCE_S) == 1
        assert b"Traceback" not in node.stderr.read()


@posix
@pytest.mark.parametrize("hangs_up", [True, False], ids=["sighup", "no signal"])
@pytest.mark.parametrize("screen", [["--plain"], []], ids=["plain", "drawn"])
@pytest.mark.long
def test_a_closed_window_ends_the_node_and_the_match_can_be_resumed(nodes, tmp_path, screen, hangs_up):
    window, terminal = os.openpty()
    # A session's leader that opens a terminal is sent SIGHUP when it closes.
    leader = ["sh", "-c", f'exec "$@" <>{os.ttyname(terminal)}', "sh"] if hangs_up else []
    command = [*leader, *BRISCOLA, "play", "--home", tmp_path / "Ana", *screen, *LOOPBACK]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    with started(*command, env=os.environ | {"TERM": "xterm"}, start_new_session=True, **streams) as node:
        os.close(terminal)
        shown = b""
        while b"rump" not in shown:
            shown += os.read(window, 65536)
        os.close(window)
        assert node.wait(PATIENCE_S) == 0
    assert nodes.start("Ana", "resume").finish()["reason"] == "played"


DEAF_INPUT = """
import sys, threading
from textual.drivers.linux_driver import LinuxDriver
from briscola_client.cli import main
LinuxDriver.run_input_thread = lambda driver: threading.Event().wait()
sys.exit(main())
"""


@posix
@pytest.mark.parametrize("command", [BRISCOLA, [sys.executable, "-c", DEAF_INPUT]], ids=["as it is", "never stops"])
@pytest.mark.long
async def test_the_terminal_exits_whatever_its_input_threads_do(tmp_path, command):
    taken_over = b"\x1b[?2004h"  # Textual writes this just after it has started a thread.
    with contextlib.closing(Terminal([*command, "--home", tmp_path, *LOOPBACK], TERM="xterm")) as ana:
        await ana.shows("How to play")
        ana.process.send_signal(signal.SIGCONT)
        await until(lambda: ana.screen.count(taken_over) == 2)
        ana.process.terminate()
        assert await ana.exit() == 0


def test_pipes_carry_utf_8_whatever_the_locale_says():
    ascii_locale = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = run("play", input="say ¡olé 王!\nresign\nyes\n", env=ascii_locale)
    assert "¡olé 王!" in done.stdout


def test_a_native_module_loads_while_output_is_blocked():
    """On Windows, numpy's import touches standard output, and would wait there behind our write."""
    script = """
import sys
from briscola_client.streams.backlog import Output
output = Output()
with output.installed():
    print("x" * 2**20)
    assert not output.wait_until_written(0.2)
    import numpy
    print("imported", file=sys.stderr)
    output.wait_until_written(60)
"""
    with started(sys.executable, "-c", script, text=True, **PIPES) as process:
        assert process.stderr.readline() == "imported\n"
        assert len(process.stdout.read()) == 2**20 + 1
