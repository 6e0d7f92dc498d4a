"""Bring the gettext catalogues in line with the source: python scripts/update_catalogues.py

Messages that are gone are dropped. New ones go to the end of each .po file in client/briscola_client/text/locale/,
with an empty msgstr. Fill those in and run this again, to sort them into place. It exits 1 while any is empty.
"""

import ast
import io
import sys
from collections.abc import Collection, Iterator
from itertools import islice, product
from pathlib import Path
from typing import IO, Any

from babel.messages.catalog import Catalog, Message
from babel.messages.extract import extract
from babel.messages.pofile import read_po, write_po

from briscola_client.text.language import LANGUAGES, LOCALE
from briscola_node.rules import CARDS, card_name

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = (ROOT / "node", ROOT / "client")
TRANSLATED = [code for code in LANGUAGES if code != "en"]
HEADER = """\
# Briscola in {language}. The translations are model-written; a native speaker's corrections are welcome.
# Keep every {{placeholder}}. After a change, run scripts/update_catalogues.py.
msgid ""
msgstr ""
"Language: {code}\\n"
"MIME-Version: 1.0\\n"
"Content-Type: text/plain; charset=UTF-8\\n"
"Content-Transfer-Encoding: 8bit\\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\\n"

"""

# The words of argparse that our commands can show.
ARGPARSE = (
    "usage: ",
    "options",
    "positional arguments",
    "show this help message and exit",
    "argument %(argument_name)s: %(message)s",
    "the following arguments are required: %s",
    "unrecognized arguments: %s",
    "expected one argument",
    "ignored explicit argument %r",
    "not allowed with argument %s",
    "invalid choice: %(value)r (choose from %(choices)s)",
    "invalid %(type)s value: %(value)r",
)
# The system's words for the errors that a user is likely to meet, as the {cause} of a refusal.
CAUSES = (
    "No such file or directory",
    "Permission denied",
    "Operation not permitted",
    "Is a directory",
    "Not a directory",
    "File exists",
    "Read-only file system",
    "No space left on device",
    "Cannot assign requested address",
)

# A message, or its singular and plural.
MessageId = str | tuple[str, ...]


def sources(pattern: str) -> list[Path]:
    return sorted(path for package in PACKAGES for path in package.rglob(pattern))


def refusals() -> set[str]:
    """The names of Refusal and of every class that descends from it."""
    trees = (ast.parse(path.read_bytes()) for path in sources("*.py"))
    classes = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
    bases = [(node.name, ast.unparse(base).rpartition(".")[2]) for node in classes for base in node.bases]
    names = {"Refusal"}
    while heirs := {name for name, base in bases if base in names} - names:
        names |= heirs
    return names


def python_messages(source: bytes, keywords: set[str]) -> Iterator[MessageId]:
    return _extracted(_python_calls, source, keywords)


def javascript_messages(source: bytes) -> Iterator[MessageId]:
    """Babel skips a call that is among another call's arguments, so we start it afresh at each call."""
    for start in range(len(source)):
        if source.startswith((b"_(", b"ngettext("), start):  # This finds N_( too.
            yield from islice(_extracted("javascript", source[start:], {"_"}), 1)


def _extracted(method: Any, source: bytes, keywords: set[str]) -> Iterator[MessageId]:
    """The first argument of each call of one of the `keywords`, and the first two of ngettext."""
    arguments = {**dict.fromkeys(keywords), "ngettext": (1, 2)}
    for _line, message, _comments, _context in extract(method, io.BytesIO(source), arguments, options={"jsx": False}):
        yield message


def _python_calls(
    file: IO[bytes], keywords: Collection[str], comment_tags: object, options: object
) -> Iterator[tuple[int, str, tuple[str, ...], list[str]]]:
    """An extraction method for Babel that reads the syntax tree.

    Babel's own method reads tokens. It misses calls inside f-strings on Python 3.11, some calls that are among another
    call's arguments, and the two arms of `_("a" if x else "b")`.
    """
    calls = (node for node in ast.walk(ast.parse(file.read())) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        name = call.func.attr if isinstance(call.func, ast.Attribute) else getattr(call.func, "id", "")
        if name in keywords and call.args:
            for texts in product(*map(_literals, call.args[: 2 if name == "ngettext" else 1])):
                yield call.lineno, name, texts, []


def _literals(argument: ast.expr) -> list[str]:
    if isinstance(argument, ast.IfExp):
        return _literals(argument.body) + _literals(argument.orelse)
    return [argument.value] if isinstance(argument, ast.Constant) and isinstance(argument.value, str) else []


def messages() -> dict[MessageId, str]:
    """Every message in the source, with the first file that has it."""
    # Card names are put together from rank and suit, so no source file has them whole.
    names = [article + card_name(card) for article in ("", "the ") for card in CARDS]
    found: dict[MessageId, str] = dict.fromkeys(names, "node/briscola_node/rules/cards.py")
    found.update((message, "argparse") for message in ARGPARSE)
    found.update((message, "strerror") for message in CAUSES)
    keywords = {"_", "N_", "sentence", *refusals()}
    for path in sources("*.py") + sources("*.js"):
        source = path.read_bytes()
        for message in python_messages(source, keywords) if path.suffix == ".py" else javascript_messages(source):
            found.setdefault(message, path.relative_to(ROOT).as_posix())
    # At run time `_` finds either form of a plural entry, so the same words need no entry of their own.
    forms = {form for message in found if isinstance(message, tuple) for form in message}
    return {message: path for message, path in found.items() if message and message not in forms}


def read(code: str) -> Catalog:
    with (LOCALE / f"{code}.po").open("rb") as file:
        return read_po(file, locale=code, abort_invalid=True)


def is_translated(message: Message) -> bool:
    return all(message.string) if isinstance(message.string, tuple | list) else bool(message.string)


def update(code: str, wanted: dict[MessageId, str]) -> int:
    """Rewrite one catalogue, and count the messages that lack a translation."""
    known = {message.id: message.string for message in read(code) if message.id}
    entries = [Message(key, known.get(key) or "", locations=[(path, 0)]) for key, path in wanted.items()]
    catalog = Catalog()  # With a locale, Babel would add a third plural form, for millions.
    for entry in sorted(entries, key=lambda entry: not is_translated(entry)):
        entry.flags.clear()
        catalog[entry.id] = entry
    body = io.BytesIO()
    write_po(body, catalog, width=120, omit_header=True, include_lineno=False)
    header = HEADER.format(language=LANGUAGES[code], code=code)
    (LOCALE / f"{code}.po").write_bytes(header.encode() + body.getvalue().rstrip() + b"\n")
    return sum(not is_translated(entry) for entry in entries)


def main() -> int:
    wanted = messages()
    missing = {code: update(code, wanted) for code in TRANSLATED}
    for code, count in missing.items():
        print(f"{code}.po: {len(wanted)} messages, {count} to translate{' at the end of the file' if count else ''}")
    return int(any(missing.values()))


if __name__ == "__main__":
    sys.exit(main())
