"""The small network behind both learnt strategies.

All its weights are rows of one table. An input is a coordinate in that table, and adds the row
there to the hidden layer, or a blend of the two rows that it falls between: so each input has a
learnt piecewise-linear effect. An output is the rectified hidden layer times another row.
"""

from itertools import accumulate

import numpy as np

from hazari_ai._engine.jit import Array, as_index, as_single, inlined, record_type
from hazari_ai._engine.lanes import Lanes, load, total, where_positive
from hazari_ai._engine.packing import BIG_STRENGTHS, SMALL_STRENGTHS

# A learnt strategy sees a strength as its quantile among the groups played in self-play, so that
# its knots are densest where tricks are decided. Model files call these arrays `*_standing`.
QUANTILES = record_type(small=(np.float32, SMALL_STRENGTHS), big=(np.float32, BIG_STRENGTHS))


def offsets(*sizes: int) -> list[int]:
    """Where each of some consecutive blocks starts, and then where the last one ends."""
    return list(accumulate(sizes, initial=0))


@inlined
def locate(coordinate: float) -> tuple[int, float]:
    """The row at or before a coordinate, and the share that goes to the next row."""
    row = as_index(coordinate)
    return row, coordinate - as_single(row)


@inlined
def add_inputs(hidden: Lanes, weights: Array, inputs: Array, start: int, stop: int) -> Lanes:
    for at in range(start, stop):
        row, share = locate(inputs[at])
        here = load(weights[row])
        hidden = hidden + (here + (load(weights[row + 1]) - here) * share)
    return hidden


@inlined
def add_whole_inputs(hidden: Lanes, weights: Array, inputs: Array, start: int, stop: int) -> Lanes:
    """`add_inputs` for inputs that are whole numbers, which need only half as many rows loaded."""
    for at in range(start, stop):
        hidden = hidden + load(weights[as_index(inputs[at])])
    return hidden


@inlined
def read_output(hidden: Lanes, weights: Array, row: int) -> float:
    value: float = total(where_positive(hidden, hidden) * load(weights[row]))
    return value
