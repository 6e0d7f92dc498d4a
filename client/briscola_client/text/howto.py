"""The rules page that every screen shows. All of its text is msgids: show each through `_`."""

from typing import NamedTuple

from briscola_client.text.language import N_, _


class Pictured(NamedTuple):
    """One card of an example."""

    card: str
    label: str
    lit: bool = False  # It is the card that the example is about.


class Example(NamedTuple):
    cards: tuple[Pictured, ...]
    caption: str  # It also makes sense without the cards.


class Gesture(NamedTuple):
    signal: str
    looks: str  # Worded to follow a name.
    meaning: str


class Section(NamedTuple):
    title: str
    paragraphs: tuple[str, ...]
    examples: tuple[Example, ...] = ()
    gestures: tuple[Gesture, ...] = ()
    has_key: bool = False  # Whether the key to the cards belongs here.
    rules: str = ""  # The setting `rules` of the game that it is about, if it is about one alone.


class Rank(NamedTuple):
    # As in a card's code, and as a Spanish deck prints it.
    code: str
    printed: str
    name: str
    points: int


TITLE = N_("How to play")

GESTURES = (
    Gesture("ace", N_("purses the lips"), N_("Ace of trumps")),
    Gesture("three", N_("twists the mouth"), N_("Three of trumps")),
    Gesture("king", N_("looks up"), N_("King of trumps")),
    Gesture("queen", N_("lifts a shoulder"), N_("Queen of trumps")),
    Gesture("jack", N_("shows the tongue"), N_("Jack of trumps")),
    Gesture("trump", N_("winks"), N_("A small trump")),
    Gesture("load", N_("puffs the cheeks"), N_("A plain Ace or Three")),
    Gesture("nothing", N_("shuts the eyes"), N_("Nothing good")),
    Gesture("play_load", N_("nods"), N_("Play big points")),
    Gesture("play_trump", N_("taps the table"), N_("Play a trump")),
    Gesture("play_low", N_("shakes the head"), N_("Play low")),
)

_TRUMPS = Pictured("5c", N_("trumps"))
_LED, _ANSWER = N_("led"), N_("played next")
_GIVEN, _TAKEN = N_("you give"), N_("you take")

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
            N_(
                "The Jack is numbered 10 and stands. The Queen, 11, is drawn as a rider on a horse. "
                "The King, 12, wears a crown."
            ),
            N_("A Neapolitan deck numbers these three 8, 9 and 10."),
        ),
        has_key=True,
    ),
    Section(
        N_("A trick"),
        (
            N_("You hold three cards. The rest lie face down in a pile, the stock, with one card face up under it."),
            N_("That card's suit is trumps: any card of that suit beats every card of the other suits."),
            N_("One player leads, by playing any card. The others each play one in turn, of whatever suit they like."),
            N_("The strongest trump takes the trick. With no trump, the strongest card of the suit led takes it."),
            N_("Then everybody draws a card, and the trick's winner leads. The face-up card is the last one drawn."),
            N_("When the stock is gone, you play out the cards that you hold, and the points are counted."),
        ),
        (
            Example(
                (_TRUMPS, Pictured("Ke", _LED), Pictured("3e", _ANSWER, lit=True)),
                N_("In the same suit the stronger card wins: the Three of swords takes the King, and 14 points."),
            ),
            Example(
                (_TRUMPS, Pictured("4e", _LED, lit=True), Pictured("Ao", _ANSWER)),
                N_("Another suit loses, unless it is trumps: the Four of swords, led, takes the Ace of coins."),
            ),
            Example(
                (_TRUMPS, Pictured("Ae", _LED), Pictured("2c", _ANSWER, lit=True)),
                N_("Cups are trumps, so even their Two takes the Ace of swords, and its 11 points."),
            ),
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
        (
            Example(
                (Pictured("7c", _GIVEN), Pictured("Ac", _TAKEN, lit=True)),
                N_("The Ace of cups lies face up and is worth points, so it costs the Seven of cups."),
            ),
            Example(
                (Pictured("2c", _GIVEN), Pictured("6c", _TAKEN, lit=True)),
                N_("The Six of cups lies face up and is worth nothing, so it costs the Two of cups."),
            ),
        ),
    ),
    Section(
        N_("More than two players"),
        (
            N_("Play passes to the right. With three players the Twos are left out."),
            N_("In couples, partners sit opposite each other and share their points."),
            N_("Six play in two teams of three, seated in turn. The Twos are left out, so a round has six tricks."),
        ),
    ),
    Section(
        N_("Signals"),
        (
            N_(
                "Couples and teams may choose to play with signals. After the first trick you can tell your side "
                "what you hold, or ask it to play something, at any moment. The other side sees nothing."
            ),
            N_("A signal need not be true. Once the stock is gone, partners see each other's cards."),
        ),
        gestures=GESTURES,
    ),
    Section(
        N_("Ties, draws and leaving"),
        (
            N_("A tied round goes to the tied side that played first in its first trick."),
            N_("On your turn you may offer a draw. If everybody accepts, the match ends drawn."),
            N_("If your time runs out, a cheap card is played for you. If you resign or walk away, you lose."),
            N_("If a network fails and nobody can tell whose, the match waits, or ends with no result."),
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
        rules="italian",
    ),
    Section(
        N_("Chiamata, for five"),
        (
            N_(
                "Everybody gets eight cards, and there is no stock. You bid for the right to choose trumps "
                "and to call a card: whoever holds that card is your secret partner."
            ),
            N_(
                "In turn, each player bids or passes. A bid names the rank that you would call, and must be weaker "
                "than the last: Ace, Three, King and so on, down to the Two. It promises 61 points."
            ),
            N_(
                "After the Two, each bid promises more points, up to 120. Whoever passes is out of the auction, "
                "and if the first four pass, the fifth must bid."
            ),
            N_(
                "The last bidder is the caller, and names a suit. It is trumps, and the rank bid in that suit is the "
                "called card. Nobody else knows who holds it until it is played. Tricks are taken as always."
            ),
            N_(
                "If caller and partner together take the points promised, the caller scores +2, the partner +1 and "
                "each of the others −1. If they fall short, it is the other way round."
            ),
            N_("A caller who holds the called card plays alone, and wins or loses 4."),
            N_("After the agreed number of rounds, the highest total wins. There is no switch, and no draw."),
        ),
        (
            Example(
                (*(Pictured(card, N_("yours")) for card in ("Ao", "3o", "Qo")), Pictured("Ko", N_("called"), lit=True)),
                N_(
                    "You hold the Ace, Three and Queen of coins, so you bid the King. If the others pass, "
                    "you call coins, and whoever has the King of coins is on your side."
                ),
            ),
        ),
        rules="chiamata",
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


def sections_for(rules: str) -> list[Section]:
    """All the sections, beginning with that of the game being played, if it has one of its own."""
    return sorted(SECTIONS, key=lambda section: not (rules and section.rules == rules))


def in_words(section: Section) -> list[str]:
    """All that a section says, translated, for a screen with no pictures."""
    captions = (example.caption for example in section.examples)
    return [*map(_, (*section.paragraphs, *captions)), *map(gesture_line, section.gestures)]


def gesture_line(gesture: Gesture) -> str:
    return f"{_(gesture.meaning)}: {_(gesture.looks)}."
