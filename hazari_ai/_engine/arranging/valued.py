"""The full search: branch and bound for the partition whose groups' values add up to most.

It serves values of any shape, such as a user's. It takes the first and second small groups from the
strongest down, and then tries all 35 splits of the seven cards left.
"""

from hazari_ai._engine.jit import Array, Record, as_index, as_int, as_int32, helper, inlined
from hazari_ai._engine.packing import BIG_SLOT, SMALL_STRENGTHS, strength_of, units_of
from hazari_ai._engine.picks import rank_picks, sort_triples
from hazari_ai._engine.tables import FIRST_FOUR, NO_PICK, SEVEN_SPLITS

_NOTHING = -(1 << 24)  # below any value


@helper
def arrange_by_values(tables: Record, arranger: Record, scratch: Record, picks: Array) -> None:
    ranked = scratch.ranked
    rank_picks(tables, ranked)
    sort_triples(tables, ranked)
    _value_last_groups(tables, arranger, scratch)
    scratch.best_value = _NOTHING
    if tables.smalls == 2:
        _search_after(tables, arranger, scratch, NO_PICK, 0, 0, picks)
        return
    ceiling, any_big = (
        arranger.small_ceiling,
        _best_four(tables, scratch, tables.layout.mask[NO_PICK]),
    )
    for at in range(tables.layout.triples):
        first = as_int(ranked.by_strength[at])
        strength = ranked.strength[first]
        bound = ceiling[0, strength] + ceiling[1, strength] + ceiling[2, strength]
        if bound + min(any_big, scratch.fours_allowed[strength]) <= scratch.best_value:
            return
        value = as_int(arranger.small_value[0, strength])
        _search_after(tables, arranger, scratch, first, value, at + 1, picks)


@helper
def _value_last_groups(tables: Record, arranger: Record, scratch: Record) -> None:
    """Each triple's worth as the weakest small group, and each four's as the big group."""
    ranked = scratch.ranked
    as_weakest = arranger.small_value[tables.smalls - 1]
    for pick in range(tables.layout.triples):
        scratch.worth[pick] = as_weakest[ranked.strength[pick]]
    for four in range(tables.layout.fours):
        pick = FIRST_FOUR + four
        big, units = as_index(strength_of(ranked.group[pick])), units_of(ranked.group[pick])
        scratch.worth[pick] = arranger.big_value[big] + arranger.big_unit_value[big] * units
    cap_fours(tables, scratch)


@helper
def cap_fours(tables: Record, scratch: Record) -> None:
    """Fill `fours_allowed` from the fours' worth.

    Under `big_weakest` a bound hardly prunes unless it knows that weak triples cap the big group.
    """
    ranked, allowed = scratch.ranked, scratch.fours_allowed
    for weakest in range(SMALL_STRENGTHS):
        allowed[weakest] = _NOTHING if tables.big_weakest else -_NOTHING
    if tables.big_weakest:
        for four in range(tables.layout.fours):
            pick = FIRST_FOUR + four
            floor = ranked.strength[pick]
            allowed[floor] = max(allowed[floor], scratch.worth[pick])
        best = allowed[0]
        for weakest in range(SMALL_STRENGTHS):
            allowed[weakest] = best = max(best, allowed[weakest])


@inlined
def _best_four(tables: Record, scratch: Record, used: int) -> int:
    best = as_int32(_NOTHING)
    for four in range(tables.layout.fours):
        pick = FIRST_FOUR + four
        worth = scratch.worth[pick]
        best = max(best, as_int32(_NOTHING) if tables.layout.mask[pick] & used else worth)
    return best


@helper
def _search_after(
    tables: Record,
    arranger: Record,
    scratch: Record,
    first: int,
    first_value: int,
    start: int,
    picks: Array,
) -> None:
    """Search the partitions whose strongest group is `first` (with ten cards, NO_PICK)."""
    layout, ranked, slot = tables.layout, scratch.ranked, tables.smalls - 2
    used = layout.mask[first]
    best_big = _best_four(tables, scratch, used)
    for step in range(layout.triples - start):
        second = ranked.by_strength[as_index(start + step)]
        if layout.mask[second] & used:
            continue
        strength = ranked.strength[second]
        bound = arranger.small_ceiling[slot, strength] + arranger.small_ceiling[slot + 1, strength]
        bound += first_value + min(best_big, scratch.fours_allowed[strength])
        if bound <= scratch.best_value:
            return
        row = layout.pick[layout.whole ^ used ^ layout.mask[second]]
        so_far = first_value + arranger.small_value[slot, strength]
        rest, way = _best_split(tables, scratch, row, strength, scratch.best_value + 1 - so_far)
        if way >= 0:
            scratch.best_value = so_far + rest + arranger.slack
            picks[0 if first != NO_PICK else 2] = first
            picks[slot], picks[slot + 1] = second, layout.splits[row, way, 0]
            picks[BIG_SLOT] = layout.splits[row, way, 1]


@inlined
def _best_split(
    tables: Record, scratch: Record, row: int, strongest: int, least: int
) -> tuple[int, int]:
    """The best valid split of seven cards: its worth, and its number or -1 if below `least`.

    Few reach it, so testing the worth first makes a well-predicted branch.
    """
    if tables.big_weakest:
        return _best_split_without_branches(tables, scratch, row, strongest, least)
    strength, best, best_way = scratch.ranked.strength, least, -1
    for way in range(SEVEN_SPLITS):
        third, big = tables.layout.splits[row, way, 0], tables.layout.splits[row, way, 1]
        worth = scratch.worth[third] + scratch.worth[big]
        if worth >= best and strength[third] <= strongest:
            best, best_way = worth, way
    return best, best_way


@inlined
def _best_split_without_branches(
    tables: Record, scratch: Record, row: int, strongest: int, least: int
) -> tuple[int, int]:
    """The same, for `big_weakest`, where many splits reach the least but are not valid."""
    strength, best = scratch.ranked.strength, (least << 6) - 1
    for way in range(SEVEN_SPLITS):
        third, big = tables.layout.splits[row, way, 0], tables.layout.splits[row, way, 1]
        own = as_int(strength[third])
        penalty = (own - as_int(strength[big]) | strongest - own) >> 63 << 40
        best = max(best, (scratch.worth[third] + scratch.worth[big] << 6) + way + penalty)
    return (best >> 6, best & 63) if best >= least << 6 else (least, -1)
