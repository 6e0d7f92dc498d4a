"""A process on a pseudo-terminal, with all that it has written."""

import asyncio
import os
import subprocess

from tests.seats import until


class Terminal:
    def __init__(self, command, **variables):
        self.keyboard, self.tty = os.openpty()
        self.screen = b""
        ends = dict.fromkeys(("stdin", "stdout", "stderr"), self.tty)
        environment = os.environ | {"COLUMNS": "200"} | variables
        self.process = subprocess.Popen(command, env=environment, **ends)
        asyncio.get_running_loop().add_reader(self.keyboard, self._read)

    def _read(self):
        self.screen += os.read(self.keyboard, 65536).replace(b"\r\n", b"\n")

    def type(self, keys):
        os.write(self.keyboard, keys.encode())

    async def shows(self, text):
        await until(lambda: text.encode() in self.screen or self.process.poll() is not None)
        assert text.encode() in self.screen

    async def exit(self):
        await until(lambda: self.process.poll() is not None)
        return self.process.returncode

    def close(self):
        self.process.kill()
        self.process.wait()
        asyncio.get_running_loop().remove_reader(self.keyboard)
        os.close(self.keyboard)
        os.close(self.tty)
