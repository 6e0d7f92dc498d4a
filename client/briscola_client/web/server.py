"""Serving the owner's page on loopback and, on a listener of its own, the guests' page on the LAN."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from briscola_client.player import Player, Refusal, Seat
from briscola_client.web.guard import own_names
from briscola_client.web.guestbook import Guestbook
from briscola_client.web.listener import Listener
from briscola_client.web.page import Admit
from briscola_client.web.place import Place
from briscola_client.web.qr import qr_image
from briscola_client.web.visitors import Door, Owner
from briscola_node.refusal import Code

# Long enough for a page to reload.
LINGER_S = 5.0


class Served:
    """The running listeners. `url` and `guest_url` are their pages, tokens included; without guests, that is empty."""

    def __init__(self, player: Player, home: Path, name: str) -> None:
        self.url = ""
        self.guest_url = ""
        self._changed = asyncio.Event()
        self._quit = False
        self._visited = False
        self._listeners: list[Listener] = []
        self._owner = Owner(player, Place(self._note), home, name, self._on_quit)
        self._guestbook = Guestbook(player, home, self._note)

    async def finished(self) -> None:
        """Returns when the owner quits from the page, or when no match is in play and no page is open."""
        while not self._quit:
            self._changed.clear()
            wait_s = None
            if not any(place.busy for place in self._places) and not self._pages:
                if self._visited:
                    wait_s = LINGER_S
                elif self._owner.place.seat:
                    return
            try:
                await asyncio.wait_for(self._changed.wait(), wait_s)
            except TimeoutError:
                return

    @property
    def _places(self) -> list[Place]:
        return [self._owner.place, *self._guestbook.places.values()]

    @property
    def _pages(self) -> int:
        return sum(listener.pages for listener in self._listeners)

    def _note(self) -> None:
        self._visited |= self._pages > 0
        self._changed.set()

    def _on_quit(self) -> None:
        self._quit = True
        self._changed.set()

    async def _open(self, seat: Seat | None) -> None:
        if seat:
            await self._owner.place.sit(seat)
        port = await self._listen(self._owner.admit, "127.0.0.1", 0, {"localhost"})
        # After the #, a token is in no request line, log or Referer.
        self.url = f"http://127.0.0.1:{port}/#{self._owner.token}"

    async def _open_door(self, listen_host: str, lan_hosts: Sequence[str]) -> None:
        door = Door(self._guestbook, self._owner.place)
        listen_host = listen_host or ("::" if any(":" in host for host in lan_hosts) else "0.0.0.0")
        names = own_names() | {host.lower() for host in lan_hosts}
        port = await self._listen(door.admit, listen_host, self._guestbook.port, names)
        self._guestbook.keep_port(port)
        hosts = [f"[{host}]" if ":" in host else host for host in lan_hosts]
        urls = [f"http://{host}:{port}/#{door.key}" for host in hosts]
        self._owner.offer_guest_links(
            await asyncio.to_thread(lambda: [{"url": url, "qr": qr_image(url)} for url in urls])
        )
        self.guest_url = urls[0]

    async def _listen(self, admit: Admit, host: str, port: int, names: set[str]) -> int:
        listener = Listener(admit, names, self._note)
        try:
            port = await listener.start(host, port)
        except OSError as error:
            cause = error.strerror or error
            raise Refusal(
                "The page cannot be served on {host}: {cause}.", Code.CANNOT_LISTEN, host=host, cause=cause
            ) from error
        self._listeners.append(listener)
        return port

    async def _close(self) -> None:
        await asyncio.gather(*(listener.stop() for listener in self._listeners))
        await asyncio.gather(*(place.stop() for place in self._places))


@asynccontextmanager
async def serve(
    player: Player,
    seat: Seat | None,
    *,
    home: Path,
    name: str,
    guests: bool = False,
    listen_host: str = "",
    lan_hosts: Sequence[str] = (),
) -> AsyncIterator[Served]:
    """Serve `seat`'s table, or the home screen.

    Guests are served on `listen_host`. They are sent to the first of `lan_hosts`, unless the owner picks another.
    """
    served = Served(player, home, name)
    try:
        await served._open(seat)
        if guests:
            await served._open_door(listen_host.strip("[]"), lan_hosts or [listen_host.strip("[]")])
        yield served
    finally:
        await served._close()
