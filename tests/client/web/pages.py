"""Pages in a real Chromium, and what a person does with one."""

import asyncio
import json
from contextlib import asynccontextmanager

from axe_playwright_python.async_playwright import Axe
from playwright.async_api import async_playwright, expect

from briscola_client.view.gate import GESTURE_S

PHONE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}
SIDEWAYS = {"viewport": {"width": 640, "height": 360}, "is_mobile": True, "has_touch": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
TELEVISION = {"viewport": {"width": 1920, "height": 1080}}

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    # Loopback, and the LAN that tests/namespaces.py makes.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE 10.77.0.*",
    # The address bar's own pages cost a second for each window. This list replaces Playwright's.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton,"
    "SpareRendererForSitePerProcess,Translate,OptimizationHints,MediaRouter,HttpsUpgrades,PaintHolding,LensOverlay,"
    "AutofillServerCommunication,NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch",
]

PATIENCE_S = 60
PLAYABLE = '.hand button[aria-disabled="false"]'
SHEET = ".sheet .buttons"

# Every visible control and card that is not wholly on the screen.
OFF_SCREEN = """() => [...document.querySelectorAll(".felt .card:not(.gone), .plate, .bar button, .prompt > *")]
  .filter((element) => {
    const box = element.getBoundingClientRect();
    return box.left < 0 || box.top < 0 || box.right > innerWidth || box.bottom > innerHeight;
  })
  .map((element) => element.outerHTML)"""

# The page takes two quick taps for one gesture, and lets the second answer nothing if the first was no answer (see
# gate.js). A test is quicker than any person, so it notes such taps, and lets the gesture end before it answers.
NOTE_TAPS = """addEventListener("pointerdown", (event) => {
  if (!event.target.closest(".hand button, .prompt button")) window.tapped_ms = event.timeStamp;
}, true)"""
GESTURE_ENDS = """(element) => element.closest(".over, .pause-asked, .hand, .prompt, .auction, .calls")
  && window.tapped_ms && new Promise((go) => setTimeout(go, window.tapped_ms + WAIT - performance.now()))""".replace(
    "WAIT", str(1000 * GESTURE_S + 10)
)

# Gives a test's script one of the page's own modules, whose path changes with every edition of the page.
MODULES = """window.moduleAt = (path) => import(new URL(path, document.querySelector("script").src))"""

expect.set_options(timeout=1000 * PATIENCE_S)


class Browser:
    def __init__(self, chromium):
        self.chromium = chromium
        self.errors = []

    @classmethod
    @asynccontextmanager
    async def launch(cls, path):
        """The block fails if any of its pages logged an error."""
        async with async_playwright() as playwright:
            chromium = await playwright.chromium.launch(executable_path=path, args=FLAGS)
            try:
                yield (browser := cls(chromium))
                assert browser.errors == []
            finally:
                await chromium.close()

    async def open(self, url, device=DESKTOP, **options):
        """A page on a device of its own. `page.received` has every frame that it was sent."""
        context = await self.chromium.new_context(
            **{"locale": "en-GB", "reduced_motion": "reduce", **device, **options}
        )
        await context.add_init_script(NOTE_TAPS)
        await context.add_init_script(MODULES)
        page = await context.new_page()
        page.received, page.requested = [], []
        page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        page.on("pageerror", lambda error: self.errors.append(f"{error}\n{error.stack}"))
        page.on("request", lambda request: page.requested.append(request.url))
        page.on(
            "websocket", lambda socket: socket.on("framereceived", lambda text: page.received.append(json.loads(text)))
        )
        await page.goto(url)
        return page

    async def seat_guest(self, url, name, device=PHONE, **options):
        page = await self.open(url, device, **options)
        await page.locator(".door input").fill(name)
        await page.locator(".door form button").tap()
        await page.locator(".table-screen").wait_for()
        return page


async def calmly(control):
    """The control, once a tap on it will be taken as meant."""
    await control.evaluate(GESTURE_ENDS)
    return control


async def press(page, name):
    await (await calmly(page.get_by_role("button", name=name, exact=True).last)).click()


async def from_menu(page, name):
    await press(page, "Menu")
    await press(page, name)


async def hand(page):
    return await page.locator(".hand button").evaluate_all("(cards) => cards.map((card) => card.ariaLabel)")


async def skip_to(page, selector):
    """Skip the pauses, as an impatient player does by tapping the table, until the selector matches."""
    script = """(selector) => document.querySelector(selector) !== null
        || void document.querySelector("main")?.click()"""
    async with asyncio.timeout(PATIENCE_S):
        while not await page.evaluate(script, selector):
            await asyncio.sleep(0.025)


async def take_turn(page, how="keys"):
    """Wait for a decision, and take its first choice. False once the match is over."""
    await skip_to(page, f"{PLAYABLE}, .prompt.asking button, {SHEET}")
    if await page.locator(SHEET).count():
        return False
    choice = page.locator(f"{PLAYABLE}, .prompt.asking button").first
    if how == "keys":
        await page.keyboard.press(await choice.get_attribute("aria-keyshortcuts") or await choice.focus() or "Enter")
    else:
        await calmly(choice)
        await (choice.tap() if how == "touch" else choice.click())
    return True


async def skip_to_card(page):
    """Until a card is asked for, passing up any switch on the way."""
    await skip_to(page, f"{PLAYABLE}, .prompt.asking button")
    if not await page.locator(PLAYABLE).count():
        await (await calmly(page.locator(".prompt button").last)).click()
        await skip_to(page, PLAYABLE)


async def play_out(page, how="keys"):
    while await take_turn(page, how):
        pass


async def serious_faults(page):
    results = await Axe().run(page, options={"resultTypes": ["violations"], "preload": False})
    faults = [fault for fault in results.response["violations"] if fault["impact"] in ("serious", "critical")]
    return [(fault["id"], [node["html"] for node in fault["nodes"]]) for fault in faults]


def forgive_lost_connections(browser):
    """Chromium itself logs each try that finds nobody listening."""
    browser.errors[:] = [error for error in browser.errors if "WebSocket connection to" not in error]
