"""What must hold after every run. Each check states its promise, and the cases that the promise does not reach."""

import math
import re
from bisect import bisect_right
from itertools import accumulate, combinations, permutations

from briscola.v1.table_pb2 import Envelope
from briscola.v1.transcript_pb2 import Action, SealedSignal
from briscola_node.game.events import EVERYBODY, SEATLESS
from briscola_node.limits import POLL_S
from briscola_node.match.better import improved
from briscola_node.match.record import read_record, write_record
from briscola_node.refusal import Refusal
from briscola_node.rules import SIGNALS
from tests.simulation.referee import cards_each, locks_of, referee, rounds_before, seeds_of

# A heartbeat out, one back and an answer, each as late as a simulated tick and link can make it.
HEARING_S = 2.0
# A card as protobuf writes it, in whatever field.
_CARD = re.compile(rb"\x02([A3KQJ76542][oceb])")
_SIGNAL_TAG = bytes([Envelope.SIGNAL_FIELD_NUMBER << 3 | 2])
_PADDED = re.compile(b"(%s)\x80\0" % "|".join(SIGNALS).encode())


class Broken(AssertionError):
    """A promise did not hold."""

    def __init__(self, check, complaint):
        super().__init__(f"{check}: {complaint}")
        self.check = check


def check(world, only=None):
    run = Run(world)
    for promise in [only] if only else CHECKS:
        for complaint in promise(run):
            raise Broken(promise.__name__, complaint)


def _walked_out(node):
    resigned = node.number in node.world.plan.attended and not node.world.resigners.isdisjoint(node.seats)
    return resigned and node.verdict and node.verdict.gave_up


class Run:
    def __init__(self, world):
        self.world, self.names = world, world.charter.names
        self.honest = world.honest
        self.onlookers = [*world.honest, *[world.watcher] * bool(world.watcher)]
        self.ended = [node for node in world.honest if node.verdict]
        self.honest_seats = {seat for node in world.honest for seat in node.seats}
        self.deeds = [node.cheat.deed for node in world.nodes if node.cheat and node.cheat.deed]
        # A node whose disk has lost a seed can never come back. Nor does one whose people resigned to an empty table.
        self.overstayed = {
            node.number
            for node in world.nodes
            if world.away_s[node.number] >= world.plan.grace_s
            or (node.halt and node.disk.lost_a_seed)
            or _walked_out(node)
        }
        self._chains, self._deals, self._actions, self._records = {}, {}, {}, {}

    def read(self, node):
        if node not in self._records:
            self._records[node] = read_record(node.record, self.world.group)
        return self._records[node]

    def could_not_know(self, seat):
        """Whether the seat's disk lost what it had signed, while a member that may hold it stayed away past the grace
        time. The seat then has to choose between signing again and forfeiting."""
        holder = self.world.holder(seat)
        return bool(holder.disk.forgotten and self.overstayed - {holder.number})

    def chain(self, replica):
        """The payloads that a table holds, by step and seat."""
        if replica not in self._chains:
            self._chains[replica] = {
                self.place(signed.payload): signed.payload for signed in replica.transcript.actions()
            }
        return self._chains[replica]

    def place(self, payload):
        if payload not in self._actions:
            action = Action.FromString(payload)
            self._actions[payload] = action.step, action.seat
        return self._actions[payload]

    def deals(self, replica):
        # The order within a step makes no difference to a deal.
        known = replica.transcript.head, len(replica.transcript)
        if known not in self._deals:
            self._deals[known] = referee(self.world, self.chain(replica).values())
        return self._deals[known]


def honest_nodes_hold_one_history(run):
    """Their chains agree, and so do the endings that they can prove. Only a seat that signs twice can part chains,
    and only a cheat's evidence, arriving after one of them has closed its record, can part proved endings."""
    for a, b in combinations(run.onlookers, 2):
        ours, theirs = run.chain(a.final_replica), run.chain(b.final_replica)
        parted = min((place for place in ours.keys() & theirs.keys() if ours[place] != theirs[place]), default=None)
        if parted and parted[1] in run.honest_seats and not run.could_not_know(parted[1]):
            yield f"{a.name} and {b.name} hold different actions of {run.names[parted[1]]} at step {parted[0]}"
        if a.verdict and b.verdict and a.verdict.ending.proved and b.verdict.ending.proved:
            first, second = a.verdict.ending, b.verdict.ending
            if not (run.deeds or first.charges or second.charges) and (first != second or ours != theirs):
                yield f"{a.name} proves {first}, but {b.name} proves {second}"
            if not first.charges and not second.charges and first.winners != second.winners:
                yield f"{a.name} and {b.name} name no cheat, and yet different winners"


def no_accepted_move_is_lost(run):
    """What a node has accepted from its player or sent, it holds after any restart, and so does every ending that
    is proved with nobody caught cheating. But a disk may lose a move that nobody else has yet."""
    words = {"switch": "switch", "keys": "draw", "offer_draw": "offer_draw"}
    for node in run.honest:
        final = run.chain(node.final_replica)
        for life in node.lives[:-1]:
            sent = b"".join(data for data, _, _ in life.sent)
            for place, payload in run.chain(life.replica).items():
                lost = place[1] in node.seats and final.get(place) != payload and payload not in node.disk.forgotten
                if lost and payload in sent:
                    yield f"{node.name} sent an action at step {place[0]}, and no longer holds it"
        clean = [other for other in run.ended if other.verdict.ending.proved and not other.verdict.ending.charges]
        for holder in [node] if run.deeds else {node, *clean}:
            chain = run.chain(holder.final_replica)
            for place, word in node.moves.items():
                action = Action.FromString(chain.get(place, b""))
                answer = "accept" if action.accept_draw else "decline" if action.HasField("accept_draw") else None
                if word != (action.play.card or action.word or answer or words.get(action.WhichOneof("body"))):
                    yield f"{holder.name} lacks the move {word} of {run.names[place[1]]} at step {place[0]}"


def no_honest_key_is_published_early(run):
    """No byte that an honest node sends holds a key before its position is given away or its card shown, or a seed
    before the last card, an agreed draw, a resignation or a cheat. The first sending is the one that counts: a node
    whose journal lost its tail may be handed its own stop, and pass it on before it has the chain again."""
    world = run.world
    for node in run.honest:
        published = set()
        for life in node.lives:
            wire = b"".join(data for data, _, _ in life.sent)
            ends = list(accumulate(len(data) for data, _, _ in life.sent))
            deals = run.deals(life.replica)
            for seat in node.seats:
                for round, seed in seeds_of(world, seat).items():
                    deal, locks = deals.get(round), locks_of(world, seat, round, seed)
                    secrets = [(seed, deal.seeds_from if deal else math.inf), (locks.deck_key, math.inf)]
                    secrets += [
                        (key, deal.key_from(seat, position) if deal else math.inf)
                        for position, key in enumerate(locks.position_keys)
                    ]
                    for secret, free_from in secrets:
                        if secret in published or (found := wire.find(secret)) < 0:
                            continue
                        published.add(secret)
                        data, time, held = life.sent[bisect_right(ends, found)]
                        due = secret is seed and (time >= world.stop_due_at or _shows_a_slip(run, data))
                        if held < free_from and not due:
                            what = "seed" if secret is seed else "key"
                            yield f"{run.names[seat]} sent a {what} at {time:.3f} s, holding only {held} actions"


def _shows_a_slip(run, data):
    """Whether the message proves that a seat whose disk forgot has signed twice. That stops play, as a cheat does."""
    twice = (proof for proof in Envelope.FromString(data).status.notices.proofs if len(proof.actions) == 2)
    return any(run.could_not_know(run.place(proof.actions[0].payload)[1]) for proof in twice)


def no_hidden_card_reaches_a_view(run):
    """A client is shown no card but its seat's own and the public ones, and a turn shows the seat's true hand.
    With signals, its partners' cards are its own too once the stock is empty, and it is shown their true hands."""
    rules = run.world.charter.rules
    seats, each = rules.seats, cards_each(rules)
    spoiled = any(deed.kind == "crooked" for deed in run.deeds)
    for node in run.onlookers:
        for life in node.lives:
            deals, public, hands, stock, trump = run.deals(life.replica), set(), [[]] * seats, [], None
            for event, to in life.shown:
                kind = event.WhichOneof("kind")
                if kind == "round_started":
                    cards = deals[event.round_started.round].cards
                    hands = [cards[each * seat : each * seat + each] for seat in range(seats)]
                    trump, *stock = cards[each * seats :] or [None]
                    public = {trump}
                elif kind == "called":
                    public.add(event.called.card)
                elif kind == "stock_drawn":
                    for place in range(seats):
                        hands[(event.stock_drawn.first + place) % seats].append(stock.pop(0) if stock else trump)
                elif kind == "played" and event.played.card in hands[event.played.seat]:
                    hands[event.played.seat].remove(event.played.card)
                    public.add(event.played.card)
                elif kind == "switched" and event.switched.gave in (hand := hands[event.switched.seat]):
                    hand[hand.index(event.switched.gave)], trump = trump, event.switched.gave
                    public.add(trump)
                elif kind == "turn" and not spoiled and event.turn.cards != hands[to]:
                    yield f"{run.names[to]} was shown {event.turn.cards} for the hand {hands[to]}"
                for shown in [event.partner_cards] if kind == "partner_cards" else event.turn.partner_cards:
                    if not spoiled and shown.cards != hands[shown.seat]:
                        yield f"{run.names[to]} was shown {shown.cards} for its partner's {hands[shown.seat]}"
                own = () if to in (EVERYBODY, SEATLESS) else hands[to]
                if to >= 0 and rules.signals and not stock:
                    own = [card for partner in rules.side(to) for card in hands[partner]]
                for card in set(map(bytes.decode, _CARD.findall(event.SerializeToString()))) - public:
                    if card not in own:
                        yield f"{node.name} showed {card} in a {kind} event"


def no_secret_partner_is_told(run):
    """Until the called card is played, only its holder is told who the partner is."""
    for node in run.onlookers if run.world.charter.rules.chiamata else ():
        for life in node.lives:
            called = None
            for event, to in life.shown:
                if event.HasField("called"):
                    called = event.called.card
                elif event.played.card == called:
                    called = None
                elif called and event.turn.HasField("partner") and called not in event.turn.cards:
                    yield f"{run.names[to]} was told that {run.names[event.turn.partner]} is the partner"
                elif called and event.WhichOneof("kind") in ("partner_revealed", "round_ended"):
                    yield f"{node.name} showed {event.WhichOneof('kind')} before the called card"


def no_signal_reaches_the_other_side(run):
    """A signal is shown to its seat's partners alone, and is one that the seat gave. On the wire all have one size."""
    rules, given = run.world.charter.rules, set(run.world.people.signalled)
    for node in run.onlookers if rules.signals else ():
        for life in node.lives:
            for event, to in life.shown:
                for told in [event.signalled] if event.HasField("signalled") else event.turn.signalled:
                    if to < 0 or to not in rules.side(told.seat):
                        yield f"{node.name} showed a signal of {run.names[told.seat]} beyond its side"
                    if (told.seat, told.signal) not in given:
                        yield f"{node.name} showed a signal that {run.names[told.seat]} never gave"
            sent = (Envelope.FromString(data).signal.payload for data, _, _ in life.sent if data[:1] == _SIGNAL_TAG)
            boxes = [box for payload in sent for box in SealedSignal.FromString(payload).boxes]
            if len(set(map(len, boxes))) > 1 or any(_PADDED.search(box) for box in boxes):
                yield f"{node.name} sent a signal that can be told from another"


def nothing_is_decided_during_a_pause(run):
    """Between `paused` and `unpaused` a client gets no turn, no running clock, and no ending by absence.
    Once somebody has called play again, it may be asked about those who are not back, and may end with no result."""
    for node in run.onlookers:
        for life in node.lives:
            paused = called = False
            for event, _ in life.shown:
                kind = event.WhichOneof("kind")
                paused = kind == "paused" or (paused and kind != "unpaused")
                called = paused and (bool(event.paused.awaited) or (called and kind != "paused"))
                running = kind in ("turn", "waiting") or (kind == "away" and not event.away.held)
                if paused and (running or (event.grace_over.seats and not called)):
                    yield f"{node.name} showed {kind} during a pause"
        if node.verdict and node.verdict.gave_up and node.verdict.evidence.paused:
            yield f"{node.name} gave up during a pause"
        if (
            node.verdict
            and node.verdict.ending.absent
            and node.final_replica.members.pausing.resuming
            and not _was_told(node)
        ):
            yield f"{node.name} found a seat absent before all were back from a pause"


def _was_told(node):
    """Whether another node had ended first. It may have missed the pause, or seen it end."""
    return any(other.verdict and other.ended_at < node.ended_at for other in node.world.nodes)


def no_cheat_wins(run):
    """A crooked round never counts, and its maker wins nothing unless another seat's absence leaves it unaudited.
    On a sound network, a seat that withholds an action or hands an honest node proof of cheating never wins."""
    for node in run.ended:
        ending, deals = node.verdict.ending, run.deals(node.final_replica)
        counted = rounds_before(run.world) + len(node.events("round_ended"))
        # Of two cheats, the first may have ended the match before the second's deed arrived, or spoiled the audit
        # that would have shown it.
        caught = {charge.seat for charge in ending.charges} - run.honest_seats
        unnamed = not caught and {deed.seat for deed in run.deeds}.isdisjoint(ending.at_fault)
        for deed in run.deeds:
            who = run.names[deed.seat]
            if deed.kind == "crooked":
                round = next((number for number, deal in deals.items() if deed.payload in deal.payloads), None)
                if round and (counted >= round or ending.reason in ("played", "drawn")):
                    yield f"{node.name} counted the round that {who} had rigged"
                if round and ending.proved and ending.winners and deed.seat not in ending.at_fault:
                    yield f"{node.name} audited the round that {who} had rigged, and did not name it"
            elif deed.kind == "withheld":
                if node.replica.transcript.step == deed.step and deed.seat in ending.winners and not run.world.faulted:
                    yield f"{who} withheld an action, and won at {node.name}"
            elif unnamed and not run.world.faulted and run.world.holder(deed.seat).cheat.exposed(node):
                yield f"{node.name} did not name {who}"
        if set(ending.winners) & set(ending.at_fault):
            yield f"{node.name} names a winner as at fault"


def no_honest_seat_is_named_by_a_node_that_hears_it(run):
    """It is never charged with cheating. It is found absent only by a node that has had no working two-way path to
    it for HEARING_S, or that has waited the longest wait for a seat that came back less than a turn ago. A node
    that takes the very ending of one that had ended before it finds nothing itself. Then that node is judged or, if it
    is a cheat, the votes that it used, leaving out those that a cheat made up."""
    plan = run.world.plan
    for node in run.onlookers:
        if not node.verdict:
            continue
        ending = node.verdict.ending
        for seat in run.honest_seats & {charge.seat for charge in ending.charges}:
            if not run.could_not_know(seat):
                yield f"{node.name} charges {run.names[seat]} with cheating"
        for seat in run.honest_seats & set(ending.resigned) - run.world.resigners:
            yield f"{node.name} says that {run.names[seat]} resigned"
        for seat in run.honest_seats & set(ending.absent) if not node.watching else ():
            heard_s = node.heard_for_s[plan.holders[seat]]
            flapping = node.waited_s >= plan.longest_wait_s - 0.01 and heard_s < plan.turn_s + POLL_S + HEARING_S
            if heard_s >= HEARING_S and not (flapping or _takes_over_a_fair_ending(run, node, seat)):
                yield f"{node.name} finds {run.names[seat]} absent, having heard it for {heard_s:.1f} s"
            if seat in node.seats and node.number not in run.overstayed and not run.deeds:
                yield f"{node.name} finds its own seat absent"


def _takes_over_a_fair_ending(run, node, seat):
    verdict, holder = node.verdict, run.world.plan.holders[seat]
    same = (other for other in run.world.nodes if other.verdict and other.verdict.ending == verdict.ending)
    earlier = [other for other in same if other.ended_at < node.ended_at]
    votes = [(run.world.nodes[member], held.signed.payload) for member, held in verdict.evidence.votes.items()]
    heard_s = [
        voter.heard_when_voting[payload][holder] for voter, payload in votes if payload in voter.heard_when_voting
    ]
    return any(not other.cheat or (heard_s and max(heard_s) < HEARING_S) for other in earlier)


def the_match_ends_once_faults_stop(run):
    """Every honest node that runs comes to an ending. But with no turn clock, a cheat may think for ever. A node
    halts only if the match never began there, if its disk has lost a seed, or if it has no seat and lost the table.
    One without a seat that has missed the end of a pause cannot tell that from a long one."""
    world = run.world
    for node in world.unfinished():
        replica = node.replica
        if replica.evidence.paused and not node.seats and world.faulted:
            continue
        thinking = replica.transcript.state.deciding and not (world.plan.turn_s or replica.evidence.stopping)
        if not (thinking and run.deeds and not run.honest_seats.issuperset(replica.transcript.awaited)):
            yield f"{node.name} still waits at step {replica.transcript.step}"
    for node in run.honest:
        if node.halt and node.halt.keep and not node.disk.lost_a_seed:
            yield f"{node.name} halted: {node.halt.why}"
        elif node.halt and not node.halt.keep and node.replica.started and (node.seats or not world.faulted):
            yield f"{node.name} left the table: {node.halt.why}"


def a_seat_within_its_grace_is_never_at_fault(run):
    """An honest seat whose outages come to less than the grace time is found absent by nobody, whatever else happens.
    Once its node has given up on another that overstayed or cheated, it has left the table, and may be missed."""
    for node in run.onlookers:
        for seat in run.honest_seats.intersection(node.verdict.ending.absent) if node.verdict else ():
            holder = run.world.holder(seat)
            left = min(math.inf if time is None else time for time in (holder.ended_at, holder.left_at))
            if holder.number not in run.overstayed and not (left < node.ended_at and (run.overstayed or run.deeds)):
                away_s = run.world.away_s[holder.number]
                yield f"{node.name} finds {run.names[seat]} absent, who was away for {away_s:.1f} s"


def short_outages_change_no_result(run):
    """If nobody cheats or overstays, every node with a seat proves the same ending. So does one without a seat,
    unless it was away and the seats have left: it then keeps no record."""
    # A meddler plans no deed, but its forged stop becomes one if it also signs a true one.
    charged = {charge.seat for node in run.ended for charge in node.verdict.ending.charges}
    if run.deeds or charged - run.honest_seats or run.overstayed:
        return
    for node in run.onlookers:
        if node.verdict and not node.verdict.ending.proved:
            yield f"{node.name} ended with {node.verdict.ending.reason}, though nobody was away for long"
        elif not node.verdict and (node.seats or not run.world.faulted or run.world.plan.staying):
            yield f"{node.name} has no ending, though nobody was away for long"
    if len(endings := {node.verdict.ending for node in run.onlookers if node.verdict}) > 1:
        yield f"the records disagree: {endings}"


def no_accident_makes_two_winners(run):
    """However long the outages, no two honest nodes name different winners. Only a cheat can bring that about."""
    named = {node.name: node.verdict.ending.winners for node in run.onlookers if node.verdict}
    if not run.world.plan.plots and len(set(named.values()) - {()}) > 1:
        yield f"the winners are {named}"


def members_that_meet_again_agree(run):
    """Once they have swapped their records, all name the same winners in the same places, unless somebody cheated.
    A member without a seat believes half the seats only when it meets the others, so it needs every seat's record."""
    if run.world.plan.plots or all(node.verdict.ending.proved for node in run.ended):
        return
    all_met = all(node.verdict for node in run.honest if node.seats)
    held = {node: run.read(node) for node in run.ended if node.seats or all_met}
    for _ in held:
        for ours, theirs in permutations(held, 2):
            if better := improved(held[ours], held[theirs]):
                held[ours] = read_record(write_record(better, ours.signer), run.world.group)
    places = {node.name: verdict.ending.standings for node, verdict in held.items()}
    if len(set(places.values())) > 1:
        yield f"the places are still {places}"


def every_record_verifies(run):
    """Read with no secret, it gives the ending that its keeper announced."""
    for node in run.ended:
        try:
            read = run.read(node)
        except Refusal as refusal:
            yield f"{node.name}'s record fails: {refusal}"
        else:
            if read.ending != node.verdict.ending:
                yield f"{node.name} announced {node.verdict.ending}, but its record gives {read.ending}"


CHECKS = (
    honest_nodes_hold_one_history,
    no_accepted_move_is_lost,
    no_honest_key_is_published_early,
    no_hidden_card_reaches_a_view,
    no_secret_partner_is_told,
    no_signal_reaches_the_other_side,
    nothing_is_decided_during_a_pause,
    no_cheat_wins,
    no_honest_seat_is_named_by_a_node_that_hears_it,
    the_match_ends_once_faults_stop,
    a_seat_within_its_grace_is_never_at_fault,
    short_outages_change_no_result,
    every_record_verifies,
    no_accident_makes_two_winners,
    members_that_meet_again_agree,
)
