"""The owner's screens away from the table."""

import re
from datetime import date
from pathlib import Path

import pytest
from playwright.async_api import expect

from briscola_client import preferences
from tests.client.web.pages import (
    DESKTOP,
    OFF_SCREEN,
    PHONE,
    PLAYABLE,
    SIDEWAYS,
    from_menu,
    hand,
    play_out,
    press,
    serious_faults,
    skip_to,
)


async def check_screen(page):
    """It fits each size, and axe finds nothing serious."""
    for device in (DESKTOP, SIDEWAYS, PHONE):
        await page.set_viewport_size(device["viewport"])
        assert await page.evaluate(OFF_SCREEN) == []
        assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert await serious_faults(page) == []


@pytest.mark.long
async def test_a_match_in_a_room_shows_in_the_profile_the_history_and_the_replay(browser, player, serving):
    served = await serving()
    page = await browser.open(served.url)
    await expect(page.locator(".locked")).to_have_count(4)
    await check_screen(page)
    await page.keyboard.press("?")
    await expect(page.locator(".ranks img")).to_have_count(10)
    await check_screen(page)
    await page.keyboard.press("PageDown")
    await page.wait_for_function("document.querySelector('dialog .content').scrollTop > 0")
    await page.keyboard.press("Escape")
    await press(page, "Play: Passport")
    await page.get_by_label("Players").select_option("3")
    await page.get_by_label("Bots").last.select_option("greedy")
    await expect(page.locator("dialog[open]")).to_contain_text(
        "You stake 10 chips, and the first 2 places win 24 and 6."
    )
    await check_screen(page)
    await press(page, "Play")
    await skip_to(page, PLAYABLE)
    await check_screen(page)
    await play_out(page, "mouse")
    profile = await player.profile()
    await expect(page.locator(".sheet")).to_contain_text(f"Experience: +{profile.points}.")
    await press(page, "Leave")

    await press(page, "Profile")
    await expect(page.locator(".figures")).to_contain_text(f"Chips: {profile.chips}")
    await expect(page.get_by_role("row", name="3 players")).to_be_visible()
    await check_screen(page)
    await page.go_back()
    await press(page, "History")
    await expect(page.locator(".rows li")).to_contain_text("Passport room")
    await check_screen(page)
    await page.get_by_label("Player, room or date").fill("nobody")
    await expect(page.get_by_text("No match fits that.")).to_be_visible()
    await page.get_by_label("Player, room or date").fill("MÉDIUM")
    await expect(page.locator(".rows li")).to_contain_text(re.compile(r"Ana against Rosa \(Medium\).*\d+–\d+–\d+"))
    await page.locator(".rows button").first.click()
    await expect(page.locator('.hand img:not([src$="back.svg"])')).to_have_count(9)
    await page.keyboard.press("ArrowRight")
    await expect(page.locator(".trick img:not(.gone)")).to_have_count(1)
    await press(page, "Previous move")
    await expect(page.locator(".trick img:not(.gone)")).to_have_count(0)
    await check_screen(page)

    await page.keyboard.press("End")
    await expect(page.locator(".prompt")).to_contain_text("the match")

    await press(page, "Back")
    await expect(page.get_by_label("Player, room or date")).to_have_value("MÉDIUM")
    Path((await player.history()).matches[0].record).write_bytes(b"damaged")
    await page.locator(".rows button").first.click()
    await expect(page.get_by_text("This match cannot be replayed.")).to_be_visible()
    await press(page, "Back")
    await press(page, "Back")
    await press(page, "Quit")
    await press(page, "Quit")
    await served.finished()
    await expect(page.get_by_text("Briscola has stopped")).to_be_visible()


@pytest.mark.long
async def test_a_host_arranges_the_lobby_leaves_the_match_and_resumes_it(browser, serving, tmp_path):
    served = await serving()
    page = await browser.open(served.url)
    await press(page, "Settings")
    await page.get_by_label("Your name").fill("Anita")
    await press(page, "Save")
    await press(page, "Host a table")
    assert preferences.load(tmp_path / "ana").name == "Anita"
    await page.get_by_label("Players").select_option("3")
    await press(page, "Open the table")
    await press(page, "Sit here: Seat 3")
    await expect(page.locator(".seating b")).to_have_text(["Free", "Free", "Anita"])
    guest = await browser.open(served.guest_url, PHONE)
    await guest.get_by_label("Your name").fill("Bo")
    assert await serious_faults(guest) == []
    await press(guest, "Sit down")
    await expect(page.locator(".seating b")).to_have_text(["Bo", "Free", "Anita"])
    await check_screen(page)
    await page.locator("button.person", has_text="Bo").click()
    await press(page, "Remove")
    await press(page, "Remove")
    await press(guest, "Leave")
    await expect(guest.get_by_label("Your name")).to_have_value("Bo")
    for seat in (1, 2):
        await press(page, f"Add a bot: Seat {seat}")
        await press(page, "Easy")
    await press(page, "Start")
    await skip_to(page, PLAYABLE)
    await press(guest, "Sit down")
    await expect(guest.locator(".alert")).to_contain_text("You are on the bench")
    await from_menu(guest, "Leave")
    await press(guest, "Leave")
    await expect(guest.get_by_label("Your name")).to_be_visible()

    before = await hand(page)
    await from_menu(page, "Leave")
    await press(page, "Leave")
    await press(page, "Resume")
    await skip_to(page, PLAYABLE)
    assert await hand(page) == before

    await from_menu(page, "Leave")
    await press(page, "Leave")
    await expect(page.locator(".rows li", has_text="Anita against")).to_contain_text(str(date.today().year))
    await press(page, "Give up")
    await press(page, "Give up")
    await expect(page.locator(".sheet")).to_contain_text("You resigned.")


@pytest.mark.long
async def test_a_name_typed_in_settings_survives_a_change_of_language(browser, serving):
    page = await browser.open((await serving()).url)
    await press(page, "Settings")
    await page.get_by_label("Your name").fill("Anita")
    await page.locator("dialog").get_by_label("Language").select_option("it")
    await expect(page.locator("html")).to_have_attribute("lang", "it")
    await expect(page.get_by_role("heading", name="Anita")).to_be_visible()


@pytest.mark.long
async def test_a_first_visit_offers_the_languages_and_keeps_the_name_that_was_typed(browser, serving, tmp_path):
    page = await browser.open((await serving()).url, PHONE)
    await page.locator(".welcome input").fill("Anita")
    await page.locator(".welcome").get_by_label("Language").select_option("es")
    await expect(page.locator(".welcome").get_by_label("Idioma")).to_be_visible()
    await expect(page.locator(".welcome input")).to_have_value("Anita")
    assert preferences.load(tmp_path / "ana").language == "es"
