"""`briscola starter`: a bot that works, and one page that tells a student how to go on from it."""

import json
import os
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from briscola_client.cli.flags.parser import Commands, Options, command, runs
from briscola_client.cli.flags.values import folder
from briscola_client.text.language import _, printable
from briscola_node.files import unwritable
from briscola_node.refusal import Code, Refusal

HANDOUT = "README.md"


@dataclass(frozen=True, kw_only=True)
class StarterOptions(Options):
    folder: Path
    js: bool


def add_parser(commands: Commands) -> None:
    parser = command(commands, "starter", _("Write a bot to start from, and a handout."), "briscola starter mybot")
    parser.add_argument("folder", type=folder, metavar="DIR", help=_("the folder to write them in"))
    parser.add_argument("--js", action="store_true", help=_("in JavaScript, instead of Python"))
    runs(parser, StarterOptions, run)


def run(options: StarterOptions) -> int:
    name = "bot.js" if options.js else "bot.py"
    bot, handout = options.folder / name, options.folder / HANDOUT
    if there := next(filter(os.path.lexists, (bot, handout)), None):
        raise Refusal(
            "{path} is there already, so nothing was written. Give another folder.", Code.FILE_ERROR, path=there
        )
    try:
        options.folder.mkdir(parents=True, exist_ok=True)
        bot.write_bytes(files("briscola_client.bots.starter").joinpath(name).read_bytes())
        handout.write_text(_handout(name), encoding="utf-8")
    except OSError as error:
        raise unwritable(options.folder, error) from None
    if options.json:
        print(json.dumps({"bot": str(bot), "handout": str(handout)}))
    else:
        print(printable(_("Your bot is {bot}. Read {handout} first.", bot=bot, handout=handout)))
    return 0


def _handout(bot: str) -> str:
    from briscola_client.arena.hand_ins.unpacking import MOST_BYTES
    from briscola_client.arena.sandbox.cell import MIB, Sandbox

    commands = {
        f"briscola play --against {bot}": _("play against it yourself"),
        f"briscola arena {bot} greedy": _("measure it over 1000 games"),
        f"briscola arena {bot} greedy --show 7": _("see game 7, with what it printed"),
        f"briscola ask {bot} cards=Ac,7o,2b trump=Ko played=3c": _("ask it about one position"),
    }
    fields = {
        "`legal`": _("the moves that you may make: usually your cards"),
        "`trump`": _("the face-up card, whose suit is trumps"),
        "`trick`, `seen`": _("the cards on the table, and those of earlier tricks, each with `.seat` and `.card`"),
        "`stock`": _("the number of cards left to draw"),
        "`seat`, `points`": _("your seat, counting from 0, and each seat's points"),
    }
    paragraphs = [
        f"# {_('Your Briscola bot')}",
        _(
            "`{bot}` already plays. Make it play better by changing its function `choose`, which returns one move.",
            bot=bot,
        ),
        f"## {_('The game')}",
        _(
            "A card is its rank and its suit (`o c e b`), such as `Ao`. From the strongest, the ranks are "
            "`A 3 K Q J 7 6 5 4 2`, and the first five are worth 11, 10, 4, 3 and 2 points. You may play any card. "
            "The highest trump takes the trick, or else the highest card of the suit that was led. "
            "Take more than 60 of the 120 points to win."
        ),
        f"## {_('What your bot sees')}",
        "\n".join(["| `view` | |", "| --- | --- |", *(f"| {field} | {holds} |" for field, holds in fields.items())]),
        f"## {_('Try it')}",
        "\n".join(["```sh", *(f"{line:53}  # {does}" for line, does in commands.items()), "```"]),
        _("First beat `easy`, then `greedy`, then `expert`. It helps to count the trumps that have been played."),
        f"## {_('Hand it in')}",
        _(
            "Hand in this folder, or a zip of it, of at most {size} MiB. Open your own files by relative paths. "
            "In the contest your bot has no network, {memory} MiB of memory and, unless you are told otherwise, "
            "5 seconds a move. It can write only in its own folder, and nothing that it writes is kept.",
            size=MOST_BYTES // MIB,
            memory=Sandbox().memory // MIB,
        ),
    ]
    return "\n\n".join(paragraphs) + "\n"
