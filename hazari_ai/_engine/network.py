"""The small network behind both learnt strategies, in fixed-point numbers.

All its weights are rows of one table. An input is a coordinate in that table, and adds the row
there to the hidden layer, or a blend of the two rows that it falls between: so each input has a
learnt piecewise-linear effect. An output is the rectified hidden layer times another row.
"""

from itertools import accumulate

import numpy as np

from hazari_ai._engine.jit import Array, as_index, as_int, inlined, record_type
from hazari_ai._engine.lanes import SHARE_BITS, Lanes, add, blend, load, rectified_dot
from hazari_ai._engine.packing import BIG_STRENGTHS, SMALL_STRENGTHS

ROW = 1 << SHARE_BITS  # a coordinate counts this many steps from one row to the next
WEIGHT = 256  # a weight of 1, so that an output counts WEIGHT² to a point
_LARGEST_WEIGHT = (1 << 13) - 1  # so that twice the difference of two still fits in 16 bits

# A learnt strategy sees a strength as its quantile among the groups played in self-play, so that
# its knots are densest where tricks are decided. Model files call these arrays `*_standing`.
QUANTILES = record_type(small=(np.int16, SMALL_STRENGTHS), big=(np.int16, BIG_STRENGTHS))


def fixed_weights(weights: Array) -> Array:
    scaled = np.rint(weights.astype(np.float32) * WEIGHT)
    fixed: Array = scaled.clip(-_LARGEST_WEIGHT, _LARGEST_WEIGHT)
    return fixed


def fixed_quantiles(quantiles: Array) -> Array:
    fixed: Array = np.rint(quantiles * ROW).clip(max=ROW - 1)
    return fixed


def offsets(*sizes: int) -> list[int]:
    """Where each of some consecutive blocks starts, and then where the last one ends."""
    return list(accumulate(sizes, initial=0))


@inlined
def add_inputs(hidden: Lanes, weights: Array, inputs: Array, start: int, stop: int) -> Lanes:
    for at in range(start, stop):
        row, share = as_index(inputs[at]) >> SHARE_BITS, inputs[at] & ROW - 1
        hidden = add(hidden, blend(load(weights[row]), load(weights[row + 1]), share))
    return hidden


@inlined
def add_whole_inputs(hidden: Lanes, weights: Array, inputs: Array, start: int, stop: int) -> Lanes:
    """`add_inputs` for inputs that fall on a row, which need only half as many rows loaded."""
    for at in range(start, stop):
        hidden = add(hidden, load(weights[as_index(inputs[at]) >> SHARE_BITS]))
    return hidden


@inlined
def read_output(hidden: Lanes, weights: Array, row: int) -> int:
    return as_int(rectified_dot(hidden, load(weights[as_index(row)])))
