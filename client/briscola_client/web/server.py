"""Serving the owner's page on loopback and, on a listener of its own, the guests' page on the LAN."""

from __future__ import annotations

import asyncio
import contextlib
import secrets
from collections.abc import AsyncIterator
from pathlib import Path

from briscola_client.player import Player, Refusal, Seat
from briscola_client.web import bookmark
from briscola_client.web.backups import BackupRoutes, Backups
from briscola_client.web.changes import Changes
from briscola_client.web.guest_links import FollowHosts, GuestLinks
from briscola_client.web.guestbook import Guestbook
from briscola_client.web.listener import Listener
from briscola_client.web.owner_secrets import OwnerSecrets
from briscola_client.web.reception import Reception
from briscola_client.web.view_json import Json
from briscola_client.web.viewpoint import Viewpoint
from briscola_client.web.visitors import Guest, Owner, Visitor
from briscola_node.refusal import Code

# How long serving goes on with no page open and no table. A script gets the short time. A person, who may come back
# to the page, gets the long one.
LINGER_S = 5.0
PATIENT_S = 600.0


class Served:
    """The running listeners. `url` and `guest_url` are their pages, tokens included; without guests, that is empty."""

    def __init__(
        self, player: Player, home: Path, name: str, listen_host: str = "", lan_hosts: FollowHosts | None = None
    ) -> None:
        self.url = ""
        self.offers_backups = False
        self.secrets = OwnerSecrets()
        self._home = home
        self._changes = Changes()
        self._quit = False
        self._visited = False
        self._listen_host = listen_host.strip("[]")
        self._links = GuestLinks(self._listen_host, lan_hosts, self._note)
        self.guest_links: list[Json] = self._links.links
        self._player = player
        self._own_listener: Listener | None = None
        self._guests_listener: Listener | None = None
        self._switching_phones = asyncio.Lock()
        self._guestbook = Guestbook(home)
        self._viewpoint = Viewpoint(self._note)
        self._reception = Reception(player, self._guestbook, self._viewpoint, self._note)
        self._owner = Owner(player, self._viewpoint, self._changes, self._reception, self, home, name)

    async def finished(self, *, patient: bool = False) -> None:
        """Returns when the owner quits from the page, or a while after the last table and the last page have gone."""
        while not self._quit:
            wait_s = None
            if not self._busy and not any(listener.pages for listener in self._listeners):
                if self._visited:
                    reloading = any(listener.loading for listener in self._listeners)
                    wait_s = PATIENT_S if patient or reloading else LINGER_S
                elif self._viewpoint.seat:
                    return
            try:
                async with asyncio.timeout(wait_s):
                    await self._changes.wait()
            except TimeoutError:
                return

    @property
    def at_lasting_table(self) -> bool:
        return self._viewpoint.busy and self._viewpoint.view.evening.lasts

    @property
    def guest_url(self) -> str:
        return str(self.guest_links[0]["url"]) if self.guest_links else ""

    def follow_guest_url(self) -> AsyncIterator[str]:
        return self._changes.follow(lambda: self.guest_url)

    def quit(self) -> None:
        self._quit = True
        self._changes.note()

    async def let_phones_in(self) -> None:
        """Let phones on the LAN in, at the link that they had before if the evening is not over."""
        async with self._switching_phones:
            if self._guests_listener:
                return
            listener = Listener(self._admit_guest, self._links.names, self._note)
            port = await _start(listener, self._listen_host, self._guestbook.port)
            self._guests_listener = listener
            self._guestbook.open(port)
            await self._links.start(port, self._guestbook.key)

    async def turn_phones_off(self) -> None:
        async with self._switching_phones:
            if any(viewpoint.view.in_play for viewpoint in self._reception.viewpoints):
                raise Refusal("A guest is playing. Turn phones off after the match.", Code.NOT_ALLOWED)
            await self._reception.close()
            if listener := self._guests_listener:
                self._guests_listener = None
                await self._links.stop()
                await listener.stop(for_good=True)
            self._note()

    @property
    def _listeners(self) -> list[Listener]:
        return [listener for listener in (self._own_listener, self._guests_listener) if listener]

    @property
    def _busy(self) -> bool:
        return any(viewpoint.busy for viewpoint in (self._viewpoint, *self._reception.viewpoints))

    def _note(self) -> None:
        self._visited |= any(listener.pages for listener in self._listeners)
        self._changes.note()

    def _admit_owner(self, token: str, key: str) -> Visitor | None:
        return self._owner if self.secrets.admits(token) else None

    def _admit_guest(self, token: str, key: str) -> Visitor | None:
        if not self._reception.knows(token):
            if not self._reception.is_key(key):
                return None
            token = secrets.token_urlsafe(24)
        return Guest(self._reception, self._changes, token, key, self.guest_links)

    async def _open(
        self, seat: Seat | None, last: bookmark.Bookmark | None, backups: Backups | None
    ) -> bookmark.Bookmark:
        if seat:
            await self._viewpoint.sit(seat)
        token, self.offers_backups = self.secrets.token, backups is not None
        routes = BackupRoutes(backups, self._home, token, lambda: self._busy, self.quit).routes if backups else []
        listener = Listener(self._admit_owner, {"localhost"}, self._note, routes, self.secrets.prove)
        port = await _start(listener, "127.0.0.1", last.port if last else 0)
        # The old key is kept only if we have the old port too. Otherwise whoever has taken that port could pass a
        # tab's challenge on to us, hand back our proof, and be sent the key.
        if last and last.key and port == last.port:
            self.secrets.key = last.key
        found = bookmark.Bookmark(port, token, self.secrets.key)
        self._own_listener, self.url = listener, found.url
        return found

    @contextlib.asynccontextmanager
    async def running(
        self, seat: Seat | None, *, guests: bool, remember: bool, backups: Backups | None
    ) -> AsyncIterator[None]:
        """See `serve`."""
        async with contextlib.AsyncExitStack() as stack:
            stack.push_async_callback(self._close)
            found = await self._open(seat, bookmark.read(self._home) if remember else None, backups)
            if guests or (remember and self._guestbook.key and not self._viewpoint.view.solo):
                await self.let_phones_in()
                await self._reception.owner_sat()
            if remember:
                stack.enter_context(bookmark.published(self._home, found))
            yield

    async def _close(self) -> None:
        try:
            if self._guests_listener and not self._busy and not await _has_table_to_return_to(self._player):
                await self.turn_phones_off()
        finally:
            await asyncio.gather(self._links.stop(), *(listener.stop() for listener in self._listeners))
            await asyncio.gather(self._viewpoint.stop(), self._reception.stop())


async def _start(listener: Listener, hostname: str, port: int) -> int:
    try:
        return await listener.start(hostname, port)
    except OSError as error:
        cause = error.strerror or error
        raise Refusal(
            "The page cannot be served on {host}: {cause}.", Code.CANNOT_LISTEN, host=hostname, cause=cause
        ) from error


@contextlib.asynccontextmanager
async def serve(
    player: Player,
    seat: Seat | None,
    *,
    home: Path,
    name: str,
    guests: bool = False,
    listen_host: str = "",
    lan_hosts: FollowHosts | None = None,
    remember: bool = False,
    backups: Backups | None = None,
) -> AsyncIterator[Served]:
    """Serve `seat`'s table, or the home screen.

    Guests are served on `listen_host`. They are sent to the first of `lan_hosts`, unless the owner picks another.
    With `remember`, for the process that holds the home, the page has the port that it had last time, and guests
    are let in again if they were when it stopped in the middle of an evening.
    """
    served = Served(player, home, name, listen_host, lan_hosts)
    async with served.running(seat, guests=guests, remember=remember, backups=backups):
        yield served


async def _has_table_to_return_to(player: Player) -> bool:
    try:
        return bool(await player.unfinished() or any(table.lasting for table in await player.open_tables()))
    except Refusal:
        return True
