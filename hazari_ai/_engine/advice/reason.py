"""Why the best partition beats another, as data for which each language has phrases.

The two partitions' groups are paired off by name. What is left of the other's is broken, and what
is left of the best's is made. A reason names only what can win, or what a player would have kept.
"""

import numpy as np

from hazari_ai._engine.advice.ideas import name_of
from hazari_ai._engine.arranging.catalogue import COLOUR, INDI, RUN
from hazari_ai._engine.jit import Record, inlined, kernel, record_type
from hazari_ai._engine.packing import BIG_SLOT, SLOTS, SPADES, rank_counts, units_of
from hazari_ai._engine.tables import RANKS_IN_NAME
from hazari_ai._game.ranking import CATEGORIES, JUNK_CHANCE

KINDS = ("same", "equal", "makes", "likelier", "richer", "rearranges")
_SAME, _EQUAL, _MAKES, _LIKELIER, _RICHER, _REARRANGES = range(len(KINDS))
_TROY = CATEGORIES.index("troy")
_CLEARLY_LIKELIER = 0.03
_WORTH_NAMING = 0.5  # points a deal
NO_SLOT = -1

REASON = record_type(
    kind=np.int64,
    twin=(np.int64, SLOTS),  # for each group of the best, the slot of its like in the other
    made=np.int64,  # a bit for each slot of the best
    broken=np.int64,  # a bit for each slot of the other
    into_big=np.int64,  # the other's small group that is part of the best's big one
    out_of_big=np.int64,  # the best's small group that is part of the other's big one
    gainer=np.int64,  # the best's group that wins more often, or more points, than its twin
)


@kernel
def find_reason(tables: Record, best: Record, other: Record, is_behind: bool, out: Record) -> None:
    """`is_behind` says whether the other is clearly behind."""
    paired, is_same, indis = _pair_off(tables, best, other, out), True, 0
    out.gainer, gained, gained_by_made = NO_SLOT, _WORTH_NAMING, 0.0
    for slot in range(SLOTS):
        is_same &= best.groups[slot] == other.groups[slot]
        twin, kind = out.twin[slot], _kind(tables, other, slot)
        if twin == NO_SLOT and best.chances[slot] >= JUNK_CHANCE:
            out.made, gained_by_made = out.made | 1 << slot, gained_by_made + best.gains[slot]
        if twin != NO_SLOT and best.gains[slot] - other.gains[twin] > gained:
            out.gainer, gained = slot, best.gains[slot] - other.gains[twin]
        would_keep = kind >= RUN or other.chances[slot] >= JUNK_CHANCE
        out.broken |= (would_keep and not paired >> slot & 1) << slot
        indis |= (kind <= INDI) << slot
    if is_same or not is_behind:
        out.kind = _SAME if is_same else _EQUAL
        return
    out.kind = _MAKES if out.made else _REARRANGES
    if out.gainer != NO_SLOT and gained > gained_by_made:
        out.kind = _how_it_gains(best, out.gainer, other, out.twin[out.gainer], out.kind)
    if out.kind != _REARRANGES:  # nobody needs to be told to break an indi for something better
        out.broken &= ~indis


@inlined
def _how_it_gains(best: Record, slot: int, other: Record, twin: int, otherwise: int) -> int:
    """Whether a group gains on its twin mostly by winning more often, or by winning more."""
    likelier = best.chances[slot] - other.chances[twin]
    by_chance = likelier * best.gains[slot] / best.chances[slot]
    is_richer = units_of(best.groups[slot]) > units_of(other.groups[twin])
    if is_richer and by_chance < (best.gains[slot] - other.gains[twin]) / 2:
        return _RICHER
    return _LIKELIER if likelier >= _CLEARLY_LIKELIER else otherwise


@inlined
def _pair_off(tables: Record, best: Record, other: Record, out: Record) -> int:
    """Fill in the twins and what has moved. Returns a bit for each paired slot of the other."""
    out.into_big = out.out_of_big = NO_SLOT
    paired = 0
    for slot in range(SLOTS):
        out.twin[slot] = NO_SLOT
    for must_be_identical in (True, False):
        for slot in range(SLOTS):
            for twin in range(SLOTS):
                if must_be_identical:
                    is_like = best.cards[slot] == other.cards[twin]
                else:
                    is_like = (slot == BIG_SLOT) == (twin == BIG_SLOT)
                    is_like &= _name(tables, best, slot) == _name(tables, other, twin)
                if is_like and out.twin[slot] == NO_SLOT and not paired >> twin & 1:
                    out.twin[slot], paired = twin, paired | 1 << twin
    for small in range(tables.smalls):
        is_free = out.twin[BIG_SLOT] == NO_SLOT and not paired >> small & 1
        if is_free and _is_in_big(tables, other, small, best):
            out.into_big, out.twin[BIG_SLOT], paired = small, small, paired | 1 << small
        is_free = out.twin[small] == NO_SLOT and not paired >> BIG_SLOT & 1
        if is_free and _is_in_big(tables, best, small, other):
            out.out_of_big, out.twin[small], paired = small, BIG_SLOT, paired | 1 << BIG_SLOT
    return paired


@inlined
def _name(tables: Record, figures: Record, slot: int) -> int:
    return name_of(tables, slot, figures.groups[slot])


@inlined
def _kind(tables: Record, figures: Record, slot: int) -> int:
    return _name(tables, figures, slot) // RANKS_IN_NAME


@inlined
def _is_in_big(tables: Record, one: Record, small: int, other: Record) -> bool:
    """Whether one partition's small meld is in the other's big group, as the same kind of meld."""
    kind, big_kind = _kind(tables, one, small), min(_kind(tables, other, BIG_SLOT), _TROY)
    can_win = max(one.chances[small], other.chances[BIG_SLOT]) >= JUNK_CHANCE
    if kind != big_kind or kind < COLOUR or not (kind >= RUN or can_win):
        return False
    if kind in (RUN, _TROY):  # their suits do not matter
        guards = 8 * SPADES
        left = (rank_counts(other.cards[BIG_SLOT]) | guards) - rank_counts(one.cards[small])
        return left & guards == guards
    is_inside: bool = one.cards[small] & ~other.cards[BIG_SLOT] == 0
    return is_inside
