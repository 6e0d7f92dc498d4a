"""Each check can fail: an evening that passes no longer does once the node's code is given a fault."""

from dataclasses import replace

import pytest

from briscola_node.match.peers.witness import Witness
from briscola_node.match.replica import Replica
from briscola_node.refusal import Refusal
from briscola_node.service.matches.driver import Driver
from briscola_node.service.matches.mesh import Mesh
from briscola_node.service.runtime.record_swap import Records
from briscola_node.service.tables.stakes import Stakes
from briscola_node.store import results
from briscola_node.store.accounts import Accounts
from briscola_node.table import orders, view
from tests.joined.checks import Broken
from tests.joined.network import MATCH, TABLE
from tests.joined.plan import Cut, Home, Plan
from tests.joined.world import staged

PEACE = Plan(stakes="room", ending="resign")
TWO_CUT = Plan(stakes="room", faults=(Cut(1, 0, (1,), {TABLE: 15, MATCH: 18}),))
THREE_SCRIPTS_CUT = Plan(
    homes=(Home(script=True),) * 3,
    seats=3,
    stakes="room",
    faults=(Cut(1, 0, (2,), {TABLE: 40, MATCH: 40}),),
    meet_later=True,
)


def both_ends_of_a_cut_take_the_win(patch, world):
    patch.setattr(Witness, "has_evidence", lambda *_: True)
    patch.setattr(Witness, "saw", lambda *_: True)
    patch.setattr("tests.joined.checks._split_evenly", lambda *_: False)  # That check would fail first.


def one_end_of_a_cut_takes_the_win(patch, world):
    patch.setattr(Witness, "has_evidence", lambda witness, *_: witness.me == 0)
    patch.setattr(Witness, "saw", lambda *_: True)


def no_records_are_swapped(patch, world):
    patch.setattr(Records, "hear", lambda records, link, envelope: envelope.HasField("swap"))


def people_are_not_asked(patch, world):
    patch.setattr(Replica, "attend", lambda *_: None)


def a_lost_link_is_never_dialled_again(patch, world):
    call = Mesh._call

    async def call_before_the_cut(*args):
        if not world.faults.happened:
            await call(*args)

    patch.setattr(Mesh, "_call", call_before_the_cut)


def a_stake_is_never_given_back(patch, world):
    async def held(stakes):
        return 10

    patch.setattr(Stakes, "held", held)


def the_loser_is_paid_too(patch, world):
    patch.setattr(results, "payout", lambda stakes, standings, seat: (stakes.prizes[0], 0))


def the_ledger_counts_nothing(patch, world):
    patch.setattr(Accounts, "count", lambda *_: None)


def _forget_wins(patch, forgets):
    evening = view.evening

    def without_wins(*args, **named):
        shown = evening(*args, **named)
        for line in shown.score if forgets(shown) else ():
            line.won = 0
        return shown

    patch.setattr(view, "evening", without_wins)


def one_score_forgets_the_wins(patch, world):
    _forget_wins(patch, lambda shown: any(person.local and person.name == "Bo" for person in shown.people))


def every_score_forgets_the_wins(patch, world):
    _forget_wins(patch, lambda shown: True)


def _refuse_changes(patch, refuses):
    change = orders._change

    def refuse(*args):
        if refuses():
            raise Refusal("No.")
        change(*args)

    patch.setattr(orders, "_change", refuse)


def no_second_match_starts(patch, world):
    _refuse_changes(patch, lambda: world.encore)


def no_match_starts(patch, world):
    _refuse_changes(patch, lambda: True)


def the_driver_has_a_bug(patch, world):
    patch.setattr(Driver, "_tick", lambda *_: 1 / 0)


@pytest.mark.parametrize("plan", [PEACE, TWO_CUT, replace(TWO_CUT, stakes="friendly"), THREE_SCRIPTS_CUT])
def test_these_evenings_pass_with_sound_code(plan):
    with staged(plan) as world:
        assert world.run().records.counted


@pytest.mark.parametrize(
    ("check", "plan", "fault"),
    [
        ("winners", TWO_CUT, both_ends_of_a_cut_take_the_win),
        ("even cut", TWO_CUT, one_end_of_a_cut_takes_the_win),
        ("agreement", THREE_SCRIPTS_CUT, no_records_are_swapped),
        ("waited", replace(TWO_CUT, stakes="friendly"), people_are_not_asked),
        ("unfinished", TWO_CUT, a_lost_link_is_never_dialled_again),
        ("unfinished", PEACE, a_stake_is_never_given_back),
        ("chips", PEACE, the_loser_is_paid_too),
        ("ledger", PEACE, the_ledger_counts_nothing),
        ("score", PEACE, one_score_forgets_the_wins),
        ("score", PEACE, every_score_forgets_the_wins),
        ("table", PEACE, no_second_match_starts),
        ("stuck", PEACE, no_match_starts),
        ("crash", TWO_CUT, the_driver_has_a_bug),
    ],
)
def test_a_fault_in_the_node_breaks_its_check(check, plan, fault):
    with staged(plan) as world, pytest.MonkeyPatch.context() as patch:
        fault(patch, world)
        with pytest.raises(Broken) as broken:
            world.run()
    assert broken.value.check == check
