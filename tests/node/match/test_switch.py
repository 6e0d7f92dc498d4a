"""The trump switch as seats, watchers and resumed nodes come to know it."""

from itertools import count

import pytest

from briscola_node.game.needs import Decision
from tests.node.match.scenes import finish, outcome, pause, play_on


def offered_a_switch(stage, when=lambda turn: True, **plan):
    """The first match in which a seat is offered such a switch, paused there. Every earlier one is declined."""
    for seed in count():
        world = stage(seed=seed, **plan)
        world.decide = lambda turn: turn.legal[-1]
        if turn := pause(world, lambda turn: "switch" in turn.legal and when(turn)):
            return world, turn


@pytest.mark.long
def test_after_a_switch_every_seat_a_watcher_and_a_resumed_node_know_both_cards(stage):
    world, turn = offered_a_switch(stage, holders=(0, 1, 2), turn_s=0, grace_s=30, watcher_after=0, staying=True)
    switcher, resumed = turn.seat, world.holder((turn.seat + 1) % 3)
    took, gave = turn.trump, "7" + turn.trump[1]

    resumed.crash(down_s=2)
    world.decide = lambda turn: turn.legal[-1]
    world.move(switcher, "switch")
    finish(world)

    assert len(resumed.lives) == 2
    for node in (*world.nodes, world.watcher):
        assert [(s.seat, s.gave, s.took) for s in node.events("switched")] == [(switcher, gave, took)]
    for node in world.nodes:
        later = next(view for view in node.events("turn") if view.id > turn.id)
        assert later.trump == gave
        assert (switcher, took) in [(play.seat, play.card) for play in (*later.known, *later.trick, *later.seen)]
    last_to_draw = world.holder((world.watcher.events("stock_drawn")[-1].first - 1) % 3)
    assert last_to_draw.events("drew")[-1].card == gave


@pytest.mark.parametrize("word", ["switch", "draw", None], ids=["taken", "declined", "timed out"])
@pytest.mark.long
def test_a_switch_before_the_last_draw_leaves_three_cards_a_seat_and_120_points(stage, word):
    world, turn = offered_a_switch(stage, lambda turn: turn.stock == 2)

    world.decide = lambda later: word if later.id == turn.id else later.legal[-1]
    if word:
        world.move(turn.seat, word)
    finish(world)

    for node in world.nodes:
        assert len(node.events("switched")) == (word != "draw")
        assert len(next(view for view in node.events("turn") if view.stock == 0).cards) == 3
        assert sum(node.events("round_ended")[0].points) == 120


@pytest.mark.long
def test_a_player_returns_mid_trick_just_after_a_switch_to_the_same_seat_and_cards(stage):
    world, turn = offered_a_switch(stage, holders=(0, 1, 2), turn_s=0, grace_s=30)
    player = world.holder(turn.seat)
    world.decide = lambda turn: turn.legal[-1]
    world.move(turn.seat, "switch")
    pause(world, lambda later: len(later.trick) == 1)
    before = {kind: player.events(kind) for kind in ("seated", "round_started", "drew", "played", "switched")}

    player.crash(down_s=5)
    world.run_for(7)

    assert {kind: player.events(kind) for kind in before} == before
    assert not player.events("turn")
    for node in world.nodes:
        if node is not player:
            assert [away.seat for away in node.events("away")] == [back.seat for back in node.events("back")]
            assert [back.seat for back in node.events("back")] == [turn.seat]
    play_on(world)
    finish(world)
    assert outcome(player)[0] == "played"
    assert turn.trump in player.events("turn")[0].cards


def test_no_key_to_the_next_card_is_out_while_the_winner_thinks_about_a_switch(stage):
    world, _ = offered_a_switch(stage, holders=(0, 1, 2), turn_s=0)
    world.run_for(5)

    for node in world.nodes:
        state = node.replica.transcript.state
        assert state.phase is Decision.SWITCH
        assert len(state.deal.deck.keys) == 36 - len(state.game.in_play.stock) + 1
        assert not node.replica.transcript.open


def test_nobody_is_waited_for_over_a_two_that_is_not_in_the_deck(stage):
    for seed in count():
        world = stage(seed=seed, holders=(0, 0, 0))
        finish(world)
        if world.nodes[0].events("round_started")[0].trump[0] in "4567":
            break

    assert "switch" not in [waiting.what for waiting in world.nodes[0].events("waiting")]
