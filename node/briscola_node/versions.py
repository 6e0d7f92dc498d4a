"""The versions of what nodes exchange, and the features that a node has. Each stored format has its own, beside it."""

from collections.abc import Collection, Iterable

from briscola_node.names import tidy
from briscola_node.refusal import Code, Refusal

# Of the greeting and the envelopes. Two nodes can talk only if theirs are equal, so new things come as features.
LINK_VERSION = 1

# A charter that requires no feature is the one that release 1.0 signs. That release refuses any other version, so it
# never signs settings that it does not know.
PLAIN_CHARTER = 1
CHARTER_WITH_FEATURES = 2

# What this node can do beyond a plain match. A setting that older nodes would get wrong adds its name here.
# The first three are optional: a match uses them where its members have them, and its charter need not say so.
PLAYED_BY, PAUSE, CONTINUED = "played_by", "pause", "continued"
FEATURES = frozenset({PLAYED_BY, PAUSE, CONTINUED, "stand_in", "six_seats", "signals", "chiamata"})

_MOST_NAMED = 100  # Characters, since a peer chooses the names.


def charter_version(required: Collection[str]) -> int:
    return CHARTER_WITH_FEATURES if required else PLAIN_CHARTER


def check_features(required: Iterable[str], supported: Collection[str]) -> None:
    """Raises a Refusal, worded for the node that lacks them, unless every required feature is supported."""
    if lacking := [feature for feature in required if feature not in supported]:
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
