"""The sums that a run keeps, and the figures with 95% intervals that are made from them.

Every figure is a ratio of two sums over blocks, and its variance comes from the delta method
(Cochran, Sampling Techniques, chapter 6). A share gets Wilson's interval at the effective sample
size (after Kish), so that it stays honest near 0 and 1.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from typing import Any

import numpy as np
from scipy.sparse.csgraph import shortest_path
from scipy.special import stdtr

from hazari_ai._arena.designs import main_buckets
from hazari_ai._arena.nash import Duels
from hazari_ai._arena.plan import Plan
from hazari_ai._base.statistics import SHARE, Estimate, Limits
from hazari_ai._engine import matches
from hazari_ai._engine.jit import Array
from hazari_ai._engine.matches import BUSTS, COUNTS, DEALS, MATCHES, POINTS, TRICKS, WINS
from hazari_ai._game.deal import score_limits, trick_limits
from hazari_ai._game.match import MAX_DEALS

# Each measure's numerator and denominator, as columns of the tally.
_RATIOS = {
    "win_rate": (WINS, MATCHES),
    "points_per_deal": (POINTS, DEALS),
    "tricks_per_deal": (TRICKS, DEALS),
    "bust_rate": (BUSTS, DEALS),
    "deals_per_match": (DEALS, MATCHES),
}
_SHARES = ("win_rate", "bust_rate")
_SIGNIFICANCE = 0.05


@dataclass(frozen=True, eq=False)
class Tally:
    """Whole numbers, which no order of adding can change. Its size does not grow with the run."""

    played: Array  # blocks, matches, deals, unfinished matches
    sums: Array  # [bucket, count]
    squares: Array  # [bucket, count, count]: products of one block's counts, summed
    products: Array  # [pair, count, count]: the same, between the buckets of a pair
    scores: Array  # [label, bin]
    race: Array  # [label, step, (deals, points)]

    @classmethod
    def empty(cls, plan: Plan, kind: type = object) -> Tally:
        """Zeros. By default they are Python's integers, so that no long run overflows them."""
        labels, square = len(plan.labels), (COUNTS, COUNTS)
        shapes = [(4,), (plan.buckets, COUNTS), (plan.buckets, *square), (len(plan.pairs), *square)]
        shapes += [(labels, matches.SCORE_BINS), (labels, plan.cards.most_deals, 2)]
        return cls(*(np.zeros(shape, kind) for shape in shapes))

    def with_counts(self, plan: Plan, counts: Array) -> Tally:
        """This tally, with the sums and products of one chunk's counts [bucket, count, block]."""
        if int(np.abs(counts).max()) ** 2 * counts.shape[2] >= 2**63:
            counts = counts.astype(object)
        # `einsum` releases the GIL, where `@` would hold it for a result this small.
        squares = np.einsum("xab,xcb->xac", counts, counts)
        by_pair = [np.einsum("ab,cb->ac", counts[one], counts[other]) for one, other in plan.pairs]
        products = np.array(by_pair, counts.dtype).reshape(-1, COUNTS, COUNTS)
        return Tally(self.played, counts.sum(axis=2), squares, products, self.scores, self.race)

    @property
    def blocks(self) -> int:
        return int(self.played[0])

    def score_counts(self, label: int) -> dict[int, int]:
        """In how many deals each score was made, for the scores that were."""
        counts = enumerate(self.scores[label])
        return {matches.LOWEST_SCORE + at * matches.SCORE_STEP: n for at, n in counts if n}

    def __add__(self, other: Tally) -> Tally:
        return Tally(**{name: own + getattr(other, name) for name, own in vars(self).items()})


@dataclass(frozen=True)
class Estimator:
    """Estimates for a plan's buckets: the seats, entries or duels whose results are pooled."""

    plan: Plan
    tally: Tally

    @property
    def measure(self) -> str:
        """The figure that ranks strategies, and that `precision` is about."""
        return "win_rate" if self.plan.cards.whole_matches else "points_per_deal"

    @property
    def widest_margin(self) -> float:
        """The widest margin of `measure` among the main buckets that play."""
        main = main_buckets(len(self.plan.labels))
        playing = np.flatnonzero(self.tally.sums[:main, DEALS]).tolist()
        return max(self.of(bucket, self.measure).margin for bucket in playing)

    def best_of(self, buckets: Iterable[int]) -> int:
        return max(buckets, key=lambda at: self._ratio(at, self.measure))

    def of(self, bucket: int, measure: str) -> Estimate:
        value = float(self._ratio(bucket, measure))
        variance = self._covariance(bucket, bucket, self.tally.squares[bucket], measure)
        stderr = self._stderr(variance + self._variance_floor(bucket, measure))
        if measure not in _SHARES:
            return Estimate.of(value, stderr, self.tally.blocks, self._limits(measure))
        if self.tally.blocks == 1:
            return Estimate(value, 0.0, 1.0, stderr)
        trials = self.tally.sums[bucket, _RATIOS[measure][1]]
        size = value * (1 - value) / stderr**2 if 0 < value < 1 else trials
        return Estimate.of_share(value, stderr, size, self.tally.blocks)

    def differences(self, measure: str) -> list[dict[str, Any]]:
        """For each of the plan's pairs, the difference and its test, corrected for the others."""
        gaps = [self._difference(pair, measure) for pair in range(len(self.plan.pairs))]
        p_values = [self._p_value(gap) for gap in gaps]
        return [
            {"difference": gap, "p_value": raw, "p_holm": p, "significant": p < _SIGNIFICANCE}
            for gap, raw, p in zip(gaps, p_values, holm(p_values), strict=True)
        ]

    def duels(self) -> Duels:
        """A tournament's differences in `measure`, as matrices."""
        labels = self.plan.labels
        ahead, stderr = np.zeros((2, len(labels), len(labels)))
        for pair, at in enumerate(combinations(range(len(labels)), 2)):
            gap, points = (self._difference(pair, m) for m in (self.measure, "points_per_deal"))
            is_copy = gap.value == points.value == points.stderr == 0
            ahead[at], stderr[at] = gap.value, 0 if is_copy else gap.stderr
        limit = self._limits(self.measure).of_difference.high
        return Duels(labels, ahead - ahead.T, stderr + stderr.T, self.tally.blocks, limit)

    def is_whole(self, bucket: int, seats: int) -> bool:
        """Whether a bucket of so many seats at one table was kept from the run's first block."""
        expected = self.tally.blocks * self.plan.rotations * seats
        counted = MATCHES if self.plan.cards.whole_matches else DEALS
        return bool(self.tally.sums[bucket, counted] == expected)

    def _difference(self, pair: int, measure: str) -> Estimate:
        """The first bucket of a pair less the second, on the same cards."""
        first, second = self.plan.pairs[pair]
        variance = -2 * self._covariance(first, second, self.tally.products[pair], measure)
        for bucket in (first, second):
            variance += self._covariance(bucket, bucket, self.tally.squares[bucket], measure)
        value = self._ratio(first, measure) - self._ratio(second, measure)
        stderr = self._stderr(variance + self._variance_floor(first, measure))
        limits = self._limits(measure).of_difference
        return Estimate.of(float(value), stderr, self.tally.blocks, limits)

    def _p_value(self, difference: Estimate) -> float:
        """The p-value of the two-sided t-test that the true difference is zero."""
        if difference.value == 0 or math.isnan(difference.stderr):
            return 1.0
        t = abs(difference.value) / difference.stderr if difference.stderr else math.inf
        return float(2 * stdtr(self.tally.blocks - 1, -t))

    def _limits(self, measure: str) -> Limits:
        """The widest limits under any of the plan's rules, since a sweep may vary a setting."""
        if measure in _SHARES:
            return SHARE
        if measure == "deals_per_match":
            return Limits(1, MAX_DEALS)
        of_rules = score_limits if measure == "points_per_deal" else trick_limits
        lows, highs = zip(*(of_rules(each.rules) for each in self.plan.table_sets), strict=True)
        return Limits(min(lows), max(highs))

    def _stderr(self, variance: Fraction) -> float:
        blocks = self.tally.blocks
        return math.sqrt(variance * blocks / (blocks - 1)) if blocks > 1 else math.nan

    def _ratio(self, bucket: int, measure: str) -> Fraction:
        top, bottom = _RATIOS[measure]
        return Fraction(self.tally.sums[bucket, top], self.tally.sums[bucket, bottom])

    def _variance_floor(self, bucket: int, measure: str) -> Fraction:
        """A share that is alike in every block is not certain, so add one trial's variance."""
        trials = self.tally.sums[bucket, _RATIOS[measure][1]]
        return Fraction(1 if measure in _SHARES else 0, trials**2)

    def _covariance(self, first: int, second: int, products: Array, measure: str) -> Fraction:
        top, bottom = _RATIOS[measure]
        one, other = self._ratio(first, measure), self._ratio(second, measure)
        residuals = products[top, top] + one * other * products[bottom, bottom]
        residuals -= other * products[top, bottom] + one * products[bottom, top]
        return Fraction(residuals, self.tally.sums[first, bottom] * self.tally.sums[second, bottom])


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
    beats = np.zeros((len(scores), len(scores)))
    for winner, loser in wins:
        beats[winner, loser] = 1
    reaches = np.isfinite(shortest_path(beats))
    above = reaches & ~reaches.T
    left, ranked = sorted(range(len(scores)), key=lambda at: -scores[at]), []
    while left:
        best = next(at for at in left if not above[left, at].any())
        ranked.append([at for at in left if reaches[best, at] and reaches[at, best]])
        left = [at for at in left if at not in ranked[-1]]
    return ranked
