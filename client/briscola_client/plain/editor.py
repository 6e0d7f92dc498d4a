"""Editing a line on a POSIX terminal, which would not otherwise tell us that one is half typed.

prompt_toolkit reads the keys and holds the line, but its prompt is not used. That prompt hides the cursor, erases the
line and draws it again around every piece of news, and a screen reader speaks each redrawing. Its variant for dumb
terminals does not show Backspace. So the echo is ours: it only appends, or rubs out the end of the line.
"""

from __future__ import annotations

import asyncio
import contextlib
import signal
import sys
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.input import create_input
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys
from prompt_toolkit.utils import get_cwidth

from briscola_client.streams.stdin import MAX_LINE

_REPEAT_AFTER_S = 0.05


class Editor:
    """Turns keys into lines, and keeps a half-typed one whole. Arrows and function keys mean nothing to it."""

    def __init__(self, emit: Callable[[str], None]) -> None:
        self._emit = emit
        self._keyboard = create_input()
        self._keys: deque[KeyPress] = deque()
        self._line = Buffer()
        # Whether the half line is the last thing on the screen.
        self._showing = False

    @property
    def half_typed(self) -> bool:
        return bool(self._line.text)

    def interrupt(self, news: str) -> None:
        """Print whole lines, and below them whatever is half typed."""
        self._emit("\n" * self._showing + news)
        self._showing = False
        if self._line.text:
            # Later, so that a burst of news repeats the half line once.
            asyncio.get_running_loop().call_later(_REPEAT_AFTER_S, self._show_line)

    async def lines(self, on_key: Callable[[], None]) -> AsyncIterator[str]:
        while (key := await self._next_key()) is not None:
            on_key()
            self._show_line()
            if key in (Keys.Enter, Keys.ControlJ):
                line, self._showing = self._line.text, False
                self._line.reset()
                self._emit("\n")
                yield line
            elif key == Keys.ControlD and not self._line.text:
                return
            else:
                self._edit(key)

    async def _next_key(self) -> Keys | str | None:
        """None once the terminal is closed."""
        while not (self._keys or self._keyboard.closed):
            pressed = asyncio.Event()
            with self._keyboard.attach(pressed.set):
                await pressed.wait()
            self._keys += self._keyboard.read_keys()
        return self._keys.popleft().key if self._keys else None

    def _edit(self, key: Keys | str) -> None:
        line = self._line
        if key == Keys.Backspace:
            self._rub_out(1)
        elif key == Keys.ControlU:
            self._rub_out(len(line.text))
        elif key == Keys.ControlW:
            self._rub_out(-(line.document.find_start_of_previous_word(WORD=True) or -len(line.text)))
        elif not isinstance(key, Keys) and key.isprintable() and len(line.text) < MAX_LINE:
            line.insert_text(key, fire_event=False)
            self._emit(key)
        self._showing = bool(line.text)

    def _rub_out(self, characters: int) -> None:
        self._emit("\b \b" * get_cwidth(self._line.delete_before_cursor(characters)))

    def _show_line(self) -> None:
        if self._line.text and not self._showing:
            self._showing = True
            self._emit(self._line.text)


@contextlib.contextmanager
def key_by_key() -> Iterator[None]:
    """Have the terminal hand over each key. Unlike prompt_toolkit's raw mode, Ctrl-C, Ctrl-Z and Ctrl-S still work."""
    if sys.platform == "win32":
        raise NotImplementedError("A Windows console edits each line itself.")
    import termios
    import tty

    def set_mode() -> None:
        with contextlib.suppress(termios.error):  # The window has been closed.
            tty.setcbreak(sys.stdin, termios.TCSANOW)

    before, loop = termios.tcgetattr(sys.stdin), asyncio.get_running_loop()
    loop.add_signal_handler(signal.SIGCONT, set_mode)  # The shell resets the mode after Ctrl-Z.
    set_mode()
    try:
        yield
    finally:
        loop.remove_signal_handler(signal.SIGCONT)
        with contextlib.suppress(termios.error):
            termios.tcsetattr(sys.stdin, termios.TCSANOW, before)
