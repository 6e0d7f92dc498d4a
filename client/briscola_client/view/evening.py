"""An evening as a screen shows it: who is there, the bench, the score, and the words for all of it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from briscola.v1.evening_pb2 import Choice, Evening, Person, ScoreLine
from briscola.v1.events_pb2 import Event, Standings
from briscola.v1.game_pb2 import Settings
from briscola.v1.tournament_pb2 import TableScores, Tournament
from briscola_client.text.language import N_, _, listed, ngettext, printable, render
from briscola_client.text.phrases import player_name, stakes_line, terms
from briscola_client.view import cast
from briscola_client.view import tournament as tournament_words
from briscola_client.view.tournament import Side, TournamentView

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


@dataclass(frozen=True, slots=True)
class EveningView:
    """The latest that the node has said of its table's people. It stays empty for a client that came for one match."""

    table: Evening = field(default_factory=Evening)
    standings: Standings | None = None
    tournament: Tournament | None = None
    scores: TableScores = field(default_factory=TableScores)
    side: Side = ""

    @property
    def lasts(self) -> bool:
        return bool(self.table.state)

    @property
    def between_matches(self) -> bool:
        return self.table.state in ("between", "starting") and not self.side

    @property
    def board(self) -> TournamentView | None:
        """None unless the table keeps a tournament."""
        if self.tournament is None:
            return None
        return TournamentView(
            self.tournament, self.table.you, self.hosting, self.settings.couples, self.scores, self.side
        )

    @property
    def is_league(self) -> bool:
        return self.table.options.start == "league" or self.standings is not None

    @property
    def settings(self) -> Settings:
        return self.table.settings

    @property
    def rotation(self) -> str:
        return self.table.options.rotation or "keep"

    @property
    def you(self) -> Person | None:
        return self.person(self.table.you)

    @property
    def hosting(self) -> bool:
        return bool(self.table.host) and self.table.host == self.table.you

    @property
    def runs(self) -> bool:
        """Whether the viewer may start a match and move people, as the host or as a deputy."""
        return self.hosting or (self.you is not None and self.you.deputy)

    @property
    def may_pause_from_bench(self) -> bool:
        plays = self.you is not None and self.you.kind != "watcher"
        return plays and self.table.options.start == "host" and not self.settings.room

    @property
    def in_line(self) -> list[Person]:
        """Those who get the next seats, in order. Some may be away, and will be called."""
        return [person for person in self.bench if not (person.resting or person.passed_over)]

    @property
    def namesakes(self) -> list[Person]:
        """The newcomers of whom the viewer is asked whether they are an absent guest, on another phone."""
        return [person for person in self.present if self.person(person.namesake)] if self.runs else []

    def may_appoint(self, person: Person) -> bool:
        is_person = person.kind in ("player", "guest") and person.id != self.table.you and not person.left
        return self.hosting and is_person and self.table.options.start == "host"

    @property
    def can_start(self) -> bool:
        if self.tournament:
            return (
                self.hosting and self.tournament.state == "gathering" and not self.tournament.HasField("cannot_start")
            )
        return (
            self.runs
            and self.table.state == "between"
            and not (self.table.HasField("cannot_start") or self.table.ended)
        )

    @property
    def present(self) -> list[Person]:
        """Everybody who has come to play and has not left, whether seated or not."""
        return [person for person in self.table.people if not person.left and person.kind != "watcher"]

    @property
    def seats(self) -> list[Person | None]:
        seated = {person.seat: person for person in self.present if person.HasField("seat")}
        return [seated.get(seat) for seat in range(self.settings.seats)]

    @property
    def bench(self) -> list[Person]:
        """Those who wait for a seat, in order, and then those who rest."""
        return sorted((person for person in self.present if not person.HasField("seat")), key=lambda one: one.resting)

    @property
    def watchers(self) -> list[Person]:
        """Those who watch from another node. A television at a player's own node has no name, and is left out."""
        return [person for person in self.table.people if person.kind == "watcher" and person.name and not person.left]

    @property
    def gone(self) -> list[Person]:
        return [person for person in self.table.people if person.left and person.kind in ("player", "guest")]

    @property
    def choice(self) -> Choice | None:
        return self.table.choice if self.table.HasField("choice") else None

    def person(self, person_id: str) -> Person | None:
        return next((person for person in self.table.people if person.id == person_id), None)

    def at_seat(self, seat: int) -> Person | None:
        return next((person for person in self.seats if person and person.seat == seat), None)

    def is_away(self, seat: int) -> bool:
        return (person := self.at_seat(seat)) is not None and person.away

    def may_give(self, person: Person) -> bool:
        """Whether the viewer can hand this person's seat to another, in the middle of a match."""
        owner = self.you is not None and (self.you.kind == "player" or self.you.deputy)
        held_here = person.local and person.kind in ("guest", "bot") and person.HasField("seat")
        return owner and held_here and self.table.state == "playing"

    @property
    def takers(self) -> list[Person]:
        """Those on the bench to whom such a seat can go."""
        return [person for person in self.bench if person.local and not person.away and person.kind != "bot"]


def fold(view: EveningView, event: Event) -> EveningView:
    match event.WhichOneof("kind"):
        case "evening":
            return replace(view, table=event.evening)
        case "standings":
            return replace(view, standings=event.standings)
        case "tournament":
            return replace(view, tournament=event.tournament)
        case "table_scores":
            return replace(view, scores=event.table_scores)
        case "seated" if view.is_league:
            return replace(view, side="playing" if event.seated.HasField("seat") else "watching")
        case "match_ended" | "returned" if view.side:
            return replace(view, side="")
    return view


def name_of(person: Person) -> str:
    """Safe to print. A built-in bot's name has its level after it."""
    return cast.introduced(person.name, person.kind)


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


def news(before: EveningView, view: EveningView) -> list[str]:
    """What has changed between two views, a sentence to a line."""
    if view.table.options.HasField("tournament"):
        return tournament_words.news(before.board, view.board) if view.board else []
    if not before.lasts:
        return [line for line in (_own_place(view), own_trouble(view), watchers_line(view), score_line(view)) if line]
    lines = [line for person in view.table.people if (line := _of_person(before, view, person))]
    if view.table.host != before.table.host and (host := view.person(view.table.host)):
        lines.append(
            _("You now host the table.") if view.hosting else _("{name} now hosts the table.", name=name_of(host))
        )
    if view.settings != before.settings and view.between_matches and before.between_matches:
        lines += [_("The next match: {terms}.", terms=terms(view.settings)), stake_line(view)]
    if view.rotation != before.rotation and view.rotation in ROTATIONS:
        lines.append(_(ROTATIONS[view.rotation][1]))
    if own_trouble(view) != own_trouble(before):
        lines.append(own_trouble(view))
    asked = {person.id for person in before.namesakes}
    lines += [namesake_question(view, person) for person in view.namesakes if person.id not in asked]
    if view.table.matches != before.table.matches:
        lines.append(score_line(view))
    return [line for line in lines if line]


def _own_place(view: EveningView) -> str:
    if (you := view.you) is None or not you.HasField("seat"):
        return bench_line(view)
    return _("You sit in seat {seat}, as {name}.", seat=you.seat + 1, name=name_of(you))


def _of_person(before: EveningView, view: EveningView, person: Person) -> str:
    was, name, own = before.person(person.id), name_of(person), person.id == view.table.you
    if person.kind == "watcher":
        arrives = person in view.watchers and not own and (was is None or was.left)
        return _("{name} is watching.", name=name) if arrives else ""
    if person.left:
        return _("{name} leaves the table.", name=name) if was and not was.left else ""
    if was is None or was.left or _seat_of(was) != _seat_of(person):
        if own:
            return _own_place(view)
        if person.HasField("seat"):
            return _("{name} sits in seat {seat}.", name=name, seat=person.seat + 1)
        if view.table.scripted:
            return ""  # It has no bench. A script that has stood up after its match is about to leave.
        return _("{name} joins the league.", name=name) if view.is_league else _("{name} is on the bench.", name=name)
    if person.name != was.name:
        return _("{name} is back.", name=name)
    if person.deputy != was.deputy:
        if person.deputy:
            return _("{name} can now start matches and move people.", name=name)
        return _("{name} no longer runs the evening.", name=name)
    # During a match, a seated player's absence has an event of its own, whose sentence also gives the time left.
    told_otherwise = not view.between_matches and person.kind == "player" and person.HasField("seat")
    if person.away != was.away and not own and not told_otherwise:
        return _("{name} is away.", name=name) if person.away else _("{name} is back.", name=name)
    if person.ready and not was.ready and not own and person.kind != "bot" and view.between_matches:
        return _("{name} is ready.", name=name)
    return ""


def _seat_of(person: Person) -> int | None:
    return person.seat if person.HasField("seat") else None
