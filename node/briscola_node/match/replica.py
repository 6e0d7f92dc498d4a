"""One node's part in one match, from the charter to the ending.

What holds throughout:

- Whatever we sign is saved durably before it is sent, and we sign at most one action for a seat and step.
- We sign only on top of our own transcript, which never shrinks.
- After a restart we sign nothing until the other members have shown that our journal is not behind.
- Once we hold a stop or a proof, we sign no more actions.
- Nothing that a peer sends raises an exception.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable

from briscola.v1.events_pb2 import Event, Turn, Waiting
from briscola.v1.journal_pb2 import Entry, Score
from briscola.v1.table_pb2 import Actions, Envelope, Status
from briscola.v1.transcript_pb2 import Endorsement, Handover, Signed
from briscola_node import limits
from briscola_node.deal.group import Group
from briscola_node.deal.recall import RecallingGroup
from briscola_node.game.needs import parse_move
from briscola_node.match import narrator
from briscola_node.match.better import Strength, acceptable, adopted, strength
from briscola_node.match.charter import CheckedCharter
from briscola_node.match.continuation import with_lost_seats
from briscola_node.match.effects import Effect, Finish, Halt, Show
from briscola_node.match.ending import proved_ending
from briscola_node.match.local_seats import LocalSeats
from briscola_node.match.log import MatchLog
from briscola_node.match.peers import farewell, pausing, relay
from briscola_node.match.peers.absence import Absence
from briscola_node.match.peers.bulletins import Bulletins
from briscola_node.match.peers.catch_up import CatchUp
from briscola_node.match.peers.choice import Answer, Choice, Question
from briscola_node.match.peers.deadlines import Deadlines
from briscola_node.match.peers.election import Election
from briscola_node.match.peers.following import Following
from briscola_node.match.peers.presence import Presence
from briscola_node.match.peers.relay import Relay
from briscola_node.match.peers.reports import report
from briscola_node.match.peers.votes import hear_votes
from briscola_node.match.peers.witness import Witness
from briscola_node.match.signals import HeldSignal
from briscola_node.match.transcript import Offer, Step
from briscola_node.match.verdict import Verdict
from briscola_node.refusal import Code, Refusal
from briscola_node.signing import Signer


class Replica:
    """One node's copy of one match, as a state machine with no I/O.

    Messages, moves and ticks go in, each with the time. What to save, send and show comes out of `drain`.

        signing the charter -> playing -> stopping -> ended
                 |               |  '-------------------^
                 '-> halted <----'

    While playing it may be *held*, by a pause or because its people found the table deserted: then no clock runs.
    It is *stopping* once it holds a stop or a proof, and only gathers seeds. It has *ended* when it has a verdict, and
    then only serves members that are behind. It has *halted* when it can go no further and has no verdict to give.
    """

    def __init__(
        self,
        charter: CheckedCharter,
        signer: Signer,
        group: Group,
        random: Callable[[int], bytes],
        now: float,
        *,
        watching: bool = False,
    ) -> None:
        """A watcher follows the same steps with no seat and no voice."""
        self.charter, self._signer = charter, signer
        me = self.me = None if watching else charter.member_with(signer.key)
        self.verdict: Verdict | None = None
        self._effects: list[Effect] = []
        emit = self._effects.append
        self.log = MatchLog(charter, RecallingGroup(group, charter.seats), emit, self._on_step)
        self.transcript, self.evidence = self.log.transcript, self.log.evidence
        self.local = LocalSeats(self.log, me, signer, random, emit, self._on_signed)
        self.presence = Presence((member for member in charter.members if member != me), now)
        self.election = Election(charter, me, signer, self.presence)
        self.relay = Relay(self.transcript, self.presence, self.election, me, emit)
        self.deadlines = Deadlines(self.evidence, self.presence, now)
        self.catch_up = CatchUp(self.presence, charter.grace_s)
        self.choice = Choice(self.evidence, self.presence)
        self.pausing = pausing.Pausing(self.log, self.local, self.presence, me, emit)
        waiting = self.evidence, self.presence, self.deadlines
        self.witness = None if me is None else Witness(*waiting, self.pausing, me, signer, emit)
        self.absence = (
            Absence(*waiting, self.catch_up, self.pausing, self.choice, self.witness)
            if self.witness and self.local.seats
            else Following(*waiting, self.witness)
        )
        self._bulletins = Bulletins(self.evidence, self.presence, self.deadlines, emit)
        self._now = self._beat_at = self._ended_at = now
        self._deserted_at = -math.inf
        self._asked: dict[int, int] = {}  # How long our transcript was when we last asked each member for more.
        self._told: object = None  # What our last status to everybody said.
        self._asking = False  # Whether the next one should say that we may be behind.
        self._hosting = self.election.term, self.election.host
        self._stopping = self._halted = self._held = False

    # Inputs.

    def begin(self, endorsements: Iterable[Signed], now: float) -> None:
        """Sign the charter."""
        self._now = now
        if not self.local.keys_match_charter:
            # Whoever holds the other key could play in our name.
            self._halt(Refusal("The table's charter is malformed.", Code.BAD_MESSAGE), keep=False)
            return
        if self.me is not None:
            endorsement = Endorsement(match_id=self.charter.match_id, member=self.me)
            self._endorse([self._signer.sign("charter", endorsement)], durable=True)
        self._endorse(endorsements)

    def restore(self, entries: Iterable[Entry], away_s: float, now: float) -> None:
        """Take up a match from its journal. Its events come again, without the turns."""
        self._now, missed_ms = now, 0
        with self.log.reading_back():
            for entry in entries:
                match entry.WhichOneof("kind"):
                    case "endorsement":
                        self._endorse([entry.endorsement])
                    case "seed":
                        self.local.restore_seed(entry.seed)
                    case "action":
                        self.log.add_action(entry.action)
                    case "proof":
                        self.log.add_proof(entry.proof)
                    case "stop":
                        self.log.add_stop(entry.stop)
                    case "pause":
                        self.log.add_pause(entry.pause)
                    case "signal":
                        self.local.signals.add(entry.signal)
                    case "unpaused":
                        self.pausing.restore_over(entry.unpaused)
                    case "handover":
                        self.log.add_handover(entry.handover)
                    case "vote" if self.witness:
                        self.witness.vote.restore(entry.vote)
                    case "missed_ms":
                        missed_ms = entry.missed_ms
        self.begin((), now)
        self.presence.wake(now)
        if self.witness:
            self.witness.away.wake(now, missed_ms / 1000 + away_s, stale_s=0)
        if self.local.seats:
            self.catch_up.begin()
        self._review()

    def link(self, member: int, now: float) -> None:
        """A new link to the member is open. It may replace one that we thought good."""
        self._advance(now)
        self.presence.link(member)
        if member == self.election.host:
            self.relay.forget_echoes()
        if self.transcript.step <= 1:  # Until a step is whole, the member may still lack a signature of the charter.
            self.relay.send(member, self.start_message())
        if self.action_count:
            self.relay.send(member, Envelope(status=self.status(asking=True)))
        for held in self.local.signals.held.values():  # The old link may have lost them.
            if held.signal.seat in self.local.seats and member in self._readers(held):
                self.relay.send(member, Envelope(signal=held.signed))

    def unlink(self, member: int, now: float) -> None:
        self._advance(now)
        self.presence.unlink(member)
        self._review()

    def note_down(self, member: int, at: float, now: float) -> None:
        """The member has said that it is leaving, or a call that began `at` that time found its port closed."""
        self._advance(now)
        self.presence.note_down(member, at)

    def hear_record(self, theirs: Verdict, now: float) -> None:
        """Another member's verified record of this match. That member may have left the match long ago."""
        self._advance(now)
        if self.verdict or self._halted or self.me is None or theirs.keeper in (None, self.me):
            return
        assert theirs.keeper is not None
        self._endorse(theirs.evidence.transcript.endorsements.values())
        for signed in theirs.evidence.transcript.actions():  # Our clients are shown the moves that they have missed.
            self.log.add_action(signed)
        self.absence.hear(theirs.keeper, report(theirs, Status()), now)
        was_away = self.absence.admits_absence(now)
        if strength(theirs) >= Strength.AN_ABSENCE and acceptable(theirs, self.me, self.evidence, was_away=was_away):
            self._finish(with_lost_seats(adopted(theirs, self.me, was_away=was_away)))
        else:
            self._hear_status(theirs.keeper, report(theirs, Status()))
        self._review()

    def receive(self, member: int, envelope: Envelope, now: float) -> None:
        self._advance(now)
        self.presence.hear(member, now)
        match envelope.WhichOneof("kind"):
            case "actions" if self.verdict is None:
                self._hear_actions(member, envelope.actions)
                if not self._winding_up:
                    return
            case "start" if envelope.start.charter == self.charter.payload:
                self._endorse(envelope.start.endorsements[: len(self.charter.members)])
            case "status":
                self._hear_status(member, envelope.status)
            case "signal" if self.verdict is None and (held := self.local.signals.add(envelope.signal)):
                if member == self.charter.holders[held.signal.seat]:
                    self.relay.pass_signal(held.signed, self._readers(held), member, now)
        self._review()

    def move(self, seat: int, word: str, turn: int | None, now: float, *, by: str = "") -> None:
        """`by` says who chose, if not the seat's player. Raises Refusal, and then changes nothing."""
        self._advance_in_play(now)
        word = parse_move(word)
        if word in pausing.WORDS:
            self.pausing.say(seat, word)
            self._review()
        elif self.absence.deserted(now):
            if word != "resign":
                raise Refusal("Nobody else is at the table, so the match waits.", Code.NOT_YOUR_TURN)
            self.choice.giving_up = True
            self._review()
        elif word == "resign" and now - self._deserted_at < limits.ECHO_S:
            # The player meant to give up an empty table, which costs nothing, and has not seen this yet.
            raise Refusal("Somebody is back at the table.", Code.STALE_TURN)
        elif self.pausing.resuming and word != "resign":
            raise Refusal("The match is paused until everybody is back.", Code.PAUSED)
        else:
            self.local.move(seat, word, turn, by)
            if self.evidence.paused:  # It was a resignation, which must not wait for nodes that are shut down.
                self.pausing.say(seat, "go_on")
                self._review()

    def signal(self, seat: int, word: str, now: float) -> None:
        """Raises Refusal, and then changes nothing."""
        self._advance_in_play(now)
        held = self.local.signals.make(seat, word)
        self.relay.pass_signal(held.signed, self._readers(held), None, now)

    def hand_over(self, seat: int, name: str, kind: str, now: float) -> None:
        """One of our guests' or bots' seats has a new player, who is the one that the result will name."""
        self._advance(now)
        handovers = self.evidence.handovers
        if self.verdict is None and handovers.players[seat] != (name, kind):
            given = Handover(match_id=self.charter.match_id, seat=seat, name=name, kind=kind)
            given.number = handovers.count(seat) + 1
            self.log.add_handover(self.local.sign(seat, "handover", given))
            self._review()

    def attend(self, attended: bool) -> None:
        """Say whether there are people to ask before the match is ended without a seat, or given up."""
        self.choice.attended = attended

    def stop_waiting(self, answer: Answer, now: float) -> None:
        """Our people have answered the `question`. An answer that it does not allow changes nothing."""
        self._advance(now)
        self.choice.make(answer)
        self._review()

    def work(self, now: float) -> bool:
        """Do the next thing that our seats owe. Call it after every input, and again while it returns True.

        It is a call of its own so that what we relay leaves before we start on a shuffle.
        """
        self._advance(now)
        if self.verdict or self._halted:
            return False
        if self.local.seed_lost:
            why = Refusal("The journal has lost part of this match, so it cannot be resumed safely.", Code.DAMAGED)
            self._halt(why, keep=True)
            return False
        if self.catch_up.under_way:
            return False
        if self._winding_up:
            self.local.answer_stop()
            self._review()
            return False
        if self.started and self.local.work(now, held=self._held):
            if self.evidence.stopping:  # A stop travels in a status, which must not wait for the next piece of work.
                self._review()
            return True
        self.local.prepare()
        return False

    def tick(self, now: float) -> None:
        """Call it about ten times a second."""
        self._advance(now)
        if not self.started and now > self.deadlines.of_signatures():
            why = Refusal("The match did not start: a player left before signing the charter.", Code.TABLE_CLOSED)
            self._halt(why, keep=False)
        if self.verdict is None:
            self.relay.review(now)
            self.local.look_ahead()
        if now - self._beat_at >= limits.HEARTBEAT_S:
            self._told = None
        self._review()

    # Outputs.

    def drain(self) -> list[Effect]:
        effects = self._effects.copy()
        self._effects.clear()
        return effects

    @property
    def started(self) -> bool:
        """Whether we hold every member's signature of the charter."""
        return self.transcript.step > 0

    @property
    def long_work_ahead(self) -> bool:
        """Whether `work` may shuffle or audit while the others still wait for a word from us."""
        return not self.started or (self.transcript.whole and self.transcript.state.auditing)

    @property
    def action_count(self) -> int:
        return len(self.transcript)

    @property
    def endorsement_count(self) -> int:
        return len(self.transcript.endorsements)

    @property
    def score(self) -> Score:
        game = self.transcript.state.game
        return Score(rounds_won=game.rounds_won, points=game.points, totals=game.totals, paused=self.evidence.paused)

    @property
    def question(self) -> Question:
        """What the people have yet to choose, now that seats are past their grace time."""
        return Question() if self.verdict else self.absence.question

    def view(self, seat: int, now: float) -> Turn | None:
        return self.local.view(seat, now)

    @property
    def not_ended(self) -> tuple[int, ...]:
        """The members that have not said that they have ended."""
        return self.presence.not_ended

    @property
    def owed_ending(self) -> tuple[int, ...]:
        """The members that we stay for after our ending."""
        if self.verdict is None or self.me is None:
            return ()
        return farewell.owed_ending(self.verdict, self.presence, self._now - self._ended_at, self._now)

    def farewell_done(self, now: float) -> bool:
        """Whether the match is over, and nobody needs us to stay."""
        if self.verdict is None:
            return False
        self._advance(now)
        return not self.owed_ending

    def actions(self, start: int, stop: int) -> list[Signed]:
        return self.transcript.actions(start, stop)

    def start_message(self) -> Envelope:
        return relay.start(self.transcript)

    def turn_is_open(self, seat: int) -> bool:
        return seat in self.local.turns

    def status(self, *, asking: bool = False) -> Status:
        status = Status(
            step=self.transcript.step,
            head=self.transcript.head,
            acted=self.transcript.open,
            # While we catch up, the others must not count our silence against us.
            asking=asking or self.catch_up.under_way,
            hears=self.presence.heard(self._now),
            elected=self.election.elected,
            vote=self.election.vote,
            notices=self.evidence.notices(),
            behind=self.relay.behind(self._now),
            gone=self.presence.gone_before(self.transcript.step),
            held=self.pausing.holding,
            voted_against=self.witness.vote.against if self.witness else (),
            pause=self.pausing.to_tell(self._now),
            overdue=self.question.seats,
            deserted=bool(self.absence.deserted(self._now)),
            handovers=self.evidence.handovers.latest(),
        )
        return report(self.verdict, status) if self.verdict else status

    @property
    def _winding_up(self) -> bool:
        return self.evidence.stopping or self.transcript.state.over

    def _advance(self, now: float) -> None:
        """Every input begins here. A long gap since the last one means that this node was asleep."""
        slept_s, self._now = now - self._now, now
        if slept_s > limits.SILENT_S:
            self._ended_at += slept_s
            self.presence.wake(now)
            self.election.wake(now)
            self.deadlines.restart(now)
            if self.witness:
                self.witness.away.wake(now, slept_s, stale_s=limits.ECHO_S)
            self.relay.forget_echoes()
            self.local.close_turns()  # The others gave us grace time, so our player gets a whole turn.
            self._asking = True  # That also tells the others that our turn starts again.
        self.transcript.seal()

    def _advance_in_play(self, now: float) -> None:
        self._advance(now)
        if self.verdict or self._halted:
            raise Refusal("The match is over.", Code.MATCH_OVER)

    def _readers(self, held: HeldSignal) -> set[int]:
        return {self.charter.holders[seat] for seat in self.charter.rules.partners(held.signal.seat)}

    def _endorse(self, endorsements: Iterable[Signed], *, durable: bool = False) -> None:
        if not (sum(self.log.add_endorsement(signed, durable) for signed in endorsements) and self.started):
            return
        self._effects += narrator.seated(self.charter, self.local.seats)
        self._effects += narrator.waiting(self.transcript.state)
        self.deadlines.restart(self._now)
        self._asking |= bool(self._asked)  # We dropped any actions that came before the last signature.
        if self.me == self.election.host and len(self.presence.others) > 1:
            for member in self.presence.others:
                self.relay.send(member, self.start_message())

    def _on_step(self, step: Step) -> None:
        self.local.close_turns()
        if not self._stopping:
            self.deadlines.restart(self._now)
        if not self.local.seed_lost:
            self._effects += narrator.narrate(step, self.local.seats, held=self._held)
        self.local.signals.review()

    def _on_signed(self, action: Signed) -> None:
        self.presence.note_signed(self.transcript.last_step_of(self.local.seats))
        self.relay.spread([action], None, self._now)

    def _hear_actions(self, member: int, batch: Actions) -> None:
        fresh, held, more = [], [], len(batch.actions) >= limits.ACTIONS_A_MESSAGE
        for signed in batch.actions[: limits.ACTIONS_A_MESSAGE]:
            offer = self.log.add_action(signed, relaying=self.me == self.election.host)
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
        if status.ended and self.witness and self.witness.walked_out(member, self._now):
            self.presence.down.add(member)
        self.presence.note(member, status, self.me, self._now)
        self.relay.send_what_it_lacks(member, status)
        if self.verdict or not self.started:
            return
        ahead = self.relay.ahead(status)
        if ahead and (status.asking or status.ended or status.notices.stops or self.catch_up.under_way):
            self._ask(member)
        self.log.add_notices(status.notices)
        self.pausing.hear(member, status)
        # Where a seat has signed twice, a member may be on a branch that we can never take.
        self.catch_up.hear(member, status, ahead and not self.evidence.forked, self._now)
        self.election.hear(member, status, self._now)
        hear_votes(self.evidence, self.presence, self.me, member, status, self._now)
        for signed in status.handovers[: self.charter.seats]:
            self.log.add_handover(signed)
        if self.witness:
            self.witness.hear(member, status, self._now)
        self.absence.hear(member, status, self._now)

    def _ask(self, member: int) -> None:
        """Ask a member for what we lack, unless we have got nothing since we last asked it."""
        held = self.action_count + self.endorsement_count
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
        if not self.started:
            unsigned = [member for member in self.presence.others if member not in self.transcript.endorsements]
            self._bulletins.held_up(unsigned, self._now)
        elif self.verdict is None:
            self._review_hold()
            self._bulletins.held_up([] if self._held else self.catch_up.awaited, self._now)
            self._review_play()
        if not self._halted:
            self._tell_news()

    def _review_hold(self) -> None:
        self.pausing.review(self._now)
        if self.witness:
            self.witness.away.review(self._now)
        deserted = self.absence.deserted(self._now)
        self._bulletins.deserted(deserted)
        self._deserted_at = self._now if deserted else self._deserted_at
        was_held, self._held = self._held, self.pausing.holding or bool(deserted)
        if self._held:
            self.local.close_turns()
        elif was_held:
            self.presence.call_again(self._now)
            self.deadlines.restart(self._now)
            if not self.evidence.stopping:
                self._effects += narrator.waiting(self.transcript.state)

    def _review_play(self) -> None:
        self.log.open_stops()
        if self.evidence.stopping and not self._stopping:
            self._stopping = True
            self.local.close_turns()
            self.deadlines.restart(self._now)
            self._effects.append(Show(Event(waiting=Waiting(seats=self.evidence.awaited(), what="reveal"))))
        ending = proved_ending(self.evidence)
        proved = Verdict(self.evidence, ending, self.me) if ending else None
        outcome = proved or self.absence.review(self._now, resigning=self.local.resigning)
        if isinstance(outcome, Verdict):
            self._finish(outcome)
        elif outcome:
            self._halt(outcome, keep=False)
        else:
            self._review_host()
            self._bulletins.away_and_back(self._now, held=self._held)
            self._bulletins.grace_over(self.question)

    def _review_host(self) -> None:
        self.election.review(self._now)
        if self._hosting != (hosting := (self.election.term, self.election.host)):
            self._hosting = hosting
            self.relay.forget_echoes()
            self._asking = True  # The old host may have taken actions with it.
            self._bulletins.host_changed(self.election.host, self.election.term)

    def _tell_news(self) -> None:
        election, evidence = self.election, self.evidence
        # Others' votes wait for the heartbeat, or a member could make us flood the rest by changing its mind.
        notices = evidence.stopping and evidence.edition, self.me is not None and evidence.votes.get(self.me)
        news: tuple[object, ...]
        news = self.presence.heard(self._now), election.term, election.host, election.vote, notices, bool(self.verdict)
        news += evidence.pauses.latest(), self.pausing.holding, self.question.seats, evidence.handovers.latest()
        if self._asking or news != self._told:
            envelope = Envelope(status=self.status(asking=self._asking))
            self._told, self._beat_at, self._asking = news, self._now, False
            for member in self.presence.others:
                self.relay.send(member, envelope)

    def _finish(self, verdict: Verdict) -> None:
        self.verdict, self._ended_at = verdict, self._now
        self._bulletins.grace_over(Question())
        self.local.close_turns()
        self._effects += narrator.last_round(verdict.evidence.transcript.state, verdict.ending)
        self._effects.append(Finish(verdict))

    def _halt(self, why: Refusal, *, keep: bool) -> None:
        if not self._halted:
            self._halted = True
            self._effects.append(Halt(why, keep))
