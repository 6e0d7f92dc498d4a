"""What a person can see of the page: whether the words and cards that matter are whole, and have nothing over them,
and whether every word is in their language."""

import re
from itertools import chain

from briscola_client.text.language import LANGUAGES, catalogue
from briscola_client.view.cast import NAMES
from tests.client.web.pages import DESKTOP, PHONE, SIDEWAYS

SIZES = [PHONE["viewport"], SIDEWAYS["viewport"], DESKTOP["viewport"]]

NAMES_SCORES_AND_TRUMP = ".bar .suit, .plate b, .plate .role, .plate .meaning, .score, .tally b, .trump, .prompt"
ON_THE_FELT = f""".bar h1, {NAMES_SCORES_AND_TRUMP}, .cue, .last, .clock, .signals, .auction, .pause-asked, .table-foot,
  .gone-strip"""
ON_A_SHEET = ".bar h1, .sheet h2, .sheet tbody th, .sheet tfoot th, .sheet td:last-child, .sheet p"

# It looks, every few pixels, at each line of text and at the trump. `elementsFromPoint` gives what lies there, the
# uppermost first, and leaves out whatever is cut off or off the screen.
OUT_OF_SIGHT = """(selector) => {
  const solid = new CSSStyleSheet();
  solid.replaceSync("* { pointer-events: auto !important }");
  document.adoptedStyleSheets = [solid];
  const textsOf = (element) => {
    const [walker, found] = [document.createTreeWalker(element, NodeFilter.SHOW_TEXT), []];
    while (walker.nextNode()) found.push(walker.currentNode);
    return found;
  };
  const linesOf = (text) => {
    const range = new Range();
    range.selectNode(text);
    return [...range.getClientRects()];
  };
  const paints = (element, x, y) => element.matches("img")
    || getComputedStyle(element).backgroundColor !== "rgba(0, 0, 0, 0)"
    || [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE).flatMap(linesOf)
      .some((box) => box.left < x && x < box.right && box.top + 2 < y && y < box.bottom - 2);
  const fault = (element, box) => {
    for (let x = box.left + 2; x < box.right - 1; x += 4) {
      for (const y of [0.3, 0.7].map((share) => box.top + share * box.height)) {
        const pile = document.elementsFromPoint(x, y);
        const depth = pile.findIndex((each) => each === element || each === element.closest("button, .plate, p"));
        if (depth < 0) return "is cut off";
        const over = pile.slice(0, depth).find((each) => paints(each, x, y) && !each.matches(".stock *"));
        if (over) return `is under ${over.tagName}.${over.className}`;
      }
    }
    const clipper = element.closest("small, span, b");
    return clipper?.clientWidth && getComputedStyle(clipper).overflow === "hidden"
      && clipper.scrollWidth > clipper.clientWidth && "is cut short";
  };
  const faults = [...document.querySelectorAll(selector)]
    .flatMap((element) => element.matches("img")
      ? [[element, element.alt, element.getBoundingClientRect()]]
      : textsOf(element).flatMap((text) => linesOf(text).map((box) => [text.parentElement, text.data, box])))
    .filter(([element]) => element.checkVisibility({ visibilityProperty: true }))
    .flatMap(([element, words, box]) => [fault(element, box)].filter(Boolean).map((what) => `${words} ${what}`));
  document.adoptedStyleSheets = [];
  return [...new Set(faults)];
}"""


async def out_of_sight(page):
    """Each name, score, trump or question that is cut or covered. Under a sheet, only the sheet counts."""
    return await page.evaluate(OUT_OF_SIGHT, ON_A_SHEET if await page.locator(".sheet").count() else ON_THE_FELT)


# All that is written on the page, or said by a screen reader, but for what is meant to be typed or copied.
WORDING = """() => {
  const body = document.body.cloneNode(true);
  for (const literal of body.querySelectorAll("code, kbd, noscript")) literal.remove();
  const [walker, found] = [document.createTreeWalker(body, NodeFilter.SHOW_TEXT), [document.title]];
  while (walker.nextNode()) found.push(walker.currentNode.data);
  for (const name of ["aria-label", "alt", "title", "placeholder"]) {
    for (const element of body.querySelectorAll(`[${name}]`)) found.push(element.getAttribute(name));
  }
  return found;
}"""

MONTHS = """(language) => Array.from({ length: 12 }, (_, month) =>
  new Date(2000, month).toLocaleString(language, { dateStyle: "medium" }))"""


def words_of(text):
    return set(re.findall(r"[^\W\d_]{2,}", text.lower()))


async def untranslated(page, language, names):
    """Each text with a word that is in no translation, name or date. Flags and {placeholders} lend no words."""
    sentences = re.sub(r"\{\w+\}|--?[a-z][\w-]*|\bbriscola [a-z]+ --", " ", " ".join(catalogue(language).values()))
    known = words_of(
        " ".join(
            [sentences, *names, *chain(*NAMES.values()), *LANGUAGES.values(), *await page.evaluate(MONTHS, language)]
        )
    )
    keys = re.compile(r"\b[0-9a-f]{8}\b")  # A node's key is shown by its first hexadecimal digits.
    return sorted({text for text in await page.evaluate(WORDING) if words_of(keys.sub(" ", text)) - known})


# A control must have room for a finger, and on the felt another control may not lie over that room.
TOO_SMALL = """() => {
  const [FINGER, LEGIBLE] = [44, 11];
  const scope = document.querySelector("dialog[open]") ?? document.body;
  const shown = (selector) => [...scope.querySelectorAll(selector)]
    .filter((element) => element.checkVisibility({ visibilityProperty: true }) && !element.closest(".unseen, [inert]"));
  const fits = (control) => {
    const { left, top, width, height } = control.getBoundingClientRect();
    if (Math.min(width, height) < FINGER - 0.5) return false;
    const underSheet = document.querySelector(".sheet") || control.matches(":has(.gone)");
    if (!control.closest(".felt") || underSheet) return true;
    const hits = (x, y) => [4, FINGER - 4].every((across) => [4, FINGER - 4]
      .every((down) => control.contains(document.elementFromPoint(x + across, y + down))));
    return hits(left, top) || hits(left + (width - FINGER) / 2, top + (height - FINGER) / 2);
  };
  const controls = new Set(shown("button, select, summary, input, a").map((each) => each.closest("label") ?? each));
  const small = shown("*").filter((element) => parseFloat(getComputedStyle(element).fontSize) < LEGIBLE
    && [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim()));
  return [
    ...[...controls].filter((control) => !fits(control))
      .map((control) => `${control.ariaLabel ?? control.textContent} is too small to tap`),
    ...small.map((element) => `${element.textContent} is too small to read`),
  ];
}"""

OVER_A_PLAYED_CARD = """() => [...document.querySelectorAll("#notices p, .taker, .reveal")]
  .filter((notice) => notice.checkVisibility())
  .filter((notice) => [...document.querySelectorAll(".trick > img:not(.gone)")].some((card) => {
    const [one, other] = [notice.getBoundingClientRect(), card.getBoundingClientRect()];
    return one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;
  }))
  .map((notice) => `${notice.textContent} covers a played card`)"""


async def too_small(page):
    """On a phone, each control under 44 pixels either way, and each text under 11."""
    return await page.evaluate(TOO_SMALL) if page.viewport_size in SIZES[:2] else []
