"""From the word that names a bot to the command that runs it."""

import os
import shlex
import shutil
import sys
from pathlib import Path

from briscola_node.refusal import Refusal

BUILT_IN = ("random", "greedy", "expert")
EXEC = "exec:"


def command_for(spec: str, folder: Path = Path()) -> list[str]:
    """The command behind `FILE.py` or `exec:COMMAND`, to be run in `folder`."""
    if spec.startswith(EXEC):
        return _program(spec.removeprefix(EXEC), folder)
    if not spec.endswith(".py"):
        raise Refusal('A bot is random, greedy, expert, FILE.py or exec:COMMAND, not "{bot}".', bot=spec)
    path = (folder / _path(spec)).absolute()
    try:
        compile(path.read_bytes(), spec, "exec", dont_inherit=True)
    except OSError as error:
        raise Refusal("Cannot read the bot {bot}: {cause}.", bot=spec, cause=error.strerror) from None
    except (SyntaxError, ValueError) as error:
        raise Refusal("The bot {bot} is not valid Python: {cause}.", bot=spec, cause=error) from None
    # -P keeps the author's files, a random.py say, from standing in for the runner's own imports.
    return [sys.executable, "-P", "-m", "briscola_client.bots.script", str(path)]


def _path(typed: str) -> Path:
    return Path(os.path.expanduser(typed))  # noqa: PTH111 - Path.expanduser raises on an unknown ~name.


def _program(command: str, folder: Path) -> list[str]:
    try:
        # On Windows a backslash is part of a path, not an escape.
        words = shlex.split(command.replace("\\", "\\\\") if sys.platform == "win32" else command)
    except ValueError:
        raise Refusal("The command of the bot has an unclosed quotation: {command}", command=command) from None
    if not words:
        raise Refusal('Give a command after exec:, as in "exec:node bot.js".')
    is_path = Path(words[0]).name != words[0]
    program = shutil.which((folder / _path(words[0])).absolute() if is_path else words[0])
    if program is None:
        raise Refusal('Cannot run the bot: "{program}" is not found, or is not executable.', program=words[0])
    return [str(program), *words[1:]]
