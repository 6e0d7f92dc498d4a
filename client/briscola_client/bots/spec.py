"""From the word that names a bot to the command that runs it."""

import os
import shlex
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from briscola_node.files import TooLarge, read_whole, unreadable
from briscola_node.refusal import Code, Refusal

BUILT_IN = ("random", "greedy", "expert", "easy", "medium", "hard")
EXEC = "exec:"
PYTHON, JAVASCRIPT = (".py",), (".js", ".mjs", ".cjs")
# What makes a folder a bot, in the order in which they are looked for.
MAIN_FILES = ("command.txt", "command", "bot.py", "bot.js")
LONGEST_COMMAND = 4096
LONGEST_SOURCE = 16 << 20
# A line of standard error from our runner of Python files, which is not shown.
END_OF_REMARKS = b"\0\n"

_SAME_AS = {"medium": "greedy", "hard": "expert"}


class Command(NamedTuple):
    words: list[str]
    folder: Path  # Where it runs.


def built_in_name(spec: str) -> str | None:
    """`random`, `easy`, `greedy` or `expert`, if the word names one of them in any way."""
    name = spec.strip().lower()
    return _SAME_AS.get(name, name) if name in BUILT_IN else None


def path_of(spec: str, folder: Path = Path()) -> Path:
    typed = os.path.expanduser(spec)  # noqa: PTH111 - Path.expanduser raises on an unknown ~name.
    return (folder / typed).absolute()


def folder_of(spec: str, folder: Path = Path()) -> Path | None:
    """The folder that the word names, if it names one. A built-in bot's name never does."""
    if built_in_name(spec) or is_exec(spec) or not spec:
        return None
    path = path_of(spec, folder)
    return path if os.path.isdir(path) else None  # noqa: PTH112 - Path.is_dir raises on a name that is too long.


def main_file(spec: str, folder: Path = Path()) -> Path | None:
    """The file that the word names, or that makes its folder a bot. None if there is no such file."""
    if built_in_name(spec) or is_exec(spec) or not spec:
        return None
    path = path_of(spec, folder)
    try:
        if not path.is_dir():
            return path if path.exists() else None
        files = {file.name.lower(): file for file in sorted(path.iterdir()) if file.is_file()}
    except OSError:
        return None
    return next((files[name] for name in MAIN_FILES if name in files), None)


def is_python(spec: str, folder: Path = Path()) -> bool:
    """Whether the bot is a `choose` function, rather than a program that speaks JSON lines itself."""
    return not is_exec(spec) and (main_file(spec, folder) or Path(spec)).suffix.lower() in PYTHON


def command_for(spec: str, folder: Path = Path()) -> Command:
    """The command behind a file, a folder or `exec:COMMAND`. A relative path starts from `folder`."""
    if is_exec(spec):
        return _program(_split(spec[len(EXEC) :]), folder)
    named = path_of(spec, folder)
    file = main_file(spec, folder) or named
    try:
        if file.suffix.lower() in PYTHON:
            return Command(_python(file, spec), folder if file == named else named)
        if file.suffix.lower() in JAVASCRIPT:
            read_whole(file, LONGEST_SOURCE)
            return _program(["node", str(file)], file.parent)
        if file != named:
            return _program(_split(_command_in(file)), named)
    except TooLarge as error:
        raise unreadable(Path(spec), error) from None
    except OSError as error:
        raise Refusal("Cannot read the bot {bot}: {cause}.", Code.BAD_BOT, bot=spec, cause=error.strerror) from None
    raise _unknown(spec, folder)


def is_exec(spec: str) -> bool:
    return spec.lower().startswith(EXEC)


def _python(file: Path, spec: str) -> list[str]:
    try:
        compile(read_whole(file, LONGEST_SOURCE), file.name, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise Refusal("The bot {bot} is not valid Python: {cause}.", Code.BAD_BOT, bot=spec, cause=error) from None
    # -P keeps the author's files, a random.py say, from standing in for the runner's own imports.
    return [sys.executable, "-P", "-m", "briscola_client.bots.script", str(file)]


def _command_in(file: Path) -> str:
    text = read_whole(file, LONGEST_SOURCE).decode("utf-8-sig", errors="replace")
    lines = [line for line in map(str.strip, text.splitlines()) if line and not line.startswith("#")]
    if len(lines) != 1 or len(text) > LONGEST_COMMAND or "\0" in text:
        raise Refusal('{file} must be UTF-8 text with one command, such as "java Bot".', Code.BAD_BOT, file=file.name)
    return lines[0].removeprefix(EXEC)


def _split(command: str) -> list[str]:
    try:
        # On Windows a backslash is part of a path, not an escape.
        words = shlex.split(command.replace("\\", "\\\\") if sys.platform == "win32" else command)
    except ValueError:
        raise Refusal(
            "The command of the bot has an unclosed quotation: {command}", Code.BAD_BOT, command=command
        ) from None
    if not words:
        raise Refusal('Give a command after exec:, as in "exec:node bot.js".', Code.BAD_BOT)
    return words


def _program(words: list[str], folder: Path) -> Command:
    is_path = Path(words[0]).name != words[0]
    program = shutil.which(str(path_of(words[0], folder)) if is_path else words[0])
    if program is None:
        raise Refusal(
            'Cannot run the bot: "{program}" is not found, or is not executable.', Code.BAD_BOT, program=words[0]
        )
    return Command([program, *words[1:]], folder)


def _unknown(spec: str, folder: Path) -> Refusal:
    """Why the word names no bot, with what was probably meant."""
    if spec and main_file(f"{spec}.py", folder):
        meant = f"{spec}.py"
    elif file := main_file(spec, folder):
        meant = f"exec:./{spec}" if file.name == spec else EXEC + spec
        if not os.access(file, os.X_OK):
            meant = f"exec:PROGRAM {spec}"
    elif folder_of(spec, folder):
        return Refusal("The folder {bot} holds no bot.py, bot.js or command.txt.", Code.BAD_BOT, bot=spec)
    elif " " in spec and shutil.which(spec.split(" ")[0]):
        meant = EXEC + spec
    else:
        return Refusal(
            'A bot is easy, medium, hard, random, a folder, FILE.js, FILE.py or exec:COMMAND, not "{bot}".',
            Code.BAD_BOT,
            bot=spec[:200],
        )
    return Refusal('To run {bot} as a bot, write "{meant}".', Code.BAD_BOT, bot=spec, meant=meant)
