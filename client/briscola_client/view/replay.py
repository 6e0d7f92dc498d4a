"""A finished match as views, so that a replay is drawn just as a live table is."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from briscola.v1.events_pb2 import MatchEnded, RoundEnded
from briscola.v1.game_pb2 import Contract, Occupant
from briscola.v1.profile_pb2 import Frame, PastMatch, Replay
from briscola_client.text.language import _, the_card
from briscola_client.text.phrases import bot_level
from briscola_client.view import chiamata
from briscola_client.view.fold import MOST_SIGNALS, sides_from
from briscola_client.view.narration import score, trick_line
from briscola_client.view.results import match_result, round_result
from briscola_client.view.signals import signal_line
from briscola_client.view.table import Auction, Bid, Play, TableView, Trick, Wait
from briscola_node.rules import CARDS, POINTS


class Position(NamedTuple):
    """One stop in a replay."""

    view: TableView
    caption: str
    # The frame that it shows. A trick that has been taken is shown with the frame of its last card.
    frame: int
    # The move that is about to be made, and what the expert bot would have done instead.
    move: str = ""
    advice: str = ""


def view_of_match(match: PastMatch) -> TableView:
    """Who played, and on which sides."""
    return TableView(
        settings=match.settings,
        sides=sides_from(match.sides),
        occupants=_occupants(match.names),
        seat=match.seat if match.HasField("seat") else None,
        match_id=match.match_id,
        waits=True,  # Screens then say nothing of nodes and hosts, as in a game against one's own bots.
        rounds_won=tuple(match.rounds_won),
        totals=tuple(match.totals),
        points=tuple(match.points or match.points_so_far),
    )


def ending_of(match: PastMatch) -> MatchEnded:
    return MatchEnded(
        reason=match.reason,
        winners=match.winners,
        at_fault=match.at_fault,
        resigned=match.resigned,
        absent=match.absent,
        standings=match.standings,
        totals=match.totals,
    )


def view_of_frame(match: TableView, frame: Frame) -> TableView:
    """The table just before the frame's move, with every card face up that the record reveals.

    So Chiamata's partner is known from the call on.
    """
    called = frame.HasField("caller") and frame.trump
    holders = [play.seat for play in (*frame.seen, *frame.trick) if play.card == frame.trump]
    holders += [seat for seat, hand in enumerate(frame.hands) if frame.trump in hand.cards]
    bids = tuple(Bid(bid.seat, bid.rank, bid.points) for bid in frame.auction)
    return replace(
        match,
        occupants=_occupants(frame.names) or match.occupants,
        round=frame.round,
        trump=frame.trump,
        stock=frame.stock,
        hands=tuple(_arranged(hand.cards, sort=match.chiamata) for hand in frame.hands),
        points=tuple(frame.points),
        rounds_won=tuple(frame.rounds_won),
        totals=tuple(frame.totals),
        auction=Auction(bids, frame.caller, next(iter(holders), None)) if called else Auction(bids),
        trick=Trick(tuple(Play(play.seat, play.card) for play in frame.trick)),
        last_trick=Trick(tuple(Play(play.seat, play.card) for play in frame.last_trick)),
        waiting=Wait((frame.seat,), "card") if frame.move else Wait(),
    )


def positions(replay: Replay) -> list[Position]:
    """The table before each move, with each trick as it was taken, each round's score, and the ending."""
    match, found = view_of_match(replay.match), []
    tricks: tuple[Trick, ...] = ()
    rounds: tuple[RoundEnded, ...] = ()
    signalled: dict[int, tuple[str, ...]] = {}
    for number, (frame, following) in enumerate(zip_longest(replay.frames, replay.frames[1:])):
        for each in frame.new_signals:
            others = (word for word in signalled.get(each.seat, ()) if word != each.signal)
            signalled = {**signalled, each.seat: (*others, each.signal)[-MOST_SIGNALS:]}
        view = replace(view_of_frame(match, frame), tricks=tricks, last_trick=tricks[-1] if tricks else Trick())
        if frame.final_points and not frame.move:
            rounds += (_round_ended(frame, rounds[-1].totals if rounds else replay.frames[0].totals),)
        view = replace(view, rounds=rounds, signalled=signalled)
        if not frame.move:
            found.append(Position(view, _score_caption(view, frame), number))
            tricks, signalled = (), {}
            continue
        found.append(Position(view, move_caption(view, frame), number, frame.move, frame.advice))
        if frame.trick and not following.trick:
            found.append(_trick_taken(view, frame, following, number))
            tricks, signalled = (*tricks, found[-1].view.trick), {}
    if found:
        last = found.pop()
        outcome = match_result(last.view, ending_of(replay.match))
        played_out = [last.caption] if replay.match.reason == "played" else []
        found.append(last._replace(caption=" ".join([*played_out, *outcome.reasons, outcome.headline])))
    return found


def move_caption(view: TableView, frame: Frame) -> str:
    name, move = view.name(frame.seat), frame.move
    if move in POINTS:
        caption = _("{name} plays {card}.", name=name, card=the_card(move))
    elif move == "switch":
        caption = _("{name} switches for {card}.", name=name, card=the_card(frame.trump))
    elif move == "draw":
        caption = _("{name} could switch, but draws.", name=name)
    elif move == "pass":
        caption = _("{name} passes.", name=name)
    elif move.startswith("bid:"):
        caption = _("{name} bids: {bid}.", name=name, bid=chiamata.move_name(view, move))
    else:
        caption = _("{name} calls: {card}.", name=name, card=chiamata.move_name(view, move))
    return f"{caption} {made_for(frame)}".strip()


def made_for(frame: Frame) -> str:
    """Empty unless a bot or the clock made the move in its player's stead."""
    return {"clock": _("The clock made this move."), "bot": _("A bot made this move.")}.get(frame.by, "")


def signal_lines(view: TableView, frame: Frame) -> list[str]:
    """The signals that came just before the frame's move. A replay names everybody, so there is no "you" in them."""
    return [signal_line(replace(view, seat=None), each.seat, each.signal) for each in frame.new_signals]


def trick_starts(replay: Replay) -> dict[tuple[int, int], int]:
    """By round and trick, the frame with which each trick begins. An auction is trick 0."""
    starts: dict[tuple[int, int], int] = {}
    for number, frame in enumerate(replay.frames):
        if frame.move in POINTS or (frame.move and not frame.trump):
            starts.setdefault((frame.round, len(frame.seen) // frame.seats + bool(frame.trump)), number)
    return starts


def advice_line(view: TableView, move: str) -> str:
    """What the expert bot would have done instead. Empty if there is no such move."""
    if move == "switch":
        return _("The expert bot would switch.")
    if move == "draw":
        return _("The expert bot would not switch.")
    if move in POINTS:
        return _("The expert bot would play {card}.", card=the_card(move))
    return move and _("The expert bot would say: {bid}.", bid=chiamata.move_name(view, move))


def _occupants(names: Sequence[str]) -> tuple[Occupant, ...]:
    return tuple(
        Occupant(seat=seat, name=name, kind="bot" if bot_level(name) else "player") for seat, name in enumerate(names)
    )


def _arranged(cards: Sequence[str], *, sort: bool) -> tuple[str, ...]:
    """Eight cards are sorted by suit and strength, with any hidden ones last."""
    return tuple(sorted(cards, key=lambda card: -CARDS.index(card) if card else 1) if sort else cards)


def _trick_taken(view: TableView, frame: Frame, following: Frame, number: int) -> Position:
    """The finished trick, still on the table. No frame shows this, so its taker is read from the next frame's mover."""
    taker = following.seat
    points = following.points[taker] - frame.points[taker]
    view = replace(
        view,
        hands=tuple(tuple(None if card == frame.move else card for card in hand) for hand in view.hands),
        trick=Trick((*view.trick.plays, Play(frame.seat, frame.move)), taker, points),
        points=tuple(following.points),
        auction=view_of_frame(view, following).auction,
        waiting=Wait(),
    )
    return Position(view, trick_line(view, taker, points), number)


def _round_ended(last: Frame, totals_before: Sequence[int]) -> RoundEnded:
    """From the last frame of a round that was played out."""
    ended = RoundEnded(
        points=last.final_points, winners=last.final_winners, rounds_won=last.rounds_won, totals=last.totals
    )
    if last.HasField("partner"):
        taken = sum(last.final_points[seat] for seat in {last.caller, last.partner})
        ended.scores.extend(now - before for now, before in zip(last.totals, totals_before, strict=True))
        ended.contract.CopyFrom(
            Contract(caller=last.caller, partner=last.partner, card=last.trump, promised=last.promised, taken=taken)
        )
    return ended


def _score_caption(view: TableView, frame: Frame) -> str:
    if frame.final_points and frame.HasField("partner"):
        return f"{chiamata.contract_line(view, view.rounds[-1].contract)} {chiamata.totals_line(view)}"
    caption = _("Points: {score}.", score=score(view))
    if view.settings.rounds == 1 or not frame.final_points:
        return caption
    return f"{caption} {round_result(view, RoundEnded(winners=frame.final_winners)).headline}"
