"""A page's WebSocket, for the tests that need no browser."""

import itertools
import json
from urllib.parse import urlsplit

import aiohttp

from briscola_node.rules.cards import CARDS, card_name


def origin(url):
    return f"http://{urlsplit(url).netloc}"


def secret(url):
    return urlsplit(url).fragment


class Wire:
    def __init__(self, socket):
        self.socket, self.frames, self._ids = socket, [], itertools.count()

    async def until(self, wanted):
        """The first frame that is wanted, or None if the socket closes first."""
        while not (found := next(filter(wanted, self.frames), None)):
            message = await self.socket.receive()
            if message.type is not aiohttp.WSMsgType.TEXT:
                return None
            self.frames.append(message.json())
        return found

    async def welcome(self):
        frame = await self.until(lambda frame: "welcome" in frame)
        return frame and frame["welcome"]

    async def call(self, method, **fields):
        number = next(self._ids)
        await self.socket.send_json({"id": number, "call": method, "fields": fields})
        return await self.until(lambda frame: frame.get("id") == number)

    def events(self, kind):
        entries = [entry for frame in self.frames for entry in frame.get("events", [])]
        return [entry["event"][kind] for entry in entries if kind in entry["event"]]

    async def event(self, kind):
        await self.until(lambda frame: self.events(kind))
        return self.events(kind)[0]

    def latest(self, part):
        """What the node last said of the "doorway" or the "evening"."""
        return next((frame[part] for frame in reversed(self.frames) if part in frame), None)

    async def sees(self, part, condition):
        assert await self.until(lambda frame: self.latest(part) and condition(self.latest(part)))
        return self.latest(part)


def cards_in(value):
    """Every card that some frames mention, by code or in words.

    The aid that shows which cards are gone lists all the trumps, Aces and Threes, whoever holds them. That list is left
    out, and those that it marks as gone are not.
    """

    def without_lists(part):
        return {
            name: each for name, each in part.items() if name != "cards" or part.keys() != {"title", "cards", "gone"}
        }

    text = json.dumps(json.loads(json.dumps(value), object_hook=without_lists))
    return {card for card in CARDS if f'"{card}"' in text or card_name(card) in text}
