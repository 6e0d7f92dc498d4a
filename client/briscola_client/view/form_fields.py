"""The kinds of field that a table's form has. Each turns one part of a CreateTableRequest into an answer, and back.

An answer is always a string, so that every screen can carry it without knowing what it means.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, Literal, NamedTuple

from briscola.v1.player_pb2 import CreateTableRequest
from briscola.v1.profile_pb2 import Room
from briscola_client.text.language import N_, _

# What a form is for: a match against bots, a table for other people, or the next match at a table that is open.
Purpose = Literal["play", "host", "change"]
YES, NO = "yes", "no"


class Filling(NamedTuple):
    """What a field may depend on: the answers so far, by field, and the player's rooms if the screen knows them."""

    answers: Mapping[str, str]
    rooms: Mapping[str, Room]


@dataclass(frozen=True, kw_only=True)
class Field:
    """A choice among words. `label` and `example` are msgids, and the functions give translated text."""

    name: str
    label: str
    # Where the request keeps it, such as "settings.rules".
    path: str
    # Each answer that is offered, with its label.
    choices: Callable[[Filling], Mapping[str, str]] = lambda filling: {}
    # What plain mode takes after `set`. Every field of the purpose "change" needs one.
    example: str = ""
    purposes: tuple[Purpose, ...] = ("play", "host", "change")
    applies: Callable[[Filling], bool] = lambda filling: True
    # Why an answer that is listed cannot be chosen. Empty if it can.
    lock: Callable[[Filling, str], str] = lambda filling, answer: ""
    # What the present answer means.
    note: Callable[[Filling], str] = lambda filling: ""
    # Few people change it, so a screen may fold it away.
    rare: bool = False

    def offered(self, filling: Filling) -> Mapping[str, str]:
        return self.choices(filling)

    def takes(self, filling: Filling, answer: str) -> bool:
        return answer in self.offered(filling)

    def read(self, request: CreateTableRequest) -> str:
        return str(self._get(request))

    def write(self, request: CreateTableRequest, answer: str) -> None:
        setattr(*self._slot(request), answer)

    def clear(self, request: CreateTableRequest) -> None:
        message, name = self._slot(request)
        message.ClearField(name)

    def _get(self, request: CreateTableRequest) -> Any:
        return getattr(*self._slot(request))

    def _slot(self, request: CreateTableRequest) -> tuple[Any, str]:
        *outer, name = self.path.split(".")
        return reduce(getattr, outer, request), name


@dataclass(frozen=True, kw_only=True)
class Tick(Field):
    """Yes or no. A screen with tick boxes shows `sentence`, and any other shows the label with `no` or `yes`."""

    sentence: str
    no: str = N_("No")
    yes: str = N_("Yes")
    # What the request holds when the answer is yes.
    ticked: bool | str = True

    def offered(self, filling: Filling) -> Mapping[str, str]:
        return {NO: _(self.no), YES: _(self.yes)}

    def read(self, request: CreateTableRequest) -> str:
        return YES if self._get(request) else NO

    def write(self, request: CreateTableRequest, answer: str) -> None:
        if answer == NO:
            self.clear(request)
        elif not self._get(request):  # A stand-in that a command line chose is kept.
            setattr(*self._slot(request), self.ticked)


@dataclass(frozen=True, kw_only=True)
class Number(Field):
    """A few usual numbers are offered, but any is taken. Whether it is in range is for the node to say."""

    usual: tuple[int, ...]
    worded: Callable[[float], str] = "{:g}".format
    # How many of the request's units make one of the answer's: 1000 for seconds that are kept as milliseconds.
    scale: int = 1

    def offered(self, filling: Filling) -> Mapping[str, str]:
        present = [float(filling.answers[self.name])] if self.name in filling.answers else []
        # Zero stands for no limit, so it comes last.
        numbers = sorted({*self.usual, *present}, key=lambda number: (not number, number))
        return {self._answer(number): self.worded(number) for number in numbers}

    def takes(self, filling: Filling, answer: str) -> bool:
        return bool(re.fullmatch(r"[0-9]{1,4}(\.[0-9]{1,3})?", answer))

    def read(self, request: CreateTableRequest) -> str:
        return self._answer(self._get(request) / self.scale)

    def write(self, request: CreateTableRequest, answer: str) -> None:
        setattr(*self._slot(request), round(float(answer) * self.scale))

    @staticmethod
    def _answer(number: float) -> str:
        return f"{number:.7g}"


class Mode(NamedTuple):
    """One way to play. `prizes` is the name under which a room lists what it pays."""

    seats: int
    prizes: str
    in_teams: bool = False


@dataclass(frozen=True, kw_only=True)
class Players(Field):
    """One answer settles the seats, the teams and whether the game is Chiamata."""

    modes: Mapping[str, Mode] = field(default_factory=dict)

    def read(self, request: CreateTableRequest) -> str:
        seats, couples = request.settings.seats, request.settings.couples
        fitting = [answer for answer, mode in self.modes.items() if mode.seats == seats]
        return max(fitting, key=lambda answer: self.modes[answer].in_teams == couples, default="")

    def write(self, request: CreateTableRequest, answer: str) -> None:
        request.settings.seats, request.settings.couples = self.modes[answer].seats, self.modes[answer].in_teams
        if answer == "chiamata":
            request.settings.rules = answer


@dataclass(frozen=True, kw_only=True)
class Competition(Field):
    """A tournament's format, or empty for an ordinary table."""

    def write(self, request: CreateTableRequest, answer: str) -> None:
        if answer:
            request.options.tournament.format = answer

    def clear(self, request: CreateTableRequest) -> None:
        """A new table's form starts with no tournament, and touching its plan would make one."""


@dataclass(frozen=True, kw_only=True)
class Games(Competition):
    """How long a tournament is. The empty answer leaves that to the node."""

    usual: str

    def read(self, request: CreateTableRequest) -> str:
        return self.usual

    def write(self, request: CreateTableRequest, answer: str) -> None:
        if answer:
            request.options.tournament.games = int(answer)


@dataclass(frozen=True, kw_only=True)
class Opponents(Field):
    """The bot that takes every seat but the player's."""

    def read(self, request: CreateTableRequest) -> str:
        return next(iter(request.bots), "")

    def write(self, request: CreateTableRequest, answer: str) -> None:
        request.bots[:] = [answer] * (request.settings.seats - 1)
