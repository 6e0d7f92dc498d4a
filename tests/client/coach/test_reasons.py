"""Which reason is given, and how it reads. test_truth.py checks that every one is true."""

from itertools import islice, permutations

import pytest

from briscola_client.bots import read_position, view_of
from briscola_client.coach.card_reasons import Cause, card_reasons
from briscola_client.coach.causes import cause_of
from briscola_client.coach.chances import chances_of, cost_of
from briscola_client.coach.reasons import explanation
from briscola_client.text.language import LANGUAGES, speaking
from briscola_client.view.coaching import said
from briscola_node.rules import POINTS
from tests.client.coach.test_truth import MODES, TABLE, choices


def explained(view, worse, better, cause=None):
    cause = cause_of(view, worse, better) if cause is None else cause
    return " ".join(said(line, TABLE) for line in explanation(view, worse, better, chances_of(view), cause))


@pytest.mark.parametrize(
    ("position", "worse", "better", "words"),
    [
        ("cards=Ac,7o,2b trump=Ko played=Kc", "2b", "Ac", "The Ace of cups makes sure of the trick, and of the 15"),
        ("cards=Ac,7o,2b trump=Ko played=4e", "Ac", "2b", "Neither card beats the Four of swords (Ana). The Ace"),
        (
            "cards=Ao,2o,2b trump=Ko played=3e",
            "Ao",
            "2o",
            "Either card makes sure of the trick. The Two of coins keeps",
        ),
        # Eight of the 36 unseen cards are trumps, and the other seat holds three of the 36.
        ("cards=Ac,7o,2b trump=Ko", "Ac", "2b", "the chance that Bo can trump the trick is 54%"),
        ("cards=Ao,5c,2b trump=Ko", "Ao", "2b", "keeps the Ace of coins, which no card that is left can beat"),
        ("cards=Ac,7o,2b trump=Ko seats=couples played=4e,Ao,5e", "2b", "Ac", "No opponent can take this trick"),
        (
            "cards=Ae,4b,5b trump=Kc seats=couples played=2o,2e",
            "Ae",
            "4b",
            "A partner is winning with the Two of coins",
        ),
        ("cards=Ko,4b,5b trump=Kc seats=4 played=Jo", "4b", "Ko", "the chance that an opponent can take the trick is"),
        ("cards=5o,7o,2b trump=Ao played=Ke", "7o", "5o", "can then be switched for the Ace of coins"),
        ("cards=7o,2b trump=Ko played=5c,4c choice=switch", "draw", "switch", "brings the King of coins"),
    ],
)
def test_the_reason_is_the_one_that_mattered(position, worse, better, words):
    assert words in explained(read_position(position), worse, better)


def test_a_trump_that_wins_an_empty_trick_and_loses_the_face_up_ace_is_blamed_for_the_last_draw():
    def wastes_a_trump(round, card):
        return card[1] == round.trump[1] != round.trick[0].card[1] and not POINTS[card] + POINTS[round.trick[0].card]

    last_draws = (
        round for round in choices(MODES[1]) if len(round.stock) == 2 and round.trick and round.trump[0] == "A"
    )
    for round in islice(last_draws, 40):
        trumps = [card for card in round.legal if wastes_a_trump(round, card)]
        spare = [card for card in round.legal if card[1] not in (round.trump[1], round.trick[0].card[1])]
        if trumps and spare and cost_of(trumps[0], chances_of(view := view_of(round))) > 0.2:
            assert explained(view, trumps[0], spare[0]).startswith("This is the last draw, and the Ace of")
            return
    pytest.fail("no such position came up")


def test_with_no_reason_the_two_chances_are_all_that_is_said():
    words = explained(read_position("cards=4c,5c,2b trump=Ko played=Ke"), "4c", "5c")
    assert words.startswith("Chance of winning the round: ") and words.count(".") == 1


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_sentence_is_whole_in_every_language(language):
    causes = set()
    for round in (round for rules in MODES for round in islice(choices(rules), 0, 120, 3) if round.legal[0] in POINTS):
        for worse, better in permutations(round.legal[:3], 2):
            for reason in card_reasons(view_of(round), worse, better):
                causes.update(reason.causes)
                with speaking(language):
                    lines = [said(line, TABLE) for line in reason.lines]
                assert not any("{" in line or part[0].islower() for line in lines for part in line.split(". "))
    assert causes == set(Cause)
