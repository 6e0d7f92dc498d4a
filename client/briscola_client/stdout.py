"""Output that any terminal can show: where there is no "ñ", an "n" and never an error."""

import codecs
import io
import os
import sys
import unicodedata

_STAND_INS = str.maketrans(
    {"¿": "", "¡": "", "‘": "'", "’": "'", "–": "-", "—": "-", "·": "-", "×": "x"} | dict.fromkeys("«»“”", '"')
)


def respell_where_needed() -> None:
    """Make standard output and standard error respell whatever their encoding lacks."""
    codecs.register_error("briscola.respell", _respell)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=_encoding(stream), errors="briscola.respell")


def unaccented(text: str) -> str:
    return "".join(part for part in unicodedata.normalize("NFKD", text) if not unicodedata.combining(part))


def _encoding(stream: io.TextIOWrapper) -> str:
    # Python writes UTF-8 under LC_ALL=C, which is just how the user of an ASCII terminal says that it is one.
    if stream.isatty() and os.environ.get("LC_ALL") in ("C", "POSIX") and "PYTHONIOENCODING" not in os.environ:
        return "ascii"
    return stream.encoding


def _respell(error: UnicodeError) -> tuple[bytes, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    lacking = error.object[error.start : error.end]
    return unaccented(lacking.translate(_STAND_INS)).encode("ascii", "replace"), error.end
