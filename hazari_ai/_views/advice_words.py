"""Sentences about advice that its notebook view, its picture and the explorer share."""

from hazari_ai._advice.results import Advice
from hazari_ai._views.advice_text import loss_text, opponents_text


def setting_text(advice: Advice) -> str:
    parts = [
        f"Rules: {advice.rules.name}",
        f"against {opponents_text(advice)}",
        "any seat" if advice.seat is None else f"seat {advice.seat}",
    ]
    if advice.rules.order == "free":
        parts.append(f"playing as {advice.play}")
    if advice.totals:
        parts.append("totals " + ", ".join(map(str, advice.totals)))
    return " · ".join(parts)


def verdict_text(advice: Advice) -> str:
    """What the given partition loses."""
    yours = advice.partitions[0]
    if advice.given == advice.best:
        return "It is the best partition found."
    if yours.loss == (0, 0):
        return "It scores the same as the best on every deal."
    doubt = "" if yours.is_clearly_behind else ", which does not tell it apart from the best"
    return f"It loses {loss_text(yours)}{doubt}."
