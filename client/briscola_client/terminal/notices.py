"""What the table says: the line beneath the felt, and which notice lies on it."""

from __future__ import annotations

from time import monotonic

from briscola.v1.events_pb2 import Turn
from briscola_client.terminal import cards, scores
from briscola_client.terminal.notice import Notice
from briscola_client.terminal.painted import Key
from briscola_client.terminal.palette import BRIGHT, FAINT, LIT, PLAIN, STRONG
from briscola_client.terminal.plates import clock
from briscola_client.terminal.sitting import Sitting
from briscola_client.text.language import _, get_language, the_card
from briscola_client.view import chiamata, evening_words, interruptions, lost_seats, prospects
from briscola_client.view.narration import last_tricks_line
from briscola_client.view.results import result
from briscola_client.view.table import TableView


def prompt(sitting: Sitting) -> str:
    """What is going on, in one line."""
    view = sitting.view
    if asked_now := lost_seats.question(view):
        return asked_now.headline
    if view.held_up_by:
        return interruptions.held_up_line(view)
    if view.evening.lasts and not view.closed and (view.over or not view.started):
        return evening_words.headline(view.evening) if sitting.at_the_seats else _last_remark(sitting)
    if view.over:
        return _last_remark(sitting)
    if not view.started:
        return _("The match starts when every seat is taken.") if view.occupants else _("Reaching the table…")
    if sitting.headline:
        return sitting.headline
    if view.pause_awaits:  # Their names may not fit this line, and the notice has them.
        return _("The match is paused until everybody is back.")
    if standstill := interruptions.standstill_line(view):
        return standstill
    if asked := interruptions.pause_asked_line(view):
        return f"{asked} {_('Agree with p, refuse with n.')}" if sitting.asked_to_pause else asked
    if sitting.stand_in_plays and not view.away:
        return _("A bot plays for you. Press b to take your seat back.")
    cue = last_tricks_line(view)
    if sitting.turn and sitting.turn.decision == "card":
        return f"{cue} {_('Your turn.')}" if cue else _("Your turn: press a card's number, or click it.")
    return f"{cue} {_awaited(sitting)}".strip()


def _last_remark(sitting: Sitting) -> str:
    """A score hides the chat, so its latest line goes here."""
    name, text = next((each[:2] for each in reversed(sitting.log.remarks) if each.signaller is None), ("", ""))
    return f"{name}: {text}" if name else text if sitting.view.over else ""


def _awaited(sitting: Sitting) -> str:
    view = sitting.view
    waiting = view.waiting
    others = [seat for seat in waiting.seats if seat != view.seat or not sitting.decides]
    if waiting.what == "answer" and others and not sitting.legal:
        return _("A draw is offered. Waiting for {names}…", names=view.named(others))
    if missing := [seat for seat in others if waiting.what in ("card", "bid", "call") or seat in view.away]:
        names = view.named(missing)
        if waiting.what == "reveal":
            return _("Play has ended. The deal cannot be checked without {names}…", names=names)
        return _("Waiting for {names}…", names=names)
    if view.round_ended:
        return _last_remark(sitting)
    if waiting.what == "deal" and view.tricks_left:
        return ""
    return {"deal": _("Shuffling…"), "reveal": "" if view.solo else _("Checking the deal…")}.get(waiting.what, "")


def notice(sitting: Sitting) -> Notice | None:
    view, outcome = sitting.view, result(sitting.view)
    if view.closed and (finale := prospects.finale(view.evening)):
        return scores.standings(finale)
    if outcome and view.over and not view.evening.table.HasField("takeover"):
        return scores.ending(view, outcome)
    if stopped := _standstill(view):
        return stopped
    if outcome:
        return scores.round_end(view, outcome)
    return _question(sitting, sitting.turn) if sitting.turn else None


def _standstill(view: TableView) -> Notice | None:
    if view.deserted:
        title, *known = interruptions.deserted_lines(view)
        return Notice(title.rstrip("."), [(" ".join(known), PLAIN)], [Key("q", _("Leave, or give up"))])
    if asked := lost_seats.question(view):
        keys = [Key("enter", _("Choose what to do"))] * bool(asked.options) + [Key("q", _("Leave"))] * asked.may_leave
        return Notice(asked.title, [(asked.headline, STRONG), (" ".join(asked.notes), PLAIN)], keys)
    if view.paused_by is not None:
        lines = [(interruptions.paused_line(view, view.paused_by), STRONG), (interruptions.pause_note(), PLAIN)]
        keys = [Key("p", _("Play on"))] * (view.may_pause and view.may_go_on) + [Key("q", _("Leave"))]
        return Notice(_("Paused"), lines, keys)
    return None


def _question(sitting: Sitting, turn: Turn) -> Notice | None:
    view = sitting.view
    yes = "y" if get_language() == "en" else "s"
    if turn.decision == "switch":
        question = _("Give {gave} and take {took}?", gave=the_card(turn.switch_card), took=the_card(view.trump))
        both = f"{cards.tag(turn.switch_card)[0].strip()}  ⇄  {cards.tag(view.trump)[0].strip()}"
        keys = [Key(yes, _("Switch")), Key("n", _("Keep my card"))]
        return Notice(_("The trump switch"), [(both, BRIGHT), (question, STRONG)], keys)
    if turn.decision == "answer" and view.draw_offerer is not None:
        offer = _("{name} offers a draw.", name=view.name(view.draw_offerer))
        lines = [(offer, STRONG), (_("If everybody accepts, the match ends with no winner."), PLAIN)]
        return Notice(_("A draw?"), lines, [Key(yes, _("Accept")), Key("n", _("Play on"))])
    return _auction(sitting, turn, yes) if sitting.offer else None


def _auction(sitting: Sitting, turn: Turn, yes: str) -> Notice:
    """This notice covers the place where the viewer's clock is shown, so its title shows the clock instead."""
    view, offer, calling = sitting.view, sitting.offer, turn.decision == "call"
    assert offer
    title = _("Call a card: its suit is trumps") if calling else _("Your bid")
    if (deadline_s := view.waiting.deadline_s) is not None:
        title += f" · {clock(deadline_s - monotonic())}"
    if calling:
        note = chiamata.call_note(view, offer.move) or _("Whoever holds it is your secret partner.")
    elif "pass" in turn.legal:
        note = _("The weakest card bid wins the auction.") if offer.move.count(":") == 1 else _("↑↓ change it by five.")
    else:
        note = _("The others have passed, so you must bid.")
    keys = [Key("left", ""), Key("onward", _("Change")), Key(yes, _("Call") if calling else _("Bid"))]
    keys += [Key("n", _("Pass"))] * ("pass" in turn.legal)
    promise = [] if calling else [(line, PLAIN) for line in chiamata.promise_lines(view, offer.move)]
    return Notice(title, [(f"◀  {offer.label}  ▶", LIT), *promise, (note, FAINT)], keys, wide=not calling)
