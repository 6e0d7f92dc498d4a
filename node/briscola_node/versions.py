"""The versions of what nodes exchange. Each stored format has its own, beside it."""

from collections.abc import Collection, Iterable

from briscola_node.names import tidy
from briscola_node.refusal import Code, Refusal

# Of the greeting and the envelopes. Two nodes can talk only if theirs are equal, so any change to those raises it.
LINK_VERSION = 2

# Of a charter, which fixes how its match is dealt. Records hold charters, so the older versions stay readable.
CHARTER_VERSION = 3

# The ways to play that a charter can require. A record that names another is from a newer Briscola.
CONTINUED = "continued"
FEATURES = frozenset({CONTINUED, "stand_in", "six_seats", "signals", "chiamata"})

_MOST_NAMED = 100  # Characters, since a peer chooses the names.


def charter_version_fits(version: int, required: Collection[str]) -> bool:
    """An older charter is of version 2 if its settings require any feature, and otherwise of version 1."""
    return version in (CHARTER_VERSION, 2 if required else 1)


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
