"""A bot's standard input and output. Sending never blocks, and reading blocks only for as long as the caller says."""

import io
import os
import select
import sys
import threading
from contextlib import suppress
from queue import Empty, SimpleQueue

LONGEST_LINE = 1 << 14  # A longer one is read in pieces.
UNREAD_LINES = 256

if sys.platform != "win32":

    class Pipes:
        """The caller's own thread reads and writes, since handing a line to another costs more than a simple move."""

        def __init__(self, to_bot: io.RawIOBase, from_bot: io.RawIOBase) -> None:
            self._to_bot, self._from_bot = to_bot, from_bot
            self._writing, self._reading = to_bot.fileno(), from_bot.fileno()
            os.set_blocking(self._writing, False)
            os.set_blocking(self._reading, False)
            self._unsent, self._unread = bytearray(), b""
            self._answering = select.poll()
            self._answering.register(self._reading, select.POLLIN)
            self._lock = threading.Lock()  # Another thread may close the pipes at any moment.

        def send(self, lines: bytes) -> None:
            """What does not fit the pipe now is sent while `line` waits."""
            with self._lock:
                self._unsent += lines
                try:
                    del self._unsent[: self._to_bot.write(self._unsent) or 0]
                except (OSError, ValueError):  # The bot has closed its end, or we have closed ours.
                    self._unsent.clear()

        def line(self, wait_s: float) -> bytes | None:
            """The next line, or an empty one once there will be no more. None, perhaps early, if none is whole yet."""
            if b"\n" not in self._unread and len(self._unread) < LONGEST_LINE:
                if wait_s > 0:
                    self._wait(wait_s)
                with self._lock:
                    more = b"" if self._from_bot.closed else self._from_bot.read(LONGEST_LINE)
                if more and not self._unread and more.find(b"\n") == len(more) - 1:
                    return more  # One whole line, as nearly every answer is.
                self._unread += more or b""
                if more != b"" and b"\n" not in self._unread and len(self._unread) < LONGEST_LINE:
                    return None
            end = self._unread.find(b"\n", 0, LONGEST_LINE) + 1 or LONGEST_LINE
            line, self._unread = self._unread[:end], self._unread[end:]
            return line

        def end_input(self) -> None:
            with self._lock:
                self._to_bot.close()

        def close(self) -> None:
            with self._lock:
                self._from_bot.close()

        def _wait(self, wait_s: float) -> None:
            if not self._unsent:
                self._answering.poll(1000 * wait_s)
                return
            either = select.poll()
            either.register(self._reading, select.POLLIN)
            either.register(self._writing, select.POLLOUT)
            either.poll(1000 * wait_s)
            self.send(b"")

else:

    class Pipes:
        """The same for Windows, which cannot poll a pipe. There, a thread tends each one."""

        def __init__(self, to_bot: io.RawIOBase, from_bot: io.RawIOBase) -> None:
            self._unsent: SimpleQueue[bytes] = SimpleQueue()
            self._unread: SimpleQueue[bytes] = SimpleQueue()
            self._room = threading.Semaphore(UNREAD_LINES)
            self._closed = False
            threading.Thread(target=self._write, args=(io.BufferedWriter(to_bot),), daemon=True).start()
            threading.Thread(target=self._read, args=(io.BufferedReader(from_bot),), daemon=True).start()

        def send(self, lines: bytes) -> None:
            self._unsent.put(lines)

        def line(self, wait_s: float) -> bytes | None:
            try:
                line = self._unread.get(timeout=wait_s)
            except Empty:
                return None
            if line:
                self._room.release()
            else:
                self._unread.put(line)  # The next caller must see the end too.
            return line

        def end_input(self) -> None:
            self._unsent.put(b"")

        def close(self) -> None:
            self._closed = True
            self._unread.put(b"")
            self._room.release()

        def _write(self, pipe: io.BufferedWriter) -> None:
            with suppress(OSError), pipe:
                while lines := self._unsent.get():
                    pipe.write(lines)
                    pipe.flush()

        def _read(self, pipe: io.BufferedReader) -> None:
            with pipe:
                while self._room.acquire() and not self._closed and (line := pipe.readline(LONGEST_LINE)):
                    self._unread.put(line)
            self._unread.put(b"")
