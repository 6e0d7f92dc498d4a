"""A first visit in plain mode, on a real terminal."""

import sys
from contextlib import closing

import pytest

from briscola_client import preferences
from tests.client.plain.pseudo_terminal import Terminal
from tests.nodes import BRISCOLA, LOOPBACK

pytestmark = [pytest.mark.long, pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")]


async def test_a_first_visit_asks_a_name_and_offers_the_guided_round_once(tmp_path):
    command = [*BRISCOLA, "--plain", "--lang", "en", "--home", str(tmp_path), *LOOPBACK]
    with closing(Terminal(command, TERM="dumb")) as terminal:
        await terminal.shows("What should we call you?")
        terminal.type("A" * 99 + "\n")
        await terminal.shows("24")
        terminal.type(" Anita \n")
        await terminal.shows("Play it now?")
        terminal.type("Yes!\n")
        await terminal.shows("Play the Six of cups.")
        await terminal.shows("Type a card's number")
        terminal.type("quit\n")
        assert await terminal.exit() == 0
    assert preferences.load(tmp_path).name == "Anita"
    with closing(Terminal(command, TERM="dumb")) as terminal:
        await terminal.shows("briscola play")
        assert b"Welcome" not in terminal.screen


async def test_a_first_match_against_bots_mentions_the_guided_round_and_asks_nothing(tmp_path):
    command = [*BRISCOLA, "play", "--plain", "--lang", "en", "--home", str(tmp_path), *LOOPBACK]
    with closing(Terminal(command, TERM="dumb")) as terminal:
        await terminal.shows("briscola learn")
        await terminal.shows("Type a card's number")
