"""What a careful player keeps in their head: what each card is worth, and which of the cards that matter are gone."""

from __future__ import annotations

from typing import NamedTuple

from briscola_client.text.howto import RANKS, SUITS
from briscola_client.text.language import _, card_name, listed
from briscola_client.view.table import TableView
from briscola_node.rules import Rules


class Counted(NamedTuple):
    """A group of cards that is worth counting, strongest first."""

    title: str
    cards: tuple[str, ...]
    # Those of them that have been played in this round.
    gone: tuple[str, ...]


def counted(view: TableView) -> list[Counted]:
    """Trumps, Aces and Threes. It holds only what everybody at the table has seen. Empty until there are trumps."""
    if not view.trump:
        return []
    played = {play.card for trick in (*view.tricks, view.trick) for play in trick.plays}
    settings = view.settings
    deck = Rules(settings.seats, settings.couples, settings.rounds, settings.rules).deck
    groups = (
        (_("Trumps gone"), [rank.code + view.trump[1] for rank in RANKS if rank.code + view.trump[1] in deck]),
        (_("Aces gone"), ["A" + suit for suit in SUITS]),
        (_("Threes gone"), ["3" + suit for suit in SUITS]),
    )
    return [Counted(title, tuple(cards), tuple(card for card in cards if card in played)) for title, cards in groups]


def gone_lines(view: TableView) -> list[str]:
    """The same, as a line for each group."""
    return [f"{group.title}: {listed(map(card_name, group.gone)) or _('none')}." for group in counted(view)]
