"""Each kind of cheat on a sound network: as the host and as a mere seat, alone and as a couple."""

import pytest

from briscola_node.match.ending import absent_ending, ending_by_seeds
from tests.node.match.scenes import pause_at, play_on
from tests.simulation.checks import check
from tests.simulation.plan import Plan, Plot
from tests.simulation.tricks import CHEATS
from tests.simulation.world import staged

# What the honest nodes' records say of the cheat: a charge, its absence, or nothing because the trick had no effect.
NAMED = {
    "stacked deck": {"shuffle", "relock"},
    "plain duplicate": {"duplicate"},
    "hidden duplicate": {"relock"},
    "corrupt card": {"shuffle", "relock"},
    "marked deck": {"shuffle", "relock"},
    "marked deck, then a draw": {"shuffle", "relock"},
    "marked deck, then silence": {"absent"},
    "wrong key": {"key"},
    "wrong seed": {"seed"},
    "wrong lot": {"seed"},
    "withheld reveal": {"absent"},
    "stall": {"absent"},
    "card not held": {"card"},
    "keys out of turn": {"out of turn"},
    "two moves": {"twice"},
    "two histories": {"twice"},
    "half a proof": {"twice"},
    "false dispute": {"dispute"},
    "resignation with a wrong seed": {"seed"},
    "stop at no step": {"absent"},
    "two stops": {"twice", "dispute", "resigned"},
    "resigns and plays on": {"played on", "resigned"},
    "friend's resignation": {"resigned"},
}
FUTILE = [cheat for cheat in CHEATS if cheat not in NAMED]
PLACES = {
    "as host": {"holders": (0, 1, 2), "cheats": (0,)},
    "as seat": {"holders": (0, 1, 2), "cheats": (1,)},
    "as a couple": {"holders": (0, 1, 2, 3), "couples": True, "cheats": (0, 2)},
}


def played_out(plots, seed=0, **plan):
    with staged(
        Plan(seed=seed, plots=plots, accepts=1, turn_s=1, grace_s=1, tick_s=0.26, **plan), telling=True
    ) as world:
        try:
            check(world.run())
        finally:
            print(world.story)
    return world


def said_of(ending, seat):
    said = {charge.what for charge in ending.charges if charge.seat == seat}
    return said or {word for word in ("absent", "resigned") if seat in getattr(ending, word)}


def by(cheat, cheats, **plan):
    return played_out(tuple(Plot(member, cheat, from_step=10) for member in cheats), **plan), cheats


def vanished_unnamed(world, cheat, cheats):
    """A cheat that falls silent looks like a broken network. That proves nothing against half the table, and nothing
    against a seat that may hold every seed and, with them, other winners."""
    silent = [member for member in cheats if not world.nodes[member].cheat.stays]
    if not silent or NAMED[cheat] != {"absent"} or cheat == "stop at no step":
        return False
    evidence = world.honest[0].replica.evidence
    contradicts = (
        evidence.only_seeds_left and ending_by_seeds(evidence).winners != absent_ending(evidence, cheats).winners
    )
    return 2 * len(cheats) == len(world.plan.holders) or contradicts


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("cheat", NAMED)
def test_a_cheat_is_named_by_every_honest_node_and_loses(cheat, place):
    world, cheats = by(cheat, **PLACES[place])

    for node in world.honest:
        ending = node.verdict.ending
        if ending.reason == "abandoned":
            assert vanished_unnamed(world, cheat, cheats)
            continue
        assert ending.at_fault and set(ending.at_fault) <= set(cheats)
        # A foul that went to only some, beside the true action to the rest, is also two actions for one step.
        assert any(said_of(ending, seat) & {*NAMED[cheat], "twice"} for seat in cheats)
        assert ending.winners and not set(ending.winners) & set(cheats)
        # The true seed, after a wrong one, still lets a fair round pass its audit.
        assert not node.events("round_ended") or (cheat, said_of(ending, cheats[0])) == ("wrong seed", {"twice"})


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("cheat", FUTILE)
def test_a_trick_that_proves_nothing_changes_nothing(cheat, place):
    world, _ = by(cheat, **PLACES[place])

    assert all(node.verdict.ending.reason == "played" for node in world.honest)
    assert cheat == "hoarded vote" or "CHEAT" in str(world.story)


@pytest.mark.parametrize("cheat", [cheat for cheat in CHEATS if not CHEATS[cheat].needs_seat])
def test_a_host_without_a_seat_can_do_no_more(cheat):
    world, _ = by(cheat, (0,), holders=(1, 2))

    assert all(node.verdict.ending.reason == "played" for node in world.honest)


def marked_and_unnoticed(plots, holders, sign):
    """The first match in which nobody drew the spoilt card before the cheat's way out showed in the story."""
    worlds = (played_out(plots, seed, holders=holders) for seed in range(50))
    return next(
        world
        for world in worlds
        if sign(world) and "dispute" not in str(world.honest[0].verdict.evidence.stops).lower()
    )


def test_a_marked_deck_does_not_get_away_by_a_draw():
    plots = (Plot(1, "marked deck, then a draw"),)

    world = marked_and_unnoticed(plots, (0, 1), lambda world: world.nodes[0].replica.transcript.state.game.drawn)

    ending = world.nodes[0].verdict.ending
    assert (ending.reason, ending.at_fault, ending.winners) == ("cheating", (1,), (0,))


def test_a_marked_deck_does_not_get_away_by_a_friends_resignation():
    plots = (Plot(0, "marked deck"), Plot(1, "friend's resignation"))

    world = marked_and_unnoticed(plots, (0, 1, 2), lambda world: world.resigners)

    ending = world.nodes[2].verdict.ending
    assert (ending.reason, ending.at_fault, ending.winners) == ("cheating", (0, 1), (2,))


def test_a_stacked_deck_does_not_get_away_by_a_friend_that_withholds_its_seed():
    world = played_out((Plot(0, "stacked deck"), Plot(1, "withheld reveal")), holders=(0, 1, 2))

    ending = world.nodes[2].verdict.ending
    assert (ending.reason, ending.at_fault, ending.winners) == ("cheating", (0, 1), (2,))


def test_a_seat_that_keeps_its_seed_loses_if_it_stays_and_wins_nothing_if_it_vanishes():
    seen = set()
    for seed in range(16):
        ana, bo = played_out((Plot(1, "withheld reveal"),), seed).nodes
        seen.add((ana.replica.transcript.state.game.in_play.winners, bo.cheat.stays))
        expected = ("absent", (0,)) if bo.cheat.stays else ("abandoned", ())
        assert (ana.verdict.ending.reason, ana.verdict.ending.winners) == expected

    assert len(seen) == 4


def test_a_vote_that_its_signer_has_withdrawn_cannot_be_used():
    with staged(Plan(holders=(0, 1, 2, 3), plots=(Plot(3, "hoarded vote"),), turn_s=20, grace_s=2)) as world:
        ana, bo, cy, di = world.nodes
        pause_at(world, seat=2)

        # Ana and Bo are too few without Di, who keeps quiet.
        world.cut([2], [0, 1, 3], 7)
        world.run_for(6)
        assert sorted(di.cheat.hoard) == [ana.number, bo.number]
        world.run_for(6)
        play_on(world)
        check(world.run())

    assert all(node.verdict.ending.reason == "played" for node in (ana, bo, cy))
