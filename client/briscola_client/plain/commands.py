"""What each typed line does."""

from __future__ import annotations

from collections.abc import Awaitable, Callable

from briscola_client import howto
from briscola_client.language import _, listed, printable, the_card
from briscola_client.plain import descriptions
from briscola_client.plain.console import Console
from briscola_client.plain.vocabulary import (
    COMMANDS,
    cards_named,
    command_in,
    command_like,
    folded,
    is_choice,
    number_in,
    yes_or_no,
)
from briscola_client.player import Refusal, Seat
from briscola_client.view.feed import STAND_IN, Feed
from briscola_client.view.narration import leaving_line
from briscola_client.view.table import TableView
from briscola_node.refusal import Code

# The bot for a free seat, unless the user names another.
USUAL_BOT = "greedy"


class Commands:
    """Acts on lines at one table. Whatever cannot be done raises Refusal."""

    def __init__(self, feed: Feed, shown: Callable[[], TableView], console: Console, *, decides: bool) -> None:
        """`shown` gives the table as the user has been told it, which is what their lines are about."""
        self._feed = feed
        self._seat = feed.seat
        self._shown = shown
        self._write = console.write
        self._decides = decides
        self._if_confirmed: Callable[[], Awaitable[None]] | None = None
        self._invitation = 0
        self.answered_turn: int | None = None
        self.leaving = False
        self.rematching = False
        self.next_seat: Seat | None = None

    @property
    def view(self) -> TableView:
        return self._shown()

    @property
    def confirming(self) -> bool:
        return self._if_confirmed is not None

    @property
    def asked(self) -> bool:
        """Whether a turn is open that the user, and no bot, has yet to answer."""
        turn = self.view.turn
        return turn is not None and turn.id != self.answered_turn and self._decides and not self.view.autopilot.bot

    async def obey(self, line: str) -> None:
        view = self.view
        verb, rest = command_in(line)
        deed, self._if_confirmed = self._if_confirmed, None
        if deed and yes_or_no(line):
            await deed()
        elif deed:
            self._write(_("You stay in the match."), *self.reminder())
        elif not line.strip():
            self._write(*self.reminder())
        elif self.asked and view.turn and folded(line) in view.turn.legal:
            await self._move(folded(line))
        elif verb:
            await getattr(self, f"_do_{verb}")(rest)
        else:
            await self._move(self._choice(line))

    def reminder(self) -> list[str]:
        return descriptions.question(self.view) if self.asked else descriptions.awaited(self.view)

    def invitation(self) -> list[str]:
        """How others get in, at the address that the user last chose."""
        reached = self.view.reached
        invite = reached.invitations[self._invitation].invite if reached and reached.invitations else self._seat.invite
        return descriptions.invitation(self.view, invite)

    def _choice(self, line: str) -> str:
        """The move that a line makes on the open turn."""
        turn, cards, number = self.view.turn, self.view.cards, number_in(line)
        if not is_choice(line):
            if usage := command_like(line):
                raise Refusal("That is not a card or a command. Did you mean: {usage}", Code.BAD_REQUEST, usage=usage)
            raise Refusal(
                "That is not a card or a command. Type help for the list, or say and a message to chat.",
                Code.MALFORMED_MOVE,
            )
        self._need_cards()
        if not self._decides or self.view.autopilot.bot:
            raise Refusal("A bot is playing your seat.", Code.NOT_ALLOWED)
        if turn is None or not self.asked:
            raise Refusal("It is not your turn.", Code.NOT_YOUR_TURN)
        if turn.decision != "card":
            answer = number == 1 if number in (1, 2) else yes_or_no(line)
            if answer is None:
                raise Refusal("Type yes or no.", Code.ILLEGAL_MOVE)
            yes, no = ("switch", "draw") if turn.decision == "switch" else ("accept", "decline")
            return yes if answer else no
        numbered = descriptions.numbered_cards(self.view)
        fitting = [numbered[number]] if number in numbered else cards_named(line, cards)
        if len(fitting) > 1:
            raise Refusal("That fits {cards}. Which one?", Code.AMBIGUOUS, cards=listed(map(the_card, fitting)))
        if not fitting:
            raise Refusal("You have no such card. Type cards to see yours.", Code.ILLEGAL_MOVE)
        return fitting[0]

    async def _move(self, move: str) -> None:
        # With the turn's id, a move that comes too late cannot land on a turn that the user has not seen.
        turn = self.view.turn.id if self.view.turn else None
        before, self.answered_turn = self.answered_turn, turn
        try:
            await self._seat.move(move, turn)
        except Refusal:
            self.answered_turn = before
            raise

    def _seat_called(self, word: str) -> int:
        seats = {folded(self.view.name(each.seat)): each.seat for each in self.view.occupants}
        seats |= {str(seat + 1): seat for seat in self.view.seats}
        word = word.rstrip(".") if word.rstrip(".").isdecimal() else word
        if folded(word) not in seats:
            raise Refusal("Give a seat's number or its player's name. Type table to see them.", Code.NOT_FOUND)
        return seats[folded(word)]

    def _need_cards(self) -> None:
        if not self.view.started or self.view.over:
            raise Refusal("No match is being played now.", Code.MATCH_OVER if self.view.over else Code.NOT_STARTED)
        if self.view.seat is None:
            raise Refusal("You have no seat at this table.", Code.NOT_SEATED)

    async def _do_bot(self, level: str) -> None:
        await self._seat.add_bot(folded(level) or USUAL_BOT)

    async def _do_seat(self, number: str) -> None:
        await self._seat.change_seat(self._seat_called(number))

    async def _do_remove(self, name: str) -> None:
        await self._seat.free_seat(self._seat_called(name))

    async def _do_invite(self, rest: str) -> None:
        self._write(*self.invitation())

    async def _do_address(self, rest: str) -> None:
        invitations = self.view.reached.invitations if self.view.reached else ()
        if len(invitations) < 2:
            raise Refusal("This computer has no other address.", Code.NOT_FOUND)
        self._invitation = (self._invitation + 1) % len(invitations)
        self._write(_("At {address}:", address=printable(invitations[self._invitation].address)), *self.invitation())

    async def _do_score(self, rest: str) -> None:
        if not self.view.round:
            raise Refusal("No match is being played now.", Code.NOT_STARTED)
        self._write(*descriptions.scores(self.view))

    async def _do_cards(self, rest: str) -> None:
        self._need_cards()
        self._write(_("Your cards:"), *descriptions.hand(self.view))

    async def _do_hint(self, rest: str) -> None:
        self._need_cards()
        await self._feed.hint()

    async def _do_table(self, rest: str) -> None:
        self._write(*descriptions.position(self.view), *self.reminder())

    async def _do_say(self, text: str) -> None:
        if not text:
            raise Refusal("Type your message after say, on the same line.", Code.BAD_REQUEST)
        await self._seat.say(text)

    async def _do_draw(self, rest: str) -> None:
        self._need_cards()
        if not self.asked:
            raise Refusal("You can offer a draw only when it is your turn to play a card.", Code.NOT_YOUR_TURN)
        await self._move("offer_draw")

    async def _do_resign(self, rest: str) -> None:
        self._need_cards()
        self._write(_("Resign, and lose the match? Type yes or no."))
        self._if_confirmed = lambda: self._seat.move("resign")

    async def _do_auto(self, rest: str) -> None:
        self._need_cards()
        if not self._decides:
            raise Refusal("A bot is playing your seat.", Code.NOT_ALLOWED)
        await self._feed.set_autopilot(bot="" if self.view.autopilot.bot else STAND_IN)

    async def _do_autoswitch(self, rest: str) -> None:
        now = self.view.autopilot
        await self._feed.set_autopilot(switch_at_once=not now.switch_at_once)
        if now.switch_at_once:
            self._write(_("You will be asked before each trump switch."))
        else:
            self._write(_("Every trump switch will be taken for you at once."))

    async def _do_rematch(self, rest: str) -> None:
        if not self.view.over:
            raise Refusal("A rematch has to wait until this match is over.", Code.NOT_ALLOWED)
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
        view = self.view
        now = "lobby" if not view.started else "seat" if view.seat is not None else "always"
        if now == "seat":
            self._write(_("To play a card, type its number or its name, such as 2 or ace of coins, and press Enter."))
        self._write(
            _("You can type:"),
            *(f"  {_(command.usage)}: {_(command.summary)}" for command in COMMANDS if command.when in (now, "always")),
            _("Enter alone repeats what the table is waiting for."),
        )

    async def _do_quit(self, rest: str) -> None:
        if self.view.in_play and not self.view.exercise:
            resume = _("The command briscola resume brings you back.")
            self._write(f"{leaving_line(self.view)} {resume}", _("Leave the match? Type yes or no."))
            self._if_confirmed = self._leave
        else:
            await self._leave()

    async def _leave(self) -> None:
        self.leaving = True
