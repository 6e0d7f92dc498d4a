"""Tables as they are listed: to the LAN, and to the node's owner."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from briscola.v1 import player_pb2 as pb
from briscola.v1.keeping_pb2 import StoredClient, StoredTable, TableState
from briscola_node.match.charter import CheckedCharter
from briscola_node.service.runtime.location import Location
from briscola_node.service.tables.table import Table
from briscola_node.table import state as ask


def listing(table: Table) -> pb.Listing:
    state, names = table.state, [person.name for _, person in sorted(ask.by_seat(table.state).items())]
    return pb.Listing(
        table_id=table.table_id.hex(),
        host=ask.keepers_name(state),
        settings=state.settings,
        names=names,
        free_seats=state.settings.seats - len(names),
        started=state.HasField("call"),
        lasting=not state.scripted,
    )


def describe_open(table: Table) -> pb.OpenTable:
    clients = (visit.stored() for visit in table.audience if not visit.left)
    told = _describe(table.table_id, table.state, str(table.invite), clients)
    told.state = "ended" if ask.is_over(table.state) and not table.match else table.evening.state
    if table.match:
        told.match_id = table.match.charter.match_id.hex()
    elif told.state == "ended" and table.machine.match.call:
        told.match_id = CheckedCharter.read(table.machine.match.charter).match_id.hex()
    return told


def describe_stored(stored: StoredTable, location: Location) -> pb.OpenTable:
    own = replace(location.invite(stored.table_id, stored.secret), relay=stored.relay)
    invite = str(own) if stored.state.keeper == stored.node else ""
    told = _describe(stored.table_id, stored.state, invite, stored.clients)
    told.state = "stored"
    told.match_id = CheckedCharter.read(stored.match.charter).match_id.hex() if stored.match.call else ""
    return told


def _describe(table_id: bytes, state: TableState, invite: str, clients: Iterable[StoredClient]) -> pb.OpenTable:
    told = pb.OpenTable(table_id=table_id.hex(), invite=invite, host=ask.keepers_name(state), settings=state.settings)
    told.lasting = not state.scripted
    # At a script's table the names are those of the seats, so a host without one is left out.
    there = (one for one in state.people if not (one.left or one.kind == "watcher" or (one.resting and state.scripted)))
    told.names.extend(person.name for person in there)
    for client in sorted(clients, key=lambda client: not client.person.owner):
        person = ask.person_with(state, client.person.id) or client.person
        told.clients.add(
            ticket=pb.Ticket(token=client.token, invite=invite),
            name=person.name,
            kind=person.kind,
            seat=person.seat if person.HasField("seat") else None,
            owner=client.person.owner,
        )
    return told
