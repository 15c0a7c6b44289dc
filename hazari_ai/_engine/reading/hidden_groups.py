"""The groups into which an opponent has split its hidden cards.

A meld here is a group that is strong enough to have been made on purpose, and the rest is junk.
Two partitions with melds of the same strengths count as the same choice, since players differ in
where they put their junk and in which suits they take for a run.
"""

from math import comb

import numpy as np

from hazari_ai._engine.arranging.junk import sort_and_pack
from hazari_ai._engine.dealing import subkey
from hazari_ai._engine.jit import Array, Record, as_int, helper, inlined, kernel, record_type
from hazari_ai._engine.packing import (
    BIG_SLOT,
    SLOTS,
    count_bits,
    highest_card,
    lowest_bit,
    strength_of,
)
from hazari_ai._engine.tables import big_shape
from hazari_ai._game.cards import BIG, DECK, SMALL

# A partition, or the part of one that has been laid. Sets of cards have a bit for each card.
SPLIT = record_type(cards=(np.int64, SLOTS), groups=(np.int32, SLOTS))

NO_MELDS = 1 << 20  # as the strength of the weakest meld, this makes every group junk
WAYS = np.array([[comb(cards, size) for size in range(14)] for cards in range(len(DECK) + 1)])
_SMALL_GROUPS, _BIG_GROUPS = comb(len(DECK), SMALL), comb(len(DECK), BIG)


@helper
def packed(tables: Record, cards: int) -> int:
    """The packed group of a set of three or four cards, or 0 for the empty set."""
    if not cards:
        return 0
    after_one = cards & cards - 1
    after_two = after_one & after_one - 1
    first, second, third = lowest_bit(cards), lowest_bit(after_one), lowest_bit(after_two)
    fourth = after_two & after_two - 1
    if fourth:
        return as_int(tables.big_group[big_shape(tables, first, second, third, lowest_bit(fourth))])
    return as_int(tables.small_group[tables.small_strength[first, second, third]])


@inlined
def meld_strength(weakest_meld: Array, slot: int, group: int) -> int:
    """The strength of a packed group, or 0 if it is junk."""
    return strength_of(group) if strength_of(group) >= weakest_meld[slot] else 0


@inlined
def of_same_rank(card: int) -> int:
    return 15 << (lowest_bit(card) & ~3)


@helper
def split_around(
    tables: Record, weakest_meld: Array, arranged: Record, laid: Record, hidden: int, out: Record
) -> bool:
    """Write a partition that has the laid groups, and is otherwise near to the arranged one.

    Returns whether it is valid.
    """
    for slot in range(SLOTS):
        out.cards[slot] = laid.cards[slot]
    if _keep_melds(tables, weakest_meld, arranged, laid, hidden, out.cards):
        for slot in range(SLOTS):
            if not arranged.cards[slot] & ~_spare(hidden, out.cards):
                _add_group(tables, out.cards, slot, arranged.cards[slot])
    for slot in range(tables.smalls):
        if not out.cards[slot]:
            out.cards[slot] = _next_small_group(tables, weakest_meld, _spare(hidden, out.cards))
    out.cards[BIG_SLOT] |= _spare(hidden, out.cards)
    return sort_and_pack(tables, out)


@inlined
def _spare(hidden: int, groups: Array) -> int:
    spare: int = hidden & ~(groups[0] | groups[1] | groups[2] | groups[BIG_SLOT])
    return spare


@inlined
def _add_group(tables: Record, groups: Array, slot: int, cards: int) -> bool:
    """Put a group in an empty slot of the same size as `slot`, and say whether there was one."""
    first, stop = (BIG_SLOT, SLOTS) if slot == BIG_SLOT else (0, tables.smalls)
    for other in range(first, stop):
        if not groups[other]:
            groups[other] = cards
            return True
    return False


@helper
def _keep_melds(
    tables: Record, weakest_meld: Array, arranged: Record, laid: Record, hidden: int, groups: Array
) -> bool:
    """Add the arranged melds that were not laid to `groups`. False if one cannot be made."""
    matched = unlaid = reserved = 0  # a bit for each laid slot, each arranged slot, and each card
    for slot in range(SLOTS):
        strength = meld_strength(weakest_meld, slot, arranged.groups[slot])
        if strength:
            for other in range(SLOTS):
                is_free = (other == BIG_SLOT) == (slot == BIG_SLOT) and not matched >> other & 1
                if is_free and strength_of(laid.groups[other]) == strength:
                    matched |= 1 << other
                    break
            else:
                unlaid |= 1 << slot
                reserved |= arranged.cards[slot]
    keeps_all = True
    for slot in range(SLOTS):
        if unlaid >> slot & 1:
            cards = _with_substitutes(
                arranged.cards[slot], hidden, _spare(hidden, groups) & ~reserved
            )
            is_as_strong = strength_of(packed(tables, cards)) == strength_of(arranged.groups[slot])
            keeps_all &= is_as_strong and _add_group(tables, groups, slot, cards)
    return keeps_all


@inlined
def _with_substitutes(group: int, hidden: int, spare: int) -> int:
    """Replace a group's laid cards by spare ones, of the same rank if possible. 0 if too few."""
    missing = group & ~hidden
    while missing:
        if not spare:
            return 0
        card, missing = highest_card(missing), missing & missing - 1
        offered = spare & of_same_rank(card) if spare & of_same_rank(card) else spare
        substitute = highest_card(offered)
        group, spare = group ^ card | substitute, spare ^ substitute
    return group


@helper
def _next_small_group(tables: Record, weakest_meld: Array, cards: int) -> int:
    """The strongest three of these cards, or any three for a player who makes no melds."""
    best, best_score, is_random = 0, -1, weakest_meld[0] == NO_MELDS
    firsts = cards
    while firsts:
        first, firsts = lowest_bit(firsts), firsts & firsts - 1
        seconds = firsts
        while seconds:
            second, seconds = lowest_bit(seconds), seconds & seconds - 1
            thirds = seconds
            while thirds:
                third, thirds = lowest_bit(thirds), thirds & thirds - 1
                three = 1 << first | 1 << second | 1 << third
                score = as_int(tables.small_strength[first, second, third])
                if is_random:
                    score = abs(subkey(cards, three))
                best, best_score = (three if score > best_score else best), max(score, best_score)
    return best


def group_chances(tables: Record, weakest_melds: Array, holdings: Array, chances: Array) -> Array:
    """The chance of each hidden group, by its number: the small groups, and then the big ones.

    `weakest_melds` and `chances` have a row for each holding.
    """
    by_group = np.zeros(_SMALL_GROUPS + _BIG_GROUPS)
    variants = np.empty((80, SLOTS), np.int64)  # 13 cards make 78 pairs to swap
    _add_up_groups(tables, weakest_melds, holdings, chances, variants, by_group)
    return by_group


def size_and_number(group_number: int) -> tuple[int, int]:
    """A group's size, and its number among the deck's sets of that size."""
    if group_number < _SMALL_GROUPS:
        return SMALL, group_number
    return BIG, group_number - _SMALL_GROUPS


@kernel
def _add_up_groups(
    tables: Record,
    weakest_melds: Array,
    holdings: Array,
    chances: Array,
    variants: Array,
    by_group: Array,
) -> None:
    for row in range(len(holdings)):
        count = _list_variants(tables, weakest_melds[row], holdings[row], variants)
        for variant in range(count):
            for slot in range(SLOTS):
                cards, number = variants[variant, slot] & holdings[row].hidden, 0
                for size in range(1, count_bits(cards) + 1):
                    number, cards = number + WAYS[lowest_bit(cards), size], cards & cards - 1
                if variants[variant, slot] & holdings[row].hidden:
                    by_group[number + _SMALL_GROUPS * (slot == BIG_SLOT)] += chances[row] / count


@helper
def _list_variants(tables: Record, weakest_meld: Array, holding: Record, variants: Array) -> int:
    """List the partition, and each with the same melds that swaps two of its hidden cards."""
    split, count = holding.split, 1
    for slot in range(SLOTS):
        variants[0, slot] = split.cards[slot]
    firsts = holding.hidden
    while firsts:
        first, firsts = highest_card(firsts), firsts & firsts - 1
        seconds = firsts
        while seconds:
            both, seconds = first | highest_card(seconds), seconds & seconds - 1
            changed, keeps_melds = 0, True
            for slot in range(SLOTS):
                cards = split.cards[slot]
                if cards & both and cards & both != both:
                    cards, changed = cards ^ both, changed + 1
                    before = meld_strength(weakest_meld, slot, split.groups[slot])
                    keeps_melds &= (
                        meld_strength(weakest_meld, slot, packed(tables, cards)) == before
                    )
                variants[count, slot] = cards
            count += changed > 0 and keeps_melds
    return count
