"""The evening's screens at their fullest, with the longest names, at every size."""

from contextlib import asynccontextmanager

import pytest
from playwright.async_api import expect

from briscola.v1.evening_pb2 import Choice, Takeover
from briscola.v1.game_pb2 import Settings
from briscola_client.player import Player
from briscola_client.text.language import speaking
from briscola_client.web import serve
from tests.client.view.script import ScriptedSeat
from tests.client.web import staged
from tests.client.web.pages import DESKTOP, PHONE, SIDEWAYS, TELEVISION, serious_faults
from tests.client.web.sight import too_small, untranslated
from tests.client.web.staged import FAMILY, LONG_NAMES

COUPLES = Settings(couples=True)
LOST = {"seats": [3], "names": LONG_NAMES[3:4], "yours": True, "bench": ["4", "5"], "can_go_on": True}
DOWN, SILENT = Choice(can_take_win=True, **LOST), Choice(can_void=True, **LOST)
TAKEOVER = Takeover(seat=3, rounds_won=[2, 1, 2, 1])
# By name: the events, and some words that the screen must show.
COMINGS_AND_GOINGS = {
    "a namesake": (staged.with_people(staged.table(LONG_NAMES, COUPLES), {4: {"namesake": "3"}}), "on another phone?"),
    "a deputy": (
        staged.with_people(staged.table(LONG_NAMES, COUPLES, you="1"), {1: {"deputy": True}}),
        "Change partners",
    ),
    "a result": (staged.decided(LONG_NAMES, COUPLES, you="1"), "You play the next match, with"),
    "the standings": (staged.ended(LONG_NAMES, COUPLES, you="1"), "share the evening!"),
    "television, a call": (
        staged.with_people(staged.table(LONG_NAMES, COUPLES, you="tv"), {3: {"called": True}}),
        "Wake your phone.",
    ),
    "television, a result": (staged.decided(LONG_NAMES, Settings(seats=6)), "Up next:"),
    "television, a result of four": (staged.decided(LONG_NAMES, Settings(seats=4)), "wins the match."),
    "television, the podium": (staged.ended(LONG_NAMES, COUPLES, you="tv"), "share the evening!"),
}
SCENES = {
    **COMINGS_AND_GOINGS,
    "the host": (staged.table(LONG_NAMES, COUPLES), "Change partners"),
    "a guest in Chiamata": (staged.table(LONG_NAMES, Settings(rules="chiamata"), you="1"), "I am ready"),
    "the bench": (staged.table(LONG_NAMES, Settings(), you="4"), "1 person is ahead of you"),
    "a dead phone": (staged.match(LONG_NAMES, COUPLES, you="0"), "Give the seat away"),
    "a lost node": (staged.match(LONG_NAMES, COUPLES, you="1", choice=DOWN), "Take the win"),
    "a silent node": (staged.match(LONG_NAMES, COUPLES, you="0", choice=SILENT), "End with no result"),
    "a takeover": (staged.table(LONG_NAMES, COUPLES, you="4", state="playing", takeover=TAKEOVER), "Take the seat"),
    "television, a lost node": (
        staged.match(LONG_NAMES, COUPLES, choice=Choice(seats=[3], names=LONG_NAMES[3:4])),
        "has not come back",
    ),
    "television, between": (staged.table(LONG_NAMES, Settings(seats=6), you="tv"), f"Watching: {staged.WATCHER}."),
    "television, two": (staged.match(LONG_NAMES, Settings(rounds=3)), "Trumps: cups"),
    "television, six": (staged.match(LONG_NAMES, Settings(seats=6)), "Team B"),
    "television, league": (staged.league([*FAMILY, *LONG_NAMES]), "Matches played: 84 of 132."),
}

# The words that run off the side of the screen or out of their box, and with `whole` those above or below it too.
CLIPPED = """(whole) => [...document.querySelectorAll(".covers *, .banners *, dialog *")]
  .filter((element) => !element.closest(".confetti"))
  .filter((element) => element.checkVisibility() && (element.tagName === "IMG" || !element.children.length))
  .filter((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const spills = element.tagName !== "IMG" && element.clientWidth && element.scrollWidth > element.clientWidth + 1;
    return spills || left < 0 || right > innerWidth + 1 || (whole && (top < 0 || bottom > innerHeight + 1));
  })
  .map((element) => element.outerHTML.slice(0, 100))"""


@pytest.mark.long
@pytest.mark.timeout(600)
async def test_nothing_is_clipped_and_a_television_never_scrolls(browser, tmp_path):
    page = await browser.open("about:blank")
    for name, (events, words) in SCENES.items():
        service = staged.Staged(events)
        options = {"home": tmp_path, "name": "Ana", "guests": True, "listen_host": "127.0.0.1"}
        async with serve(Player(service, ""), service.seat, **options) as served:
            await page.goto(served.url)
            await expect(page.locator("main, dialog").get_by_text(words).filter(visible=True).first).to_be_visible()
            for device in (SIDEWAYS, PHONE, DESKTOP, TELEVISION):
                await page.set_viewport_size(device["viewport"])
                await page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
                whole = name.startswith("television") and device in (DESKTOP, TELEVISION)
                assert await page.evaluate(CLIPPED, whole) == [], (name, device)
                assert await too_small(page) == [], (name, device)
            assert await serious_faults(page) == [], name
            await page.goto("about:blank")


@pytest.mark.long
@pytest.mark.parametrize("language", ["es", "it"])
async def test_calls_results_and_the_podium_are_translated(browser, tmp_path, language):
    page = await browser.open("about:blank")
    for name, (events, _words) in COMINGS_AND_GOINGS.items():
        service = staged.Staged(events)
        with speaking(language):
            async with serve(Player(service, ""), service.seat, home=tmp_path, name="Ana") as served:
                await page.goto(served.url)
                await page.locator(".gathering, .final-score h2, .next-for-you").filter(visible=True).first.wait_for()
                assert await untranslated(page, language, [*LONG_NAMES, staged.WATCHER]) == [], name
                await page.goto("about:blank")


@asynccontextmanager
async def showing(browser, home, seat, device=DESKTOP):
    async with serve(Player(seat, ""), seat, home=home, name="Ana") as served:
        page = await browser.open(served.url, device)
        yield page
        await page.goto("about:blank")


def scripted(events):
    seat = ScriptedSeat(dealt=False)
    for event in events:
        seat.tell(**{event.WhichOneof("kind"): getattr(event, event.WhichOneof("kind"))})
    return seat


@pytest.mark.long
async def test_the_televisions_line_about_a_trick_comes_and_goes_with_that_trick(browser, tmp_path):
    seat = scripted(staged.match(FAMILY, Settings()))
    async with showing(browser, tmp_path, seat) as page:
        await expect(page.locator(".slot .card:not(.gone)")).to_have_count(1)
        seat.tell(played={"seat": 1, "card": "2c"})
        seat.tell(trick_won={"seat": 1, "points": 11})
        await expect(page.locator(".broadcast:has(.takes) .caption")).to_have_text(
            "Nonna Lucia takes the trick: 11 points."
        )
        await expect(page.locator(".broadcast:not(:has(.takes)) .caption")).to_be_empty()


@pytest.mark.long
async def test_the_host_is_a_person_a_lost_node_stops_the_clocks_and_old_trumps_leave_the_title(browser, tmp_path):
    events = staged.match(FAMILY, Settings(seats=3), you="0")
    events[3].seated.occupants[1].kind = "player"
    seat = scripted(events)
    seat.tell(host_changed={"host": FAMILY[1]})
    seat.tell(waiting={"seats": [2], "what": "card", "time_left_ms": 59_000})
    async with showing(browser, tmp_path, seat) as page:
        await expect(page.locator(".plate:has(.clock:visible) b")).to_have_text([FAMILY[2]])
        await expect(page.locator(".plate", has_text="host").locator("b")).to_have_text([FAMILY[0]])
        seat.tell(away={"seat": 1, "time_left_ms": 119_000})
        await expect(page.locator(".plate:has(.clock:visible) b")).to_have_text([FAMILY[1]])
        await expect(page.locator(".bar h1")).to_contain_text("cups")
        seat.tell(match_ended={"reason": "absent", "winners": [0]})
        await expect(page.locator(".bar h1")).to_have_text("Briscola")
