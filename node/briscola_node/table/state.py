"""Questions that the keeper and every other node ask of a table's state. Nothing here changes it."""

from __future__ import annotations

import functools

from briscola.v1.evening_pb2 import TableOptions
from briscola.v1.keeping_pb2 import TableNode, TablePerson, TableState
from briscola_node import limits
from briscola_node.game.settings import rules_of
from briscola_node.match.charter import KINDS
from briscola_node.names import tidy
from briscola_node.refusal import Code, Refusal
from briscola_node.signing import KEY_SIZE

STARTS = ("host", "full", "league")
ROTATIONS = ("keep", "winners_stay", "rotate_partners", "take_turns")
MOST_PEOPLE = 2 * (limits.BENCH + limits.WATCHERS)  # With room for the seats and for those who have left.
ID_CHARACTERS = 24
MOST_ENTRANTS = 64  # In a tournament.
LEAGUE_BENCH = 2 * MOST_ENTRANTS + 16  # Every couple, the organiser, and a few spare phones.


def checked_options(wanted: TableOptions) -> TableOptions:
    start, rotation = ("_".join(word.lower().replace("-", " ").split()) for word in (wanted.start, wanted.rotation))
    if start not in ("", *STARTS):
        raise Refusal("A table's start is one of: {words}.", Code.BAD_SETTINGS, words=", ".join(STARTS))
    if rotation not in ("", *ROTATIONS):
        raise Refusal("A table's rotation is one of: {words}.", Code.BAD_SETTINGS, words=", ".join(ROTATIONS))
    return TableOptions(start=start or STARTS[0], rotation=rotation or ROTATIONS[0])


def id_prefix(node: bytes) -> str:
    """Every id begins with its node's, so that no node can take the id that another is about to use."""
    return node[:4].hex()


def person_with(state: TableState, person: str) -> TablePerson | None:
    return next((one for one in state.people if one.id == person), None)


def node_with(state: TableState, key: bytes) -> TableNode | None:
    return next((node for node in state.nodes if node.key == key), None)


def keepers_name(state: TableState) -> str:
    keeper = node_with(state, state.keeper)
    return keeper.name if keeper else ""


def by_seat(state: TableState) -> dict[int, TablePerson]:
    return {person.seat: person for person in state.people if person.HasField("seat")}


def bench(state: TableState) -> list[TablePerson]:
    """In the order of their wait."""
    people = (one for one in state.people if not (one.HasField("seat") or one.left or one.kind == "watcher"))
    return sorted(people, key=lambda person: person.since)


def most_on_bench(state: TableState) -> int:
    return LEAGUE_BENCH if state.options.start == "league" else limits.BENCH


def is_tournament(state: TableState) -> bool:
    return state.options.HasField("tournament")


def is_away(state: TableState, person: TablePerson) -> bool:
    return person.away or any(node.away and node.key == person.node for node in state.nodes)


def partners_of(state: TableState, person: str) -> frozenset[str]:
    seated = by_seat(state)
    seat = next((seat for seat, one in seated.items() if one.id == person), None)
    partners = () if seat is None else rules_of(state.settings).partners(seat)
    return frozenset(seated[other].id for other in partners if other in seated)


def host_of(state: TableState) -> TablePerson | None:
    """The person who may arrange the table: the keeper's owner or, once the owner has left, its first guest."""
    there = [one for one in state.people if one.node == state.keeper and not one.left and one.kind != "watcher"]
    return max((one for one in there if one.owner or one.kind != "bot"), key=lambda one: one.owner, default=None)


def runs_table(state: TableState, person_id: str) -> bool:
    """Whether this is the host, or somebody whom the host lets start matches and move people."""
    person = person_with(state, person_id)
    return person is not None and not person.left and (person.deputy or person == host_of(state))


def is_evening(state: TableState) -> bool:
    """Whether people gather here and a host presses Start, unlike at a series, a league or a script's table."""
    return state.options.start == "host"


def is_barred(state: TableState, person: TablePerson) -> bool:
    return person.barred and has_stake(state)


def in_line(state: TableState) -> list[TablePerson]:
    """Those on the bench who get the next seats, in order.

    A phone that waits is nearly always asleep. So at an evening, somebody who is away keeps their turn, once.
    """
    lost = {node.key for node in state.nodes if node.away}
    return [
        one
        for one in bench(state)
        if not (
            one.resting or one.stand_in or one.node in lost or is_barred(state, one) or is_for_one_match(state, one)
        )
        and (not one.away or (is_evening(state) and not one.called))
    ]


def heirs(state: TableState) -> list[bytes]:
    """The nodes that may keep the table, in their order: the creator, those whose owner is here, then the rest.

    At a script's table, those who have played are heirs, so that chat and rematches outlive the creator. Elsewhere a
    script has nobody to press Start, so it keeps the table only to see a stand-in seated. Where anybody can come, a
    node is no heir until it has been dealt into a match.
    """
    must_have_played = state.open_to_strangers or state.scripted
    strangers = {node.key for node in state.nodes if must_have_played and not node.played} - {state.creator}
    ranks: dict[bytes, int] = {}
    screens, stand_in = state.options.start == "host", bool(state.settings.stand_in) and state.HasField("call")
    for person in state.people:
        if person.left or person.kind == "watcher" or person.node in strangers:
            continue
        if ((screens and person.lasting) or (state.scripted and not state.seat_holders)) and person.kind != "bot":
            rank = (0 if person.node == state.creator else 1) if person.owner else 2
        elif person.node == state.creator:
            rank = 0 if person.owner else 2
        elif stand_in and person.HasField("seat"):
            rank = 3
        else:
            continue
        ranks[person.node] = min(rank, ranks.get(person.node, rank))
    return sorted((node.key for node in state.nodes if node.key in ranks), key=ranks.__getitem__)


def must_be_ready(state: TableState, person: TablePerson) -> bool:
    """A person at a screen is asked only for a stake. A script is asked for every match."""
    return not person.lasting or state.options.start == "full" or (person.kind == "player" and has_stake(state))


def asks_people(state: TableState) -> bool:
    """Whether people at screens are asked about a lost seat. A series and a league are played with nobody there."""
    return state.options.start == "host" or (state.scripted and not state.seat_holders)


def is_for_one_match(state: TableState, person: TablePerson) -> bool:
    """Whether the person's seat lasts for one match only. A script at a script's table asks for it again each time."""
    return state.scripted and not person.lasting


def wants_match(state: TableState) -> bool:
    """Whether anybody but a bot has said yes to the next match."""
    return any(person.ready and not person.left and person.kind != "bot" for person in state.people)


def is_over(state: TableState) -> bool:
    """Whether a script's table has had its match, and nobody stays for another. It then takes no newcomers."""
    staying = any(one.lasting and not one.left and one.kind in ("player", "guest") for one in state.people)
    return state.scripted and state.progress > 0 and not (state.HasField("call") or staying or wants_match(state))


def has_stake(state: TableState) -> bool:
    return bool(state.settings.room) or bool(state.settings.stakes.ByteSize())


def obstacle(state: TableState, starter: str = "") -> Refusal | None:
    """Why the next match cannot start now. Whoever starts it accepts it, and so need not be ready."""
    if state.HasField("call"):
        return seats_are_fixed()
    if state.options.start == "league":
        return Refusal("A league's matches are played at side tables.", Code.NOT_ALLOWED)
    seated = by_seat(state)
    if len(seated) < state.settings.seats:
        return Refusal("A seat is still free. Wait for somebody, or add a bot.", Code.NOT_READY)
    for person in seated.values():
        if is_barred(state, person):
            return Refusal(
                "{name} lacks the level or the chips for this room. Change the room, or give the seat to another.",
                Code.NOT_READY,
                name=person.name,
            )
        if is_away(state, person):
            return Refusal("{name} is away. Wait, or give the seat to another.", Code.NOT_READY, name=person.name)
    # The host of a series says how many matches there are, even from the bench. For a rematch, anybody's wish will do.
    host = host_of(state) if state.options.start == "full" and not (state.scripted and wants_match(state)) else None
    if state.options.start == "full" and not (host or wants_match(state)):
        # Bots are always ready, so with their host gone they would play one match after another for ever.
        return Refusal("Nobody has asked for a match.", Code.NOT_READY)
    for person in (*seated.values(), *([host] if host else [])):
        if must_be_ready(state, person) and not person.ready and person.id != starter:
            return Refusal("{name} is not ready yet.", Code.NOT_READY, name=person.name)
    return None


def substitutes(state: TableState) -> list[TablePerson]:
    """Those on the bench who could take a lost seat."""
    return [person for person in bench(state) if person.lasting and not is_away(state, person)]


def no_longer_open() -> Refusal:
    return Refusal("That table is no longer open.", Code.TABLE_CLOSED)


def closed_by_host() -> Refusal:
    return Refusal("The host closed the table.", Code.TABLE_CLOSED)


def table_is_private() -> Refusal:
    return Refusal("That table is private. Ask its host for the invite.", Code.TABLE_PRIVATE)


def seats_are_fixed() -> Refusal:
    return Refusal("The match has started, so the seats are fixed.", Code.MATCH_STARTED)


def removed_by_host() -> Refusal:
    return Refusal("The host removed you from the table.", Code.REMOVED)


def is_sound_person(person: TablePerson) -> bool:
    return (
        person.kind in (*KINDS, "watcher")
        and person.id.startswith(id_prefix(person.node))
        and len(person.id) <= ID_CHARACTERS
        and person.id.isascii()
        and person.id.isalnum()
        and (person.kind == "watcher" or bool(person.name))
        and _is_name(person.name)
        and _is_name(person.autopilot)
        and _is_name(person.asked_name)
        and len(person.partner) <= 4 * limits.NAME_CHARACTERS
    )


def is_sound(state: TableState) -> bool:
    """Whether a state from another node makes sense, so that no screen and no rule here is surprised by it."""
    if max(len(state.people), len(state.nodes), len(state.removed), len(state.aliases)) > MOST_PEOPLE:
        return False
    try:
        rules_of(state.settings)
    except Refusal:
        return False
    names = {node.key: node.name for node in state.nodes}
    seats = [person.seat for person in state.people if person.HasField("seat")]
    named = [person.name.casefold() for person in state.people if person.name]
    return (
        state.options.start in STARTS
        and state.options.rotation in ROTATIONS
        and max(state.version, state.edition, state.progress) < 2**31
        and len(names) == len(state.nodes)
        and all(len(key) == KEY_SIZE and _is_name(name) for key, name in names.items())
        and all(names.get(key) for key in (state.keeper, *state.call.members))
        and all(_is_name(alias.name) for alias in state.aliases)
        and _is_name(state.call.bench_call.name)
        and len(state.call.seats) in (0, state.settings.seats)
        and len(state.seat_names) == len(state.seat_holders) <= state.settings.seats
        and len({person.id for person in state.people}) == len(state.people)
        and len(set(named)) == len(named)
        and len(set(seats)) == len(seats)
        and all(seat < state.settings.seats for seat in seats)
        and all(is_sound_person(person) and person.node in names for person in state.people)
        and all(not one.HasField("seat") if one.kind == "watcher" else names[one.node] for one in state.people)
    )


@functools.lru_cache(maxsize=MOST_PEOPLE)  # Every state repeats the same few names.
def _is_tidy(text: str) -> bool:
    return tidy(text) == text


def _is_name(text: str) -> bool:
    return len(text) <= limits.NAME_CHARACTERS and _is_tidy(text)
