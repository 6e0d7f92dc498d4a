"""Whole signed records with a chosen ending, made without a network. They pass `read_record` like any other."""

import itertools
import random
import sqlite3
from contextlib import closing
from dataclasses import replace
from functools import lru_cache
from hashlib import sha256

from briscola.v1.game_pb2 import Settings
from briscola.v1.transcript_pb2 import Action, Charter, Endorsement, Handover, Missing, Record, Stop
from briscola_node.deal.dealing import Phase
from briscola_node.deal.group import Group, compose
from briscola_node.game.settings import with_defaults
from briscola_node.match.charter import CheckedCharter
from briscola_node.match.evidence import Evidence
from briscola_node.match.local_seat import LocalSeat
from briscola_node.match.state import State
from briscola_node.match.transcript import Offer, Transcript
from briscola_node.rules import CARDS
from briscola_node.signing import Signer
from briscola_node.store import identity, ledger, seal
from briscola_node.store.rooms import stakes_for
from briscola_node.versions import CHARTER_VERSION

GROUP = Group(CARDS)
# Every seat's audit repeats the multiplications that made the deal.
GROUP.lock = lru_cache(maxsize=4096)(GROUP.lock)
NAMES = ("Ana", "Bo", "Cy", "Di")
_clock_ms = itertools.count(1_750_000_000_000, 60_000)


def signer(name):
    return Signer(sha256(name.encode()).digest())


def make_home(home, name="Ana"):
    """A home whose key is `signer(name)`'s."""
    home.mkdir(parents=True, exist_ok=True)
    renamed = replace(identity.ensure_identity(home), seed=sha256(name.encode()).digest())
    (home / identity.FILE).write_bytes(renamed.serialized())
    return home


def as_version_1(home, *, ties=True):
    """Make a ledger with no provisional match into what the releases before version 2 left."""
    steps = ["DROP TABLE provisional", "DROP TABLE provisional_opponents", *([] if ties else ["DROP TABLE tied"])]
    steps.append("ALTER TABLE modes DROP COLUMN voided")
    with closing(sqlite3.connect(home / ledger.FILE, isolation_level=None)) as db:
        seal.prepare(db)
        db.executescript(";".join(["BEGIN", *steps, "PRAGMA user_version = 1"]))
        seal.renew(db, 1)
        db.execute("COMMIT")


def settings(room="passport", **terms):
    wanted = with_defaults(Settings(room=room, **terms))
    if room:
        wanted.stakes.CopyFrom(stakes_for(wanted))
    return wanted


class Game:
    """One match. By default each seat is a player on a node of its own, whose key follows from its name."""

    def __init__(self, terms=None, *, seed=0, names=NAMES, nodes=None, kinds=None, holders=None):
        terms, self.chance = terms or settings(), random.Random(seed)
        holders = holders or range(terms.seats)
        self.nodes = nodes or [signer(name) for name in names[: max(holders) + 1]]
        charter = Charter(protocol_version=CHARTER_VERSION, table_id=self.chance.randbytes(16), settings=terms)
        for node, name in zip(self.nodes, names, strict=False):
            charter.members.add(key=node.key, name=name)
        for number, holder in enumerate(holders):
            nonce = self.chance.randbytes(16)
            key = self.nodes[holder].for_seat(nonce).key
            kind = kinds[number] if kinds else "player"
            charter.seats.add(name=names[number], key=key, nonce=nonce, member=holder, kind=kind)
        self.charter = CheckedCharter.read(charter.SerializeToString())
        self.seats = [
            LocalSeat(number, self.nodes[seat.member].for_seat(seat.nonce), self.charter.match_id)
            for number, seat in enumerate(charter.seats)
        ]
        self.id = self.charter.match_id.hex()
        self.transcript = Transcript(State.opening(self.charter, GROUP))
        self.evidence = Evidence(self.transcript)
        for member, node in enumerate(self.nodes):
            self.transcript.endorse(node.sign("charter", Endorsement(match_id=self.charter.match_id, member=member)))
        self.ended_at_ms, self.gave_up = next(_clock_ms), False
        self.decisions = []  # What each mover held and chose.

    def play(self, moves=-1, script=None):
        """Random moves, or the script's: so many, or until the match is over."""
        while (state := self.transcript.state).phase is not Phase.AUDITED:
            seat = self.seats[self.transcript.awaited[0]]
            seat.secrets.seeds.setdefault(state.round_number, self.chance.randbytes(32))
            if state.deciding and (word := state.game.forced(seat.choices(state), ())):
                self._act(seat, seat.decide(state, word))
            elif choices := state.deciding and seat.choices(state):
                if not moves:
                    break
                moves -= 1
                word = script.pop(0) if script else "accept" if "accept" in choices else self.chance.choice(choices)
                self.decisions.append((seat.number, seat.cards(state), word))
                self._act(seat, seat.decide(state, word))
            else:
                self._act(seat, seat.routine(state))
        return self

    def play_to(self, points):
        """Look at the deck with every seat's keys, and play the first round so that it ends on these points."""
        state = self.play(0).transcript.state
        keys = zip(*(seat.secrets.locks(state.deal.setup).position_keys for seat in self.seats), strict=True)
        deck = [GROUP.open(point, compose(*each)) for point, each in zip(state.deal.deck.points, keys, strict=True)]
        for _ in range(20_000):
            round, script = state.game.match.deal(deck), []
            while not round.over:
                script.append(self.chance.choice(round.legal))
                round = round.move(script[-1])
            if round.points == points:
                return self.play(len(script), script)
        raise LookupError(f"no play of this deal ends on {points}")

    def draw(self):
        self._act(self.seats[self.transcript.awaited[0]], Action(offer_draw=True))
        return self.play()

    def resign(self, *resigners):
        for number in resigners:
            self._stop(self.seats[number], Stop.WHY_RESIGN)
        return self._answer()

    def resign_unheard(self, number):
        """No other seat answers."""
        self._stop(self.seats[number], Stop.WHY_RESIGN)
        return self

    def cheat(self, number):
        """The seat signs an action that the rules never allow in play."""
        self.evidence.add_proof(self.transcript.offer(self._signed(self.seats[number], Action(reveal=b"early"))))
        return self._answer()

    def vote_out(self):
        """The others vote that the seat whose turn it is has gone."""
        transcript = self.transcript
        for member, node in enumerate(self.nodes):
            if member != self.charter.holders[transcript.awaited[0]]:
                vote = Missing(
                    match_id=self.charter.match_id, member=member, step=transcript.step, head=transcript.head
                )
                vote.stopping = self.evidence.stopping
                vote.accused.append(transcript.awaited[0])
                self.evidence.add_vote(vote, node.sign("missing", vote))
        return self.abandon()

    def abandon(self):
        self.gave_up = True
        return self

    def give_seat(self, number, name, kind):
        given = Handover(match_id=self.charter.match_id, seat=number, name=name, kind=kind, number=1)
        assert self.evidence.handovers.add(self.seats[number].signer.sign("handover", given))
        return self

    def record(self, keeper=0, *, left=False, provisional=False, was_away=False):
        record = Record(
            keeper=self.nodes[keeper].key,
            ended_at_ms=self.ended_at_ms,
            charter=self.charter.payload,
            endorsements=self.transcript.endorsements.values(),
            actions=self.transcript.actions(),
            notices=self.evidence.notices(),
            gave_up=self.gave_up,
            keeper_left=left,
            provisional=provisional,
            keeper_was_away=was_away,
            handovers=self.evidence.handovers.latest(),
        )
        header = b"briscola record 3\n" if provisional or record.handovers else b"briscola record 1\n"
        return header + self.nodes[keeper].sign("record", record).SerializeToString()

    def save(self, home, keeper=0, **how):
        path = home / "records" / f"{self.id}.briscola"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.record(keeper, **how))
        return path

    def _signed(self, seat, action):
        action.match_id, action.seat = self.charter.match_id, seat.number
        action.step, action.head = self.transcript.step, self.transcript.head
        return seat.signer.sign("action", action)

    def _act(self, seat, action):
        assert self.transcript.offer(self._signed(seat, action), own=True) is Offer.ACCEPTED

    def _answer(self):
        for number in self.evidence.awaited():
            self._stop(self.seats[number], Stop.WHY_ANSWER)
        return self

    def _stop(self, seat, why):
        round, transcript = max(seat.secrets.seeds, default=0), self.transcript
        stop = Stop(
            match_id=self.charter.match_id, seat=seat.number, step=transcript.step, head=transcript.head, why=why
        )
        stop.round, stop.seed = round, seat.secrets.seeds.get(round, b"")
        assert self.evidence.add_stop(seat.signer.sign("stop", stop))


def won(seed, terms=None, **table):
    """The quickest win for seat 0: seat 1 resigns before the deal."""
    return Game(terms, seed=seed, **table).resign(1)


def lost(seed, terms=None, **table):
    return Game(terms, seed=seed, **table).resign(0)
