"""Sorts what a class's folder holds into hand-ins, and files that all of them share."""

import os
import sys
from collections import Counter, defaultdict
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from briscola_client.arena import folder as results
from briscola_client.arena.hand_ins.hand_in import HandIn
from briscola_client.arena.hand_ins.platforms import composed, upload_at
from briscola_client.arena.hand_ins.sources import CODE, Likeness, imports, likeness, text_of
from briscola_client.arena.hand_ins.unpacking import is_litter
from briscola_client.bots.spec import JAVASCRIPT, LONGEST_SOURCE, PYTHON
from briscola_node.files import unreadable
from briscola_node.refusal import Refusal

# A loose file of one of these kinds is somebody's work, and gets a row even if it cannot play. Any other is data.
_WORK = (
    *CODE,
    *(".ipynb", ".py.txt", ".js.txt", ".pyc", ".pyw", ".c", ".cpp", ".cs", ".go", ".rs", ".kt", ".exe"),
    *(".zip", ".rar", ".7z", ".tar", ".tgz", ".tar.gz", ".tar.xz", ".tar.bz2"),
    *(".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".html", ".url", ".lnk"),
)
_NODE_MODULES = "node_modules"


class Classroom(NamedTuple):
    hand_ins: list[tuple[str, HandIn]]  # Each with its student's name.
    shared: tuple[Path, ...]


def classroom_in(folder: Path, out: Path | None = None) -> Classroom:
    work: dict[tuple[str, str], list[tuple[Path, str]]] = defaultdict(list)
    shared, numbers = [], {}
    for path in _contents(folder, out):
        if path.name.startswith("_") or path.name == _NODE_MODULES:
            shared.append(path)
        elif upload := upload_at(path):
            key = upload.student, upload.number
            work[key].append((path, upload.file))
            numbers[key] = upload.number
        elif path.is_dir():
            work[composed(path.name), path.name].append((path, path.name))
        elif suffix := max((one for one in _WORK if path.name.lower().endswith(one)), key=len, default=""):
            work[composed(path.name[: -len(suffix)]), path.name].append((path, path.name))
        elif _is_misnamed_bot(path):
            work[composed(path.stem), path.name].append((path, f"{path.stem}.py"))
        else:
            shared.append(path)
    shared = [path for path in shared if not _would_meddle(path)]
    helpers = _helpers([HandIn(tuple(parts)) for parts in work.values()], shared)
    everybodys = tuple(sorted([*shared, *helpers]))
    work = {key: parts for key, parts in work.items() if parts[0][0] not in helpers}
    namesakes = Counter(name for name, _ in work)
    hand_ins = []
    for key, parts in work.items():
        name = f"{key[0]} ({numbers[key]})" if namesakes[key[0]] > 1 and numbers.get(key) else key[0]
        hand_ins.append((name, HandIn(tuple(parts), everybodys)))
    return Classroom(hand_ins, everybodys)


def _contents(folder: Path, out: Path | None) -> list[Path]:
    """The folder's files, without those that no entry may see: the results, and links to them or to a classmate."""
    try:
        paths = sorted(folder.iterdir(), key=lambda path: path.name)
    except OSError as error:
        raise unreadable(folder, error) from None
    here, saved = folder.resolve(), out and out.resolve()
    own_files = results.NAMES if saved == here or results.holds_contest(folder) else ()

    def counts(path: Path) -> bool:
        real = Path(os.path.realpath(path))
        if path.is_symlink() and (real.is_relative_to(here) or (saved and real.is_relative_to(saved))):
            return False
        is_plain = os.path.isfile(path) or os.path.isdir(path)  # noqa: PTH112, PTH113 - These never raise.
        return is_plain and real != saved and path.name not in own_files and not is_litter(path)

    return [path for path in paths if not path.name.startswith(".") and counts(path)]


def _is_misnamed_bot(path: Path) -> bool:
    """Whether a file like ana.txt holds a bot. Taken for data, it would get no row and the class could read it."""
    with suppress(OSError):
        return path.suffix.lower() in ("", ".txt") and b"\ndef choose(" in b"\n" + text_of(path)
    return False


def _helpers(hand_ins: list[HandIn], shared: list[Path]) -> list[Path]:
    """The loose modules that are no bots, and that some other code imports."""
    loose = [hand_in.parts[0][0] for hand_in in hand_ins if hand_in.parts[0][0].name == hand_in.parts[0][1]]
    modules = [path for path in loose if _may_be_helper(path)]
    if not modules:
        return []
    texts = [text_of(path) for path in shared if path.suffix in CODE and path.is_file()]
    for hand_in in hand_ins:
        with suppress(Refusal), hand_in.unpacked() as unpacked:
            texts.append(unpacked.code())
    helpers: list[Path] = []
    while found := [path for path in modules if path not in helpers and any(imports(text, path) for text in texts)]:
        helpers += found
        texts = [text_of(path) for path in found]
    return helpers


def _may_be_helper(path: Path) -> bool:
    if path.suffix.lower() not in (*PYTHON, *JAVASCRIPT) or not path.is_file():
        return False
    with suppress(OSError):
        is_no_bot = path.stat().st_size > LONGEST_SOURCE or likeness(path) is Likeness.NONE
        return is_no_bot and not _is_installed(path.stem)
    return False


def _would_meddle(path: Path) -> bool:
    """Whether, beside an entry that never asked for it, the file would change how that entry loads."""
    if path.name == "package.json":
        return not path.with_name(_NODE_MODULES).is_dir()  # With that, it is the teacher's own.
    is_module = path.is_dir() or path.suffix.lower() in (*PYTHON, ".pyc", ".so", ".pyd")
    return is_module and _is_installed(path.name.partition(".")[0])


def _is_installed(name: str) -> bool:
    """Whether Python has such a module. `import statistics` must find that, and not a classmate's statistics.py."""
    if name in sys.stdlib_module_names or name in sys.modules:
        return True
    spec = find_spec(name) if name.isidentifier() else None
    # Under `python -m`, the working folder is searched too, and that may be the class's.
    return bool(spec and spec.origin and Path.cwd() not in Path(spec.origin).parents[:2])
