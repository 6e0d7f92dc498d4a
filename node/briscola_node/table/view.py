"""A table as its clients see it."""

from __future__ import annotations

from collections.abc import Iterable

from briscola.v1.evening_pb2 import Evening, Person
from briscola.v1.events_pb2 import Lobby
from briscola.v1.game_pb2 import Occupant
from briscola.v1.keeping_pb2 import TablePerson, TableState
from briscola.v1.transcript_pb2 import Charter
from briscola_node.game.settings import rules_of
from briscola_node.game.view import sides
from briscola_node.table import namesakes, seating
from briscola_node.table import state as ask
from briscola_node.table.outlook import Outlook
from briscola_node.table.score import Score


def evening(outlook: Outlook, score: Score, *, playing: bool) -> Evening:
    """What all the clients of one node share. `playing` says that a match has yet to end on their screens."""
    state, node, in_touch = outlook.state, outlook.node, outlook.in_touch
    names, host = {entry.key: entry.name for entry in state.nodes}, ask.host_of(state)
    view = Evening(edition=outlook.edition, settings=state.settings, options=state.options, matches=score.matches)
    view.scripted, view.ended = state.scripted, state.closed and ask.is_evening(state)
    if state.call.HasField("bench_call"):
        view.bench_call.CopyFrom(state.call.bench_call)
    view.sides.extend(sides(rules_of(state.settings)))
    if in_touch:
        view.keeper, view.host = names[state.keeper], host.id if host else ""
    view.state = "playing" if playing or state.call.charter or state.call.after.call else "between"
    if view.state == "between" and state.HasField("call"):
        view.state = "starting"
    elif view.state == "between" and (why := ask.obstacle(state, view.host)):
        view.cannot_start.CopyFrom(why.text)
    seated = [person for _, person in sorted(ask.by_seat(state).items())]
    watchers = [person for person in state.people if person.kind == "watcher" and not person.left]
    gone = [one for one in state.people if one.left and not one.HasField("seat") and one.kind in ("player", "guest")]
    gone = [person for person in gone if not person.superseded]
    in_line, called = ({one.id for one in people} for people in (ask.in_line(state), seating.called(state)))
    for person in (*seated, *ask.bench(state), *watchers, *gone):
        shown = Person(id=person.id, name=person.name, kind=person.kind, node=names[person.node], left=person.left)
        shown.local, shown.autopilot = person.node == node, "" if person.kind == "bot" else person.autopilot
        if person.HasField("seat"):
            shown.seat = person.seat
        if not person.left:
            lost_keeper = not in_touch and person.node == state.keeper != node
            shown.resting, shown.ready = person.resting, person.ready
            shown.away = lost_keeper or ask.is_away(state, person)
            shown.called, shown.deputy, shown.barred = person.id in called, person.deputy, ask.is_barred(state, person)
            waits = not (person.HasField("seat") or person.resting or person.kind == "watcher")
            shown.passed_over = waits and person.id not in in_line
            shown.namesake = _namesake_to_ask_about(outlook, person)
        view.people.append(shown)
    ids = {(person.node, person.name): person.id for person in (*seated, *ask.bench(state), *gone)}
    for line in namesakes.merged(state, score.lines):
        view.score.add(name=line.name, played=line.played, won=line.won, person=ids.get((line.node, line.name), ""))
    return view


def evening_for(shared: Evening, outlook: Outlook, person: str) -> Evening:
    view = Evening()
    view.CopyFrom(shared)
    view.you, own = person, ask.person_with(outlook.state, person)
    if own and ask.is_barred(outlook.state, own) and outlook.why_barred:
        view.barred.CopyFrom(outlook.why_barred)
    # A host who starts a match accepts its stake by that, so a deputy may have one more person to wait for.
    if own and own.deputy and person != view.host and view.state == "between" and (why := ask.obstacle(outlook.state)):
        view.cannot_start.CopyFrom(why.text)
    if takeover := outlook.takeover_for(person):
        view.takeover.CopyFrom(takeover)
    if choice := outlook.choice_for(person):
        view.choice.CopyFrom(choice)
        view.choice.names.extend(_names_in_match(outlook)[seat] for seat in choice.seats)
    return view


def only_for(shared: Evening, people: Iterable[Person]) -> Evening:
    """The evening with nobody in it but these."""
    view = Evening()
    view.CopyFrom(shared)
    del view.people[:]
    view.people.extend(people)
    return view


def _namesake_to_ask_about(outlook: Outlook, person: TablePerson) -> str:
    """During a match, a seat can change hands only among the people of its own node. Any other question waits."""
    if (old := namesakes.namesake_of(outlook.state, person)) is None:
        return ""
    in_match = outlook.state.HasField("call") and old.HasField("seat")
    can_take_over = old.node == person.node == outlook.node and not person.HasField("seat")
    return old.id if can_take_over or not in_match else ""


def _names_in_match(outlook: Outlook) -> dict[int, str]:
    """By seat. If the table has gone on to another match, those of ours are only in its charter."""
    names = {seat: person.name for seat, person in ask.by_seat(outlook.state).items()}
    if not outlook.choosing.question.seats:
        return names
    signed = {number: seat.name for number, seat in enumerate(Charter.FromString(outlook.match.charter).seats)}
    return signed | names if outlook.state.call.id == outlook.match.call else names | signed


def occupant(state: TableState, person: TablePerson) -> Occupant:
    node = ask.node_with(state, person.node)
    return Occupant(seat=person.seat, name=person.name, kind=person.kind, node=node.name if node else "")


def lobby_for(state: TableState, person: str) -> Lobby:
    seated, host = ask.by_seat(state), ask.host_of(state)
    return Lobby(
        occupants=[occupant(state, seated[seat]) for seat in sorted(seated)],
        seat=next((seat for seat, one in seated.items() if one.id == person), None),
        hosting=host is not None and host.id == person,
    )
