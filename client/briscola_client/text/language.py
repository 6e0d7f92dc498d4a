"""English, Spanish and Italian. The English sentence is the key into the gettext catalogues in locale/."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from briscola_node.refusal import Code, Refusal, fill

if TYPE_CHECKING:
    from briscola.v1.game_pb2 import Text

# Each under its own name for itself.
LANGUAGES = {"en": "English", "es": "Español", "it": "Italiano"}
LOCALE = Path(__file__).with_name("locale")

# Control codes, line breaks, the marks that reorder text, and halves of characters.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

_language = "en"
_spoken: ContextVar[str] = ContextVar("language", default="")
_reworded: ContextVar[Mapping[str, str]] = ContextVar("reworded")


def set_language(code: str | None) -> None:
    """Speak this language from now on; with no code, the locale's."""
    global _language
    if code and code not in LANGUAGES:
        raise Refusal("The languages are en, es and it, not {code}.", Code.BAD_REQUEST, code=code)
    _language = code or _locale_language()


def get_language() -> str:
    return _spoken.get() or _language


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Speak another language inside the block, in this task or thread alone. An unknown code changes nothing."""
    token = _spoken.set(code if code in LANGUAGES else get_language())
    try:
        yield
    finally:
        _spoken.reset(token)


@contextmanager
def rewording(sentences: Mapping[str, str]) -> Iterator[None]:
    """Inside the block, `render` says some of a node's sentences in other words. Both are given as msgids."""
    token = _reworded.set(sentences)
    try:
        yield
    finally:
        _reworded.reset(token)


def _locale_language() -> str:
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "") or _windows_locale()
    # As in GNU gettext, LANGUAGE is a list of wishes that the C locale overrides.
    wishes = [] if locale in ("C", "POSIX") else os.environ.get("LANGUAGE", "").split(":")
    codes = (re.split(r"[_.@-]", wish.lower())[0] for wish in [*wishes, locale])
    return next((code for code in codes if code in LANGUAGES), "en")


def _windows_locale() -> str:
    if sys.platform == "win32":
        import ctypes
        import locale

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return ""


@cache
def catalogue(code: str) -> dict[str, str]:
    """Every English message with its translation, singular and plural apart. Empty for English.

    The .po file is read as it is, so that there is no compiled copy to fall behind it.
    """
    if code == "en" or code not in LANGUAGES:
        return {}
    import polib  # Late, because English needs no catalogue.

    translations: dict[str, str] = {}
    for entry in polib.pofile(LOCALE / f"{code}.po", encoding="utf-8").translated_entries():
        if entry.msgid_plural:
            translations |= {entry.msgid: entry.msgstr_plural[0], entry.msgid_plural: entry.msgstr_plural[1]}
        else:
            translations[entry.msgid] = entry.msgstr
    return translations


def _(msgid: str, /, **values: object) -> str:
    """Translate, then fill the {placeholders}. Pass names and chat through `printable` first."""
    return fill(catalogue(get_language()).get(msgid, msgid), {name: str(value) for name, value in values.items()})


def ngettext(singular: str, plural: str, n: int, /, **values: object) -> str:
    """Like `_`, for a count, which fills {n}. All three languages use the singular for 1 alone."""
    return _(singular if n == 1 else plural, **{"n": n, **values})


def N_(msgid: str) -> str:
    """Mark a message for the catalogues, to be translated later with `_`."""
    return msgid


def render(text: Text | Refusal) -> str:
    """A node's sentence in the current language. It may come from a peer, so all of it is made printable."""
    values = {name: _(value) if name in ("card", "cause", "room") else value for name, value in text.values.items()}
    msgid = text.template if isinstance(text, Refusal) else text.id
    return printable(_(_reworded.get({}).get(msgid, msgid), **values))


def card_name(card: str) -> str:
    """Qo is Queen of coins, Caballo de oros or Cavallo di denari."""
    from briscola_node.rules import cards

    return _(cards.card_name(card))


def the_card(card: str) -> str:
    """The card's name with its article, which in Spanish and Italian depends on the rank."""
    from briscola_node.rules import cards

    return _(f"the {cards.card_name(card)}")


def listed(words: Iterable[str]) -> str:
    """Words as a sentence lists them: "Ana, Bo and Cy"."""
    *most, last = list(words) or [""]
    return _("{most} and {last}", most=", ".join(most), last=last) if most else last


def printable(text: str) -> str:
    """The text on one line, with whatever a terminal would obey spelled out instead."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)
