"""Lines out and lines in, with one care: knowing when a line is half typed, so that nothing is printed over it."""

from __future__ import annotations

import asyncio
import contextlib
import shutil
import struct
import sys
import textwrap
import time
from collections.abc import AsyncIterator, Iterator

from briscola_client.streams import stdin
from briscola_client.streams.stdout import respell_where_needed

# Output waits while a line is half typed. A stray key must not hide the game for ever, so it waits no longer than this.
PATIENCE_S = 5.0
_POLL_S = 0.05


class Console:
    """Input arrives in whole lines: from a pipe, or from a terminal that does its own editing."""

    def __init__(self) -> None:
        self.interactive = _has_keyboard()
        self._typed_at = 0.0
        self._column = 0

    def lines(self) -> AsyncIterator[str]:
        return stdin.lines()

    def half_typed(self) -> bool:
        # Only whole lines are written, so a cursor that is off the margin follows the user's typing.
        column = _windows_cursor_column() if self.interactive else 0
        if column != self._column:
            self._column = column
            self._note_typing()
        return column > 0

    async def lull(self) -> None:
        """Return when nothing is half typed, or the typist has paused for long."""
        while self.half_typed() and time.monotonic() < self._typed_at + PATIENCE_S:
            await asyncio.sleep(_POLL_S)

    async def line_done(self) -> None:
        while self.half_typed():
            await asyncio.sleep(_POLL_S)

    def write(self, *lines: str) -> None:
        if lines:
            self._emit("\n" * self.half_typed() + "".join(f"{_wrapped(line)}\n" for line in lines))

    def _note_typing(self) -> None:
        self._typed_at = time.monotonic()

    def _emit(self, text: str) -> None:
        print(text, end="", flush=True)


class EditingConsole(Console):
    """A POSIX terminal does not tell what is half typed, so there the line is edited in this process."""

    def __init__(self) -> None:
        from briscola_client.plain.editor import Editor  # Slow to import, and a pipe has no need of it.

        super().__init__()
        self._editor = Editor(self._emit)

    def lines(self) -> AsyncIterator[str]:
        return self._editor.lines(self._note_typing)

    def half_typed(self) -> bool:
        return self._editor.half_typed

    def write(self, *lines: str) -> None:
        if lines:
            self._editor.interrupt("".join(f"{_wrapped(line)}\n" for line in lines))


@contextlib.contextmanager
def open_console() -> Iterator[Console]:
    respell_where_needed()
    if needs_editor():
        from briscola_client.plain.editor import key_by_key

        with key_by_key():
            yield EditingConsole()
    else:
        yield Console()


def needs_editor() -> bool:
    if sys.platform == "win32" or not (_has_keyboard() and sys.stdout.isatty()):
        return False
    import termios

    # A terminal without echo, such as an editor's shell window, edits each line itself.
    return bool(termios.tcgetattr(sys.stdin)[3] & termios.ECHO)


def _wrapped(line: str) -> str:
    """Broken between words for a terminal. The indent keeps a long chat line from passing for the table's own."""
    if not sys.stdout.isatty():
        return line
    width = max(20, shutil.get_terminal_size().columns - 1)
    return textwrap.fill(line, width, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False)


def _has_keyboard() -> bool:
    if sys.stdin is None or not sys.stdin.isatty() or stdin.in_background():
        return False
    if sys.platform == "win32":  # There, NUL passes for a terminal too.
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdin.fileno()))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return True


def _windows_cursor_column() -> int:
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        screen = ctypes.create_string_buffer(22)  # CONSOLE_SCREEN_BUFFER_INFO: the size, then the cursor.
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdout.fileno()))
        if ctypes.windll.kernel32.GetConsoleScreenBufferInfo(handle, screen):
            return int(struct.unpack_from("4h", screen.raw)[2])
    return 0
