"""`briscola ask`: put one position to a bot."""

from __future__ import annotations

import json
import sys
from contextlib import closing
from dataclasses import dataclass

from briscola_client.cli.flags.parser import Commands, Options, command, runs
from briscola_client.text.language import _, printable


@dataclass(frozen=True, kw_only=True)
class AskOptions(Options):
    bot: str
    position: tuple[str, ...]


def add_parser(commands: Commands) -> None:
    example = "briscola ask expert cards=Ac,7o,2b trump=Ko played=4c"
    parser = command(commands, "ask", _("Ask a bot what it would play."), example)
    add = parser.add_argument
    add("bot", metavar="BOT", help=_("easy, medium, hard, random, FILE.py, FILE.js, a folder or exec:COMMAND"))
    add("position", nargs="+", metavar="POSITION", help=_("your cards, the face-up card, and the cards played so far"))
    runs(parser, AskOptions, run)


def run(options: AskOptions) -> int:
    from briscola.v1.events_pb2 import Event, Seated
    from briscola.v1.game_pb2 import Settings
    from briscola_client.bots import check, read_position
    from briscola_client.bots.program import open_bot
    from briscola_client.streams.jsonform import as_dict

    view = read_position(" ".join(options.position))
    check(options.bot)
    settings = Settings(seats=view.seats, couples=view.couples, rounds=1, rules=view.rules, signals=view.signals)
    seated = Seated(seat=view.seat, names=[f"Seat {seat + 1}" for seat in range(view.seats)], settings=settings)
    with closing(open_bot(options.bot, clock_waits=True)) as bot:
        bot.tell(Event(seated=seated))
        answer = bot.ask(view)
    for remark in answer.remarks:
        print(printable(remark), file=sys.stderr)
    if answer.fault:
        raise answer.fault
    print(
        json.dumps({"move": answer.move, "signals": answer.signals, "turn": as_dict(view)})
        if options.json
        else answer.move
    )
    return 0
