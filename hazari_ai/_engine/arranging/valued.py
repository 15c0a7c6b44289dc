"""Branch and bound for the partition whose groups' values add up to most.

The search takes the first and second small groups from the strongest down, and then tries all 35
splits of the seven cards left. On the way it shortlists real alternatives for the learnt arranger
to judge. An alternative is real if its last two groups, the rest, are worth clearly more than in
any partition whose first two groups are both at least as strong.
"""

import numpy as np

from hazari_ai._engine.arranging.records import SHORTLIST
from hazari_ai._engine.jit import Record, helper, inlined
from hazari_ai._engine.layout import FIRST_FOUR, NO_PICK, SEVEN_SPLITS
from hazari_ai._engine.packing import SLOTS, SMALL_STRENGTHS, strength_of, units_of
from hazari_ai._engine.survey import sort_triples, survey_all

_NOTHING = -(1 << 24)  # below any value


@helper
def list_best(tables: Record, arranger: Record, desk: Record) -> None:
    """Fill the desk's shortlist. Entries that end up beyond the margin are left in it."""
    survey = desk.survey
    survey_all(tables, survey)
    sort_triples(tables, survey)
    _value_last_groups(tables, arranger, desk)
    desk.listed, desk.best_value = 0, _NOTHING
    for at in range(tables.layout.triples):
        desk.best_rest[at] = _NOTHING
    if tables.smalls == 2:
        _search_after(tables, arranger, desk, NO_PICK, 0, 0, _NOTHING)
        return
    ceiling, any_big, best_rest = arranger.small_ceiling, _best_four(tables, desk, 0), _NOTHING
    for at in range(tables.layout.triples):
        first = np.int64(survey.by_strength[at])
        level, best_rest = survey.level[first], max(best_rest, desk.best_rest[at])
        rest_bound = ceiling[2, level] + min(any_big, desk.fours_allowed[level])
        bound = ceiling[0, level] + ceiling[1, level] + rest_bound
        if _is_hopeless(arranger, desk, bound, rest_bound, best_rest):
            return
        value = arranger.small_value[0, level]
        _search_after(tables, arranger, desk, first, value, at + 1, best_rest)


@inlined
def _is_hopeless(arranger: Record, desk: Record, value: int, rest: int, best_rest: int) -> bool:
    """Whether such a partition would be neither clearly the best nor a real alternative."""
    is_alternative = value > desk.best_value - arranger.margin and rest > best_rest + arranger.slack
    return not is_alternative and value <= desk.best_value + arranger.slack // 4


@helper
def _value_last_groups(tables: Record, arranger: Record, desk: Record) -> None:
    """Each triple's worth as the weakest small group, and each four's as the big group."""
    survey, allowed = desk.survey, desk.fours_allowed
    as_weakest = arranger.small_value[tables.smalls - 1]
    for pick in range(tables.layout.triples):
        desk.worth[pick] = as_weakest[survey.level[pick]]
    for pick in range(FIRST_FOUR, tables.layout.fours_end):
        strength, units = np.uint32(strength_of(survey.group[pick])), units_of(survey.group[pick])
        desk.worth[pick] = arranger.big_value[strength] + arranger.big_unit_value[strength] * units
    # Under `big_weakest` a bound hardly prunes unless it knows that weak triples cap the big group.
    for level in range(SMALL_STRENGTHS):
        allowed[level] = _NOTHING if tables.big_weakest else -_NOTHING
    if tables.big_weakest:
        for pick in range(FIRST_FOUR, tables.layout.fours_end):
            allowed[survey.level[pick]] = max(allowed[survey.level[pick]], desk.worth[pick])
        best = allowed[0]
        for level in range(SMALL_STRENGTHS):
            allowed[level] = best = max(best, allowed[level])


@inlined
def _best_four(tables: Record, desk: Record, used: int) -> int:
    best = np.int32(_NOTHING)
    for pick in range(FIRST_FOUR, tables.layout.fours_end):
        worth = desk.worth[pick]
        best = max(best, np.int32(_NOTHING) if tables.layout.mask[pick] & used else worth)
    return best  # type: ignore[return-value]


@helper
def _search_after(
    tables: Record,
    arranger: Record,
    desk: Record,
    first: int,
    first_value: int,
    start: int,
    best_rest: int,
) -> None:
    """Search the partitions whose strongest group is `first` (with ten cards, NO_PICK)."""
    layout, survey, slot = tables.layout, desk.survey, tables.smalls - 2
    used = layout.mask[first]
    best_big = _best_four(tables, desk, used)
    for at in range(start, layout.triples):
        second, best_rest = survey.by_strength[at], max(best_rest, desk.best_rest[at])
        if layout.mask[second] & used:
            continue
        level = survey.level[second]
        rest_bound = arranger.small_ceiling[slot + 1, level]
        rest_bound += min(best_big, desk.fours_allowed[level])
        bound = first_value + arranger.small_ceiling[slot, level] + rest_bound
        if _is_hopeless(arranger, desk, bound, rest_bound, best_rest):
            return
        row = layout.pick[layout.whole ^ used ^ layout.mask[second]]
        rest, way = _best_split(tables, desk, row, level)
        value = first_value + arranger.small_value[slot, level] + rest
        if rest > _NOTHING and not _is_hopeless(arranger, desk, value, rest, best_rest):
            _note(
                desk, value, first, second, layout.splits[row, way, 0], layout.splits[row, way, 1]
            )
        desk.best_rest[at] = best_rest = max(best_rest, rest)


@inlined
def _best_split(tables: Record, desk: Record, row: int, strongest: int) -> tuple[int, int]:
    """The worth of the best valid split of seven cards, and which split it is."""
    level, best = desk.survey.level, _NOTHING << 6
    for way in range(SEVEN_SPLITS):
        third, big = tables.layout.splits[row, way, 0], tables.layout.splits[row, way, 1]
        valid = (level[big] <= level[third]) & (level[third] <= strongest)
        key = desk.worth[third] + desk.worth[big] << 6 | way
        best = max(best, key if valid else _NOTHING << 6)
    return best >> 6, best & 63


@helper
def _note(desk: Record, value: int, first: int, second: int, third: int, big: int) -> None:
    """Add to the shortlist, or if it is full, replace its worst entry."""
    entry = desk.listed
    if entry < SHORTLIST:
        desk.listed += 1
    else:
        entry = 0
        for other in range(SHORTLIST):
            entry = other if desk.values[other] < desk.values[entry] else entry
        if value <= desk.values[entry]:
            return
    picks = desk.shortlist[entry]
    if first == NO_PICK:
        first, second, third = np.int64(second), np.uint16(third), np.uint16(NO_PICK)  # type: ignore[assignment]
    picks[0], picks[1], picks[2], picks[SLOTS - 1] = first, second, third, big
    desk.values[entry] = value
    desk.best_value = max(desk.best_value, value)
