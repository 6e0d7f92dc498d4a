"""One node's part in one match, from the charter to the ending.

Every method takes the time and leaves effects for `drain`. What holds throughout:

- Whatever we sign is saved durably before it is sent, and we sign at most one action for a seat and step.
- We sign only on top of our own transcript, which never shrinks.
- After a restart we sign nothing until the other members have shown that our journal is not behind.
- Once we hold a stop or a proof, we sign no more actions.
- Nothing that a peer sends raises an exception.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable

from briscola.v1.events_pb2 import Away, Back, Event, HeldUp, HostChanged, Waiting
from briscola.v1.journal_pb2 import Entry
from briscola.v1.table_pb2 import Actions, Envelope, Status
from briscola.v1.transcript_pb2 import Endorsement, Signed
from briscola_node.deal.group import Group
from briscola_node.deal.recall import RecallingGroup
from briscola_node.refusal import Code, Refusal
from briscola_node.table import limits, narrator, relay
from briscola_node.table.absence import Absence
from briscola_node.table.book import Book
from briscola_node.table.deadlines import Deadlines
from briscola_node.table.effects import Effect, Finish, Halt, Save, Show
from briscola_node.table.election import Election
from briscola_node.table.ending import proved_ending
from briscola_node.table.following import Following, Seats
from briscola_node.table.hands import Hands
from briscola_node.table.presence import Presence
from briscola_node.table.relay import Relay
from briscola_node.table.restart import CatchUp
from briscola_node.table.signing import Signer
from briscola_node.table.state import Phase
from briscola_node.table.terms import Terms
from briscola_node.table.transcript import Offer, Step
from briscola_node.table.verdict import Verdict


class Table:
    def __init__(
        self,
        terms: Terms,
        signer: Signer,
        group: Group,
        random: Callable[[int], bytes],
        now: float,
        *,
        watching: bool = False,
    ) -> None:
        """A watcher follows the same steps with no seat and no voice."""
        self.terms, self._signer = terms, signer
        self.me = None if watching else terms.member_with(signer.key)
        self.verdict: Verdict | None = None
        self._effects: list[Effect] = []
        self.book = Book(terms, RecallingGroup(group, terms.rules.seats), self._effects, self._on_step)
        self.transcript, self.evidence = self.book.transcript, self.book.evidence
        self.presence = Presence((member for member in terms.members if member != self.me), now)
        self.election = Election(terms, self.me, signer, self.presence)
        self.deadlines = Deadlines(self.evidence, self.presence, now)
        self.catch_up = CatchUp(self.presence, terms.grace_s)
        self.absence: Absence | Following
        if self.me is not None and terms.seats_of(self.me):
            self.absence = Absence(self.evidence, self.presence, self.deadlines, self.catch_up, self.me, signer)
        else:
            self.absence = Following(self.evidence, self.presence, self.deadlines, self.me)
        self.relay = Relay(self.transcript, self.presence, self.election, self.me, self._effects)
        self.hands = Hands(self.book, self.me, signer, random, self._effects, self._signed)
        self._now = self._beat_at = self._ended_at = now
        self._missed_s = 0.0  # What the journal says of our time away.
        self._held_up_by: list[int] = []  # What our clients were last told.
        self._asked: dict[int, int] = {}  # How long our transcript was when we last asked each member for more.
        self._told: object = None  # What our last status to everybody said.
        self._asking = False  # Whether the next one should say that we may be behind.
        self._hosting, self._away, self._stopping, self._halted = (1, 0), set[tuple[int, bool]](), False, False

    def begin(self, endorsements: Iterable[Signed], now: float) -> None:
        """Sign the charter."""
        self._now = now
        if any(seat.signer.key != self.terms.seat_keys[number] for number, seat in self.hands.seats.items()):
            # Whoever holds that key could play in our name.
            self._halt(Refusal("The table's charter is malformed.", Code.BAD_MESSAGE), keep=False)
            return
        if self.me is not None:
            endorsement = Endorsement(match_id=self.terms.match_id, member=self.me)
            self._endorse([self._signer.sign("charter", endorsement)], durable=True)
        self._endorse(endorsements)

    def restore(self, entries: Iterable[Entry], away_s: float, now: float) -> None:
        """Take up a match from its journal. Its events come again, without the turns."""
        self._now = now
        with self.book.reading_back():
            for entry in entries:
                match entry.WhichOneof("kind"):
                    case "endorsement":
                        self._endorse([entry.endorsement])
                    case "seed":
                        self.hands.seats[entry.seed.seat].seeds[entry.seed.round] = entry.seed.seed
                    case "action":
                        self.book.add_action(entry.action)
                    case "proof":
                        self.book.add_proof(entry.proof)
                    case "stop":
                        self.book.add_stop(entry.stop)
                    case "missed_ms":
                        self._missed_s = entry.missed_ms / 1000
        self.begin((), now)
        self.presence.wake(now)
        if isinstance(self.absence, Absence):
            self.catch_up.begin()
            self.absence.wake(now, self._missed_s + max(away_s, 0.001), 0)
        self._review()

    def drain(self) -> list[Effect]:
        effects = self._effects.copy()
        self._effects.clear()
        return effects

    def link(self, member: int, now: float) -> None:
        """A new link to the member is open. It may replace one that we thought good."""
        self._advance(now)
        self.presence.link(member)
        if member == self.election.host:
            self.relay.forget_echoes()
        if self.transcript.step <= 1:  # Until a step is whole, the member may still lack an endorsement.
            self.relay.send(member, relay.start(self.transcript))
        if len(self.transcript):
            self.relay.send(member, Envelope(status=self.status(asking=True)))

    def unlink(self, member: int, now: float) -> None:
        self._advance(now)
        self.presence.unlink(member)
        self._review()

    def receive(self, member: int, envelope: Envelope, now: float) -> None:
        self._advance(now)
        self.presence.hear(member, now)
        match envelope.WhichOneof("kind"):
            case "actions" if self.verdict is None:
                self._hear_actions(member, envelope.actions)
                if not self.evidence.stopping and self.transcript.state.phase is not Phase.OVER:
                    return
            case "start" if envelope.start.charter == self.terms.payload:
                self._endorse(envelope.start.endorsements[: len(self.terms.members)])
            case "status":
                self._hear_status(member, envelope.status)
        self._review()

    def move(self, seat: int, word: str, turn: int | None, now: float) -> None:
        """Raises Refusal, and then changes nothing."""
        self._advance(now)
        if self.verdict or self._halted:
            raise Refusal("The match is over.", Code.MATCH_OVER)
        self.hands.move(seat, word, turn)

    @property
    def long_work_ahead(self) -> bool:
        """Whether `work` may shuffle or audit while the others still wait for a word from us."""
        transcript = self.transcript
        return not transcript.step or (transcript.whole and transcript.state.phase is Phase.REVEAL)

    def work(self, now: float) -> bool:
        """Do the next thing that our seats owe. Call it after every input, and again while it returns True.

        It is a call of its own so that what we relay leaves before we start on a shuffle.
        """
        self._advance(now)
        if self.verdict or self._halted:
            return False
        if self.hands.seed_lost:
            self._halt(
                Refusal("The journal has lost part of this match, so it cannot be resumed safely.", Code.DAMAGED),
                keep=True,
            )
            return False
        if self.catch_up.under_way:
            return False
        if self.evidence.stopping or self.transcript.state.phase is Phase.OVER:
            self.hands.answer_stop()
            self._review()
            return False
        if self.transcript.step and self.hands.work(now):
            return True
        self.hands.prepare()
        return False

    def tick(self, now: float) -> None:
        """Call it about ten times a second."""
        self._advance(now)
        if not self.started and self._waited_out_the_charter():
            why = Refusal("The match did not start: a player left before signing the charter.", Code.TABLE_CLOSED)
            self._halt(why, keep=False)
        if self.verdict is None:
            self.relay.review(now)
            self.hands.look_ahead()
        if now - self._beat_at >= limits.HEARTBEAT_S:
            self._told = None
        self._review()

    @property
    def started(self) -> bool:
        """Whether we hold every member's signature of the charter."""
        return self.transcript.step > 0

    @property
    def action_count(self) -> int:
        return len(self.transcript)

    @property
    def endorsement_count(self) -> int:
        return len(self.transcript.endorsements)

    @property
    def score(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """By seat: the rounds won, and the points of the round in play if there is one."""
        state = self.transcript.state
        return state.match.rounds_won, state.round.points if state.round else ()

    def actions(self, start: int, stop: int) -> list[Signed]:
        return self.transcript.actions(start, stop)

    def start_message(self) -> Envelope:
        return relay.start(self.transcript)

    def turn_is_open(self, seat: int) -> bool:
        return seat in self.hands.turns

    @property
    def not_ended(self) -> tuple[int, ...]:
        """The members that have not said that they have ended."""
        return tuple(member for member in self.presence.others if member not in self.presence.ended_at)

    @property
    def owed_ending(self) -> tuple[int, ...]:
        """The members that we stay for after our ending, because they may lack what we hold.

        Without us, a player who missed the last seed would find us absent. So an honest player is waited for as long
        as any outage may last. Anybody else gets a moment, and only if we hear them.
        """
        if self.verdict is None or self.me is None:
            return ()
        ending, stayed_s = self.verdict.ending, self._now - self._ended_at
        excluded = {*ending.absent, *(charge.seat for charge in ending.charges)}
        players = {holder for seat, holder in enumerate(self.terms.holders) if seat not in excluded}
        patient = ending.reason != "abandoned" and stayed_s <= self.terms.grace_s + limits.POLL_S
        return tuple(
            member
            for member in self.not_ended
            if (patient and member in players)
            or (stayed_s <= limits.FAREWELL_S and self.presence.direct(member, self._now))
        )

    def farewell_done(self, now: float) -> bool:
        """Whether the match is over, and nobody needs us to stay."""
        if self.verdict is None:
            return False
        self._advance(now)
        return not self.owed_ending

    def status(self, *, asking: bool = False) -> Status:
        return Status(
            step=self.transcript.step,
            head=self.transcript.head,
            acted=self.transcript.open,
            # While we catch up, the others must not count our silence against us.
            asking=asking or self.catch_up.under_way,
            hears=self.presence.heard(self._now),
            elected=self.election.elected,
            vote=self.election.vote,
            notices=self.evidence.notices(),
            ended=self.verdict is not None,
            behind=self.relay.behind(self._now),
            gone=self.presence.gone_before(self.transcript.step),
        )

    def _advance(self, now: float) -> None:
        slept_s, self._now = now - self._now, now
        if slept_s > limits.SILENT_S:
            self._ended_at += slept_s
            self.presence.wake(now)
            self.election.wake(now)
            self.deadlines.restart(now)
            if isinstance(self.absence, Absence):
                self.absence.wake(now, slept_s, limits.ECHO_S)
            self.relay.forget_echoes()
            self.hands.reopen_turns()
            self._asking = True  # That also tells the others that our turn starts again.
        self.transcript.seal()

    def _endorse(self, endorsements: Iterable[Signed], *, durable: bool = False) -> None:
        if not (sum(self.book.add_endorsement(signed, durable) for signed in endorsements) and self.transcript.step):
            return
        self._effects += narrator.seated(self.terms, self.hands.seats)
        self._effects += narrator.waiting(self.transcript.state)
        self.deadlines.restart(self._now)
        self._asking |= bool(self._asked)  # Actions that came before this were of no use to us.
        if self.me == self.election.host and len(self.presence.others) > 1:
            for member in self.presence.others:
                self.relay.send(member, relay.start(self.transcript))

    def _on_step(self, step: Step) -> None:
        self.hands.turns.clear()
        if not self._stopping:
            self.deadlines.restart(self._now)
        if not self.hands.seed_lost:
            self._effects += narrator.narrate(step, self.hands.seats)

    def _signed(self, action: Signed) -> None:
        self.presence.note_signed(self.transcript.last_step_of(self.hands.seats))
        self.relay.spread([action], None, self._now)

    def _hear_actions(self, member: int, batch: Actions) -> None:
        fresh, held, more = [], [], len(batch.actions) >= limits.ACTIONS_A_MESSAGE
        for signed in batch.actions[: limits.ACTIONS_A_MESSAGE]:
            offer = self.book.add_action(signed, relaying=self.me == self.election.host)
            if offer is Offer.ACCEPTED:
                fresh.append(signed)
            elif offer is Offer.HELD:
                held.append(signed)
            elif offer is Offer.EARLY:
                more = True
            else:
                break  # One bad signature or one proof is all the work that a message gets.
        self.relay.hear(member, batch, fresh, held, self._now)
        if more:
            self._ask(member)

    def _hear_status(self, member: int, status: Status) -> None:
        self.presence.note(member, status, self.me, self._now)
        self.relay.catch_up(member, status)
        if self.verdict or not self.transcript.step:
            return
        ahead = self.relay.ahead(status)
        if ahead and (status.asking or status.ended or status.notices.stops or self.catch_up.under_way):
            self._ask(member)
        self.book.add_notices(status.notices)
        # Where a seat has signed twice, a member may be on a branch that we can never take.
        self.catch_up.hear(member, status, ahead and not self.evidence.forked, self._now)
        self.election.hear(member, status, self._now)
        self._hear_votes(member, status)
        if isinstance(self.absence, Absence):
            self.absence.hear(status, self._now)
        else:
            self.absence.hear(status)

    def _hear_votes(self, member: int, status: Status) -> None:
        evidence, standing = self.evidence, status.notices.missing[: len(self.terms.members)]
        if self.me is None:
            evidence.forget_votes()  # A watcher knows only what its one member holds.
        elif member in evidence.votes and evidence.votes[member].signed not in standing:
            evidence.withdraw_vote(member)
        for signed in standing:
            vote = evidence.read_vote(signed)
            if vote is None or vote.member == self.me:
                continue
            # A member that we hear speaks for itself, so nobody can hoard a vote that it has withdrawn.
            passed_on = status.ended or not self.presence.direct(vote.member, self._now)
            if vote.member == member or (passed_on and evidence.is_current(vote)):
                evidence.add_vote(vote, signed)

    def _waited_out_the_charter(self) -> bool:
        """The others may hold every signature and have begun, so each member gets the grace time here too."""
        patience_s = self.terms.grace_s + limits.POLL_S
        latest_loss = max((self.presence.since[member] for member in self.presence.lost), default=0)
        waited_out = self._now > max(self.presence.returned_at, latest_loss) + patience_s
        return waited_out or self._now > self.deadlines.waiting_since + len(self.terms.members) * patience_s

    def _ask(self, member: int) -> None:
        held = len(self.transcript) + len(self.transcript.endorsements)
        if self._asked.get(member) != held:
            self._asked[member] = held
            self.relay.send(member, Envelope(status=self.status(asking=True)))

    def _review(self) -> None:
        """Draw the consequences of all that we now know, and tell the members if it is news."""
        if self._halted:
            return
        self.presence.review(self._now)
        self.deadlines.review()
        self.catch_up.review(self._now)
        if self.verdict is None:
            self._review_hold_up()
            self._review_missed()
        if self.transcript.step and self.verdict is None:
            self.book.open_stops()
            self._review_stop()
            ending = proved_ending(self.evidence)
            if verdict := Verdict(self.evidence, ending, self.me) if ending else self.absence.review(self._now):
                self._finish(verdict)
            elif isinstance(self.absence, Following) and self.absence.seats(self._now) is Seats.VANISHED:
                why = Refusal("You lost the table, so how the match ended is not known here.", Code.TABLE_CLOSED)
                self._halt(why, keep=False)
                return
            else:
                self._review_host()
                self._review_away()
        election, evidence = self.election, self.evidence
        # Others' votes wait for the heartbeat, or a member could make us flood the rest by changing its mind.
        notices = evidence.stopping and evidence.edition, self.me is not None and evidence.votes.get(self.me)
        news = self.presence.heard(self._now), election.term, election.host, election.vote, notices, bool(self.verdict)
        if self._asking or news != self._told:
            envelope = Envelope(status=self.status(asking=self._asking))
            self._told, self._beat_at, self._asking = news, self._now, False
            for member in self.presence.others:
                self.relay.send(member, envelope)

    def _review_hold_up(self) -> None:
        unsigned = (member for member in self.presence.others if member not in self.transcript.endorsements)
        members = self.catch_up.awaited if self.started else list(unsigned)
        noticeable = self._held_up_by or self._now - self.presence.returned_at > limits.SILENT_S
        if members != self._held_up_by and noticeable:
            self._held_up_by = members
            names = [self.terms.charter.members[member].name for member in members]
            self._effects.append(Show(Event(held_up=HeldUp(nodes=names))))

    def _review_missed(self) -> None:
        """Journal our time away, or a second restart would make a long absence look short."""
        if isinstance(self.absence, Absence) and self.absence.missed_s != self._missed_s:
            self._missed_s = self.absence.missed_s
            self._effects.append(Save(Entry(missed_ms=math.ceil(1000 * self._missed_s))))

    def _review_stop(self) -> None:
        if self.evidence.stopping and not self._stopping:
            self._stopping = True
            self.hands.turns.clear()
            self.deadlines.restart(self._now)
            self._effects.append(Show(Event(waiting=Waiting(seats=self.evidence.awaited(), what="reveal"))))

    def _review_host(self) -> None:
        self.election.review(self._now)
        term, host = hosting = self.election.term, self.election.host
        if hosting != self._hosting:
            self._hosting = hosting
            self.relay.forget_echoes()
            self._asking = True  # For whatever the old host took with it.
            changed = HostChanged(host=self.terms.charter.members[host].name, term=term)
            self._effects.append(Show(Event(host_changed=changed)))

    def _review_away(self) -> None:
        if not (self._away or self.presence.lost):
            return
        awaited = self.evidence.awaited()
        away = {
            (seat, seat in awaited) for seat, holder in enumerate(self.terms.holders) if holder in self.presence.lost
        }
        for seat in sorted(dict(self._away).keys() - dict(away).keys()):
            self._effects.append(Show(Event(back=Back(seat=seat))))
        for seat, running in sorted(away - self._away):
            left_s = self.deadlines.of(seat, self._now) - self._now if running else self.terms.grace_s
            self._effects.append(Show(Event(away=Away(seat=seat, time_left_ms=max(0, round(1000 * left_s))))))
        self._away = away

    def _finish(self, verdict: Verdict) -> None:
        self.verdict, self._ended_at = verdict, self._now
        self.hands.turns.clear()
        state = self.transcript.state
        counted = verdict.ending.reason in ("played", "resigned") or verdict.ending.rounds_won != state.match.rounds_won
        if state.phase is Phase.REVEAL and not state.drawn and counted:
            self._effects.append(narrator.round_ended(state.in_play, state.match.score(state.in_play)))
        self._effects.append(Finish(verdict))

    def _halt(self, why: Refusal, *, keep: bool) -> None:
        if not self._halted:
            self._halted = True
            self._effects.append(Halt(why, keep))
