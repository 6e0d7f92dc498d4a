"""What the report says about each entry. Nothing in it names a classmate, or gives away the seed."""

import re
from itertools import count, groupby
from typing import Any

from briscola_client.arena import wording
from briscola_client.arena.plan import Plan
from briscola_client.arena.replay import played
from briscola_client.arena.result import Result
from briscola_client.arena.scores import ranked
from briscola_client.arena.tally import Tally
from briscola_client.bots.spec import built_in_name
from briscola_client.text.language import _, ngettext, printable

LONGEST_FILE_NAME = 50  # In characters, of which each may take four bytes.
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


def entry_sections(tally: Tally, report: dict[str, Any]) -> list[dict[str, Any]]:
    """The report's line for each bot, best first, with all that its section shows. A built-in bot has no `file`."""
    plan, lines = tally.plan, report["bots"]
    built_in = [bot for bot, spec in enumerate(plan.bots) if built_in_name(spec)]
    files = _file_names([line["name"] for line in lines])
    sections = []
    for place, bot in enumerate(ranked(report), 1):
        line, worst = lines[bot], tally.bots[bot].worst if bot < len(tally.bots) else []
        met = [rival for rival in built_in if (bot, rival) in tally.met]
        section = {
            "name": printable(line["name"]),
            "anchor": f"entry-{bot + 1}",
            "file": "" if bot in built_in else files[bot],
            "summary": _summary(line, place, sum(bool(other["games"]) for other in lines)),
            "faults": [_fault(fault) for fault in line["faults"]],
            "yardsticks": [
                (plan.names[one], report["crosstable"][bot][one], tally.met[bot, one].total()) for one in met
            ],
            "worst": [_game(plan, bot, result) for _rank, result in worst],
        }
        sections.append(line | section)
    return sections


def entry_words() -> dict[str, Any]:
    return {
        "alone": _("This section as a page of its own"),
        "printed": _("It printed:"),
        "yardsticks": _("Against the built-in bots"),
        "score": _("Score"),
        "worst_games": _("Worst games"),
        "trick_columns": [_("Trick"), _("Trumps"), _("Its cards"), _("Moves"), _("Its points"), _("The others'")],
        "about_tricks": _("Its own moves are underlined. A card is its rank and its suit: Ao is the Ace of coins."),
    }


def _file_names(names: list[str]) -> list[str]:
    """A file name for each entry. Every system allows them, and they differ even where letter case is ignored."""
    files: dict[str, str] = {}
    for name in names:
        stem = re.sub(r"\W+", "-", name)[:LONGEST_FILE_NAME].strip("-") or "entry"
        stem += "-bot" if _WINDOWS_DEVICE.fullmatch(stem) else ""
        choices = (f"{stem}.html" if number == 1 else f"{stem}-{number}.html" for number in count(1))
        file = next(choice for choice in choices if choice.casefold() not in files)
        files[file.casefold()] = file
    return list(files.values())


def _summary(line: dict[str, Any], place: int, places: int) -> str:
    if not line["games"]:
        return _("It played no games, and scores 0.") if wording.has_no_bot(line) else _("It has not played yet.")
    return ngettext(
        "Place {place} of {places}, with a score of {score} in {n} game.",
        "Place {place} of {places}, with a score of {score} in {n} games.",
        line["games"],
        place=place,
        places=places,
        score=wording.round_score(line) if "round_score" in line else f"{line['score']:.1%}",
    )


def _fault(fault: dict[str, Any]) -> dict[str, Any]:
    when = ngettext(
        "Once, in game {game}.", "{n} times, first in game {game}.", fault["moves"], game=fault["first_game"]
    )
    return fault | {"when": when if fault["moves"] else "", "lines": list(map(printable, fault["printed"]))}


def _game(plan: Plan, bot: int, result: Result) -> dict[str, Any]:
    seat = result.fixture.lineup.index(bot)
    return {
        "anchor": f"entry-{bot + 1}-game-{result.number}",
        "title": _("Game {number}", number=result.number),
        "outcome": ngettext("{n} point", "{n} points", result.seats[seat].points),
        "tricks": _tricks(plan, seat, result) if result.course.deck else [],
    }


def _tricks(plan: Plan, seat: int, result: Result) -> list[dict[str, Any]]:
    """Each trick as this seat saw it, with the points after it. Chiamata's auction is trick 0."""
    moves, end = played(plan.rules, result.course)
    steps = [(made.game.in_play, made.move) for made in moves if made.move != "draw"]
    side = plan.rules.side(seat)
    # A switch follows the trick that earned it.
    numbers = [len(at.seen) // plan.rules.seats + (move != "switch") if at.trump else 0 for at, move in steps]
    groups = [
        (number, [step for _number, step in group])
        for number, group in groupby(zip(numbers, steps, strict=True), lambda pair: pair[0])
    ]
    afterwards = [group[0][0] for _number, group in groups[1:]] + [end.in_play]
    return [
        {
            "number": number,
            "trump": group[0][0].trump,
            "held": " ".join(group[0][0].hands[seat]),
            "moves": [(move, at.mover == seat) for at, move in group],
            "own_points": (own := sum(after.points[partner] for partner in side)),
            "other_points": sum(after.points) - own,
        }
        for (number, group), after in zip(groups, afterwards, strict=False)
    ]
