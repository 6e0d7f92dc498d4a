"""A person at a screen, or a script: one client's events, and what it does about them."""

import asyncio

from briscola.v1.evening_pb2 import Change, Choose
from briscola.v1.player_pb2 import EventsRequest
from briscola_node import limits
from briscola_node.refusal import Refusal
from tests.joined.plan import LAST_SEEDS

_NOT_TOLD = {"table", "lobby", "waiting", "turn", "drew", "stock_drawn", "trick_won", "played", "evening"}


class Person:
    def __init__(self, laptop, ticket, is_owner):
        self._laptop, self._world, self._plan = laptop, laptop.world, laptop.world.plan
        self.token, self.is_owner = ticket.token, is_owner
        self.seat = self.evening = self._told = self._match_id = None
        self.gone = self.playing = self.paused = self._deserted = self._overdue = self._deciding = False
        self.endings = self._cards = 0

    async def listen(self, service):
        try:
            async for response in service.events(EventsRequest(token=self.token, linger=True)):
                self._see(response.event)
        except Refusal as refusal:
            self._world.tell(f"{self._laptop} has no events: {refusal}")
        self.gone = True
        self._exit_if_script()

    def say(self, move):
        self._laptop.spawn(self._call("Send", move=move))

    def arrange(self, **change):
        self._laptop.spawn(self._call("Arrange", change=Change(**change)))

    def go_on(self):
        if self.paused and self.seat is not None and self._world.faults.lets_go_on(self._laptop):
            self.say("go_on")

    def _see(self, event):
        kind, world = event.WhichOneof("kind"), self._world
        if world.telling and self.is_owner:
            self._tell(kind, getattr(event, kind))
        match kind:
            case "seated":
                self.seat = event.seated.seat if event.seated.HasField("seat") else None
                self.playing, self._cards, self._match_id = True, 0, event.seated.match_id
            case "played":
                self._cards += 1
                last = self._cards == 40 - 40 % self._plan.seats
                world.faults.reach(LAST_SEEDS if last else self._cards)
            case "round_started":
                world.faults.reach(0)
            case "turn":
                self._laptop.spawn(self._move(event.turn))
            case "pause_asked" if self.seat in event.pause_asked.awaited:
                self.say("pause")
            case "paused":
                self.paused = not event.paused.awaited
                world.faults.note_pause()
                self.go_on()
            case "unpaused":
                self.paused = False
            case "deserted":
                self._deserted = not event.deserted.over
            case "grace_over":
                self._overdue = bool(event.grace_over.seats)
            case "evening":
                self.evening = event.evening
                self.playing &= event.evening.state != "between"
                if event.evening.HasField("takeover"):
                    self.arrange(ready=True)
            case "match_ended":
                self.playing = self.paused = self._deserted = self._overdue = False
                self.endings += 1
                self._laptop.endings_seen.add(self._match_id)
                world.faults.reach(LAST_SEEDS)
                self._exit_if_script()
        if kind in ("deserted", "grace_over", "evening") and not self._deciding and self._answer():
            self._deciding = True
            self._laptop.spawn(self._decide())

    def _exit_if_script(self):
        if self._laptop.script and self.is_owner and self._laptop.service and not self._laptop.owner_left:
            self._laptop.finish()

    async def _move(self, turn):
        world, plan = self._world, self._plan
        await asyncio.sleep(0 if world.encore else plan.think_s)
        move, ending = world.bot(turn), plan.ending if self._cards >= plan.ends_at else "play"
        if world.encore or ending == "resign":
            move = "resign"
        elif ending == "draw" and turn.can_offer_draw:
            move = "offer_draw"
        elif ending == "draw" and self._cards >= plan.ends_at + 2 * plan.seats:  # A bot never agrees.
            move = "resign"
        if move in ("resign", "offer_draw"):
            world.tell(f"{self._laptop}: {move}")
            world.resigned |= move == "resign" and not world.encore
            world.faults.reach(LAST_SEEDS)
        if not await self._call("Send", move=move, turn=turn.id) and move == "resign":
            # A resignation is refused just as somebody returns to a deserted table. This one was meant all the same.
            await asyncio.sleep(limits.ECHO_S)
            await self._call("Send", move=move, turn=turn.id)

    def _answer(self):
        """What this person would do about the wait just now. None is to wait."""
        if self._laptop.script or not self.is_owner or self._world.encore:
            return None
        choice = self.evening.choice if self.evening and self.evening.choice.yours else None
        offered = {
            "wait": choice or self._deserted,
            "void": choice and choice.can_void,
            "take_win": choice and choice.can_take_win,
            "go_on": choice and choice.can_go_on,
            "give_up": self._deserted and self.seat is not None,
            "resign": self._overdue and self.seat is not None,
        }
        answer = next((answer for answer in self._laptop.home.answers if offered[answer]), "wait")
        return None if answer == "wait" else answer

    async def _decide(self):
        await asyncio.sleep(self._laptop.home.answer_s)
        if (answer := self._answer()) and not self.gone:
            self._world.tell(f"{self._laptop} chooses: {answer}")
            self._world.stopped_waiting = True
            if answer in ("give_up", "resign"):
                await self._call("Send", move="resign")
            else:
                bench = self.evening.choice.bench
                stand_in = {"person": bench[0]} if bench else {"bot": "random"}
                choose = Choose(**(stand_in if answer == "go_on" else {answer: True}))
                await self._call("Arrange", change=Change(choose=choose))
        self._deciding = False

    async def _call(self, method, **fields):
        try:
            await self._laptop.call(method, token=self.token, **fields)
        except Refusal as refusal:
            self._world.tell(f"{self._laptop} is refused {fields.get('move', method)}: {refusal}")
            return False
        return True

    def _tell(self, kind, event):
        if kind == "evening":
            people = (
                f"{p.name}:{p.seat if p.HasField('seat') else '-'}{'!' * p.away}{'x' * p.left}" for p in event.people
            )
            told = f"{event.state}, keeper {event.keeper or '?'}, {' '.join(people)}, {event.matches} counted"
            told += f", choice {_line(event.choice)}" if event.HasField("choice") else ""
            if told != self._told:
                self._told = told
                self._world.tell(f"{self._laptop} sees the table: {told}")
        elif kind == "seated":
            self._world.tell(f"{self._laptop} sees match {event.match_id[:6]}: {', '.join(event.names)}")
        elif kind == "match_ended":
            self._world.tell(
                f"{self._laptop} sees the end: {event.reason}, {event.winners}. {' '.join(event.sentences)}"
            )
        elif kind in ("closed", "refused"):
            self._world.tell(f"{self._laptop} sees {kind}: {event.reason}")
        elif kind not in _NOT_TOLD:
            self._world.tell(f"{self._laptop} sees {kind} {_line(event)}")


def _line(message):
    return " ".join(str(message).split())
