from briscola_node.net.invite import read_invite
from tests.client.terminal.screens import terminal


async def test_the_host_switches_the_invite_to_another_address_and_copies_that_one(owner, tmp_path):
    ana = await owner("Ana")
    seat = await ana.create_table("Ana", public_address="127.0.0.2")
    async with terminal(ana, seat, home=tmp_path / "Ana") as screen:
        await screen.sees("private, at 127.0.0.2:", "press A")
        await screen.press("a", "i")
        await screen.sees("private, at 127.0.0.1:", "macOS Terminal")
        assert screen.app.clipboard in screen.text
        assert read_invite(screen.app.clipboard).addresses[0].startswith("127.0.0.1:")
        await screen.press("a")
        await screen.sees("private, at 127.0.0.2:")
