"""The two kinds of page, and all that each may ask. A call that is not listed here does not exist for it."""

from __future__ import annotations

import contextlib
import secrets
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from briscola.v1 import player_pb2 as pb
from briscola_client import preferences
from briscola_client.player import Player, Refusal, Seat
from briscola_client.streams.jsonform import from_dict
from briscola_client.text.language import LANGUAGES, get_language
from briscola_client.web import evening_json, home_json
from briscola_client.web.changes import Changes
from briscola_client.web.coach_calls import CoachCalls
from briscola_client.web.form_calls import FormCalls
from briscola_client.web.owner_secrets import OwnerSecrets
from briscola_client.web.reception import Reception
from briscola_client.web.view_json import Json
from briscola_client.web.viewpoint import Viewpoint
from briscola_node.names import checked_name
from briscola_node.refusal import Code


def _request(method: str, fields: Json, token: str) -> Any:
    if (request := from_dict({**fields, "token": token}, getattr(pb, f"{method}Request")())) is None:
        raise Refusal("The page sent something that the node cannot read.", Code.BAD_REQUEST)
    return request


class Visitor(ABC):
    """What anybody with a seat may do. Calls take the Player service's requests, less the token."""

    def __init__(self, viewpoint: Viewpoint, changes: Changes) -> None:
        self.viewpoint = viewpoint
        self.changes = changes
        self.calls: dict[str, Callable[[Json], Awaitable[Json]]] = {
            "SetAutopilot": self._set_autopilot,
            "Signal": self._signal,
            "Hint": self._hint,
            "Rematch": self._rematch,
            "Leave": self._leave,
        }
        self._allow(self._at_seat, "Send", "ChangeSeat", "Arrange")

    @abstractmethod
    def welcome(self, languages: list[str]) -> Json:
        """Who the page is for. `languages` are its browser's, the favourite first."""

    @abstractmethod
    def doorway(self) -> Json:
        """The guests' link, and who waits for a table. It may differ after each of `changes`."""

    @abstractmethod
    def present(self) -> contextlib.AbstractAsyncContextManager[None]:
        """Entered for as long as one of the visitor's pages is open."""

    @abstractmethod
    async def _leave(self, fields: Json) -> Json: ...

    def _allow(self, handler: Callable[[str, Json], Awaitable[Json]], *methods: str) -> None:
        self.calls |= {method: partial(handler, method) for method in methods}

    @property
    def _seat(self) -> Seat:
        if not self.viewpoint.seat:
            raise Refusal("You are not at a table.", Code.NOT_SEATED)
        return self.viewpoint.seat

    async def _at_seat(self, method: str, fields: Json) -> Json:
        await self._seat.service.call(method, _request(method, fields, self._seat.token))
        return {}

    async def _set_autopilot(self, fields: Json) -> Json:
        async with self.viewpoint.moving:
            await self.viewpoint.set_autopilot(_request("SetAutopilot", fields, "").autopilot)
        return {}

    async def _signal(self, fields: Json) -> Json:
        await self.viewpoint.signal(_request("Send", fields, "").signal)
        return {}

    async def _hint(self, fields: Json) -> Json:
        await self.viewpoint.hint()
        return {}

    async def _rematch(self, fields: Json) -> Json:
        async with self.viewpoint.moving:
            await self.viewpoint.sit(await self._seat.rematch())
        return {}


class Server(Protocol):
    """What the owner's page can ask of the server itself."""

    @property
    def guest_links(self) -> list[Json]: ...

    @property
    def offers_backups(self) -> bool: ...

    @property
    def secrets(self) -> OwnerSecrets: ...

    async def let_phones_in(self) -> None: ...

    async def turn_phones_off(self) -> None: ...

    def quit(self) -> None: ...


class Owner(Visitor):
    """The person whose node this is."""

    def __init__(
        self,
        player: Player,
        viewpoint: Viewpoint,
        changes: Changes,
        reception: Reception,
        server: Server,
        home: Path,
        name: str,
    ) -> None:
        super().__init__(viewpoint, changes)
        self._player = player
        self._reception = reception
        self._server = server
        self._home = home
        self._name = name
        self._language = get_language()
        # By this, a tab that reconnects can tell that the node has been started again.
        self._run = secrets.token_hex(8)
        self._allow(self._at_seat, "AddBot", "FreeSeat")
        self._allow(self._go, "CreateTable", "JoinTable", "ResumeTable")
        self.calls |= {
            "ListTables": self._tables,
            "ListOpenTables": self._open_tables,
            "GetProfile": self._profile,
            "ListUnfinished": self._unfinished,
            "ListHistory": self._history,
            "Prefer": self._prefer,
            "LetPhonesIn": self._let_phones_in,
            "TurnPhonesOff": self._turn_phones_off,
            "Quit": self._quit,
        }
        self.calls |= CoachCalls(player, home, viewpoint, lambda: self._name).calls
        self.calls |= FormCalls(player, home, viewpoint, lambda: self._name, self._go_to).calls

    def welcome(self, languages: list[str]) -> Json:
        chosen = preferences.load(self._home)
        return {
            **asdict(chosen),
            "guest": False,
            "run": self._run,
            # The page presents the key to get in again after a restart, and puts the token in its address bar.
            "token": self._server.secrets.key,
            "address_token": self._server.secrets.token,
            "name": self._name,
            "language": self._language,
            "first_visit": not chosen.name,
            "backups": self._server.offers_backups,
        }

    def doorway(self) -> Json:
        return {
            "guest_links": list(self._server.guest_links),
            "guests_waiting": self._reception.waiting,
            "guests_seated": self._reception.seated,
        }

    def present(self) -> contextlib.AbstractAsyncContextManager[None]:
        return self._reception.owners_page()

    async def _tables(self, fields: Json) -> Json:
        return {"tables": list(map(evening_json.listing_json, await self._player.tables()))}

    async def _open_tables(self, fields: Json) -> Json:
        lasting = [table for table in await self._player.open_tables() if table.lasting and table.state != "ended"]
        return {"tables": list(map(evening_json.open_table_json, reversed(lasting)))}

    async def _profile(self, fields: Json) -> Json:
        return home_json.profile(await self._player.profile())

    async def _unfinished(self, fields: Json) -> Json:
        return {"matches": list(map(home_json.unfinished, await self._player.unfinished()))}

    async def _history(self, fields: Json) -> Json:
        request = _request("ListHistory", fields, "")
        return home_json.history(await self._player.history(request.limit, request.offset))

    async def _go(self, method: str, fields: Json) -> Json:
        request = _request(method, fields, self._player.token)

        async def reach() -> Seat:
            if method == "ResumeTable" and not request.table_id:
                # The Player's own method is used, because it also restarts the bots of a practice match.
                return await self._player.resume(request.match_id, request.address, lasting=True)
            return Seat(self._player.service, (await self._player.service.call(method, request)).ticket)

        await self._go_to(reach)
        return {}

    async def _go_to(self, reach: Callable[[], Awaitable[Seat]]) -> None:
        async with self.viewpoint.moving:
            if self.viewpoint.busy:
                raise Refusal("Leave your table first.", Code.ALREADY_SEATED)
            await self.viewpoint.leave()
            await self.viewpoint.sit(await reach())
            await self._reception.owner_sat()

    async def _leave(self, fields: Json) -> Json:
        async with self.viewpoint.moving:
            await self._reception.owner_left()
            await self.viewpoint.leave()
        return {}

    async def _prefer(self, fields: Json) -> Json:
        if isinstance(name := fields.get("name"), str):
            fields = {**fields, "name": checked_name(name)}
        chosen = preferences.changed(preferences.load(self._home), fields)
        if "name" in fields:
            self._name = chosen.name
        if "language" in fields:
            self._language = chosen.language or get_language()
        preferences.save(self._home, chosen)
        return {}

    async def _let_phones_in(self, fields: Json) -> Json:
        await self._server.let_phones_in()
        return {}

    async def _turn_phones_off(self, fields: Json) -> Json:
        await self._server.turn_phones_off()
        return {}

    async def _quit(self, fields: Json) -> Json:
        self._server.quit()
        return {}


class Guest(Visitor):
    """A browser on the LAN. It is never handed the Player, so the owner's calls are out of its reach."""

    def __init__(self, reception: Reception, changes: Changes, token: str, key: str, links: list[Json]) -> None:
        super().__init__(reception.viewpoint_of(token), changes)
        self._links = links
        self._reception = reception
        self._token = token
        self._key = key
        self.calls |= {"Sit": self._sit, "AddBot": self._add_bot}

    def welcome(self, languages: list[str]) -> Json:
        language = next((code for code in languages if code in LANGUAGES), get_language())
        return {"guest": True, "token": self._token, "language": language}

    def doorway(self) -> Json:
        # Whoever came by the QR code may show it to the next person.
        links = list(self._links) if self._reception.is_key(self._key) else []
        reception, token = self._reception, self._token
        return {"guest_links": links, "waiting": reception.is_waiting(token), "kept": reception.kept_for(token)}

    @contextlib.asynccontextmanager
    async def present(self) -> AsyncIterator[None]:
        try:
            await self._reception.page_opened(self._token)
            yield
        finally:
            await self._reception.page_closed(self._token)

    async def _add_bot(self, fields: Json) -> Json:
        if not self.viewpoint.view.evening.runs:
            raise Refusal("This page cannot do that.", Code.NOT_ALLOWED)
        return await self._at_seat("AddBot", fields)

    async def _sit(self, fields: Json) -> Json:
        request = _request("AddGuest", fields, "")
        if not self._reception.is_key(self._key):
            raise Refusal("Scan the table's QR code again to sit down.", Code.WRONG_TOKEN)
        await self._reception.sit(self._token, request.name, watch=request.watch)
        return {}

    async def _leave(self, fields: Json) -> Json:
        await self._reception.leave(self._token)
        return {}
