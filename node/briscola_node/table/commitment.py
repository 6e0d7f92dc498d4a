"""What one node promises and signs at a table. This is all that stands between a keeper and its signature.

What holds throughout:

- We agree only to the seats and settings of the state that our people are shown, and only with their yes.
- We sign only the charter that we agreed to, with the keys that we made for it. Those keys are never stored and never
  used again, so an old charter cannot be brought back.
- We go on with a match only from the ending that we saw of it. Somebody who saw none is asked to accept its score.
- We are in one match at a time, and no word of the keeper's takes us out of it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from briscola.v1.evening_pb2 import Takeover
from briscola.v1.game_pb2 import Settings
from briscola.v1.keeping_pb2 import CallEnded, NodeNews, OwnMatch, TablePerson, TableState
from briscola.v1.table_link_pb2 import Agreement, TableRequest
from briscola.v1.transcript_pb2 import Charter, Seat
from briscola_node import limits
from briscola_node.match.charter import CheckedCharter
from briscola_node.match.peers.choice import Question
from briscola_node.refusal import Refusal
from briscola_node.table.calls import draw_up
from briscola_node.table.choosing import Choosing, as_news
from briscola_node.table.own_people import OwnPeople
from briscola_node.table.state import by_seat, has_stake


class MatchStatus(Enum):
    """How the last match that this node signed stands."""

    NONE = auto()  # It has signed none, or that match has ended or is lost.
    PLAYING = auto()
    INTERRUPTED = auto()  # Seats were lost, and we wait for the charter that continues it.


class _Promise(NamedTuple):
    terms: Charter
    agreement: Agreement


class Commitment:
    """Follows the state's call. `sign` gives a charter to begin, and `wishes` what to tell the keeper."""

    def __init__(
        self,
        node: bytes,
        table_id: bytes,
        people: OwnPeople,
        new_seat: Callable[[], Seat],
        stored: OwnMatch | None = None,
    ) -> None:
        """`new_seat` gives a fresh nonce and the key that follows from it."""
        self._node, self._table_id, self._own, self._new_seat = node, table_id, people, new_seat
        self.match = stored or OwnMatch()
        self.match_status = MatchStatus.PLAYING if self.match.call else MatchStatus.NONE
        self.choosing = Choosing()
        self._promise: _Promise | None = None
        self._ended: CallEnded | None = None
        self._watched: CallEnded | None = None  # The last match that we followed to its end, without a part in it.
        self._takeovers: dict[str, tuple[Charter | None, bool]] = {}  # What each newcomer was shown, and the answer.
        self._interrupted_at = 0.0

    @property
    def playing(self) -> list[str]:
        """Our people who have a seat in a match that is not over."""
        return [] if self.match_status is MatchStatus.NONE else list(self.match.seats.values())

    # From the match.

    def note_end(self, ended: CallEnded, now: float) -> None:
        if ended.call == self.match.call and self.match_status is MatchStatus.PLAYING:
            self.match_status = MatchStatus.INTERRUPTED if ended.lost else MatchStatus.NONE
            self._ended, self._interrupted_at = ended, now
            self.choosing.note(Question())

    def note_watched(self, ended: CallEnded) -> None:
        self._watched = ended

    def note_loss(self, *, begun: bool) -> None:
        """The match has stopped here with no ending."""
        self.match_status = MatchStatus.NONE
        self.choosing.note(Question())
        if not begun:
            self._own.refund()

    def give(self, seat: int, person: str) -> None:
        self.match.seats[seat] = person

    # From a newcomer to a match that goes on.

    def takeover_for(self, person: str, state: TableState) -> Takeover | None:
        """The seat and the score that this person has yet to accept."""
        call = state.call
        if call.charter or not call.HasField("after") or not self._free_for(state):
            return None
        seat = next((seat for seat, one in self._unasked(state).items() if one.id == person), None)
        if seat is None or not self._may_agree(state, keeping=False):
            return None
        cited = call.after.rest.continues
        return Takeover(seat=seat, rounds_won=cited.rounds_won, totals=cited.totals)

    def answer_takeover(self, person: str, state: TableState, *, accepted: bool) -> None:
        self._takeovers[person] = draw_up(state, self._table_id), accepted

    # From the state.

    def review(self, state: TableState, in_touch: bool, now: float) -> None:
        """Stop waiting for a continuation that will not come, or that has begun without us."""
        if self.match_status is not MatchStatus.INTERRUPTED:
            return
        call = state.call
        coming = call.id == self.match.call or (call.after.call == self.match.call and not call.charter)
        if (in_touch and not coming) or now - self._interrupted_at > limits.CONTINUE_S:
            self.match_status, self._ended = MatchStatus.NONE, None

    def sign(self, state: TableState) -> CheckedCharter | None:
        """The call's charter, once, if it is the one that we agreed to and our people still do."""
        call, promise = state.call, self._promise
        if not (call.charter and promise and promise.agreement.call == call.id):
            return None
        self._promise = None
        try:
            charter = CheckedCharter.read(call.charter)
        except Refusal:
            return None
        expected = Charter()
        expected.CopyFrom(promise.terms)
        for number, seat in enumerate(expected.seats[: charter.seats]):
            given = promise.agreement.seats.get(number) or charter.message.seats[number]
            seat.key, seat.nonce = given.key, given.nonce
        if expected != charter.message or draw_up(state, self._table_id) != promise.terms:
            return None
        # Somebody may have left, or taken back a yes, while we were out of touch.
        if not (self._free_for(state) and self._may_agree(state, keeping=call.members[0] == self._node)):
            return None
        if self._unasked(state):
            return None
        self._takeovers.clear()
        seats = {seat: person.id for seat, person in by_seat(state).items() if person.node == self._node}
        self.match, self.match_status = OwnMatch(call=call.id, charter=call.charter, seats=seats), MatchStatus.PLAYING
        self._ended = None
        hosts = [own.id for own in self._own.people.values() if own.owner and call.members[0] == self._node]
        self._own.spend([] if call.HasField("after") else [*seats.values(), *hosts])
        return charter

    def news(self, state: TableState) -> NodeNews:
        call = state.call
        ours = call.id == self.match.call and (self.match_status is not MatchStatus.NONE or self._ended)
        dropped = call.charter and self._node in call.members and not ours
        news = as_news(self.choosing.question if ours else Question())
        news.dropped = call.id if dropped else b""
        return news

    def wishes(self, state: TableState, keeping: bool) -> Iterator[TableRequest]:
        call = state.call
        if call.charter and call.id == self.match.call:
            if self._ended:
                yield TableRequest(ended=self._ended)
            elif self.match_status is MatchStatus.PLAYING:
                yield from self._replacements(state)
        elif call.id and not call.charter and self._node in call.members and self._free_for(state):
            terms = draw_up(state, self._table_id)
            if terms is None or not self._may_agree(state, keeping):
                self._promise = None
                yield TableRequest(decline=call.id)
            elif self._node not in call.agreed and not self._unasked(state):
                yield TableRequest(agreement=self._agreement(state, terms))

    def _replacements(self, state: TableState) -> Iterator[TableRequest]:
        seated = by_seat(state)
        for seat, person in sorted(self.match.seats.items()):
            if person in self._own.people and seat in seated and seated[seat].id != person:
                request = TableRequest(replacement=self._own.people[person])
                request.replacement.seat = seat
                yield request

    def _free_for(self, state: TableState) -> bool:
        return self.match_status is MatchStatus.NONE or (
            self.match_status is MatchStatus.INTERRUPTED and state.call.after.call == self.match.call
        )

    def _may_agree(self, state: TableState, keeping: bool) -> bool:
        own = {seat: person for seat, person in by_seat(state).items() if person.node == self._node}
        kept: dict[int, str] = {}
        if state.call.HasField("after"):
            if not self._may_go_on(state, own):
                return False
            if self.match_status is MatchStatus.INTERRUPTED:
                kept = dict(self.match.seats)
        new = (person for seat, person in own.items() if kept.get(seat) != person.id)
        return (bool(own) or keeping) and all(self._own.agrees(person, state) for person in new)

    def _seen(self, call: bytes) -> CallEnded | None:
        return next((ended for ended in (self._ended, self._watched) if ended and ended.call == call), None)

    def _may_go_on(self, state: TableState, own: dict[int, TablePerson]) -> bool:
        after, seen, seated = state.call.after, self._seen(state.call.after.call), by_seat(state)
        if has_stake(state) or not _same_but_for_features(after.rest.settings, state.settings):
            return False
        if not after.lost or after.lost != after.rest.continues.replaced:
            return False
        if seen and (after.lost, after.rest) != (seen.lost, seen.rest):
            return False
        if self.match_status is MatchStatus.INTERRUPTED:
            before = Charter.FromString(self.match.charter)
            holders = {number: before.members[seat.member].key for number, seat in enumerate(before.seats)}
            return all(seat in after.lost or holders.get(seat) == person.node for seat, person in seated.items())
        # We had no seat in the match, so ours must be lost ones, which take the names of their new players.
        named = {number for number, seat in enumerate(after.rest.seats) if seat.name}
        if not all(seat in after.lost and seat not in named for seat in own):
            return False
        terms = draw_up(state, self._table_id)
        return not any(self._takeovers.get(person.id) == (terms, False) for person in own.values())

    def _unasked(self, state: TableState) -> dict[int, TablePerson]:
        """By seat, our people who would have only the others' word for a match's score, and have not accepted it."""
        if not state.call.HasField("after") or self._seen(state.call.after.call):
            return {}
        accepted = draw_up(state, self._table_id), True
        own = ((seat, one) for seat, one in by_seat(state).items() if one.node == self._node and one.kind != "bot")
        return {seat: person for seat, person in own if self._takeovers.get(person.id) != accepted}

    def _agreement(self, state: TableState, terms: Charter) -> Agreement:
        if not (self._promise and (self._promise.agreement.call, self._promise.terms) == (state.call.id, terms)):
            seats = {seat: self._new_seat() for seat, person in by_seat(state).items() if person.node == self._node}
            self._promise = _Promise(terms, Agreement(call=state.call.id, seats=seats))
        return self._promise.agreement


def _same_but_for_features(one: Settings, other: Settings) -> bool:
    copy = Settings()
    copy.CopyFrom(one)
    copy.requires[:] = other.requires
    return copy == other
