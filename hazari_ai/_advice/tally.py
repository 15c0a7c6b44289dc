"""Means and their standard errors, from observations that arrive in chunks."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from hazari_ai._engine.jit import Array
from hazari_ai._engine.progress import SILENT, Progress


@dataclass(frozen=True)
class Tally:
    """Sums for each of many figures, over batches of deals. A batch may be a single deal."""

    deals: int
    batches: int
    total: Array
    squares: Array  # of each batch's total, over its size

    @classmethod
    def of_deals(cls, values: Array) -> Tally:
        """From values whose last axis is the deal."""
        deals, floats = values.shape[-1], values.astype(np.float64)
        return cls(deals, deals, floats.sum(axis=-1), np.square(floats).sum(axis=-1))

    @classmethod
    def of_batch(cls, totals: Array, deals: int) -> Tally:
        floats = totals.astype(np.float64)
        return cls(deals, 1, floats, floats * floats / deals)

    def __add__(self, other: Tally) -> Tally:
        deals, batches = self.deals + other.deals, self.batches + other.batches
        return Tally(deals, batches, self.total + other.total, self.squares + other.squares)

    def __getitem__(self, rows: Array) -> Tally:
        return Tally(self.deals, self.batches, self.total[rows], self.squares[rows])

    @property
    def mean(self) -> Array:
        return self.total / self.deals

    @property
    def stderr(self) -> Array:
        """NaN where a single batch leaves the spread unknown."""
        if self.batches < 2:
            return np.full(self.total.shape, np.nan)
        spread = np.maximum(self.squares - self.total * self.mean, 0) / (self.batches - 1)
        stderr: Array = np.sqrt(spread / self.deals)
        return stderr


def add_up(tallies: Iterable[Tally], progress: Progress = SILENT) -> Tally:
    """The sum of one or more tallies, reporting the deals of each as it arrives."""
    total = None
    for tally in tallies:
        total = tally if total is None else total + tally
        progress.advance(tally.deals)
    assert total is not None
    return total
