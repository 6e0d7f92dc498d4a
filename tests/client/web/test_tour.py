"""Every screen away from the felt, in Spanish and Italian: its words, its names at three sizes, and axe-core."""

from pprint import pformat

import pytest

from briscola.v1.game_pb2 import Settings
from briscola_client.text.language import _, speaking
from briscola_client.web import serve
from tests.client.web.pages import PHONE, press, serious_faults, skip_to
from tests.client.web.scenes import LONG_NAMES
from tests.client.web.sight import SIZES, out_of_sight, too_small, untranslated

FROM_HOME = {
    "Play against bots": "dialog form",
    "Host a table": "dialog form",
    "How to play": "dialog .card",
    "Join with an invite": "dialog input",
    "Settings": "dialog .decks",
    "Quit": "dialog .danger",
    "Profile": ".page table",
    "Puzzles": ".bar .back",
    "History": ".page li button",
}
# A screen may scroll down, so what is looked for here is text that runs off its side or out of its own box.
# Only a row of links may slide sideways.
TOO_WIDE = """() => [...(document.querySelector("dialog[open]") ?? document.body).querySelectorAll("*")]
  .filter((element) => element.checkVisibility({ visibilityProperty: true }))
  .filter((element) => !element.closest(".unseen, svg, select"))
  .filter((element) => [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim()))
  .filter((element) => {
    const { left, right } = element.getBoundingClientRect();
    const slides = getComputedStyle(element.closest("nav") ?? document.body).overflowX === "auto";
    const overflows = element.clientWidth && element.scrollWidth > element.clientWidth + 1;
    return !slides && (left < 0 || right > innerWidth) || overflows;
  })
  .map((element) => `${element.textContent} is too wide`)"""


class Tour:
    def __init__(self, language):
        self.language, self.faults = language, {}

    async def look(self, page, name, ready):
        await page.locator(ready).first.wait_for()
        found = await untranslated(page, self.language, LONG_NAMES)
        for size in reversed(SIZES):
            await page.set_viewport_size(size)
            on_the_felt = await page.locator(".felt:visible").count() and not await page.locator("dialog").count()
            seen = await out_of_sight(page) if on_the_felt else await page.evaluate(TOO_WIDE)
            found += [f"{size['width']}: {fault}" for fault in seen + await too_small(page)]
        if found := found + await serious_faults(page):
            self.faults[name] = found


async def finish_a_match(player, settings):
    seat = await player.create_table(LONG_NAMES[0], settings, private=True, bots=["greedy"] * (settings.seats - 1))
    async for event in seat.events():
        if event.HasField("turn"):
            await seat.move(event.turn.legal[0])


@pytest.mark.long
@pytest.mark.timeout(900)
@pytest.mark.parametrize(("language", "settings"), [("es", {"seats": 6}), ("it", {"seats": 5, "rules": "chiamata"})])
async def test_every_screen_is_translated_fits_and_is_accessible(browser, player, stack, tmp_path, language, settings):
    await finish_a_match(player, Settings(turn_time_ms=0, **settings))
    tour = Tour(language)
    with speaking(language):
        options = {"home": tmp_path / "ana", "name": LONG_NAMES[0], "guests": True, "listen_host": "127.0.0.1"}
        served = await stack.enter_async_context(serve(player, None, **options))
        page = await browser.open(served.url, PHONE)
        await tour.look(page, "home", ".home .rows li")
        for label, ready in FROM_HOME.items():
            await press(page, _(label))
            await tour.look(page, label, ready)
            if label != "History":
                await (page.keyboard.press("Escape") if ready.startswith("dialog") else page.go_back())
        await page.get_by_role("button", name=_("Replay")).first.click()
        await tour.look(page, "replay", ".open-table .held .card")
        await page.go_back()
        await page.go_back()

        await press(page, _("Host a table"))
        await press(page, _("Open the table"))
        await page.locator(".table-screen").wait_for()
        guest = await browser.open(served.guest_url, PHONE, locale=language)
        await tour.look(guest, "door", ".door input")
        await guest.locator(".door input").fill(LONG_NAMES[1])
        await press(guest, _("Sit down"))
        await tour.look(guest, "a guest's seat", f"main >> text={LONG_NAMES[0]}")
        await tour.look(page, "the host's seat", f"main >> text={LONG_NAMES[1]}")
        await press(page, _("Start"))
        await skip_to(guest, ".trump:not(.gone)")
        await press(guest, _("Menu"))
        await tour.look(guest, "a guest's menu", "dialog .decks")
        await press(guest, _("Resign"))
        await press(guest, _("Resign"))
        await skip_to(page, ".sheet .buttons")
        await tour.look(page, "the result of an evening's match", ".sheet")
    assert not tour.faults, pformat(tour.faults)
