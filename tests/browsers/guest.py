"""A guest in Firefox or WebKit, who sits down as Niccolò, reloads the page in mid-match, and plays to the end.

It is a program of its own, so that it can run in a network namespace: `python guest.py BROWSER URL` prints what it saw.
It finds things as a person or a screen reader does, by their words.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from selenium import webdriver
from selenium.common import ElementClickInterceptedException, ElementNotInteractableException
from selenium.common import StaleElementReferenceException as Stale
from selenium.webdriver.support.ui import WebDriverWait

NAME = "Niccolò"
PATIENCE_S = 60
# Debian's `firefox-esr` command is a shell script, which geckodriver refuses.
FIREFOX = Path("/usr/lib/firefox-esr/firefox-esr")
TOOLS = {"firefox": [FIREFOX, "geckodriver"], "webkit": ["WebKitWebDriver", "xvfb-run", "xauth"]}

CARD = r"^\w+ of (coins|cups|swords|clubs)\b"
# The buttons on show whose name matches a pattern, each as [name, element, whether it can be used now].
BUTTONS = """return [...document.querySelectorAll("button")]
  .filter((button) => button.getClientRects().length && getComputedStyle(button).visibility === "visible")
  .map((button) => [button.getAttribute("aria-label") ?? button.innerText, button,
                    !button.disabled && button.getAttribute("aria-disabled") !== "true"])
  .filter(([name]) => new RegExp(arguments[0]).test(name))"""
BROKEN_PICTURES = """return [...document.images]
  .filter((image) => image.src && image.complete && !image.naturalWidth).map((image) => image.src)"""


def visit(browser, url, on):
    """Run the guest, and give its report. `on(command)` is the command line that runs something on its machine."""
    if missing := [str(tool) for tool in TOOLS[browser] if not shutil.which(tool)]:
        pytest.skip(f"needs {', '.join(missing)}")
    screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 800x1000x24"] if browser == "webkit" else []
    command = on([*screen, sys.executable, __file__, browser, url])
    with psutil.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as guest:
        try:
            report, _ = guest.communicate()
        except BaseException:
            # The test ran out of time, and the browser must not outlive it.
            for process in [*guest.children(recursive=True), guest]:
                process.kill()
            raise
    assert guest.returncode == 0, "the guest gave up: see its standard error"
    return json.loads(report.splitlines()[-1])


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = str(FIREFOX)
    options.add_argument("--headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))


def webkit():
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")))
    options.add_argument("--automation")
    options.set_capability("browserName", "MiniBrowser")
    # With compositing and no graphics card, the window stays blank.
    settings = os.environ | {"WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=settings))


class Guest:
    def __init__(self, page):
        self._page = page

    def text(self):
        return self._page.execute_script("return document.body.innerText")

    def sit_down(self):
        self._until(lambda: self._buttons("^Sit down$"))
        field = self._page.find_element("xpath", "//label[contains(., 'Your name')]//input")
        field.clear()
        field.send_keys(NAME)
        self._until(lambda: self._press("^Sit down$"))

    def hand_at_turn(self):
        """Wait until a card is asked for, and give the hand. None once the match is over."""
        self._until(self._hurry)
        return None if self._buttons("^Rematch") else [name for name, _, _ in self._buttons(CARD)]

    def play(self):
        """Tap the first card, again if need be: the page ignores a tap that comes too soon after a turn begins."""
        card = self._buttons(CARD)[0][0]
        self._until(lambda: not self._press(f"^{card}$"))

    def _hurry(self):
        if self._buttons("^Rematch") or any(usable for _, _, usable in self._buttons(CARD)):
            return True
        if not self._press("^Keep"):
            webdriver.ActionChains(self._page).send_keys("x").perform()  # Any key skips a pause.
        return False

    def _buttons(self, pattern):
        return self._page.execute_script(BUTTONS, pattern)

    def _press(self, pattern):
        for _, button, usable in self._buttons(pattern):
            if usable:
                button.click()
                return True
        return False

    def _until(self, condition):
        # While cards fly, a button can be covered or replaced between looking and tapping.
        passing = [Stale, ElementClickInterceptedException, ElementNotInteractableException]
        WebDriverWait(self._page, PATIENCE_S, 0.1, passing).until(lambda _: condition())


def main(browser, url):
    with {"firefox": firefox, "webkit": webkit}[browser]() as page:
        page.set_window_size(500, 850)
        page.get(url)
        guest = Guest(page)
        try:
            guest.sit_down()
            for _ in range(3):
                guest.hand_at_turn()
                guest.play()
            report = {"hand_before_reload": guest.hand_at_turn()}
            page.refresh()
            report["hand_after_reload"] = guest.hand_at_turn()
            report["broken_pictures"] = page.execute_script(BROKEN_PICTURES)
            while guest.hand_at_turn() is not None:
                guest.play()
            report["secure_context"] = page.execute_script("return isSecureContext")
            print(json.dumps(report | {"last_screen": guest.text()}))
        except Exception:
            print(f"The page says:\n{guest.text()}", file=sys.stderr)
            raise


if __name__ == "__main__":
    main(*sys.argv[1:])
