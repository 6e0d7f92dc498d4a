"""What the page must do just as the other screens do. It goes with the welcome, to static/js/policies.js."""

from __future__ import annotations

from briscola_client.preferences import SPEEDS
from briscola_client.view import cast, gate, pacing
from briscola_client.web.view_json import Json


def policies() -> Json:
    return {
        "stand_in": cast.STAND_IN,
        "usual_bot": cast.USUAL_BOT,
        "bots": [{"bot": bot, "level": level} for bot, level in cast.levels().items()],
        "speeds": SPEEDS,
        "gesture_ms": 1000 * gate.GESTURE_S,
        "score_ms": 1000 * pacing.SCORE_S,
    }
