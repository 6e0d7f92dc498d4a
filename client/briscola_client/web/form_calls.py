"""The calls behind the page's form for a table. The page keeps only the answers, and is sent the rows to draw."""

from __future__ import annotations

import contextlib
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from briscola_client import preferences
from briscola_client.player import Player, Refusal, Seat
from briscola_client.view.form import Form, new_table, next_match, open_table
from briscola_client.web.view_json import Json
from briscola_client.web.viewpoint import Viewpoint
from briscola_node.refusal import Code

# Takes the owner to the seat that its argument gets.
GoTo = Callable[[Callable[[], Awaitable[Seat]]], Awaitable[None]]


class FormCalls:
    """Each call takes the form's `purpose`, and the `answers` that differ from those that it began with."""

    def __init__(self, player: Player, home: Path, viewpoint: Viewpoint, name: Callable[[], str], go_to: GoTo) -> None:
        self._player, self._home, self._viewpoint, self._name, self._go_to = player, home, viewpoint, name, go_to
        self.calls = {"FillForm": self._fill, "SendForm": self._send}

    async def _fill(self, fields: Json) -> Json:
        form = await self._form(fields)
        rows = [{**row._asdict(), "choices": [choice._asdict() for choice in row.choices]} for row in form.rows()]
        return {"title": form.title, "verb": form.verb, "rows": rows}

    async def _send(self, fields: Json) -> Json:
        form = await self._form(fields)
        if form.purpose != "change":
            await self._go_to(partial(open_table, self._player, self._name(), form))
        elif seat := self._viewpoint.seat:
            for change in form.changes():
                await seat.arrange(change)
        with contextlib.suppress(Refusal):  # The preferences file has a mistake, and the user was told so at the start.
            chosen = preferences.changed(preferences.load(self._home), {"last_match": form.remembered()})
            preferences.save(self._home, chosen)
        return {}

    async def _form(self, fields: Json) -> Form:
        rooms = (await self._player.profile()).rooms
        match fields:
            case {"purpose": "play" | "host" as purpose, "answers": dict(answers)}:
                form = new_table(preferences.load(self._home).last_match, rooms, against_bots=purpose == "play")
            case {"purpose": "change", "answers": dict(answers)} if self._viewpoint.view.evening.lasts:
                form = next_match(self._viewpoint.view.evening, rooms)
            case {"purpose": "change"}:
                raise Refusal("You are not at a table.", Code.NOT_SEATED)
            case _:
                raise Refusal("The page sent something that the node cannot read.", Code.BAD_REQUEST)
        for name, answer in answers.items():
            form.answer(name, str(answer))
        return form
