"""The arrangers that follow a fixed rule: `random`, `greedy`, `balanced` and `peaks`.

The last two compare small and big groups on one scale, which the arranger's first row of small
values and its big values hold. Values are positive.
"""

import numpy as np

from hazari_ai._engine.arranging.valued import cap_fours
from hazari_ai._engine.dealing import draw_below, subkey
from hazari_ai._engine.jit import Array, Record, as_int, as_int32, helper, inlined
from hazari_ai._engine.packing import BIG_SLOT, strength_of
from hazari_ai._engine.picks import (
    descending,
    pack_picks,
    pick_of,
    rank_picks,
    rank_triples,
    sort_code,
    sort_triples,
)
from hazari_ai._engine.tables import FIRST_FOUR, NO_PICK, SEVEN_SPLITS

_TOP = 1 << 20  # above any value


@helper
def arrange_at_random(tables: Record, scratch: Record, key: int, picks: Array) -> None:
    """Shuffle until the partition is valid, which makes each valid one equally likely."""
    attempt = 0
    while True:
        _split_shuffled(tables, scratch.order, subkey(key, attempt), picks)
        if pack_picks(tables, scratch.ranked.cards, picks, scratch.groups):
            return
        attempt += 1


@helper
def _split_shuffled(tables: Record, order: Array, key: int, picks: Array) -> None:
    for at in range(tables.cards):
        other = draw_below(key, at, at + 1)
        order[at] = order[other]
        order[other] = at
    left = tables.layout.whole
    picks[BIG_SLOT - 1] = NO_PICK
    for slot in range(tables.smalls):
        mask = 1 << order[3 * slot] | 1 << order[3 * slot + 1] | 1 << order[3 * slot + 2]
        picks[slot] = tables.layout.pick[mask]
        left ^= mask
    picks[BIG_SLOT] = tables.layout.pick[left]


@helper
def arrange_greedily(tables: Record, scratch: Record, picks: Array) -> None:
    """Take the strongest triple of the cards left, until only the big group remains."""
    layout = tables.layout
    rank_triples(tables, scratch.ranked)
    used = np.uint16(0)
    picks[BIG_SLOT - 1] = NO_PICK
    for slot in range(tables.smalls):
        best = as_int32(0)
        for pick in range(layout.triples):
            key = as_int32(sort_code(scratch.ranked.strength[pick], pick))
            best = max(best, as_int32(0) if layout.mask[pick] & used else key)
        picks[slot] = pick_of(best)
        used = np.uint16(used | layout.mask[picks[slot]])
    picks[BIG_SLOT] = layout.pick[layout.whole ^ used]


@helper
def _value_picks(tables: Record, arranger: Record, scratch: Record) -> None:
    """Fill `scratch.worth` with each pick's value."""
    ranked = scratch.ranked
    rank_picks(tables, ranked)
    for pick in range(tables.layout.triples):
        scratch.worth[pick] = arranger.small_value[0, ranked.strength[pick]]
    for four in range(tables.layout.fours):
        pick = FIRST_FOUR + four
        scratch.worth[pick] = arranger.big_value[strength_of(ranked.group[pick])]
    scratch.worth[NO_PICK] = _TOP


@inlined
def _set_picks(picks: Array, first: int, second: int, third: int, big: int) -> None:
    picks[0], picks[1], picks[2], picks[3] = first, second, third, big


@helper
def arrange_balanced(tables: Record, arranger: Record, scratch: Record, picks: Array) -> None:
    """Make the weakest group as strong as it can be, then the next weakest, and so on."""
    layout, worth, order = tables.layout, scratch.worth, scratch.ranked.by_strength
    _value_picks(tables, arranger, scratch)
    sort_triples(tables, scratch.ranked)
    cap_fours(tables, scratch)
    best = (0, 0, 0, 0)
    for second_at in range(layout.triples):
        second = as_int(order[second_at])
        if min(worth[second], scratch.fours_allowed[scratch.ranked.strength[second]]) < best[0]:
            return
        for first_at in range(second_at if tables.smalls == 3 else 1):
            first = as_int(order[first_at]) if tables.smalls == 3 else NO_PICK
            if not layout.mask[first] & layout.mask[second]:
                best = _balance_the_rest(tables, scratch, first, second, best, picks)


@inlined
def _balance_the_rest(
    tables: Record,
    scratch: Record,
    first: int,
    second: int,
    best: tuple[int, int, int, int],
    picks: Array,
) -> tuple[int, int, int, int]:
    """Try each split of the seven cards left. `best` is the sorted values of the best so far."""
    layout, worth, strengths = tables.layout, scratch.worth, scratch.ranked.strength
    splits = layout.splits[layout.pick[layout.whole ^ layout.mask[first] ^ layout.mask[second]]]
    for way in range(SEVEN_SPLITS):
        third, big = splits[way, 0], splits[way, 1]
        low, other = min(worth[third], worth[big]), max(worth[third], worth[big])
        if low >= best[0] and strengths[big] <= strengths[third] <= strengths[second]:
            high, upper, lower = descending(worth[first], worth[second], other)
            rising = (as_int(low), as_int(lower), as_int(upper), as_int(high))
            if rising > best:
                best = rising
                _set_picks(picks, first, second, third, big)
    return best


@helper
def arrange_peaks(tables: Record, arranger: Record, scratch: Record, picks: Array) -> None:
    """Make the strongest single group that a valid partition can hold, and the weakest rest."""
    _value_picks(tables, arranger, scratch)
    height, lowest = _TOP, 4 * _TOP
    while lowest == 4 * _TOP:
        height = _highest_below(scratch.worth, height)
        for peak in range(NO_PICK):
            if scratch.worth[peak] == height:
                lowest = _weakest_rest(tables, scratch, peak, lowest, picks)


@inlined
def _highest_below(worth: Array, above: int) -> int:
    height = 0
    for pick in range(NO_PICK):
        height = max(height, worth[pick] if worth[pick] < above else 0)
    return height


@helper
def _weakest_rest(tables: Record, scratch: Record, peak: int, lowest: int, picks: Array) -> int:
    """Write the partition round `peak` whose other groups add up to least, if below `lowest`."""
    layout, worth, free, count = tables.layout, scratch.worth, scratch.free, 0
    for pick in range(layout.triples):
        free[count] = pick
        count += not layout.mask[pick] & layout.mask[peak]
    free[count] = NO_PICK
    for at in range(count):
        first = as_int(free[at])
        start, stop = (at + 1, count) if tables.smalls == 3 else (count, count + 1)
        for second in free[start:stop]:
            if layout.mask[first] & layout.mask[second]:
                continue
            used = layout.mask[peak] | layout.mask[first] | layout.mask[second]
            last = as_int(layout.pick[layout.whole ^ used])
            third, big = (peak, last) if peak < FIRST_FOUR else (last, peak)
            rest = worth[first] + worth[second] + worth[last]
            if rest < lowest and _is_valid(scratch.ranked.strength, big, first, second, third):
                lowest = rest
                _set_picks(picks, first, second, third, big)
    return lowest


@inlined
def _is_valid(strengths: Array, big: int, first: int, second: int, third: int) -> bool:
    second = first if second == NO_PICK else second
    allowed: bool = strengths[big] <= min(strengths[first], strengths[third], strengths[second])
    return allowed
