"""Whatever the coach may say of a position is true. referee.py is the judge."""

import random
from collections import Counter
from itertools import count, islice, permutations

import pytest

from briscola.v1.game_pb2 import Occupant, Settings
from briscola.v1.profile_pb2 import Chance
from briscola_client.bots import built_in, view_of
from briscola_client.coach import hints, sight
from briscola_client.coach.card_reasons import Cause, card_reasons
from briscola_client.coach.lessons.tips import tip
from briscola_client.coach.reasons import explanation
from briscola_client.view.coaching import said
from briscola_client.view.table import TableView
from briscola_node.rules import POINTS, STRENGTH, ChiamataRound, Round, Rules
from tests.client.coach.referee import CLAIMS, NAMES, Referee, read

MODES = [
    *(Rules(seats, name=name) for seats in (2, 3, 4) for name in ("spanish", "italian")),
    Rules(4, couples=True),
    Rules(4, couples=True, name="italian", signals=True),
    Rules(4, couples=True, signals=True),
    Rules(6),
    Rules(6, signals=True),
    Rules(5, name="chiamata"),
]
POSITIONS_A_MODE = 850
# Three cards make this many pairs. Of a larger hand's, this many are picked.
MOST_PAIRS = 6
TABLE = TableView(settings=Settings(seats=6), occupants=tuple(Occupant(seat=n, name=NAMES[n]) for n in range(6)))


def choices(rules):
    """Positions with a choice, but for bids, from seeded rounds in which half the moves are random."""
    greedy = built_in("greedy")
    for seed in count():
        dice = random.Random(f"{rules}/{seed}")
        round = (ChiamataRound if rules.chiamata else Round).deal(
            rules, dice.sample(rules.deck, len(rules.deck)), seed % rules.seats
        )
        while not round.over:
            bids = rules.chiamata and not round.auction.over
            if len(round.legal) > 1 and not bids:
                yield round
            sensible = dice.random() < 0.5
            round = round.move(greedy(view_of(round)) if sensible else dice.choice(round.legal[: 3 if bids else None]))


def all_that_may_be_said(round, dice, monkeypatch):
    """Each sentence, with the better and the worse move and the chances.

    The search only picks among the true reasons, so here it is replaced by dice, and every reason is checked.
    """
    view = view_of(round)
    wins = {move: dice.choice((0.5, 0.51, dice.random())) for move in round.legal}
    chances = [Chance(move=move, win=win) for move, win in wins.items()]
    pairs = list(permutations(round.legal, 2))
    for worse, better in dice.sample(pairs, min(len(pairs), MOST_PAIRS)):
        if better in POINTS:
            lines = [line for reason in card_reasons(view, worse, better) for line in reason.lines]
        else:
            lines = explanation(view, worse, better, chances, "")
        yield from ((line, better, worse, wins) for line in lines)
    compared = []
    monkeypatch.setattr(hints, "chances_of", lambda view: chances)
    monkeypatch.setattr(hints, "cause_of", lambda view, worse, better: compared.append(worse) or dice.choice([*Cause]))
    hint = hints.hint_for(view)
    yield from ((line, hint.move, next(iter(compared), None), wins) for line in hint.lines)
    if hint.move in POINTS:
        card, words = tip(view)
        yield words, card, None, wins


def checked(modes, positions, monkeypatch):
    """How often each claim was made, and the lines that are false."""
    made, false, dice = Counter(), [], random.Random(0)
    for rules in modes:
        for round in islice(choices(rules), positions):
            referee = Referee(round)
            for text, better, worse, wins in all_that_may_be_said(round, dice, monkeypatch):
                line = said(text, TABLE)
                made[(read(line) or [line])[0]] += 1
                if not referee.is_true(line, better, worse, wins):
                    false.append((line, better, worse, round))
    return made, false


@pytest.mark.long
@pytest.mark.timeout(600)
def test_no_reason_hint_or_tip_is_false_in_ten_thousand_positions(monkeypatch):
    assert len(MODES) * POSITIONS_A_MODE > 10_000
    made, false = checked(MODES, POSITIONS_A_MODE, monkeypatch)
    assert false[:3] == []
    assert set(made) == set(CLAIMS)


@pytest.mark.long
@pytest.mark.parametrize("rules", [MODES[0], MODES[2], MODES[8], MODES[-1]], ids=["two", "three", "couples", "five"])
def test_the_hints_that_the_real_search_gives_are_true(rules, monkeypatch):
    compared, cause_of = [None], hints.cause_of
    monkeypatch.setattr(hints, "cause_of", lambda *given: compared.append(given[1]) or cause_of(*given))
    for round in islice(choices(rules), 0, 36, 2):
        hint = hints.hint_for(view_of(round))
        wins = {chance.move: chance.win for chance in hint.chances}
        lines = [said(line, TABLE) for line in hint.lines]
        assert [line for line in lines if not Referee(round).is_true(line, hint.move, compared[-1], wins)] == []
    assert len(compared) > 1


def _spoiled(change):
    """A `Sight` that gets one thing wrong."""
    begin = sight.Sight.__init__

    def spoiled(self, view):
        begin(self, view)
        change(self)

    return sight.Sight, "__init__", spoiled


FAULTS = {
    "forgets trumps": (sight, "beats", lambda one, best, trump: one[1] == best[1] and STRENGTH[one] > STRENGTH[best]),
    "forgets the last seat": _spoiled(lambda self: setattr(self, "rivals", self.rivals[:-1])),
    "forgets its partner": _spoiled(lambda self: setattr(self, "side", (self.view.seat,))),
    "counts a card twice": _spoiled(lambda self: self._unseen.append(self.view.cards[0])),
    "switches a Six": (sight.Sight, "switch_card", property(lambda self: "6" + self.view.trump[1])),
    "takes 55 for a win": (sight, "MAJORITY", 55),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_referee_finds_out_a_coach_that(fault, monkeypatch):
    monkeypatch.setattr(*FAULTS[fault])
    assert checked([Rules(4, couples=True), Rules(2)], 400, monkeypatch)[1]


def test_the_referee_refuses_a_sentence_that_it_does_not_know():
    round = next(choices(Rules()))
    assert not Referee(round).is_true("The Ace of coins is a fine card.", round.legal[0])
