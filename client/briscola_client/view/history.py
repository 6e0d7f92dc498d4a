"""A finished or unfinished match in a few words, for a list of them."""

from __future__ import annotations

import unicodedata
from datetime import datetime

from briscola.v1.game_pb2 import Occupant
from briscola.v1.player_pb2 import Unfinished
from briscola.v1.profile_pb2 import PastMatch
from briscola_client.text.language import N_, _, listed
from briscola_client.text.phrases import terms
from briscola_client.view.chiamata import signed
from briscola_client.view.costs import resigning_line
from briscola_client.view.fold import sides_from
from briscola_client.view.replay import ending_of, view_of_match
from briscola_client.view.results import place_of
from briscola_client.view.table import Side, TableView

_RESULTS = {"won": N_("Won"), "lost": N_("Lost"), "drawn": N_("Drawn"), "void": N_("No result")}
_ENDINGS = {
    "resigned": N_("resignation"),
    "absent": N_("absence"),
    "cheating": N_("cheating"),
}


def outcome(match: PastMatch) -> str:
    """The result for the record's keeper; or, if it had no seat, who won."""
    view = view_of_match(match)
    place = place_of(view, ending_of(match))
    if match.result == "lost" and place and len(view.sides) > 2:
        words = _("Place {place} of {sides}", place=place, sides=len(view.sides))
    elif match.result:
        words = _(_RESULTS[match.result])
    elif match.winners:
        words = _("Won by {names}", names=view.named(match.winners))
    else:
        words = _("No result") if match.reason == "abandoned" else _("No winner")
    if match.reason == "abandoned" and match.result == "lost":
        return f"{words} ({_('gave up')})"
    return f"{words} ({_(_ENDINGS[match.reason])})" if match.reason in _ENDINGS else words


def facts(match: PastMatch) -> list[str]:
    """The result, the score and the chips, as far as the match has them."""
    chips = _("Chips: {chips}", chips=f"{match.settlement.chips:+}") if match.HasField("settlement") else ""
    return list(filter(None, (outcome(match), short_score(view_of_match(match)), chips)))


def fits(match: PastMatch, search: str) -> bool:
    """Whether each word of a search is in the match's players, result, terms or date, in any case or accents."""
    text = _folded(f"{players(view_of_match(match))} {outcome(match)} {terms(match.settings)} {when(match.ended_at)}")
    return all(word in text for word in _folded(search).split())


def unfinished_view(match: Unfinished) -> TableView:
    return TableView(
        settings=match.settings,
        sides=sides_from(match.sides),
        occupants=tuple(Occupant(seat=seat, name=name) for seat, name in enumerate(match.names)),
        seat=match.seat if match.HasField("seat") else None,
        rounds_won=tuple(match.rounds_won),
        totals=tuple(match.totals),
        points=tuple(match.points),
    )


def unfinished_facts(match: Unfinished) -> list[str]:
    """Whether it is paused, the score and the stake, as far as the match has them."""
    stake = _("stake {stake}", stake=match.settings.stakes.stake) if match.settings.room else ""
    return list(filter(None, (_("paused") if match.paused else "", short_score(unfinished_view(match)), stake)))


def giving_up_unfinished_line(match: Unfinished) -> str:
    """The node learns whether the table is deserted only once it is back there. So this tells of both outcomes."""
    stake = match.settings.stakes.stake if match.settings.room else 0
    return f"{resigning_line(stake)} {_('If the table is deserted, the match ends with no result instead.')}"


def unfinished_line(match: Unfinished) -> str:
    return " · ".join(filter(None, (players(unfinished_view(match)), *unfinished_facts(match), when(match.played_at))))


def players(view: TableView) -> str:
    """Who played, the viewer first: "Ana and Cy against Bo and Di"."""
    own, *others = map(view.named, _own_first(view) or [()])
    return _("{names} against {others}", names=own, others=listed(others))


def short_score(view: TableView) -> str:
    """In the order of `players`: the rounds won in a longer match, else the points; in Chiamata, the totals.

    Empty if they are not known.
    """
    if view.chiamata:
        return " ".join(signed(view.total_of(side[0])) for side in _own_first(view)) if view.totals else ""
    if view.settings.rounds > 1 and view.rounds_won:
        return _("rounds {score}", score="–".join(str(view.rounds_won_by(side)) for side in _own_first(view)))
    return "–".join(str(view.points_of(side)) for side in _own_first(view)) if view.points else ""


def when(time: str) -> str:
    """An RFC 3339 time, on this machine's clock."""
    return f"{datetime.fromisoformat(time).astimezone():%Y-%m-%d %H:%M}" if time else ""


def _folded(text: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFD", text.casefold()) if not unicodedata.combining(each))


def _own_first(view: TableView) -> list[Side]:
    return sorted(view.sides, key=lambda side: view.seat not in side)
