"""Every moment at a table, at three sizes, in three languages and with the longest names."""

import pytest

from briscola_client import preferences
from briscola_client.text.language import speaking
from briscola_client.web import serve
from tests.client.web.pages import OFF_SCREEN, PHONE, serious_faults, skip_to
from tests.client.web.scenes import LONG_NAMES, SCENES
from tests.client.web.sight import (
    NAMES_SCORES_AND_TRUMP,
    OUT_OF_SIGHT,
    OVER_A_PLAYED_CARD,
    SIZES,
    out_of_sight,
    too_small,
    untranslated,
)

READY = ".prompt.asking, .sheet, .plate.away"
# What a scene can open over itself.
DIALOGS = {
    "two": [".icon.menu", ".last button", ".gone-strip button"],
    "six's last cards": [".icon.menu", ".last button", ".signals .every", ".board .face-up"],
    "chiamata": [".table-foot button"],
    "deserted": [".choices button:last-child"],
    "not come back": [".alert button"],
    "takeover": [".alert button"],
}
NOTICE = """async (text) => (await moduleAt("notices.js")).notify(text, "news")"""
NO_NOTICE = 'moduleAt("notices.js").then(({ clearNotices }) => clearNotices())'


@pytest.fixture
async def visit(browser, player, tmp_path):
    """Goes through the scenes on one page, and gives what `look` finds in each."""

    async def visit(look, language, names=SCENES, **chosen):
        preferences.save(tmp_path / "ana", preferences.Preferences(**chosen))
        page, faults = await browser.open("about:blank", PHONE), {}
        for name in names:
            with speaking(language):
                async with serve(player, SCENES[name](), home=tmp_path / "ana", name="Ana") as served:
                    await page.goto(served.url)
                    await skip_to(page, READY)
                    if await page.locator("dialog[open]").count():  # It is looked at among the scene's dialogs.
                        await page.keyboard.press("Escape")
                    faults[name] = await look(page, name)
                    await page.goto("about:blank")
        return {name: found for name, found in faults.items() if found}

    return visit


async def at_every_size(page, name):
    faults = []
    for size in SIZES:
        await page.set_viewport_size(size)
        found = await out_of_sight(page) + await page.evaluate(OFF_SCREEN) + await too_small(page)
        if not await page.locator(".sheet").count():
            await page.evaluate(NOTICE, f"{LONG_NAMES[1]} switches the Seven of swords for the Queen of swords.")
            found += await page.evaluate(OUT_OF_SIGHT, NAMES_SCORES_AND_TRUMP)
            found += await page.evaluate(OVER_A_PLAYED_CARD)
            await page.evaluate(NO_NOTICE)
        faults += [f"{size['width']}: {fault}" for fault in dict.fromkeys(found)]
    return faults


async def with_its_dialogs(page, name, check):
    faults = await check()
    for opener in DIALOGS.get(name, []):
        if await page.locator(opener).count():
            await page.locator(opener).first.click()
            await page.locator("dialog[open]").wait_for()
            faults += await check()
            await page.keyboard.press("Escape")
    return faults


@pytest.mark.long
@pytest.mark.timeout(900)
@pytest.mark.parametrize(("language", "aids"), [("es", True), ("it", False)])
async def test_no_name_score_or_trump_is_cut_or_covered_and_every_word_is_translated(visit, language, aids):
    async def look(page, name):
        async def words_and_sizes():
            return await untranslated(page, language, LONG_NAMES) + await too_small(page)

        faults = await at_every_size(page, name)
        await page.set_viewport_size(PHONE["viewport"])
        return faults + await with_its_dialogs(page, name, words_and_sizes)

    assert await visit(look, language, show_points=aids, mark_trumps=aids, show_gone=aids, knows_auction=not aids) == {}


@pytest.mark.long
@pytest.mark.timeout(900)
async def test_axe_finds_no_serious_fault_at_any_moment(visit):
    def look(page, name):
        return with_its_dialogs(page, name, lambda: serious_faults(page))

    assert await visit(look, "en", show_points=True, mark_trumps=True, show_gone=True) == {}


@pytest.mark.long
async def test_the_checks_find_what_is_cut_covered_or_in_english(visit):
    async def spoil(page, name):
        await page.evaluate("""() => {
          document.querySelector(".far .plate b").style.cssText = "width: 20px; overflow: hidden; white-space: nowrap";
          document.querySelector(".far .plate .score").remove();
          document.querySelector(".last").style.cssText = "left: 40px; right: auto; z-index: auto";
          document.querySelector(".near .plate").style.translate = "0 100px";
          document.querySelector(".prompt p").textContent = "Your turn";
          document.querySelector(".prompt p").style.fontSize = "9.6px";
          document.querySelector(".icon.menu").style.cssText = "min-width: 0; width: 28px";
        }""")
        found = [*await out_of_sight(page), *await untranslated(page, "es", LONG_NAMES), *await too_small(page)]
        await page.evaluate(NOTICE, "Low")
        await page.evaluate('document.getElementById("notices").style.cssText = "top: 220px; left: 0"')
        return found + await page.evaluate(OVER_A_PLAYED_CARD)

    found = "\n".join((await visit(spoil, "es", ["two"]))["two"])
    for fault in (f"{LONG_NAMES[1]} is cut", "is under IMG.card", f"{LONG_NAMES[0]} is cut off", "\nYour turn"):
        assert fault in found
    for fault in ("Menú is too small to tap", "Your turn is too small to read", "Low covers a played card"):
        assert fault in found


@pytest.mark.long
@pytest.mark.parametrize("name", ["two", "six", "chiamata"])
async def test_neither_a_tricks_taker_nor_a_revealed_partner_is_named_over_the_cards(browser, serving, name):
    scene = SCENES[name]()
    page = await browser.open((await serving(scene)).url, PHONE)
    await skip_to(page, READY)
    await page.clock.install()
    await page.clock.pause_at(await page.evaluate("Date.now() / 1000") + 1)
    if name == "chiamata":
        scene.tell(partner_revealed={"seat": 2, "caller": 1})
    else:
        scene.round.answer(scene.round.turn().legal[0])
    while not await page.locator(".taker:visible, .reveal").count():
        await page.clock.run_for(100)
    for size in SIZES:
        await page.set_viewport_size(size)
        assert await page.evaluate(OVER_A_PLAYED_CARD) + await page.evaluate(OUT_OF_SIGHT, ".taker, .reveal") == []
