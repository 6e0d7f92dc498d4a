"""From the words on the command line to the bots of a contest. A class's folder stands for the hand-ins in it."""

import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from briscola_client.arena import versions
from briscola_client.arena.hand_ins.classroom import classroom_in
from briscola_client.arena.hand_ins.hand_in import HandIn
from briscola_client.arena.hand_ins.platforms import upload_at
from briscola_client.arena.hand_ins.sources import text_of, used_by
from briscola_client.arena.hand_ins.unpacking import Unpacker, is_litter
from briscola_client.bots import check
from briscola_client.bots.spec import built_in_name, folder_of, is_exec, main_file
from briscola_client.text.language import _
from briscola_node.files import unreadable
from briscola_node.refusal import Code, Refusal

# For a whole class in one zip.
MOST_BYTES, MOST_FILES = 2 << 30, 100_000


class Entry(NamedTuple):
    name: str
    spec: str  # The word that names it, or the path of a hand-in.
    hand_in: HandIn | None = None
    version: str = ""  # Set only for a hand-in.
    is_python: bool = False  # Also set only for a hand-in.
    cause: Refusal | None = None  # Why a hand-in cannot start.
    has_bot: bool = True  # A hand-in with no bot gets no games, whereas one that cannot start forfeits them.


class Field:
    """Finds the entries. A class's zip is unpacked into `room`, or with the system's temporary files, until `close`."""

    def __init__(self, tell: Callable[[str], None], out: Path | None = None, room: Path | None = None) -> None:
        self._tell, self._out, self._room = tell, out, room
        self._closing = ExitStack()
        self.classes: list[Path] = []  # The folders and zips that the hand-ins came from.

    def close(self) -> None:
        self._closing.close()

    def entries_in(self, words: Sequence[str]) -> list[Entry]:
        entries = [entry for word in words for entry in self._named_by(word, alone=len(words) == 1)]
        # Two classes may each have an Ana, and an Ana may have handed in both ana.py and ana/.
        counts = Counter(entry.name for entry in entries)
        return [entry._replace(name=entry.spec) if counts[entry.name] > 1 else entry for entry in entries]

    def _named_by(self, word: str, *, alone: bool) -> list[Entry]:
        folder, main = folder_of(word), main_file(word)
        if folder and main and not alone:
            # The folder may be one bot with its helpers, or a class in which somebody called a file bot.py.
            if not _has_other_bots(folder, main, self._out):
                return [Entry(word, word)]
            self._tell(
                _(
                    "{folder} holds other bots besides {file}, so it is taken for a class. "
                    "For one bot, name its file, or its command after exec:.",
                    folder=word,
                    file=main.name,
                )
            )
        if folder:
            return self._class_in(folder, word)
        if main and main.suffix.lower() in (".zip", ".ipynb"):
            self.classes.append(main)
            entry = _examined(word, word, HandIn(((main, main.name),)))
            if main.suffix.lower() == ".zip":
                unzipped = self._unzipped(main)
                unzipped = self._only_folder_in(unzipped) or unzipped
                if alone or not entry.has_bot or _has_other_bots(unzipped, main_file(str(unzipped)), self._out):
                    return self._class_in(unzipped, word)
            return [entry]
        return [Entry(word, word)]

    def _only_folder_in(self, folder: Path) -> Path | None:
        hand_ins = classroom_in(folder, self._out).hand_ins
        inner = hand_ins[0][1].parts[0][0] if len(hand_ins) == 1 else None
        return inner if inner and inner.is_dir() else None

    def _unzipped(self, archive: Path) -> Path:
        folder = Path(self._closing.enter_context(tempfile.TemporaryDirectory(prefix=".briscola-", dir=self._room)))
        Unpacker(archive.name, MOST_BYTES, MOST_FILES).unzip(archive, folder)
        return folder.absolute()

    def _class_in(self, folder: Path, word: str) -> list[Entry]:
        self.classes.append(folder)
        # Unzipping a platform's download often puts the class one folder further down.
        if (inner := self._only_folder_in(folder)) and any(map(upload_at, inner.iterdir())):
            folder, word = inner, str(Path(word, inner.name))
        hand_ins, shared = classroom_in(folder, self._out)
        entries = [_examined(name, _spec(word, hand_in), hand_in) for name, hand_in in hand_ins]
        if not entries:
            raise Refusal(
                "{folder} holds no bots. Each is NAME.py, NAME.js, a notebook, a zip, or a folder with a bot in it.",
                Code.NOT_FOUND,
                folder=word,
            )
        if unmarked := [path.name for path in shared if not path.name.startswith("_")]:
            self._tell(_("These are no entries, and every entry may read them: {files}", files=", ".join(unmarked)))
        return entries


def broken_among(entries: Sequence[Entry], *, tolerant: bool) -> dict[int, Refusal]:
    """The entries that could never start, with the cause.

    Unless `tolerant`, a named one is refused instead. So is a word that names nothing, since that is a slip in typing.
    """
    broken = {place: entry.cause for place, entry in enumerate(entries) if entry.cause}
    for place, entry in enumerate(entries):
        try:
            if not entry.hand_in:
                check(entry.spec)
        except Refusal as cause:
            if not (tolerant and (is_exec(entry.spec) or main_file(entry.spec))):
                raise
            broken[place] = cause.with_traceback(None)
    return broken


def _examined(name: str, spec: str, hand_in: HandIn) -> Entry:
    entry = Entry(name, spec, hand_in, has_bot=False)
    try:
        with hand_in.unpacked() as unpacked:
            version = versions.of_hand_in(unpacked, hand_in.shared)
            entry = entry._replace(version=version, is_python=unpacked.is_python, has_bot=True)
            unpacked.command()
    except Refusal as cause:
        return entry._replace(cause=cause.with_traceback(None))
    except OSError as error:
        return entry._replace(cause=unreadable(Path(spec), error))
    return entry


def _spec(word: str, hand_in: HandIn) -> str:
    """A path that cannot be mistaken for a built-in bot, a command, or somebody's home."""
    spec = str(Path(word, hand_in.parts[0][0].name))
    is_ambiguous = built_in_name(spec) or is_exec(spec) or spec.startswith("~") != word.startswith("~")
    return f"./{spec}" if is_ambiguous else spec


def _has_other_bots(folder: Path, main: Path | None, out: Path | None) -> bool:
    """Whether the folder is a class. One bot may be spread over two files, if one names the other."""
    hand_ins = classroom_in(folder, out).hand_ins
    bots = {hand_in.parts[0][0] for name, hand_in in hand_ins if _examined(name, name, hand_in).has_bot}
    bots |= {main} if main else set()
    beside = [path for path in folder.iterdir() if not is_litter(path)]
    is_one_bot = any(bots - {one} <= set(used_by(text_of(one), beside)) for one in bots if one.is_file())
    return len(bots) > 2 or (len(bots) == 2 and not is_one_bot)
