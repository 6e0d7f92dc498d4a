"""Output that any terminal can show: where there is no "ñ", an "n" and never an error."""

import codecs
import io
import os
import sys
import unicodedata
from pathlib import Path

_STAND_INS = str.maketrans(
    {"¿": "", "¡": "", "‘": "'", "’": "'", "–": "-", "—": "-", "·": "-", "×": "x"} | dict.fromkeys("«»“”", '"')
)


def respell_where_needed() -> None:
    """Make standard output and standard error respell whatever their encoding lacks."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # We were started with it closed.
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
    codecs.register_error("briscola.respell", _respell)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=_encoding(stream), errors="briscola.respell")


def unaccented(text: str) -> str:
    return "".join(part for part in unicodedata.normalize("NFKD", text) if not unicodedata.combining(part))


def _encoding(stream: io.TextIOWrapper) -> str:
    if "PYTHONIOENCODING" in os.environ:
        return stream.encoding
    if not stream.isatty():
        return "utf-8"  # We read pipes as UTF-8 too. On Windows, Python would choose the old code page.
    # The user of a terminal that shows only ASCII says so with LC_ALL=C, but Python writes UTF-8 even then.
    return "ascii" if os.environ.get("LC_ALL") in ("C", "POSIX") else stream.encoding


def _respell(error: UnicodeError) -> tuple[bytes, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    lacking = error.object[error.start : error.end]
    return unaccented(lacking.translate(_STAND_INS)).encode("ascii", "replace"), error.end
