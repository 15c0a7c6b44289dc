"""Every valid partition of a hand, and the distinct candidates among them.

Partitions whose groups have equal strengths and points play alike, so they are one candidate.
"""

import threading
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hazari_ai._engine.jit import Array, Record, as_index, as_int, inlined, kernel, new_record
from hazari_ai._engine.packing import BIG_SLOT, SLOTS, STRENGTH_SHIFT, strength_of
from hazari_ai._engine.picks import (
    RANKED_HAND,
    descending,
    load_hand,
    pick_of,
    rank_picks,
    sort_code,
    strength_in,
)
from hazari_ai._engine.tables import (
    FIRST_FOUR,
    NO_PICK,
    every_partition,
    groups_of,
    pack_partition,
    tables_for,
)
from hazari_ai._game.cards import Group, Hand
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import Rules

_ROW_BITS = 18
_scratch = threading.local()


@dataclass(frozen=True)
class Candidates:
    hand: Hand
    rules: Rules
    valid: int  # how many valid partitions there are
    examples: Array  # [candidate, slot]: the picks of its first partition
    groups: Array  # [candidate, slot], packed

    @property
    def picks(self) -> Array:
        """[valid partition, slot]"""
        return self._listing[0]

    @property
    def candidate_of(self) -> Array:
        """[valid partition]"""
        return self._listing[1]

    @cached_property
    def _listing(self) -> tuple[Array, Array]:
        """Every valid partition. Made on demand, since its memory costs more than the search."""
        listing = np.empty((self.valid, SLOTS), np.uint16), np.empty(self.valid, np.int32)
        _find(self.hand, self.rules, listing)
        return listing

    def __len__(self) -> int:
        return len(self.groups)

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
        groups = groups_of(self.hand, self.examples[candidate])  # They are in order already.
        return Partition(tuple(map(Group, groups)), self.rules)


def find_candidates(hand: Hand, rules: Rules) -> Candidates:
    return _find(hand, rules, (np.empty((0, SLOTS), np.uint16), np.empty(0, np.int32)))


def _find(hand: Hand, rules: Rules, listing: tuple[Array, Array]) -> Candidates:
    if not hasattr(_scratch, "arrays"):
        cells = 1 << _ROW_BITS  # more than there are partitions
        rows = np.empty((cells, SLOTS), np.uint16), np.empty((cells, SLOTS), np.int32)
        _scratch.arrays = (np.empty(cells, np.int64), *rows)
    seen, examples, groups = _scratch.arrays
    seen.fill(0)
    cards, every = np.array(hand, np.uint8), every_partition(rules.cards)
    ranked, out = new_record(RANKED_HAND), (examples, groups, *listing)
    valid, distinct = list_candidates(tables_for(rules), cards, every, ranked, seen, out)
    return Candidates(hand, rules, valid, examples[:distinct].copy(), groups[:distinct].copy())


def to_partition(hand: Hand, picks: Array, rules: Rules) -> Partition:
    return Partition.of(groups_of(hand, picks), rules)


@kernel
def list_candidates(
    tables: Record,
    hand: Array,
    every: tuple[Array, Array],
    ranked: Record,
    seen: Array,
    out: tuple[Array, Array, Array, Array],
) -> tuple[int, int]:
    """Write the candidates, and the valid partitions if there is room. Return both counts."""
    examples, groups, picks, candidate_of = out
    load_hand(ranked, hand)
    rank_picks(tables, ranked)
    strengths, valid, distinct = ranked.strength, 0, 0
    triples_left, ways = every
    for four in range(len(triples_left)):
        big, triples = as_index(FIRST_FOUR + four), triples_left[four]
        for way in range(len(ways)):
            a, b, c = triples[ways[way, 0]], triples[ways[way, 1]], triples[ways[way, 2]]
            high, middle, low = descending(
                sort_code(strengths[a], a), sort_code(strengths[b], b), sort_code(strengths[c], c)
            )
            if strengths[big] > strengths[pick_of(middle if c == NO_PICK else low)]:
                continue
            # Strengths alone tell candidates apart, since the big group has the other points.
            identity = as_int(strength_of(ranked.group[big]))
            for code in (high, middle, low):
                identity = identity << 10 | strength_in(code)
            candidate = _first_like(identity, distinct, seen)
            ordered = (pick_of(high), pick_of(middle), pick_of(low), as_int(big))
            if candidate == distinct:
                for slot, pick in enumerate(ordered):
                    examples[distinct, slot], groups[distinct, slot] = pick, ranked.group[pick]
                distinct += 1
            if len(picks):
                candidate_of[valid] = candidate
                for slot, pick in enumerate(ordered):
                    picks[valid, slot] = pick
            valid += 1
    return valid, distinct


@inlined
def _first_like(identity: int, row: int, seen: Array) -> int:
    """The first row with this identity. `seen` is an open hash table of identities and rows."""
    # The product overflows, which the compiler allows only for unsigned numbers.
    cell = as_int(np.uint64(identity) * np.uint64(0x2545F4914F6CDD1D) >> np.uint64(40))
    cell &= len(seen) - 1
    while seen[as_index(cell)]:
        if seen[as_index(cell)] >> _ROW_BITS == identity:
            return as_int(seen[as_index(cell)] & (1 << _ROW_BITS) - 1)
        cell = cell + 1 & len(seen) - 1
    seen[as_index(cell)] = identity << _ROW_BITS | row
    return row
