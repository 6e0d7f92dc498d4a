"""A contest's report and its saved games, in a real browser."""

import asyncio
import json
import shutil
import subprocess

import pytest
from playwright.async_api import expect

from briscola_client.arena.bench import Bench
from briscola_client.arena.contest import Contest
from briscola_client.arena.plan import Plan
from briscola_client.arena.report import write_reports
from briscola_client.arena.saved import open_saved
from briscola_node.refusal import Refusal
from briscola_node.rules import Rules
from tests.client.arena.running import BRISCOLA
from tests.client.web.pages import PHONE, Browser, serious_faults

NAMES = "<b>Ana</b>", "W" * 60, "cy"


@pytest.fixture
def results(tmp_path):
    plan = Plan(("easy", "greedy", "dead.py"), Rules(2), 4, round_robin=True, labels=NAMES)
    with open_saved(tmp_path / "results", plan) as saved:
        contest = Contest(plan, Bench({2: Refusal("It is dead.")}), saved)
        contest.play(lambda *_: None)
    write_reports(tmp_path / "results", contest, contest.report())
    return tmp_path / "results"


@pytest.fixture
async def browser():
    async with Browser.launch(shutil.which("chromium") or pytest.skip("there is no chromium on PATH")) as browser:
        yield browser


def test_a_saved_game_opens_in_the_terminals_replay(briscola, results):
    shown = briscola("replay", results, "--game", 2, "--all").stdout
    assert shown.count(" plays ") == 40 and "<b>Ana</b> plays" in shown
    refused = briscola("replay", results)
    assert refused.returncode == 1 and "--game N" in refused.stderr


@pytest.mark.long
async def test_the_report_fits_a_phone_passes_axe_and_opens_a_worst_game(browser, results):
    page = await browser.open((results / "report.html").as_uri(), PHONE, bypass_csp=True)
    await expect(page.get_by_role("rowheader", name=NAMES[0]).first).to_be_visible()
    assert await page.evaluate("document.documentElement.scrollWidth <= document.documentElement.clientWidth")
    assert await serious_faults(page) == []
    await page.get_by_role("link", name="Game ").first.click()
    await expect(page.locator(".game:visible tbody tr")).to_have_count(20)
    await expect(page.locator(".game:visible")).to_be_in_viewport()
    assert await page.evaluate("document.documentElement.scrollWidth <= document.documentElement.clientWidth")


@pytest.mark.long
async def test_a_saved_game_opens_in_the_pages_replay(browser, results, tmp_path):
    words = "--home", tmp_path / "home", "replay", results, "--game", 1, "--web", "--json"
    command = await asyncio.create_subprocess_exec(*BRISCOLA, *map(str, words), stdout=subprocess.PIPE)
    try:
        page = await browser.open(json.loads(await command.stdout.readline())["web"]["url"])
        await expect(page.locator(".replay-screen")).to_contain_text(f"{NAMES[0]} plays")
        await page.keyboard.press("ArrowRight")
        await expect(page.locator(".replay-screen")).to_contain_text(f"{NAMES[1]} plays")
        await page.close()
        assert await command.wait() == 0
    finally:
        if command.returncode is None:
            command.kill()
            await command.wait()
