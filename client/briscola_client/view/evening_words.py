"""The words for an evening as it stands: what it waits for, the bench, the score and a league's standings."""

from __future__ import annotations

from typing import NamedTuple

from briscola.v1.evening_pb2 import Person, ScoreLine
from briscola_client.text.language import N_, _, listed, ngettext, printable, render
from briscola_client.text.phrases import player_name, stakes_line
from briscola_client.view import cast
from briscola_client.view import tournament as tournament_words
from briscola_client.view.evening import EveningView, name_of

# What happens to the seats after a match: its name, and what it means.
ROTATIONS = {
    "keep": (N_("Same seats"), N_("Everybody keeps their seat.")),
    "winners_stay": (N_("Winners stay"), N_("The losers give their seats to those on the bench.")),
    "rotate_partners": (N_("Rotate partners"), N_("Everybody gets a new partner after each match.")),
    "take_turns": (N_("Take turns"), N_("Those on the bench get a seat after each match, whoever wins.")),
}


class ScoreRow(NamedTuple):
    """People who have won as many matches share a place."""

    place: int
    name: str
    won: int
    played: int
    yours: bool


class StandingRow(NamedTuple):
    """A line of a league's standings, ready to print."""

    place: int
    name: str
    games: int
    score: str
    rating: str
    note: str


def _name_in_score(view: EveningView, line: ScoreLine) -> str:
    """A score is tight, so a bot's level is left out unless it is needed to tell the bot from a person."""
    person = view.person(line.person)
    if (bot := cast.character(line.name, person.kind if person else "")) is None:
        return printable(line.name)
    return bot.with_level if any(other.name == bot.name for other in view.table.score) else bot.name


def status(view: EveningView, person: Person) -> str:
    """The one thing most worth knowing of somebody, in lower case. Often nothing."""
    if person.left:
        return _("has left")
    if person.away:
        return _("called to play") if person.called else _("away")
    if person.barred:
        return _("room locked")
    if not person.HasField("seat"):
        return _("watching") if person.resting or person.kind == "watcher" else _("waiting for a seat")
    if not view.between_matches:
        return _("a bot is playing") if person.autopilot and person.kind != "bot" else ""
    return _("ready") if person.ready and person.kind != "bot" else ""


def headline(view: EveningView) -> str:
    """What the table is waiting for, between matches."""
    table, host = view.table, view.person(view.table.host)
    # Once a tournament has ended, it is no news that its organiser has gone home.
    if (board := view.board) and (table.keeper or board.ended):
        return tournament_words.headline(board)
    if table.ended:
        return _("The evening is over")
    if not table.keeper:
        return _("Looking for the others…")
    if view.is_league:
        return league_line(view)
    if table.state != "between":
        return _("Shuffling…") if table.state == "starting" else _("A match is in play.")
    if free := view.seats.count(None):
        return ngettext("Waiting for {n} more player.", "Waiting for {n} more players.", free)
    if called := [name_of(person) for person in view.present if person.called]:
        return ngettext(
            "{names}, it is your turn to play! Wake your phone.",
            "{names}, it is your turn to play! Wake your phones.",
            len(called),
            names=listed(called),
        )
    if table.HasField("cannot_start"):
        return render(table.cannot_start)
    if awaited := not_ready(view):
        names = listed(map(name_of, awaited))
        return ngettext(
            "Waiting for {names} to be ready.", "Waiting for {names} to be ready.", len(awaited), names=names
        )
    if host is None or table.options.start == "full":
        return _("Waiting for everybody to be ready.")
    starter = next((person for person in view.present if person.deputy and not person.away), host)
    return _("Start when you like.") if view.runs else _("Waiting for {name} to start.", name=name_of(starter))


def not_ready(view: EveningView) -> list[Person]:
    """Whom the next match waits for, if nobody in it could press Start."""
    seated = [person for person in view.seats if person]
    if any(person.id == view.table.host or person.deputy for person in seated) and view.table.options.start != "full":
        return []
    return [person for person in seated if not person.ready and person.kind != "bot"]


def own_trouble(view: EveningView) -> str:
    """What stands between the viewer and their seat or their wins. Usually nothing."""
    if view.table.HasField("barred"):
        return render(view.table.barred)
    if view.you and (old := view.person(view.you.namesake)) and not view.runs:
        return _("If you are {name}, the host can give you back your place and your wins.", name=name_of(old))
    return ""


def namesake_question(view: EveningView, person: Person) -> str:
    old = view.person(person.namesake) or person
    return _("Is {name} the same person as {old}, on another phone?", name=name_of(person), old=name_of(old))


def stake_line(view: EveningView) -> str:
    """What the viewer would accept by being ready. Only a node's own player has chips."""
    plays = view.you is not None and view.you.kind == "player"
    return stakes_line(view.settings.stakes) if view.settings.room and plays else ""


def bench_line(view: EveningView) -> str:
    """Where the viewer stands, if on the bench."""
    if (you := view.you) is None or you not in view.bench or view.is_league:
        return ""
    if you.resting:
        return _("You are watching.")
    if you not in view.in_line:
        return _("You are on the bench.")
    earlier = view.in_line[: view.in_line.index(you)]
    asleep = [name_of(person) for person in earlier if person.away]
    if ahead := len(earlier) - len(asleep):
        line = ngettext(
            "You are on the bench. {n} person is ahead of you.",
            "You are on the bench. {n} people are ahead of you.",
            ahead,
        )
    else:
        line = _("You are on the bench.") if asleep else _("You are on the bench, and next for a seat.")
    if not asleep:
        return line
    also = ngettext(
        "{names} is away, and is called before you.",
        "{names} are away, and are called before you.",
        len(asleep),
        names=listed(asleep),
    )
    return f"{line} {also}"


def score_rows(view: EveningView) -> list[ScoreRow]:
    """Without the bots that have left."""
    score = [line for line in view.table.score if line.person or not cast.character(line.name)]
    return [
        ScoreRow(
            1 + sum(other.won > line.won for other in score),
            _name_in_score(view, line),
            line.won,
            line.played,
            yours=bool(line.person) and line.person == view.table.you,
        )
        for line in score
    ]


def score_line(view: EveningView) -> str:
    """The evening's score in a sentence. Wins are in brackets, as a name may end in a number."""
    if not (view.table.matches and score_rows(view)):
        return ""
    score = ", ".join(f"{row.name} ({row.won})" for row in score_rows(view))
    return ngettext(
        "Wins after {n} match: {score}.", "Wins after {n} matches: {score}.", view.table.matches, score=score
    )


def watchers_line(view: EveningView) -> str:
    return _("Watching: {names}.", names=listed(map(name_of, view.watchers))) if view.watchers else ""


def free_to_close_line(view: EveningView) -> str:
    """An evening can be ended only between matches, when nothing is staked."""
    return _("Ending the evening costs nobody any chips.") if view.settings.room else ""


def league_line(view: EveningView) -> str:
    if (standings := view.standings) is None:
        waiting = sum(person.id != view.table.host for person in view.bench)
        return ngettext("{n} player has joined the league.", "{n} players have joined the league.", waiting)
    if standings.final:
        return _("The league is over.")
    return _("Matches played: {played} of {planned}.", played=standings.played, planned=standings.planned)


def standing_rows(view: EveningView) -> list[StandingRow]:
    rows = []
    for place, line in enumerate(view.standings.bots if view.standings else (), 1):
        notes = [
            ngettext("{n} forfeit", "{n} forfeits", line.forfeits) if line.forfeits else "",
            ngettext("{n} fault", "{n} faults", line.faults) if line.faults else "",
        ]
        score, rating = (f"{line.score:.0%}", f"{line.rating:.0f}") if line.games else ("", "")
        rows.append(
            StandingRow(place, player_name(line.name), line.games, score, rating, ", ".join(filter(None, notes)))
        )
    return rows
