"""Sets of hidden cards, and the pairs of them that two opponents could hold together."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hazari_ai._engine.dealing import draw_fraction
from hazari_ai._engine.jit import Array, inlined, kernel, record_type
from hazari_ai._engine.packing import BIG_SLOT, SPADES, count_bits, highest_card, rank_counts
from hazari_ai._engine.reading.hidden_groups import WAYS
from hazari_ai._game.cards import SEATS

PAIR = record_type(
    left=np.int64,  # the cards that are in neither set
    rows=(np.int32, SEATS - 1),  # of the two sets in their lists, and later of the third
    weight=np.float64,  # including that of the pairs that were passed over for this one
    inclusion=np.float64,  # the chance that it had of being drawn
)
_MOST_AMONG = 1 << 30
_STRETCHES = 16  # so many in a row have the same length, which saves dividing
_LIGHTEST_PAIR = 1e-12  # as a share of the weight of all pairs


class WeightedSets(NamedTuple):
    """The sets of a list, the heaviest first."""

    sets: Array
    weights: Array
    rows: Array  # where each is in the list


def numbered_sets(cards: Sequence[int], size: int, numbers: Array) -> Array:
    """The sets of `size` of these sorted cards that have these numbers, a bit a card.

    This is the combinatorial number system, in which a higher number gives a higher set.
    """
    sets = np.empty(len(numbers), np.int64)
    _fill_sets(np.array(cards, np.int64), size, numbers, sets)
    return sets


def meld_counts(sets: Array) -> Array:
    """About how many troys and runs each set of cards can make at once."""
    melds = np.empty(len(sets), np.int64)
    _count_melds(sets, melds)
    return melds


def disjoint_pairs(
    firsts: Sequence[WeightedSets],
    seconds: Sequence[WeightedSets],
    unseen: int,
    wanted: int,
    rng: np.random.Generator,
) -> list[Array]:
    """For each first list and its second, pairs without a card in common: about `wanted` in all.

    Every pair above some weight is there, and lighter ones are drawn. How many a weight lets
    through is not known beforehand, so it is lowered by steps.
    """
    lists = list(zip(firsts, seconds, strict=True))
    total = sum(first.weights.sum() * second.weights.sum() for first, second in lists)
    least = total / wanted
    while True:
        found = [_pairs_down_to(*both, unseen, least, int(rng.integers(2**63))) for both in lists]
        share = sum(map(len, found)) / wanted
        if share >= 0.5 or (share > 0 and least < total * _LIGHTEST_PAIR):
            return found
        least *= max(share, 0.01)


def _pairs_down_to(
    first: WeightedSets, second: WeightedSets, unseen: int, least: float, key: int
) -> Array:
    room = 1 << 18
    while True:
        pairs = np.empty(room, PAIR)
        count = _pair_up(first, second, unseen, least, key, pairs)
        if count <= room:
            return pairs[:count]
        room = count


def thinned(
    pairs: Sequence[Array], sizes: Sequence[Array], count: int, rng: np.random.Generator
) -> list[Array]:
    """About `count` of all the pairs, by systematic sampling in proportion to their sizes.

    Those that are kept take over the weight of those that are not.
    """
    step, parts = sum(size.sum() for size in sizes) / max(count, len(pairs) + 1), []
    for some, size in zip(pairs, sizes, strict=True):
        inclusions = np.minimum(size / step, 1)
        steps_taken = np.floor(rng.random() + np.append(0, inclusions.cumsum()))
        rows = np.flatnonzero(np.diff(steps_taken))
        kept = some.take(rows)
        kept["weight"] /= inclusions[rows]
        kept["inclusion"] *= inclusions[rows]
        parts.append(kept)
    return parts


@kernel
def _fill_sets(cards: Array, size: int, numbers: Array, sets: Array) -> None:
    for row in range(len(numbers)):
        number, needed, chosen = numbers[row], size, 0
        for at in range(len(cards) - 1, -1, -1):
            is_in = number >= WAYS[at, needed]
            number -= WAYS[at, needed] * is_in
            needed -= is_in
            chosen |= is_in << cards[at]
        sets[row] = chosen


@kernel
def _count_melds(sets: Array, melds: Array) -> None:
    for row in range(len(sets)):
        counts = rank_counts(sets[row])
        troys = _troys_in(counts)
        runs_first, left = _take_runs(counts)
        runs_after, _ = _take_runs(counts - 3 * troys)
        melds[row] = max(runs_first + count_bits(_troys_in(left)), count_bits(troys) + runs_after)


@inlined
def _troys_in(counts: int) -> int:
    return (counts & counts >> 1 | counts >> 2) & SPADES


@inlined
def _take_runs(counts: int) -> tuple[int, int]:
    """Take up to three runs from these counts of ranks. Returns how many, and the counts left."""
    runs = 0
    for _ in range(BIG_SLOT):
        ranks = (counts | counts >> 1 | counts >> 2) & SPADES
        top = highest_card(ranks & ranks >> 4 & ranks >> 8)
        runs, counts = runs + (top != 0), counts - 0x111 * top
    return runs, counts


@kernel
def _pair_up(
    first: WeightedSets, second: WeightedSets, unseen: int, least: float, key: int, out: Array
) -> int:
    """Returns how many pairs there are. Those that do not fit are counted, but not written.

    Where pairs weigh less than `least`, one is drawn from each stretch of the second list that
    would weigh about that much.
    """
    count, length = 0, len(second.sets)
    for one in range(len(first.sets)):
        cards, needed = first.sets[one], least / first.weights[one]
        start, offset = 0, draw_fraction(key, one)
        while start < length:
            among = int(min(max(needed / second.weights[start], 1), _MOST_AMONG))
            other, start = start + int(offset * among), start + _STRETCHES * among
            while other < min(start, length):
                if not cards & second.sets[other]:
                    if count < len(out):
                        pair = out[count]
                        pair.left = unseen ^ cards ^ second.sets[other]
                        pair.rows[0], pair.rows[1] = first.rows[one], second.rows[other]
                        pair.weight = first.weights[one] * second.weights[other] * among
                        pair.inclusion = 1 / among
                    count += 1
                other += among
    return count
