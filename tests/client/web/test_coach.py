"""The guided round, the review, second tries, puzzles and hints, in a real browser."""

import asyncio
import re
import threading
from contextlib import aclosing
from datetime import datetime
from itertools import count
from pprint import pformat

import pytest
from playwright.async_api import expect

from briscola.v1.game_pb2 import Settings
from briscola_client import preferences
from briscola_client.cli.past.replay_page import serve_replay
from briscola_client.coach import analysis
from briscola_client.local import open_player
from briscola_client.text.language import _, speaking
from briscola_client.view.feed import Feed
from briscola_client.web import serve
from tests.client.coach.games import played
from tests.client.web.pages import (
    PHONE,
    PLAYABLE,
    SHEET,
    SIDEWAYS,
    calmly,
    forgive_lost_connections,
    from_menu,
    hand,
    press,
    serious_faults,
    skip_to,
    take_turn,
)
from tests.client.web.scenes import LONG_NAMES
from tests.client.web.sight import OUT_OF_SIGHT, SIZES, TOO_SMALL, out_of_sight
from tests.client.web.test_sight import NO_NOTICE
from tests.client.web.test_tour import Tour
from tests.node.store.matches import Game, make_home, settings

pytestmark = pytest.mark.long


@pytest.fixture
async def player(stack, tmp_path):
    return await stack.enter_async_context(open_player(make_home(tmp_path / "ana")))


async def check_screen(page):
    """At each size nothing is wider than the screen or hidden on the felt, and axe finds nothing serious."""
    for size in reversed(SIZES):
        await page.set_viewport_size(size)
        assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert await out_of_sight(page) == []
    assert await serious_faults(page) == []


async def test_a_first_visit_asks_a_name_and_teaches_a_round_that_is_not_counted(browser, player, serving, tmp_path):
    page = await browser.open((await serving()).url, PHONE)
    await page.get_by_label("What should we call you?").fill("  Anita ")
    await check_screen(page)
    await press(page, "Learn by playing")
    await skip_to(page, PLAYABLE)
    await (await calmly(page.locator(".hand button:not(.advised)").first)).tap()
    await expect(page.get_by_text("For this step of the lesson, play the Six of cups.")).to_be_visible()
    await page.evaluate(NO_NOTICE)
    await expect(page.locator(".near .plate")).to_contain_text("Anita")
    said = []
    while not await page.locator(SHEET).count():
        said.append(await page.locator(".coach-says").inner_text())
        if len(said) in (3, 7):
            await check_screen(page)
        if len(said) == 4:  # The lesson is still there, at the same step.
            await page.reload()
            await expect(page.locator(".coach-says")).to_have_text(said[-1])
        await (await calmly(page.locator(".hand button.advised, .prompt.asking button").first)).tap()
        await skip_to(page, f"{PLAYABLE}, .prompt.asking button, {SHEET}")
    for topic in ("that is a trick", "Ace 11 points", "makes coins trumps", "may switch", "last three tricks"):
        assert topic in " ".join(said)
    await expect(page.locator(".sheet")).to_contain_text("You won, with")
    await check_screen(page)
    await press(page, "Done")
    await expect(page.get_by_role("heading", name="Anita")).to_be_visible()
    await page.reload()
    await expect(page.get_by_role("button", name="Guided round")).to_be_visible()
    assert await page.locator(".welcome").count() == 0
    assert preferences.load(tmp_path / "ana").name == "Anita"
    assert not (await player.history()).matches and not await player.unfinished()


async def test_one_tap_after_a_match_shows_its_review_and_a_second_try_comes_back_to_it(browser, player, serving):
    seat = await player.create_table("Ana", Settings(couples=True, turn_time_ms=0), bots=["greedy"] * 3)
    page = await browser.open((await serving(seat)).url)
    await skip_to(page, PLAYABLE)
    await press(page, "Hint")
    await expect(page.locator(".hand button[data-chance]")).to_have_count(3)
    await expect(page.locator(".coach-says")).to_contain_text(
        f"Play the {await page.locator('.advised').get_attribute('aria-label')}."
    )
    await check_screen(page)
    while await take_turn(page):
        await expect(page.locator(".coach-says")).to_have_count(0)
    await press(page, "Coach")
    await expect(page.locator(".balance li").first).to_contain_text("Luck")
    await check_screen(page)

    await page.locator(".plot").click(position={"x": 2, "y": 20})
    await expect(page.locator(".position h3")).to_have_text("Trick 1")
    await page.get_by_role("slider", name="Your chances").press("End")
    await expect(page.locator(".position h3")).to_have_text("The end")
    await page.get_by_role("slider", name="Your chances").press("Home")
    cards = await page.locator(".options img").evaluate_all("(cards) => cards.map((card) => card.alt)")
    await press(page, "See the table")
    await expect(page.locator(".coach-says .chance")).to_contain_text("%")
    await check_screen(page)
    await page.go_back()

    await press(page, "Try again")
    await skip_to(page, PLAYABLE)
    await page.reload()  # The second try stays, and still knows where it was begun.
    await skip_to(page, PLAYABLE)
    assert await hand(page) == cards
    await expect(page.locator('.board .hand img:not([src$="back.svg"])')).to_have_count(0)
    while await take_turn(page):
        pass
    await expect(page.locator(".sheet")).to_contain_text("this time")
    await press(page, "Done")
    await expect(page.locator(".position h3")).to_have_text("Trick 1")
    await press(page, "Try again")
    await skip_to(page, PLAYABLE)
    await page.go_back()
    await press(page, "Back")
    await expect(page.get_by_role("button", name="Play against bots")).to_be_visible()
    assert len((await player.history()).matches) == 1


async def test_the_profile_plots_and_rates_and_its_puzzles_are_ones_own_worst_moves(browser, serving, tmp_path):
    for seed in range(3):
        Game(settings(), seed=seed).play().save(tmp_path / "ana")
    page = await browser.open((await serving()).url)
    await press(page, "Profile")
    await expect(page.locator(".plot .column")).to_have_count(3)
    await expect(page.get_by_text(re.compile(r"Your rating is \d+"))).to_be_visible()
    await check_screen(page)
    await press(page, "Coach")
    await page.locator(".mistake").first.click()
    await expect(page.locator(".options .best")).to_contain_text("Better")
    await page.go_back()

    await press(page, "Puzzles")
    await press(page, "Start")
    for tried in (1, 2):
        await skip_to(page, f"{PLAYABLE}, .prompt.asking button")
        assert await page.get_by_role("button", name="Hint").count() == 0
        await take_turn(page)
        await skip_to(page, SHEET)
        await expect(page.locator(".sheet")).to_contain_text(re.compile(rf"Solved so far: \d of {tried}"))
        await expect(page.locator(".sheet .options .best b")).to_contain_text("%")
        await check_screen(page)
        await press(page, "Next puzzle")


async def test_an_analysis_shows_its_progress_and_stops_when_it_is_cancelled(browser, serving, tmp_path, monkeypatch):
    asked, allowed = [], threading.Semaphore(0)

    def fill(frame):
        asked.append(frame)
        allowed.acquire(timeout=60)

    monkeypatch.setattr(analysis, "fill_chances", fill)
    monkeypatch.setattr("briscola_client.web.coach_calls._STRETCH_S", 0.05)
    Game(settings()).play().save(tmp_path / "ana")
    page = await browser.open((await serving()).url)
    await press(page, "History")
    await page.get_by_role("button", name="Coach").click()
    while not await page.locator("progress").evaluate("(bar) => bar.value"):
        await asyncio.sleep(0.06)  # Longer than a stretch, so that each call judges one move.
        allowed.release()
    await press(page, "Cancel")
    await expect(page.get_by_label("Player, room or date")).to_be_visible()
    await asyncio.sleep(0.06)
    allowed.release(100)
    await page.get_by_role("button", name="Replay").click()
    await expect(page.locator(".felt")).to_be_visible()
    assert 0 < len(asked) < 40 and not (tmp_path / "ana" / "coach").exists()


async def test_a_second_try_from_a_lone_replay_survives_a_reload_and_comes_back_to_its_position(browser, tmp_path):
    async with serve_replay(tmp_path / "ana", lambda advice: played()) as (url, _served):
        page = await browser.open(url)
        await page.get_by_label("Go to a round or trick").select_option(label="Trick 5")
        await press(page, "Try again")
        await skip_to(page, PLAYABLE)
        cards = await hand(page)
        await page.reload()
        await skip_to(page, PLAYABLE)
        assert await hand(page) == cards
        await from_menu(page, "Leave")
        await expect(page.locator("footer option:checked")).to_have_text("Trick 5")


async def test_with_no_puzzles_there_is_no_start(browser, serving):
    page = await browser.open((await serving()).url)
    await press(page, "Puzzles")
    await expect(page.get_by_text("There are no puzzles yet.")).to_be_visible()
    await expect(page.get_by_role("button", name="Start")).to_be_hidden()


class CoachTour(Tour):
    """It looks at what the coach says as well as at the felt."""

    async def look(self, page, name, ready):
        await skip_to(page, ready)
        await super().look(page, name, ready)
        words = ".sheet p" if await page.locator(".sheet").count() else ".coach-says:not(.judging) p, .open-table"
        for size in (SIDEWAYS["viewport"], PHONE["viewport"]):
            await page.set_viewport_size(size)
            if faults := await page.evaluate(OUT_OF_SIGHT, words) + await page.evaluate(TOO_SMALL):
                self.faults[f"{name}, {size['width']}"] = faults


@pytest.mark.parametrize(("language", "title"), [("es", "Chiamata"), ("it", "Couples, with signals")])
async def test_the_rounds_for_chiamata_and_signals_are_followed_by_their_lit_choices(
    browser, player, stack, tmp_path, language, title
):
    tour, advised = CoachTour(language), ".felt button.advised"
    with speaking(language):
        served = await stack.enter_async_context(serve(player, None, home=tmp_path / "ana", name=LONG_NAMES[0]))
        page = await browser.open(served.url, PHONE)
        await press(page, _("Guided round"))
        await tour.look(page, "choice", "dialog button")
        await press(page, _(title))
        for step in count():
            await skip_to(page, f"{advised}, {SHEET}")
            if await page.locator(SHEET).count():
                break
            if step < 3:
                await tour.look(page, f"step {step}", advised)
            said = await page.locator(".coach-says").inner_text()
            await (await calmly(page.locator(advised))).tap(position={"x": 10, "y": 20})
            await expect(page.locator(".coach-says", has_text=said)).to_have_count(0)
        await tour.look(page, "result", ".sheet.passed")
    assert not tour.faults, pformat(tour.faults)


async def test_a_restart_takes_the_page_back_to_its_step_of_the_guided_round(browser, player, tmp_path):
    options = {"home": tmp_path / "ana", "name": "Ana", "remember": True}
    async with serve(player, None, **options) as served:
        page = await browser.open(served.url)
        await press(page, "Guided round")
        await press(page, "The plain game")
        await take_turn(page)
        await expect(page.locator(".coach-says")).to_contain_text("Your Six beat the Four.")
    async with serve(player, None, **options):
        await expect(page.locator(".coach-says")).to_contain_text("goes on where it stopped. Your Six beat the Four.")
        forgive_lost_connections(browser)
        await page.close()


@pytest.mark.parametrize(
    ("language", "terms", "shown"),
    [("es", {"couples": True, "signals": True}, ".signs"), ("it", {"rules": "chiamata"}, ".scores")],
)
async def test_a_replay_has_signals_or_totals_a_way_to_each_trick_and_keeps_its_place(
    browser, player, stack, tmp_path, language, terms, shown
):
    bots = ["easy"] * (3 if terms.get("couples") else 4)
    feed = Feed(await player.create_table(LONG_NAMES[0], Settings(turn_time_ms=0, **terms), bots=bots), lambda: 0)
    async with aclosing(feed.moments()) as moments:
        await feed.set_autopilot(bot="random")
        await anext(moment async for moment in moments if moment.kind == "match_ended")
    await feed.seat.leave()
    tour = CoachTour(language)
    with speaking(language):
        served = await stack.enter_async_context(serve(player, None, home=tmp_path / "ana", name=LONG_NAMES[0]))
        page = await browser.open(served.url, PHONE)
        await press(page, _("History"))
        await page.get_by_label(_("Player, room or date")).fill(f"{datetime.now().astimezone():%Y-%m}")
        await page.get_by_role("button", name=_("Coach")).click()
        await tour.look(page, "review", ".position")
        await press(page, _("See the table"))
        await page.get_by_label(_("Go to a round or trick")).select_option(label=_("Trick {n}", n=3))
        await press(page, _("Next move"))
        caption = await page.locator(".open-table > p").inner_text()
        await page.reload()
        await expect(page.locator(".open-table > p")).to_have_text(caption)
        await expect(page.locator(f".open-table {shown}").first).to_be_visible()
        assert (await page.locator(".open-table .held .card").first.bounding_box())["width"] >= 30
        await tour.look(page, "replay", ".open-table li")
    assert not tour.faults, pformat(tour.faults)


async def test_there_is_no_hint_against_a_person(browser, player, serving):
    seat = await player.create_table("Ana", Settings(seats=3, turn_time_ms=0), bots=["greedy"])
    await seat.add_guest("Bo")
    page = await browser.open((await serving(seat)).url)
    await expect(page.locator(".felt")).to_be_visible()
    assert await page.get_by_role("button", name="Hint").count() == 0
    assert await page.evaluate("moduleAt('link.js').then((link) => link.call('Hint'))") is None
    await expect(page.get_by_text("Hints are only for matches against bots")).to_be_visible()
