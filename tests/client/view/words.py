"""Finds words on a screen that are not of the current language."""

import re
from itertools import chain

from briscola_client.text.language import LANGUAGES, catalogue, get_language
from briscola_client.view.cast import NAMES

# The same in every language: a command, keys, and a scale.
AS_TYPED = "briscola join matches Enter Esc Elo"


def _words(text):
    return set(re.findall(r"[^\W\d_]{3,}", re.sub(r"\{\w+\}", "", text).lower()))


def foreign_words(text, *names):
    """A word passes if some translation uses it, or it is a piece of one of the names."""
    known = _words(" ".join([*catalogue(get_language()).values(), *LANGUAGES.values(), AS_TYPED]))
    given = " ".join(chain(names, *NAMES.values())).lower()
    return {word for word in _words(text) - known if word not in given}
