"""The learnt arranger: a network corrects the summed values of the shortlisted partitions.

Sums cannot say how groups depend on each other, on the place in the first trick, or on the cards
that the hand takes away from the others. The network adds that.
"""

from hazari_ai._engine.arranging import records
from hazari_ai._engine.arranging.records import ARRANGER_INPUTS, HAND_INPUTS, KNOTS, OUTPUT_ROW
from hazari_ai._engine.bits import SPADES, count_bits, rank_counts
from hazari_ai._engine.jit import Array, Record, as_index, as_int, as_single, helper, inlined
from hazari_ai._engine.lanes import spread
from hazari_ai._engine.network import add_inputs, add_whole_inputs, read_output
from hazari_ai._engine.packing import BIG_SLOT, SLOTS, strength_of, units_of
from hazari_ai._engine.picks import descending


@inlined
def encode_hand(hand: int, place: int, inputs: Array) -> None:
    """Fill the hand's inputs: its place, its count of each rank, and its sorted suit lengths."""
    inputs[records.PLACE_INPUT] = records.PLACE_ROW + place
    ranks = rank_counts(hand)
    for rank in range(13):
        inputs[records.RANK_INPUT + rank] = records.RANK_ROWS + 5 * rank + (ranks >> 4 * rank & 15)
    spades, hearts = count_bits(hand & SPADES), count_bits(hand & SPADES << 1)
    diamonds, clubs = count_bits(hand & SPADES << 2), count_bits(hand & SPADES << 3)
    high, middle, low = descending(spades, hearts, diamonds)
    second, third, shortest = descending(middle, low, min(high, clubs))
    for at, length in enumerate((max(high, clubs), second, third, shortest)):
        inputs[records.SUIT_INPUT + at] = records.SUIT_ROWS + 14 * at + length


@inlined
def quantile_of(quantiles: Record, slot: int, group: int) -> float:
    strength = as_index(strength_of(group))
    share: float = quantiles.big[strength] if slot == BIG_SLOT else quantiles.small[strength]
    return share


@inlined
def encode_groups(arranger: Record, groups: Array, inputs: Array) -> None:
    """Fill a partition's inputs: each group's quantile and card points."""
    for slot in range(SLOTS):
        first_row = records.QUANTILE_ROWS + slot * (KNOTS + 1)
        knot = quantile_of(arranger.quantiles, slot, groups[slot]) * as_single(KNOTS)
        inputs[records.QUANTILE_INPUT + slot] = as_single(first_row) + knot
        inputs[records.UNIT_INPUT + slot] = records.UNIT_ROWS + slot * 9 + units_of(groups[slot])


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
    weights, inputs, best_value = arranger.weights, search.inputs, -1e30
    encode_hand(hand, place, inputs)
    of_hand = add_whole_inputs(spread(0), weights, inputs, 0, HAND_INPUTS)
    for number in range(search.listed):
        entry = search.shortlist[number]
        if entry.value >= least:
            encode_groups(arranger, entry.groups, inputs)
            hidden = add_inputs(of_hand, weights, inputs, HAND_INPUTS, records.UNIT_INPUT)
            hidden = add_whole_inputs(hidden, weights, inputs, records.UNIT_INPUT, ARRANGER_INPUTS)
            corrected = entry.value + read_output(hidden, weights, OUTPUT_ROW) * records.POINT
            best, best_value = (
                (number if corrected > best_value else best),
                max(corrected, best_value),
            )
    return as_int(best)
