"""`briscola arena`: measure bots against each other, or run a contest."""

from __future__ import annotations

import argparse
import json
import math
import os
import secrets
import signal
import sys
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from briscola_client.cli.flags.parser import Commands, Options, command, runs
from briscola_client.cli.flags.values import folder
from briscola_client.text.language import _, listed, ngettext, printable, render

if TYPE_CHECKING:
    from briscola_client.arena.bench import Bench
    from briscola_client.arena.contest import Contest
    from briscola_client.arena.entries import Entry, Field
    from briscola_client.arena.plan import Plan
    from briscola_client.arena.sandbox.cell import Sandbox

GAMES, SEQUENTIAL_GAMES, MOST_GAMES = 1000, 100_000, 1_000_000
MARGIN = 2.0
LONGEST_TURN_S = 3600
SEED_BITS = 53  # JavaScript cannot read a larger number exactly from JSON.


@dataclass(frozen=True, kw_only=True)
class ArenaOptions(Options):
    bots: tuple[str, ...]
    games: int | None
    seed: int | None
    rules: str
    seats: int | None
    couples: bool
    signals: bool
    round_robin: bool
    gauntlet: bool
    sequential: bool
    margin: float | None
    strict: bool
    no_sandbox: bool
    turn_time: float
    start_time: float | None
    out: Path | None
    csv: bool
    workers: int | None
    scheduler: str | None
    network: bool
    show: int | None


def add_parser(commands: Commands) -> None:
    parser = command(commands, "arena", _("Measure bots against each other."), "briscola arena mybot.py greedy")
    add = parser.add_argument
    add(
        "bots",
        nargs="+",
        metavar="BOT",
        help=_("easy, medium, hard, random, FILE.py, FILE.js, a folder or exec:COMMAND"),
    )
    add("--games", type=_count(MOST_GAMES), metavar="N", help=_("games at each table (1000)"))
    add("--seed", type=int, metavar="N", help=_("fixes the deals (0; for a folder of bots, a secret one)"))
    add(
        "--rules",
        type=str.lower,
        choices=("spanish", "italian", "chiamata"),
        default="spanish",
        help=_("the rule set (spanish)"),
    )
    add("--seats", type=int, choices=range(2, 7), help=_("seats at a table; the last bot fills any that are left"))
    add("--couples", action="store_true", help=_("four seats in two couples; a bot may be its own partner"))
    add("--signals", action="store_true", help=_("partners may signal, and see each other's last cards"))
    who = parser.add_mutually_exclusive_group().add_argument
    who(
        "--round-robin",
        action="store_true",
        help=_("every bot meets every other (always, if they do not fit one table)"),
    )
    who("--gauntlet", action="store_true", help=_("the first bot meets each of the others"))
    who("--sequential", action="store_true", help=_("stop once it is clear whether the first bot beats the second"))
    add("--margin", type=_margin, metavar="P", help=_("the gain that --sequential looks for, in percent (2)"))
    add("--strict", action="store_true", help=_("a fault loses the game"))
    add("--no-sandbox", action="store_true", help=_("run a folder's entries with all your rights"))
    add("--turn-time", type=_seconds, default=5.0, metavar="S", help=_("seconds that a bot may take over a move (5)"))
    add("--start-time", type=_seconds, metavar="S", help=_("seconds that a bot may take to start (10; Python 30)"))
    add("--out", type=folder, metavar="DIR", help=_("save the games and a report here, and go on from what is saved"))
    add("--csv", action="store_true", help=_("print the standings as CSV"))
    where = parser.add_mutually_exclusive_group().add_argument
    where("--workers", type=_count(1024), metavar="N", help=_("processes that play (one for each core)"))
    where("--scheduler", metavar="ADDRESS", help=_("play on a Dask cluster"))
    how = parser.add_mutually_exclusive_group().add_argument
    how("--network", action="store_true", help=_("play through real nodes, whose deals take no seed"))
    how("--show", type=_count(10**12), metavar="GAME", help=_("play only this game, and show every move"))
    runs(parser, ArenaOptions, lambda options: run(options, parser))


def run(options: ArenaOptions, parser: argparse.ArgumentParser) -> int:
    from briscola_client.arena.bench import Bench
    from briscola_client.arena.entries import Field, broken_among

    if options.csv and (options.json or options.show):
        parser.error(_("--csv does not go with --json or --show."))
    if options.margin and (options.round_robin or options.gauntlet):
        parser.error(_("--margin is for --sequential."))
    # Treat SIGTERM like Ctrl-C, so that the clean-up runs and no bot's process is left behind.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # A cluster's workers share our working folder but not our temporary files, so for them we unpack entries there.
    with closing(Field(_tell, options.out, Path() if options.scheduler else None)) as field:
        entries = field.entries_in(options.bots)
        players = [entry for entry in entries if entry.has_bot]
        if len(players) < 2:
            for name, cause in ((entry.name, entry.cause) for entry in entries if entry.cause):
                _tell(_("{bot} did not play. {cause}", bot=name, cause=render(cause)))
            parser.error(_("Name at least two bots."))
        plan = _plan(options, entries, _sandbox(options, field))
        has_secret_seed = options.seed is None and _has_folder(players)
        if options.show and has_secret_seed and _saved(options, "seed") is None:
            parser.error(_("To see a game of a folder's contest again, give its --seed or its --out."))
        bench = Bench(broken_among(players, tolerant=plan.strict or plan.round_robin))
        if options.show:
            _show_game(options, plan, options.show, bench)
        else:
            _hold_contest(options, plan, bench, tell_seed=has_secret_seed)
    return 0


def _sandbox(options: ArenaOptions, field: Field) -> Sandbox | None:
    from briscola_client.arena.sandbox import tools
    from briscola_client.arena.sandbox.cell import Sandbox

    if options.no_sandbox or not field.classes:
        return None
    if not options.scheduler:  # Refuse now if this machine has no sandbox. A cluster's workers check theirs.
        tools.tool()
    private = [*field.classes, options.home, *filter(None, [options.out])]
    return Sandbox(hidden=tuple(Path(os.path.realpath(path)) for path in private))


def _show_game(options: ArenaOptions, plan: Plan, number: int, bench: Bench) -> None:
    from briscola_client.arena.review import print_review, review
    from briscola_client.arena.saved import open_saved

    planned = number
    if options.out and _saved(options, "seed") is not None:
        with open_saved(options.out, plan) as saved:
            deque(saved.earlier(only_to_look=True), maxlen=0)
            plan, planned = saved.plan, saved.planned_as(number)
    game = review(plan, planned, bench) | {"game": number}
    if options.json:
        print(json.dumps(game))
    else:
        print_review(game)


def _hold_contest(options: ArenaOptions, plan: Plan, bench: Bench, *, tell_seed: bool) -> None:
    from briscola_client.arena import display, workers
    from briscola_client.arena.contest import Contest
    from briscola_client.arena.saved import open_saved

    with open_saved(options.out, plan) if options.out else nullcontext() as saved:
        contest = Contest(
            plan, bench, saved, cores=options.workers or workers.core_count(), scheduler=options.scheduler
        )
        for bot in contest.revive():
            _tell(_("{bot} runs now, so its games are played again.", bot=plan.names[bot]))
        done = contest.tally.games
        if saved and saved.set_aside:
            names = listed(sorted(saved.set_aside))
            _tell(_("The games of an earlier or withdrawn version are kept, and do not count: {bots}", bots=names))
        if done and not contest.complete:
            _tell(ngettext("Going on after {n} saved game.", "Going on after {n} saved games.", done))
        try:
            with display.progress(plan, done) as progress:
                contest.play(progress)
        finally:
            # Even if Ctrl-C or an error stopped the contest, report the games that were played.
            if contest.tally.games:
                _publish(options, contest, tell_seed=tell_seed)


def _publish(options: ArenaOptions, contest: Contest, *, tell_seed: bool) -> None:
    from briscola_client.arena.display import print_scores
    from briscola_client.arena.sheet import as_csv

    report = contest.report()
    try:
        if options.json:
            print(json.dumps(report))
        elif options.csv:
            print(as_csv(report, "\n"), end="")
        else:
            print_scores(contest.plan, report)
        sys.stdout.flush()
    finally:
        # Write the reports even if printing failed, as it does on a closed pipe.
        if options.out:
            from briscola_client.arena.folder import PAGE
            from briscola_client.arena.report import write_reports

            write_reports(options.out, contest, report)
            _tell(_("The report is {path}", path=options.out / PAGE))
    if tell_seed and not options.out:
        _tell(_("For the same deals again, add --seed {seed}", seed=contest.plan.seed))
    if not contest.complete:
        _tell(_("The contest was stopped, and these are the results so far."))
        _tell(_("To go on, run the same command again.") if options.out else _("With --out DIR, a contest can go on."))


def _plan(options: ArenaOptions, everybody: Sequence[Entry], sandbox: Sandbox | None) -> Plan:
    from briscola_client.arena.entry_process import EntryLauncher
    from briscola_client.arena.plan import Plan
    from briscola_node.game.settings import usual_seats
    from briscola_node.rules import Rules

    entries = [entry for entry in everybody if entry.has_bot]
    sequential = options.sequential or options.margin is not None
    seats = options.seats or usual_seats(options.rules, couples=options.couples)
    round_robin = options.round_robin or options.gauntlet or len(entries) > max(seats, 4) or _has_folder(everybody)
    if seats == 2 and not (options.seats or round_robin or sequential):
        seats = len(entries)
    rules = Rules(seats, options.couples, name=options.rules, signals=options.signals)
    if not round_robin and not rules.couples:
        entries = [*entries, *[entries[-1]] * (seats - len(entries))]
    seed = options.seed if options.seed is not None else _saved(options, "seed")
    if seed is None:
        # A bot could work the deals out from a seed that everybody knows, and a folder's bots are other people's.
        seed = secrets.randbits(SEED_BITS) if _has_folder(entries) else 0
    return Plan(
        tuple(entry.spec for entry in entries),
        rules,
        options.games or _saved(options, "games") or (SEQUENTIAL_GAMES if sequential else GAMES),
        seed=seed,
        round_robin=round_robin or (sequential and len(entries) > 2),
        gauntlet=options.gauntlet,
        strict=options.strict,
        margin=(options.margin or MARGIN) / 100 if sequential else None,
        turn_time_ms=math.ceil(options.turn_time * 1000),
        start_s=options.start_time,
        network=options.network,
        labels=tuple(entry.name for entry in entries),
        hand_ins={
            bot: EntryLauncher(entry.hand_in, entry.version, entry.is_python, sandbox)
            for bot, entry in enumerate(entries)
            if entry.hand_in
        },
        without_bot=tuple((entry.name, entry.cause) for entry in everybody if entry.cause and not entry.has_bot),
    )


def _has_folder(entries: Sequence[Entry]) -> bool:
    return any(entry.hand_in for entry in entries)


def _saved(options: ArenaOptions, flag: str) -> int | None:
    from briscola_client.arena.settings import saved_settings

    settings = saved_settings(options.out) if options.out else None
    return int(settings[flag]) if settings else None


def _tell(sentence: str) -> None:
    print(printable(sentence), file=sys.stderr, flush=True)


def _count(most: int) -> Callable[[str], int]:
    def count(word: str) -> int:
        if not word.isdecimal() or len(word) > 20 or not 1 <= int(word) <= most:
            raise argparse.ArgumentTypeError(_("give a whole number from 1 to {most}", most=most))
        return int(word)

    return count


def _seconds(word: str) -> float:
    if not 0 <= (seconds := _number(word)) <= LONGEST_TURN_S:
        raise argparse.ArgumentTypeError(_("give seconds, from 0 to {most}", most=LONGEST_TURN_S))
    return seconds


def _margin(word: str) -> float:
    if not 0.1 <= (margin := _number(word.removesuffix("%"))) <= 25:
        raise argparse.ArgumentTypeError(_("give a percentage from 0.1 to 25"))
    return margin


def _number(word: str) -> float:
    try:
        return float(word)
    except ValueError:
        return math.nan
