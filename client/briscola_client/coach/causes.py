"""Which of the true reasons for a card is the one that mattered. The expert's trials decide."""

from __future__ import annotations

from briscola.v1.events_pb2 import Turn
from briscola_client.coach.card_reasons import Cause, card_reasons
from briscola_node.rules import POINTS

# A cause must gain this many points a round in the trials, and this share of what the weightiest cause gains.
_LEAST_GAIN, _LEAST_SHARE = 0.5, 0.5


def cause_of(view: Turn, worse: str, better: str) -> str:
    """The weightiest cause of the better card's gain that a true reason explains. Empty if there is none.

    It plays both cards out, which takes some hundredths of a second, so call it off the loop.
    """
    if better not in POINTS:
        return ""
    explained = {cause for reason in card_reasons(view, worse, better) for cause in reason.causes}
    if not explained or Cause.ROUND in explained:
        return Cause.ROUND if explained else ""
    from briscola_client.bots.expert import gains  # Late, because it loads numpy.

    # Who draws last and who leads next also differ by mere chance, so they count only where this choice settles them.
    found = {
        cause: gain
        for cause, gain in gains(view, worse, better)._asdict().items()
        if cause in explained or cause not in (Cause.FACE_UP, Cause.LEAD)
    }
    least = max(_LEAST_GAIN, _LEAST_SHARE * max(found.values()))
    weighty = [cause for cause, gain in found.items() if cause in explained and gain >= least]
    return max(weighty, key=found.__getitem__, default="")
