"""Each check can fail: break the code on purpose, and the check that guards that promise says so."""

import math
from dataclasses import replace
from unittest.mock import ANY

import pytest

from briscola.v1.events_pb2 import Event
from briscola.v1.game_pb2 import Signalled
from briscola.v1.table_pb2 import Status
from briscola_node.deal import audit
from briscola_node.deal.boxes import BoxKey
from briscola_node.deal.dealing import Deal
from briscola_node.game import events
from briscola_node.game.events import EVERYBODY
from briscola_node.match import evidence, record
from briscola_node.match.effects import Save, Show
from briscola_node.match.evidence import Evidence
from briscola_node.match.local_seat import LocalSeat
from briscola_node.match.local_seats import LocalSeats
from briscola_node.match.log import MatchLog
from briscola_node.match.peers import farewell, following
from briscola_node.match.peers.absence import Absence
from briscola_node.match.peers.catch_up import CatchUp
from briscola_node.match.peers.deadlines import Deadlines
from briscola_node.match.peers.forwarding import Forwarder
from briscola_node.match.peers.presence import Presence
from briscola_node.match.peers.reports import Reports
from briscola_node.match.peers.witness import Witness
from briscola_node.match.transcript import Transcript
from briscola_node.rules import ChiamataRound
from tests.simulation import checks
from tests.simulation.checks import Broken, check
from tests.simulation.people import People
from tests.simulation.plan import Break, Fault, Plan, Plot
from tests.simulation.referee import locks_of, seeds_of
from tests.simulation.world import staged


def the_last_actions_in_stops_are_ignored(patch):
    patch.setattr(MatchLog, "open_stops", lambda book: None)
    patch.setattr(Transcript, "payload", lambda transcript, step, seat: ANY)
    storm = Fault("storm", (0.4, 0, 0.2, 3), 28)
    return Plan(holders=(1, 2), faults=(storm,), resigns=((0, 30),), tick_s=0.51)


def nothing_is_saved_durably(patch):
    patch.setattr("briscola_node.match.log.Save", lambda entry, durable: Save(entry, False))
    return Plan(holders=(0, 1), faults=(Fault("crash", (0, math.inf), 30), Fault("crash", (1, 1), 30)), tick_s=0.51)


def a_seat_lets_slip_the_key_to_one_of_its_cards(patch):
    routine = LocalSeat.routine

    def careless(seat, now):
        action = routine(seat, now)
        if action.HasField("relock"):
            action.relock.lot = seat.secrets.locks(now.deal.setup).position_keys[3 * seat.number]
        return action

    patch.setattr(LocalSeat, "routine", careless)
    return Plan()


def a_stop_needs_no_cause(patch):
    add_stop = Evidence.add_stop

    def trusting(held, signed):
        with pytest.MonkeyPatch.context() as inner:
            inner.setattr(Evidence, "stopping", True)
            return add_stop(held, signed)

    patch.setattr(Evidence, "add_stop", trusting)
    return Plan(plots=(Plot(1, "key asked for early", 12),))


def a_drawn_card_is_shown_to_everybody(patch):
    patch.setattr(events, "Show", lambda event, to=EVERYBODY: Show(event, EVERYBODY if event.HasField("drew") else to))
    return Plan()


def the_audit_passes_everything(patch):
    patch.setattr(Deal, "audit", lambda *what: None)
    return Plan(plots=(Plot(1, "stacked deck"),))


def proofs_are_ignored(patch):
    patch.setattr(Evidence, "add_proof", lambda held, proof: False)
    return Plan(plots=(Plot(1, "two moves", 12),))


def the_turn_clock_earns_no_time(patch):
    patch.setattr(Deadlines, "turn_s", 0)
    return Plan(turn_s=10, grace_s=1, dawdles=1)


def a_node_without_a_seat_believes_any_vote(patch):
    hear = Reports.hear

    def credulous(reports, member, status, now):
        if status.notices.missing:
            hear(reports, member, Status(step=status.step, notices=status.notices, ended=True, gave_up=True), now)

    patch.setattr(Reports, "hear", credulous)
    patch.setattr(following, "acceptable", lambda *what, **more: True)
    return Plan(holders=(1, 2), plots=(Plot(2, "false vote", 30),), dawdles=0.3)


def silence_is_taken_for_evidence(patch):
    patch.setattr(Witness, "saw", lambda witness, accused, now: True)
    return Plan(faults=(Fault("cut", ((0,), (1,), 30), 30),), tick_s=0.51)


def nobody_admits_having_been_away(patch):
    patch.setattr(Absence, "admits_absence", lambda absence, now: False)
    return Plan(faults=(Fault("crash", (1, 30), 30),), tick_s=0.51)


def signatures_are_not_checked(patch):
    patch.setattr(evidence, "signed_by", lambda *what: True)
    return Plan(plots=(Plot(1, "forged action", 12),))


def nobody_is_ever_overdue(patch):
    patch.setattr(Deadlines, "of", lambda deadlines, seat, now: now + 1)
    return Plan(faults=(Fault("crash", (1, math.inf), 30),), tick_s=0.51)


def nobody_sends_what_another_lacks(patch):
    patch.setattr(Forwarder, "send_what_it_lacks", lambda forwarder, member, status: None)
    return Plan(faults=(Fault("cut", ((0,), (1,), 3), 30),), grace_s=10, staying=True, tick_s=0.51)


def a_restarted_node_trusts_its_journal(patch):
    patch.setattr(CatchUp, "begin", lambda catch_up: None)
    return Plan(faults=(Fault("crash", (1, 1, None, 6), 27), Fault("freeze", (0, 6), 27)), grace_s=20, tick_s=0.51)


def a_lost_seat_is_accused_along_with_an_overdue_one(patch):
    patch.setattr(Presence, "lost_for_s", lambda presence, member, now: math.inf)
    faults = Fault("crash", (2, math.inf), 30), Fault("crash", (3, 7), 30, delay_s=9)
    return Plan(holders=(0, 1, 2, 3), faults=faults, grace_s=10, tick_s=0.51)


def a_node_leaves_as_soon_as_it_has_ended(patch):
    patch.setattr(farewell, "owed_ending", lambda *what: ())
    return Plan(faults=(Fault("cut", ((0,), (1,), 6), "ending"),), grace_s=10, tick_s=0.51)


def the_record_forgets_its_stops(patch):
    def write(verdict, keeper):
        with pytest.MonkeyPatch.context() as inner:
            inner.setattr(Evidence, "held_stops", lambda held: [])
            return record.write_record(verdict, keeper)

    patch.setattr("tests.simulation.node.write_record", write)
    return Plan(resigns=((0, 30),))


def every_view_names_the_partner(patch):
    patch.setattr(ChiamataRound, "revealed_partner", property(lambda round: round.caller))
    return Plan(holders=(0, 1, 0, 1, 0), rules="chiamata")


def a_signal_is_shown_to_everybody(patch):
    def signalled(rules, signal):
        return [Show(Event(signalled=Signalled(seat=signal.seat, signal=signal.word)), seat) for seat in range(4)]

    patch.setattr(events, "signalled", signalled)
    return Plan(holders=(0, 1, 1, 0), couples=True, signals=True, signalling=0.5)


def a_signal_travels_unsealed(patch):
    patch.setattr(BoxKey, "seal_word", lambda key, word, reader, nonce: (word.encode() + b"\x80").ljust(56, b"\0"))
    return Plan(holders=(0, 1, 1, 0), couples=True, signals=True, signalling=0.5)


def the_audit_skips_the_last_cards(patch):
    patch.setattr(audit, "seal_keys", lambda *what: ANY)
    return Plan(holders=(0, 1, 2, 3), couples=True, signals=True, plots=(Plot(1, "false cards"),))


def a_pause_holds_no_turn_back(patch):
    work = LocalSeats.work
    patch.setattr(LocalSeats, "work", lambda seats, now, held: work(seats, now, held=False))
    return Plan(breaks=(Break(0, 20, 1),), dawdles=0.5, tick_s=0.51)


def a_pause_is_not_saved(patch):
    patch.setattr(MatchLog, "add_pause", lambda log, signed, **order: log.evidence.pauses.add(signed))
    patch.setattr(People, "_excuse", lambda people, node, away_s: people._world.away_s.update({node.number: 0}))
    return Plan(breaks=(Break(0, 20, 30, (1,)),), faults=(Fault("crash", (0, 1), 20, 5),), dawdles=0.5, tick_s=0.51)


BREAKAGES = {
    every_view_names_the_partner: checks.no_secret_partner_is_told,
    a_signal_is_shown_to_everybody: checks.no_signal_reaches_the_other_side,
    a_signal_travels_unsealed: checks.no_signal_reaches_the_other_side,
    the_audit_skips_the_last_cards: checks.no_cheat_wins,
    a_pause_holds_no_turn_back: checks.nothing_is_decided_during_a_pause,
    a_pause_is_not_saved: checks.short_outages_change_no_result,
    the_last_actions_in_stops_are_ignored: checks.honest_nodes_hold_one_history,
    nothing_is_saved_durably: checks.no_accepted_move_is_lost,
    a_seat_lets_slip_the_key_to_one_of_its_cards: checks.no_honest_key_is_published_early,
    a_stop_needs_no_cause: checks.no_honest_key_is_published_early,
    a_drawn_card_is_shown_to_everybody: checks.no_hidden_card_reaches_a_view,
    the_audit_passes_everything: checks.no_cheat_wins,
    proofs_are_ignored: checks.no_cheat_wins,
    the_turn_clock_earns_no_time: checks.no_honest_seat_is_named_by_a_node_that_hears_it,
    a_node_without_a_seat_believes_any_vote: checks.no_honest_seat_is_named_by_a_node_that_hears_it,
    signatures_are_not_checked: checks.no_honest_seat_is_named_by_a_node_that_hears_it,
    silence_is_taken_for_evidence: checks.no_accident_makes_two_winners,
    nobody_admits_having_been_away: checks.members_that_meet_again_agree,
    nobody_is_ever_overdue: checks.the_match_ends_once_faults_stop,
    nobody_sends_what_another_lacks: checks.short_outages_change_no_result,
    a_restarted_node_trusts_its_journal: checks.no_honest_seat_is_named_by_a_node_that_hears_it,
    a_lost_seat_is_accused_along_with_an_overdue_one: checks.a_seat_within_its_grace_is_never_at_fault,
    a_node_leaves_as_soon_as_it_has_ended: checks.short_outages_change_no_result,
    the_record_forgets_its_stops: checks.every_record_verifies,
}


def holds(plan, promise=None):
    with staged(plan) as world:
        try:
            check(world.run(), only=promise)
        except Broken:
            return False
    return True


@pytest.mark.parametrize("breakage", BREAKAGES, ids=lambda breakage: breakage.__name__)
def test_a_check_fails_on_broken_code_and_holds_on_the_true_code(breakage):
    with pytest.MonkeyPatch.context() as patch:
        plan = breakage(patch)
        plans = (replace(plan, seed=seed) for seed in range(40))
        caught = next((plan for plan in plans if not holds(plan, BREAKAGES[breakage])), None)

    assert caught, "the check did not notice"
    assert holds(caught)


def test_every_check_has_been_seen_to_fail():
    assert set(BREAKAGES.values()) == set(checks.CHECKS)


def test_a_key_is_not_early_when_a_restarted_node_passes_on_its_own_stop():
    plan = Plan(holders=(0, 1), resigns=((1, 6),), faults=(Fault("crash", (1, 0.08, 4, 3), 6),), latency_s=0.02)
    repeats = 0
    for seed in range(20):
        with staged(replace(plan, seed=seed)) as world:
            check(world.run())
            key = locks_of(world, 1, 1, seeds_of(world, 1)[1]).position_keys[0]
            repeats += any(key in data and held < 6 for data, _, held in world.nodes[1].lives[-1].sent)

    assert repeats
