"""Lines out and lines in, with one care: knowing when a line is half typed, so that nothing is printed over it."""

from __future__ import annotations

import asyncio
import contextlib
import re
import shutil
import signal
import struct
import sys
import textwrap
import time
import unicodedata
from collections.abc import AsyncIterator, Iterator
from typing import Any

from briscola_client import stdin
from briscola_client.stdout import respell_where_needed

# A stray key must not hide the game for ever: after this long a pause, play is shown and the half line repeated.
PATIENCE_S = 5.0
_POLL_S = 0.05
_WHOLE_ESCAPE = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|O.|[^\[O])|.{16}", re.DOTALL)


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
            self._column, self._typed_at = column, time.monotonic()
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

    def _emit(self, text: str) -> None:
        print(text, end="", flush=True)


class Editor(Console):
    """A POSIX terminal does not tell what is half typed, so its few editing keys are handled here."""

    def __init__(self) -> None:
        super().__init__()
        self._line = ""
        # Whether the half line is the last thing on the screen.
        self._showing = False

    def half_typed(self) -> bool:
        return bool(self._line)

    def write(self, *lines: str) -> None:
        if not lines:
            return
        self._emit("\n" * self._showing + "".join(f"{_wrapped(line)}\n" for line in lines))
        self._showing = False
        if self._line:
            # Later, so that a burst of news repeats the half line once.
            asyncio.get_running_loop().call_later(_POLL_S, self._show_line)

    async def lines(self) -> AsyncIterator[str]:
        escape = ""
        async for key in stdin.characters():
            self._typed_at = time.monotonic()
            self._show_line()
            if key in "\r\n":
                line, self._line, self._showing, escape = self._line, "", False, ""
                self._emit("\n")
                yield line
            elif escape or key == "\x1b":  # Arrows and function keys mean nothing here.
                escape = "" if _WHOLE_ESCAPE.fullmatch(escape + key) else escape + key
            elif key == "\x04" and not self._line:
                return
            else:
                self._edit(key)

    def _edit(self, key: str) -> None:
        if key in "\x7f\b":
            self._keep(self._line[:-1])
        elif key == "\x15":  # Ctrl-U
            self._keep("")
        elif key == "\x17":  # Ctrl-W
            self._keep(self._line[: self._line.rstrip().rfind(" ") + 1])
        elif key.isprintable() and len(self._line) < stdin.MAX_LINE:
            self._line += key
            self._emit(key)
        self._showing = bool(self._line)

    def _keep(self, start: str) -> None:
        self._emit("\b \b" * sum(map(_width, self._line[len(start) :])))
        self._line = start

    def _show_line(self) -> None:
        if self._line and not self._showing:
            self._showing = True
            self._emit(self._line)


@contextlib.contextmanager
def open_console() -> Iterator[Console]:
    respell_where_needed()
    if sys.platform != "win32" and _has_keyboard() and sys.stdout.isatty():
        import termios

        before = termios.tcgetattr(sys.stdin)
        # A terminal without echo, such as an editor's shell window, edits each line itself.
        if before[3] & termios.ECHO:
            by_key = termios.tcgetattr(sys.stdin)
            by_key[3] &= ~(termios.ECHO | termios.ICANON)
            by_key[6][termios.VMIN], by_key[6][termios.VTIME] = 1, 0

            def set_mode(mode: list[Any]) -> None:
                with contextlib.suppress(termios.error):  # The window has been closed.
                    termios.tcsetattr(sys.stdin, termios.TCSANOW, mode)

            loop = asyncio.get_running_loop()
            loop.add_signal_handler(signal.SIGCONT, set_mode, by_key)  # The shell resets the mode after Ctrl-Z.
            set_mode(by_key)
            try:
                yield Editor()
            finally:
                loop.remove_signal_handler(signal.SIGCONT)
                set_mode(before)
            return
    yield Console()


def _wrapped(line: str) -> str:
    """Broken between words for a terminal. The indent keeps a long chat line from passing for the table's own."""
    if not sys.stdout.isatty():
        return line
    width = max(20, shutil.get_terminal_size().columns - 1)
    return textwrap.fill(line, width, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False)


def _width(character: str) -> int:
    if unicodedata.combining(character):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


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
