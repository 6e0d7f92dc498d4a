"""Each reader of outside bytes as one function, which may refuse but never raise anything else.

Random bytes would only ever exercise the signature check, so a target signs its input where a cheat could.
The first byte picks the target's variant; `samples` gives honest inputs to mutate.
"""

import contextlib
import itertools
from functools import cache
from hashlib import sha256
from pathlib import Path

from briscola.v1.evening_pb2 import TableOptions
from briscola.v1.game_pb2 import Settings
from briscola.v1.keeping_pb2 import StoredTable, TablePerson, TableState
from briscola.v1.table_link_pb2 import Agreement, Arrival, Keeping, TableRequest
from briscola.v1.table_pb2 import Actions, Chat, Envelope, Status, Vote, Whereabouts
from briscola.v1.transcript_pb2 import Action, Missing, Notices, Pause, Proof, Seat, Signed, Stop
from briscola_client.cli.screens.jsonlines import read_line
from briscola_node.game.needs import parse_move
from briscola_node.game.settings import with_defaults
from briscola_node.match.charter import CheckedCharter, occupants
from briscola_node.match.effects import Save, Send
from briscola_node.match.record import read_record, write_record
from briscola_node.match.replica import Replica
from briscola_node.net.invite import Invite, _spell, read_invite
from briscola_node.net.link import peers_refusal
from briscola_node.refusal import Refusal
from briscola_node.signing import Signer, parse
from briscola_node.table.machine import TableMachine
from briscola_node.table.state import checked_options, id_prefix, is_sound
from briscola_node.table.talk import Talk, voice_of
from briscola_node.table.whereabouts import AddressBook
from tests.charters import charter_of, nonce_of
from tests.simulation.standins import CHEAP_GROUP

US, PEER = Signer(b"u" * 32), Signer(b"p" * 32)
SETTINGS, TABLE_ID = with_defaults(Settings()), b"t" * 16
PEER_SEAT = PEER.for_seat(nonce_of(1))
# How far the match has gone when the peer's message arrives: each phase of the deal, and the first tricks.
MOMENTS = 16
HEADER = b"briscola record 1\n"
BO = TablePerson(id=id_prefix(PEER.key), name="Bo", kind="player", node=PEER.key, owner=True, ready=True)


TERMS = CheckedCharter.read(charter_of(SETTINGS, (US, PEER), TABLE_ID).SerializeToString())


def new_replica(signer):
    counter = itertools.count()
    return Replica(TERMS, signer, CHEAP_GROUP, lambda size: sha256(signer.key + b"%d" % next(counter)).digest(), 0)


@cache
def honest_match(cards=40):
    """Our journal, all that the peer sent, and our table, in a match that the peer resigns after so many cards."""
    replicas, journal, heard, played = [new_replica(US), new_replica(PEER)], [], [], 0
    for member, replica in enumerate(replicas):
        replica.begin(0)
        replica.link(1 - member, 0)
    while not replicas[0].verdict:
        for member, replica in enumerate(replicas):
            while replica.work(0):
                pass
            if turn := replica.local.turns.get(member):
                played += 1
                replica.move(member, "resign" if cards < 40 and played > cards and member else turn.legal[0], None, 0)
            for effect in replica.drain():
                if isinstance(effect, Send):
                    replicas[effect.member].receive(member, effect.envelope, 0)
                    heard += [effect.envelope] * member
                elif isinstance(effect, Save) and member == 0:
                    journal.append(effect.entry)
    return journal, heard, replicas[0]


def signed(signer, domain, payload):
    return Signed(payload=payload, signature=signer.signature(domain, payload))


def _action(replica, data):
    here = Action(match_id=TERMS.match_id, step=replica.transcript.step, head=replica.transcript.head, seat=1)
    return signed(PEER_SEAT, "action", here.SerializeToString() + data)


def _stop(replica, data):
    here = Stop(match_id=TERMS.match_id, step=replica.transcript.step, head=replica.transcript.head, seat=1)
    return Status(notices=Notices(stops=[signed(PEER_SEAT, "stop", here.SerializeToString() + data)]))


_WRAPS = [
    lambda replica, data: parse(Envelope, data, 1 << 20) or Envelope(),
    lambda replica, data: Envelope(actions=Actions(actions=[_action(replica, data)])),
    lambda replica, data: Envelope(status=Status(notices=Notices(proofs=[Proof(actions=[_action(replica, data)])]))),
    lambda replica, data: Envelope(status=_stop(replica, data)),
    lambda replica, data: Envelope(status=Status(ended=True, notices=Notices(missing=[signed(PEER, "missing", data)]))),
    lambda replica, data: Envelope(
        status=Status(vote=signed(PEER, "vote", data), elected=[signed(PEER, "vote", data)])
    ),
    lambda replica, data: Envelope(status=Status(pause=[signed(PEER_SEAT, "pause", data)])),
]


def match_message(data):
    """Whatever a member sends, our table takes it, ends in bounded time, and writes a record that verifies."""
    wrap, moment = divmod(data[0] if data else 0, MOMENTS)
    replica = new_replica(US)
    replica.restore(honest_match()[0][: 3 + moment], 0, 0)
    replica.link(1, 0)
    replica.receive(1, Envelope(status=Status(step=1, head=TERMS.match_id)), 0)
    replica.receive(1, _WRAPS[wrap % len(_WRAPS)](replica, data[1:]), 0)
    for tick in range(400):
        while replica.work(tick * 2.5):
            pass
        replica.tick(tick * 2.5)
        if replica.evidence.paused:
            replica.move(0, "go_on", None, tick * 2.5)
        if replica.verdict:
            assert read_record(write_record(replica.verdict, US), CHEAP_GROUP).ending == replica.verdict.ending
            return
    raise AssertionError("The match never ended.")


def lobby():
    """A script's table that we keep. We have one of its two seats, and the peer has linked to it."""
    state = TableState(keeper=US.key, creator=US.key, settings=SETTINGS, scripted=True)
    state.options.CopyFrom(checked_options(TableOptions(start="full")))
    state.nodes.add(key=US.key, name="Ana")
    seat = Seat(key=US.for_seat(nonce_of(0)).key, nonce=nonce_of(0))
    machine = TableMachine(StoredTable(node=US.key, table_id=TABLE_ID, state=state), lambda: seat, 0)
    ana = TablePerson(id=id_prefix(US.key), name="Ana", kind="player", node=US.key, owner=True)
    machine.arrive(ana, 0, accepting=True)
    machine.link(PEER.key, 0)
    return machine


def lobby_message(data):
    variant, body = (data[0] if data else 0) % 5, data[1:]
    envelope, machine, addresses = parse(Envelope, body, 1 << 20) or Envelope(), lobby(), AddressBook()
    if variant:
        machine.receive(PEER.key, Keeping(request=TableRequest(arrival=Arrival(person=BO))), 0)
    if variant in (0, 4):
        str(peers_refusal(envelope.refusal))
        if envelope.keeping.request.HasField("agreement"):
            envelope.keeping.request.agreement.call = machine.state.call.id
        machine.receive(PEER.key, envelope.keeping, 0)
    elif variant == 1:
        with contextlib.suppress(Refusal):
            occupants(CheckedCharter.read(body).message)
    elif variant == 2:
        said = Talk(US, StoredTable(table_id=TABLE_ID)).hear(signed(PEER, "chat", body), machine.state, 0)
        assert said is None or "\x1b" not in said.text
    elif addresses.hear(signed(PEER, "whereabouts", body), {PEER.key}, 0):
        for address in addresses.of(PEER.key).addresses:
            read_invite(address)
    assert is_sound(machine.state)
    if machine.state.call.charter:
        CheckedCharter.read(machine.state.call.charter)  # Whoever is seated must fit a valid charter.


def record(data):
    body = data[1:]
    with contextlib.suppress(Refusal):
        file = HEADER + signed(US, "record", body).SerializeToString() if data[:1] == b"\1" else body
        assert read_record(file, CHEAP_GROUP).explanation


def invite(data):
    body = data[1:]
    with contextlib.suppress(Refusal):
        read = read_invite(_spell(body) if data[:1] == b"\1" else body.decode(errors="surrogateescape"))
        assert read.addresses


def json_line(data):
    with contextlib.suppress(Refusal):
        parse_move(getattr(read_line(data.decode(errors="replace")), "move", ""))


TARGETS = {target.__name__: target for target in (match_message, lobby_message, record, invite, json_line)}


@cache
def samples(name):
    def tagged(variant, message):
        return bytes([variant]) + (message if isinstance(message, bytes) else message.SerializeToString())

    if name == "match_message":
        heard = honest_match(4)[1]
        bodies = [Action.FromString(signed.payload) for envelope in heard for signed in envelope.actions.actions]
        for body in bodies:
            for field in ("match_id", "step", "head", "seat"):
                body.ClearField(field)
        bodies += [Action(offer_draw=True), Action(accept_draw=True), Action(reveal=bytes(32))]
        notices = [
            (3, Stop(why=Stop.WHY_DISPUTE, round=1, seed=sha256(PEER.key + b"0").digest())),
            (3, Stop(why=Stop.WHY_ANSWER, cause=Signed(payload=b"x"))),
            (4, Missing(match_id=TERMS.match_id, member=1, stopping=True, accused=[0])),
            (5, Vote(match_id=TERMS.match_id, member=1, term=2, candidate=1)),
            (6, Pause(match_id=TERMS.match_id, seat=1, number=1, asks=True)),
        ]
        kinds = [
            *((0, envelope) for envelope in heard),
            *((wrap, body) for wrap in (1, 2) for body in bodies),
            *notices,
        ]
        return [tagged(wrap * MOMENTS + moment, message) for wrap, message in kinds for moment in range(MOMENTS)]
    if name == "lobby_message":
        agreement = Agreement(seats={1: Seat(key=PEER_SEAT.key, nonce=nonce_of(1))})
        return [
            tagged(0, Envelope(keeping=Keeping(request=TableRequest(arrival=Arrival(person=BO))))),
            tagged(4, Envelope(keeping=Keeping(request=TableRequest(agreement=agreement)))),
            tagged(0, Envelope(refusal=Refusal("No {name}.", name="Ana").text)),
            tagged(1, TERMS.payload),
            tagged(2, Chat(table_id=TABLE_ID, node=PEER.key, seat=voice_of(BO.id), serial=1, text="¡hola!")),
            tagged(3, Whereabouts(node=PEER.key, serial=1, addresses=["127.0.0.1:7", "[::1]:7"])),
        ]
    if name == "record":
        files = [write_record(honest_match(cards)[2].verdict, US) for cards in (2, 40)]
        return [tagged(0, files[0]), *(tagged(1, Signed.FromString(file[len(HEADER) :]).payload) for file in files)]
    if name == "invite":
        word = str(Invite(("127.0.0.1:7",), b"p" * 12, b"tt"))
        return [tagged(0, word.encode()), tagged(0, b"[fe80::1%2]:7"), tagged(1, b"\x64\0\7\x7f\0\0\1" + bytes(22))]
    return [b'{"move": "Ao", "turn": 7}', b'{"say": "\\u00a1hola!", "turn": "7"}']


def write_samples(name, folder):
    for number, sample in enumerate(samples(name)):
        (Path(folder) / f"sample-{number}").write_bytes(sample)
