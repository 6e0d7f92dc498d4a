"""Evenings that few seeds draw, written out. Each keeps every promise, and is seen to take the turn that it is for."""

import re

import pytest

from briscola_node.store.rooms import STARTING_CHIPS
from tests.joined.network import MATCH, TABLE
from tests.joined.plan import CHARTER, Cut, Home, Outage, Pause, Plan
from tests.joined.world import staged

PERSON, SCRIPT, SEATLESS_SCRIPT = Home(), Home(script=True), Home("keeper", script=True)


def story_of(plan):
    with staged(plan, telling=True) as world:
        return "\n".join(world.run().story)


def test_members_swap_records_at_a_table_that_somebody_else_keeps():
    homes, cut = (SCRIPT, SCRIPT, SCRIPT, Home("watcher", script=True)), Cut(1, 0, (1,), {TABLE: 40, MATCH: 40})
    with staged(Plan(homes=homes, seats=3, stakes="room", faults=(cut,), meet_later=True, later_host=3)) as world:
        world.run()
        bos = [verdict.ending.reason for verdict in world.records.ever if verdict.writer == 1]

        assert bos == ["abandoned", "absent"]
        assert world.laptops[1].ask("GetProfile").profile.chips < STARTING_CHIPS


@pytest.mark.parametrize(
    ("bo", "told"),
    [(SCRIPT, "Bo sees the end: abandoned"), (PERSON, "Bo sees refused: You were away too long")],
    ids=["script", "person"],
)
def test_when_both_halves_stop_for_a_stand_in_the_one_that_is_replaced_is_told(bo, told):
    cut = Cut(0, 0, (1,), {MATCH: 9})
    story = story_of(Plan(homes=(PERSON, bo), stakes="stand_in", ending="resign", ends_at=2, faults=(cut,)))

    assert "Ana sees seat_replaced seat: 1" in story
    assert told in story
    assert "Bo RECORDS" in story.partition("EVERYBODY MEETS")[0]


def test_a_script_without_a_seat_is_told_that_it_has_lost_the_match():
    homes, cut = (SEATLESS_SCRIPT, SCRIPT, SCRIPT), Cut(0, 0, (0,), {TABLE: 30, MATCH: 30})
    story = story_of(Plan(homes=homes, stakes="stand_in", ending="resign", faults=(cut,), meet_later=True))

    assert "Ana sees closed: You lost the table" in story


def test_a_script_without_a_seat_that_missed_the_end_of_a_pause_gets_the_record_later():
    pause = Pause(1, 0, (Outage(1, 0.1, 0, "quit", 15), Outage(1, 0.3, 2, "quit", 1)))
    plan = Plan(homes=(SEATLESS_SCRIPT, SCRIPT, SCRIPT), ends_at=6, faults=(pause,), meet_later=True)

    assert "Ana RECORDS" in story_of(plan).partition("Ana stops the script")[2]


def test_a_watcher_counts_an_absence_that_the_absent_node_has_admitted():
    faults = Outage(1, 0, 1, "kill", 3), Cut(1, 1, (1, 2), {MATCH: 16})
    plan = Plan(homes=(PERSON, PERSON, Home("watcher")), stakes="room", grace_s=2, faults=faults)
    story = story_of(plan).partition("ANOTHER MATCH")[0]

    assert "absent [1], fault [1], provisional, was away" in story
    assert "Cy sees the table: between, keeper Ana, Ana:0 Bo:1 Cy:-, 1 counted" in story


def test_a_match_whose_continuation_never_starts_is_scored_as_it_stood():
    """The members agree to go on, and then their new links fail. That takes a cut at just the right moment."""

    def with_cut_at(moment_s):
        faults = Outage(1, 0, 3, "kill", 8), Cut(1, moment_s, (1, 2), {MATCH: 13}, one_way=True)
        homes = Home("keeper"), PERSON, Home(bots=1), PERSON
        plan = Plan(homes=homes, seats=4, couples=True, stakes="stand_in", grace_s=2, faults=faults)
        return story_of(plan).partition("ANOTHER MATCH")[0]

    stories = (with_cut_at(ms / 1000) for ms in range(4952, 4966, 2))
    first_match = next(one for one in stories if "The match did not start" in one)

    assert "1 counted" in first_match


def test_a_watching_script_does_not_wait_for_ever_for_a_stand_in_at_a_table_that_has_gone():
    faults = Cut(1, 0, (2,), {TABLE: 30}), Cut(1, 0, (1,), {MATCH: 30})
    homes = SCRIPT, SCRIPT, Home("watcher", script=True)
    story = story_of(Plan(homes=homes, stakes="stand_in", think_s=0.4, ends_at=6, faults=faults, meet_later=True))

    assert "Cy sees the end" in story.partition("EVERYBODY MEETS")[0]


def test_somebody_who_returns_does_not_wait_for_a_node_that_never_began_the_match():
    """Bo has every signature, and his never reaches Ana. That takes a cut at just the right moment."""

    def with_cut_after(delay_s):
        faults = Cut(CHARTER, delay_s, (1,), {MATCH: 20}, one_way=True), Outage(CHARTER, 0.05, 1, "kill", 12)
        return story_of(Plan(stakes="room", faults=faults))

    stories = (with_cut_after(half_ms / 2000) for half_ms in range(10, 20))
    story = next(one for one in stories if "Bo sees match" in one.partition("KILL")[0])

    assert "Ana sees refused: The match did not start" in story
    assert "Bo sees the end: abandoned" in story.partition("Bo has resumed")[2]


def test_nobody_loses_by_leaving_a_match_that_seemed_never_to_have_begun():
    """Cy's first action arrives, and Cy gets nobody else's. That takes a cut at just the right moment."""

    def with_cut_after(delay_s):
        cut = Cut(CHARTER, delay_s, (0, 1), {MATCH: 9}, one_way=True)
        return story_of(Plan(homes=(PERSON,) * 3, seats=3, faults=(cut,))).partition("ANOTHER MATCH")[0]

    stories = (with_cut_after(half_ms / 2000) for half_ms in range(23, 34))
    story = next(one for one in stories if re.search("Ana RECORDS .* at step [2-9]", one))

    assert re.search("Cy RECORDS .*abandoned at step 1,", story)
    assert "absent" not in story


def test_a_watching_script_that_has_lost_the_match_and_the_keeper_is_told():
    homes, cut = (SCRIPT, SCRIPT, Home("watcher", script=True)), Cut(2, 0, (2,), {TABLE: 30, MATCH: 30})
    story = story_of(Plan(homes=homes, stakes="stand_in", think_s=0.4, ends_at=6, faults=(cut,), meet_later=True))

    assert "Cy sees closed: You lost the table" in story


def test_a_bot_keeps_its_number_when_its_node_returns_to_a_table_that_has_forgotten_it():
    faults = Cut(0, 0, (1,), {MATCH: 3.7}), Outage(0, 1.8, 1, "kill", 12)
    homes = Home(bots=1), Home(script=True, bots=1)
    story = story_of(Plan(homes=homes, seats=4, couples=True, stakes="room", grace_s=4, faults=faults))

    assert re.search("Bo sees the end: absent.*Random bot 2 was absent", story)
