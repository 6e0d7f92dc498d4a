"""Which free seat a newcomer gets, so that those who want to be partners are."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from briscola_node.refusal import Code, Refusal
from briscola_node.rules import Rules


class Wish(NamedTuple):
    name: str
    partner: str  # Whom that person wants as a partner, in folded case.


def check_seat(seats: int, taken: Mapping[int, Wish], number: int) -> int:
    if number >= seats:
        raise Refusal("There is no such seat: this table has {seats}.", Code.NOT_FOUND, seats=seats)
    if number in taken:
        raise Refusal("{name} has that seat.", Code.SEAT_TAKEN, name=taken[number].name)
    return number


def choose_seat(rules: Rules, taken: Mapping[int, Wish], comer: Wish) -> int:
    """On the partner's side, whichever of the two came first; else a free seat that spoils nobody's wish."""
    if comer.partner and not rules.couples:
        raise Refusal("This table does not play in couples, so there are no partners.", Code.BAD_REQUEST)
    for number, sitter in taken.items():
        if comer.partner == sitter.name.casefold():
            if (free := next((seat for seat in rules.partners(number) if seat not in taken), None)) is None:
                raise Refusal("{name} has a partner already.", Code.SEAT_TAKEN, name=sitter.name)
            return free

    def cost(number: int) -> int:
        side = [taken[seat] for seat in rules.partners(number) if seat in taken]
        if any(sitter.partner == comer.name.casefold() for sitter in side):
            return -1
        return sum(bool(sitter.partner) + bool(comer.partner) for sitter in side)

    return min((number for number in range(rules.seats) if number not in taken), key=cost)
