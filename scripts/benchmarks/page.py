"""A guest's phone: Chromium with a slowed processor and network, as Lighthouse stands in for a modest one."""

import asyncio
import shutil
import time
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from scripts.benchmarks.figures import Figure
from scripts.benchmarks.rig import Client, Rig

SLOWDOWN, ROUND_TRIP_MS, BITS_A_SECOND = 4, 150, 1_600_000
VISITS, TAPS = 3, 6

# Resolves with the milliseconds from the next touch to the first frame in which the hand is a card short.
_TIME_A_TAP = """() => { window.tapped = new Promise((done) => addEventListener("pointerdown", (touch) => {
  const cards = () => document.querySelectorAll(".hand button .card:not(.gone)").length;
  const before = cards();
  const look = () => (cards() < before ? done(performance.now() - touch.timeStamp) : requestAnimationFrame(look));
  look();
}, {once: true, capture: true})); }"""
_CARDS_DRAWN = """() => {
  const faces = [...document.querySelectorAll(".hand button .card:not(.gone)")];
  return faces.length >= 3 && faces.every((face) => face.complete);
}"""


def page() -> Iterator[Figure]:
    if not (chromium := shutil.which("chromium")):
        print("The page is skipped: there is no chromium on PATH.")
        return
    times = asyncio.run(_visit(chromium))
    for what in ("the page's first load", "its next load", "from Sit to the cards' faces", "a tap on a card"):
        yield Figure(f"{what}, beside one request", times[what], "ms", times["one request"])


async def _visit(chromium: str) -> dict[str, list[float]]:
    from tests.client.web.pages import PHONE, Browser  # Late, since only this measurement needs Playwright.

    times: dict[str, list[float]] = defaultdict(list)
    async with Browser.launch(chromium) as browser:
        for _ in range(VISITS):
            with Rig() as rig:
                host = rig.start("Host", "host", "--guests", "--bot", "greedy")
                phone = await browser.open("about:blank", PHONE)
                await _throttle(phone)
                await _play(phone, rig, host, times)
                await phone.context.close()
    return times


async def _throttle(phone: Any) -> None:
    devtools, rate = await phone.context.new_cdp_session(phone), BITS_A_SECOND / 8
    await devtools.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    await devtools.send("Network.enable")
    network = {"offline": False, "latency": ROUND_TRIP_MS, "downloadThroughput": rate, "uploadThroughput": rate}
    await devtools.send("Network.emulateNetworkConditions", network)


async def _play(phone: Any, rig: Rig, host: Client, times: dict[str, list[float]]) -> None:
    from tests.client.web.pages import PLAYABLE, calmly, skip_to_card

    def note(what: str, began: float) -> None:
        times[what].append(1000 * (time.perf_counter() - began))

    url = rig.wait(host, "table")["guest_url"]
    for what in ("the page's first load", "its next load"):
        await phone.goto("about:blank")
        began = time.perf_counter()
        await phone.goto(url, wait_until="commit")
        await phone.wait_for_function("() => document.querySelector('.door input')")
        note(what, began)
    await phone.locator(".door input").fill("Guest")
    began = time.perf_counter()
    await phone.locator(".door form button").tap()
    await phone.wait_for_function(_CARDS_DRAWN)
    note("from Sit to the cards' faces", began)
    for _ in range(TAPS):
        await skip_to_card(phone)
        card = await calmly(phone.locator(PLAYABLE).first)
        await phone.evaluate(_TIME_A_TAP)
        await card.tap()
        times["a tap on a card"].append(await phone.evaluate("() => window.tapped"))
        began = time.perf_counter()
        await phone.evaluate("() => fetch('deck/o.svg', {cache: 'no-store'}).then((answer) => answer.text())")
        note("one request", began)
