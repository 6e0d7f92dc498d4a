"""The sentences and figures that the terminal and the HTML report share. Names and causes come out printable."""

from collections.abc import Iterator
from typing import Any

from briscola.v1.game_pb2 import Text
from briscola_client.text.language import _, ngettext, printable, render


def bounds(line: dict[str, Any]) -> str:
    return f"{100 * line['low']:.1f}-{line['high']:.1%}"


def rating(line: dict[str, Any]) -> str:
    return f"{line['rating']:.0f}±{line['rating_high'] - line['rating']:.0f}"


def round_score(line: dict[str, Any]) -> str:
    return f"{line['round_score']:+.2f}±{(line['round_score_high'] - line['round_score_low']) / 2:.2f}"


def has_no_bot(line: dict[str, Any]) -> bool:
    return bool(line["faults"]) and not line["games"]


def fault_count(line: dict[str, Any]) -> int:
    return 1 if has_no_bot(line) else sum(fault["moves"] for fault in line["faults"])


def cause(fault: dict[str, Any]) -> str:
    return render(Text(id=fault["text"]["id"], values={k: printable(v) for k, v in fault["text"]["values"].items()}))


def forfeits(report: dict[str, Any]) -> Iterator[str]:
    for line in report["bots"]:
        if has_no_bot(line):
            yield _("{bot} did not play. {cause}", bot=printable(line["name"]), cause=cause(line["faults"][0]))
        elif line["forfeits"]:
            yield ngettext(
                "{bot} forfeited {n} game. {cause}",
                "{bot} forfeited {n} games. {cause}",
                line["forfeits"],
                bot=printable(line["name"]),
                cause=cause(max(line["faults"], key=lambda fault: fault["moves"])),
            )


def games_played(report: dict[str, Any]) -> str:
    games = ngettext("{n} game, {rules} rules.", "{n} games, {rules} rules.", report["games"], rules=report["rules"])
    return f"{games} {_('With signals.')}" if report.get("signals") else games


def verdict(report: dict[str, Any]) -> str:
    test = report["sequential"]
    new, old = (printable(line["name"]) for line in report["bots"][:2])
    if test["verdict"] == "better":
        return _("{new} is better than {old}.", new=new, old=old)
    if test["verdict"] == "not_better":
        return _(
            "{new} is no better than {old}, or too little to score {score} against it.",
            new=new,
            old=old,
            score=f"{50 + 100 * test['margin']:g}%",
        )
    return _("These games are too few to tell whether {new} is better than {old}.", new=new, old=old)
