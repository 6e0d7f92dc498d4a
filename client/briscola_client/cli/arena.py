"""`briscola arena`: measure bots against each other."""

from __future__ import annotations

import argparse
import json
import math
import signal
from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING

from briscola_client.cli.flags import command
from briscola_client.language import _

if TYPE_CHECKING:
    from briscola_client.arena.plan import Plan

MOST_GAMES = 1_000_000
LONGEST_TURN_S = 3600


def add_parsers(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = command(commands, "arena", _("Measure bots against each other."), "briscola arena mybot.py greedy")
    add = parser.add_argument
    add("bots", nargs="+", metavar="BOT", help=_("random, greedy, expert, FILE.py or exec:COMMAND"))
    add("--games", type=_count(MOST_GAMES), default=1000, metavar="N", help=_("games at each table (1000)"))
    add("--seed", type=int, default=0, metavar="N", help=_("fixes the deals (0)"))
    add("--rules", choices=("spanish", "italian"), default="spanish", help=_("the rule set (spanish)"))
    add("--seats", type=int, choices=(2, 3, 4), help=_("seats at a table; the last bot fills any that are left"))
    add("--couples", action="store_true", help=_("four seats in two couples; a bot may be its own partner"))
    add("--round-robin", action="store_true", help=_("every bot meets every other (always, with five or more)"))
    add("--turn-time", type=_seconds, default=5.0, metavar="S", help=_("seconds that a bot may take over a move (5)"))
    where = parser.add_mutually_exclusive_group().add_argument
    where("--workers", type=_count(1024), metavar="N", help=_("processes that play (one for each core)"))
    where("--scheduler", metavar="ADDRESS", help=_("play on a Dask cluster"))
    how = parser.add_mutually_exclusive_group().add_argument
    how("--network", action="store_true", help=_("play through real nodes, whose deals take no seed"))
    how("--show", type=_count(MOST_GAMES), metavar="GAME", help=_("play only this game, and show every move"))
    parser.set_defaults(run=lambda args: run(args, parser))


def run(args: argparse.Namespace, parser: argparse.ArgumentParser) -> int:
    from briscola_client import bots

    if len(args.bots) < 2:
        parser.error(_("Name at least two bots."))
    plan = _plan(args)
    for spec in plan.bots:
        bots.check(spec)
    # As for Ctrl-C, unwind, so that no bot's process is left.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if args.show:
        from briscola_client.arena.review import print_review, review

        report, show = review(plan, args.show), print_review
    else:
        from briscola_client.arena import display, scores, workers

        cores = args.workers or workers.core_count()
        batches = workers.on_cluster(plan, args.scheduler) if args.scheduler else workers.on_cores(plan, cores)
        with closing(batches):
            report, show = scores.summary(plan, display.collect(plan, batches)), display.print_scores
    if args.json:
        print(json.dumps(report))
    else:
        show(report)
    return 0


def _plan(args: argparse.Namespace) -> Plan:
    from briscola_client.arena.plan import Plan
    from briscola_node.rules import Rules

    specs = list(args.bots)
    round_robin = args.round_robin or len(specs) > 4
    seats = args.seats or (4 if args.couples else 2 if round_robin else len(specs))
    if not round_robin and not args.couples:
        specs += specs[-1:] * (seats - len(specs))
    return Plan(
        tuple(specs),
        Rules(seats, args.couples, name=args.rules),
        args.games,
        seed=args.seed,
        round_robin=round_robin,
        turn_time_ms=math.ceil(args.turn_time * 1000),
        network=args.network,
    )


def _count(most: int) -> Callable[[str], int]:
    def count(word: str) -> int:
        if not word.isdecimal() or not 1 <= int(word) <= most:
            raise argparse.ArgumentTypeError(_("give a whole number from 1 to {most}", most=most))
        return int(word)

    return count


def _seconds(word: str) -> float:
    try:
        seconds = float(word)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds <= LONGEST_TURN_S:
        raise argparse.ArgumentTypeError(_("give seconds, from 0 to {most}", most=LONGEST_TURN_S))
    return seconds
