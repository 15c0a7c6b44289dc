"""From paired differences to a ranking that keeps its cycles."""

from collections.abc import Iterable, Sequence

import numpy as np

LEVEL = 0.05


def holm(p_values: Sequence[float]) -> list[float]:
    """P-values corrected for how many there are (Holm, 1979). They may depend on each other."""
    corrected, highest = [1.0] * len(p_values), 0.0
    for rank, at in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, p_values[at] * (len(p_values) - rank)))
        corrected[at] = highest
    return corrected


def tiers(scores: Sequence[float], wins: Iterable[tuple[int, int]]) -> list[list[int]]:
    """Entries from the best down, given who clearly beats whom. A tier of several is a cycle.

    Nobody stands below one that they beat, unless both are in one cycle. Scores settle the rest.
    """
    reaches = np.eye(len(scores), dtype=np.bool_)
    for winner, loser in wins:
        reaches[winner, loser] = True
    for via in range(len(scores)):
        reaches |= reaches[:, via, None] & reaches[via]
    above = reaches & ~reaches.T
    left, ranked = sorted(range(len(scores)), key=lambda at: -scores[at]), []
    while left:
        best = next(at for at in left if not above[left, at].any())
        ranked.append([at for at in left if reaches[best, at] and reaches[at, best]])
        left = [at for at in left if at not in ranked[-1]]
    return ranked
