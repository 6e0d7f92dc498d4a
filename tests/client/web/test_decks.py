"""The two decks, and each player's choice between them."""

import pytest
from playwright.async_api import expect

from briscola.v1.game_pb2 import Settings
from briscola_client import preferences
from briscola_client.view.cast import NAMES
from briscola_client.view.signals import WORDS
from briscola_client.web.files import STATIC
from scripts.draw_deck.__main__ import deck
from scripts.draw_deck.faces import faces
from scripts.draw_deck.neapolitan.deck import neapolitan_deck
from tests.client.web.pages import press, serious_faults

NO_CLOCK = Settings(turn_time_ms=0)
SPANISH, NEAPOLITAN = "deck", "deck-neapolitan"

FOLDERS_SHOWN = """() => [...new Set(
  [...document.querySelectorAll("img.card, img.suit")].map((image) => image.getAttribute("src").split("/")[0])
)]"""
UNREADABLE = """async (sources) => {
  const faults = sources.map((src) => Object.assign(new Image(), { src }).decode().then(() => [], () => [src]));
  return (await Promise.all(faults)).flat();
}"""


async def expect_deck(page, folder):
    await page.locator(f'img.card[src^="{folder}/"]').first.wait_for(state="attached")
    assert await page.evaluate(FOLDERS_SHOWN) == [folder]
    await expect(page.locator("link[rel=icon]")).to_have_attribute("href", f"{folder}/o.svg")


def test_the_shipped_neapolitan_deck_is_the_one_that_the_script_draws():
    shipped = {path.name: path.read_text(encoding="utf-8") for path in (STATIC / NEAPOLITAN).iterdir()}
    assert shipped == neapolitan_deck()
    assert shipped.keys() == deck().keys()


def test_every_bot_and_every_signal_has_a_face_of_its_own():
    shipped = {path.name: path.read_text(encoding="utf-8") for path in (STATIC / "faces").iterdir()}
    assert shipped == faces()
    bots = [f"{group}-{number}" for group, names in NAMES.items() for number, _name in enumerate(names, 1)]
    assert shipped.keys() == {f"{name}.svg" for name in (*bots, *WORDS)}
    assert len(set(shipped.values())) == len(shipped)


@pytest.mark.long
async def test_the_deck_follows_the_language_until_each_player_chooses_one(browser, player, serving, tmp_path):
    served = await serving(await player.create_table("Ana", NO_CLOCK))
    ana = await browser.open(served.url)
    bo = await browser.seat_guest(served.guest_url, "Bo", locale="it-IT")
    await expect_deck(bo, NEAPOLITAN)
    await expect_deck(ana, SPANISH)
    pictures = [f"{folder}/{name}" for folder in (SPANISH, NEAPOLITAN) for name in deck()]
    assert await ana.evaluate(UNREADABLE, pictures) == []

    await press(ana, "Menu")
    await ana.get_by_label("Neapolitan").check()
    await expect_deck(ana, NEAPOLITAN)
    assert await serious_faults(ana) == []
    assert preferences.load(tmp_path / "ana").deck == "neapolitan"

    await press(bo, "Menu")
    await bo.locator('.decks input[value="spanish"]').check()
    await expect_deck(bo, SPANISH)
    await bo.reload()
    await expect_deck(bo, SPANISH)

    # A new server has a new port, where the browser has nothing stored: the home remembers for its owner.
    await ana.goto((await serving()).url)
    await press(ana, "Settings")
    await expect(ana.get_by_label("Neapolitan")).to_be_checked()
