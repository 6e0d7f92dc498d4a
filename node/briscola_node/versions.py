"""The versions of what nodes exchange. Each stored format has its own, beside it."""

from collections.abc import Collection, Iterable

from briscola_node.names import tidy
from briscola_node.refusal import Code, Refusal

# Of the greeting and the envelopes. Two nodes can talk only if theirs are equal, so any change to those raises it.
LINK_VERSION = 2

# A charter's version says whether its settings require any feature. Records hold charters, so both stay readable.
PLAIN_CHARTER = 1
CHARTER_WITH_FEATURES = 2

# The ways to play that a charter can require. A record that names another is from a newer Briscola.
CONTINUED = "continued"
FEATURES = frozenset({CONTINUED, "stand_in", "six_seats", "signals", "chiamata"})

_MOST_NAMED = 100  # Characters, since a peer chooses the names.


def charter_version(required: Collection[str]) -> int:
    return CHARTER_WITH_FEATURES if required else PLAIN_CHARTER


def check_features(required: Iterable[str]) -> None:
    """Raises a Refusal, worded for the node that lacks them, unless every required feature is supported."""
    if lacking := [feature for feature in required if feature not in FEATURES]:
        raise Refusal(
            "That table needs something that your Briscola lacks: {features}. Update Briscola.",
            Code.NEEDS_UPDATE,
            features=tidy(", ".join(lacking)[:_MOST_NAMED]),
        )


def other_link_version(theirs: int) -> Refusal:
    return Refusal(
        "One node speaks protocol version {theirs} and the other version {ours}. Update the older Briscola.",
        Code.NEEDS_UPDATE,
        theirs=theirs,
        ours=LINK_VERSION,
    )
