"""A tournament as a screen shows it: what the viewer does next, the tables, the ranking, the bracket and the podium."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from briscola.v1.tournament_pb2 import Contender, Decision, Pairing, TableScores, Tournament, TournamentPlan
from briscola_client.text.language import N_, _, listed, ngettext, printable, render
from briscola_client.view.cast import introduced
from briscola_node.table.tournament import entering
from briscola_node.table.tournament.course import UNDER_WAY
from briscola_node.table.tournament.pairings import NOBODY, UNDECIDED, entrants_in, is_bye, is_playable
from briscola_node.table.tournament.plan import KNOCKOUT, ROUND_ROBIN, SWISS
from briscola_node.table.tournament.standings import ENDED

# Each format's name, and what it means.
FORMATS = {
    ROUND_ROBIN: (N_("Round robin"), N_("Everybody meets everybody.")),
    SWISS: (N_("Swiss"), N_("Everybody plays each round, against somebody with the same points.")),
    KNOCKOUT: (N_("Knockout"), N_("The winners go on, and the losers are out.")),
}
PODIUM = 3
# What the viewer is doing at a side table. Empty at the standings.
Side = Literal["", "playing", "watching"]


class TableRow(NamedTuple):
    """A pairing that has a table."""

    table: int
    names: list[str]
    # Empty until the match has begun.
    scores: list[str]
    note: str
    yours: bool
    can_watch: bool


class RankingRow(NamedTuple):
    place: int
    name: str
    points: str
    games: int
    # In a Swiss, the first tie-break.
    opposition: str
    note: str
    yours: bool


class Slot(NamedTuple):
    """One side of a pairing in the bracket. Its name is empty until an earlier round has decided it."""

    name: str
    figure: str
    won: bool
    lost: bool
    yours: bool


class Stage(NamedTuple):
    """One round of the bracket."""

    title: str
    pairings: list[list[Slot]]


@dataclass(frozen=True, slots=True)
class TournamentView:
    """`you` is the viewer's id at the table."""

    tournament: Tournament
    you: str = ""
    organiser: bool = False
    couples: bool = False
    scores: TableScores = field(default_factory=TableScores)
    side: Side = ""

    @property
    def gathering(self) -> bool:
        return self.tournament.state == "gathering"

    @property
    def under_way(self) -> bool:
        return self.tournament.state in UNDER_WAY

    @property
    def ended(self) -> bool:
        return self.tournament.state in ENDED

    @property
    def players_waiting(self) -> list[Contender]:
        return [one for one in self.tournament.waiting if not one.resting]

    @property
    def own_entrant(self) -> int | None:
        entrants = enumerate(self.tournament.entrants)
        return next((number for number, one in entrants if any(m.person == self.you for m in one.members)), None)

    @property
    def is_needed(self) -> bool:
        """Whether the viewer has a place in a tournament that is being played."""
        return self.under_way and (self.organiser or self.own_entrant is not None)

    @property
    def own_pairing(self) -> Pairing | None:
        """The one that has a table, or else the next."""
        own = self.own_entrant
        left = [one for one in self.tournament.pairings if own in entrants_in(one) and not one.done]
        return max(left, key=lambda one: bool(one.table), default=None)

    def name(self, entrant: int) -> str:
        """Safe to print."""
        return " & ".join(introduced(member.name) for member in self.tournament.entrants[entrant].members)


def format_name(plan_format: str) -> str:
    return _(FORMATS[plan_format][0]) if plan_format in FORMATS else ""


def plan_line(plan: TournamentPlan) -> str:
    if plan.format == ROUND_ROBIN:
        length = ngettext("{n} match for each pair", "{n} matches for each pair", plan.games)
    elif plan.format == SWISS:
        length = ngettext("{n} round", "{n} rounds", plan.games) if plan.games else ""
    else:
        length = _("best of {games}", games=plan.games) if plan.games > 1 else ""
    return ", ".join(filter(None, (format_name(plan.format), length)))


def round_name(tournament: Tournament, round: int) -> str:
    if tournament.plan.format == KNOCKOUT and tournament.rounds - round < 3:
        return (_("Final"), _("Semi-finals"), _("Quarter-finals"))[tournament.rounds - round]
    return _("Round {number}", number=round)


def headline(view: TournamentView) -> str:
    """How far the tournament has come."""
    tournament = view.tournament
    if view.gathering:
        count, wanted = len(view.players_waiting), tournament.plan.entrants * (1 + view.couples)
        if wanted:
            return _("Players entered: {count} of {wanted}.", count=count, wanted=wanted)
        return ngettext("{n} player has entered.", "{n} players have entered.", count)
    if tournament.state == "over":
        return _("The tournament is over.")
    if tournament.state == "called_off":
        return _("The tournament was called off.")
    if tournament.state == "paused":
        return _("The tournament is paused.")
    if tournament.plan.format == ROUND_ROBIN:
        return _("Matches played: {played} of {planned}.", played=tournament.played, planned=tournament.planned)
    if tournament.plan.format == SWISS:
        return _("Round {number} of {count}", number=tournament.round, count=tournament.rounds)
    return round_name(tournament, tournament.round)


def own_line(view: TournamentView) -> str:
    """What the viewer is to do, or to wait for. Empty for a television."""
    tournament, own = view.tournament, view.own_entrant
    if view.gathering:
        return _own_line_before_start(view)
    if own is None:
        late = view.under_way and any(one.person == view.you for one in view.players_waiting)
        return _("The tournament has begun. The organiser can still let you in.") if late else ""
    if tournament.entrants[own].withdrawn:
        return _("You have been withdrawn.")
    if view.ended:
        place = next(line.place for line in tournament.ranking if line.entrant == own)
        if tournament.state == "called_off":
            return ""
        return _("You have won the tournament!") if place == 1 else _("You finished in place {place}.", place=place)
    if pairing := view.own_pairing:
        if not is_playable(pairing):
            return _("You are through. Your next opponent is still playing.")
        rival = view.name(sum(entrants_in(pairing)) - own)
        if pairing.table:
            return _("Table {table}: you meet {name}.", table=pairing.table, name=rival)
        return _("Next you meet {name}.", name=rival)
    if tournament.plan.format == KNOCKOUT:
        return _("You are out. You can stay and watch.")
    if any(is_bye(one) and one.winner == own for one in tournament.pairings):
        return _("You have a bye in this round, which counts as a win.")
    if tournament.plan.format == SWISS and tournament.round < tournament.rounds:
        return _("The next round is paired when every table has finished.")
    return _("You have played all your matches.")


def leaving_line(view: TournamentView) -> str:
    """What it would mean for the viewer to leave now."""
    if view.organiser and view.gathering:
        return _("The table closes for everybody.")
    if view.organiser and view.under_way:
        return _("The tournament is saved. It goes on while Briscola runs here, and otherwise waits for you.")
    return _("Your matches wait for you, until the organiser decides otherwise.") if view.is_needed else ""


def roster(view: TournamentView) -> list[str]:
    """Those who wait to play. Partners who have chosen each other are one entry."""
    players = view.players_waiting
    couples = entering.chosen_couples(players) if view.couples else []
    paired = {one.person for couple in couples for one in couple}
    entries = [*couples, *([one] for one in players if one.person not in paired)]
    return [" & ".join(introduced(one.name) for one in entry) for entry in entries]


def table_rows(view: TournamentView) -> list[TableRow]:
    tournament, own, rows = view.tournament, view.own_entrant, []
    scores = {score.table: score for score in view.scores.tables if len(score.points) == len(score.rounds_won) == 2}
    for pairing in sorted(filter(is_playable, tournament.pairings), key=lambda one: one.table):
        if not pairing.table:
            continue
        pair, figures, notes = entrants_in(pairing), [], []
        if pairing.playing and (score := scores.get(pairing.table)):
            rounds = [f"★{won} " if any(score.rounds_won) else "" for won in score.rounds_won]
            figures = [f"{won}{points}" for won, points in zip(rounds, score.points, strict=True)]
        if pairing.played:
            notes.append(_("Matches won: {one} to {other}.", one=pairing.sides[0].won, other=pairing.sides[1].won))
        if away := [introduced(m.name) for entrant in pair for m in tournament.entrants[entrant].members if m.away]:
            notes.append(_("Waiting for {names}.", names=listed(away)))
        elif not pairing.playing and tournament.state == "playing":
            notes.append(_("About to start."))
        can_watch = pairing.playing and own not in pair and view.side != "playing"
        rows.append(TableRow(pairing.table, [*map(view.name, pair)], figures, " ".join(notes), own in pair, can_watch))
    return rows


def table_line(row: TableRow) -> str:
    one, other = (
        (f"{name} ({score})" for name, score in zip(row.names, row.scores, strict=True)) if row.scores else row.names
    )
    return f"{_('Table {table}: {one} against {other}.', table=row.table, one=one, other=other)} {row.note}".strip()


def byes_line(view: TournamentView) -> str:
    tournament = view.tournament
    resting = [one.winner for one in tournament.pairings if is_bye(one) and one.round == tournament.round]
    # In a knockout, two who had byes do not wait for the rest of the round to play each other.
    busy = {entrant for one in tournament.pairings if one.table for entrant in entrants_in(one)}
    names = [view.name(entrant) for entrant in resting if entrant >= 0 and entrant not in busy]
    return _("Bye: {names}.", names=listed(names)) if names and view.under_way else ""


def ranking_rows(view: TournamentView) -> list[RankingRow]:
    tournament, own, rows = view.tournament, view.own_entrant, []
    for line in tournament.ranking:
        notes = [
            _("withdrawn") if tournament.entrants[line.entrant].withdrawn else "",
            ngettext("{n} bye", "{n} byes", line.byes) if line.byes else "",
            ngettext("{n} forfeit", "{n} forfeits", line.forfeits) if line.forfeits else "",
            ngettext("{n} fault", "{n} faults", line.faults) if line.faults else "",
        ]
        opposition = points_text(line.opposition) if tournament.plan.format == SWISS else ""
        name, note = view.name(line.entrant), ", ".join(filter(None, notes))
        rows.append(
            RankingRow(line.place, name, points_text(line.points), line.games, opposition, note, line.entrant == own)
        )
    return rows


def points_text(points: float) -> str:
    """With a fraction, since languages differ on the decimal mark."""
    return f"{int(points) or ''}½" if points % 1 else str(int(points))


def podium(view: TournamentView) -> list[RankingRow]:
    """Empty until the tournament has been played to its end. In a knockout, both beaten semi-finalists are third."""
    return [row for row in ranking_rows(view) if row.place <= PODIUM] if view.tournament.state == "over" else []


def bracket(view: TournamentView) -> list[Stage]:
    """Empty unless it is a knockout."""
    tournament, own = view.tournament, view.own_entrant
    stages = []
    for round in range(1, tournament.rounds + 1) if tournament.plan.format == KNOCKOUT else ():
        pairings = [one for one in tournament.pairings if one.round == round]
        stages.append(Stage(round_name(tournament, round), [_slots(view, one, own) for one in pairings]))
    return stages


def tie_break_line(plan: TournamentPlan) -> str:
    if plan.format == KNOCKOUT:
        return _("Those who went out in the same round share their place.")
    if plan.format == SWISS:
        return _(
            "Ties go by the opponents' points, then the matches among those who are level, then the points of the"
            " opponents beaten, and last by the draw."
        )
    return _(
        "Ties go by the matches among those who are level, then the points of the opponents beaten, and last by the"
        " draw."
    )


def decision_line(decision: Decision) -> str:
    name, other = [*map(printable, decision.names), "", ""][:2]
    return {
        "admitted": _("The organiser let {name} in late.", name=name),
        "withdrawn": _("The organiser withdrew {name}.", name=name),
        "replaced": _("The organiser gave the place of {name} to {other}.", name=name, other=other),
        "walkover": _("The organiser gave {name} a walkover against {other}.", name=name, other=other),
        "paused": _("The organiser paused the tournament."),
        "resumed": _("The organiser ended the pause."),
        "called_off": _("The organiser called the tournament off."),
        "absent": _("{name} is a program, and forfeited for being away too long.", name=name),
    }[decision.kind]


def news(before: TournamentView | None, view: TournamentView) -> list[str]:
    """What has changed between two views, a sentence to a line."""
    if before is None:
        return [line for line in (f"{plan_line(view.tournament.plan)}.", headline(view), own_line(view)) if line]
    old, new = before.tournament, view.tournament
    known = {one.person for one in (*old.waiting, *(member for entrant in old.entrants for member in entrant.members))}
    lines = [_("{name} has joined.", name=introduced(one.name)) for one in new.waiting if one.person not in known]
    lines += map(decision_line, _new_decisions(old, new))
    if not view.gathering and headline(view) != headline(before) and new.state in ("playing", "over"):
        lines.append(headline(view))
    if old.state != new.state:
        lines += (f"{row.place}. {row.name}" for row in podium(view))
    if own_line(view) != own_line(before):
        lines.append(own_line(view))
    return [line for line in lines if line]


def _new_decisions(old: Tournament, new: Tournament) -> list[Decision]:
    """An event has only the latest, so the old ones may have moved up."""
    was, now = list(old.decisions), list(new.decisions)
    kept = next(count for count in range(len(was), -1, -1) if was[len(was) - count :] == now[:count])
    return now[kept:]


def _own_line_before_start(view: TournamentView) -> str:
    tournament = view.tournament
    own = next((one for one in view.players_waiting if one.person == view.you), None)
    couple = next((pair for pair in entering.chosen_couples(view.players_waiting) if own in pair), None)
    lines = []
    if couple:
        lines.append(_("Your partner is {name}.", name=introduced(couple[couple[0] == own].name)))
    elif own:
        lines.append(_("Choose a partner, or one will be drawn.") if view.couples else _("You are in."))
    if view.organiser:
        lines.append(
            render(tournament.cannot_start) if tournament.HasField("cannot_start") else _("Start when you like.")
        )
    elif own:
        lines.append(_("Waiting for the start."))
    return " ".join(lines)


def _slots(view: TournamentView, pairing: Pairing, own: int | None) -> list[Slot]:
    slots = []
    for side in pairing.sides:
        if side.entrant in (NOBODY, UNDECIDED):
            slots.append(Slot(_("bye") if side.entrant == NOBODY else "", "", False, side.entrant == NOBODY, False))
            continue
        won = pairing.done and pairing.winner == side.entrant
        figure = str(side.won) if pairing.played and view.tournament.plan.games > 1 else ""
        figure = _("walkover") if won and pairing.walkover else figure
        slots.append(Slot(view.name(side.entrant), figure, won, pairing.done and not won, side.entrant == own))
    return slots
