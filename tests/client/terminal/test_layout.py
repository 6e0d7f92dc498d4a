from itertools import combinations

import pytest
from rich.style import Style
from textual.geometry import Region

from briscola_client.terminal import cards
from briscola_client.terminal.canvas import Canvas
from briscola_client.terminal.layout import EDGES, Layout, RowLayout
from briscola_client.text.language import set_language
from briscola_node.rules.cards import CARDS


def shape(drawing):
    return tuple("".join(character for character, style in row) for row in drawing)


@pytest.mark.parametrize("hand", [True, False])
@pytest.mark.parametrize("seats", [2, 3, 4])
def test_nothing_on_the_felt_overlaps_or_falls_off_at_any_size(seats, hand):
    for width in [*range(80, 140), 171, 300]:
        for height in [*range(21, 44), 53, 90]:
            layout = Layout(width, height, seats, slots=3 if hand else None)
            things = {
                # With the rows of their labels.
                **{edge: layout.played(edge).grow((edge == "near", 0, edge != "near", 0)) for edge in EDGES[seats]},
                **{f"{edge} plate": layout.plate(edge) for edge in ("left", "right") if edge in EDGES[seats]},
                "stock": layout.stock.grow((1, 0, 1, 0)),
                "last trick": layout.last_trick,
                "chat": layout.chat,
                **({"hand": layout.hand.grow((1, 0, 0, 0))} if hand else {}),
            }
            for name, place in things.items():
                assert Region(0, 0, width, height).contains_region(place), (name, width, height)
            for one, other in combinations(things, 2):
                assert not things[one].overlaps(things[other]), (one, other, width, height)


@pytest.mark.parametrize(("seats", "slots"), [(5, 8), (5, None), (6, 3), (6, None)])
def test_nor_does_anything_with_five_or_six_seats(seats, slots):
    for width in [*range(80, 140), 171, 300]:
        for height in [*range(21, 44), 53, 90]:
            layout = RowLayout(width, height, seats, slots=slots, stock=seats == 6)
            things = [layout.stock, layout.last_trick, layout.chat, layout.hand.grow((1, 0, 0, 0))]
            things += [place(seat) for seat in range(seats) for place in (layout.plate, layout.played, layout.note)]
            assert all(map(Region(0, 0, width, height).contains_region, things)), (width, height)
            assert not any(one.overlaps(other) for one, other in combinations(things, 2)), (width, height)


def test_cards_are_larger_in_a_larger_terminal():
    small, large = Layout(80, 21, 4, slots=3), Layout(120, 37, 4, slots=3)
    assert (small.hand_size, small.trick_size) == (cards.SMALL, cards.SMALL)
    assert (large.hand_size, large.trick_size) == (cards.LARGE, cards.LARGE)


@pytest.mark.parametrize("size", [cards.SMALL, cards.LARGE])
def test_the_suits_differ_by_their_pictures_with_no_colour_or_lettering(size):
    for rank in "A234567JQK":
        pictures = {shape(cards.face(rank + suit, size, colour=False))[1:-1] for suit in "oceb"}
        assert len(pictures) == 4, rank


@pytest.mark.parametrize(("language", "corners"), [("en", "A K Q J"), ("es", "1 12 11 10"), ("it", "A R C F")])
def test_all_forty_cards_differ_and_bear_the_index_of_the_language(language, corners):
    set_language(language)
    assert len({shape(cards.face(card, cards.SMALL, colour=True)) for card in CARDS}) == 40
    tops = [shape(cards.face(rank + "o", cards.SMALL, colour=True))[0] for rank in "AKQJ"]
    assert [top.split("●")[0].strip() for top in tops] == corners.split()


def test_wide_and_combining_characters_never_change_the_width_of_a_row():
    canvas = Canvas(9, 1, Style())
    canvas.write(0, 0, "你好e\u0301😀你", Style())
    canvas.write(1, 0, "x", Style())
    (row,) = canvas.strips()
    assert row.text == " x好e\u0301😀你"
    canvas.write(8, 0, "你", Style())
    canvas.write(2, 0, "y", Style())
    assert canvas.strips()[0].cell_length == 9
