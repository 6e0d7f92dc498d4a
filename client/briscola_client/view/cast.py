"""The built-in bots, as the screens offer them."""

from __future__ import annotations

from briscola_client.text.language import N_, _

# The bot that plays for a person who asks for one, and that is offered for the seat of a player who is lost.
STAND_IN = "expert"
# The bot that gets a free seat, unless the user names another.
USUAL_BOT = "greedy"
_OFFERED = {"easy": N_("Easy"), "greedy": N_("Medium"), "expert": N_("Hard")}


def levels() -> dict[str, str]:
    """The bots that menus offer, weakest first, each with the name of its level."""
    return {bot: _(level) for bot, level in _OFFERED.items()}
