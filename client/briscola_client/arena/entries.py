"""From the words on the command line to the bots of a contest. A folder stands for the bots in it."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from briscola_client.bots import check
from briscola_client.bots.spec import JAVASCRIPT, PYTHON, built_in_name, folder_of, is_exec, main_file
from briscola_node.files import unreadable
from briscola_node.refusal import Code, Refusal


class Entry(NamedTuple):
    name: str
    spec: str
    in_folder: bool = False


def entries_in(words: Sequence[str], left_out: Callable[[Path], None]) -> list[Entry]:
    """`left_out` is told of whatever a folder holds that may have been meant as a bot, and is none."""
    entries = []
    for word in words:
        folder = folder_of(word)
        # Among other bots, a folder with a bot.py of its own is one bot. By itself it can only be a field.
        if folder and (len(words) == 1 or not main_file(word)):
            entries += _field(folder, word, left_out)
        else:
            entries.append(Entry(word, word))
    # Two classes may each have an Ana, and an Ana may have handed in both ana.py and ana/.
    counts = Counter(entry.name for entry in entries)
    return [entry._replace(name=entry.spec) if counts[entry.name] > 1 else entry for entry in entries]


def broken_among(entries: Sequence[Entry], *, tolerant: bool) -> dict[int, Refusal]:
    """The entries that could never start, with the cause.

    Unless `tolerant`, the first is refused instead. So is a word that names nothing, since that is a slip in typing.
    """
    broken = {}
    for place, entry in enumerate(entries):
        try:
            check(entry.spec)
        except Refusal as cause:
            if not (entry.in_folder or (tolerant and (is_exec(entry.spec) or main_file(entry.spec)))):
                raise
            broken[place] = cause.with_traceback(None)
    return broken


def _field(folder: Path, word: str, left_out: Callable[[Path], None]) -> list[Entry]:
    try:
        paths = sorted(folder.iterdir(), key=lambda path: path.name)
    except OSError as error:
        raise unreadable(Path(word), error) from None
    entries = []
    for path in paths:
        # Archives from macOS bring __MACOSX and ._NAME.py, and Python leaves __pycache__.
        if path.name.startswith((".", "_")):
            continue
        spec = str(Path(word, path.name))
        if built_in_name(spec) or is_exec(spec) or spec.startswith("~") != word.startswith("~"):
            spec = f"./{spec}"
        if folder_of(spec):
            name = path.name if main_file(spec) else None
        else:
            name = path.stem if path.suffix.lower() in (*PYTHON, *JAVASCRIPT) else None
        if name:
            entries.append(Entry(name, spec, in_folder=True))
        else:
            left_out(Path(spec))
    if not entries:
        raise Refusal(
            "{folder} holds no bots. Each is NAME.py, NAME.js, or a folder NAME with bot.py, bot.js or command.txt.",
            Code.NOT_FOUND,
            folder=word,
        )
    return entries
