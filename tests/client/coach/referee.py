"""Checks what the coach says of a position, by trying the unseen cards with the rules library.

It imports nothing of the coach. It reads the English that a player is shown, and takes the position from the rules'
own `Round`, not from a view. A sentence that it does not know counts as false.
"""

import re
from fractions import Fraction
from functools import cache, cached_property

from briscola_node.rules import CARDS, POINTS, Play, card_name, trick_winner
from briscola_node.rules.cards import SUITS

NAMES = ("Ana", "Bo", "Cy", "Di", "Ed", "Flo")
_CARD_OF = {card_name(card): card for card in CARDS}
_SUIT_OF = {name: suit for suit, name in SUITS.items()}
# What each mark in a claim matches, and how that is read.
_MARKS = {
    "CARD": (r"[Tt]he (\w+ of \w+)", _CARD_OF.__getitem__),
    "NAME": (f"({'|'.join(NAMES)})", NAMES.index),
    "WHO": (f"({'|'.join(NAMES)}|an opponent|another player)", str),
    "SUIT": (f"({'|'.join(_SUIT_OF)})", _SUIT_OF.__getitem__),
    "POINTS": (r"(\d+) points?", int),
    "NUMBER": (r"(\d+)", int),
}
CLAIMS = {}


def claim(*sentences):
    def note(check):
        for sentence in sentences:
            marks = re.findall("|".join(_MARKS), sentence)
            pattern = re.sub("|".join(_MARKS), lambda mark: _MARKS[mark[0]][0], re.escape(sentence))
            CLAIMS[sentence] = re.compile(pattern), [_MARKS[mark][1] for mark in marks], check
        return check

    return note


@cache
def read(line):
    """The claim that a line makes, and its values. None if it is not known."""
    for sentence, (pattern, readers, _) in CLAIMS.items():
        if found := pattern.fullmatch(line):
            return sentence, [reader(text) for reader, text in zip(readers, found.groups(), strict=True)]
    return None


@cache
def _takers(best, trump):
    return {card for card in CARDS if trick_winner([Play(0, best), Play(1, card)], trump).seat == 1}


class Referee:
    """Knows only what the round's mover may know."""

    def __init__(self, round):
        self.round, self.seat, self.seats = round, round.mover, round.rules.seats
        self.hand = round.hands[self.seat]
        self.later = [(self.seat + step) % self.seats for step in range(1, self.seats - len(round.trick))]
        self.others = [seat for seat in range(self.seats) if seat != self.seat]
        self.left = {*round.stock, *(card for seat in self.others for card in round.hands[seat])}
        self.shown = {seat: set() for seat in range(self.seats)}
        if not round.rules.chiamata:
            for seat, card in round.known:
                self.shown[seat].add(card)
            for seat in round.rules.partners(self.seat) * round.partners_see:
                self.shown[seat] = set(round.hands[seat])
        self.unseen = self.left.difference(round.stock[-1:], *self.shown.values())
        self.better = self.worse = self.wins = None

    def is_true(self, line, better, worse=None, wins=None):
        """`wins` has the moves' chances, which the line may quote."""
        self.better, self.worse, self.wins = better, worse, wins
        found = read(line)
        return found is not None and bool(CLAIMS[found[0]][2](self, *found[1]))

    # Who is with whom.

    @cached_property
    def worlds(self):
        """The round once for each seat that may hold Chiamata's called card."""
        round = self.round
        if not round.rules.chiamata or round.trump not in self.left:
            return [round]
        alone = [tuple((round.trump,) * (seat == holder) for seat in range(self.seats)) for holder in self.others]
        return [round._replace(hands=hands) for hands in alone]

    def side(self, world, seat):
        if not world.rules.chiamata:
            return set(world.rules.side(seat))
        callers = set(world.caller_and_partner)
        return callers if seat in callers else set(range(self.seats)) - callers

    @cached_property
    def friends(self):
        return set.intersection(*(self.side(world, self.seat) for world in self.worlds))

    @cached_property
    def opponents(self):
        return set(self.others).difference(*(self.side(world, self.seat) for world in self.worlds))

    def seats_meant(self, who):
        if who in NAMES:
            return [seat for seat in self.later if NAMES[seat] == who]
        return [seat for seat in self.later if who == "another player" or seat in self.opponents]

    @cached_property
    def rivals(self):
        return [seat for seat in self.later if seat not in self.friends]

    # The trick.

    def hidden(self, seat):
        return len(self.round.hands[seat]) - len(self.shown[seat])

    def may_hold(self, seat):
        return self.shown[seat] | self.unseen if self.hidden(seat) else self.shown[seat]

    def top(self, card=None):
        """The winning play, before or after the mover's card."""
        assert card is None or card in self.hand
        return trick_winner([*self.round.trick, *[Play(self.seat, card)] * bool(card)], self.round.trump)

    def pot(self, card=None):
        return sum(POINTS[play.card] for play in self.round.trick) + POINTS.get(card, 0)

    def takers_of(self, best):
        return _takers(best, self.round.trump)

    def winners(self, card):
        """Every seat that may end up with the trick, as each later seat tries each card that it may hold."""
        tops = {self.top(card)}
        for seat in self.later:
            held = self.may_hold(seat)
            tops |= {Play(seat, other) for other in held & set().union(*(self.takers_of(top.card) for top in tops))}
        return {top.seat for top in tops}

    def is_sure(self, card):
        return self.winners(card) <= self.friends

    def threats(self, seats, card):
        return set().union(*map(self.may_hold, seats)) & self.takers_of(self.top(card).card)

    def are_odds(self, percent, seats, cards):
        """Deals the seats' hidden cards one at a time. Only what is certain may be called 0% or 100%."""
        none, harmless = Fraction(not any(self.shown[seat] & cards for seat in seats)), len(self.unseen - cards)
        for dealt in range(sum(map(self.hidden, seats))):
            none *= Fraction(max(0, harmless - dealt), len(self.unseen) - dealt)
        if none in (0, 1) or percent in (0, 100):
            return bool(seats) and percent == 100 * (1 - none)
        return abs(percent - min(99, max(1, 100 * (1 - none)))) <= Fraction(1, 2)

    def is_trump(self, card):
        return card[1] == self.round.trump[1]

    def wins_round_with(self, seat, gain, goal):
        """Whether the gain brings the seat's side to the goal, and that wins even if one other seat gets the rest."""
        for world in self.worlds:
            side = self.side(world, seat)
            if sum(world.points[each] for each in side) + gain < goal:
                return False
            for other in set(range(self.seats)) - side:
                points = [{seat: goal, other: 120 - goal}.get(each, 0) for each in range(self.seats)]
                if seat not in world._replace(points=tuple(points)).winners:
                    return False
        return True

    def draws_face_up(self, taker):
        hands = self.round._replace(mover=taker, drawing=True).draw().hands
        return next((seat for seat, cards in enumerate(hands) if self.round.trump in cards), None)

    def could_switch(self, card):
        return "switch" in self.round._replace(drawing=True, hands=((card,),) * self.seats).legal

    def best_play(self, round):
        if round.over:
            return round.points[self.seat]
        return (max if round.mover == self.seat else min)(self.best_play(round.move(card)) for card in round.legal)

    def are_the_two(self, better, worse):
        return (better, worse) == (self.better, self.worse) and {better, worse} <= set(self.hand)

    def called(self, move):
        return self.round.auction.leader.rank + move[-1] if move.startswith("call:") else move

    def percent(self, move):
        return round(100 * self.wins[move])


# The round.


@claim("After CARD, the trick is safe, and so are the NUMBER points that win the round.")
def _(at, card, goal):
    return at.is_sure(card) and at.wins_round_with(at.seat, at.pot(card), goal)


@claim("After CARD, CARD (NAME) takes the trick, and reaches the NUMBER points that win the round.")
def _(at, card, top, seat, goal):
    takes = at.top(card) == (seat, top) and at.winners(card) == {seat}
    return takes and seat in at.opponents and at.wins_round_with(seat, at.pot(card), goal)


@claim("With best play from here, CARD ends the round on POINTS, and CARD on NUMBER.")
def _(at, better, more, worse, fewer):
    nothing_hidden = at.seats == 2 and not at.round.stock
    return nothing_hidden and [at.best_play(at.round.move(card)) for card in (better, worse)] == [more, fewer]


@claim("Chance of winning the round: NUMBER% with CARD, and NUMBER% with CARD.")
def _(at, more, better, less, worse):
    named = (better, worse) == (at.called(at.better), at.called(at.worse))
    return named and (more, less) == (at.percent(at.better), at.percent(at.worse))


@claim("Chance of winning the round: NUMBER% with the switch, and NUMBER% without.")
def _(at, switch, keep):
    return (switch, keep) == (at.percent("switch"), at.percent("draw"))


# The trick.


@claim("CARD makes sure of the trick.")
def _(at, card):
    return at.is_sure(card) and _beats_table(at, card)


@claim("CARD makes sure of the trick, and of the POINTS in it.")
def _(at, card, points):
    return at.is_sure(card) and _beats_table(at, card) and points == at.pot(card) > 0


@claim("Either card makes sure of the trick.")
def _(at):
    return at.is_sure(at.better) and at.is_sure(at.worse)


@claim("CARD beats CARD (NAME).")
def _(at, card, top, seat):
    return at.top() == (seat, top) and at.top(card).card == card


@claim("Neither card beats CARD (NAME).")
def _(at, top, seat):
    return at.top(at.better) == at.top(at.worse) == (seat, top)


@claim("CARD leaves CARD (NAME) winning.")
def _(at, card, top, seat):
    return at.top(card) == (seat, top) and seat not in at.friends


@claim("CARD leaves CARD (NAME) winning, with POINTS in the trick.")
def _(at, card, top, seat, points):
    return at.top(card) == (seat, top) and seat not in at.friends and points == at.pot(card) > 0


@claim("A partner is winning with CARD (NAME).")
def _(at, top, seat):
    return at.top() == (seat, top) and seat in at.friends


@claim("A partner has yet to play, and may take it.")
def _(at):
    return any(at.threats([seat], at.better) for seat in at.later if seat in at.friends)


@claim("NAME may be on the same side.")
def _(at, seat):
    return seat not in at.friends | at.opponents


@claim("CARD puts POINTS more into the trick than CARD.")
def _(at, card, points, other):
    return {card, other} == {at.better, at.worse} and points == at.pot(card) - at.pot(other) > 0


@claim("CARD (NAME) is winning, with POINTS on the table.", "CARD (NAME) is winning, with no points on the table.")
def _(at, top, seat, points=None):
    return at.top() == (seat, top) and points == (at.pot() or None)


@claim("No opponent can take this trick.")
def _(at):
    return at.is_sure(at.better) and at.is_sure(at.worse)


def _is_risk(at, card, who, percent):
    """The seats that are named must be all that could take the trick from the mover's side."""
    seats = at.seats_meant(who)
    holds = at.top(card).seat in at.friends and seats == at.rivals
    return holds and percent > 0 and at.are_odds(percent, seats, at.threats(seats, card))


@claim("After CARD, the chance that WHO can take the trick is NUMBER%.")
def _(at, card, who, percent):
    return _is_risk(at, card, who, percent)


@claim("After CARD, the chance that WHO can trump the trick is NUMBER%.")
def _(at, card, who, percent):
    by_trumps = all(map(at.is_trump, at.threats(at.rivals, card))) and not at.is_trump(at.top(card).card)
    return by_trumps and _is_risk(at, card, who, percent)


@claim(
    "The chance that WHO can take the trick with a plain Ace or Three is NUMBER% after CARD, and NUMBER% after CARD."
)
def _(at, who, more, worse, less, better):
    seats = at.seats_meant(who)

    def rich(card):
        return {other for other in at.threats(seats, card) if other[0] in "A3" and not at.is_trump(other)}

    return more > less and at.are_odds(more, seats, rich(worse)) and at.are_odds(less, seats, rich(better))


@claim("After CARD, NAME has to lead next. After CARD, NAME does.")
def _(at, worse, seat, better, other):
    return len(at.hand) > 1 and (at.winners(worse), at.winners(better)) == ({seat}, {other})


@claim("If CARD wins the trick, NAME has to lead next. After CARD, another seat does.")
def _(at, worse, seat, better):
    return len(at.hand) > 1 and at.top(worse) == (seat, worse) and seat not in at.winners(better)


# The face-up card.


@claim("This is the last draw, and CARD lies face up.")
def _(at, card):
    return at.round.stock[-1] == card and at.draws_face_up(0) is not None


@claim("After CARD, NAME draws last.")
def _(at, card, seat):
    return {at.draws_face_up(taker) for taker in at.winners(card)} == {seat}


@claim("After CARD, NAME draws last, and gets it.")
def _(at, card, seat):
    takers = at.winners(card)
    held = set().union(*map(at.may_hold, takers))
    return set(map(at.draws_face_up, takers)) == {seat} and not any(map(at.could_switch, held))


@claim("After CARD, NAME draws last, and gets it unless NAME switches it.")
def _(at, card, seat, taker):
    draws = at.winners(card) == {taker} and at.draws_face_up(taker) == seat
    return draws and any(map(at.could_switch, at.may_hold(taker)))


@claim(
    "NAME draws last if NAME takes the trick. The chance that NAME can is NUMBER% after CARD, and NUMBER% after CARD."
)
def _(at, seat, taker, again, more, better, less, worse):
    odds = (
        at.are_odds(percent, [taker], at.threats([taker], card)) for percent, card in ((more, better), (less, worse))
    )
    return taker == again and taker in at.later and at.draws_face_up(taker) == seat and all(odds)


@claim("CARD wins the trick, and CARD can then be switched for CARD.")
def _(at, card, given, face_up):
    held = given in at.hand and given != card
    return held and at.winners(card) == {at.seat} and at.could_switch(given) and at.round.stock[-1] == face_up


@claim("CARD keeps CARD, which the winner of a trick can switch for CARD.")
def _(at, better, worse, face_up):
    still_up = face_up in at.round.stock[at.seats :]
    return at.are_the_two(better, worse) and at.could_switch(worse) and still_up


@claim("The switch brings CARD, a stronger trump.")
def _(at, card):
    after = at.round.switch()
    return card in after.hands[at.seat] and at.is_trump(card) and card in at.takers_of(after.trump)


# The card that is kept.


@claim("CARD keeps CARD, which no card that is left can beat.")
def _(at, better, worse):
    return at.are_the_two(better, worse) and not at.left & at.takers_of(worse)


@claim("CARD keeps CARD, which no card left in its suit can beat.")
def _(at, better, worse):
    return at.are_the_two(better, worse) and all(card[1] != worse[1] for card in at.left & at.takers_of(worse))


@claim("CARD keeps CARD, the stronger trump, for later.")
def _(at, better, worse):
    return at.are_the_two(better, worse) and at.is_trump(better) and worse in at.takers_of(better)


@claim("CARD keeps CARD, a trump, for later.")
def _(at, better, worse):
    return at.are_the_two(better, worse) and at.is_trump(worse)


@claim("CARD keeps CARD, the one card that can be thrown away for nothing.")
def _(at, better, worse):
    return at.are_the_two(better, worse) and [card for card in _plain(at) if not POINTS[card]] == [worse]


@claim("POINTS are still out.")
def _(at, points):
    return points == 120 - sum(at.round.points) - at.pot() - sum(POINTS[card] for card in at.hand) > 1


# Chiamata's call.


@claim("CARD is in this hand, so calling it means playing alone.")
def _(at, card):
    after = at.round.move(f"call:{card[1]}")
    return after.trump == card and after.caller_and_partner == (at.seat, at.seat)


@claim("Trumps in this hand: NUMBER with SUIT, and NUMBER with SUIT.")
def _(at, more, better, fewer, worse):
    return [sum(card[1] == suit for card in at.hand) for suit in (better, worse)] == [more, fewer]


@claim("This hand's trumps are worth POINTS with SUIT, and NUMBER with SUIT.")
def _(at, more, better, fewer, worse):
    return [sum(POINTS[card] for card in at.hand if card[1] == suit) for suit in (better, worse)] == [more, fewer]


# The rest of a hint.


def _is_best(at, move):
    return move in at.round.legal and at.wins[move] == max(at.wins.values())


claim("Play CARD.")(_is_best)
claim("Call SUIT.")(lambda at, suit: _is_best(at, f"call:{suit}"))
claim("Make the switch.")(lambda at: _is_best(at, "switch"))
claim("Keep your card.")(lambda at: _is_best(at, "draw"))
claim("Your chance of the round: NUMBER%.")(lambda at, percent: percent == at.percent(at.better))
claim("The choice makes little difference here.")(lambda at: max(at.wins.values()) - min(at.wins.values()) < 0.02)


# A guided round's tips. `better` is the card that the learner is to try.


def _plain(at):
    return [card for card in at.hand if not at.is_trump(card)]


def _beats_table(at, card):
    return at.top(card).card == card


@claim("You lead. Risk nothing, and keep your trumps for tricks that hold points.")
def _(at):
    return not at.round.trick and at.better in _plain(at) and not POINTS[at.better]


@claim("You lead. Keep your trumps, and risk as little as you can: POINTS.")
def _(at, points):
    least = min(POINTS[card] for card in _plain(at))
    return not at.round.trick and at.better in _plain(at) and points == POINTS[at.better] == least


@claim("You lead, and each plain card of yours is an Ace or a Three. A trump is the smaller loss.")
def _(at):
    return not at.round.trick and at.is_trump(at.better) and {card[0] for card in _plain(at)} in ({"A"}, {"3"}, {*"A3"})


@claim("You lead, and hold only trumps. Keep the strongest for later.")
def _(at):
    return not at.round.trick and not _plain(at) and set(at.hand) & at.takers_of(at.better)


@claim("You cannot take this trick. Give up little, and keep your trumps if you can.")
def _(at):
    return not any(_beats_table(at, card) for card in at.hand)


@claim("A higher card of the same suit takes this trick, for POINTS.")
def _(at, points):
    same_suit = at.better[1] == at.top().card[1]
    return same_suit and _beats_table(at, at.better) and at.is_sure(at.better) and points == at.pot(at.better)


@claim("There are no points on the table, so keep your good cards for a richer trick.")
def _(at):
    return not at.pot()


@claim("You can beat these cards, but may be beaten in turn. So risk little.")
def _(at):
    takers = [card for card in at.hand if _beats_table(at, card)]
    return takers and not any(map(at.is_sure, takers))


@claim("There are points on the table, and a trump takes them: POINTS in all.")
def _(at, points):
    return at.pot() and at.is_trump(at.better) and at.is_sure(at.better) and points == at.pot(at.better)


@claim("There are points on the table. Trump them, though a higher trump may follow.")
def _(at):
    return at.pot() and at.is_trump(at.better) and _beats_table(at, at.better) and at.threats(at.rivals, at.better)


@claim("Your partner is winning the trick, but may still be beaten. So risk little.")
def _(at):
    return at.top().seat in at.friends and at.threats(at.rivals, None)


@claim("Your side is sure of this trick, so add POINTS to it.")
def _(at, points):
    return at.is_sure(at.better) and points == POINTS[at.better]


@claim("Your side is sure of this trick, so keep your best cards.")
def _(at):
    return at.is_sure(at.better)
