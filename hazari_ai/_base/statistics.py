"""`Estimate`, the one type for a figure with its error, and the sums that figures come from."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hazari_ai._base import lazy
from hazari_ai._base.running import SILENT, Progress

ENDLESS = 10**6  # With this many observations, Student's t is as good as normal.
# Student's t as a series in 1 / degrees of freedom (Abramowitz and Stegun, 26.7.5).
_T_SERIES = (1.959963984540054, 2.37227123, 2.82249861, 2.55584968, 1.58953405)


def half_width(stderr: float, observations: int) -> float:
    """Half of the 95% interval of a mean, by Student's t."""
    freedom = max(observations - 1, 1)
    if freedom >= 1000:
        # Here the series is exact to ten digits, and `hazari best` is spared importing SciPy.
        return stderr * sum(term / freedom**power for power, term in enumerate(_T_SERIES))
    from scipy.special import stdtrit

    return stderr * float(stdtrit(freedom, 0.975))


class Limits(NamedTuple):
    """The least and the most that a figure can be."""

    low: float = -math.inf
    high: float = math.inf

    @property
    def of_difference(self) -> Limits:
        return Limits(self.low - self.high, self.high - self.low)


UNLIMITED, SHARE = Limits(), Limits(0, 1)


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% interval. The ends are NaN if there was only one observation."""

    value: float
    low: float
    high: float
    stderr: float = field(default=math.nan, compare=False)  # A profile's file does not keep it.

    @classmethod
    def of(
        cls, value: float, stderr: float, observations: int = ENDLESS, limits: Limits = UNLIMITED
    ) -> Estimate:
        """Student's interval, cut to what is possible, which loses no coverage."""
        half = half_width(stderr, observations)
        low, high = max(value - half, float(limits.low)), min(value + half, float(limits.high))
        return cls(value, low, high, stderr)

    @classmethod
    def of_means(cls, *samples: lazy.NDArray[Any], limits: Limits = UNLIMITED) -> Estimate:
        """The sum of the means of independent samples. The smallest sets the degrees of freedom."""
        moments = [Moments.of_deals(sample) for sample in samples]
        value = sum(float(each.mean) for each in moments)
        stderr = math.hypot(*(float(each.stderr) for each in moments))
        return cls.of(value, stderr, min(map(len, samples)), limits)

    @classmethod
    def of_share(cls, share: float, stderr: float, trials: float, observations: int) -> Estimate:
        """Wilson's interval, which is honest near 0 and 1. `trials` is their effective number."""
        pull = half_width(1, observations) ** 2 / trials
        middle = (share + pull / 2) / (1 + pull)
        half = math.sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull)
        low, high = max(middle - half, 0.0), min(middle + half, 1.0)
        return cls(share, min(low, share), max(high, share), stderr)

    @property
    def interval(self) -> tuple[float, float]:
        return self.low, self.high

    @property
    def margin(self) -> float:
        """The longer of the distances from the figure to the ends of its interval."""
        return max(self.high - self.value, self.value - self.low)

    def __neg__(self) -> Estimate:
        return Estimate(-self.value, -self.high, -self.low, self.stderr)


def nan_to_none(number: Any) -> Any:
    """JSON has no NaN, so an error that is unknown is written as null."""
    return None if isinstance(number, float) and math.isnan(number) else number


@dataclass(frozen=True)
class Moments:
    """Sums for each of many figures, over batches of deals. A batch may be a single deal."""

    deals: int
    batches: int
    total: lazy.NDArray[Any]
    squares: lazy.NDArray[Any]  # each batch's total squared, over its size

    @classmethod
    def of_deals(cls, values: lazy.NDArray[Any]) -> Moments:
        """From values whose last axis is the deal."""
        deals, floats = values.shape[-1], values.astype(float)
        return cls(deals, deals, floats.sum(axis=-1), (floats * floats).sum(axis=-1))

    @classmethod
    def of_batch(cls, totals: lazy.NDArray[Any], deals: int) -> Moments:
        floats = totals.astype(float)
        return cls(deals, 1, floats, floats * floats / deals)

    def __add__(self, other: Moments) -> Moments:
        deals, batches = self.deals + other.deals, self.batches + other.batches
        return Moments(deals, batches, self.total + other.total, self.squares + other.squares)

    def __getitem__(self, rows: lazy.NDArray[Any]) -> Moments:
        return Moments(self.deals, self.batches, self.total[rows], self.squares[rows])

    @property
    def mean(self) -> lazy.NDArray[Any]:
        mean: lazy.NDArray[Any] = self.total / self.deals
        return mean

    @property
    def stderr(self) -> lazy.NDArray[Any]:
        """NaN where a single batch leaves the spread unknown."""
        import numpy as np

        if self.batches < 2:
            return np.full(self.total.shape, math.nan)
        spread = np.maximum(self.squares - self.total * self.mean, 0) / (self.batches - 1)
        stderr: lazy.NDArray[Any] = np.sqrt(spread / self.deals)
        return stderr


def add_up(parts: Iterable[Moments], progress: Progress = SILENT) -> Moments:
    """The sum of one or more parts, reporting the deals of each as it arrives."""
    total = None
    for part in parts:
        total = part if total is None else total + part
        progress.advance(part.deals)
    assert total is not None
    return total
