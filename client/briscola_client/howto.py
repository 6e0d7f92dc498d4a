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
            N_(
                "Each player puts down one card. Those cards are a trick: the best of them takes it, "
                "and its owner scores every card in it."
            ),
            N_("The cards are worth 120 points in all. Most points wins the round, so 61 always wins."),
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
            N_("The Jack (10) stands, the Queen (11) is drawn as a rider on a horse, and the King (12) wears a crown."),
            N_("A Neapolitan deck numbers these three 8, 9 and 10."),
        ),
    ),
    Section(
        N_("A trick"),
        (
            N_("You hold three cards. The rest lie face down in a pile, the stock, with one card face up under it."),
            N_("That card's suit is trumps: any card of that suit beats every card of the other suits."),
            N_("One player leads, by playing any card. The others each play one in turn, of whatever suit they like."),
            N_("The strongest trump takes the trick. With no trump, the strongest card of the suit led takes it."),
            N_(
                "For example, cups are trumps and the King of swords is led. The Ace of coins loses to it, "
                "the Three of swords beats it, and even the Two of cups beats them all."
            ),
            N_("Then everybody draws a card, and the trick's winner leads. The face-up card is the last one drawn."),
            N_("When the stock is gone, you play out the cards that you hold, and the points are counted."),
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
