"""The sums that a run's figures are made from, and the times that its decisions took.

A tally holds whole numbers, so neither chunking nor the order of adding can change it, and its size
does not grow with the number of blocks.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import product
from time import perf_counter
from typing import Any

import numpy as np

from hazari_ai._arena.plan import Plan
from hazari_ai._engine.jit import Array
from hazari_ai._engine.matches import COUNTS, LOWEST_SCORE, SCORE_BINS, SCORE_STEP

ARRANGE, PLAY = "arrange", "play"


@dataclass(frozen=True, eq=False)
class Tally:
    played: Array  # blocks, matches, deals, unfinished matches
    sums: Array  # [bucket, count]
    squares: Array  # [bucket, count, count]: products of one block's counts, summed
    products: Array  # [pair, count, count]: the same, between the buckets of a pair
    scores: Array  # [label, bin]
    race: Array  # [label, step, (deals, points)]

    @classmethod
    def empty(cls, plan: Plan) -> Tally:
        """A tally of zeros. They are Python's integers, so that no long run overflows them."""
        labels, square = len(plan.labels), (COUNTS, COUNTS)
        shapes = [(4,), (plan.buckets, COUNTS), (plan.buckets, *square)]
        shapes += [(len(plan.pairs), *square), (labels, SCORE_BINS)]
        shapes += [(labels, plan.cards.most_deals, 2)]
        return cls(*(np.zeros(shape, object) for shape in shapes))

    @classmethod
    def of(cls, plan: Plan, played: Array, counts: Array, scores: Array, race: Array) -> Tally:
        """From one chunk's counts [bucket, count, block]."""
        if int(np.abs(counts).max()) ** 2 * counts.shape[2] >= 2**63:
            counts = counts.astype(object)
        squares = np.einsum("xab,xcb->xac", counts, counts)
        by_pair = [_products(counts[first], counts[second]) for first, second in plan.pairs]
        products = np.array(by_pair, counts.dtype).reshape(-1, COUNTS, COUNTS)
        return cls(played, counts.sum(axis=2), squares, products, scores, race)

    @property
    def blocks(self) -> int:
        return int(self.played[0])

    def score_counts(self, label: int) -> dict[int, int]:
        """In how many deals each score was made, for the scores that were."""
        counts = enumerate(self.scores[label])
        return {LOWEST_SCORE + at * SCORE_STEP: count for at, count in counts if count}

    def __add__(self, other: Tally) -> Tally:
        return Tally(**{name: own + getattr(other, name) for name, own in vars(self).items()})

    def to_dict(self) -> dict[str, Any]:
        """Each array as the flat indices and the values of its non-zero entries."""
        return {
            name: {"at": (at := np.flatnonzero(array)).tolist(), "values": array.flat[at].tolist()}
            for name, array in vars(self).items()
        }

    @classmethod
    def from_dict(cls, plan: Plan, data: dict[str, Any]) -> Tally:
        tally = cls.empty(plan)
        for name, array in vars(tally).items():
            for at, value in zip(data[name]["at"], data[name]["values"], strict=True):
                array.flat[at] = int(value)
        return tally


def _products(first: Array, second: Array) -> Array:
    """`first @ second.T` by `einsum`, because `@` holds the GIL for a result this small."""
    products: Array = np.einsum("ab,cb->ac", first, second)
    return products


@dataclass
class Clock:
    """How long strategies take to decide. Times vary between runs, so no seeded output has them."""

    # For each strategy and kind of decision, how many were timed, and their seconds in all.
    spent: dict[tuple[str, str], tuple[int, float]] = field(default_factory=dict)

    def add(self, strategy: str, kind: str, decisions: int, seconds: float) -> None:
        before = self.spent.get((strategy, kind), (0, 0.0))
        self.spent[strategy, kind] = (before[0] + decisions, before[1] + seconds)

    def absorb(self, other: Clock) -> None:
        for (strategy, kind), (decisions, seconds) in other.spent.items():
            self.add(strategy, kind, decisions, seconds)

    @contextmanager
    def timing(self, strategy: str, kind: str, decisions: int = 1) -> Iterator[None]:
        start = perf_counter()
        yield
        self.add(strategy, kind, decisions, perf_counter() - start)

    def seconds_each(self, strategies: Iterable[str]) -> dict[tuple[str, str], float]:
        """The seconds of one decision, for each kind of decision that these strategies made."""
        timed = {key: self.spent.get(key, (0, 0.0)) for key in product(strategies, (ARRANGE, PLAY))}
        return {key: seconds / count for key, (count, seconds) in timed.items() if count}
