"""The table's colours. Each stays recognisable in a 256-colour terminal, and nothing is told by colour alone."""

from rich.style import Style
from textual.theme import Theme

FELT = "#125c2e"
SHADE = "#0a2e18"
WOOD = "#44240f"
PAPER = "#fcf5de"
GOLD = "#ffd75f"
INK = "#1c1814"
WINE = "#8c1c24"

GROUND = Style(color=PAPER, bgcolor=FELT)
PLAIN = Style(color=PAPER)
STRONG = Style(color=PAPER, bold=True)
FAINT = Style(color="#a8d4ae")
MARKING = Style(color="#3c8c50")
BRIGHT = Style(color=GOLD, bold=True)
PLATE = Style(color=PAPER, bgcolor=SHADE)
# Reversed, so that they stand out with no colour too.
LIT = Style(color=GOLD, bgcolor=INK, bold=True, reverse=True)
ALARM = Style(color="#c02020", bgcolor="#ffffff", bold=True, reverse=True)
CONFETTI = [Style(color=ink, bold=True) for ink in (GOLD, PAPER, "#ff8a7a", "#8fc4ff", "#a8f0a0")]

THEME = Theme(
    name="briscola",
    primary=GOLD,
    accent=GOLD,
    warning=GOLD,
    foreground=PAPER,
    background=FELT,
    surface=SHADE,
    panel=WOOD,
    variables={"text-muted": "#a8d4ae", "scrollbar": "#3c8c50", "scrollbar-background": SHADE},
)
