"""What the keeper does with each request. A refused one raises Refusal, and the caller throws the draft away."""

from __future__ import annotations

from briscola.v1.evening_pb2 import BenchCall, Change, Deputy, Place
from briscola.v1.keeping_pb2 import NodeNews, TablePerson, TableState
from briscola.v1.table_link_pb2 import TableRequest
from briscola_node import limits
from briscola_node.game.settings import rules_of
from briscola_node.refusal import Code, Refusal
from briscola_node.table import calls, choosing, namesakes, seating
from briscola_node.table import state as ask
from briscola_node.table.partners import Wish, check_seat


def carry_out(draft: TableState, node: bytes, request: TableRequest, table_id: bytes, salt: bytes) -> None:
    """`node` sent the request, and may speak only for its own people."""
    if node in draft.removed:
        raise ask.removed_by_host()
    request.DiscardUnknownFields()
    match request.WhichOneof("kind"):
        case "arrival":
            seating.arrive(draft, node, request.arrival)
        case "news":
            _note(draft, node, request.news)
        case "agreement":
            calls.agree(draft, node, request.agreement, table_id)
        case "decline":
            calls.decline(draft, node, request.decline)
        case "ended" if request.ended.ByteSize() <= limits.CHARTER_BYTES:
            calls.end(draft, node, request.ended, salt)
        case "replacement":
            _replace(draft, node, request.replacement)
        case "update" if ask.is_sound_person(request.update):
            seating.update(draft, _own(draft, node, request.person), request.update)
        case "depart":
            seating.depart(draft, _own(draft, node, request.person))
        case "change":
            _change(draft, _own(draft, node, request.person), request.change, salt)
        case _:
            raise Refusal("A message was malformed.", Code.BAD_MESSAGE)


def stale() -> Refusal:
    return Refusal("The table has changed meanwhile. Look at it again.", Code.STALE_TABLE)


def _own(draft: TableState, node: bytes, asker: str) -> TablePerson:
    person = ask.person_with(draft, asker)
    if person is None or person.node != node or person.left:
        raise Refusal("You have left this table.", Code.LEFT_TABLE)
    return person


def _note(draft: TableState, node: bytes, news: NodeNews) -> None:
    if (entry := ask.node_with(draft, node)) and news.ByteSize() <= limits.NOTE_BYTES:
        entry.news.CopyFrom(news)


def _replace(draft: TableState, node: bytes, comer: TablePerson) -> None:
    old = ask.by_seat(draft).get(comer.seat)
    if draft.call.charter and old and old.node == node and comer.kind != "watcher":
        seating.swap(draft, seating.enter(draft, node, comer), comer.seat)
        if len(ask.bench(draft)) > 2 * limits.BENCH:
            raise Refusal("The bench is full: it takes {most} people.", Code.TABLE_FULL, most=limits.BENCH)


def _change(draft: TableState, asker: TablePerson, change: Change, salt: bytes) -> None:
    kind, hosting = change.WhichOneof("kind"), asker == ask.host_of(draft)
    if asker.kind == "watcher":
        raise Refusal("Watchers cannot change the table.", Code.NOT_ALLOWED)
    running = ask.runs_table(draft, asker.id)
    if kind in ("settings", "options", "close", "deputy") and not hosting:
        raise _only_the_host()
    if kind in ("start", "same_person") and not running:
        raise _only_the_host()
    if kind in ("start", "settings") and draft.HasField("call"):
        raise Refusal("A match is in play. Wait for its end.", Code.MATCH_STARTED)
    if change.HasField("edition") and change.edition != draft.edition:
        raise stale()
    if kind in ("settings", "options") and ask.is_tournament(draft):
        raise Refusal("A tournament's settings cannot be changed.", Code.NOT_ALLOWED)
    match kind:
        case "partner" if ask.is_tournament(draft):
            _choose_partner(draft, asker, change.partner)
        case "start" if change.start:
            if why := ask.obstacle(draft, asker.id if hosting else ""):  # A deputy accepts a stake first.
                raise why
            asker.ready = True
            calls.call(draft, salt)
        case "place":
            _place(draft, asker, change.place, running)
        case "settings":
            rules_of(change.settings)
            if change.settings != draft.settings:
                draft.settings.CopyFrom(change.settings)
                seating.fit_seats(draft)
                for person in draft.people:  # Those that are still ready say so again.
                    person.ready &= draft.options.start == "league"
        case "options" if not draft.scripted:  # A rotation would move scripts, which choose their own seats.
            draft.options.rotation = ask.checked_options(change.options).rotation
        case "remove":
            _remove(draft, asker, _named(draft, change.remove), hosting)
        case "deputy":
            _appoint(draft, change.deputy)
        case "same_person":
            namesakes.settle(draft, _named(draft, change.same_person.person), same=change.same_person.same)
        case "pause":
            _call_from_bench(draft, asker, pause=change.pause)
        case "choose":
            choosing.order(draft, asker, change.choose)
        case "close" if change.close:
            if any(not node.away and node.key in draft.call.members for node in draft.nodes):
                raise Refusal("A match is in play. Wait for its end.", Code.MATCH_STARTED)
            draft.closed = True
        case _:
            raise Refusal("Say what to change at the table.", Code.BAD_REQUEST)


def _named(draft: TableState, person_id: str) -> TablePerson:
    person = ask.person_with(draft, person_id)
    if person is None or person.left:
        raise Refusal("That person is not at the table.", Code.NOT_FOUND)
    return person


def _place(draft: TableState, asker: TablePerson, place: Place, running: bool) -> None:
    person = _named(draft, place.person or asker.id)
    if person != asker and not running:
        raise _only_the_host()
    if person.kind == "watcher":
        raise Refusal("Watchers cannot change the table.", Code.NOT_ALLOWED)
    if person != asker and ask.is_for_one_match(draft, person):
        raise Refusal("At this table each player chooses their own seat.", Code.NOT_ALLOWED)
    if not (person.HasField("seat") or place.HasField("seat")):
        if person.resting == place.wait:
            seating.stand(draft, person, resting=not place.wait)
    elif draft.HasField("call"):
        raise ask.seats_are_fixed()
    elif not place.HasField("seat"):
        seating.stand(draft, person, resting=not place.wait)
    elif draft.options.start == "league":
        raise Refusal("A league's matches are played at side tables.", Code.NOT_ALLOWED)
    elif not person.HasField("seat") or person.seat != place.seat:
        # The host may take a seat from another, who gets the mover's old one. That is never done to a script.
        taken = {
            seat: Wish(one.name, "")
            for seat, one in ask.by_seat(draft).items()
            if not running or ask.is_for_one_match(draft, one)
        }
        seat = seating.check_holder(draft, person, check_seat(draft.settings.seats, taken, place.seat))
        seating.swap(draft, person, seat)


def _appoint(draft: TableState, deputy: Deputy) -> None:
    person = _named(draft, deputy.person)
    if not (ask.is_evening(draft) and choosing.is_person(person)):
        raise Refusal("Only somebody who plays at a screen can run the evening.", Code.NOT_ALLOWED)
    person.deputy = deputy.appointed


def _call_from_bench(draft: TableState, asker: TablePerson, *, pause: bool) -> None:
    if not draft.call.charter:
        raise Refusal("The match has not started.", Code.NOT_STARTED)
    if ask.has_stake(draft):
        raise Refusal("In a room, only the players can pause.", Code.NOT_ALLOWED)
    here = {node.key for node in draft.nodes if not node.away and node.news.dropped != draft.call.id}
    if not (seats := sorted(seat for seat, one in ask.by_seat(draft).items() if one.node in here)):
        raise Refusal("Nobody else is at the table.", Code.NOT_ALLOWED)
    # Each seat can ask for only so many pauses, so they take turns.
    number = draft.call.bench_call.number % 2**31 + 1
    seat = seats[number // 2 % len(seats)]
    draft.call.bench_call.CopyFrom(BenchCall(number=number, name=asker.name, pause=pause, seat=seat))


def _choose_partner(draft: TableState, asker: TablePerson, wanted: str) -> None:
    if not draft.settings.couples:
        raise Refusal("This table does not play in couples, so there are no partners.", Code.BAD_REQUEST)
    if wanted == asker.id:
        raise Refusal("You cannot be your own partner.", Code.BAD_REQUEST)
    asker.partner = wanted and _named(draft, wanted).name.casefold()


def _remove(draft: TableState, asker: TablePerson, person: TablePerson, hosting: bool) -> None:
    if not (hosting or (asker.owner and person.node == asker.node) or (asker.deputy and _is_spare_bot(person))):
        raise Refusal("Only the host can remove another node's player.", Code.NOT_ALLOWED)
    if person.HasField("seat") and draft.HasField("call"):
        raise ask.seats_are_fixed()
    seating.depart(draft, person)
    person.removed = True
    others = (one for one in draft.people if one.node == person.node and not one.left and one.kind != "watcher")
    if person.node != asker.node and not any(others):
        draft.removed[:] = [*draft.removed, person.node][-ask.MOST_PEOPLE :]
        for one in draft.people:
            if one.node == person.node and not one.left:
                seating.depart(draft, one)


def _is_spare_bot(person: TablePerson) -> bool:
    """To remove a bot that runs its own node would shut that node out, which is for the host to do."""
    return person.kind == "bot" and not person.owner


def _only_the_host() -> Refusal:
    return Refusal("Only the host can do that.", Code.NOT_ALLOWED)
