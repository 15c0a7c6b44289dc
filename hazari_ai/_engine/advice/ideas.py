"""Ideas: what a partition is, as a player would describe it.

A group that takes its trick less than 5% of the time is junk. An idea is the names of the other
groups, such as a troy of fours and a queen-high run. Partitions that share one differ only in
their junk and their lower cards.
"""

import numpy as np

from hazari_ai._engine.jit import (
    Array,
    Record,
    as_index,
    as_int,
    helper,
    inlined,
    kernel,
    record_type,
)
from hazari_ai._engine.packing import BIG_SLOT, BIG_STRENGTHS, SLOTS, strength_of
from hazari_ai._engine.picks import descending
from hazari_ai._game.cards import SEATS
from hazari_ai._game.ranking import CATEGORIES, JUNK_CHANCE

_INDI = CATEGORIES.index("indi")
GUESS = record_type(
    counts=(np.int32, (SLOTS, BIG_STRENGTHS)),  # how often a group of that strength is the rival
    junk_below=(np.int64, SLOTS),  # the strength under which a slot's group seems to be junk
)


@inlined
def name_of(tables: Record, slot: int, group: int) -> int:
    strength = as_index(strength_of(group))
    return as_int(tables.big_name[strength] if slot == BIG_SLOT else tables.small_name[strength])


@inlined
def idea_of(tables: Record, groups: Array, winning: int) -> int:
    """A number that is equal for equal ideas. `winning` has a bit for each slot that is no junk."""
    idea = 1
    for slot in range(BIG_SLOT):
        idea = idea << 8 | name_of(tables, slot, groups[slot]) if winning >> slot & 1 else idea
    return idea << 8 | name_of(tables, BIG_SLOT, groups[BIG_SLOT]) * (winning >> BIG_SLOT)


@inlined
def measured_idea(tables: Record, figures: Record) -> int:
    winning = 0
    for slot in range(SLOTS):
        winning |= (figures.chances[slot] >= JUNK_CHANCE) << slot
    return idea_of(tables, figures.groups, winning)


@inlined
def guessed_idea(tables: Record, guess: Record, groups: Array) -> int:
    winning = 0
    for slot in range(SLOTS):
        winning |= (strength_of(groups[slot]) >= guess.junk_below[slot]) << slot
    return idea_of(tables, groups, winning)


@helper
def guess_junk(tables: Record, deals: Array, guess: Record) -> None:
    """Guess from the opponents' groups [deal, seat, slot] how strong a group must be to win."""
    for number in range(len(deals)):
        for slot in range(SLOTS):
            guess.counts[slot, strength_of(_rival(tables, deals[number], slot))] += 1
    for slot in range(SLOTS):
        strength, beaten = 0, 0
        while beaten + guess.counts[slot, strength] < JUNK_CHANCE * len(deals):
            strength, beaten = strength + 1, beaten + guess.counts[slot, strength]
        guess.junk_below[slot] = max(strength, 1)


@inlined
def _rival(tables: Record, deal: Array, slot: int) -> int:
    """The opposing group that one in this slot usually has to beat."""
    if slot == BIG_SLOT or not tables.free_order:
        return as_int(max(deal[1, slot], deal[2, slot], deal[3, slot]))
    # In free order the small tricks mostly go to the strongest small groups at the table.
    first, second, third = 0, 0, 0
    for seat in range(1, SEATS):
        for small in range(BIG_SLOT):
            first, second, third = descending(first, second, max(third, as_int(deal[seat, small])))
    return third if tables.smalls == 3 else second


@kernel
def best_all_indi(tables: Record, groups: Array, totals: Array) -> int:
    """Of the candidates whose groups are all indi, the one with the highest total, or else -1."""
    best = -1
    for candidate in range(len(groups)):
        small, big = strength_of(groups[candidate, 0]), strength_of(groups[candidate, BIG_SLOT])
        is_all_indi = max(tables.small_kind[small], tables.big_kind[big]) <= _INDI
        if is_all_indi and (best < 0 or totals[candidate] > totals[best]):
            best = candidate
    return best
