"""What partners tell each other, and what nobody else learns: signals, the last cards, and Chiamata's partner."""

import pytest

from briscola.v1.table_pb2 import Envelope
from briscola.v1.transcript_pb2 import SealedSignal
from briscola_node import limits
from briscola_node.deal.dealing import Phase
from briscola_node.game.needs import Decision
from briscola_node.refusal import Code
from briscola_node.rules import SIGNALS
from tests.node.match.scenes import explained, finish, outcome, pause, pause_at, play_on, refused
from tests.node.match.test_dropouts import crash_in
from tests.simulation.plan import Plot
from tests.simulation.referee import referee

COUPLES = {"holders": (0, 1, 2, 3), "couples": True, "signals": True, "turn_s": 0, "grace_s": 20, "tick_s": 0.26}
SIX = {**COUPLES, "holders": (0, 1, 2, 3, 4, 5)}
CHIAMATA = {"holders": (0, 1, 2, 3, 4), "rules": "chiamata", "turn_s": 0, "tick_s": 0.26}


def signals_sent(node):
    envelopes = (Envelope.FromString(data) for data, _, _ in node.lives[-1].sent)
    return [envelope for envelope in envelopes if envelope.HasField("signal")]


def told(node, seat=None):
    return [(event.seat, event.signal) for event in node.events("signalled", seat)]


def signal(world, seat, word):
    world.people.signal(seat, word)
    world.run_for(0.05)


@pytest.mark.parametrize(("plan", "partners"), [(COUPLES, [3]), (SIX, [3, 5])], ids=["couples", "six"])
def test_a_signal_reaches_the_partners_alone_and_is_in_their_later_turns(stage, plan, partners):
    world = stage(**plan, watcher_after=3)
    pause_at(world, 0)

    signal(world, 1, "ace")

    assert [node.number for node in (*world.nodes, world.watcher) if told(node)] == partners
    assert [node.number for node in world.nodes if node.replica.local.signals.held] == [1, *partners]
    play_on(world)
    finish(world)
    assert [(one.seat, one.signal) for one in world.nodes[3].events("turn")[-1].signalled] == [(1, "ace")]


def test_a_node_that_holds_a_seat_of_each_side_shows_a_signal_to_one_of_them(stage):
    world = stage(**{**COUPLES, "holders": (0, 1, 1, 0)})
    pause_at(world, 0)

    signal(world, 0, "load")

    assert (told(world.nodes[1], 2), told(world.nodes[1], 1)) == ([(0, "load")], [])


def test_an_opponent_that_carries_signals_can_tell_neither_their_words_nor_their_sizes_apart(stage):
    world = stage(**COUPLES)
    pause_at(world, 0)
    world.cut((1,), (3,), 30)
    world.run_for(5)

    for word in (*SIGNALS, "ace"):
        signal(world, 1, word)

    assert told(world.nodes[3]) == [(1, word) for word in (*SIGNALS, "ace")]
    ana = world.nodes[0]
    carried = signals_sent(ana)
    boxes = [SealedSignal.FromString(envelope.signal.payload).boxes[0] for envelope in carried]
    assert len(set(boxes)) == len(SIGNALS) + 1
    assert len({envelope.ByteSize() for envelope in carried}) == 1
    own, keys = ana.replica.local.seats[0].secrets.box_key, ana.replica.transcript.state.deal.box_keys
    assert {own.unseal_word(box, key) for box in boxes for key in keys} == {None}


def test_a_signal_outlives_a_restart_and_one_given_meanwhile_is_not_lost(stage):
    world = stage(**COUPLES)
    pause_at(world, 0)
    signal(world, 1, "three")
    world.run_for(1.5)
    world.crash(3, 4)
    world.run_for(1)

    signal(world, 1, "play_low")
    world.run_for(5)

    assert told(world.nodes[3]) == [(1, "three"), (1, "play_low")]


def test_a_signal_is_refused_without_the_setting_before_the_first_trick_and_past_the_limit(stage):
    world = stage(**{**COUPLES, "signals": False})
    pause_at(world, 0)
    assert "without signals" in str(refused(world, 1, "ace", "signal"))

    world = stage(**COUPLES)
    pause(world, lambda turn: True)
    assert "first trick" in str(refused(world, 1, "ace", "signal"))
    play_on(world)
    pause_at(world, 0)
    for _ in range(limits.SIGNALS):
        signal(world, 1, "ace")
    assert refused(world, 1, "ace", "signal").code is Code.TOO_FAST
    assert len(told(world.nodes[3])) == limits.SIGNALS


@pytest.mark.parametrize("plan", [COUPLES, SIX], ids=["couples", "six"])
def test_once_the_stock_is_empty_each_seat_sees_its_partners_cards(stage, plan):
    world = stage(**plan, real=True)
    turn = pause(world, lambda turn: not turn.stock)
    hands = [node.replica.view(node.number, world.now).cards for node in world.nodes]

    for seat, node in enumerate(world.nodes):
        partners = world.charter.rules.partners(seat)
        assert {one.seat: one.cards for one in node.events("partner_cards")} == {one: hands[one] for one in partners}
    assert [one.cards for one in turn.partner_cards] == [hands[one] for one in world.charter.rules.partners(turn.seat)]
    play_on(world)
    finish(world)
    assert len(world.nodes[0].verdict.ending.winners) == len(hands) // 2


@pytest.mark.parametrize("seed", range(6))
def test_a_seat_that_shows_false_cards_is_named_and_its_partner_is_never_misled(stage, seed):
    world = stage(**SIX, seed=seed, plots=(Plot(1, "false cards"),))
    finish(world)

    for node in world.honest:
        assert outcome(node) == ("cheating", (1,), (0, 2, 4))
        assert explained(node)[0].endswith("it showed its partner false cards.")
    assert explained(node)[1] == "Ana, Cy and Ed won the match."
    shown = [one for seat in (3, 5) for one in world.nodes[seat].events("partner_cards") if one.seat == 1]
    liar = world.nodes[1].replica.local.seats[1].cards(world.nodes[1].replica.transcript.state)
    held = {*liar, *(played.card for played in node.events("played") if played.seat == 1)}
    assert all(held.issuperset(one.cards) for one in shown)


@pytest.mark.parametrize(
    ("plan", "phase"), [(COUPLES, Phase.CONFIDE), (CHIAMATA, Decision.BID), (CHIAMATA, Decision.CALL)], ids=str
)
def test_a_node_that_dies_in_a_new_phase_resumes(stage, plan, phase):
    world = stage(**plan)

    crash_in(world, world.nodes[1], phase, 1)
    finish(world)

    assert len(world.nodes[1].lives) == 2
    assert {outcome(node)[0] for node in world.nodes} == {"played"}


def up_to_the_called_card(stage, suit):
    """The first seat bids the Ace and calls this suit, and then all play anything but an Ace."""
    world = stage(**CHIAMATA, watcher_after=1, seed=3)

    def decide(turn):
        if turn.decision == "bid":
            return "pass" if turn.auction else "bid:A"
        if turn.decision == "call":
            return f"call:{suit}"
        return min(card for card in turn.legal if card[0] != "A") if len(turn.seen) + len(turn.trick) < 4 else None

    world.decide = decide
    world.run_for(3)
    chain = (signed.payload for signed in world.nodes[0].replica.transcript.actions())
    return world, referee(world, chain)[1].cards.index(f"A{suit}") // 8


def test_whoever_the_partner_is_the_others_get_the_same_events_and_messages_of_the_same_sizes(stage):
    runs = {suit: up_to_the_called_card(stage, suit) for suit in "oceb"}
    (suit, (first, partner)), *rest = runs.items()
    other_suit, (second, other) = next((suit, run) for suit, run in rest if run[1] != partner)
    assert len(first.nodes[0].events("played")) == 4

    def shown(node, suit):
        """With the called card blanked wherever it stands for the call."""
        events = [type(event).FromString(event.SerializeToString()) for event, _ in node.lives[-1].shown]
        for event in events:
            if event.called.card == f"A{suit}":
                event.called.card = ""
            if event.turn.trump == f"A{suit}":
                event.turn.trump = ""
        return events

    for a, b in zip((*first.nodes, first.watcher), (*second.nodes, second.watcher), strict=True):
        assert [(len(data), time) for data, time, _ in a.lives[-1].sent] == [
            (len(data), time) for data, time, _ in b.lives[-1].sent
        ]
        if a.number not in (partner, other):
            assert shown(a, suit) == shown(b, other_suit)


def test_a_seat_that_leaves_chiamata_on_a_bad_hand_loses_and_the_highest_of_the_rest_win(stage):
    world = stage(**CHIAMATA, rounds=3)
    pause(world, lambda turn: turn.round == 2)
    totals = world.nodes[0].events("round_ended")[0].totals
    leader = max(range(5), key=totals.__getitem__)

    world.move(leader, "resign")
    finish(world)

    best = max(total for seat, total in enumerate(totals) if seat != leader)
    winners = tuple(seat for seat, total in enumerate(totals) if total == best and seat != leader)
    assert {outcome(node) for node in world.nodes} == {("resigned", (leader,), winners)}
    assert world.nodes[0].verdict.ending.totals == tuple(totals)
