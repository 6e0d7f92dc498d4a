"""The coach's review of a match, and its measure of a player's progress, in the current language."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from briscola.v1.profile_pb2 import Replay
from briscola_client.bots.strength import RATINGS
from briscola_client.coach.chances import AS_GOOD, best_of, cost_of, is_bid, percent, view_in
from briscola_client.coach.progress import LEAST_ROUNDS, Progress
from briscola_client.coach.reasons import explanation
from briscola_client.coach.review import LAPSE_COST, Review, mistake_in
from briscola_client.text.language import _, ngettext
from briscola_client.text.phrases import player_name
from briscola_client.view import chiamata
from briscola_client.view.coaching import move_label, said
from briscola_client.view.replay import view_of_frame, view_of_match
from briscola_client.view.table import TableView
from briscola_node.rules import CARDS, POINTS

# Less luck than this, in a round, is not worth a word.
_SOME_LUCK = 0.15
# Of an auction's many bids, only the likeliest few are listed.
_MOST_BIDS = 4


class Option(NamedTuple):
    """One legal move of a position that has been judged."""

    move: str
    label: str
    percent: int
    played: bool
    # Whether the coach recommends it: the move that was made, if that was no mistake, and otherwise the best.
    best: bool


class Row(NamedTuple):
    """One part of a match's balance, in points of chance a round."""

    label: str
    points: int

    @property
    def signed(self) -> str:
        return f"{self.points:+}".replace("-", "−") if self.points else "0"


def options(replay: Replay, number: int) -> list[Option]:
    frame = replay.frames[number]
    if not frame.chances:
        return []
    chances = list(frame.chances)
    if is_bid(frame.move):
        likeliest = sorted(chances, key=lambda chance: (chance.move != frame.move, -chance.win))[:_MOST_BIDS]
        chances = [chance for chance in chances if chance in likeliest]
    elif frame.auction and frame.move in POINTS:
        chances.sort(key=lambda chance: -CARDS.index(chance.move))  # As the replay shows a hand of eight.
    best = best_of(chances).move if cost_of(frame.move, chances) >= AS_GOOD else frame.move
    view = view_of_frame(view_of_match(replay.match), frame)
    return [
        Option(each.move, move_label(view, each.move), percent(each.win), each.move == frame.move, each.move == best)
        for each in chances
    ]


def judgement(replay: Replay, number: int) -> list[str]:
    """What the coach makes of a frame's move. Empty if there is nothing to say."""
    frame = replay.frames[number]
    if frame.move and not frame.legal:
        return [_("The record hides this hand, so the move cannot be judged.")]
    if mistake := mistake_in(frame, number):
        view = view_of_frame(view_of_match(replay.match), frame)
        lines = explanation(view_in(frame), frame.move, mistake.better, frame.chances, frame.cause)
        return [said(line, view) for line in lines]
    return [_("A good move.")] if len(frame.chances) > 1 and not (is_bid(frame.move) or frame.by) else []


def mover(replay: Replay, number: int, seat: int) -> str:
    """Who made a frame's move, in a word or two. Empty if it was the own player of the seat that is reviewed."""
    frame = replay.frames[number]
    if frame.by in ("clock", "bot"):
        return _("The clock") if frame.by == "clock" else _("A bot")
    if frame.move and (frame.by or frame.seat != seat):
        return view_of_frame(view_of_match(replay.match), frame).name(frame.seat)
    return ""


def place_name(replay: Replay, number: int) -> str:
    """Where a frame lies in the match: "Round 2, trick 7"."""
    frame = replay.frames[number]
    several = replay.frames[0].round != replay.frames[-1].round
    if not frame.move:
        return _("End of round {round}", round=frame.round) if several else _("The end")
    if not frame.trump:
        return _("Round {round}, auction", round=frame.round) if several else _("The auction")
    trick = len(frame.seen) // frame.seats + (frame.move in POINTS)
    return _("Round {round}, trick {n}", round=frame.round, n=trick) if several else _("Trick {n}", n=trick)


def standing(view: TableView, seat: int) -> str:
    """The round's points, with the seat's side first. In Chiamata, the seat's part says more."""
    if view.chiamata:
        return chiamata.role(replace(view, seat=seat), seat)
    return "–".join(str(view.points_of(side)) for side in sorted(view.sides, key=lambda side: seat not in side))


def cost_phrase(cost: float) -> str:
    return f"−{percent(cost)}%"


def verdict(review: Review) -> str:
    """Luck and play, in a sentence each. The cards are not blamed where partners gave away more than luck did."""
    balance = review.balance
    if not balance.rounds:
        return _("None of these moves can be judged.")
    luck, own, partners = (each / balance.rounds for each in (balance.luck, balance.given_away, balance.by_partners))
    lines = []
    if partners >= LAPSE_COST and balance.rounds == 1:
        lines.append(_("The rest of your side gave away {n}% in chances.", n=percent(partners)))
    elif partners >= LAPSE_COST:
        lines.append(_("The rest of your side gave away {n}% in chances a round.", n=percent(partners)))
    if abs(luck) < _SOME_LUCK:
        lines.append(_("The cards were about even."))
    elif luck > 0:
        lines.append(_("The cards were with you."))
    elif -luck > partners:
        lines.append(_("The cards were against you."))
    if not review.mistakes:
        lines.append(_("You made no real mistake."))
    elif balance.rounds == 1:
        lines.append(_("Your moves gave away {n}% in chances.", n=percent(own)))
    else:
        lines.append(_("Your moves gave away {n}% in chances a round.", n=percent(own)))
    return " ".join(lines)


def balance_rows(review: Review) -> list[Row]:
    """The rows add up to the result less the even start, which are the two figures in `balance_line`."""
    balance = review.balance
    if not balance.rounds:
        return []
    even, result, own, others, partners = (
        percent(figure / balance.rounds)
        for figure in (balance.even, balance.result, balance.given_away, balance.others, balance.by_partners)
    )
    return [
        Row(_("Luck"), result - even + own - others),
        Row(_("Your play"), -own),
        *[Row(_("Partners' play"), -partners)] * bool(partners),
        Row(_("Others' play"), others + partners),
    ]


def balance_line(review: Review) -> str:
    balance = review.balance
    if not balance.rounds:
        return ""
    even, result = percent(balance.even / balance.rounds), percent(balance.result / balance.rounds)
    if balance.rounds == 1:
        return _("What took your chance from an even {even}% to {result}%:", even=even, result=result)
    return _("What took your chance from an even {even}% to {result}%, in an average round:", even=even, result=result)


def notes(review: Review) -> list[str]:
    """What the review leaves out."""
    lines = []
    if review.hidden:
        lines.append(
            ngettext(
                "The record hides some hands, so {n} move could not be judged.",
                "The record hides some hands, so {n} moves could not be judged.",
                review.hidden,
            )
        )
    if review.not_own:
        lines.append(
            ngettext(
                "{n} move was made for you, and is not counted as yours.",
                "{n} moves were made for you, and are not counted as yours.",
                review.not_own,
            )
        )
    return lines


def bot_ratings() -> list[tuple[str, int]]:
    """The scale's marks, weakest first."""
    return [(player_name(f"{bot.capitalize()} bot"), RATINGS[bot]) for bot in sorted(RATINGS, key=RATINGS.__getitem__)]


def progress_lines(progress: Progress) -> list[str]:
    if progress.rating is None or progress.given_away is None:
        return [_("The coach rates you once you have played {n} rounds yourself.", n=LEAST_ROUNDS)]
    nearest, _rating = min(bot_ratings(), key=lambda bot: abs(bot[1] - (progress.rating or 0)))
    return [
        _("Your rating is {rating}. The nearest bot is: {bot}.", rating=progress.rating, bot=nearest),
        _("Lately you give away {n}% in chances a round.", n=percent(progress.given_away)),
    ]
