"""The real transit relay, as a process of the test's own."""

import re
import subprocess
import sys
import threading


class TransitRelay:
    """It listens on loopback, or on a `machine` of a Lan. After `stop`, `start` gives it the same port again."""

    def __init__(self, machine=None):
        self._popen = machine.popen if machine else subprocess.Popen
        self.host, self.port = machine.ip if machine else "127.0.0.1", 0

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()

    @property
    def address(self):
        return f"{self.host}:{self.port}"

    def start(self):
        command = [sys.executable, "-m", "twisted", "transitrelay", f"--port=tcp:{self.port}:interface={self.host}"]
        self.process = self._popen(command, stdout=subprocess.PIPE, text=True)
        log = self.process.stdout
        self.port = next(int(found[1]) for line in log if (found := re.search(r"starting on (\d+)", line)))
        self._reading = threading.Thread(target=log.read, daemon=True)  # A full pipe would stop it.
        self._reading.start()

    def stop(self):
        self.process.kill()
        self.process.wait()
        self._reading.join()
        self.process.stdout.close()
