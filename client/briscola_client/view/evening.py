"""An evening as a screen knows it: who is there, the seats and the bench, and what the viewer may do."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from briscola.v1.evening_pb2 import Choice, Evening, Person
from briscola.v1.events_pb2 import Event, Standings
from briscola.v1.game_pb2 import Settings
from briscola.v1.tournament_pb2 import TableScores, Tournament
from briscola_client.view import cast
from briscola_client.view.tournament import Side, TournamentView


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
