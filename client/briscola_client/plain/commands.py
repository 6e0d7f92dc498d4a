"""What each typed line does."""

from __future__ import annotations

from collections.abc import Awaitable, Callable

from briscola_client import howto
from briscola_client.language import _, listed, the_card
from briscola_client.plain.console import Console
from briscola_client.plain.picture import Picture
from briscola_client.plain.vocabulary import COMMANDS, cards_named, command_in, folded, is_choice, yes_or_no
from briscola_client.player import Refusal, Seat
from briscola_node.rules import CARDS

# The bot for an empty seat or an absent mind, unless the user names another.
STAND_IN = "greedy"


class Commands:
    """Acts on lines at one table. Whatever cannot be done raises Refusal."""

    def __init__(self, seat: Seat, picture: Picture, console: Console, *, decides: bool) -> None:
        self._seat = seat
        self._picture = picture
        self._write = console.write
        self._decides = decides
        self._if_confirmed: Callable[[], Awaitable[None]] | None = None
        self.answered_turn: int | None = None
        self.leaving = False
        self.rematching = False
        self.next_seat: Seat | None = None

    @property
    def confirming(self) -> bool:
        return self._if_confirmed is not None

    @property
    def asked(self) -> bool:
        """Whether a turn is open that the user, and no bot, has yet to answer."""
        turn = self._picture.turn
        return turn is not None and turn.id != self.answered_turn and self._decides and not self._picture.autopilot.bot

    async def obey(self, line: str) -> None:
        picture = self._picture
        verb, rest = command_in(line)
        deed, self._if_confirmed = self._if_confirmed, None
        if deed and yes_or_no(line):
            await deed()
        elif deed:
            self._write(_("You stay in the match."), *self.reminder())
        elif not line.strip():
            self._write(*self.reminder())
        elif self.asked and picture.turn and folded(line) in picture.turn.legal:
            await self._move(folded(line))
        elif verb:
            await getattr(self, f"_do_{verb}")(rest)
        else:
            await self._move(self._choice(line))

    def reminder(self) -> list[str]:
        return self._picture.question() if self.asked else self._picture.awaited()

    def _choice(self, line: str) -> str:
        """The move that a line makes on the open turn."""
        turn, cards = self._picture.turn, self._picture.cards
        if not is_choice(line):
            raise Refusal("That is not a card or a command. Type help for the list, or say and a message to chat.")
        self._need_cards()
        if not self._decides or self._picture.autopilot.bot:
            raise Refusal("A bot is playing your seat.")
        if turn is None or not self.asked:
            raise Refusal("It is not your turn.")
        if turn.legal[0] not in CARDS:
            answer = {"1": True, "2": False}.get(line.strip(), yes_or_no(line))
            if answer is None:
                raise Refusal("Type yes or no.")
            yes, no = ("switch", "draw") if "switch" in turn.legal else ("accept", "decline")
            return yes if answer else no
        by_place = {str(place): card for place, card in enumerate(cards, 1)}
        fitting = [by_place[line.strip()]] if line.strip() in by_place else cards_named(line, cards)
        if len(fitting) > 1:
            raise Refusal("That fits {cards}. Which one?", cards=listed(map(the_card, fitting)))
        if not fitting:
            raise Refusal("You have no such card. Type cards to see yours.")
        return fitting[0]

    async def _move(self, move: str) -> None:
        # With the turn's id, a move that comes too late cannot land on a turn that the user has not seen.
        turn = self._picture.turn.id if self._picture.turn else None
        before, self.answered_turn = self.answered_turn, turn
        try:
            await self._seat.move(move, turn)
        except Refusal:
            self.answered_turn = before
            raise

    def _seat_called(self, word: str) -> int:
        narrator = self._picture.narrator
        seats = {folded(name): seat for seat, name in narrator.names.items()}
        seats |= {str(seat + 1): seat for seat in range(narrator.settings.seats)}
        if folded(word) not in seats:
            raise Refusal("Give a seat's number or its player's name. Type table to see them.")
        return seats[folded(word)]

    def _need_cards(self) -> None:
        if not self._picture.started or self._picture.over:
            raise Refusal("No match is being played now.")
        if not self._picture.seated:
            raise Refusal("You have no seat at this table.")

    async def _do_bot(self, level: str) -> None:
        await self._seat.add_bot(folded(level) or STAND_IN)

    async def _do_seat(self, number: str) -> None:
        await self._seat.change_seat(self._seat_called(number))

    async def _do_remove(self, name: str) -> None:
        await self._seat.free_seat(self._seat_called(name))

    async def _do_invite(self, rest: str) -> None:
        self._write(*self._picture.invitation())

    async def _do_cards(self, rest: str) -> None:
        self._need_cards()
        self._write(_("Your cards:"), *self._picture.hand())

    async def _do_table(self, rest: str) -> None:
        self._write(*self._picture.description(), *self.reminder())

    async def _do_say(self, text: str) -> None:
        if not text:
            raise Refusal("Type your message after say, on the same line.")
        await self._seat.say(text)

    async def _do_draw(self, rest: str) -> None:
        self._need_cards()
        if not self.asked:
            raise Refusal("You can offer a draw only when it is your turn to play a card.")
        await self._move("offer_draw")

    async def _do_resign(self, rest: str) -> None:
        self._need_cards()
        self._write(_("Resign, and lose the match? Type yes or no."))
        self._if_confirmed = lambda: self._seat.move("resign")

    async def _do_auto(self, rest: str) -> None:
        self._need_cards()
        if not self._decides:
            raise Refusal("A bot is playing your seat.")
        now = self._picture.autopilot
        await self._seat.set_autopilot("" if now.bot else STAND_IN, switch_at_once=now.switch_at_once)

    async def _do_autoswitch(self, rest: str) -> None:
        now = self._picture.autopilot
        await self._seat.set_autopilot(now.bot, switch_at_once=not now.switch_at_once)
        if now.switch_at_once:
            self._write(_("You will be asked before each trump switch."))
        else:
            self._write(_("Every trump switch will be taken for you at once."))

    async def _do_rematch(self, rest: str) -> None:
        if not self._picture.over:
            raise Refusal("A rematch has to wait until this match is over.")
        self._write(_("Setting up the rematch."))
        self.rematching = True
        try:
            self.next_seat = await self._seat.rematch()
        finally:
            self.rematching = False
        self.leaving = True

    async def _do_rules(self, rest: str) -> None:
        for section in howto.SECTIONS:
            self._write(_(section.title) + ":", *(f"  {_(paragraph)}" for paragraph in section.paragraphs))
        self._write(*self.reminder())

    async def _do_help(self, rest: str) -> None:
        picture = self._picture
        now = "lobby" if not picture.started else "seat" if picture.seated else "always"
        if now == "seat":
            self._write(_("To play a card, type its number or its name, such as 2 or ace of coins, and press Enter."))
        self._write(
            _("You can type:"),
            *(f"  {_(command.usage)}: {_(command.summary)}" for command in COMMANDS if command.when in (now, "always")),
            _("Enter alone repeats what the table is waiting for."),
        )

    async def _do_quit(self, rest: str) -> None:
        if self._picture.seated and self._picture.started and not self._picture.over:
            self._write(
                _("Leave the match? You lose it unless you come back soon with briscola resume. Type yes or no.")
            )
            self._if_confirmed = self._leave
        else:
            await self._leave()

    async def _leave(self) -> None:
        self.leaving = True
