"""A hand's melds, the strongest first, and which of them still fit once others are taken.

A set of melds is an integer with a bit for each place in their list.
"""

from itertools import combinations

import numpy as np

from hazari_ai._engine import packing
from hazari_ai._engine.arranging.catalogue import COLOUR, MELD, TEN_POINTS
from hazari_ai._engine.jit import Array, Record, as_index, as_int, inlined, record_type
from hazari_ai._engine.tables import big_shape
from hazari_ai._game.cards import BIG, SMALL

_MOST_MELDS = 63  # of one size, junk included, so that a set of them fits in an integer
_LONGEST_SUIT = 7  # the lower cards of a longer suit make no colours, which bounds their number
_MOST_COLOURS = 56
# The groups among a suit's cards, in such an order that those among its first few come first.
_THREES, _FOURS = (
    np.array(sorted(combinations(range(_LONGEST_SUIT), size), key=max), np.uint8)
    for size in (SMALL, BIG)
)
# With the top bit of each count set, one subtraction tests whether every rank is there.
_GUARDS = 8 * packing.SPADES
_NO_CARD = 64  # what `lowest_bit` gives for an empty set

HAND_MELDS = record_type(
    count=np.int64,
    melds=(MELD, 128),  # they end with junk
    needing=(np.int64, _NO_CARD + 4),  # at 4 × rank + n, the melds that need more than n of it
    holding=(np.int64, _NO_CARD + 4),  # by card, the suited melds that hold it
    suit=(np.uint8, _LONGEST_SUIT),
    colours=(MELD, _MOST_COLOURS),
    sort_keys=(np.int16, 64),
)


@inlined
def list_melds(tables: Record, catalogues: Record, size: int, hand: int, out: Record) -> None:
    catalogue = catalogues.small if size == SMALL else catalogues.big
    out.count = 0
    _add_fitting(catalogue.above_colours, hand, out)
    if size == BIG or catalogue.weakest_colour < packing.SMALL_STRENGTHS:
        _add_colours(tables, catalogues, size, hand, out)
    _add_fitting(catalogue.below_colours, hand, out)
    out.count = min(out.count + 1, _MOST_MELDS)
    out.melds[as_index(out.count - 1)] = catalogue.junk
    for at in range(len(out.needing)):
        out.needing[at] = out.holding[at] = 0
    for at in range(out.count - 1):
        copies, cards = out.melds[at].copies, out.melds[at].cards
        for _ in range(size):
            out.needing[as_index(packing.lowest_bit(copies))] |= 1 << at
            out.holding[as_index(packing.lowest_bit(cards))] |= 1 << at
            copies, cards = copies & copies - 1, cards & cards - 1
    out.needing[_NO_CARD] = out.holding[_NO_CARD] = 0


@inlined
def blocked_by(listed: Record, taken: Record, counts: int) -> int:
    """The melds that stop fitting when a small one is taken, which leaves these counts."""
    blocked, copies, cards = 0, taken.copies, taken.cards
    for _ in range(SMALL):
        spade = packing.lowest_bit(copies) & ~3
        blocked |= listed.needing[as_index(spade + (counts >> (spade & 63) & 3))]
        blocked |= listed.holding[as_index(packing.lowest_bit(cards))]
        copies, cards = copies & copies - 1, cards & cards - 1
    return blocked


@inlined
def _add_fitting(source: Record, hand: int, out: Record) -> None:
    """Every meld is written, and only those that fit are counted, so that there is no branch."""
    counts, count = packing.rank_counts(hand) | _GUARDS, as_index(out.count)
    for at in range(as_index(source.count)):
        meld = source.melds[at]
        out.melds[count] = meld
        missing = ~(counts - meld.need) & _GUARDS | meld.cards & ~hand
        count = as_index(count + (missing == 0))
    out.count = count


@inlined
def _add_colours(tables: Record, catalogues: Record, size: int, hand: int, out: Record) -> None:
    found, keys = as_index(0), out.sort_keys
    weakest = (catalogues.small if size == SMALL else catalogues.big).weakest_colour
    for at in range(len(keys)):
        keys[at] = 0
    for suit in range(4):
        cards = hand & packing.SPADES << suit
        length = min(packing.count_bits(cards), _LONGEST_SUIT)
        for at in range(_LONGEST_SUIT):
            out.suit[at], cards = packing.lowest_bit(cards), cards & cards - 1
        threes = length * (length - 1) * (length - 2) // 6
        for number in range(as_index(threes if size == SMALL else threes * (length - 3) // 4)):
            meld = out.colours[found]
            if size == SMALL:
                strength = _colour_of_three(tables, catalogues, out.suit, _THREES[number], meld)
            else:
                strength = _colour_of_four(tables, out.suit, _FOURS[number], meld)
            meld.need = meld.copies = meld.cards >> suit
            meld.units, meld.spare = size + packing.count_bits(meld.cards & TEN_POINTS), BIG - size
            is_listed = strength > weakest
            keys[found] = (4 * strength + 3 - suit) * is_listed
            found = as_index(found + is_listed)
    # Counting the stronger ones sorts a short list without a branch.
    for at in range(found):
        stronger = np.int16(0)
        for other in range(len(keys)):
            stronger = np.int16(stronger + (keys[other] > keys[at]))
        out.melds[as_index(out.count + stronger)] = out.colours[at]
    out.count += found


@inlined
def _colour_of_three(
    tables: Record, catalogues: Record, suit: Array, which: Array, meld: Record
) -> int:
    """Describe these cards of a suit. Returns their strength, or 0 for a colour run."""
    a, b, c = suit[which[0]], suit[which[1]], suit[which[2]]
    strength = tables.small_strength[a, b, c]
    meld.cards = 1 << as_int(a) | 1 << as_int(b) | 1 << as_int(c)
    meld.strength, meld.big = strength, catalogues.as_big[strength]
    return as_int(strength) * as_int(tables.small_kind[strength] == COLOUR)


@inlined
def _colour_of_four(tables: Record, suit: Array, which: Array, meld: Record) -> int:
    a, b, c, d = suit[which[0]], suit[which[1]], suit[which[2]], suit[which[3]]
    shape = as_index(big_shape(tables, a, b, c, d))
    strength = as_index(packing.strength_of(tables.big_group[shape]))
    meld.cards = 1 << as_int(a) | 1 << as_int(b) | 1 << as_int(c) | 1 << as_int(d)
    meld.strength, meld.big = tables.best_three[shape], strength
    return as_int(strength) * as_int(tables.big_kind[strength] == COLOUR)
