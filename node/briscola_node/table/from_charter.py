"""A table for a match whose journal holds none, as the journals of release 1 do not."""

from __future__ import annotations

from briscola.v1.evening_pb2 import TableOptions
from briscola.v1.journal_pb2 import Opening
from briscola.v1.keeping_pb2 import StoredTable, TablePerson, TableState
from briscola_node.match.charter import CheckedCharter
from briscola_node.names import unique_name
from briscola_node.table import state as ask
from briscola_node.table.calls import CALL_ID_SIZE


def table_from(opening: Opening, node: bytes) -> StoredTable:
    """A script's table with that match in play. Every member builds the same state, so they are at one table again."""
    charter = CheckedCharter.read(opening.charter)
    state = _state_of(charter, private=bool(opening.secret))
    stored = StoredTable(node=node, table_id=charter.message.table_id, secret=opening.secret, state=state)
    stored.via, stored.port = state.creator, opening.port
    stored.came_by.extend(opening.came_by)
    stored.public_addresses.extend(opening.public_addresses)
    stored.match.call, stored.match.charter = state.call.id, charter.payload
    seats, seated = {seat.nonce: number for number, seat in enumerate(charter.message.seats)}, ask.by_seat(state)
    for chair in opening.chairs:
        if (seat := seats.get(chair.nonce)) is not None:
            stored.people.append(seated[seat])
            stored.match.seats[seat] = seated[seat].id
        elif chair.owner and (host := ask.person_with(state, ask.id_prefix(node))) and host.resting:
            stored.people.append(host)
        else:
            continue
        person = stored.people[-1]
        person.owner, person.autopilot = chair.owner, chair.bot
        if chair.owner or chair.kind != "bot":
            stored.clients.add(token=chair.token, person=person)
    return stored


def _state_of(charter: CheckedCharter, *, private: bool) -> TableState:
    members = charter.message.members
    creator = members[0]
    state = TableState(version=1, progress=1, keeper=creator.key, creator=creator.key, settings=charter.settings)
    state.options.CopyFrom(ask.checked_options(TableOptions(start="full")))
    state.scripted, state.open_to_strangers = True, not private
    state.call.id, state.call.charter = charter.match_id[:CALL_ID_SIZE], charter.payload
    for member in members:
        state.nodes.add(key=member.key, name=member.name, played=True)
        state.call.members.append(member.key)
    for number, seat in enumerate(charter.message.seats):
        node = members[seat.member].key
        _add(state, TablePerson(name=seat.name, kind=seat.kind, node=node, seat=number))
    if not ask.person_with(state, ask.id_prefix(creator.key)):
        _add(state, TablePerson(name=creator.name, kind="player", node=creator.key, resting=True))
    return state


def _add(state: TableState, person: TablePerson) -> None:
    """A node's player is its owner, whose id is the node's prefix alone."""
    prefix = ask.id_prefix(person.node)
    person.owner = person.kind == "player" and not ask.person_with(state, prefix)
    person.id = prefix if person.owner else f"{prefix}{person.seat}"
    person.name = unique_name(person.name, [other.name for other in state.people])
    state.people.append(person)
