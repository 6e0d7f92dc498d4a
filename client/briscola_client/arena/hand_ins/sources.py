"""What can be told about a student's code without running it."""

import codecs
import re
import symtable
import warnings
from collections.abc import Iterable
from enum import IntEnum
from pathlib import Path

from briscola_client.bots.spec import JAVASCRIPT, LONGEST_SOURCE, MAIN_FILES, PYTHON
from briscola_node.files import TooLarge, read_whole
from briscola_node.refusal import Code, Refusal

CODE = (*PYTHON, *JAVASCRIPT, ".java", ".class", ".jar", ".sh", ".rb", ".pl", ".php", ".lua", ".r", ".jl", ".ts")
_COMMANDS = MAIN_FILES[:2]


class Likeness(IntEnum):
    """How much a file looks like a bot."""

    NONE = 0
    UNREADABLE = 1  # It is too large, or does not compile. Its author needs to be told that, rather than "no bot".
    BORROWED = 2  # It imports a `choose`, as a test or a training script also does.
    OWN = 3


def is_code(path: Path) -> bool:
    return path.suffix.lower() in CODE or path.name.lower() in _COMMANDS


def text_of(path: Path) -> bytes:
    """The file's bytes, or none if it is too large to be a bot's own file, as a table of weights may be."""
    try:
        return read_whole(path, LONGEST_SOURCE).removeprefix(codecs.BOM_UTF8)
    except TooLarge:
        return b""


def likeness(path: Path) -> Likeness:
    if path.name.lower() in _COMMANDS:
        return Likeness.OWN
    if path.suffix.lower() in (*PYTHON, *JAVASCRIPT) and path.stat().st_size > LONGEST_SOURCE:
        return Likeness.UNREADABLE
    if path.suffix.lower() in JAVASCRIPT:
        reads_input = re.search(rb"stdin|readline|read\w*Sync\(\s*0", text_of(path))
        return Likeness.OWN if reads_input or path.name.lower() in MAIN_FILES else Likeness.NONE
    if path.suffix.lower() not in PYTHON:
        return Likeness.NONE
    text = text_of(path)
    try:
        with warnings.catch_warnings(action="ignore"):
            names = symtable.symtable(text, path.name, "exec")  # type: ignore[arg-type]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return Likeness.OWN if b"def choose" in text else Likeness.UNREADABLE
    choose = names.lookup("choose") if "choose" in names.get_identifiers() else None
    if choose and (choose.is_assigned() or choose.is_declared_global()):
        return Likeness.OWN
    imports_all = re.search(rb"^from +(?!briscola|math|random|typing|numpy)\S+ +import +\*", text, re.MULTILINE)
    return Likeness.BORROWED if imports_all or (choose and choose.is_imported()) else Likeness.NONE


def imports(text: bytes, module: Path) -> bool:
    name = re.escape(module.stem.encode(errors="replace"))
    forms = (
        rb"(?:^|[;:])[ \t]*(?:import +(?:[\w. ]+, *)*NAME\b|from +\.?NAME +import\b)",  # Python
        rb"""(?:require|import|from)\s*\(?\s*["']\.\.?/NAME["'.]""",  # JavaScript
    )
    return any(re.search(form.replace(b"NAME", name), text, re.MULTILINE) for form in forms)


def used_by(text: bytes, others: Iterable[Path]) -> list[Path]:
    """Those of the files and folders that this code names, or that the code among those names in its turn."""
    used: list[Path] = []
    waiting, texts = list(others), [text]
    while texts:
        text = texts.pop()
        for path in [path for path in waiting if _is_named(path, text)]:
            waiting.remove(path)
            used.append(path)
            texts += [text_of(path)] if is_code(path) and path.is_file() else []
    return sorted(used)


def _is_named(path: Path, text: bytes) -> bool:
    is_module = path.suffix.lower() in (*PYTHON, *JAVASCRIPT)
    return path.name.encode(errors="replace") in text or (is_module and imports(text, path))


def main_among(files: Iterable[Path], folder: Path) -> Path | None:
    """The file of a hand-in that is its bot. Raises a Refusal where choosing one would be a guess."""
    found = {path: like for path in files if "node_modules" not in path.parts and (like := likeness(path))}
    if not found:
        return None
    likeliest = max(found.values())
    # A usual name such as bot.py wins, unless it lies deeper than another bot: mybot.py comes before old/bot.py.
    top = min(len(path.parts) for path, like in found.items() if like is likeliest or path.name.lower() in MAIN_FILES)
    for name in MAIN_FILES:
        if best := [path for path in found if path.name.lower() == name and len(path.parts) == top]:
            break
    else:
        best = [path for path, like in found.items() if like is likeliest]
        texts = {path: text_of(path) for path in best}
        best = [path for path in best if not any(imports(texts[one], path) for one in best if one != path)] or best
    if len(best) > 1:
        raise Refusal(
            "It is not clear which file is the bot: {files}. Keep one, or put the bot at the top as bot.py or bot.js.",
            Code.BAD_BOT,
            files=", ".join(path.relative_to(folder).as_posix() for path in sorted(best)[:5]),
        )
    return best[0]
