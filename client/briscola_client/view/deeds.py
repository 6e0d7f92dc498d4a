"""What a person can do at a tournament, as menus within menus. All three screens draw these."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from briscola.v1.evening_pb2 import Change, Place
from briscola.v1.tournament_pb2 import Contender, Latecomers, Replacement, Ruling, Walkover
from briscola_client.text.language import _
from briscola_client.view.cast import introduced
from briscola_client.view.tournament import TournamentView, table_rows
from briscola_node.table.tournament.pairings import entrants_in, is_playable


class Deed(NamedTuple):
    """Either a `change` to ask for, or a menu of further `deeds`."""

    label: str
    change: Change | None = None
    deeds: Sequence[Deed] = ()
    # A menu's explanation, or what to ask before a change that cannot be taken back.
    question: str = ""


def deeds(view: TournamentView) -> list[Deed]:
    """Without Start, which every screen has a button or a word for."""
    if view.ended:
        return []
    return [*(_before_start(view) if view.gathering else ()), *(_organisers(view) if view.organiser else ())]


def watching(view: TournamentView) -> list[Deed]:
    """For a screen on which the tables themselves cannot be tapped."""
    back = [Deed(_("Back to the standings"), Change(watch=0))] if view.side == "watching" else []
    return [*back, *_menu(_("Watch a table"), _tables(view))]


def _menu(label: str, items: Iterable[Deed], question: str = "") -> list[Deed]:
    """Nothing, if there is nothing in it."""
    return [Deed(label, deeds=found, question=question)] if (found := list(items)) else []


def _before_start(view: TournamentView) -> Iterator[Deed]:
    own = next((one for one in view.tournament.waiting if one.person == view.you), None)
    if own is None:
        return
    if view.couples and not own.resting:
        others = [one for one in view.players_waiting if one.person != view.you]
        items = [Deed(introduced(one.name), Change(partner=one.person)) for one in others]
        yield from _menu(
            _("Choose a partner"), items + ([Deed(_("Anybody"), Change(partner=""))] if own.partner else [])
        )
    yield Deed(_("Play too") if own.resting else _("Only watch"), Change(place=Place(wait=own.resting)))


def _tables(view: TournamentView) -> Iterator[Deed]:
    for row in table_rows(view):
        if row.can_watch:
            label = _("Table {table}: {one} against {other}.", table=row.table, one=row.names[0], other=row.names[1])
            yield Deed(label, Change(watch=row.table))


def _organisers(view: TournamentView) -> Iterator[Deed]:
    tournament = view.tournament
    if view.gathering:
        others = (one for one in tournament.waiting if one.person != view.you)
        yield from _menu(_("Remove somebody"), (Deed(_name(one), Change(remove=one.person)) for one in others))
    else:
        paused = tournament.state == "paused"
        yield Deed(_("End the pause") if paused else _("Pause the tournament"), _ruled(Ruling(pause=not paused)))
        yield from _menu(_("Let a latecomer in"), _latecomers(view))
        yield from _menu(_("Replace a phone"), _replacements(view), _("Whose phone is to be replaced?"))
        yield from _menu(_("Award a walkover"), _walkovers(view), _("Who wins without playing?"))
        yield from _menu(_("Withdraw somebody"), _withdrawals(view))
    question = _("End the tournament for everybody, with the results so far?")
    yield Deed(_("Call the tournament off"), _ruled(Ruling(call_off=True)), question=question)


def _ruled(ruling: Ruling) -> Change:
    return Change(ruling=ruling)


def _name(one: Contender) -> str:
    return f"{introduced(one.name)} ({_('away')})" if one.away else introduced(one.name)


def _latecomers(view: TournamentView) -> Iterator[Deed]:
    def admitting(*people: Contender) -> Change:
        return _ruled(Ruling(admit=Latecomers(people=[one.person for one in people])))

    waiting = view.tournament.waiting
    for one in waiting:
        if view.couples:
            partners = (Deed(_name(other), admitting(one, other)) for other in waiting if other.person != one.person)
            yield from _menu(_name(one), partners, _("With whom does {name} play?", name=introduced(one.name)))
        else:
            yield Deed(_name(one), admitting(one))


def _replacements(view: TournamentView) -> Iterator[Deed]:
    """Those who are away come first, since theirs is probably the dead phone."""
    members = [member for entrant in view.tournament.entrants if not entrant.withdrawn for member in entrant.members]
    # The organiser's own screen is the least likely to be meant.
    comers = sorted(view.tournament.waiting, key=lambda one: one.person == view.you)
    hint = _("For another phone to take it, scan the QR code with that phone first.")
    for member in sorted(members, key=lambda one: not one.away):
        items = [
            Deed(
                _("Give it to {name}", name=_name(comer)),
                _ruled(Ruling(replace=Replacement(person=member.person, by=comer.person))),
            )
            for comer in comers
        ]
        yield Deed(_name(member), deeds=items, question=hint)


def _walkovers(view: TournamentView) -> Iterator[Deed]:
    for pairing in sorted(filter(is_playable, view.tournament.pairings), key=lambda one: (not one.table, one.table)):
        for winner, loser in (entrants_in(pairing), entrants_in(pairing)[::-1]):
            name, other = view.name(winner), view.name(loser)
            yield Deed(
                _("{name}, against {other}", name=name, other=other),
                _ruled(Ruling(walkover=Walkover(pairing=pairing.number, winner=winner))),
                question=_("Give {name} the win against {other}? It cannot be taken back.", name=name, other=other),
            )


def _withdrawals(view: TournamentView) -> Iterator[Deed]:
    for number in sorted(range(len(view.tournament.entrants)), key=lambda number: view.name(number).casefold()):
        if not (entrant := view.tournament.entrants[number]).withdrawn:
            question = _("Withdraw {name}? It cannot be taken back.", name=view.name(number))
            yield Deed(view.name(number), _ruled(Ruling(withdraw=entrant.members[0].person)), question=question)
