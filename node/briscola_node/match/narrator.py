"""Turns whole steps into the events that clients see. The game makes most, and this adds whom the match waits for."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping

from briscola.v1.events_pb2 import Event, PlayedFor, Seated, Waiting
from briscola_node.deal.dealing import Phase
from briscola_node.game import events
from briscola_node.game.events import SEATLESS, Show
from briscola_node.game.games import Game
from briscola_node.game.view import sides
from briscola_node.match.charter import CheckedCharter, occupants
from briscola_node.match.ending import Ending
from briscola_node.match.local_seat import LocalSeat
from briscola_node.match.moves import played_by, read_move
from briscola_node.match.state import State
from briscola_node.match.transcript import Step

_WAITING = {Phase.COMMIT: "deal", Phase.REVEAL: "reveal"}


def seated(charter: CheckedCharter, seats: Collection[int]) -> Iterator[Show]:
    for to in (*seats, SEATLESS):
        event = Seated(
            seat=to if to in seats else None,
            names=charter.names,
            occupants=occupants(charter.message),
            settings=charter.settings,
            match_id=charter.match_id.hex(),
            sides=sides(charter.rules),
        )
        if carried := charter.carried:
            event.rounds_won[:], event.totals[:] = carried.rounds_won, carried.totals
            event.continues = charter.message.continues.match_id.hex()
        yield Show(Event(seated=event), to)


def waiting(state: State) -> Iterator[Show]:
    if state.deciding:
        clock_ms = state.charter.settings.turn_time_ms or None
        yield Show(Event(waiting=Waiting(seats=state.owing, what=state.phase.value, time_left_ms=clock_ms)))
    elif state.deal.phase in _WAITING:
        yield Show(Event(waiting=Waiting(seats=state.owing, what=_WAITING[state.deal.phase])))


def narrate(step: Step, seats: Mapping[int, LocalSeat], *, held: bool = False) -> Iterator[Show]:
    """The events of one step.

    A move that was on its way can make a step whole while the match is `held`. It is shown, but no `waiting` follows.
    """
    before, actions, after = step
    if after.deal.phase is Phase.SPOILED:
        return
    if before.deciding:
        for action in actions:
            if by := played_by(action):
                yield Show(Event(played_for=PlayedFor(seat=action.seat, by=by)))
        yield from events.moved(before.game, [move for action in actions if (move := read_move(action))], after.game)
    elif before.deal.gives_cards:
        # A seat that has drawn a broken card is about to dispute the deal, and has no card to be told of.
        told = (seat for seat in seats.values() if before.game.round is None or not seat.wronged(after))
        yield from events.handed_out(before.game, after.game, {seat.number: seat.cards(after) for seat in told})
    elif before.deal.phase is Phase.CONFIDE:
        for seat in seats.values():
            if not seat.wronged(after):
                yield from events.shown_to_partners(seat.number, seat.partner_cards(after))
    elif before.auditing and not after.deal.strays:
        yield from events.counted(before.game)
    if not held:
        yield from waiting(after)


def last_round(state: State, ending: Ending) -> Iterator[Show]:
    """The `round_ended` of a round whose seeds came in stops. No step became whole, so `narrate` did not show it."""
    if state.auditing and (ending.reason in ("played", "resigned") or _score(ending) != _score(state.game)):
        yield from events.counted(state.game)


def _score(of: Ending | Game) -> tuple[tuple[int, ...], tuple[int, ...]]:
    return of.rounds_won, of.totals
