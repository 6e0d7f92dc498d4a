"""A view from a round, from a line of text, and from somebody's hand-made `Turn`."""

import pytest

from briscola_client.bots import Turn, built_in, read_position, view_of, write_position
from briscola_client.bots.position import check_complete
from briscola_node.game.needs import Signal
from briscola_node.refusal import Refusal
from briscola_node.rules import CARDS, Round, Rules
from tests.modes import EVERY_MODE, every_position, mode_name

EIGHT = ",".join(CARDS[:8])


@pytest.mark.parametrize("rules", EVERY_MODE, ids=mode_name)
def test_every_view_survives_its_text_form(rules):
    for position in (position for seed in range(8) for position in every_position(rules, seed)):
        tricks = range(1, len(position.seen) // rules.seats + 1) if rules.signals else ()
        view = view_of(position, None, [Signal(trick % rules.seats, "play_low", trick) for trick in tricks])
        view.id = 1
        assert read_position(write_position(view)) == view
        if rules.chiamata:
            check_complete(view)
            continue
        asked = view_of(position, (position.mover + 1) % rules.seats)
        asked.id, asked.decision, asked.legal[:] = 1, "answer", ["accept", "decline"]
        assert position.drawing or read_position(write_position(asked)) == asked


def test_a_view_holds_no_hidden_card():
    position = Round.deal(Rules(2), CARDS)
    for seat in (0, 1):
        shown = {card for card in CARDS if f'"{card}"' in str(view_of(position, seat))}
        assert shown == {*position.hands[seat], position.trump}
    assert not view_of(position, 1).legal


def test_the_face_up_card_is_known_once_the_stock_is_gone_though_the_text_omits_it():
    late = [view_of(position) for position in every_position(Rules(2, name="italian"), 3) if not position.stock]
    for view in late:
        text = " ".join(word for word in write_position(view).split() if not word.startswith("known="))
        assert read_position(text).known == view.known
    assert late[0].known


@pytest.mark.parametrize(
    "typed", ["TRUMP = ko, Cards = AC 7O 2B; played = 4C\n", "cards=ac, 7o, 2b trump=Ko played=4c"]
)
def test_a_position_may_be_typed_loosely(typed):
    view = read_position(typed)
    assert view == read_position("cards=Ac,7o,2b trump=Ko played=4c")
    assert (view.seat, view.stock, view.legal, view.trick[0].card) == (1, 34, ["Ac", "7o", "2b"], "4c")


@pytest.mark.parametrize(
    "text, advice",
    [
        ("", "lacks: cards, trump"),
        ("Ac 7o 2b", "reads like"),
        ("cards=Ac,7o,2b trump=Ko trick=4c", '"trick" does not fit'),
        ("cards=Ac,7o,2b trump=Ko trump=Qo", '"trump" does not fit'),
        ("cards=Ac,7o trump=Ko", "seat 0 holds 3"),
        ("cards=Ac,7o,Ko trump=Ko", "Ko in two places"),
        ("cards=Ac,7o,9b trump=Ko", "not a card"),
        ("cards=Ac,7o,2b trump=Ko seats=3", "no 2b"),
        ("cards=Ac,7o,2b trump=Ko hand=2", 'hand cannot be "2"'),
        ("cards=Ac,7o,2b trump=Ko known=0:3o", "seat 0 holds 3"),
        ("cards=Ac,7o trump=Ko choice=switch", "cannot switch"),
        ("cards=Ac trump=Ko played=" + ",".join(CARDS), "two places"),
        ("cards=Ac,7o,4b trump=Ko seats=5", "only Chiamata"),
        ("cards=Ac,7o,4b trump=Ko signals=on", "couples or six seats"),
        ("cards=Ac,7o,4b trump=Ko seats=6 signals=2:ace", 'signals cannot be "2:ace"'),
        ("cards=Ac,7o,4b trump=Ko seats=couples played=4c,5c,6c,7c signals=0:ace", 'signals cannot be "0:ace"'),
        ("cards=Ac,7o,4b trump=Ko seats=6 signals=on shown=2:Ao", "shown cannot be"),
        ("cards=Ac,7o,4b rules=chiamata", "seat 0 holds 8"),
        (f"cards={EIGHT} rules=chiamata trump=Ko", "lacks: bids"),
        (f"cards={EIGHT} bids=K,A", "does not beat"),
        (f"cards={EIGHT} bids=K,pass trump=Ko", "do not end the auction"),
        (f"cards={EIGHT} bids=K,pass,pass,pass,pass trump=Ao", "won with bid:K"),
        ("cards=" + "Ac," * 999, "at most 1000"),
    ],
)
def test_an_impossible_position_is_refused_with_the_cause(text, advice):
    with pytest.raises(Refusal, match=advice):
        read_position(text)


def test_expert_says_what_an_incomplete_view_lacks():
    cards = ["Ac", "7o", "2b"]
    with pytest.raises(Refusal, match="lacks: cards, seats, rules"):
        built_in("expert")(Turn(legal=cards, trump="Ko"))
    with pytest.raises(Refusal, match="seen or stock"):
        built_in("expert")(Turn(legal=cards, cards=cards, trump="Ko", seats=2, rules="spanish"))
    assert built_in("expert")(read_position("cards=Ac,7o,2b trump=Ko played=3c")) == "Ac"
