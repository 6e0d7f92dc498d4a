"""What the screen knows of a table, folded from a seat's events. Times are on the monotonic clock."""

from __future__ import annotations

from typing import NamedTuple

from briscola.v1 import events_pb2 as events
from briscola.v1.game_pb2 import SeatCard, Settings
from briscola_client.language import printable
from briscola_client.narration import Narrator

# Worth keeping in sight beside the chat, since the table itself soon shows no trace of them.
_NEWS = {"lobby", "switched", "stock_drawn", "draw_declined", "host_changed", "away", "back", "rematch_offered"}


class Remark(NamedTuple):
    """A line of chat or, with no name, of news."""

    name: str
    text: str


class Picture:
    def __init__(self, *, practice: bool) -> None:
        self.narrator = Narrator()
        self.table: events.TableReached | None = None
        self.lobby: events.Lobby | None = None
        self.started = False
        # Whether the whole match runs in this program, and so stops with it.
        self.alone = practice
        self.host = ""
        self.away: dict[int, float] = {}
        self.rounds_won = [0] * 4
        self.waiting = events.Waiting()
        self.deadline: float | None = None
        self.turn: events.Turn | None = None
        self.offerer: int | None = None
        self.ended: events.MatchEnded | None = None
        self.closed = False
        # The sentences of the match's end, or of the table's closing.
        self.ending: list[str] = []
        self.rematch_offers: list[str] = []
        self.remarks: list[Remark] = []
        self.story: list[str] = []
        self._on_round_started(events.RoundStarted(), 0)

    @property
    def seat(self) -> int | None:
        return self.narrator.seat

    @property
    def settings(self) -> Settings:
        return self.narrator.settings

    @property
    def seats(self) -> int:
        return self.settings.seats or 2

    @property
    def over(self) -> bool:
        return self.closed or self.ended is not None

    def side_points(self, seat: int) -> int:
        return self.points[seat] + (self.points[(seat + 2) % 4] if self.settings.couples else 0)

    def apply(self, event: events.Event, at: float) -> None:
        """Take in an event that arrived at the given time."""
        kind = event.WhichOneof("kind")
        self._told = self.narrator.tell(event)
        self.story += self._told
        if kind in _NEWS or kind == "refused":
            self.remarks += [Remark("", line) for line in self._told]
        if kind and (fold := getattr(self, f"_on_{kind}", None)):
            fold(getattr(event, kind), at)

    def _on_table(self, table: events.TableReached, at: float) -> None:
        self.table = table
        self.host = printable(table.host)

    def _on_lobby(self, lobby: events.Lobby, at: float) -> None:
        self.lobby = lobby

    def _on_seated(self, seated: events.Seated, at: float) -> None:
        self.started = True
        nodes = {self.host, *(printable(occupant.node) for occupant in seated.occupants)}
        self.alone |= len(nodes) == 1 and self.seat is not None

    def _on_round_started(self, started: events.RoundStarted, at: float) -> None:
        self.round = started.round
        self.trump = started.trump
        self.stock = started.stock
        # A played card leaves an empty place, which the next card drawn fills.
        self.hand = [*started.cards, "", "", ""][:3]
        self.held = [3 if started.round else 0] * 4
        self.points = [0] * 4
        self.trick: list[SeatCard] = []
        self.taken: events.TrickWon | None = None
        self.last_trick: list[SeatCard] = []
        self.last_taken: events.TrickWon | None = None
        self.score: events.RoundEnded | None = None
        self.score_lines: list[str] = []
        self.headline = ""
        self.remarks = [remark for remark in self.remarks if remark.name]

    def _on_waiting(self, waiting: events.Waiting, at: float) -> None:
        self.waiting = waiting
        self.deadline = at + waiting.time_left_ms / 1000 if waiting.HasField("time_left_ms") else None
        still_owed = self.turn and "accept" in self.turn.legal and waiting.what == "answer"
        if not (still_owed and self.seat in waiting.seats):
            self.turn = None

    def _on_turn(self, turn: events.Turn, at: float) -> None:
        self.turn = turn
        self.deadline = at + turn.time_left_ms / 1000 if turn.HasField("time_left_ms") else None

    def _on_played(self, played: SeatCard, at: float) -> None:
        self.gather()
        self.trick.append(played)
        self.held[played.seat] -= 1
        self._exchange(played.card, "")
        self._stop_waiting()

    def _on_trick_won(self, won: events.TrickWon, at: float) -> None:
        self.taken = won
        self.points[won.seat] += won.points
        self.headline = self._told[0]

    def _on_switched(self, switched: events.Switched, at: float) -> None:
        self.trump = switched.gave
        self._exchange(switched.gave, switched.took)
        self.headline = self._told[0]
        self._stop_waiting()

    def _on_stock_drawn(self, drawn: events.StockDrawn, at: float) -> None:
        self.stock = drawn.stock
        self.held = [3] * 4
        self._stop_waiting()

    def _on_drew(self, drew: events.Drew, at: float) -> None:
        self._exchange("", drew.card)

    def _on_round_ended(self, ended: events.RoundEnded, at: float) -> None:
        self.gather()
        self.score = ended
        self.score_lines = self._told
        self.rounds_won = list(ended.rounds_won)
        self._stop_waiting()

    def _on_draw_offered(self, offered: events.DrawOffered, at: float) -> None:
        self.offerer = offered.seat

    def _on_draw_declined(self, declined: events.DrawDeclined, at: float) -> None:
        self.offerer = None
        self._stop_waiting()

    def _on_host_changed(self, changed: events.HostChanged, at: float) -> None:
        self.host = printable(changed.host)

    def _on_away(self, away: events.Away, at: float) -> None:
        self.away[away.seat] = at + away.time_left_ms / 1000

    def _on_back(self, back: events.Back, at: float) -> None:
        self.away.pop(back.seat, None)

    def _on_said(self, said: events.Said, at: float) -> None:
        self.remarks.append(Remark(printable(said.name), printable(said.text)))

    def _on_rematch_offered(self, offered: events.RematchOffered, at: float) -> None:
        self.rematch_offers += self._told

    def _on_match_ended(self, ended: events.MatchEnded, at: float) -> None:
        self.ended = ended
        self.ending = self._told
        self.away.clear()
        self._stop_waiting()

    def _on_closed(self, closed: events.Refused, at: float) -> None:
        self.closed = True
        self.ending += self._told
        self._stop_waiting()

    def gather(self) -> None:
        """Clear the table once a trick, or a switch, has been shown for long enough."""
        if self.taken:
            self.last_trick, self.last_taken = self.trick, self.taken
            self.trick, self.taken = [], None
        self.headline = ""

    def _exchange(self, old: str, new: str) -> None:
        if old in self.hand:
            self.hand[self.hand.index(old)] = new

    def _stop_waiting(self) -> None:
        self.waiting, self.deadline, self.turn = events.Waiting(), None, None
