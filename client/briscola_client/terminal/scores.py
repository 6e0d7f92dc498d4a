"""The notices that end a round and a match, with every round's score."""

from __future__ import annotations

from rich.cells import cell_len, set_cell_size

from briscola.v1.game_pb2 import Contract
from briscola_client.terminal import cards
from briscola_client.terminal.canvas import Span, shorten
from briscola_client.terminal.notice import Notice
from briscola_client.terminal.painted import Key
from briscola_client.terminal.palette import BRIGHT, FAINT, PLAIN, STRONG
from briscola_client.text.language import _
from briscola_client.view import chiamata, coaching, evening_words, prospects
from briscola_client.view.results import Result, round_rows
from briscola_client.view.table import Side, TableView

# This many columns fit beside the longest names. The page of moves has the earlier rounds.
MOST_ROUNDS = 9
_NAMES_WIDTH = 30
# The score of a crowded evening is left to the list of seats.
_LONGEST_SCORE = 120
_MOST_STANDINGS = 8
_CALLER, _PARTNER = "◆", "◇"


def round_end(view: TableView, outcome: Result) -> Notice:
    last = view.round >= view.settings.rounds if view.chiamata else view.settings.rounds in view.rounds_won
    keys = [] if last else [Key("enter", _("Next round"))]
    return Notice(_("Round {round}", round=view.round), _said(outcome), keys, _sheet(view))


def ending(view: TableView, outcome: Result) -> Notice:
    if view.match_ended is None:
        return Notice(outcome.headline, [(line, STRONG) for line in outcome.details], [Key("q", _("Leave"))])
    again = coaching.again_label(view) if view.exercise else _("Rematch")
    lines, keys = _said(outcome), [Key("r", again)] * (view.can_rematch and bool(again))
    if view.evening.lasts and not view.closed:
        score = evening_words.score_line(view.evening)
        lines += [(line, BRIGHT) for line in [prospects.own_next_line(view.evening)] if line]
        lines += [(score, FAINT)] if 0 < cell_len(score) <= _LONGEST_SCORE else []
        keys = [Key("r", _("Play again"))] * (view.seat is not None) + [Key("enter", _("Seats"))]
        keys = [Key("enter", _("Standings"))] if view.evening.is_league else keys
    else:
        lines += [(_("{name} wants a rematch.", name=name), BRIGHT) for name in view.rematchers[-1:]]
    title = coaching.exercise_title(view) or _("The match is over")
    keys += [Key("a", _("Coach"))] * coaching.can_review(view) + [Key("q", _("Leave"))]
    return Notice(f"★ ★ ★  {title}  ★ ★ ★" if view.won else title, lines, keys, _sheet(view), festive=view.won)


def standings(finale: prospects.Finale) -> Notice:
    shown = [row for at, row in enumerate(finale.score) if at < _MOST_STANDINGS or row.yours]
    width = max(cell_len(row.name) for row in shown)
    rows = [(f"   {' ' * width} {_('Won'):>8} {_('Played'):>8}", FAINT)] + [
        (
            f"{row.place:>2} {set_cell_size(row.name, width)} {row.won:>8} {row.played:>8}",
            BRIGHT if row.place == 1 else PLAIN,
        )
        for row in shown
    ]
    return Notice(_("The evening is over"), [(finale.headline, STRONG)], [Key("q", _("Leave"))], rows, festive=True)


def _said(outcome: Result) -> list[Span]:
    return [(outcome.headline, STRONG), *((line, PLAIN) for line in outcome.details)]


def _sheet(view: TableView) -> list[Span]:
    """A row for each side, best first, and a column for each round. The winners are marked."""
    rounds = round_rows(view)[-MOST_ROUNDS:]
    if not rounds:
        return []
    winners = (view.match_ended or view.rounds[-1]).winners
    names = {side: _names(view, side) for side in view.sides}
    labels = [_("Called card"), _("Took"), _("Needed")] if view.chiamata else []
    width = max(map(cell_len, [*labels, *(name for each in names.values() for name in each)]))
    totalled = view.settings.rounds > 1

    def row(mark: str, name: str, cells: list[str], total: str) -> str:
        numbers = "".join(f"{cell:>4}" for cell in cells or [""] * len(rounds))
        return f"{mark} {set_cell_size(name, width)} {numbers}" + (f"{total:>8}" if totalled else "")

    rows: list[Span] = []
    if totalled or len(rounds) > 1:
        numbers = [str(each.number) for each in rounds]
        rows.append((row(" ", "", numbers, _("Total") if view.chiamata else _("Rounds")), FAINT))
    for side in sorted(view.sides, key=lambda side: (-view.total_of(side[0]), side[0] not in winners, _by(view, side))):
        mark, style = ("▶", BRIGHT) if side[0] in winners else ("·", PLAIN)
        first, *others = names[side]
        cells = [_part(each.contract, side[0]) + each.shown[view.sides.index(side)] for each in rounds]
        rows.append((row(mark, first, cells, _total(view, side)), style))
        rows += [(row(" ", name, [], ""), style) for name in others]
    if contracts := [each.contract for each in rounds if each.contract]:
        facts = [(cards.tag(each.card)[0].strip(), str(each.taken), str(each.promised)) for each in contracts]
        rows += [(row(" ", label, [fact[at] for fact in facts], ""), FAINT) for at, label in enumerate(labels)]
        rows.append((f"{_CALLER} {_('caller')}   {_PARTNER} {_('partner')}", FAINT))
    checked = view.round_ended and not view.solo
    return [*rows, ("✓ " + _("The deal was verified."), FAINT)] if checked else rows


def _part(contract: Contract | None, seat: int) -> str:
    return {contract.partner: _PARTNER, contract.caller: _CALLER}.get(seat, "") if contract else ""


def _by(view: TableView, side: Side) -> tuple[int, int]:
    return -view.rounds_won_by(side), -view.points_of(side)


def _total(view: TableView, side: Side) -> str:
    if view.chiamata:
        return chiamata.signed(view.total_of(side[0]))
    return f"★ {view.rounds_won_by(side)}/{view.settings.rounds}"


def _names(view: TableView, side: Side) -> list[str]:
    """On one line if they fit, and otherwise a line each."""
    if cell_len(together := view.named(side)) <= _NAMES_WIDTH:
        return [together]
    return [shorten(view.name(seat), _NAMES_WIDTH) for seat in side]
