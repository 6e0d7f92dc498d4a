"""A tournament as lines of text, and its menus as numbered lists."""

from __future__ import annotations

from collections.abc import Sequence

from briscola_client.plain.vocabulary import number_in, typed_word
from briscola_client.text.language import _, listed
from briscola_client.view import tournament as words
from briscola_client.view.deeds import Deed, deeds, watching
from briscola_client.view.tournament import TournamentView
from briscola_node.refusal import Code, Refusal


def position(view: TournamentView) -> list[str]:
    """The tables in play, and who waits."""
    waiting = words.roster(view)
    lines = [words.headline(view), *map(words.table_line, words.table_rows(view)), words.byes_line(view)]
    return [line for line in (*lines, _("Waiting to play: {names}.", names=listed(waiting)) * bool(waiting)) if line]


def ranking(view: TournamentView) -> list[str]:
    lines = []
    for row in words.ranking_rows(view):
        figures = _("points {points}, played {games}", points=row.points, games=row.games)
        lines.append(f"  {row.place}. {row.name}: {', '.join(filter(None, (figures, row.note)))}")
    return lines


def awaited(view: TournamentView) -> list[str]:
    return [line for line in (words.headline(view), words.own_line(view)) if line]


def how_to_act(view: TournamentView) -> str:
    word = typed_word("tournament")
    if view.organiser and view.gathering:
        return _("Type start to begin, or {word} to see what else you can do.", word=word)
    return _("Type {word} to see what you can do.", word=word)


class Menus:
    """A number always means an entry of the list that was last shown, however the tournament has changed since."""

    def __init__(self) -> None:
        self._shown: Sequence[Deed] = ()

    def choose(self, view: TournamentView, words: str) -> Deed:
        """With no number, the first menu. Raises Refusal."""
        if not words or not self._shown:
            deed = Deed("", deeds=[*watching(view), *deeds(view)])
        elif (number := number_in(words)) and 0 < number <= len(self._shown):
            deed = self._shown[number - 1]
        else:
            raise Refusal("Give a number from 1 to {most}.", Code.BAD_REQUEST, most=len(self._shown))
        self._shown = deed.deeds
        return deed


def menu_lines(menu: Deed) -> list[str]:
    if not menu.deeds:
        return [menu.question or _("There is nothing for you to choose now.")]
    lines = [menu.question, _("Type {word} and a number:", word=typed_word("tournament"))]
    return [*filter(None, lines), *(f"  {number}. {deed.label}" for number, deed in enumerate(menu.deeds, 1))]
