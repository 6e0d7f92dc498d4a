"""Seeded rounds as replays, and exercises played through their seat."""

import random
from contextlib import aclosing

from briscola.v1.game_pb2 import Settings
from briscola.v1.profile_pb2 import PastMatch, Replay
from briscola_client.bots import built_in
from briscola_client.coach.chances import fill_chances
from briscola_client.view.fold import fold
from briscola_client.view.table import TableView
from briscola_node.game.frames import Made, round_frames
from briscola_node.game.open_deal import OpenDeal
from briscola_node.game.settings import rules_of, with_defaults
from briscola_node.game.view import sides

MODES = {
    "two": {},
    "three": {"seats": 3},
    "three italian": {"seats": 3, "rules": "italian"},
    "four": {"seats": 4},
    "couples": {"couples": True},
    "signals": {"couples": True, "signals": True},
    "six": {"seats": 6},
    "chiamata": {"rules": "chiamata"},
}
NAMES = ("Ana", "Bo", "Cy", "Di", "Ed", "Flo")


def played(mode="two", seed=0, bot="random"):
    """One round, in which Ana has seat 0 and plays as the bot. The others play as `greedy`."""
    settings = with_defaults(Settings(**MODES[mode]))
    rules, own = rules_of(settings), built_in(bot, str(seed))
    deal, moves = OpenDeal(rules, random.Random(seed).sample(rules.deck, len(rules.deck)), hand=seed % rules.seats), []
    while turn := deal.turn():
        bids = turn.decision == "bid"  # A random bidder would promise anything.
        moves.append(Made(deal.game, (own if turn.seat == 0 and not bids else built_in("greedy"))(turn)))
        deal.answer(moves[-1].move)
    round = deal.game.in_play
    match = PastMatch(
        match_id=f"{seed:064x}",
        ended_at=f"2025-03-{1 + seed % 28:02}T20:00:00Z",
        settings=settings,
        names=NAMES[: rules.seats],
        seat=0,
        reason="played",
        result="won" if 0 in round.winners else "lost",
        winners=round.winners,
        sides=sides(rules),
        points=round.points,
    )
    return Replay(match=match, frames=round_frames(moves, deal.game, {}, None))


def analysed(replay, seats=None):
    for frame in replay.frames:
        if seats is None or frame.seat in seats:
            fill_chances(frame)
    return replay


def judged(replay, costs=None):
    """With made-up chances, for tests of what follows from them: every move is even, but those that `costs` names.

    `costs` is by frame.
    """
    for number, frame in enumerate(replay.frames):
        cost = (costs or {}).get(number, 0)
        for move in frame.legal:
            frame.chances.add(move=move, win=0.5 - cost * (move == frame.move))
    return replay


def choices_of(replay, seat):
    """The frames in which the seat chose among cards."""
    return [
        n
        for n, frame in enumerate(replay.frames)
        if frame.seat == seat and len(frame.legal) > 1 and frame.trump and frame.move in frame.cards
    ]


async def sit_through(seat, choose):
    """Every event of an exercise. `choose` gets each turn, and the advice that came with it.

    A signal that the coach asks for is sent.
    """
    told, advice, asked = [], None, None
    async with aclosing(seat.events()) as events:
        async for event in events:
            told.append(event)
            if event.HasField("advice"):
                advice = event.advice
            elif event.HasField("turn"):
                asked = event.turn
            else:
                continue
            if asked and advice and advice.signal:
                await seat.signal(advice.signal)  # New advice follows.
            elif asked:
                await seat.move(choose(asked, advice), asked.id)
                asked = None
    return told


def view_after(events):
    view = TableView()
    for event in events:
        view = fold(view, event, 0).view
    return view


def bodies(events, kind):
    return [getattr(event, kind) for event in events if event.HasField(kind)]
