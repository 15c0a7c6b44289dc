"""The figures of some partitions that have all played the same deals. The first is the best."""

import math

import numpy as np

from hazari_ai._engine.advice.ideas import measured_idea
from hazari_ai._engine.jit import Array, Record, inlined, kernel, record_type
from hazari_ai._engine.packing import SLOTS

TRICK_POINTS = 100  # roughly
POINTS, MATCH = range(2)  # the objectives: the side's points, and its chance to win the match

# The columns of one partition's sums. Each objective has four: its sum and its sum of squares, and
# the same for how far it is behind the best's.
_WINS, _GAINS, _OBJECTIVES, SUMS = 0, SLOTS, 2 * SLOTS, 2 * SLOTS + 2 * 4

ESTIMATE = record_type(mean=np.float64, error=np.float64)
FIGURES = record_type(
    cards=(np.int64, SLOTS),
    groups=(np.int32, SLOTS),
    chances=(np.float64, SLOTS),  # of each group, to take its trick
    gains=(np.float64, SLOTS),  # the points that each group wins
    worth=(ESTIMATE, 2),  # by objective
    behind=(ESTIMATE, 2),
)


@kernel
def add_deals(objectives: Array, gains: Array, sums: Array) -> None:
    """Add `objectives[objective, partition, deal]` and `gains[partition, deal, slot]` to sums."""
    for partition in range(len(gains)):
        own = sums[partition]
        for deal in range(gains.shape[1]):
            for slot in range(SLOTS):
                own[_WINS + slot] += gains[partition, deal, slot] > 0
                own[_GAINS + slot] += gains[partition, deal, slot]
            for objective in range(len(objectives)):
                worth, at = objectives[objective, partition, deal], _OBJECTIVES + 4 * objective
                behind = objectives[objective, 0, deal] - worth
                own[at] += worth
                own[at + 1] += worth * worth
                own[at + 2] += behind
                own[at + 3] += behind * behind


@kernel
def estimate(sums: Array, deals: int, figures: Array) -> None:
    for partition in range(len(figures)):
        own, out = sums[partition], figures[partition]
        for slot in range(SLOTS):
            out.chances[slot], out.gains[slot] = (
                own[_WINS + slot] / deals,
                own[_GAINS + slot] / deals,
            )
        for objective, stake in ((POINTS, TRICK_POINTS), (MATCH, 1)):
            # Close rivals differ on so few deals that the sample may have missed one.
            at, missed = _OBJECTIVES + 4 * objective, stake / deals * (partition > 0)
            _estimate(own[at], own[at + 1], deals, 0.0, out.worth[objective])
            _estimate(own[at + 2], own[at + 3], deals, missed, out.behind[objective])


@inlined
def _estimate(total: float, squares: float, deals: int, allowance: float, out: Record) -> None:
    """The error of a single deal is not a number."""
    out.mean = total / deals
    variance = max(squares - total * out.mean, 0.0) / (deals - 1)
    out.error = math.sqrt(variance / deals + allowance * allowance)


@kernel
def overtaker(figures: Array, objective: int, errors: float) -> int:
    """The partition furthest ahead of the best, of those ahead by this many errors, or else 0."""
    ahead = 0
    for partition in range(1, len(figures)):
        behind = figures[partition].behind[objective]
        if behind.mean < min(-errors * behind.error, figures[ahead].behind[objective].mean):
            ahead = partition
    return ahead


@kernel
def list_ideas(tables: Record, figures: Array, objective: int, order: Array) -> int:
    """Write the best and then each other idea in `order`, by rising loss, and return how many.

    The first partition with an idea stands for it, so that these deals choose nothing.
    """
    count = 0
    for partition in range(len(figures)):
        is_new, idea = True, measured_idea(tables, figures[partition])
        for at in range(count):
            is_new &= measured_idea(tables, figures[order[at]]) != idea
        if is_new:
            at, loss = count, _loss(figures[partition], objective)
            while at > 1 and _loss(figures[order[at - 1]], objective) > loss:
                order[at], at = order[at - 1], at - 1
            order[at], count = partition, count + 1
    return count


@inlined
def _loss(figures: Record, objective: int) -> tuple[float, float]:
    return figures.behind[objective].mean, figures.behind[POINTS].mean
