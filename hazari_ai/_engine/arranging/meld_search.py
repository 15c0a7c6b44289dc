"""Branch and bound over a hand's melds, which shortlists the partitions that are worth most.

The search plans a meld, or junk, for each slot from the strongest small group down, and gives the
big slot the strongest meld that still fits. A weaker meld in one slot is worth a place on the
shortlist only if it clearly improves the slots after it. Cards are handed out at the end, for the
few plans that are near the best.
"""

from hazari_ai._engine.arranging.catalogue import TEN_POINTS
from hazari_ai._engine.arranging.junk import complete
from hazari_ai._engine.arranging.melds import blocked_by, list_melds
from hazari_ai._engine.arranging.records import SHORTLIST
from hazari_ai._engine.jit import Array, Record, as_index, as_int, helper, inlined
from hazari_ai._engine.packing import (
    BIG_SLOT,
    SLOTS,
    lowest_bit,
    rank_counts,
    strength_of,
    units_of,
)
from hazari_ai._game.cards import BIG, SMALL

_NOTHING = -(1 << 24)  # below any value

# The counts of the ranks that are left, and the sets of small and of big melds that still fit.
Left = tuple[int, int, int]


@helper
def fill_shortlist(
    tables: Record, arranger: Record, search: Record, hand: int, margin: int
) -> None:
    """Fill `search.shortlist` with at least one valid partition of this set of cards.

    The others that it lists are within `margin` of the best.
    """
    catalogues = arranger.catalogues
    list_melds(tables, catalogues, SMALL, hand, search.small)
    if catalogues.is_extended:
        list_melds(tables, catalogues, BIG, hand, search.big)
    search.planned, search.best_value, search.margin = 0, _NOTHING, margin
    search.big_weakest = tables.big_weakest
    _plan_first(tables, arranger, search, hand)
    least, search.listed, search.best_value = search.best_value - search.margin, 0, _NOTHING
    for number in range(search.planned):
        if search.plans[number].value >= least:
            entry = search.shortlist[search.listed]
            for slot in range(SLOTS):
                listed = _big_melds(arranger, search) if slot == BIG_SLOT else search.small
                search.melds[slot] = listed.melds[search.plans[number].melds[slot]]
            complete(tables, arranger, hand, search.melds, entry)
            entry.value = summed_value(arranger, entry.groups)
            search.best_value = max(search.best_value, entry.value)
            search.listed += 1


@inlined
def summed_value(arranger: Record, groups: Array) -> int:
    big = as_index(strength_of(groups[BIG_SLOT]))
    value = arranger.big_value[big] + arranger.big_unit_value[big] * units_of(groups[BIG_SLOT])
    for slot in range(BIG_SLOT):
        value += arranger.small_value[slot, as_index(strength_of(groups[slot]))]
    return as_int(value)


@inlined
def _big_melds(arranger: Record, search: Record) -> Record:
    return search.big if arranger.catalogues.is_extended else search.small


@inlined
def _take(arranger: Record, search: Record, left: Left, number: int) -> Left:
    """What is left after this small meld. The slots after it may hold it again, or weaker ones."""
    counts, smalls, bigs = left
    meld = search.small.melds[as_index(number)]
    counts -= meld.need
    blocked = blocked_by(search.small, meld, counts)
    smalls &= ~blocked & -1 << number
    if arranger.catalogues.is_extended:
        return counts, smalls, bigs & ~blocked_by(search.big, meld, counts)
    return counts, smalls, smalls if search.big_weakest else bigs & ~blocked


@inlined
def _big_bound(arranger: Record, search: Record, bigs: int, strength: int) -> int:
    """The most that one of these big melds can be worth, beside a small group of this strength."""
    big = _big_melds(arranger, search).melds[as_index(lowest_bit(bigs))].big
    if search.big_weakest:
        big = min(big, arranger.catalogues.as_big[as_index(strength)])
    return as_int(arranger.big_ceiling[as_index(big)])


@inlined
def _plan_first(tables: Record, arranger: Record, search: Record, hand: int) -> None:
    small, ceiling, best_after = search.small, arranger.small_ceiling, _NOTHING
    bigs = (1 << _big_melds(arranger, search).count) - 1
    whole = (rank_counts(hand), (1 << small.count) - 1, bigs)
    if tables.smalls == 2:
        search.plan[0] = small.count - 1
        _plan_second(tables, arranger, search, whole, 0, _NOTHING)
        return
    for number in range(small.count):
        strength = as_index(small.melds[number].strength)
        bound = ceiling[1, strength] + ceiling[2, strength]
        bound += _big_bound(arranger, search, bigs, strength)
        if _is_hopeless(arranger, search, ceiling[0, strength] + bound, bound - best_after):
            return
        search.plan[0], value = number, as_int(arranger.small_value[0, strength])
        left = _take(arranger, search, whole, number)
        after = _plan_second(tables, arranger, search, left, value, best_after)
        best_after = max(best_after, after)


@helper
def _plan_second(
    tables: Record, arranger: Record, search: Record, left: Left, so_far: int, rival: int
) -> int:
    """Returns the most that the last three groups are worth, which has to beat `rival`."""
    slot, ceiling, (_, untried, bigs) = tables.smalls - 2, arranger.small_ceiling, left
    best, best_rest = _NOTHING, _NOTHING
    while untried:
        number, untried = lowest_bit(untried), untried & untried - 1
        strength = as_index(search.small.melds[as_index(number)].strength)
        rest_bound = ceiling[slot + 1, strength] + _big_bound(arranger, search, bigs, strength)
        bound = ceiling[slot, strength] + rest_bound
        lead = min(bound - rival, rest_bound - best_rest)
        if _is_hopeless(arranger, search, so_far + bound, lead):
            break
        search.plan[1], value = number, as_int(arranger.small_value[slot, strength])
        after, least = _take(arranger, search, left, number), max(best_rest, rival - value)
        rest = _plan_rest(tables, arranger, search, after, so_far + value, least)
        best, best_rest = max(best, value + rest), max(best_rest, rest)
    return best


@inlined
def _plan_rest(
    tables: Record, arranger: Record, search: Record, left: Left, so_far: int, rival: int
) -> int:
    """Returns the most that the last two groups are worth, which has to beat `rival`."""
    slot, (_, untried, bigs) = tables.smalls - 1, left
    best_rest, best_big = _NOTHING, _NOTHING
    while untried:
        number, untried = lowest_bit(untried), untried & untried - 1
        strength = as_index(search.small.melds[as_index(number)].strength)
        big_bound = _big_bound(arranger, search, bigs, strength)
        bound = arranger.small_ceiling[slot, strength] + big_bound
        if _is_hopeless(arranger, search, so_far + bound, min(bound - rival, big_bound - best_big)):
            break
        counts, _, fitting = _take(arranger, search, left, number)
        big = _strongest_allowed(arranger, search, fitting, strength)
        worth = _worth_as_big(arranger, _big_melds(arranger, search).melds[as_index(big)], counts)
        rest = arranger.small_value[slot, strength] + worth
        if not _is_hopeless(arranger, search, so_far + rest, min(rest - rival, worth - best_big)):
            search.plan[2], search.plan[BIG_SLOT] = number, big
            _keep_plan(search, so_far + rest)
        best_rest, best_big = max(best_rest, rest), max(best_big, worth)
    return best_rest


@inlined
def _is_hopeless(arranger: Record, search: Record, value: int, lead: int) -> bool:
    """`lead` is what the later slots gain on those of plans with stronger melds before them."""
    is_alternative = (value >= search.best_value - search.margin) & (lead > arranger.slack)
    hopeless: bool = (value <= search.best_value) & ~is_alternative
    return hopeless


@inlined
def _strongest_allowed(arranger: Record, search: Record, bigs: int, weakest: int) -> int:
    """The strongest of these big melds that the rules allow. The last is junk, which always is."""
    if search.big_weakest and arranger.catalogues.is_extended:
        while search.big.melds[as_index(lowest_bit(bigs))].strength > weakest:
            bigs &= bigs - 1
    return lowest_bit(bigs)


@inlined
def _worth_as_big(arranger: Record, meld: Record, counts: int) -> int:
    """Where its points count for it, one spare card is taken to be worth ten, if any is left."""
    big = as_index(meld.big)
    takes_ten = (counts - meld.need & TEN_POINTS != 0) & (arranger.big_unit_value[big] > 0)
    units = meld.units + meld.spare + (takes_ten & (meld.spare > 0))
    return as_int(arranger.big_value[big] + arranger.big_unit_value[big] * units)


@inlined
def _keep_plan(search: Record, value: int) -> None:
    """When the list is full, which is very rare, only a new best gets in."""
    if search.planned < SHORTLIST or value > search.best_value:
        search.planned = min(search.planned + 1, SHORTLIST)
        plan = search.plans[search.planned - 1]
        plan.value, search.best_value = value, max(search.best_value, value)
        for slot in range(SLOTS):
            plan.melds[slot] = search.plan[slot]
