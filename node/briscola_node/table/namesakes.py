"""One person on two phones. Whoever gives an absent guest's name is numbered, until the host says that they are one."""

from __future__ import annotations

from collections.abc import Iterable

from briscola.v1.keeping_pb2 import Alias, StoredScoreLine, TablePerson, TableState
from briscola_node.names import is_numbered, unique_name
from briscola_node.refusal import Code, Refusal
from briscola_node.table import seating
from briscola_node.table import state as ask
from briscola_node.table.score import best_first, summed


def namesake_of(state: TableState, comer: TablePerson) -> TablePerson | None:
    """The absent guest whom this person may be."""
    if not comer.asked_name or comer.left or comer.kind not in ("player", "guest") or ask.is_away(state, comer):
        return None
    absent = (one for one in state.people if one.kind == "guest" and (one.left or ask.is_away(state, one)))
    asked = comer.asked_name.casefold()
    return next((one for one in absent if not one.removed and is_numbered(one.name.casefold(), asked)), None)


def settle(state: TableState, comer: TablePerson, *, same: bool) -> None:
    """The keeper's part. Raises Refusal."""
    if (old := namesake_of(state, comer)) is None:
        raise Refusal("Nobody of that name is away.", Code.NOT_FOUND)
    if same:
        _merge(state, comer, old)
    comer.asked_name = ""


def _merge(state: TableState, comer: TablePerson, old: TablePerson) -> None:
    if state.HasField("call") and (old.HasField("seat") or not state.call.charter):
        raise ask.seats_are_fixed()
    if old.HasField("seat"):
        seating.swap(state, comer, old.seat)
    elif not (comer.HasField("seat") or old.left):
        comer.since = old.since
    comer.deputy |= old.deputy
    earlier = {(old.node, old.name), (comer.node, comer.name)}
    # The old entry stays for a while, so that its node learns of this. No two entries may share a name.
    others = [one.name for one in state.people if one.id not in (old.id, comer.id)]
    comer.name = unique_name(comer.asked_name, others)
    old.name = unique_name(comer.asked_name, [*others, comer.name])
    seating.depart(state, old)
    old.removed = old.superseded = True
    earlier |= {(one.old_node, one.old_name) for one in state.aliases if (one.node, one.name) in earlier}
    aliases = [one for one in state.aliases if (one.old_node, one.old_name) not in earlier]
    aliases += (Alias(old_node=node, old_name=name, node=comer.node, name=comer.name) for node, name in sorted(earlier))
    del state.aliases[:]
    state.aliases.extend(aliases[-ask.MOST_PEOPLE :])


def merged(state: TableState, lines: Iterable[StoredScoreLine]) -> list[StoredScoreLine]:
    """The score with one line for each person, best first. A name that somebody at the table has is theirs."""
    there = {(one.node, one.name) for one in state.people if not one.superseded}
    aliases = {(one.old_node, one.old_name): (one.node, one.name) for one in state.aliases}

    def renamed(line: StoredScoreLine) -> StoredScoreLine:
        who = line.node, line.name
        node, name = who if who in there else aliases.get(who, who)
        # The aliases are the keeper's word. Only a guest changes nodes, so a player's wins stay at their own.
        if node != line.node and not line.guest:
            return line
        return StoredScoreLine(node=node, name=name, played=line.played, won=line.won)

    return best_first(summed(map(renamed, lines)))
