import asyncio
from contextlib import closing

import pytest

from tests.client.plain.pseudo_terminal import Terminal
from tests.nodes import BRISCOLA, run


@pytest.mark.long
async def test_two_terminals_find_each_other_and_finish_a_match(lan, tmp_path):
    def sit(name, command):
        words = [*BRISCOLA, command, "--name", name, "--home", tmp_path / name]
        return closing(Terminal(lan.host().command(words), TERM="xterm", LC_ALL="C.UTF-8", COLUMNS="80", LINES="24"))

    with sit("Ana", "host") as ana:
        await ana.shows("briscola join")
        with sit("Bo", "join") as bo:
            # Impatient players: they try the keys until one starts the match, skips a pause, plays a card or answers.
            async with asyncio.timeout(100):
                while len(records := list(tmp_path.glob("*/records/*.briscola"))) < 2:
                    for terminal in (ana, bo):
                        terminal.type(" 123y" if b"Trumps" in terminal.screen else "s")
                    await asyncio.sleep(0.1)

    assert records[0].name == records[1].name
    assert '"played"' in run("verify", records[1], "--json").stdout
