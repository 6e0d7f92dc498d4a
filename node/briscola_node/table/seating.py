"""How people get, change and lose their seats at a table. These functions change the state that they get."""

from __future__ import annotations

from collections.abc import Collection

from briscola.v1.keeping_pb2 import TablePerson, TableState
from briscola.v1.table_link_pb2 import Arrival
from briscola_node import limits
from briscola_node.game.settings import rules_of
from briscola_node.names import is_numbered, unique_name
from briscola_node.refusal import Code, Refusal
from briscola_node.table.partners import Wish, check_seat, choose_seat
from briscola_node.table.state import (
    bench,
    by_seat,
    in_line,
    is_evening,
    is_for_one_match,
    is_over,
    is_sound_person,
    most_on_bench,
    no_longer_open,
    node_with,
    person_with,
    table_is_private,
)

# So many of those who have left are still shown.
REMEMBERED = 16


def arrive(state: TableState, node: bytes, arrival: Arrival) -> None:
    """Give a newcomer a seat, or else a place on the bench. One who is here already keeps the place."""
    wanted = arrival.person
    if is_over(state) and not arrival.returning:
        raise no_longer_open()
    person = enter(state, node, wanted)
    may_wait = person.lasting and not state.scripted
    if not any(one.name and one.node == node for one in state.people):
        # Only a television has no name, and it comes with somebody who has. Nobody listens unseen.
        raise Refusal("The request for a seat is malformed.", Code.BAD_MESSAGE)
    if person.HasField("seat") or person.kind == "watcher":
        pass
    elif state.options.start == "league" or wanted.resting:
        person.resting = wanted.resting
    elif is_for_one_match(state, person) and not person.ready:
        pass  # A script that has come back after its match gets a seat only if it asks for a rematch.
    elif (seat := _seat_for(state, person, arrival)) is not None:
        sit(state, person, seat)
    elif not may_wait and state.HasField("call"):
        raise Refusal(
            "That table is full, and its match has started. You can follow it with: briscola watch", Code.MATCH_STARTED
        )
    elif not may_wait or (person.kind == "bot" and not person.owner):
        raise Refusal("The table is full.", Code.TABLE_FULL)
    if len(bench(state)) > most_on_bench(state):
        raise Refusal("The bench is full: it takes {most} people.", Code.TABLE_FULL, most=most_on_bench(state))
    if sum(one.kind == "watcher" for one in state.people) > limits.WATCHERS:
        raise Refusal("That table has as many watchers as it can take ({most}).", Code.BUSY, most=limits.WATCHERS)


def enter(state: TableState, node: bytes, wanted: TablePerson) -> TablePerson:
    """The person's entry in the state, which is made if there is none. A new one is on the bench."""
    person = person_with(state, wanted.id)
    if wanted.node != node or not is_sound_person(wanted) or (person and person.node != node):
        raise Refusal("The request for a seat is malformed.", Code.BAD_MESSAGE)
    was_ready, was_deputy = bool(person and person.ready), bool(person and person.deputy and not person.left)
    if person is None or not person.HasField("seat"):
        since = person.since if person and not person.left else state.version
        # Somebody who comes back to the same node under the same name is the same person, also in the score.
        gone = [one for one in state.people if one.left and not one.HasField("seat")]
        same = (one for one in gone if _gives_up_name(state, one, wanted))
        forget(state, {wanted.id, *(one.id for one in same)})
        kept = [name for holder, name in zip(state.seat_holders, state.seat_names, strict=True) if holder != node]
        name = wanted.name and unique_name(wanted.name, [*kept, *(one.name for one in state.people)])
        person = state.people.add(id=wanted.id, name=name, kind=wanted.kind, node=node, since=since)
        person.owner, person.stand_in, person.partner = wanted.owner, wanted.stand_in, wanted.partner
        person.deputy = was_deputy
        person.asked_name = wanted.name if name != wanted.name and is_evening(state) else ""
    person.left, person.ready = False, was_ready
    update(state, person, wanted)
    entry = node_with(state, node) or state.nodes.add(key=node)
    entry.name = entry.name or person.name
    return person


def update(state: TableState, person: TablePerson, news: TablePerson) -> None:
    # In a league, being ready is entering it, and that is not taken back.
    person.ready = news.ready or (person.ready and state.options.start == "league")
    person.away, person.autopilot, person.lasting = news.away, news.autopilot, news.lasting
    person.escorted, person.barred = news.escorted, news.barred
    person.called &= news.away


def sit(state: TableState, person: TablePerson, seat: int) -> None:
    person.seat, person.resting, person.since = seat, False, state.version
    person.called = person.away


def stand(state: TableState, person: TablePerson, *, resting: bool = False) -> None:
    """Go to the end of the bench."""
    person.ClearField("seat")
    person.resting, person.since = resting, state.version


def swap(state: TableState, person: TablePerson, seat: int) -> None:
    """Put the person in the seat. Whoever has it gets the person's old place."""
    if other := by_seat(state).get(seat):
        if person.HasField("seat"):
            sit(state, other, person.seat)
        else:
            stand(state, other)
            other.called = other.away
    sit(state, person, seat)


def check_holder(state: TableState, person: TablePerson, seat: int) -> int:
    """Without this, an entrant could take both seats of a side table and beat itself in its rival's name."""
    if state.seat_holders and person.node not in state.seat_holders:
        raise table_is_private()
    if seat < len(state.seat_holders) and not _is_kept_for(state, seat, person):
        raise Refusal("That seat is kept for somebody else.", Code.SEAT_TAKEN)
    return seat


def depart(state: TableState, person: TablePerson) -> None:
    """During a match the seat stays the person's, who may yet come back to it."""
    person.left, person.since = True, state.version
    if not state.HasField("call"):
        person.ClearField("seat")


def forget(state: TableState, ids: Collection[str]) -> None:
    for number in reversed(range(len(state.people))):
        if state.people[number].id in ids:
            del state.people[number]


def tidy_up(state: TableState) -> None:
    """Draw the consequences of who has left or is away, and give free seats to the bench."""
    between, away = not state.HasField("call"), {node.key for node in state.nodes if node.away}
    for person in state.people:
        seated = person.HasField("seat")
        if person.left:
            if seated and between:
                person.ClearField("seat")
        elif person.stand_in and between:
            depart(state, person)
        elif person.node in away and (between or not seated):
            # Seats are held for people. A script's node asks again if it comes back.
            if not person.lasting or person.kind == "watcher":
                depart(state, person)
            elif seated and state.options.start == "full":
                stand(state, person)
    gone = sorted((one for one in state.people if one.left and not one.HasField("seat")), key=lambda one: one.since)
    if gone:
        # A removed one stays for a while, so that its node learns of it.
        shown = [one.id for one in gone if one.removed or one.kind not in ("watcher", "bot")][-REMEMBERED:]
        forget(state, {one.id for one in gone}.difference(shown))
    needed = {state.keeper, *state.call.members, *(person.node for person in state.people)}
    for number in reversed(range(len(state.nodes))):
        if state.nodes[number].key not in needed:
            del state.nodes[number]
    if between and state.options.start != "league" and not state.seat_holders:
        free = sorted(set(range(state.settings.seats)) - by_seat(state).keys())
        for seat, person in zip(free, in_line(state) if free else (), strict=False):
            sit(state, person, seat)


def fit_seats(state: TableState) -> None:
    """After a change of settings, those whose seat is no more are the first on the bench."""
    for seat, person in by_seat(state).items():
        if seat >= state.settings.seats:
            stand(state, person)
            person.since = 0


def rotate(state: TableState, winners: Collection[int]) -> None:
    """Change the seats after a match, as the table's options say."""
    seated, seats = by_seat(state), state.settings.seats
    if state.options.rotation == "rotate_partners":
        # The first seat stays and the others move on by one, which brings every pairing of four in turn.
        for seat, person in seated.items():
            if seat:
                person.seat = seat % (seats - 1) + 1
        return
    if state.options.rotation == "winners_stay":
        going = [person for seat, person in seated.items() if winners and seat not in winners]
    elif state.options.rotation == "take_turns":
        series = state.options.start == "full"  # Its creator has asked for every match.
        going = [person for person in seated.values() if not (series and person.node == state.creator)]
    else:
        return
    going = [person for person in going if not (person.left or person.stand_in)]
    coming = in_line(state)[len([person for person in seated.values() if person.left or person.stand_in]) :]
    for leaver, comer in zip(sorted(going, key=lambda person: person.since), coming, strict=False):
        swap(state, comer, leaver.seat)


def called(state: TableState) -> list[TablePerson]:
    """Those who were given a seat while away, and for whom the next match waits."""
    between = is_evening(state) and not state.HasField("call")
    return [one for one in state.people if one.called and one.HasField("seat")] if between else []


def pass_over(state: TableState, ids: Collection[str]) -> None:
    """These have not come in time. Each seat goes to the next in line, and stays theirs if there is nobody."""
    for sleeper, comer in zip([one for one in called(state) if one.id in ids], in_line(state), strict=False):
        swap(state, comer, sleeper.seat)
        sleeper.since = 0  # First in line, on coming back.


def _is_kept_for(state: TableState, seat: int, person: TablePerson) -> bool:
    return (state.seat_holders[seat], state.seat_names[seat]) == (person.node, person.name)


def _gives_up_name(state: TableState, gone: TablePerson, comer: TablePerson) -> bool:
    """Whether to forget somebody who has left, so that the newcomer can have the name."""
    if gone.node == comer.node:
        return is_numbered(gone.name, comer.name)
    # A guest who may have wins stays, until the host has said whether this is the same person through another node.
    may_have_wins = is_evening(state) and state.progress > 0 and gone.kind == "guest" and not gone.removed
    return gone.name == comer.name and not may_have_wins


def _seat_for(state: TableState, person: TablePerson, arrival: Arrival) -> int | None:
    """None if every seat is taken. Somebody who is returning takes another seat if the wanted one is gone."""
    taken = {seat: Wish(one.name, one.partner) for seat, one in by_seat(state).items()}
    if len(taken) == state.settings.seats:
        return None
    rules, wanted = rules_of(state.settings), arrival.person
    if state.seat_holders:
        own = (seat for seat in range(len(state.seat_holders)) if _is_kept_for(state, seat, person))
        seat = wanted.seat if wanted.HasField("seat") else next(own, 0)
        return check_seat(rules.seats, taken, check_holder(state, person, seat))
    try:
        if wanted.HasField("seat"):
            return check_seat(rules.seats, taken, wanted.seat)
        return choose_seat(rules, taken, Wish(person.name, person.partner))
    except Refusal:
        if not arrival.returning:
            raise
        return choose_seat(rules, taken, Wish(person.name, ""))
