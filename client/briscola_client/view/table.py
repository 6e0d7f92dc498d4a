"""The state of a table, as one person may see it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import NamedTuple

from briscola.v1.events_pb2 import (
    Autopilot,
    Deserted,
    MatchEnded,
    PauseAsked,
    Refused,
    RoundEnded,
    TableReached,
    Turn,
)
from briscola.v1.game_pb2 import Occupant, Settings, Text
from briscola.v1.profile_pb2 import Advice
from briscola_client.text.language import _, listed, printable
from briscola_client.text.phrases import player_name
from briscola_client.view import cast
from briscola_client.view.evening import EveningView, name_of

FACE_DOWN = ""
# The slots of one seat's hand. Each holds a card, FACE_DOWN, or None once its card is played. The next card drawn
# fills the empty slot, so that the others keep their positions and their keys.
Hand = tuple[str | None, ...]
# The seats that win or lose together.
Side = tuple[int, ...]


class Play(NamedTuple):
    seat: int
    card: str


class Trick(NamedTuple):
    """The cards played, in order. It has a taker once it is complete."""

    plays: tuple[Play, ...] = ()
    taker: int | None = None
    points: int = 0


class Bid(NamedTuple):
    """A word in Chiamata's auction. A pass has no rank."""

    seat: int
    rank: str = ""
    points: int = 0


class Auction(NamedTuple):
    """What everybody knows of a round of Chiamata. The called card is the view's `trump`."""

    bids: tuple[Bid, ...] = ()
    # None until the call.
    caller: int | None = None
    # None until the called card is played.
    partner: int | None = None

    @property
    def best(self) -> Bid | None:
        return next((bid for bid in reversed(self.bids) if bid.rank), None)

    @property
    def promised(self) -> int:
        return self.best.points if self.best else 0


class Wait(NamedTuple):
    """Whom the table is waiting for. `what` is as in the Waiting event, and empty between two waits."""

    seats: tuple[int, ...] = ()
    what: str = ""
    deadline_s: float | None = None


@dataclass(frozen=True, slots=True)
class TableView:
    """All that a screen shows of a table at one moment, made from the events of one seat or watcher alone.

    It never changes: each event gives a new one. So a screen can go on showing an old view while newer ones wait.
    Times are by `time.monotonic`.
    """

    # The table. `reached` is None until the node has reached it.
    reached: TableReached | None = None
    # Why the table's relay cannot be reached, for as long as it cannot.
    relay_trouble: Text | None = None
    settings: Settings = field(default_factory=Settings)
    sides: tuple[Side, ...] = ()
    # The node that relays the match. A screen shows `host_name` instead.
    host: str = ""
    hosting: bool = False
    occupants: tuple[Occupant, ...] = ()
    # The viewer's own seat. A watcher has none, nor has a host who does not play.
    seat: int | None = None
    autopilot: Autopilot = field(default_factory=Autopilot)
    # Whether a bot that was given on the command line makes all the seat's moves, so that the viewer only looks on.
    program_plays: bool = False
    # By seat, when an absent player's grace runs out; and the seconds left, for those whose time stands still.
    away: Mapping[int, float] = field(default_factory=dict)
    away_held: Mapping[int, float] = field(default_factory=dict)
    # The people and the score of a table that outlasts its matches.
    evening: EveningView = field(default_factory=EveningView)

    # The match. It has started once it has an id.
    match_id: str = ""
    # Whether it waits for the viewer, however long they leave it. Only a match against one's own bots does.
    waits: bool = False
    # The nodes that this one must hear from before it can go on.
    held_up_by: tuple[str, ...] = ()
    # The seat that paused the match, and a pause that not everybody has agreed to yet.
    paused_by: int | None = None
    pause_asked: PauseAsked | None = None
    # Who paused, and who ended the pause, if they have no seat. The match itself names the seat that signed for them.
    paused_from_bench: str = ""
    unpaused_from_bench: str = ""
    # Once somebody has called play again, the seats whose nodes are not back from the pause.
    pause_awaits: tuple[int, ...] = ()
    # The seats whose grace has run out, while the people present choose what to do.
    grace_over: tuple[int, ...] = ()
    # Set while the viewer, who was away, finds nobody at the table.
    deserted: Deserted | None = None
    # By seat, who made its latest move if its player did not: "clock", "bot" or "fault".
    played_for: Mapping[int, str] = field(default_factory=dict)
    # The same for the move that is about to be told, since the node says who made a move just before the move itself.
    next_move_by: str = ""
    rounds_won: tuple[int, ...] = ()
    # The result of every round that has been played out.
    rounds: tuple[RoundEnded, ...] = ()
    # In Chiamata, each seat's scores added up.
    totals: tuple[int, ...] = ()
    waiting: Wait = field(default_factory=Wait)
    # The viewer's open decision.
    turn: Turn | None = None
    draw_offerer: int | None = None
    # The kind of exercise, at the coach's own table.
    exercise: str = ""
    # The last thing that the coach said, in an exercise or as a hint.
    advice: Advice | None = None

    # The round. Its number is 0 until the first deal. Hands and points are by seat.
    round: int = 0
    trump: str = ""
    stock: int = 0
    hands: tuple[Hand, ...] = ()
    points: tuple[int, ...] = ()
    trick: Trick = field(default_factory=Trick)
    last_trick: Trick = field(default_factory=Trick)
    # Every trick that has been taken and put away, the last one included.
    tricks: tuple[Trick, ...] = ()
    # The signals that may be sent now.
    signals_allowed: tuple[str, ...] = ()
    # By seat, the signals that the viewer's side has sent since the last trick.
    signalled: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    auction: Auction = field(default_factory=Auction)

    # How things ended. A round's result stays until the next deal.
    round_ended: RoundEnded | None = None
    match_ended: MatchEnded | None = None
    closed: Refused | None = None
    rematchers: tuple[str, ...] = ()

    @property
    def started(self) -> bool:
        return bool(self.match_id)

    @property
    def over(self) -> bool:
        return self.match_ended is not None or self.closed is not None

    @property
    def in_lobby(self) -> bool:
        return self.reached is not None and not self.started and not self.over

    @property
    def in_play(self) -> bool:
        """Whether the viewer has a seat in a match that is under way."""
        return self.started and not self.over and self.seat is not None

    @property
    def bot_plays(self) -> bool:
        """Whether a bot, and not the viewer, answers the seat's turns just now."""
        return self.program_plays or bool(self.autopilot.bot)

    @property
    def host_name(self) -> str:
        """The person who hosts. At an evening that is whoever presses Start, whichever node relays the match."""
        if not self.evening.lasts:
            return player_name(self.host)
        return name_of(host) if (host := self.evening.person(self.evening.table.host)) else ""

    @property
    def solo(self) -> bool:
        """Whether the viewer plays alone against their own bots, and so need not hear of hosts, nodes or checks."""
        return self.waits

    @property
    def tricks_left(self) -> int:
        """In this round, the one on the table included."""
        held = sum(card is not None for hand in self.hands for card in hand)
        return (held + len(self.trick.plays) + self.stock) // len(self.hands) if self.hands else 0

    @property
    def in_last_tricks(self) -> bool:
        """Whether the round is down to the three tricks that are played with nothing left to draw."""
        return not self.stock and 0 < self.tricks_left <= 3 and not self.over

    @property
    def won(self) -> bool:
        """Whether the viewer has won the match."""
        return self.match_ended is not None and self.seat in self.match_ended.winners

    @property
    def can_rematch(self) -> bool:
        return self.match_ended is not None and self.closed is None and (self.seat is not None or self.hosting)

    @property
    def plays_for_chips(self) -> bool:
        """Whether the viewer has a stake. A guest has no chips, so only a node's own player can."""
        own = self.occupant(self.seat)
        return bool(self.settings.room and own and own.kind == "player")

    @property
    def stake(self) -> int:
        """The chips that the viewer has on this match."""
        return self.settings.stakes.stake if self.plays_for_chips else 0

    @property
    def seats_elsewhere(self) -> list[int]:
        """The seats that other nodes than the viewer's hold."""
        own = self.occupant(self.seat)
        return [each.seat for each in self.occupants if own is None or each.node != own.node]

    @property
    def may_pause(self) -> bool:
        """Whether the viewer has a say in pauses."""
        if self.seat is None:
            return self.started and not self.over and self.evening.may_pause_from_bench
        return self.in_play and not self.solo

    @property
    def may_go_on(self) -> bool:
        """Whether the match is paused, and nobody has called play again."""
        return self.paused_by is not None and not self.pause_awaits

    @property
    def seats(self) -> range:
        return range(self.settings.seats)

    @property
    def free_seats(self) -> list[int]:
        return [seat for seat in self.seats if self.occupant(seat) is None]

    @property
    def has_partners(self) -> bool:
        return any(len(side) > 1 for side in self.sides)

    @property
    def partners(self) -> Side:
        """The other seats of the viewer's side."""
        return () if self.seat is None else tuple(seat for seat in self.side_of(self.seat) if seat != self.seat)

    @property
    def rules(self) -> str:
        """Of the match in play or, between two matches, of the next."""
        return (self.evening.settings if self.evening.between_matches else self.settings).rules

    @property
    def chiamata(self) -> bool:
        return self.settings.rules == "chiamata"

    @property
    def known_partner(self) -> int | None:
        """The caller's partner, if the viewer can tell: the called card has been played, or is in their hand."""
        return self.seat if self.auction.caller is not None and self.trump in self.cards else self.auction.partner

    @property
    def hand(self) -> Hand:
        """The viewer's own."""
        return () if self.seat is None else self.hand_of(self.seat)

    @property
    def cards(self) -> list[str]:
        """The viewer's cards, without the empty slots."""
        return [card for card in self.hand if card]

    def hand_of(self, seat: int) -> Hand:
        return self.hands[seat] if self.hands else ()

    def occupant(self, seat: int | None) -> Occupant | None:
        return next((occupant for occupant in self.occupants if occupant.seat == seat), None)

    def side_of(self, seat: int) -> Side:
        return next((side for side in self.sides if seat in side), (seat,))

    def points_of(self, side: Side) -> int:
        return sum(self.points[seat] for seat in side) if self.points else 0

    def grace_left_s(self, seat: int, now_s: float) -> float | None:
        """How long the match still waits for an absent seat before anything is decided."""
        return self.away_held.get(seat, max(0, self.away[seat] - now_s)) if seat in self.away else None

    def total_of(self, seat: int) -> int:
        return self.totals[seat] if self.totals else 0

    def tricks_won_by(self, side: Side) -> int:
        return sum(trick.taker in side for trick in self.tricks)

    def is_trump(self, card: str) -> bool:
        return bool(card and self.trump) and card[1] == self.trump[1]

    def character(self, seat: int) -> cast.Character | None:
        """None unless a built-in bot has the seat."""
        occupant = self.occupant(seat)
        return cast.character(occupant.name, occupant.kind) if occupant else None

    def turn_deadline_s(self, *, asked: bool) -> float | None:
        """When the turn clock runs out. None while the table is held up by something else, such as a lost node.

        `asked` says that the viewer has a turn to answer. Their own node then runs their clock, whoever is lost.
        """
        stopped = self.grace_over or self.held_up_by or self.deserted or self.paused_by is not None
        awaits_lost_node = self.away.keys() - self.away_held
        return None if stopped or (awaits_lost_node and not asked) else self.waiting.deadline_s

    def rounds_won_by(self, side: Side) -> int:
        return self.rounds_won[side[0]] if self.rounds_won else 0

    def name(self, seat: int) -> str:
        """Safe to print, like every name that a view gives."""
        occupant = self.occupant(seat)
        if occupant is None:
            return _("Seat {seat}", seat=seat + 1)
        if (bot := self.character(seat)) is None:
            return printable(occupant.name)
        # During play a bot's level is on its plate. It is added to the name before the deal and in lists of matches,
        # where there are no plates, and when a person at the table has the same name.
        namesake = any(other.name == bot.name for other in self.occupants)
        return bot.name if self.round and not namesake else bot.with_level

    def side_label(self, side: Side) -> str:
        """A word for a side of partners, short enough to stand beside its score."""
        if self.seat is None:
            return self.side_name(side)
        return _("Us") if self.seat in side else _("Them")

    def side_name(self, side: Side) -> str:
        """Such as "Couple A". Unlike Us and Them it is the same for everybody, which helps while seats are chosen."""
        letter = ascii_uppercase[self.sides.index(side)]
        return _("Couple {letter}", letter=letter) if len(side) == 2 else _("Team {letter}", letter=letter)

    def named(self, seats: Iterable[int]) -> str:
        return listed(map(self.name, seats))
