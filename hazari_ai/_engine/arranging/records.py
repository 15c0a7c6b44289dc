"""A compiled arranger as a record, and the scratch memory that it works in."""

import numpy as np

from hazari_ai._engine.arranging.catalogue import CATALOGUES, MELD
from hazari_ai._engine.arranging.melds import HAND_MELDS
from hazari_ai._engine.jit import record_type
from hazari_ai._engine.network import LANES, QUANTILES, WEIGHT, offsets
from hazari_ai._engine.packing import BIG_SLOT, BIG_STRENGTHS, SLOTS, SMALL_STRENGTHS
from hazari_ai._engine.picks import RANKED_HAND
from hazari_ai._engine.tables import FIRST_FOUR, PICKS

RANDOM, GREEDY, BALANCED, PEAKS, VALUED, LEARNT = range(6)

POINT = WEIGHT  # values are whole numbers, this many to a point
SHORTLIST = 48

KNOTS = 24  # intervals of the piecewise-linear effect of a group's quantile
# Where each kind of input has its rows in the learnt arranger's weights.
PLACE_ROW, RANK_ROWS, SUIT_ROWS, QUANTILE_ROWS, UNIT_ROWS, OUTPUT_ROW, _END = offsets(
    4, 13 * 5, 4 * 14, SLOTS * (KNOTS + 1), SLOTS * 9, 1
)
ARRANGER_ROWS = _END + 1  # an input on the last row still reads the next one
# The inputs that describe the hand, and then those that describe one partition of it.
PLACE_INPUT, RANK_INPUT, SUIT_INPUT, HAND_INPUTS = offsets(1, 13, 4)
QUANTILE_INPUT, UNIT_INPUT = HAND_INPUTS, HAND_INPUTS + SLOTS
ARRANGER_INPUTS = UNIT_INPUT + SLOTS

ARRANGER = record_type(
    weights=(np.int16, (ARRANGER_ROWS, LANES)),
    kind=np.int64,
    # A partition's value is the sum of its groups' values, by slot and strength.
    small_value=(np.int32, (BIG_SLOT, SMALL_STRENGTHS)),
    small_ceiling=(np.int32, (BIG_SLOT, SMALL_STRENGTHS)),  # the most at this strength or below
    big_value=(np.int32, BIG_STRENGTHS),
    big_unit_value=(np.int32, BIG_STRENGTHS),  # for each unit of its card points
    big_ceiling=(np.int32, BIG_STRENGTHS),
    catalogues=CATALOGUES,
    margin=np.int64,  # how far below the best value a shortlisted partition may be
    slack=np.int64,  # a gain in value that is too small to search for
    quantiles=QUANTILES,
    noise=np.float64,  # the share of hands in which it swaps two cards by mistake
)

# A partition, with the sum of its groups' values.
SHORTLISTED = record_type(cards=(np.int64, SLOTS), groups=(np.int32, SLOTS), value=np.int64)

MELD_SEARCH = record_type(
    small=HAND_MELDS,
    big=HAND_MELDS,
    big_weakest=np.int64,
    plan=(np.uint8, SLOTS),  # each slot's meld, by its place in the list
    planned=np.int64,
    plans=(record_type(melds=(np.uint8, SLOTS), value=np.int32), SHORTLIST),
    melds=(MELD, SLOTS),  # those of the plan that is being completed
    listed=np.int64,
    shortlist=(SHORTLISTED, SHORTLIST),
    best_value=np.int64,
    margin=np.int64,
    inputs=(np.int32, ARRANGER_INPUTS),
)

ARRANGER_SCRATCH = record_type(
    ranked=RANKED_HAND,
    worth=(np.int32, PICKS),  # each pick's value
    fours_allowed=(np.int32, SMALL_STRENGTHS),  # the best four's value, by weakest triple
    free=(np.uint16, FIRST_FOUR + 1),
    order=(np.uint8, 13),
    best_value=np.int64,
    trial=(np.uint16, SLOTS),
    groups=(np.int32, SLOTS),
    search=MELD_SEARCH,
)
