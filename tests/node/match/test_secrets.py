import pytest

from briscola.v1.transcript_pb2 import Charter
from briscola_node.match.charter import CheckedCharter
from briscola_node.match.effects import Halt
from briscola_node.match.replica import Replica
from briscola_node.refusal import Refusal
from tests.node.match.scenes import pause_at
from tests.simulation.checks import check, no_hidden_card_reaches_a_view
from tests.simulation.referee import locks_of, seeds_of


def secrets_of(world, seat):
    """The seat's seed, and its keys to the cards that it holds and to the stock."""
    (seed,) = seeds_of(world, seat).values()
    locks, round = locks_of(world, seat, 1, seed), world.holder(seat).replica.transcript.state.game.in_play
    hidden = [int(card[1:]) for card in (*round.hands[seat], *round.stock) if card[0] == "?"]
    return [seed, locks.deck_key, *(locks.position_keys[position] for position in hidden)]


def test_nothing_sent_on_a_rejoin_or_a_catch_up_holds_a_hidden_card_or_a_seed(stage):
    world = stage(holders=(1, 2, 3), turn_s=0, grace_s=30)
    ana, bo, *_ = world.nodes
    world.run_until(lambda: all(node.replica.started for node in world.nodes))
    ana.crash()
    pause_at(world, seat=1, after_cards=9)

    ana.restart()
    bo.crash(down_s=1)
    world.watch()
    world.run_for(4)

    assert len(ana.replica.transcript) == len(world.watcher.replica.transcript) == len(bo.replica.transcript)
    wire = b"".join(data for node in world.nodes for life in node.lives for data, _, _ in life.sent)
    for seat in range(3):
        assert not any(secret in wire for secret in secrets_of(world, seat))
        hand = world.holder(seat).replica.local.seats[seat].cards(bo.replica.transcript.state)
        public = {event.trump for event in ana.events("round_started")} | {s.took for s in ana.events("switched")}
        for card in set(hand) - public:
            assert not any(b"\x02" + card.encode() in show.event.SerializeToString() for show in ana.lives[-1].shown)
    check(world, only=no_hidden_card_reaches_a_view)


def test_a_journal_holds_no_other_nodes_seed(stage):
    world = stage(holders=(1, 2), turn_s=0)
    pause_at(world, seat=1)

    for node in world.nodes:
        written = b"".join(entry.SerializeToString() for entry in node.journal)
        for seat in {0, 1} - set(node.seats):
            assert not any(secret in written for secret in secrets_of(world, seat))


def test_a_refusal_is_the_same_whoever_holds_the_card(stage):
    world = stage(turn_s=0)
    turn = pause_at(world, seat=0)
    ana = world.nodes[0]

    others = [card for card in world.charter.rules.deck if card not in turn.cards]
    for card in others:
        world.move(0, card)

    assert [refusal.template for refusal in ana.refusals] == ["You do not hold the {card}."] * len(others)


def test_no_secret_shows_when_a_seat_or_its_locks_are_printed(stage):
    world = stage(turn_s=0)
    pause_at(world, seat=0)
    replica = world.nodes[0].replica
    seat, state = replica.local.seats[0], replica.transcript.state

    printed = repr((replica, seat, seat.signer, seat.secrets.locks(state.deal.setup), state))

    assert not any(repr(secret)[2:-1] in printed or secret.hex() in printed for secret in secrets_of(world, 0))


def test_a_node_does_not_sign_a_charter_that_gives_its_seat_another_key(stage):
    world = stage()
    charter = Charter.FromString(world.charter.payload)
    charter.seats[1].key = world.nodes[0].signer.for_seat(b"its own").key
    replica = Replica(CheckedCharter.read(charter.SerializeToString()), world.nodes[1].signer, world.group, bytes, 0)

    replica.begin(0)

    assert [type(effect) for effect in replica.drain()] == [Halt]
    with pytest.raises(Refusal):
        replica.move(1, "resign", None, 0)
