import asyncio
from contextlib import closing

from tests.client.plain.pseudo_terminal import Terminal
from tests.nodes import BRISCOLA, run


async def test_two_terminals_find_each_other_and_finish_a_match(lan, tmp_path):
    def sit(name, command):
        words = [*BRISCOLA, command, "--name", name, "--home", tmp_path / name]
        return closing(Terminal(lan.host().command(words), TERM="xterm", LC_ALL="C.UTF-8", COLUMNS="80", LINES="24"))

    with sit("Ana", "host") as ana:
        await ana.shows("briscola join")
        with sit("Bo", "join") as bo:
            await ana.shows("Bo")
            ana.type("s")
            await bo.shows("Trumps")
            # Impatient players: they skip each pause, and try the keys until one plays a card or answers.
            async with asyncio.timeout(100):
                while playing := [each for each in (ana, bo) if b"Play again" not in each.screen]:
                    for terminal in playing:
                        terminal.type(" 123y")
                    await asyncio.sleep(0.1)

    records = [next((tmp_path / name / "records").iterdir()) for name in ("Ana", "Bo")]
    assert records[0].name == records[1].name
    assert '"played"' in run("verify", records[1], "--json").stdout
