"""The two kinds of page, and all that each may ask. A call that is not listed here does not exist for it."""

from __future__ import annotations

import contextlib
import secrets
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from google.protobuf import json_format

from briscola.v1 import player_pb2 as pb
from briscola_client import preferences
from briscola_client.jsonform import as_dict
from briscola_client.language import LANGUAGES, get_language
from briscola_client.player import Player, Refusal, Seat
from briscola_client.web import home_json
from briscola_client.web.guestbook import Guestbook
from briscola_client.web.place import Place
from briscola_client.web.view_json import Json
from briscola_node.names import checked_name
from briscola_node.refusal import Code


def _request(method: str, fields: Json, token: str) -> Any:
    try:
        return json_format.ParseDict({**fields, "token": token}, getattr(pb, f"{method}Request")())
    except (json_format.ParseError, ValueError, TypeError):
        raise Refusal("The page sent something that the node cannot read.", Code.BAD_REQUEST) from None


def _matches(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


class Visitor(ABC):
    """What anybody with a seat may do. Calls take the Player service's requests, less the token."""

    def __init__(self, place: Place) -> None:
        self.place = place
        self.calls: dict[str, Callable[[Json], Awaitable[Json]]] = {
            "SetAutopilot": self._set_autopilot,
            "Rematch": self._rematch,
            "Leave": self._leave,
        }
        self._allow(self._at_seat, "Send", "ChangeSeat")

    @abstractmethod
    def welcome(self, languages: list[str]) -> Json:
        """Who the page is for. `languages` are its browser's, the favourite first."""

    def _allow(self, handler: Callable[[str, Json], Awaitable[Json]], *methods: str) -> None:
        self.calls |= {method: partial(handler, method) for method in methods}

    @property
    def _seat(self) -> Seat:
        if not self.place.seat:
            raise Refusal("You are not at a table.", Code.NOT_SEATED)
        return self.place.seat

    async def _at_seat(self, method: str, fields: Json) -> Json:
        await self._seat.service.call(method, _request(method, fields, self._seat.token))
        return {}

    async def _set_autopilot(self, fields: Json) -> Json:
        async with self.place.moving:
            await self.place.set_autopilot(_request("SetAutopilot", fields, "").autopilot)
        return {}

    async def _rematch(self, fields: Json) -> Json:
        async with self.place.moving:
            await self.place.sit(await self._seat.rematch())
        return {}

    async def _leave(self, fields: Json) -> Json:
        async with self.place.moving:
            await self._stand()
        return {}

    async def _stand(self) -> None:
        if seat := self.place.seat:
            await self.place.stand()
            # A table that has closed may have forgotten the ticket already.
            with contextlib.suppress(Refusal):
                await seat.leave()


class Owner(Visitor):
    """The person whose node this is."""

    def __init__(self, player: Player, place: Place, home: Path, name: str, quit: Callable[[], None]) -> None:
        super().__init__(place)
        self.token = secrets.token_urlsafe(24)
        self._guest_links: list[Json] = []
        self._player = player
        self._home = home
        self._name = name
        self._language = get_language()
        self._on_quit = quit
        self._allow(self._at_seat, "AddBot", "FreeSeat")
        self._allow(self._go, "CreateTable", "JoinTable", "ResumeTable")
        self._allow(self._ask, "ListTables")
        self.calls |= {
            "GetProfile": self._profile,
            "ListUnfinished": self._unfinished,
            "ListHistory": self._history,
            "GetReplay": self._replay,
            "Prefer": self._prefer,
            "Quit": self._quit,
        }

    async def admit(self, token: str, key: str) -> Visitor | None:
        return self if _matches(token, self.token) else None

    def welcome(self, languages: list[str]) -> Json:
        chosen = preferences.load(self._home)
        return {
            "guest": False,
            "name": self._name,
            "language": self._language,
            "switch_at_once": chosen.switch_at_once,
            "deck": chosen.deck,
            "guest_links": self._guest_links,
        }

    def offer_guest_links(self, links: list[Json]) -> None:
        self._guest_links = links

    async def _ask(self, method: str, fields: Json) -> Json:
        return as_dict(await self._player.service.call(method, _request(method, fields, self._player.token)))

    async def _profile(self, fields: Json) -> Json:
        return home_json.profile(await self._player.profile())

    async def _unfinished(self, fields: Json) -> Json:
        return {"matches": list(map(home_json.unfinished, await self._player.unfinished()))}

    async def _history(self, fields: Json) -> Json:
        request = _request("ListHistory", fields, "")
        return home_json.history(await self._player.history(request.limit, request.offset))

    async def _replay(self, fields: Json) -> Json:
        request = _request("GetReplay", fields, "")
        return home_json.replay(await self._player.replay(request.match_id, advice=request.advice))

    async def _go(self, method: str, fields: Json) -> Json:
        request = _request(method, fields, self._player.token)
        async with self.place.moving:
            if self.place.busy:
                raise Refusal("Leave your table first.", Code.ALREADY_SEATED)
            await self._stand()
            if method == "ResumeTable":
                # Through the Player itself, which may have a practice match's bots to wake.
                seat = await self._player.resume(request.match_id, request.address)
            else:
                seat = Seat(self._player.service, (await self._player.service.call(method, request)).ticket)
            await self.place.sit(seat)
        return {}

    async def _prefer(self, fields: Json) -> Json:
        chosen = preferences.load(self._home)
        match fields:
            case {"name": str(name)}:
                self._name = checked_name(name)
                chosen = replace(chosen, name=self._name)
            case {"language": str(language)} if language in LANGUAGES:
                self._language = language
                chosen = replace(chosen, language=language)
            case {"switch_at_once": bool(at_once)}:
                chosen = replace(chosen, switch_at_once=at_once)
            case {"deck": str(deck)} if deck in preferences.DECKS:
                chosen = replace(chosen, deck=deck)
            case _:
                raise Refusal("The page sent something that the node cannot read.", Code.BAD_REQUEST)
        preferences.save(self._home, chosen)
        return {}

    async def _quit(self, fields: Json) -> Json:
        self._on_quit()
        return {}


class Door:
    """The way in for guests. Its key, which the QR code carries, is good for a free seat at the owner's table."""

    def __init__(self, guestbook: Guestbook, owner: Place) -> None:
        # Fifty bits, in letters and digits that can be read aloud and typed.
        self.key = "".join(secrets.choice("abcdefghijkmnpqrstuvwxyz23456789") for _letter in range(10))
        self.guestbook = guestbook
        self.owner = owner

    async def admit(self, token: str, key: str) -> Visitor | None:
        invited = _matches(key, self.key)
        if place := await self.guestbook.find(token):
            return Guest(self, token, place, invited=invited)
        return Guest(self, *self.guestbook.blank(), invited=True) if invited else None


class Guest(Visitor):
    """A browser on the LAN. It is never handed the Player, so the owner's calls are out of its reach."""

    def __init__(self, door: Door, token: str, place: Place, *, invited: bool) -> None:
        super().__init__(place)
        self._door = door
        self._token = token
        self._invited = invited
        self.calls["Sit"] = self._sit

    def welcome(self, languages: list[str]) -> Json:
        language = next((code for code in languages if code in LANGUAGES), get_language())
        return {"guest": True, "token": self._token, "language": language}

    async def _sit(self, fields: Json) -> Json:
        name = _request("AddGuest", fields, "").name
        async with self.place.moving:
            if not self._invited:
                raise Refusal("Scan the table's QR code again to sit down.", Code.WRONG_TOKEN)
            if self.place.busy:
                raise Refusal("Leave your table first.", Code.ALREADY_SEATED)
            if not self._door.owner.seat or not self._door.owner.busy:
                raise Refusal("No table is open yet. Try again when your host has opened one.", Code.TABLE_CLOSED)
            await self._stand()
            seat = await self._door.owner.seat.add_guest(name)
            self._door.guestbook.places[self._token] = self.place
            await self.place.sit(seat)
        return {}
