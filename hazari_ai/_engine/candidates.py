"""Every valid partition of a hand, and the distinct candidates among them.

Partitions whose groups have equal strengths and points play alike, so they are one candidate.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from hazari_ai._engine.jit import Array, Record, inlined, kernel, new_record
from hazari_ai._engine.layout import NO_PICK, every_partition, groups_of
from hazari_ai._engine.packing import BIG_SLOT, SLOTS, STRENGTH_SHIFT, strength_of
from hazari_ai._engine.survey import (
    SURVEY,
    falling,
    pick_of,
    sort_key,
    survey_all,
    take_hand,
)
from hazari_ai._engine.tables import pack_partition, tables_for
from hazari_ai._game.cards import Hand
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import Rules

_HASH_BITS = 19  # over twice the most candidates that a hand can have


@dataclass(frozen=True)
class Candidates:
    hand: Hand
    rules: Rules
    picks: Array  # [valid partition, slot]
    candidate_of: Array  # [valid partition]
    example: Array  # [candidate]: its first valid partition
    groups: Array  # [candidate, slot], packed

    def __len__(self) -> int:
        return len(self.groups)

    @property
    def valid(self) -> int:
        return len(self.picks)

    @property
    def strengths(self) -> Array:
        return self.groups >> STRENGTH_SHIFT

    def numbers_of(self, partitions: Iterable[Partition]) -> list[int]:
        """The candidates that these partitions are, if they are among them."""
        numbers = []
        for packed in map(pack_partition, partitions):
            rows = np.flatnonzero(self.groups[:, BIG_SLOT] == packed[BIG_SLOT])
            numbers += rows[(self.groups[rows] == packed).all(axis=1)].tolist()
        return numbers

    def partition(self, candidate: int) -> Partition:
        return to_partition(self.hand, self.picks[self.example[candidate]], self.rules)


def find_candidates(hand: Hand, rules: Rules) -> Candidates:
    every = every_partition(rules.cards)
    picks, groups = np.empty_like(every), np.empty(every.shape, np.int32)
    candidate_of, example = np.empty((2, len(every)), np.int32)
    seen = np.zeros(1 << _HASH_BITS, np.int32)
    valid, distinct = _enumerate(
        tables_for(rules),
        np.array(hand, np.uint8),
        every,
        new_record(SURVEY),
        seen,
        (picks, candidate_of, example, groups),
    )
    return Candidates(
        hand, rules, picks[:valid], candidate_of[:valid], example[:distinct], groups[:distinct]
    )


def to_partition(hand: Hand, picks: Array, rules: Rules) -> Partition:
    return Partition.of(groups_of(hand, picks), rules)


@kernel
def _enumerate(
    tables: Record,
    hand: Array,
    every: Array,
    survey: Record,
    seen: Array,
    out: tuple[Array, Array, Array, Array],
) -> tuple[int, int]:
    picks, candidate_of, example, groups = out
    take_hand(survey, hand)
    survey_all(tables, survey)
    level, valid, distinct = survey.level, 0, 0
    for row in range(len(every)):
        a, b, c, big = every[row, 0], every[row, 1], every[row, 2], every[row, BIG_SLOT]
        high, middle, low = falling(
            sort_key(level[a], a), sort_key(level[b], b), sort_key(level[c], c)
        )
        if level[big] > level[pick_of(middle if c == NO_PICK else low)]:
            continue
        for slot, pick in enumerate((pick_of(high), pick_of(middle), pick_of(low), np.int64(big))):
            picks[valid, slot] = pick
            groups[distinct, slot] = survey.group[pick]
        example[distinct] = valid
        candidate = _first_like(groups, distinct, seen)
        candidate_of[valid] = candidate
        distinct += candidate == distinct
        valid += 1
    return valid, distinct


@inlined
def _identity(groups: Array, row: int) -> int:
    """Strengths alone tell candidates apart: the big group's points are the rest of the hand's."""
    identity = 0
    for slot in range(SLOTS):
        identity = identity << 15 | strength_of(groups[row, slot])
    return identity


@inlined
def _first_like(groups: Array, row: int, seen: Array) -> int:
    """The first row that equals this one. `seen` is an open hash table of rows, plus one."""
    identity = _identity(groups, row)
    cell = identity * 0x2545F4914F6CDD1D >> 64 - _HASH_BITS & len(seen) - 1
    while seen[cell]:
        if _identity(groups, seen[cell] - 1) == identity:
            return seen[cell] - 1  # type: ignore[no-any-return]
        cell = cell + 1 & len(seen) - 1
    seen[cell] = row + 1
    return row
