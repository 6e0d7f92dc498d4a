"""What goes wrong only on Windows."""

import subprocess
import sys

import pytest

from tests.nodes import PATIENCE_S, run
from tests.windows.wine import windows_path

pytestmark = [pytest.mark.long, pytest.mark.timeout(600)]

# Phones that lose the Wi-Fi while they connect, and then one that asks for the page.
RESET_THEN_FETCH = """
import http.client, socket, struct, sys, urllib.parse
url = urllib.parse.urlsplit(sys.argv[1])
for wave in range(5):
    for phone in range(10):
        with socket.create_connection((url.hostname, url.port)) as connection:
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    page = http.client.HTTPConnection(url.hostname, url.port, timeout=30)
    page.request("GET", "/")
    assert b"<script" in page.getresponse().read()
"""


def test_the_guests_port_survives_ten_connections_that_are_reset_at_once(nodes, windows):
    """Python's default event loop on Windows closes a listener when one accept fails: python/cpython#93821."""
    ana = nodes.start("Ana", "host", "--web", "--guests", command=windows.briscola)
    phones = windows.linux([sys.executable, "-c", RESET_THEN_FETCH, ana.wait("table")["guest_url"]])
    subprocess.run(phones, check=True, timeout=PATIENCE_S)
    assert "Traceback" not in ana.errors()


def test_the_expert_plays_while_standard_input_is_an_open_pipe(nodes, windows):
    """On Windows, importing numpy blocks while another thread reads standard input: numpy/numpy#24290."""
    ana = nodes.start("Ana", "play", "--bot", "expert", command=windows.briscola, policy=lambda node, turn: None)
    # There is no turn clock, so only the expert can have played for Ana.
    assert ana.wait("trick_won")


def test_piped_plain_text_is_utf_8_both_ways(windows, tmp_path):
    """The code page that Windows gives a pipe has the name's ò at another byte, and no ł at all."""
    words = "play", "--plain", "--lang", "es", "--name", "Niccolò", "--home", windows_path(tmp_path / "home")
    done = run(*words, "--turn-time", 0.1, command=windows.briscola, input="say ¿Michał?\n", errors="replace")
    assert done.returncode == 0, done.stderr
    assert "Niccolò" in done.stdout
    assert "¿Michał?" in done.stdout
    assert "\N{REPLACEMENT CHARACTER}" not in done.stdout
