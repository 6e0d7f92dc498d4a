"""A Jupyter notebook as the Python file that its code cells make."""

import re
import warnings
from pathlib import Path

from briscola_node.files import read_whole, unreadable
from briscola_node.refusal import Code, Refusal

LONGEST_NOTEBOOK = 64 << 20  # Its plots are in it too.
# %matplotlib or !pip, which only Jupyter understands.
_MAGIC_LINE = re.compile(r"^([ \t]*)(?:\w+ *= *)?[%!].*$", re.MULTILINE)
_WRITES_FILE = re.compile(r"%%(?:writefile|file) +(\w[\w-]*\.\w+)\s*")
_RUNS_PYTHON = ("%%time", "%%capture")


def convert(notebook: Path) -> None:
    """Put NAME.py in the place of NAME.ipynb, and the files that its cells write beside it.

    A file that the student handed in under one of those names stays as it is.
    """
    code, files = [], {}
    for cell in _code_cells(notebook):
        first, _, rest = cell.lstrip().partition("\n")
        if written := _WRITES_FILE.fullmatch(first):
            files[written[1]] = rest
        elif first.strip() in _RUNS_PYTHON:
            code.append(_without_magic(rest))
        elif not first.startswith("%%"):
            code.append(_without_magic(cell))
    notebook.unlink()
    for name, text in ({f"{notebook.stem}.py": "\n".join(code)} | files).items():
        if not (path := notebook.with_name(name)).exists():
            path.write_bytes(f"{text}\n".encode(errors="replace"))


def _code_cells(notebook: Path) -> list[str]:
    import nbformat  # Late, because it is slow to load.

    try:
        text = read_whole(notebook, LONGEST_NOTEBOOK).decode("utf-8-sig")
        with warnings.catch_warnings(action="ignore"):
            cells = nbformat.reads(text, as_version=4).cells
        return [str(cell.source) for cell in cells if cell.cell_type == "code"]
    except OSError as error:
        raise unreadable(Path(notebook.name), error) from None
    except Exception:  # nbformat raises many kinds, depending on what is wrong with the JSON.
        raise Refusal("{file} is damaged, or is not a notebook.", Code.BAD_BOT, file=notebook.name) from None


def _without_magic(cell: str) -> str:
    """A cell that is Python already is left alone, since a line of a sum or of a string may start with % too."""
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(cell, "cell", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return _MAGIC_LINE.sub(r"\1pass", cell)
    return cell
