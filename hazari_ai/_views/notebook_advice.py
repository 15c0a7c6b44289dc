"""Advice as HTML."""

from hazari_ai._advice.results import Advice, ScoredPartition
from hazari_ai._views.advice_text import loss_text, remarks, worth_text
from hazari_ai._views.advice_words import setting_text, verdict_text
from hazari_ai._views.markup import Html, bar, cards, heading, joined, note, panel, table
from hazari_ai._views.notebook_game import laid_out


def advice_html(advice: Advice) -> Html:
    best, *others = advice.ranked
    parts = [note(setting_text(advice))]
    if advice.given is not None:
        yours = advice.partitions[0]
        parts.append(_spread("Yours:", yours, f". {verdict_text(advice)}"))
    if advice.given != advice.best:
        parts.append(_spread("Best:", best))
    if others:
        parts += [heading("Runners-up"), _runners_up(others)]
    return panel(*parts, *map(note, remarks(advice)))


def _spread(title: str, scored: ScoredPartition, verdict: str = "") -> Html:
    chances = [
        f"wins {chance:.0%}: {points:.1f} points"
        for chance, points in zip(scored.win_chances, scored.group_points, strict=True)
    ]
    bars = [bar(chance) for chance in scored.win_chances]
    return joined(
        [heading(title, worth_text(scored) + verdict), laid_out(scored.partition, bars, chances)]
    )


def _runners_up(others: list[ScoredPartition]) -> Html:
    return table(
        [
            f"{rank}.",
            *(cards(group, small=True) for group in other.partition),
            f"loses {loss_text(other)}",
        ]
        for rank, other in enumerate(others, 2)
    )
