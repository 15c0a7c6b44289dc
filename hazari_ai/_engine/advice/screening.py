"""The quick scorer: every candidate's total over a batch of deals, exactly as playouts give it.

It needs players who only compare strengths, and it leaves out busts.

A hand's distinct small strengths are its levels, strongest first. On one deal the opponents' small
groups cut the levels into a few bands, a tie being a band of its own. All candidates whose three
small groups fall in the same bands play alike, so one playout serves that box of candidates. A
box's outcome is what the side wins apart from the hand's own card points, and which of the hand's
groups it wins back. Difference arrays add the boxes up.

To stay in cache, the sum sweeps over the middle group's level, and holds only the plane of the
other two. Each deal records how that plane changes as the middle group enters each band.
"""

from typing import NamedTuple

import numpy as np

from hazari_ai._engine.jit import (
    Array,
    Record,
    as_index,
    helper,
    inlined,
    kernel,
    new_record,
    record_type,
)
from hazari_ai._engine.packing import (
    BIG_SLOT,
    BIG_STRENGTHS,
    SMALL_STRENGTHS,
    UNIT,
    bonus_of,
    strength_of,
    units_of,
)
from hazari_ai._engine.playing import comparing
from hazari_ai._engine.playing.comparing import (
    FIELD_BITS,
    hand_of,
    pack_field,
    small_tricks,
    winner_of,
)
from hazari_ai._engine.tables import FIRST_FOUR
from hazari_ai._game.cards import SEATS

# An outcome is one integer: three counts of 10 bits, then points. Counts must not overflow.
MAX_BATCH = 1023
_COUNT_BITS, _POINTS_SHIFT = 10, 30

_LEVELS = FIRST_FOUR + 2
_BANDS = 26  # nine opposing groups make 19; bonuses and the empty slot add a few
_BOXES = _BANDS * (_BANDS + 1) * (_BANDS + 2) // 6

BANDING = record_type(
    bands=np.int64,
    cut=(np.uint8, _LEVELS),  # whether a band starts at this level
    band=(np.uint8, _LEVELS),
    start=(np.int64, _BANDS + 1),
    fields=(np.int64, _BANDS),
    boxes=np.int64,
    hands=(np.int64, _BOXES),
    outcomes=(np.int64, _BOXES),
    big_leaders=(np.int64, _BOXES),
    first_box=(np.int64, (_BANDS, _BANDS)),  # by middle and top band; the low band is added
    steps=(np.int64, (_BANDS + 1, _BANDS + 1)),  # outcomes differenced along the low band
    previous=(np.int64, (_BANDS, _BANDS)),  # the plane's differences at the last middle band
    by_leader=(np.int64, SEATS),  # the big trick's outcome
)
HAND_LEVELS = record_type(
    count=np.int64,
    strengths=(np.int64, _LEVELS),
    level_at=(np.uint16, SMALL_STRENGTHS),  # by strength: the first level that is no stronger
    always_cut=(np.uint8, _LEVELS),  # where the bonus changes, or the empty slot starts
    span=(np.int64, (BIG_SLOT, 2)),  # the first and last level that each small slot takes
    middle_start=(np.int64, _LEVELS + 2),  # by level, into `by_middle`
    big_start=(np.int64, BIG_STRENGTHS + 2),  # by strength: the first candidate that is no weaker
)


class CandidateIndex(NamedTuple):
    """A hand's candidates, laid out for the scorer: sorted by the big group's strength."""

    hand: Record  # its levels
    order: Array  # each one's number among the candidates as given
    groups: Array
    levels: Array  # [candidate, small slot]
    by_middle: Array  # the candidates sorted by the middle group's level


def index_candidates(tables: Record, groups: Array) -> CandidateIndex:
    order, by_middle = np.empty((2, len(groups)), np.uint32)
    levels = np.empty((len(groups), BIG_SLOT), np.uint16)
    own = CandidateIndex(new_record(HAND_LEVELS), order, np.empty_like(groups), levels, by_middle)
    fill_index(tables, groups, own)
    return own


@kernel
def fill_index(tables: Record, groups: Array, own: CandidateIndex) -> None:
    """Both sorts are by counting. A count starts two places up, and ends as its key's start."""
    hand = own.hand
    _find_levels(tables, groups, hand)
    for candidate in range(len(groups)):
        hand.big_start[strength_of(groups[candidate, BIG_SLOT]) + 2] += 1
        hand.middle_start[hand.level_at[strength_of(groups[candidate, 1])] + 2] += 1
    for strength in range(1, len(hand.big_start)):
        hand.big_start[strength] += hand.big_start[strength - 1]
    for level in range(1, len(hand.middle_start)):
        hand.middle_start[level] += hand.middle_start[level - 1]
    for candidate in range(len(groups)):
        at = _next_place(hand.big_start, strength_of(groups[candidate, BIG_SLOT]))
        own.order[at], own.groups[at, BIG_SLOT] = candidate, groups[candidate, BIG_SLOT]
        for slot in range(BIG_SLOT):
            own.groups[at, slot] = groups[candidate, slot]
            own.levels[at, slot] = level = hand.level_at[strength_of(groups[candidate, slot])]
            hand.span[slot, 0] = min(hand.span[slot, 0], level) if candidate else level
            hand.span[slot, 1] = max(hand.span[slot, 1], level)
    for at in range(len(groups)):
        own.by_middle[_next_place(hand.middle_start, own.levels[at, 1])] = at


@inlined
def _next_place(starts: Array, key: int) -> int:
    starts[key + 1] += 1
    return as_index(starts[key + 1] - 1)


@inlined
def _find_levels(tables: Record, groups: Array, hand: Record) -> None:
    for candidate in range(len(groups)):
        for slot in range(BIG_SLOT):
            hand.level_at[strength_of(groups[candidate, slot])] = True
    bonus_above = -2
    for strength in range(SMALL_STRENGTHS - 1, -1, -1):
        is_held, hand.level_at[strength] = hand.level_at[strength], hand.count
        if is_held:
            bonus = bonus_of(tables.small_group[strength]) if strength else -1
            hand.strengths[hand.count], hand.always_cut[hand.count] = strength, bonus != bonus_above
            hand.count, bonus_above = hand.count + 1, bonus


def score_batch(
    tables: Record, thrifty: int, own: CandidateIndex, groups: Array, leaders: Array
) -> Array:
    """Seat 0's side's total over the deals, for each candidate in the order given."""
    deals, levels, count = len(groups), own.hand["count"], len(own.groups)
    assert deals <= MAX_BATCH
    changes = (
        np.empty(deals * _BOXES, np.uint32),  # the cell of the plane
        np.empty(deals * _BOXES, np.int64),  # what is added to it
        np.zeros((levels, deals, 2), np.int32),  # which changes belong to this level and deal
    )
    totals, big_changes = np.empty(count, np.int64), np.zeros(count + 1, np.int64)
    play_boxes(tables, thrifty, own, groups, leaders, new_record(BANDING), changes, big_changes)
    add_up_changes(own, changes, big_changes, np.zeros((2, levels * levels), np.int64), totals)
    return totals


@kernel
def play_boxes(
    tables: Record,
    thrifty: int,
    own: CandidateIndex,
    groups: Array,
    leaders: Array,
    banding: Record,
    changes: tuple[Array, Array, Array],
    big_changes: Array,
) -> None:
    """Play every box on every deal, and record the outcomes as differences."""
    recorded = 0
    for number in range(len(groups)):
        _cut_bands(own, groups[number], banding)
        _list_boxes(own, banding)
        _play_small_tricks(tables, thrifty, groups[number], leaders[number], banding)
        recorded = _record_changes(own, banding, changes, number, recorded)
        _play_big_trick(tables, own, groups[number], banding, big_changes)


@inlined
def _cut_bands(own: CandidateIndex, deal: Array, banding: Record) -> None:
    levels = own.hand.count
    for level in range(levels):
        banding.cut[level] = own.hand.always_cut[level]
    for seat in range(1, SEATS):
        for slot in range(BIG_SLOT):
            strength = strength_of(deal[seat, slot])
            banding.cut[own.hand.level_at[strength]] = 1
            banding.cut[own.hand.level_at[max(strength - 1, 0)]] = 1
    bands = 0
    for level in range(levels):
        banding.start[bands] = level
        bands += banding.cut[level]
        banding.band[level] = bands - 1
    banding.bands, banding.start[bands] = bands, levels
    for band in range(bands):
        banding.fields[band] = pack_field(own.hand.strengths[banding.start[band]], 0, 0, 0)


@inlined
def _bands_of(own: CandidateIndex, banding: Record, slot: int) -> tuple[int, int]:
    """The first band that this slot's group can fall in, and one past the last."""
    return banding.band[own.hand.span[slot, 0]] + 0, banding.band[own.hand.span[slot, 1]] + 1


@inlined
def _list_boxes(own: CandidateIndex, banding: Record) -> None:
    """Make a hand for each box, with no card points and its groups marked 1, 2 and 3."""
    fields, boxes = banding.fields, 0
    marks = pack_field(0, 0, 1, 0) | pack_field(0, 0, 2, 0) << FIELD_BITS
    marks |= pack_field(0, 0, 3, 0) << 2 * FIELD_BITS
    first_low, end_low = _bands_of(own, banding, 2)
    for middle in range(*_bands_of(own, banding, 1)):
        for top in range(middle + 1):
            upper = marks | fields[top] | fields[middle] << FIELD_BITS
            banding.first_box[middle, top] = boxes - max(middle, first_low)
            for low in range(max(middle, first_low), end_low):
                banding.hands[as_index(boxes)] = upper | fields[low] << 2 * FIELD_BITS
                boxes += 1
    banding.boxes = boxes


@inlined
def _on_side(partnership: int, seat: int) -> bool:
    return seat & (1 if partnership else 3) == 0


@helper
def _play_small_tricks(
    tables: Record, thrifty: int, deal: Array, leader: int, banding: Record
) -> None:
    b, c, d = (hand_of(deal[1], 1), hand_of(deal[2], 2), hand_of(deal[3], 3))
    smalls, later_wins, partnership = tables.smalls, tables.later_wins, tables.partnership
    for box in range(banding.boxes):
        tricks = small_tricks((banding.hands[box], b, c, d), leader, smalls, thrifty, later_wins)
        banding.big_leaders[box] = winner_of(tricks[2])
        banding.outcomes[box] = (
            _outcome(tables, partnership, tricks[0])
            + _outcome(tables, partnership, tricks[1])
            + _outcome(tables, partnership, tricks[2])
        )


@inlined
def _outcome(tables: Record, partnership: int, trick: int) -> int:
    """If seat 0's side won this trick: its points, and a count for the group laid in it."""
    count = 1 << _COUNT_BITS * comparing.mark_of(trick) >> _COUNT_BITS
    outcome = comparing.worth_of(tables, trick) << _POINTS_SHIFT | count
    return outcome if _on_side(partnership, winner_of(trick)) else 0


@inlined
def _record_changes(
    own: CandidateIndex,
    banding: Record,
    changes: tuple[Array, Array, Array],
    number: int,
    recorded: int,
) -> int:
    """Turn the boxes into changes of the plane, summed later up the top level, down the low."""
    cells, amounts, ranges = changes
    steps, previous, start = banding.steps, banding.previous, banding.start
    levels = own.hand.count
    first_middle, end_middle = _bands_of(own, banding, 1)
    first_low, end_low = _bands_of(own, banding, 2)
    for middle in range(first_middle, end_middle):
        ranges[start[middle], number, 0] = recorded
        for top in range(middle + 1):
            is_new, after = middle == first_middle or top == middle, 0
            for low in range(end_low - 1, max(middle, first_low) - 1, -1):
                outcome = banding.outcomes[banding.first_box[middle, top] + low]
                steps[top + 1, low], after = outcome - after, outcome
                corner = steps[top + 1, low] - steps[top, low]
                change = corner - (0 if is_new else previous[top, low])
                previous[top, low] = corner
                cells[recorded] = start[top] * levels + start[low + 1] - 1
                amounts[recorded] = change
                recorded += change != 0
        ranges[start[middle], number, 1] = recorded
    return recorded


@helper
def _play_big_trick(
    tables: Record, own: CandidateIndex, deal: Array, banding: Record, big_changes: Array
) -> None:
    """Big groups lose to, tie with or beat the best opposing one. Only ties depend on the box."""
    b, c, d = deal[1, BIG_SLOT], deal[2, BIG_SLOT], deal[3, BIG_SLOT]
    best, pot = strength_of(max(b, c, d)), (units_of(b) + units_of(c) + units_of(d)) * UNIT
    # The first count is of tricks that the side took, the second of those that the hand took.
    by_hand = pot << _POINTS_SHIFT | 1 << _COUNT_BITS | 1
    by_partner = pot + bonus_of(c) << _POINTS_SHIFT | 1 if tables.partnership else 0
    ends = (0, own.hand.big_start[best], own.hand.big_start[best + 1], len(own.groups))
    for case in range(3):
        strengths = (best - 1 + case, strength_of(b), strength_of(c), strength_of(d))
        same = True
        for leader in range(SEATS):
            winner = comparing.big_trick_winner(strengths, leader, tables.later_wins)
            banding.by_leader[leader] = by_hand if winner == 0 else by_partner * (winner == 2)
            same &= banding.by_leader[leader] == banding.by_leader[0]
        if same:
            _add_to_range(big_changes, ends[case], ends[case + 1], banding.by_leader[0])
            continue
        for candidate in range(ends[case], ends[case + 1]):
            outcome = banding.by_leader[_big_leader(banding, own.levels[candidate])]
            _add_to_range(big_changes, candidate, candidate + 1, outcome)


@inlined
def _big_leader(banding: Record, levels: Array) -> int:
    top, middle, low = banding.band[levels[0]], banding.band[levels[1]], banding.band[levels[2]]
    leader: int = banding.big_leaders[banding.first_box[middle, top] + low]
    return leader


@inlined
def _add_to_range(differences: Array, start: int, stop: int, amount: int) -> None:
    differences[start] += amount
    differences[stop] -= amount


@inlined
def _count(outcome: int, which: int) -> int:
    return outcome >> which * _COUNT_BITS & MAX_BATCH


@kernel
def add_up_changes(
    own: CandidateIndex,
    changes: tuple[Array, Array, Array],
    big_changes: Array,
    planes: Array,
    totals: Array,
) -> None:
    """Sum the recorded differences into each candidate's total."""
    outcome = 0
    for candidate in range(len(totals)):
        outcome += big_changes[candidate]
        big = own.groups[candidate, BIG_SLOT]
        own_points = _count(outcome, 0) * units_of(big) * UNIT + _count(outcome, 1) * bonus_of(big)
        totals[own.order[candidate]] = (outcome >> _POINTS_SHIFT) + own_points
    cells, amounts, ranges = changes
    differences, sums, levels = planes[0], planes[1], own.hand.count
    for middle in range(levels):
        for number in range(ranges.shape[1]):
            for change in range(ranges[middle, number, 0], ranges[middle, number, 1]):
                differences[cells[change]] += amounts[change]
        if own.hand.middle_start[middle] < own.hand.middle_start[middle + 1]:
            _sum_plane(differences, sums, levels, middle)
            _read_plane(own, sums, middle, totals)


@inlined
def _sum_plane(differences: Array, sums: Array, levels: int, middle: int) -> None:
    for top in range(middle + 1):
        along = 0
        for step in range(levels - middle):
            cell = (top + 1) * levels - 1 - step
            along += differences[as_index(cell)]
            sums[as_index(cell)] = along + (sums[as_index(cell - levels)] if top else 0)


@inlined
def _read_plane(own: CandidateIndex, sums: Array, middle: int, totals: Array) -> None:
    starts = own.hand.middle_start
    for candidate in own.by_middle[starts[middle] : starts[middle + 1]]:
        outcome = sums[own.levels[candidate, 0] * own.hand.count + own.levels[candidate, 2]]
        units = 0
        for slot in range(BIG_SLOT):
            units += _count(outcome, slot) * units_of(own.groups[candidate, slot])
        totals[own.order[candidate]] += (outcome >> _POINTS_SHIFT) + units * UNIT
