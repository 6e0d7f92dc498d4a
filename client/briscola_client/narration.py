"""A table's events as sentences in the current language. Names and chat come out printable."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from briscola.v1 import events_pb2 as events
from briscola.v1.game_pb2 import SeatCard, Settings
from briscola.v1.player_pb2 import Listing
from briscola.v1.profile_pb2 import Settlement
from briscola_client.howto import SUITS
from briscola_client.language import _, get_language, listed, ngettext, printable, render, the_card


def mode_name(settings: Settings) -> str:
    return _("couples") if settings.couples else _("{seats} players", seats=settings.seats or 2)


def terms(settings: Settings) -> str:
    """A match's terms in a phrase: "2 players, Spanish rules, one round, friendly"."""
    rounds = settings.rounds or 1
    rules = _("Italian rules") if settings.rules == "italian" else _("Spanish rules")
    return ", ".join(
        (
            mode_name(settings),
            rules if get_language() == "en" else rules.lower(),  # Only English gives nationalities a capital.
            _("one round") if rounds == 1 else _("first to {rounds} rounds", rounds=rounds),
            _("{room} room", room=printable(settings.room.capitalize())) if settings.room else _("friendly"),
        )
    )


def listing_line(listing: Listing) -> str:
    """One of the LAN's tables: host, mode, room and free seats."""
    free = ngettext("{n} free seat", "{n} free seats", listing.free_seats)
    return _(
        "{host}'s table: {terms}; {seats}",
        host=printable(listing.host),
        terms=terms(listing.settings),
        seats=_("in play") if listing.started else free,
    )


def points_phrase(points: int) -> str:
    return ngettext("{n} point", "{n} points", points)


def seconds_phrase(time_ms: int) -> str:
    return ngettext("{n} second", "{n} seconds", max(1, round(time_ms / 1000)))


def settlement_lines(settlement: Settlement) -> list[str]:
    lines = [_("Chips: {chips}. Experience: {points}.", chips=f"{settlement.chips:+}", points=f"{settlement.points:+}")]
    if settlement.HasField("new_level"):
        lines.append(_("You reach level {level}!", level=settlement.new_level))
    lines += [_("The {room} room is now open to you.", room=room.capitalize()) for room in settlement.new_rooms]
    return lines


class Narrator:
    """Give it every event of one seat, in order. It remembers who sits where, so as to name them."""

    def __init__(self) -> None:
        self.seat: int | None = None
        self.names: dict[int, str] = {}
        self.settings = Settings()
        self._trump = ""
        self._away: set[int] = set()
        self._bot = ""

    def name(self, seat: int) -> str:
        return self.names.get(seat) or _("Seat {seat}", seat=seat + 1)

    def named(self, seats: Iterable[int]) -> str:
        return listed(map(self.name, seats))

    @property
    def sides(self) -> list[tuple[int, ...]]:
        return [(0, 2), (1, 3)] if self.settings.couples else [(seat,) for seat in sorted(self.names)]

    def score(self, points: Sequence[int]) -> str:
        """Points given by seat, added up by side: "Ana and Cy (70), Bo and Di (50)". A name may end in a number."""
        return ", ".join(f"{self.named(side)} ({sum(points[seat] for seat in side)})" for side in self.sides)

    def standing(self, rounds_won: Sequence[int]) -> str:
        score = ", ".join(f"{self.named(side)} ({rounds_won[side[0]]})" for side in self.sides)
        return _("Rounds won: {score}.", score=score)

    def tell(self, event: events.Event) -> list[str]:
        """What happened, a sentence to a line. Nothing for `table`, `turn` and `waiting`, which screens word."""
        kind = event.WhichOneof("kind")
        teller = getattr(self, f"_on_{kind}", None)
        return teller(getattr(event, kind)) if kind and teller else []

    def _on_table(self, table: events.TableReached) -> list[str]:
        self.settings = table.settings
        return []

    def _on_lobby(self, lobby: events.Lobby) -> list[str]:
        before = self.names
        self.seat = lobby.seat if lobby.HasField("seat") else None
        self.names = {occupant.seat: printable(occupant.name) for occupant in lobby.occupants}
        lines = [
            _("{name} leaves the table.", name=gone) for gone in before.values() if gone not in self.names.values()
        ]
        for seat, name in self.names.items():
            if before.get(seat) == name:
                continue
            if seat == self.seat:
                lines.append(_("You sit in seat {seat}, as {name}.", seat=seat + 1, name=name))
            else:
                lines.append(_("{name} sits in seat {seat}.", name=name, seat=seat + 1))
        return lines

    def _on_seated(self, seated: events.Seated) -> list[str]:
        self.seat = seated.seat if seated.HasField("seat") else None
        self.names = dict(enumerate(map(printable, seated.names)))
        self.settings = seated.settings
        lines = [_("The match begins. In playing order: {names}.", names=self.named(self.names))]
        if self.settings.couples and self.seat is not None:
            lines.append(_("Your partner is {name}.", name=self.name((self.seat + 2) % 4)))
        elif self.settings.couples:
            lines.append(_("{couple} play against {others}.", couple=self.named((0, 2)), others=self.named((1, 3))))
        return lines

    def _on_round_started(self, started: events.RoundStarted) -> list[str]:
        self._trump = started.trump
        return [
            _(
                "Round {round}. Trumps are {suit}: {card} lies face up.",
                round=started.round,
                suit=_(SUITS[started.trump[1]]),
                card=the_card(started.trump),
            ),
            _("You lead.") if started.hand == self.seat else _("{name} leads.", name=self.name(started.hand)),
        ]

    def _on_played(self, played: SeatCard) -> list[str]:
        if played.seat == self.seat:
            return [_("You play {card}.", card=the_card(played.card))]
        return [_("{name} plays {card}.", name=self.name(played.seat), card=the_card(played.card))]

    def _on_trick_won(self, won: events.TrickWon) -> list[str]:
        if won.seat == self.seat:
            return [_("You take the trick: {points}.", points=points_phrase(won.points))]
        return [_("{name} takes the trick: {points}.", name=self.name(won.seat), points=points_phrase(won.points))]

    def _on_switched(self, switched: events.Switched) -> list[str]:
        self._trump = switched.gave
        gave, took = the_card(switched.gave), the_card(switched.took)
        if switched.seat == self.seat:
            return [_("You switch {gave} for {took}.", gave=gave, took=took)]
        return [_("{name} switches {gave} for {took}.", name=self.name(switched.seat), gave=gave, took=took)]

    def _on_stock_drawn(self, drawn: events.StockDrawn) -> list[str]:
        if drawn.stock:
            return []
        last = (drawn.first - 1) % len(self.names)
        if last == self.seat:
            return [_("The stock is empty.")]
        return [_("The stock is empty: {name} drew {card}.", name=self.name(last), card=the_card(self._trump))]

    def _on_drew(self, drew: events.Drew) -> list[str]:
        return [_("You draw {card}.", card=the_card(drew.card))]

    def _on_round_ended(self, ended: events.RoundEnded) -> list[str]:
        lines = [_("The round is over, and its deal is verified. Points: {score}.", score=self.score(ended.points))]
        if not ended.winners:
            lines.append(_("The round is tied, and counts for nobody."))
        elif self.seat in ended.winners:
            lines.append(_("You win the round."))
        else:
            names = self.named(ended.winners)
            lines.append(ngettext("{names} wins the round.", "{names} win the round.", len(ended.winners), names=names))
        if self.settings.rounds > 1:
            lines.append(self.standing(ended.rounds_won))
        return lines

    def _on_draw_offered(self, offered: events.DrawOffered) -> list[str]:
        if offered.seat == self.seat:
            return [_("You offer a draw.")]
        return [_("{name} offers a draw.", name=self.name(offered.seat))]

    def _on_draw_declined(self, declined: events.DrawDeclined) -> list[str]:
        return [_("The draw is declined. Play goes on.")]

    def _on_host_changed(self, changed: events.HostChanged) -> list[str]:
        return [_("{name} now hosts the table.", name=printable(changed.host))]

    def _on_away(self, away: events.Away) -> list[str]:
        if away.seat in self._away:
            return []
        self._away.add(away.seat)
        time = seconds_phrase(away.time_left_ms)
        return [_("{name} is away, and has {time} to come back.", name=self.name(away.seat), time=time)]

    def _on_back(self, back: events.Back) -> list[str]:
        self._away.discard(back.seat)
        return [_("{name} is back.", name=self.name(back.seat))]

    def _on_said(self, said: events.Said) -> list[str]:
        return [_("{name} says: {text}", name=printable(said.name), text=printable(said.text))]

    def _on_autopilot(self, autopilot: events.Autopilot) -> list[str]:
        before, self._bot = self._bot, autopilot.bot
        if autopilot.bot == before:
            return []
        return [_("A bot now plays for you.") if autopilot.bot else _("You have your seat back.")]

    def _on_rematch_offered(self, offered: events.RematchOffered) -> list[str]:
        return [_("{name} wants a rematch.", name=printable(offered.name))]

    def _on_refused(self, refused: events.Refused) -> list[str]:
        return [render(refused.text) if refused.text.id else printable(refused.reason)]

    _on_closed = _on_refused

    def _on_match_ended(self, ended: events.MatchEnded) -> list[str]:
        lines = [render(text) for text in ended.explanation]
        if self.seat in ended.winners:
            lines.append(_("You win the match!"))
        elif ended.winners and not lines:
            names = self.named(ended.winners)
            lines.append(ngettext("{names} wins the match.", "{names} win the match.", len(ended.winners), names=names))
        if ended.HasField("settlement"):
            lines += settlement_lines(ended.settlement)
        return lines or [_("The match is over, with no winner.")]
