"""What people type for others to read: names and chat."""

import unicodedata
from collections.abc import Collection
from itertools import chain, count

from briscola_node.limits import CHAT_CHARACTERS, NAME_CHARACTERS
from briscola_node.refusal import Code, Refusal

# The marks that reorder a line, and so could make one player's words look like another's.
_REORDERING = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def tidy(text: str) -> str:
    """One line, with control codes spelled out so that no screen obeys them."""
    spelled = "".join(
        ascii(char)[1:-1] if unicodedata.category(char) in ("Cc", "Cs") or char in _REORDERING else char
        for char in " ".join(unicodedata.normalize("NFC", text).split())
    )
    # An accent can join a code's spelling, and every node must find a tidied name tidy.
    return unicodedata.normalize("NFC", spelled)


def checked_name(name: str) -> str:
    name = tidy(name[: 10 * NAME_CHARACTERS])
    if not 0 < len(name) <= NAME_CHARACTERS:
        raise Refusal("A name has 1 to {most} characters.", Code.BAD_REQUEST, most=NAME_CHARACTERS)
    return name


def checked_chat(text: str) -> str:
    text = tidy(text[: 10 * CHAT_CHARACTERS])
    if not 0 < len(text) <= CHAT_CHARACTERS:
        raise Refusal("A line of chat has 1 to {most} characters.", Code.BAD_REQUEST, most=CHAT_CHARACTERS)
    return text


def unique_name(name: str, taken: Collection[str]) -> str:
    """A second Ana becomes Ana 2."""
    folded = {other.casefold() for other in taken}
    numbered = (_numbered(name, str(number)) for number in count(2))
    return next(one for one in chain([name], numbered) if one.casefold() not in folded)


def is_numbered(given: str, asked: str) -> bool:
    """Whether a table gave the name that was asked for, or only numbered it as a namesake's."""
    number = given.rpartition(" ")[2]
    return given == asked or (number.isascii() and number.isdigit() and given == _numbered(asked, number))


def _numbered(name: str, number: str) -> str:
    return f"{tidy(name[: NAME_CHARACTERS - 1 - len(number)])} {number}"


def is_name(text: str) -> bool:
    """Whether another node's text is a name just as it stands."""
    try:
        return checked_name(text) == text
    except Refusal:
        return False
