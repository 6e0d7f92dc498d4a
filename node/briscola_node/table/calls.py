"""How the keeper opens a match and closes it. These functions change the state that they get, but for `draw_up`.

between --call--> starting --every member agrees--> playing --ended--> between
   ^                 |  ^                              |
   '-----cancel------'  '-----ended, with seats lost---'
"""

from __future__ import annotations

from hashlib import sha256

from briscola.v1.keeping_pb2 import CallEnded, TablePerson, TableState
from briscola.v1.table_link_pb2 import Agreement
from briscola.v1.transcript_pb2 import Charter, Seat
from briscola_node import limits
from briscola_node.match.charter import well_seated
from briscola_node.refusal import Code, Refusal
from briscola_node.signing import KEY_SIZE
from briscola_node.table import seating
from briscola_node.table.state import bench, by_seat, has_stake, id_prefix, is_away, is_for_one_match, obstacle
from briscola_node.versions import CHARTER_VERSION

# The bots that a keeper runs on another node's word, and the one that it takes when nobody has named any.
STAND_INS = ("random", "greedy", "expert", "easy", "medium", "hard")
USUAL_STAND_IN = "greedy"
CALL_ID_SIZE = 8


def bot_name(bot: str) -> str:
    return f"{bot.capitalize()} bot"


def call(state: TableState, salt: bytes) -> None:
    """Ask the nodes of the seated people to agree to a match. `salt` is random, and differs at each keeper's start."""
    state.ClearField("call")
    state.call.id = sha256(salt + state.version.to_bytes(4, "big")).digest()[:CALL_ID_SIZE]
    holders = {person.node for person in by_seat(state).values()} - {state.keeper}
    state.call.members.extend([state.keeper, *(node.key for node in state.nodes if node.key in holders)])
    state.call.seats.extend(Seat() for _ in range(state.settings.seats))


def draw_up(state: TableState, table_id: bytes) -> Charter | None:
    """The charter that the state's seats and settings make, without keys and nonces. None if they make none."""
    members, seated = list(state.call.members), by_seat(state)
    if len(seated) != state.settings.seats or not all(person.node in members for person in seated.values()):
        return None
    rest = state.call.after.rest
    charter = Charter(settings=state.settings)
    if state.call.HasField("after"):
        charter.CopyFrom(rest)
        del charter.members[:], charter.seats[:]
    charter.protocol_version, charter.table_id = CHARTER_VERSION, table_id
    names = {node.key: node.name for node in state.nodes}
    for key in members:
        charter.members.add(key=key, name=names[key])
    for seat, person in sorted(seated.items()):
        # A seat that goes on keeps its name in the charter, even if its node has given it to another guest.
        known = rest.seats[seat] if seat < len(rest.seats) and rest.seats[seat].name else person
        charter.seats.add(name=known.name, kind=known.kind, member=members.index(person.node))
    return charter


def agree(state: TableState, node: bytes, agreement: Agreement, table_id: bytes) -> None:
    now = state.call
    if agreement.call != now.id or now.charter or node not in now.members or node in now.agreed:
        return
    own = {seat for seat, person in by_seat(state).items() if person.node == node}
    sizes = {(len(seat.key), len(seat.nonce)) for seat in agreement.seats.values()}
    if own != set(agreement.seats) or not sizes <= {(KEY_SIZE, limits.NONCE_SIZE)}:
        raise Refusal("The request for a seat is malformed.", Code.BAD_MESSAGE)
    now.agreed.append(node)
    for number, seat in agreement.seats.items():
        now.seats[number].key, now.seats[number].nonce = seat.key, seat.nonce
    if len(now.agreed) < len(now.members):
        return
    charter = draw_up(state, table_id) or Charter()
    for seat, given in zip(charter.seats, now.seats, strict=False):
        seat.key, seat.nonce = given.key, given.nonce
    if not well_seated(charter, state.settings.seats):
        decline(state, node, now.id)
        return
    now.charter = charter.SerializeToString()
    del now.agreed[:], now.seats[:]
    for entry in state.nodes:
        entry.played |= entry.key in now.members
    state.progress += 1
    for person in state.people:
        person.ready &= not (person.HasField("seat") or (person.owner and person.node == now.members[0]))


def decline(state: TableState, node: bytes, call_id: bytes) -> None:
    if call_id == state.call.id and not state.call.charter and node in state.call.members:
        state.ClearField("call")
        for person in state.people:
            person.ready &= person.node != node


def end(state: TableState, node: bytes, ended: CallEnded, salt: bytes) -> None:
    """The first member to say how the match ended is believed. It only moves seats: the score comes from records."""
    if ended.call != state.call.id or not state.call.charter or node not in (state.keeper, *state.call.members):
        return
    state.progress += 1
    if ended.lost and not has_stake(state):
        _fill_lost_seats(state, ended)
        call(state, salt)
        state.call.after.CopyFrom(ended)
    else:
        _close_call(state)
        seating.rotate(state, ended.winners)


def review(state: TableState, salt: bytes) -> None:
    """Drop a call that can come to nothing, and make the one that needs no host."""
    if state.HasField("call"):
        here = {person.node for person in state.people if not person.left} | {state.keeper}
        members = [node for node in state.nodes if node.key in state.call.members]
        if not state.call.charter:
            left = not state.call.HasField("after") and any(person.left for person in by_seat(state).values())
            if left or state.call.members[:1] != [state.keeper] or any(n.away or n.key not in here for n in members):
                state.ClearField("call")
        else:
            out = [node for node in members if node.key not in here or node.news.dropped == state.call.id]
            if out and all(node.away or node in out for node in members):
                state.progress += 1
                _close_call(state)
    seating.tidy_up(state)
    if state.options.start == "full" and not state.closed and obstacle(state) is None:
        call(state, salt)


def _close_call(state: TableState) -> None:
    state.ClearField("call")
    for person in by_seat(state).values():
        if is_for_one_match(state, person):
            person.ClearField("seat")


def _fill_lost_seats(state: TableState, ended: CallEnded) -> None:
    choice = state.call.choice
    bot = (choice.bot or state.settings.stand_in).lower()
    bot = bot if bot in STAND_INS else USUAL_STAND_IN
    chosen = [person for person in bench(state) if person.id == choice.person and not is_away(state, person)]
    for seat in sorted(set(ended.lost) & set(range(state.settings.seats))):
        if chosen:
            person = chosen.pop()
        else:
            wanted = TablePerson(name=bot_name(bot), kind="bot", node=state.keeper, autopilot=bot, stand_in=True)
            wanted.id, wanted.lasting = f"{id_prefix(state.keeper)}{ended.call[:6].hex()}{seat}", True
            person = seating.enter(state, state.keeper, wanted)
        seating.swap(state, person, seat)
