"""One evening from end to end, with real nodes: four matches, five phones, a second computer and a television."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.client.web.pages import (
    PATIENCE_S,
    PLAYABLE,
    SHEET,
    SIDEWAYS,
    forgive_lost_connections,
    hand,
    press,
    serious_faults,
    skip_to,
    take_turn,
)
from tests.client.web.wifi import Wifi
from tests.nodes import run

SEATED = ".seating .person b"
# Clicks the first choice of each turn, and the table in between. It runs in the page, as seven pages that are each
# driven from outside keep a small machine busier than the nodes do.
PLAY_OUT = """async ([choice, end, patience_ms]) => {
  for (let moved_ms = Date.now(); !document.querySelector(end); await new Promise((go) => setTimeout(go, 100))) {
    if (document.querySelector(choice)) moved_ms = Date.now();
    if (Date.now() - moved_ms > patience_ms) throw new Error(`No turn came: ${document.body.innerText}`);
    (document.querySelector(choice) ?? document.querySelector("main")).click();
  }
}"""


class Room:
    """The people of the evening. Di is a node that plays by itself, and everybody else has a page."""

    def __init__(self, pages, television):
        self.pages, self.television = pages, television
        self.wins = dict.fromkeys([*pages, "Di"], 0)
        self.played = dict.fromkeys(self.wins, 0)

    async def couples(self):
        """As the television shows them between matches."""
        await expect(self.television.locator(SEATED)).to_have_count(4)
        names = await self.television.locator(SEATED).all_inner_texts()
        return {frozenset(names[:2]), frozenset(names[2:])}

    async def start(self):
        """Gives the names by seat."""
        await press(self.pages["Ana"], "Start")
        await expect(self.television.locator(".broadcast .who b")).to_have_count(4)
        names = await self.television.locator(".broadcast .who b").all_inner_texts()
        for name in set(names) - {"Di"}:
            await skip_to(self.pages[name], ".hand button")
        return names

    async def play_a_turn(self, names):
        await asyncio.gather(*(take_turn(self.pages[name]) for name in set(names) - {"Di"}))

    async def play(self, names):
        selectors = [f"{PLAYABLE}, .prompt.asking button", SHEET, 1000 * PATIENCE_S]
        await asyncio.gather(*(self.pages[name].evaluate(PLAY_OUT, selectors) for name in set(names) - {"Di"}))

    async def go_on(self, names, ending, *, winners_stay=False):
        """From the result back to the table, where every screen must show the score that the endings add up to.

        A match counts for whoever finished each seat.
        """
        assert ending["reason"] == "played"
        for seat, name in enumerate(names):
            self.played[name] += 1
            self.wins[name] += seat in ending["winners"]
        for seat, name in enumerate(names):
            benched = winners_stay and seat not in ending["winners"]
            if name != "Di":
                await press(self.pages[name], "Continue" if name == "Ana" or benched else "Play again")
        expected = {(name, str(self.wins[name]), str(count)) for name, count in self.played.items() if count}
        for page in [*self.pages.values(), self.television]:
            # The bench and the television need no click.
            await expect(page.locator(".wins tbody tr")).to_have_count(len(expected))
            await expect(page.locator(".wins")).to_contain_text(f"After {max(1, sum(self.played.values()) // 4)} match")
            rows = await page.locator(".wins tbody tr").evaluate_all(
                "(rows) => rows.map((row) => [...row.querySelectorAll('th span + span, td')].map((c) => c.textContent))"
            )
            assert set(map(tuple, rows)) == expected


@pytest.mark.long
@pytest.mark.timeout(1200)
async def test_an_evening_of_four_matches_outlasts_a_dead_phone_a_killed_host_and_new_partners(browser, nodes, stack):
    ana = nodes.start("Ana", "--web")
    desktop = await browser.open((await asyncio.to_thread(ana.wait, "web"))["url"])
    await press(desktop, "Host a table")
    await desktop.get_by_label("Players").select_option("couples")
    await desktop.get_by_label("Time for a turn").select_option("0")
    await desktop.get_by_label("Let phones join").check()
    await press(desktop, "Open the table")
    link = await desktop.locator(".phones code").inner_text()
    code = await desktop.locator(".qr").get_attribute("src")
    invite = (await desktop.locator(".computers code").inner_text()).split()[-1]

    di = nodes.start("Di", "join", invite, "--lasting")
    await expect(desktop.locator(SEATED, has_text="Di")).to_be_visible()
    wifi = await stack.enter_async_context(Wifi(link))
    pages = {"Ana": desktop, "Bo": await browser.seat_guest(link, "Bo", SIDEWAYS)}
    for name in ("Cy", "Eva", "Fede", "Gio"):
        pages[name] = await browser.seat_guest(wifi.url if name == "Cy" else link, name)
    television = await browser.open(link)
    await press(television, "Use this screen as a television")
    room = Room(pages, television)

    async def ending(number):
        return await asyncio.to_thread(di.wait, "match_ended", number)

    # The table is full, and nothing starts until Ana says so. The bench can talk.
    await expect(television.locator(".bench b")).to_have_text(["Eva", "Fede", "Gio"])
    await expect(pages["Gio"].get_by_text("2 people are ahead of you").first).to_be_visible()
    await press(pages["Gio"], "Chat")
    await pages["Gio"].get_by_label("Message").fill("Winner buys the pizza")
    await press(pages["Gio"], "Send")
    await press(pages["Gio"], "Close")
    assert await room.couples() == {frozenset({"Ana", "Bo"}), frozenset({"Di", "Cy"})}
    assert not di.seen("seated")

    names = await room.start()
    await room.play_a_turn(names)
    await expect(television.locator(".broadcast .trumps")).to_contain_text("Trumps")
    assert await serious_faults(television) == []
    await room.play(names)
    await room.go_on(names, await ending(1))

    # The second match has new partners, and Cy's phone dies in it.
    await press(desktop, "Change partners")
    await expect(television.locator(SEATED)).to_have_text(["Ana", "Di", "Bo", "Cy"])
    names = await room.start()
    await room.play_a_turn(names)
    wifi.drop(silently=True)
    await expect(television.locator(".broadcast .away")).to_contain_text("Cy")
    await press(desktop, "Give away the seat of Cy")
    await press(desktop, "Give it to Eva")
    names = ["Eva" if name == "Cy" else name for name in names]
    await expect(television.locator(".broadcast .who b")).to_have_text(names)
    wifi.restore()
    await expect(pages["Cy"].locator(".alert")).to_contain_text(re.compile("bench|watching"))
    await room.play(names)
    await room.go_on(names, await ending(2))

    # In the third, Ana's node is killed. She starts it again as she did at first, and touches nothing.
    await press(desktop, "Change the game")
    await desktop.get_by_label("After a match").select_option("winners_stay")
    await press(desktop, "Save")
    await expect(television.locator(".terms")).to_contain_text("Winners stay")
    names = await room.start()
    await room.play_a_turn(names)
    held = {name: set(await hand(pages[name])) - {"No card"} for name in ("Bo", "Eva")}
    ana.kill()
    await expect(pages["Bo"].get_by_text("The connection is lost")).to_be_visible()
    ana = nodes.start("Ana", "--web")
    for name, cards in held.items():
        await expect(pages[name].locator("#link")).to_be_hidden()
        await skip_to(pages[name], ".hand button")
        # One may have been on its way to the table.
        assert len(cards - set(await hand(pages[name]))) <= 1
    await room.play(names)
    third = await ending(3)
    await room.go_on(names, third, winners_stay=True)

    winners = frozenset(names[seat] for seat in third["winners"])
    (newcomers,) = await room.couples() - {winners}
    assert newcomers.isdisjoint(names)
    names = await room.start()
    await room.play(names)
    await room.go_on(names, await ending(4), winners_stay=True)

    assert await desktop.locator(".qr").get_attribute("src") == code
    assert await television.locator(".qr").get_attribute("src") == code
    for page in (desktop, pages["Fede"]):
        await expect(page.locator(".said")).to_have_text(["GioWinner buys the pizza"])
    records = sorted((ana.home / "records").iterdir())
    assert len(records) >= 3 and (await asyncio.to_thread(run, "verify", *records)).returncode == 0
    forgive_lost_connections(browser)
