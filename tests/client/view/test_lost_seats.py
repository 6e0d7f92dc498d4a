"""What a player is asked when a node is lost, and what each way out is said to cost."""

import pytest

from briscola_client.view import costs, interruptions
from briscola_client.view.lost_seats import question
from tests.client.view.script import Viewer, lost

ROOM = {"room": "passport", "stakes": {"stake": 10, "prizes": [20, 0]}}


def asked(viewer, **choice):
    viewer.tell(away={"seat": 1})
    viewer.tell(evening=lost(**choice))
    return question(viewer.view)


@pytest.mark.parametrize(
    ("choice", "labels"),
    [
        ({"can_void": True}, ["Wait", "End with no result"]),
        ({"can_void": True, "waiting": True}, ["End with no result"]),
        ({"can_take_win": True}, ["Wait", "Take the win"]),
        ({"can_go_on": True}, ["Wait", "Go on with Cy", "Go on with a bot"]),
        ({"can_void": True, "yours": False}, []),
    ],
)
def test_only_the_answers_that_the_node_allows_are_offered(choice, labels):
    options = asked(Viewer(), **choice).options
    assert [option.label for option in options] == labels
    assert all(option.change.edition == 7 for option in options)


def test_silence_in_a_room_is_explained_with_the_stake_and_told_once():
    ana = Viewer(**ROOM)
    assert asked(ana, can_void=True).notes == (
        "Nobody can tell whose network failed, so there is no win to take.",
        "With no result, your stake of 10 chips returns.",
        "You lose nothing by leaving, and can resume another day.",
    )
    assert asked(ana, can_void=True).may_leave and ana.lines.count("Bo has not come back.") == 1


def test_nobody_is_invited_to_leave_a_win_untaken():
    ana = Viewer()
    assert not asked(ana, can_take_win=True).may_leave
    assert "may not be offered again" in costs.leaving_line(ana.view)


def test_leaving_is_called_a_risk_only_while_somebody_can_see_it():
    ana = Viewer(seats=4, grace_ms=120_000, **ROOM)
    ana.tell(away={"seat": 1})
    ana.tell(away={"seat": 3})
    seen = ana.view
    assert costs.leaving_line(seen).endswith("can take the win. That would cost your stake of 10 chips.")
    ana.tell(away={"seat": 2})
    assert costs.leaving_line(ana.view).startswith("You lose nothing by leaving")
    assert costs.have_risen(ana.view, seen) and not costs.have_risen(seen, ana.view)


@pytest.mark.parametrize(("seats", "warned"), [(2, False), (3, True)])
def test_one_who_is_cut_off_from_a_majority_is_not_promised_the_stake(seats, warned):
    ana = Viewer(seats=seats, **ROOM)
    for seat in range(1, seats):
        ana.tell(away={"seat": seat})
    for line in (costs.no_result_line(ana.view), costs.leaving_line(ana.view)):
        assert ("If the others have won it without you" in line) == warned


def test_resigning_names_the_stake_and_giving_up_at_a_deserted_table_returns_it():
    ana = Viewer(**ROOM)
    assert costs.giving_up_line(ana.view) == "Resign, and lose the match and your stake of 10 chips?"
    ana.tell(deserted={"away_ms": 1})
    assert costs.giving_up_line(ana.view).endswith("no result. Your stake of 10 chips returns.")
    assert "chips" not in costs.giving_up_line(Viewer().view)


def test_a_pause_that_has_been_called_off_says_whom_it_waits_for():
    ana = Viewer()
    ana.tell(paused={"seat": 1})
    assert ana.view.may_go_on
    ana.tell(paused={"seat": 1, "awaited": [1]})
    assert not ana.view.may_go_on
    assert ana.lines[-1] == interruptions.standstill_line(ana.view) == "Play goes on when Bo is back."
    assert asked(ana, can_void=True).notes[0] == "The match was paused, so there is no win to take."
    ana.tell(seat_replaced={"seat": 1, "occupant": {"seat": 1, "name": "Cy"}})
    assert ana.view.paused_by is None


def test_whoever_is_to_take_a_seat_over_is_shown_the_score_and_may_decline():
    cy = Viewer(seat=None)
    cy.tell(evening={**lost(), "choice": None, "you": "cy", "takeover": {"seat": 1, "rounds_won": [2, 0]}})
    offer = question(cy.view)
    assert offer.notes[0] == "Rounds won: Ana (2), your seat (0)."
    assert [(each.change.WhichOneof("kind"), each.change.ready) for each in offer.options] == [
        ("ready", True),
        ("ready", False),
    ]
