"""What the user has been told of the table so far, and the sentences that recall it."""

from __future__ import annotations

from briscola.v1.events_pb2 import Autopilot, Event, TableReached, Turn, Waiting
from briscola.v1.game_pb2 import SeatCard
from briscola_client.howto import SUITS
from briscola_client.language import _, card_name, ngettext, printable, the_card
from briscola_client.narration import Narrator, points_phrase, terms
from briscola_node.rules import POINTS


class Picture:
    def __init__(self) -> None:
        self.narrator = Narrator()
        self.table = TableReached()
        self.host = ""
        self.started = False
        self.over = False
        self.turn: Turn | None = None
        self.waiting = Waiting()
        self.autopilot = Autopilot()
        self.trump = ""
        self._stock = 0
        # A card that is drawn takes the place of the one played, so the other two keep their numbers.
        self._places: list[str] = []
        self._trick: list[SeatCard] = []
        self._last_trick: list[SeatCard] = []
        self._last_winner = 0
        self._points: list[int] = []
        self._rounds_won: list[int] = []
        self._away: set[int] = set()

    @property
    def cards(self) -> list[str]:
        return [card for card in self._places if card]

    @property
    def seated(self) -> bool:
        return self.narrator.seat is not None

    @property
    def free_seats(self) -> int:
        return 0 if self.started else (self.narrator.settings.seats or 2) - len(self.narrator.names)

    def add(self, event: Event) -> list[str]:
        """Take in an event, and give the sentences that tell it."""
        told = self.narrator.tell(event)
        match event.WhichOneof("kind"):
            case "table":
                self.table, self.host = event.table, event.table.host
            case "host_changed":
                self.host = event.host_changed.host
            case "seated":
                self.started, self._rounds_won = True, [0] * len(event.seated.names)
            case "round_started":
                dealt = event.round_started
                self.trump, self._stock, self._places = dealt.trump, dealt.stock, list(dealt.cards)
                self._trick, self._last_trick, self._points = [], [], [0] * len(self._rounds_won)
            case "waiting":
                self.waiting = event.waiting
                if not (self.waiting.what == "answer" and self.narrator.seat in self.waiting.seats):
                    self.turn = None
            case "turn":
                self.turn = event.turn
                if self.turn.legal[0] in POINTS:  # Once nothing is left to draw, the numbers close up.
                    self._places = self.cards
            case "played":
                self._trick.append(event.played)
                self._replace(event.played.card, "")
                self.turn = None
            case "trick_won":
                self._last_trick, self._trick, self._last_winner = self._trick, [], event.trick_won.seat
                self._points[event.trick_won.seat] += event.trick_won.points
            case "switched":
                self.trump = event.switched.gave
                self._replace(event.switched.gave, event.switched.took)
            case "stock_drawn":
                self._stock = event.stock_drawn.stock
            case "drew":
                self._replace("", event.drew.card)
            case "round_ended":
                self._rounds_won = list(event.round_ended.rounds_won)
            case "away":
                self._away.add(event.away.seat)
            case "back":
                self._away.discard(event.back.seat)
            case "autopilot":
                self.autopilot = event.autopilot
            case "match_ended":
                self.over, self.turn, self.waiting = True, None, Waiting()
        return told

    def _replace(self, old: str, new: str) -> None:
        if old in self._places:
            self._places[self._places.index(old)] = new

    def heading(self) -> str:
        return _("{host}'s table: {terms}.", host=printable(self.host), terms=terms(self.narrator.settings))

    def invitation(self) -> list[str]:
        return [_("Others can join with this command:"), f"briscola join {printable(self.table.invite)}"]

    def hand(self) -> list[str]:
        return [f"  {place}. {self._described(card)}" for place, card in enumerate(self._places, 1) if card]

    def _described(self, card: str) -> str:
        notes = [points_phrase(POINTS[card])] if POINTS[card] else []
        notes += [_("a trump")] if card[1] == self.trump[1] else []
        return f"{card_name(card)} ({', '.join(notes)})" if notes else card_name(card)

    def question(self) -> list[str]:
        """What the open turn asks, or else what the table is waiting for."""
        if self.turn is None:
            return self.awaited()
        if "switch" in self.turn.legal:
            gave = ("7" if POINTS[self.trump] else "2") + self.trump[1]
            offer = _("Switch {gave} for {took}? Type yes or no.", gave=the_card(gave), took=the_card(self.trump))
            return [offer]
        if "accept" in self.turn.legal:
            return [_("Do you accept the draw? Type yes or no.")]
        return [_("Your turn. Trumps are {suit}. Choose a card:", suit=_(SUITS[self.trump[1]])), *self.hand()]

    def awaited(self) -> list[str]:
        if self.over:
            return [_("Type rematch to play again, or quit to leave.")] if self.seated else []
        if self.free_seats:
            return [ngettext("Waiting for {n} more player.", "Waiting for {n} more players.", self.free_seats)]
        others = [seat for seat in self.waiting.seats if seat != self.narrator.seat]
        return [_("Waiting for {names}.", names=self.narrator.named(others))] if others else []

    def description(self) -> list[str]:
        narrator = self.narrator
        lines = [self.heading()]
        if not self.trump:
            for seat in range(narrator.settings.seats or 2):
                lines.append(f"  {seat + 1}. {narrator.names.get(seat) or _('(free)')}")
            return lines
        if self._stock:
            stock = _("The stock has {n} cards, and {card} lies face up.", n=self._stock, card=the_card(self.trump))
        else:
            stock = _("The stock is empty.")
        lines.append(_("Trumps are {suit}.", suit=_(SUITS[self.trump[1]])) + " " + stock)
        lines.append(_("Points: {score}.", score=narrator.score(self._points)))
        if narrator.settings.rounds > 1:
            lines.append(narrator.standing(self._rounds_won))
        if self._last_trick:
            winner, cards = narrator.name(self._last_winner), self._plays(self._last_trick)
            lines.append(_("Last trick, taken by {name}: {cards}.", name=winner, cards=cards))
        if self._trick:
            lines.append(_("On the table: {cards}.", cards=self._plays(self._trick)))
        if self._away:
            lines.append(_("Away: {names}.", names=narrator.named(sorted(self._away))))
        return lines

    def _plays(self, trick: list[SeatCard]) -> str:
        return ", ".join(f"{card_name(play.card)} ({self.narrator.name(play.seat)})" for play in trick)
