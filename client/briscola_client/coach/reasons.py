"""Why one move is better than another, in a sentence that states a fact of the mover's view.

The expert says which move is better, and cannot say why. So these name the plainest difference between the two.
"""

from __future__ import annotations

from briscola.v1.events_pb2 import Turn
from briscola.v1.game_pb2 import Text
from briscola_node.refusal import sentence
from briscola_node.rules import POINTS, STRENGTH, Card, Play, Rules, beats, card_name, trick_winner
from briscola_node.rules.cards import SUITS

# An Ace or a Three.
_RICH = 10


def the(card: Card) -> str:
    """A card's name as the catalogues know it, for a sentence's value."""
    return f"the {card_name(card)}"


def reason(view: Turn, worse: str, better: str) -> Text:
    """Both are legal moves of the view, and neither is a bid."""
    if better == "switch":
        return sentence("The switch gives you {card}, a stronger trump, at no cost.", card=the(view.trump))
    if better == "draw":
        return sentence("The switch shows everybody that you hold {card}.", card=the(view.trump))
    if better.startswith("call:"):
        return _for_call(view, worse[-1], better[-1])
    choice = _Choice(view, worse, better)
    return choice.for_switch() or (choice.in_following() if view.trick else choice.in_leading()) or choice.in_keeping()


def _for_call(view: Turn, worse: str, better: str) -> Text:
    rank = next(bid.rank for bid in reversed(view.auction) if bid.rank)
    if rank + worse in view.cards and rank + better not in view.cards:
        return sentence("You hold {card}, so calling it leaves you with no partner.", card=the(rank + worse))
    held = [card for card in view.cards if card[1] == better]
    return sentence(
        "With {suit} as trumps you hold {n} of them, worth {points}.",
        suit=SUITS[better],
        n=len(held),
        points=sum(POINTS[card] for card in held),
    )


class _Choice:
    """Two cards of one hand, and what their holder can see of the trick."""

    def __init__(self, view: Turn, worse: Card, better: Card) -> None:
        self.view, self.worse, self.better = view, worse, better
        rules = Rules(view.seats, view.couples, name=view.rules)
        self.side = _known_side(view, rules)
        self.pot = sum(POINTS[play.card] for play in view.trick)
        self.last = len(view.trick) == view.seats - 1
        shown = [play.card for play in (*view.seen, *view.trick)]
        shown += [card for partner in view.partner_cards for card in partner.cards]
        shown += [view.trump] if view.stock else []
        self.unseen = [card for card in rules.deck if card not in (*shown, *view.cards)]

    def is_trump(self, card: Card) -> bool:
        return card[1] == self.view.trump[1]

    def beaten_by(self, card: Card) -> list[Card]:
        """The cards that somebody else may hold, and that take the trick from this one."""
        return [other for other in self.unseen if beats(other, card, self.view.trump)]

    def say(self, text: Text) -> Text:
        """Gives the sentence the names of the two cards, where it asks for them."""
        for name, card in (("card_better", self.better), ("card_worse", self.worse)):
            if f"{{{name}}}" in text.id:
                text.values[name] = the(card)
        return text

    def for_switch(self) -> Text | None:
        """Where the two cards differ in nothing that shows but that one of them could be switched."""
        view = self.view
        may_switch = view.rules == "spanish" and view.stock and POINTS[view.trump] and self.worse == f"7{view.trump[1]}"
        if not may_switch or not self.is_trump(self.better) or POINTS[self.better]:
            return None
        return self.say(sentence("{card_better} leaves you {card_worse}, to switch for {card}.", card=the(view.trump)))

    def in_following(self) -> Text | None:
        view = self.view
        top = trick_winner([Play(play.seat, play.card) for play in view.trick], view.trump)
        better_takes, worse_takes = (beats(card, top.card, view.trump) for card in (self.better, self.worse))
        if top.seat in self.side and not better_takes:
            text = self._behind_partner(worse_takes)
        elif better_takes and worse_takes:
            text = self._both_take()
        elif better_takes:
            text = self._takes()
        elif worse_takes:
            text = self._lets_go(top.seat)
        else:
            text = self._neither_takes()
        return text and self.say(text)

    def _behind_partner(self, worse_takes: bool) -> Text | None:
        if POINTS[self.better] > POINTS[self.worse]:
            return sentence(
                "Your partner is taking the trick, and {card_better} adds {points} to it.", points=POINTS[self.better]
            )
        if worse_takes:
            return sentence("Your partner is taking the trick already, so {card_worse} is wasted on it.")
        if POINTS[self.worse] > POINTS[self.better] and not self.last:
            return sentence(
                "Your partner can still be beaten, and {card_worse} puts {points} at risk.", points=POINTS[self.worse]
            )
        return None

    def _both_take(self) -> Text | None:
        if not self.last and len(self.beaten_by(self.better)) < len(self.beaten_by(self.worse)):
            return sentence("Others have yet to play, and {card_better} is harder to beat than {card_worse}.")
        if self.is_trump(self.worse) and (not self.is_trump(self.better) or self._is_weaker()):
            return sentence("{card_better} wins this trick too, and saves {card_worse} for a richer one.")
        if POINTS[self.better] > POINTS[self.worse] and self.last:
            return sentence(
                "{card_better} wins this trick too, and puts its own {points} safely in your pile.",
                points=POINTS[self.better],
            )
        return None

    def _is_weaker(self) -> bool:
        return STRENGTH[self.better] < STRENGTH[self.worse]

    def _takes(self) -> Text:
        gain = self.pot + POINTS[self.better]
        total = gain + sum(self.view.points[seat] for seat in self.side)
        if self.last and total > 60 >= total - gain and not self.view.auction:
            return sentence("{card_better} takes the trick and brings you to {points}, which wins.", points=total)
        if self.last and gain:
            return sentence("{card_better} takes the trick and its {points}; {card_worse} lets it go.", points=gain)
        if gain:
            return sentence("{card_better} fights for a trick of {points}; {card_worse} gives it up.", points=gain)
        if POINTS[self.worse]:
            return sentence("{card_worse} loses the trick, and gives away {points}.", points=POINTS[self.worse])
        return sentence("{card_better} can win you the lead, and saves {card_worse} for later.")

    def _lets_go(self, taker: int) -> Text | None:
        view = self.view
        if self.last and view.stock == view.seats and (taker - 1) % view.seats == view.seat:
            return sentence("If you lose this trick you draw last, and get {card}.", card=the(view.trump))
        if not self.last and POINTS[self.worse] > POINTS[self.better] and self.beaten_by(self.worse):
            return sentence("{card_worse} can still be beaten, and is worth {points}.", points=POINTS[self.worse])
        if self.is_trump(self.worse):
            return sentence("{card_worse} is a trump, too good to spend on {points}.", points=self.pot)
        if not self.last:
            return None
        return sentence(
            "{card_worse} wins only {points} and makes you lead next, when it is safer to play last.",
            points=self.pot + POINTS[self.worse],
        )

    def _neither_takes(self) -> Text | None:
        if (more := POINTS[self.worse] - POINTS[self.better]) > 0:
            return sentence("Neither card wins the trick, and {card_worse} gives away {points} more.", points=more)
        if self.is_trump(self.worse) and not self.is_trump(self.better):
            return sentence("Neither card wins the trick, and {card_worse} throws away a trump.")
        return None

    def in_leading(self) -> Text | None:
        text = self._lead()
        return text and self.say(text)

    def _lead(self) -> Text | None:
        worse, better = self.worse, self.better
        threats = self.beaten_by(worse)
        if POINTS[worse] >= _RICH and POINTS[worse] > POINTS[better] and threats:
            return sentence(
                "Leading {card_worse} offers {points} to any card that beats it, and you have not seen {n} of those.",
                points=POINTS[worse],
                n=len(threats),
            )
        if threats and not self.beaten_by(better):
            return sentence("No card that is left can beat {card_better}, while {card_worse} can be beaten.")
        if self.is_trump(worse) and not self.is_trump(better):
            return sentence("Leading {card_worse} spends a trump on a trick that may bring no points.")
        rich, others = (self._rich_above(card) for card in (worse, better))
        if len(rich) > len(others):
            return sentence("Leading {card_worse} lets whoever may hold {card} score it.", card=the(rich[-1]))
        if (more := POINTS[worse] - POINTS[better]) > 0 and threats:
            return sentence("Leading {card_worse} puts {points} more at risk than {card_better}.", points=more)
        if self.is_trump(better) and not self.is_trump(worse):
            return sentence("Only a higher trump can beat {card_better}, and you keep {card_worse} for later.")
        return None

    def _rich_above(self, card: Card) -> list[Card]:
        """The unseen Aces and Threes that take a plain lead without being trumps."""
        return [other for other in self.beaten_by(card) if POINTS[other] >= _RICH and not self.is_trump(other)]

    def in_keeping(self) -> Text:
        """Where the two do the same for this trick, the difference lies in the card that stays in the hand."""
        if self.is_trump(self.worse):
            return self.say(sentence("{card_better} leaves you {card_worse}, a trump, for the tricks to come."))
        if POINTS[self.worse]:
            text = sentence(
                "{card_better} leaves you {card_worse}, whose {points} you may yet score.", points=POINTS[self.worse]
            )
            return self.say(text)
        return self.say(sentence("{card_better} leaves you {card_worse}, which you can give up later at no cost."))


def _known_side(view: Turn, rules: Rules) -> tuple[int, ...]:
    """The seats that the mover knows to be on its side, its own included."""
    if not view.HasField("partner"):
        return rules.side(view.seat)
    callers = (view.caller, view.partner)
    return tuple(seat for seat in range(view.seats) if (seat in callers) == (view.seat in callers))
