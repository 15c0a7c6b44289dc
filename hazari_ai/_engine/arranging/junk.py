"""From a plan of melds to a valid partition: hand out the cards, and make the junk by rule."""

from hazari_ai._engine.jit import Array, Record, as_index, as_int, helper, inlined
from hazari_ai._engine.packing import (
    BIG_SLOT,
    SLOTS,
    SPADES,
    count_bits,
    highest_card,
    lowest_bit,
    lowest_card,
    rank_counts,
)
from hazari_ai._engine.picks import descending
from hazari_ai._engine.tables import big_shape
from hazari_ai._game.cards import BIG, SMALL

_CARD_BITS = 52
_CARDS = (1 << _CARD_BITS) - 1


@inlined
def complete(tables: Record, arranger: Record, hand: int, plan: Array, out: Record) -> None:
    """Write the cards and the packed groups of a partition that holds the plan's melds."""
    cards, left = out.cards, hand
    for slot in range(SLOTS):
        left ^= plan[slot].cards
    for slot in range(SLOTS):
        taken = _take(left, 0 if plan[slot].cards else plan[slot].need)
        cards[slot], left = plan[slot].cards | taken, left ^ taken
    # A big group that can win takes the spare cards with most points, and junk those with fewest.
    big = plan[BIG_SLOT]
    wants_points = big.need != 0 and arranger.big_unit_value[as_index(big.big)] > 0
    for _ in range(big.spare):
        other_ranks = left & ~(15 * _ranks_in(rank_counts(cards[BIG_SLOT])))
        offered = other_ranks if big.need and other_ranks else left
        card = highest_card(offered) if wants_points else lowest_card(offered)
        cards[BIG_SLOT], left = cards[BIG_SLOT] | card, left ^ card
    for slot in range(BIG_SLOT - tables.smalls, BIG_SLOT):
        if not cards[slot]:
            cards[slot] = strongest_three(tables, left)
        elif count_bits(cards[slot]) < SMALL:
            cards[slot] |= lowest_card(left)
        left &= ~cards[slot]
    while not sort_and_pack(tables, out):
        _promote_best_three(tables, cards)


@inlined
def _ranks_in(counts: int) -> int:
    return (counts | counts >> 1 | counts >> 2) & SPADES


@inlined
def _take(cards: int, need: int) -> int:
    """Cards with these counts of ranks, from the first suits that have them."""
    taken = 0
    while need:
        ranks = _ranks_in(need)
        offered = cards & ~taken & 15 * ranks
        # This is `offered & -offered` within each rank.
        taken |= offered & 16 * ranks - offered
        need -= ranks
    return taken


@inlined
def _top_three(cards: int) -> int:
    rest = cards & cards - 1
    rest &= rest - 1
    return cards ^ rest & rest - 1


@inlined
def strength_of_three(tables: Record, three: int) -> int:
    two = three & three - 1
    a, b, c = lowest_bit(three), lowest_bit(two), lowest_bit(two & two - 1)
    return as_int(tables.small_strength[as_index(a), as_index(b), as_index(c)])


@inlined
def strongest_three(tables: Record, cards: int) -> int:
    """The highest colour among these cards, or else the highest pair, or else the highest cards."""
    best = _top_three(cards)
    if best == cards:
        return best
    counts = rank_counts(cards)
    paired = (counts >> 1 | counts >> 2) & SPADES
    if paired:
        pair = _take(cards, 2 * highest_card(paired))
        best = pair | highest_card(cards ^ pair)
    strength = strength_of_three(tables, best)
    for suit in range(4):
        three = _top_three(cards & SPADES << suit)
        three = three if count_bits(three) == SMALL else best
        own = strength_of_three(tables, three)
        best, strength = (three if own > strength else best), max(own, strength)
    return best


@inlined
def sort_and_pack(tables: Record, out: Record) -> bool:
    """Sort the small groups, pack all four, and say whether the partition is valid."""
    cards = out.cards
    first = strength_of_three(tables, cards[0]) if cards[0] else 0
    ordered = descending(
        first << _CARD_BITS | cards[0],
        strength_of_three(tables, cards[1]) << _CARD_BITS | cards[1] if cards[1] else 0,
        strength_of_three(tables, cards[2]) << _CARD_BITS | cards[2] if cards[2] else 0,
    )
    for slot in range(BIG_SLOT):
        cards[slot] = ordered[slot] & _CARDS
        out.groups[slot] = tables.small_group[as_index(ordered[slot] >> _CARD_BITS)]
    four = cards[BIG_SLOT]
    three = four & four - 1
    two = three & three - 1
    a, b, c, d = lowest_bit(four), lowest_bit(three), lowest_bit(two), lowest_bit(two & two - 1)
    shape = as_index(big_shape(tables, as_index(a), as_index(b), as_index(c), as_index(d)))
    out.groups[BIG_SLOT] = tables.big_group[shape]
    weakest = ordered[2] if tables.smalls == 3 else ordered[1]
    is_valid: bool = tables.big_floor[shape] <= weakest >> _CARD_BITS
    return is_valid


@helper
def _promote_best_three(tables: Record, cards: Array) -> None:
    """Swap the big group's best three for the weakest small group.

    Each swap makes the small groups stronger, so repeating it must end in a valid partition.
    """
    big, weakest = cards[BIG_SLOT], tables.smalls - 1
    best, strength, untried = 0, 0, big
    for _ in range(BIG):
        three, untried = big ^ highest_card(untried), untried & untried - 1
        own = strength_of_three(tables, three)
        best, strength = (three if own > strength else best), max(own, strength)
    cards[weakest], cards[BIG_SLOT] = best, cards[weakest] | big ^ best
