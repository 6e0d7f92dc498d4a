"""The rules page that every screen shows. All of its text is msgids: show each through `_`."""

from typing import NamedTuple

from briscola_client.language import N_


class Section(NamedTuple):
    title: str
    paragraphs: tuple[str, ...]


class Rank(NamedTuple):
    # As in a card's code, and as a Spanish deck prints it.
    code: str
    printed: str
    name: str
    points: int


TITLE = N_("How to play")

SECTIONS = (
    Section(
        N_("The aim"),
        (
            N_("Take tricks that hold valuable cards. A round has 120 points, and the side with most wins it."),
            N_("The first side to win the agreed number of rounds wins the match."),
        ),
    ),
    Section(
        N_("The cards"),
        (
            N_("There are forty cards in four suits: coins, cups, swords and clubs."),
            N_(
                "From the strongest down: Ace (11 points), Three (10), King (4), Queen (3), Jack (2), "
                "then Seven, Six, Five, Four and Two, which are worth nothing."
            ),
        ),
    ),
    Section(
        N_("A trick"),
        (
            N_("You hold three cards. One more lies face up under the stock, and its suit is trumps."),
            N_("Each player in turn plays any one card. You never have to follow suit."),
            N_("The strongest trump takes the trick. With no trump, the strongest card of the suit led takes it."),
            N_("Then everybody draws a card, and the trick's winner leads. The face-up card is the last one drawn."),
        ),
    ),
    Section(
        N_("The trump switch"),
        (
            N_(
                "When you have just taken a trick, you may take the face-up card: give the Seven of trumps "
                "for a card that is worth points, or the Two of trumps for one that is not."
            ),
        ),
    ),
    Section(
        N_("Three or four players"),
        (
            N_("Play passes to the right. With three players the Twos are left out."),
            N_("In couples, partners sit opposite each other and share their points."),
        ),
    ),
    Section(
        N_("Ties, draws and leaving"),
        (
            N_("A tied round goes to the tied side that played first in its first trick."),
            N_("On your turn you may offer a draw. If everybody accepts, the match ends drawn."),
            N_("If your time runs out, a cheap card is played for you. If you resign or stay away too long, you lose."),
        ),
    ),
    Section(
        N_("Italian rules"),
        (
            N_(
                "There is no trump switch, and a tied round counts for nobody. "
                "With three players only the Two of clubs is left out."
            ),
        ),
    ),
)

# The key to the cards, strongest first.
RANKS = (
    Rank("A", "1", N_("Ace"), 11),
    Rank("3", "3", N_("Three"), 10),
    Rank("K", "12", N_("King"), 4),
    Rank("Q", "11", N_("Queen"), 3),
    Rank("J", "10", N_("Jack"), 2),
    Rank("7", "7", N_("Seven"), 0),
    Rank("6", "6", N_("Six"), 0),
    Rank("5", "5", N_("Five"), 0),
    Rank("4", "4", N_("Four"), 0),
    Rank("2", "2", N_("Two"), 0),
)

SUITS = {"o": N_("coins"), "c": N_("cups"), "e": N_("swords"), "b": N_("clubs")}
