"""The learnt arranger: a network corrects the summed values of the shortlisted partitions.

Sums cannot say how groups depend on each other, on the place in the first trick, or on the cards
that the hand takes away from the others. The network adds that.
"""

from hazari_ai._engine.arranging import records
from hazari_ai._engine.arranging.records import ARRANGER_INPUTS, HAND_INPUTS, KNOTS, OUTPUT_ROW
from hazari_ai._engine.jit import Array, Record, as_index, as_int, helper, inlined
from hazari_ai._engine.network import (
    ROW,
    WEIGHT,
    Lanes,
    add_inputs,
    add_whole_inputs,
    read_output,
    zeros,
)
from hazari_ai._engine.packing import (
    BIG_SLOT,
    SLOTS,
    SPADES,
    count_bits,
    rank_counts,
    strength_of,
    units_of,
)
from hazari_ai._engine.picks import descending


@inlined
def encode_hand(hand: int, place: int, inputs: Array) -> None:
    """Fill the hand's inputs: its place, its count of each rank, and its sorted suit lengths."""
    inputs[records.PLACE_INPUT] = (records.PLACE_ROW + place) * ROW
    ranks = rank_counts(hand)
    for rank in range(13):
        count = ranks >> 4 * rank & 15
        inputs[records.RANK_INPUT + rank] = (records.RANK_ROWS + 5 * rank + count) * ROW
    spades, hearts = count_bits(hand & SPADES), count_bits(hand & SPADES << 1)
    diamonds, clubs = count_bits(hand & SPADES << 2), count_bits(hand & SPADES << 3)
    high, middle, low = descending(spades, hearts, diamonds)
    second, third, shortest = descending(middle, low, min(high, clubs))
    for at, length in enumerate((max(high, clubs), second, third, shortest)):
        inputs[records.SUIT_INPUT + at] = (records.SUIT_ROWS + 14 * at + length) * ROW


@inlined
def quantile_of(quantiles: Record, slot: int, group: int) -> int:
    strength = as_index(strength_of(group))
    share: int = quantiles.big[strength] if slot == BIG_SLOT else quantiles.small[strength]
    return share


@inlined
def encode_groups(arranger: Record, groups: Array, inputs: Array) -> None:
    """Fill a partition's inputs: each group's quantile and card points."""
    for slot in range(SLOTS):
        first_row = records.QUANTILE_ROWS + slot * (KNOTS + 1)
        knot = quantile_of(arranger.quantiles, slot, groups[slot]) * KNOTS
        inputs[records.QUANTILE_INPUT + slot] = first_row * ROW + knot
        unit_row = records.UNIT_ROWS + slot * 9 + units_of(groups[slot])
        inputs[records.UNIT_INPUT + slot] = unit_row * ROW


@inlined
def add_hand(arranger: Record, hand: int, place: int, inputs: Array) -> Lanes:
    """What the hand adds to the hidden layer, which is the same for all its partitions."""
    encode_hand(hand, place, inputs)
    return add_whole_inputs(zeros(), arranger.weights, inputs, 0, HAND_INPUTS)


@inlined
def add_groups(arranger: Record, of_hand: Lanes, groups: Array, inputs: Array) -> Lanes:
    encode_groups(arranger, groups, inputs)
    hidden = add_inputs(of_hand, arranger.weights, inputs, HAND_INPUTS, records.UNIT_INPUT)
    return add_whole_inputs(hidden, arranger.weights, inputs, records.UNIT_INPUT, ARRANGER_INPUTS)


@helper
def best_of_shortlist(arranger: Record, search: Record, hand: int, place: int) -> int:
    """The number of the best entry. The network judges those within the margin."""
    least, best, contenders = search.best_value - arranger.margin, 0, 0
    for number in range(search.listed):
        value = search.shortlist[number].value
        best = number if value > search.shortlist[best].value else best
        contenders += value >= least
    if contenders == 1:
        return best
    of_hand, best_value = add_hand(arranger, hand, place, search.inputs), -(1 << 62)
    for number in range(search.listed):
        entry = search.shortlist[number]
        if entry.value >= least:
            hidden = add_groups(arranger, of_hand, entry.groups, search.inputs)
            value = entry.value * WEIGHT + read_output(hidden, arranger.weights, OUTPUT_ROW)
            best, best_value = (number if value > best_value else best), max(value, best_value)
    return as_int(best)
