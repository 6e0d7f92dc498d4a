"""What each typed line does."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import partial

from briscola.v1.events_pb2 import Turn
from briscola_client.plain import answers, descriptions, gathering, tournament
from briscola_client.plain.arranging import Arranging
from briscola_client.plain.console import Console
from briscola_client.plain.vocabulary import COMMANDS, command_in, command_like, folded, is_choice, number_in, yes_or_no
from briscola_client.player import Refusal, Seat
from briscola_client.text import howto
from briscola_client.text.language import _, printable
from briscola_client.view import aids, coaching, costs, evening_words, inviting, lost_seats, signals
from briscola_client.view.cast import STAND_IN
from briscola_client.view.feed import Feed
from briscola_client.view.gate import TurnKey, turn_key
from briscola_client.view.table import TableView
from briscola_node.refusal import Code


def occasions(view: TableView) -> set[str]:
    """Which commands are of use now, by their `when`."""
    shown = view.evening
    seated = view.seat is not None and view.started and not shown.between_matches
    between = shown.between_matches and not shown.is_league
    options = asked.options if (asked := lost_seats.question(view)) else ()
    holds = {
        "always": True,
        "lobby": between or not view.started,
        "between": between,
        "hosting": between and shown.hosting,
        "running": between and shown.runs,
        "namesake": bool(shown.namesakes),
        "evening": shown.lasts and not shown.is_league and not seated,
        "board": shown.tournament is not None,
        "guests": any(person.kind == "guest" and shown.may_give(person) for person in shown.present),
        "choice": bool(options),
        "match": view.round > 0 and not view.over,
        "seat": seated,
        "company": (seated and not view.solo) or view.may_pause,
        "stock": seated and not view.chiamata,
        "chiamata": seated and view.chiamata,
        "signals": seated and view.settings.signals,
        "hints": seated and coaching.may_hint(view),
    }
    return {when for when, true in holds.items() if true} | set(map(gathering.verb_for, options))


class Commands:
    """Acts on lines at one table. Whatever cannot be done raises Refusal."""

    def __init__(self, feed: Feed, shown: Callable[[], TableView], console: Console) -> None:
        """`shown` gives the table as the user has been told it, which is what their lines are about."""
        self._feed = feed
        self._seat = feed.seat
        self._shown = shown
        self._write = console.write
        self._is_script = not console.interactive
        self._arranging = Arranging(feed.seat, shown, console.write)
        # The turn that was on the screen when the present line was entered.
        self._in_sight: TurnKey | None = None
        self._if_confirmed: Callable[[], Awaitable[None]] | None = None
        self._address = ""
        self._menus = tournament.Menus()
        self._answered: TurnKey | None = None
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
        return turn_key(self.view) not in (None, self._answered) and not self.view.bot_plays

    async def obey(self, line: str, in_sight: TurnKey | None) -> None:
        """`in_sight` is the turn that had been shown when the line was entered. It can answer no other."""
        view, self._in_sight = self.view, in_sight
        verb, rest = command_in(line)
        deed, self._if_confirmed = self._if_confirmed, None
        if deed and yes_or_no(line):
            await deed()
        elif deed:
            self._write(_("You stay in the match.") if view.in_play else _("The evening goes on."), *self.reminder())
        elif not line.strip():
            self._write(*self.reminder())
        elif self.asked and view.turn and folded(line) in view.turn.legal:
            self._open_turn()
            await self._move(folded(line))
        elif verb:
            await (getattr(self._arranging, f"do_{verb}", None) or getattr(self, f"_do_{verb}"))(rest)
        else:
            await self._move(self._choice(line))

    def reminder(self) -> list[str]:
        return descriptions.question(self.view) if self.asked else descriptions.awaited(self.view)

    def invitation(self) -> list[str]:
        """How others get in, at the address that the user last chose."""
        return descriptions.invitation(self.view, inviting.chosen(self.view, self._address).invite)

    def _choice(self, line: str) -> str:
        """The move that a line makes on the open turn."""
        if not is_choice(line):
            if usage := command_like(line):
                raise Refusal("That is not a card or a command. Did you mean: {usage}", Code.BAD_REQUEST, usage=usage)
            raise Refusal(
                "That is not a card or a command. Type help for the list, or say and a message to chat.",
                Code.MALFORMED_MOVE,
            )
        turn = self._open_turn()
        if self._is_script and turn.decision == "bid" and number_in(line) == 1:
            # `yes 1 | briscola play` must get through an auction too, so there 1 is the first legal answer.
            return turn.legal[0]
        return answers.move_for(line, self.view, turn)

    def _open_turn(self) -> Turn:
        turn = self.view.turn
        self._need_cards()
        if self.view.pause_awaits:
            raise Refusal("The match is paused until everybody is back.", Code.PAUSED)
        if self.view.paused_by is not None:
            raise Refusal("The match is paused. Type continue to play on.", Code.NOT_YOUR_TURN)
        if self.view.bot_plays:
            raise Refusal("A bot is playing your seat.", Code.NOT_ALLOWED)
        if turn is None or not self.asked:
            raise Refusal("It is not your turn.", Code.NOT_YOUR_TURN)
        if turn_key(self.view) != self._in_sight:
            raise Refusal("You typed that before your turn, so it was not played.", Code.NOT_YOUR_TURN)
        return turn

    async def _move(self, move: str) -> None:
        # With the turn's id, a move that comes too late cannot land on a turn that the user has not seen.
        turn = self.view.turn.id if self.view.turn else None
        before, self._answered = self._answered, turn_key(self.view)
        try:
            await self._seat.move(move, turn)
        except Refusal:
            self._answered = before
            raise

    def _need_cards(self) -> None:
        if not self.view.started or self.view.over:
            raise Refusal("No match is being played now.", Code.MATCH_OVER if self.view.over else Code.NOT_STARTED)
        if self.view.seat is None:
            raise Refusal("You have no seat at this table.", Code.NOT_SEATED)

    async def _do_invite(self, rest: str) -> None:
        self._write(*self.invitation())

    async def _do_address(self, rest: str) -> None:
        if len(inviting.invitations(self.view)) < 2:
            raise Refusal("This computer has no other address.", Code.NOT_FOUND)
        self._address = inviting.next_address(self.view, self._address)
        self._write(_("At {address}:", address=printable(self._address)), *self.invitation())

    async def _do_score(self, rest: str) -> None:
        if not (scores := descriptions.scores(self.view)):
            raise Refusal("No match is being played now.", Code.NOT_STARTED)
        self._write(*scores)

    async def _do_gone(self, rest: str) -> None:
        self._write(*aids.gone_lines(self.view) or [_("No trick has been taken yet.")])

    def _need_auction(self, decision: str) -> None:
        if self._open_turn().decision != decision:
            raise Refusal("That is not what you are being asked. Press Enter to hear it again.", Code.ILLEGAL_MOVE)

    async def _do_bid(self, words: str) -> None:
        self._need_auction("bid")
        await self._move(answers.bid_for(words))

    async def _do_pass(self, rest: str) -> None:
        self._need_auction("bid")
        await self._move("pass")

    async def _do_call(self, words: str) -> None:
        self._need_auction("call")
        await self._move(answers.call_for(words, self.view))

    async def _do_signal(self, words: str) -> None:
        self._need_cards()
        if not words and self.view.settings.signals:
            self._write(_("Type signal and a number. Only your side is told:"), *descriptions.signal_list())
            return
        numbered = dict(enumerate(signals.WORDS, 1))
        meant = {folded(signals.signal(word).meaning): word for word in signals.WORDS}
        # At a table with no signals, any word will do to hear the node's refusal.
        await self._feed.signal(numbered.get(number_in(words) or 0) or meant.get(folded(words), words or "nothing"))

    async def _do_pause(self, rest: str) -> None:
        if not self.view.may_pause:
            self._need_cards()
        await self._seat.move("pause")

    async def _do_continue(self, rest: str) -> None:
        if not self.view.may_pause:
            self._need_cards()
        if self.view.pause_awaits:
            self._write(*self.reminder())
        else:
            await self._seat.move("go_on")

    async def _do_close(self, rest: str) -> None:
        if not self.view.evening.hosting:
            raise Refusal("Only the host can do that.", Code.NOT_ALLOWED)
        free = evening_words.free_to_close_line(self.view.evening) if self.view.evening.between_matches else ""
        self._write(f"{free} {_('End the evening for everybody? Type yes or no.')}".strip())
        self._if_confirmed = self._close

    async def _close(self) -> None:
        await self._seat.close_table()
        self.leaving = not self.view.over  # After a match, the standings are told first.

    async def _do_tournament(self, words: str) -> None:
        if (board := self.view.evening.board) is None:
            raise Refusal("This table has no tournament.", Code.NOT_FOUND)
        deed = self._menus.choose(board, words)
        if deed.change is None:
            self._write(*tournament.menu_lines(deed))
        elif deed.question:
            self._write(f"{deed.question} {_('Type yes or no.')}")
            self._if_confirmed = partial(self._seat.arrange, deed.change)
        else:
            await self._seat.arrange(deed.change)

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
        then = _("Give up the match? Type yes or no.") if self.view.deserted else _("Type yes or no.")
        self._write(f"{costs.giving_up_line(self.view)} {then}")
        self._confirm(lambda: self._seat.move("resign"), or_ask=self._do_resign)

    def _confirm(self, deed: Callable[[], Awaitable[None]], or_ask: Callable[[str], Awaitable[None]]) -> None:
        """Do the deed if the next line is a yes. But if it has come to cost more by then, ask again."""
        asked = self.view
        self._if_confirmed = lambda: or_ask("") if costs.have_risen(asked, self.view) else deed()

    async def _do_auto(self, rest: str) -> None:
        self._need_cards()
        if self.view.program_plays:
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
        if self.view.evening.lasts:
            await (self._arranging.do_start if self.view.evening.can_start else self._arranging.do_ready)(rest)
            return
        self._write(_("Setting up the rematch."))
        self.rematching = True
        try:
            self.next_seat = await self._seat.rematch()
        finally:
            self.rematching = False
        self.leaving = True

    async def _do_rules(self, rest: str) -> None:
        for section in howto.sections_for(self.view.rules):
            self._write(_(section.title) + ":", *(f"  {said}" for said in howto.in_words(section)))
        self._write(*self.reminder())

    async def _do_help(self, rest: str) -> None:
        now = occasions(self.view)
        if "seat" in now:
            self._write(_("To play a card, type its number or its name, such as 2 or ace of coins, and press Enter."))
        self._write(
            _("You can type:"),
            *(f"  {_(command.usage)}: {_(command.summary)}" for command in COMMANDS if command.when in now),
            _("Enter alone repeats what the table is waiting for."),
        )

    async def _do_quit(self, rest: str) -> None:
        if self.view.in_play and not self.view.exercise:
            resume = _("The command briscola resume brings you back.")
            self._write(f"{costs.leaving_line(self.view)} {resume}", _("Leave the match? Type yes or no."))
            self._confirm(self._leave, or_ask=self._do_quit)
        else:
            await self._leave()

    async def _leave(self) -> None:
        self.leaving = True
