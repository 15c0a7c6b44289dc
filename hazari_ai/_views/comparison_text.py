"""Why one group beats the others."""

from collections.abc import Sequence

from hazari_ai._game.cards import Group
from hazari_ai._game.ranking import Ranking, rank_group
from hazari_ai._game.rules import Rules

_CARD_BY_CARD = ("highest card", "second card", "third card", "fourth card")
_DECIDERS = {
    "quad": ("rank",),
    "troy": ("rank",),
    "two-pair": ("higher pair", "lower pair"),
    "pair": ("pair", "odd card", "second odd card"),
    "low-indi": ("pair", "odd card", "second odd card"),
}


def reason_for(groups: Sequence[Group], winner: int, rules: Rules) -> str:
    """Set against the best of the other groups."""
    rankings = [rank_group(group, rules) for group in groups]
    best = rankings.pop(winner)
    second = max(rankings)
    if best.strength == second.strength:
        return f"the best groups are equal, and the one laid {rules.ties} wins"
    if best.kind != second.kind:
        low = " (a lone pair in the big group counts as one)" * (second.kind == "low-indi")
        return f"{_with_article(best)} beats {_with_article(second)}{low}"
    return (
        f"each is {_with_article(best)}, and {_what_decides(best, second, groups[winner], rules)}"
    )


def _with_article(ranking: Ranking) -> str:
    name = ranking.kind.replace("-", " ")
    return {"indi": "an indi", "two-pair": "two pairs"}.get(ranking.kind, f"a {name}")


def _what_decides(best: Ranking, second: Ranking, group: Group, rules: Rules) -> str:
    at = [
        ours == theirs for ours, theirs in zip(best.deciders, second.deciders, strict=True)
    ].index(False)
    if group.is_big and rules.big_group == "best-three-kicker" and at == len(best.deciders) - 1:
        return "between equal best threes its fourth card is higher"
    if best.kind.endswith("run"):
        return "its run is the higher"
    return f"its {_DECIDERS.get(best.kind, _CARD_BY_CARD)[at]} is higher"
