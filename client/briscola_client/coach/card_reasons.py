"""All that is true of a position, and speaks for one card over another.

A reason is a few sentences, each of which states one fact from `Sight`. It also names the causes that it would explain.
causes.py finds the cause that weighed most in the expert's trials, and the player is given the reason for that one.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from briscola.v1.events_pb2 import Turn
from briscola.v1.game_pb2 import Text
from briscola_client.coach.sight import Outlook, Sight
from briscola_client.coach.wording import odds, played, rival, the
from briscola_node.refusal import sentence
from briscola_node.rules import POINTS, STRENGTH, Card

# Two chances of losing a trick must be this far apart to make a reason.
_CLEARLY = 0.1
# From this chance of losing a trick on, adding points to it needs a better reason than those given here.
_LIKELY = 0.5
# What an Ace or a Three is worth, at the least.
_RICH = 10


class Cause(StrEnum):
    """Where the better card makes its gain. bots/expert/gains.py measures each, but for the first."""

    ROUND = "round"  # This trick decides the round.
    TRICK = "trick"  # It wins more of the other seats' points in this trick.
    SCORED = "scored"  # Its own points are safer now than later.
    SAVED = "saved"  # The worse card's points are safer later than now.
    KEPT = "kept"  # The worse card does more in a later trick.
    FACE_UP = "face_up"  # It gets the face-up card, by the last draw or by a switch.
    LEAD = "lead"  # It leaves the next lead to somebody else.


class Reason(NamedTuple):
    causes: tuple[Cause, ...]
    lines: Sequence[Text]


def card_reasons(view: Turn, worse: Card, better: Card) -> list[Reason]:
    """Where two explain the same cause, the plainer comes first."""
    choice = _Choice(Sight(view), worse, better)
    kinds = (choice.of_round, choice.of_trick, choice.of_last_draw, choice.of_switch, choice.of_keeping, choice.of_lead)
    return [reason for kind in kinds for reason in kind()]


class _Choice:
    """Two cards of one hand, and the trick as each would leave it."""

    def __init__(self, sight: Sight, worse: Card, better: Card) -> None:
        self.sight, self.view = sight, sight.view
        self.worse, self.better = sight.after(worse), sight.after(better)
        self.both = {"card_better": the(better), "card_worse": the(worse)}

    def of_round(self) -> Iterator[Reason]:
        sight, better, worse = self.sight, self.better, self.worse
        if self._wins_round(better) and not self._wins_round(worse):
            line = sentence(
                "After {card}, the trick is safe, and so are the {goal} points that win the round.",
                card=the(better.card),
                goal=sight.goal_of(self.view.seat),
            )
            yield Reason((Cause.ROUND,), [line])
        if self._loses_round(worse) and not self._loses_round(better):
            line = sentence(
                "After {card}, {top} takes the trick, and reaches the {goal} points that win the round.",
                card=the(worse.card),
                top=played(worse.top),
                goal=sight.goal_of(worse.top.seat),
            )
            yield Reason((Cause.ROUND,), [line])

    def _wins_round(self, outlook: Outlook) -> bool:
        return outlook.sure and self._reaches_goal(self.view.seat, outlook.points)

    def _loses_round(self, outlook: Outlook) -> bool:
        taker = outlook.taker
        return taker is not None and self.sight.is_opponent(taker) and self._reaches_goal(taker, outlook.points)

    def _reaches_goal(self, seat: int, points: int) -> bool:
        return 0 < self.sight.goal_of(seat) - self.sight.taken_by(seat) <= points

    def of_trick(self) -> Iterator[Reason]:
        better, worse = self.better, self.worse
        any_points = (Cause.TRICK, Cause.SCORED, Cause.SAVED)
        if better.ours and not worse.ours:
            beats = sentence("{card} beats {top}.", card=the(better.card), top=played(worse.top))
            yield Reason(any_points, [*[beats] * (not better.sure), self._prospect(better), _leaves(worse)])
        elif not (better.ours or worse.ours):
            yield from self._of_another_seats_trick()
        if worse.ours and worse.risk and worse.points > better.points:
            yield Reason((Cause.SAVED,), [*self._partner(), _puts_more(worse, better), self._prospect(worse)])
        if better.ours and worse.ours:
            yield from self._of_rich_cards()
            if worse.risk - better.risk >= _CLEARLY:
                yield Reason(any_points, [*self._partner(), self._prospect(better), self._prospect(worse)])
            if better.points > worse.points and better.risk < _LIKELY:
                yield Reason((Cause.SCORED,), [*self._partner(), _puts_more(better, worse), self._prospect(better)])

    def _of_another_seats_trick(self) -> Iterator[Reason]:
        sight, better, worse = self.sight, self.better, self.worse
        neither, partners = self._setting(), [seat for seat in sight.later if seat in sight.side]
        if worse.points > better.points:
            yield Reason((Cause.SAVED,), [*neither, _puts_more(worse, better)])
        if better.points <= worse.points:
            return
        if sight.chance_to_beat(partners, better.top):
            hope = sentence("A partner has yet to play, and may take it.")
            yield Reason((Cause.SCORED,), [*neither, hope, _puts_more(better, worse)])
        elif not sight.is_opponent(better.top.seat):
            hope = sentence("{player} may be on the same side.", player=better.top.seat)
            yield Reason((Cause.SCORED,), [*neither, hope, _puts_more(better, worse)])

    def _of_rich_cards(self) -> Iterator[Reason]:
        """A low card lets a rival score the Ace or the Three of its suit, with no trump spent."""
        sight = self.sight

        def is_rich(card: Card) -> bool:
            return POINTS[card] >= _RICH and not sight.is_trump(card)

        more, less = (sight.chance_to_beat(sight.rivals, each.top, is_rich) for each in (self.worse, self.better))
        if more - less >= _CLEARLY / 2 and self.worse.points < _RICH:
            line = sentence(
                "The chance that {rival} can take the trick with a plain Ace or Three is {more}% after {card_worse}, "
                "and {less}% after {card_better}.",
                rival=rival(sight),
                more=odds(more),
                less=odds(less),
                **self.both,
            )
            yield Reason((Cause.TRICK,), [*self._partner(), line])

    def of_last_draw(self) -> Iterator[Reason]:
        """The trick's taker draws first, so the face-up card goes to the seat before the taker."""
        sight, view, better, worse = self.sight, self.view, self.better, self.worse
        if view.stock != view.seats:
            return
        opening = sentence("This is the last draw, and {card} lies face up.", card=the(view.trump))
        gets, otherwise = (None if each.taker is None else (each.taker - 1) % view.seats for each in (better, worse))
        if better.taker is not None and gets in sight.side and otherwise not in sight.side:
            lines = [opening, self._draws_face_up(better.taker)]
            if otherwise is not None:
                lines.append(sentence("After {card}, {player} draws last.", card=the(worse.card), player=otherwise))
            yield Reason((Cause.FACE_UP,), lines)
        more, less = (sight.chance_to_beat(sight.later[:1], each.top) for each in (better, worse))
        if more - less >= _CLEARLY:
            line = sentence(
                "{player} draws last if {rival} takes the trick. The chance that {rival} can is {more}% after "
                "{card_better}, and {less}% after {card_worse}.",
                player=view.seat,
                rival=sight.later[0],
                more=odds(more),
                less=odds(less),
                **self.both,
            )
            yield Reason((Cause.FACE_UP,), [opening, line])

    def _draws_face_up(self, taker: int) -> Text:
        sight, card, drawer = self.sight, the(self.better.card), (taker - 1) % self.view.seats
        if sight.switch_card and sight.chance_that([taker], [sight.switch_card]):
            return sentence(
                "After {card}, {player} draws last, and gets it unless {rival} switches it.",
                card=card,
                player=drawer,
                rival=taker,
            )
        return sentence("After {card}, {player} draws last, and gets it.", card=card, player=drawer)

    def of_switch(self) -> Iterator[Reason]:
        view, better, worse, needed = self.view, self.better, self.worse, self.sight.switch_card
        if needed is None or needed not in view.cards or needed == better.card:
            return
        if better.taker == view.seat and (worse.taker != view.seat or needed == worse.card):
            line = sentence(
                "{card_better} wins the trick, and {card} can then be switched for {card_up}.",
                card_better=the(better.card),
                card=the(needed),
                card_up=the(view.trump),
            )
            yield Reason((Cause.FACE_UP,), [line])
        elif needed == worse.card and view.stock > view.seats:
            line = sentence(
                "{card_better} keeps {card_worse}, which the winner of a trick can switch for {card_up}.",
                card_up=the(view.trump),
                **self.both,
            )
            yield Reason((Cause.FACE_UP, Cause.KEPT), [line])

    def of_keeping(self) -> Iterator[Reason]:
        sight, spent, kept = self.sight, self.better.card, self.worse.card
        higher = sight.beating(kept)
        worthless = [card for card in self.view.cards if not (POINTS[card] or sight.is_trump(card))]
        if sight.is_trump(kept) and not (sight.is_trump(spent) and STRENGTH[spent] > STRENGTH[kept]):
            if not higher:
                line = sentence("{card_better} keeps {card_worse}, which no card that is left can beat.", **self.both)
            elif sight.is_trump(spent):
                line = sentence("{card_better} keeps {card_worse}, the stronger trump, for later.", **self.both)
            else:
                line = sentence("{card_better} keeps {card_worse}, a trump, for later.", **self.both)
            out = sum(POINTS[card] for card in sight.left)
            still_out = [sentence("{points} are still out.", points=out)] if out else []
            yield Reason((Cause.KEPT,), [*self._setting(), line, *still_out])
        elif not sight.is_trump(kept) and all(map(sight.is_trump, higher)) and POINTS[kept] > POINTS[spent]:
            line = sentence("{card_better} keeps {card_worse}, which no card left in its suit can beat.", **self.both)
            yield Reason((Cause.KEPT, Cause.SAVED), [*self._setting(), line])
        elif POINTS[spent] and worthless == [kept]:
            line = sentence(
                "{card_better} keeps {card_worse}, the one card that can be thrown away for nothing.", **self.both
            )
            yield Reason((Cause.KEPT,), [*self._setting(), line])

    def of_lead(self) -> Iterator[Reason]:
        seat, taker = self.view.seat, self.better.taker
        if self.worse.taker == seat and taker not in (None, seat):
            line = sentence(
                "After {card_worse}, {player} has to lead next. After {card_better}, {player_other} does.",
                player=seat,
                player_other=taker,
                **self.both,
            )
            yield Reason((Cause.LEAD,), [*self._setting(), line])
        elif self.worse.top.seat == seat != self.better.top.seat:
            line = sentence(
                "If {card_worse} wins the trick, {player} has to lead next. After {card_better}, another seat does.",
                player=seat,
                **self.both,
            )
            yield Reason((Cause.LEAD,), [*self._setting(), line])

    def _prospect(self, outlook: Outlook) -> Text:
        """How safe a trick is that the mover's side is winning."""
        sight, card = self.sight, the(outlook.card)
        if outlook.sure and outlook.top.card != outlook.card:
            return sentence("No opponent can take this trick.")
        if outlook.sure and outlook.points:
            return sentence(
                "{card} makes sure of the trick, and of the {points} in it.", card=card, points=outlook.points
            )
        if outlook.sure:
            return sentence("{card} makes sure of the trick.", card=card)
        values = {"card": card, "rival": rival(sight), "chance": odds(outlook.risk)}
        if sight.chance_to_beat(sight.rivals, outlook.top, lambda other: other[1] == outlook.top.card[1]):
            return sentence("After {card}, the chance that {rival} can take the trick is {chance}%.", **values)
        return sentence("After {card}, the chance that {rival} can trump the trick is {chance}%.", **values)

    def _partner(self) -> list[Text]:
        top = self.sight.top
        if top and top.seat in self.sight.side:
            return [sentence("A partner is winning with {top}.", top=played(top))]
        return []

    def _setting(self) -> list[Text]:
        """How the trick stands, for a reason that lies in a later one."""
        top, better, worse = self.sight.top, self.better, self.worse
        if top is None or top.seat in self.sight.side:
            return self._partner()
        if better.sure and worse.sure:
            return [sentence("Either card makes sure of the trick.")]
        if not (better.ours or worse.ours):
            return [sentence("Neither card beats {top}.", top=played(top))]
        if points := self.sight.points:
            return [sentence("{top} is winning, with {points} on the table.", top=played(top), points=points)]
        return [sentence("{top} is winning, with no points on the table.", top=played(top))]


def _leaves(outlook: Outlook) -> Text:
    card, top = the(outlook.card), played(outlook.top)
    if outlook.points:
        return sentence(
            "{card} leaves {top} winning, with {points} in the trick.", card=card, top=top, points=outlook.points
        )
    return sentence("{card} leaves {top} winning.", card=card, top=top)


def _puts_more(more: Outlook, less: Outlook) -> Text:
    return sentence(
        "{card} puts {points} more into the trick than {card_other}.",
        card=the(more.card),
        points=more.points - less.points,
        card_other=the(less.card),
    )
