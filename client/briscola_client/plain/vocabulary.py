"""What a person may type. English words work in every language, and accents and letter case make no difference."""

import difflib
import re
from collections.abc import Iterable
from typing import NamedTuple

from briscola_client.streams.stdout import unaccented
from briscola_client.text.howto import RANKS, SUITS
from briscola_client.text.language import N_, _
from briscola_node.rules import CARDS


class Command(NamedTuple):
    # Its first word is what the user types.
    usage: str
    summary: str
    # When `help` lists it: one of the words that `commands.occasions` gives.
    when: str

    @property
    def verb(self) -> str:
        return self.usage.split()[0]


COMMANDS = (
    Command(N_("bot [LEVEL]"), N_("give a free seat to a bot: easy, medium or hard"), "lobby"),
    Command(N_("seat NUMBER [NAME]"), N_("move to a free seat; the host may move or swap anybody"), "lobby"),
    Command(N_("remove NAME"), N_("free the seat of a player or a bot"), "lobby"),
    Command(N_("invite"), N_("show the command that others need to join"), "lobby"),
    Command(N_("address"), N_("show the invite for another of this computer's addresses"), "lobby"),
    Command(N_("start"), N_("start the next match"), "running"),
    Command(N_("set SETTING VALUE"), N_("change a setting of the next match; alone, list the settings"), "hosting"),
    Command(N_("close"), N_("end the evening for everybody"), "hosting"),
    Command(N_("deputy NAME"), N_("let somebody start matches and move people, or stop that"), "hosting"),
    Command(N_("same NAME"), N_("say that a newcomer is the absent guest of that name, on another phone"), "namesake"),
    Command(N_("ready"), N_("say that you want to play the next match, on the terms shown"), "between"),
    Command(N_("bench [NAME]"), N_("leave your seat and watch; on the bench, wait for a seat or stop"), "evening"),
    Command(N_("tournament [NUMBER]"), N_("list what you can do at the tournament, or choose from that list"), "board"),
    Command(N_("give NUMBER [NAME]"), N_("give a guest's seat to a bot, or to a guest on the bench"), "guests"),
    Command(N_("choose NUMBER"), N_("say what to do about a player who has not come back"), "choice"),
    Command(N_("wait"), N_("go on waiting for that player"), "wait"),
    Command(N_("replace [NAME]"), N_("go on with a bot in the empty seat, or with somebody from the bench"), "replace"),
    Command(N_("win"), N_("take the win"), "win"),
    Command(N_("void"), N_("end the match with no result"), "void"),
    Command(N_("bid RANK"), N_("bid a rank or, after the Two, a number of points"), "chiamata"),
    Command(N_("pass"), N_("drop out of the auction"), "chiamata"),
    Command(N_("call SUIT"), N_("name trumps, after winning the auction"), "chiamata"),
    Command(N_("signal [NUMBER]"), N_("signal to your side; alone, list the signals"), "signals"),
    Command(N_("cards"), N_("list your cards"), "seat"),
    Command(N_("hint"), N_("ask the coach what to play, against bots"), "hints"),
    Command(N_("table"), N_("describe the table: who is there, trumps, tricks and score"), "always"),
    Command(N_("gone"), N_("tell which trumps, Aces and Threes have been played"), "match"),
    Command(N_("score"), N_("tell the score"), "always"),
    Command(N_("say TEXT"), N_("chat with the table"), "always"),
    Command(N_("draw"), N_("offer a draw, on your turn"), "stock"),
    Command(N_("pause"), N_("pause the match for everybody"), "company"),
    Command(N_("continue"), N_("end a pause, or refuse one"), "company"),
    Command(N_("resign"), N_("give up the match"), "seat"),
    Command(N_("auto"), N_("let a bot play for you, or take your seat back"), "seat"),
    Command(N_("autoswitch"), N_("take every trump switch without being asked, or stop doing so"), "stock"),
    Command(N_("rematch"), N_("play again, once the match is over"), "seat"),
    Command(N_("rules"), N_("explain the game"), "always"),
    Command(N_("help"), N_("show this list"), "always"),
    Command(N_("quit"), N_("leave the table"), "always"),
)

_YES = {"yes", "y", "si", "s"}
_NO = {"no", "n"}
# The small words of a card's name, or of "play the ...", in all three languages.
_FILLERS = {"play", "card", "carta", "the", "of", "juego", "jugar", "el", "la", "de", "gioco", "gioca", "il", "l", "di"}

# What people end a word with, meaning nothing by it.
_PUNCTUATION = ".!?,:;)"


def folded(text: str) -> str:
    return unaccented(text).casefold().strip()


def typed_word(verb: str) -> str:
    """A command's verb in the current language. Empty if there is no such command."""
    return next((_(command.usage).split()[0] for command in COMMANDS if command.verb == verb), "")


def command_in(line: str) -> tuple[str, str]:
    """The English verb of the command that the line gives ("" if none), and the rest of the line."""
    if folded(line).replace("_", " ").rstrip(_PUNCTUATION) == "go on":
        return "continue", ""
    word, rest = [*line.split(maxsplit=1), "", ""][:2]
    word = "help" if word == "?" else folded(word).lstrip("/¡¿").rstrip(_PUNCTUATION)
    for command in COMMANDS:
        # A command that takes nothing must be the whole line, so that chat such as "quit stalling" is not obeyed.
        if word in (command.verb, folded(_(command.usage).split()[0])) and (not rest or " " in command.usage):
            return command.verb, rest.strip()
    return "", ""


def command_like(line: str) -> str:
    """The command, in the user's language, that the line's first word may be a slip for. Empty if there is none."""
    usages = {folded(word.split()[0]): _(each.usage) for each in COMMANDS for word in (each.usage, _(each.usage))}
    close = difflib.get_close_matches([*folded(line).split(), ""][0], usages, n=1, cutoff=0.75)
    return usages[close[0]] if close else ""


def number_in(line: str) -> int | None:
    """The number that is all the line says: "3", "3.", "#3" or "play 3"."""
    words = [word for word in re.findall(r"-?\w+", line) if folded(word) not in _FILLERS]
    return int(words[0]) if len(words) == 1 and words[0].isdecimal() and len(words[0]) < 9 else None


def yes_or_no(line: str) -> bool | None:
    word = folded(line).lstrip("¡").rstrip(_PUNCTUATION)
    return True if word in _YES else False if word in _NO else None


def is_choice(line: str) -> bool:
    """Whether the line could answer some turn."""
    answers = ("switch", "accept", "decline")
    return (
        number_in(line) is not None
        or folded(line) in answers
        or yes_or_no(line) is not None
        or bool(cards_named(line, CARDS))
        or (line.isascii() and bid_in(line) is not None)
        or folded(line).startswith(("bid:", "call:"))
    )


def cards_named(line: str, cards: Iterable[str]) -> list[str]:
    """The cards that fit all of the line's words: "ace", "coins", "7 of cups", "Sota de oros" or a code, "Ao"."""
    words = set(re.findall(r"\w+", folded(line))) - _FILLERS
    # A number alone is a place in the hand, never a rank.
    if all(word.isdigit() for word in words):
        return []
    return [card for card in cards if words <= _words_for(card)]


def bid_in(line: str) -> tuple[str, int] | None:
    """The rank that the line names, and any points: "king", "3", "two 70". Points alone go with the Two."""
    words = [word for word in re.findall(r"\w+", folded(line)) if word not in {*_FILLERS, "bid"}]
    points = int(words.pop()) if words and re.fullmatch(r"[6-9][0-9]|1[0-9][0-9]", words[-1]) else 0
    if not words:
        return ("2", points) if points else None
    for rank in RANKS:
        if len(words) == 1 and words[0] in map(folded, (rank.code, rank.printed, rank.name, _(rank.name))):
            return rank.code, points
    return None


def _words_for(card: str) -> set[str]:
    rank = next(rank for rank in RANKS if rank.code == card[0])
    suit = SUITS[card[1]]
    names = (card, rank.printed, rank.name, _(rank.name), suit, _(suit), suit[:-1], _(suit).removesuffix("s"))
    return set(map(folded, names))
