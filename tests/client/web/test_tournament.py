"""A tournament in the page: a club's evening with real nodes, and the board at its fullest."""

import asyncio
import json

import pytest
from playwright.async_api import expect

from briscola_client.player import Player
from briscola_client.web import serve
from tests.client.web import staged
from tests.client.web.pages import (
    DESKTOP,
    PATIENCE_S,
    PHONE,
    PLAYABLE,
    SHEET,
    SIDEWAYS,
    TELEVISION,
    forgive_lost_connections,
    hand,
    press,
    serious_faults,
    skip_to,
)
from tests.client.web.sight import too_small
from tests.client.web.staged import FAMILY, LONG_NAMES
from tests.client.web.test_evening_screens import CLIPPED
from tests.client.web.test_whole_evening import PLAY_OUT

CROWD = [f"{name} {number}" for number in range(8) for name in FAMILY]
# By name: the events, and some words that the screen must show.
SCENES = {
    "a guest, gathering": (staged.tournament("swiss", LONG_NAMES, None, you="1", couples=True), "Choose a partner"),
    "a guest, called": (staged.tournament("swiss", [*LONG_NAMES, "Zoe"], 1, you="1"), "Round 2 of 4"),
    "the organiser": (staged.tournament("round_robin", FAMILY, 2, you="host"), "Award a walkover"),
    "television, gathering": (staged.tournament("swiss", CROWD, None, you="tv"), "64 players have entered."),
    "television, Swiss": (staged.tournament("swiss", CROWD[:16], 2, you="tv"), "Round 3 of 4"),
    "television, full": (staged.tournament("swiss", CROWD, 1, you="tv"), "Round 2 of 6"),
    "television, bracket": (staged.tournament("knockout", CROWD[:26], 1, you="tv", couples=True), "Quarter-finals"),
    "television, podium": (staged.tournament("knockout", LONG_NAMES, 2, you="tv", couples=True), "is over"),
}


@pytest.mark.long
@pytest.mark.timeout(600)
async def test_nothing_on_the_board_is_clipped_and_a_television_never_scrolls(browser, tmp_path):
    page = await browser.open("about:blank")
    for name, (events, words) in SCENES.items():
        service = staged.Staged(events)
        options = {"home": tmp_path, "name": "Ana", "guests": True, "listen_host": "127.0.0.1"}
        async with serve(Player(service, ""), service.seat, **options) as served:
            await page.goto(served.url)
            await expect(page.locator(".tournament").get_by_text(words).first).to_be_visible()
            for device in (SIDEWAYS, PHONE, DESKTOP, TELEVISION):
                await page.set_viewport_size(device["viewport"])
                await page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
                whole = name.startswith("television") and device is TELEVISION
                assert await page.evaluate(CLIPPED, whole) == [], (name, device)
                assert await too_small(page) == [], (name, device)
            assert await serious_faults(page) == [], name
            await page.goto("about:blank")


async def play(pages):
    selectors = [f"{PLAYABLE}, .prompt.asking button", SHEET, 1000 * PATIENCE_S]
    await asyncio.gather(*(page.evaluate(PLAY_OUT, selectors) for page in pages))


@pytest.mark.long
@pytest.mark.timeout(900)
async def test_a_knockout_of_four_couples_outlasts_a_dead_phone_and_a_killed_organiser(browser, nodes, tmp_path):
    command = "host", "--tournament", "knockout", "--couples", "--guests", "--break", 2, "--out", tmp_path / "cup"
    organiser = nodes.start("Org", *command)
    reached = await asyncio.to_thread(organiser.wait, "table")
    laptop, link = await browser.open(reached["url"]), reached["guest_url"]
    names = ["Ana", "Bo", "Cy", "Di", "Eva", "Fede", "Gio", "Iva"]
    phones = {name: await browser.seat_guest(link, name) for name in names}
    television = await browser.open(link, TELEVISION)
    await press(television, "Use this screen as a television")
    await press(phones["Ana"], "Choose a partner")
    await press(phones["Ana"], "Iva")
    await expect(television.locator(".roster li").first).to_have_text("Ana & Iva")

    await press(laptop, "Start")
    await expect(phones["Iva"].locator(".own-line")).to_contain_text("you meet")
    for page in phones.values():
        await skip_to(page, ".hand button")
    await expect(television.locator(".table-card b")).to_have_text(["0"] * 4)
    await television.locator("button.table-card").first.click()
    await expect(television.locator(".broadcast .who b")).to_have_count(4)
    told = [entry for frame in television.received for entry in frame.get("events", ())]
    assert not any(card for entry in told for seat in entry.get("view", {}).get("seats", ()) for card in seat["hand"])
    await press(television, "Back to the standings")

    # Cy's phone dies. Cy borrows another, and goes on with the same cards.
    held = await hand(phones["Cy"])
    await phones["Cy"].context.close()
    await expect(television.locator(".table-note")).to_have_text("Waiting for Cy.")
    phones["Cy"] = await browser.seat_guest(link, "Spare")
    await expect(laptop.locator(".roster li")).to_have_text(["Spare"])
    for label in ("Replace a phone", "Cy (away)", "Give it to Spare"):
        await press(laptop, label)
    await skip_to(phones["Cy"], ".hand button")
    assert await hand(phones["Cy"]) == held

    # The organiser's node is killed, and started again with the same command. Nobody touches anything.
    organiser.kill()
    await expect(phones["Bo"].get_by_text("The connection is lost")).to_be_visible()
    organiser = nodes.start("Org", *command)
    for page in (*phones.values(), television):
        await expect(page.get_by_text("The connection is lost")).to_be_hidden()
    assert await hand(phones["Cy"]) == held
    await play(phones.values())

    await expect(television.locator(".tournament h2").first).to_have_text("Final")
    couples = await television.locator(".bracket section").last.locator("bdi").all_inner_texts()
    finalists = [phones[name] for couple in couples for name in couple.split(" & ")]
    for page in finalists:
        await expect(page.locator(SHEET)).to_be_hidden()
    await play(finalists)

    await expect(television.locator(".podium bdi")).to_have_count(4)
    await expect(television.locator(".decisions")).to_have_text("The organiser gave the place of Cy to Spare.")
    champions = await television.locator('.podium [data-place="1"] bdi').inner_text()
    await expect(phones[champions.split(" & ")[0]].locator(".own-line")).to_have_text("You have won the tournament!")
    report = json.loads((tmp_path / "cup" / "report.json").read_text())
    assert (report["games"], report["bots"][0]["name"]) == (3, champions)
    assert len(list((organiser.home / "records").iterdir())) == 3
    forgive_lost_connections(browser)
