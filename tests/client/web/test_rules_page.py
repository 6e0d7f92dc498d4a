"""The rules page, as a beginner meets it."""

import pytest
from playwright.async_api import expect

from briscola_client.text import howto
from tests.client.web.pages import DESKTOP, PHONE, SIDEWAYS, press, serious_faults

WIDER_THAN_THE_PAGE = """() => [...document.querySelectorAll(".rules section *")]
  .filter((element) => element.getBoundingClientRect().right > innerWidth).length"""


@pytest.mark.long
@pytest.mark.parametrize("device", [PHONE, SIDEWAYS, DESKTOP], ids=["phone", "sideways", "desktop"])
async def test_it_pictures_its_examples_and_gestures_and_jumps_to_a_game(browser, serving, device):
    page = await browser.open((await serving()).url, device)
    await press(page, "How to play")
    examples = [example for section in howto.SECTIONS for example in section.examples]
    await expect(page.locator(".rules figure")).to_have_count(len(examples))
    await expect(page.locator(".rules figure .lit img").first).to_have_attribute("alt", "Three of swords")
    await expect(page.locator(".gestures .face")).to_have_count(len(howto.GESTURES))
    await page.locator(".rules nav").get_by_role("button", name="Chiamata, for five").click()
    await expect(page.get_by_role("heading", name="Chiamata, for five")).to_be_in_viewport()
    assert await page.evaluate(WIDER_THAN_THE_PAGE) == 0
    assert await serious_faults(page) == []
