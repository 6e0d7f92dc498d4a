from itertools import permutations

import pytest

from briscola_client.bots import read_position
from briscola_client.coach.chances import is_bid, view_in
from briscola_client.coach.reasons import reason
from briscola_client.text.language import LANGUAGES, speaking
from briscola_client.view.coaching import said
from tests.client.coach.games import MODES, played


@pytest.mark.parametrize(
    ("position", "worse", "better", "words"),
    [
        ("cards=Ac,7o,2b trump=Ko played=Kc", "2b", "Ac", "The Ace of cups takes the trick and its 15 points"),
        ("cards=Ac,7o,2b trump=Ko played=4e", "7o", "2b", "is a trump, too good to spend on 0 points"),
        ("cards=Ac,7o,2b trump=Ko played=4e", "Ac", "2b", "the Ace of cups gives away 11 points more"),
        ("cards=Ao,2o,2b trump=Ko played=3e", "Ao", "2o", "saves the Ace of coins for a richer one"),
        ("cards=Ac,Jc,2b trump=Ko played=4c", "Jc", "Ac", "puts its own 11 points safely in your pile"),
        # Of ten trumps, one lies face up and one is in the hand.
        ("cards=Ac,7o,2b trump=Ko", "Ac", "2b", "offers 11 points to any card that beats it, and you have not seen 8"),
        ("cards=Ac,7o,2b trump=Ko", "7o", "2b", "spends a trump"),
        ("cards=Ac,4c,2b trump=Ko", "2b", "4c", "lets whoever may hold the Ace of clubs score it"),
        (
            "cards=Ac,7o,2b trump=Ko seats=couples played=4e,Ao,5e",
            "2b",
            "Ac",
            "partner is taking the trick, and the Ace",
        ),
        ("cards=Ac,7o,2b trump=Ko seats=couples played=4e,Ae,5e", "7o", "2b", "the Seven of coins is wasted"),
        ("cards=Ac,7o,2b trump=Ko seats=couples played=Ke,5e", "Ac", "2b", "puts 11 points at risk"),
        ("cards=5o,7o,2b trump=Ko played=Ke", "7o", "5o", "to switch for the King of coins"),
        ("cards=Kc,7o,4b trump=Ko seats=3 played=4c", "Kc", "7o", "harder to beat than the King of cups"),
        ("cards=7o,2b trump=Ko played=5c,4c choice=switch", "draw", "switch", "gives you the King of coins"),
    ],
)
def test_a_reason_names_what_is_true_of_the_position(position, worse, better, words):
    assert words in said(reason(read_position(position), worse, better))


@pytest.mark.parametrize("mode", MODES)
def test_any_two_moves_get_one_whole_sentence(mode):
    for seed in range(4):
        for frame in played(mode, seed).frames:
            for worse, better in permutations([move for move in frame.legal if not is_bid(move)], 2):
                text = reason(view_in(frame), worse, better)
                for language in LANGUAGES:
                    with speaking(language):
                        line = said(text)
                    assert "{" not in line and line[0].isupper() and line.endswith(".") and line.count(". ") == 0
