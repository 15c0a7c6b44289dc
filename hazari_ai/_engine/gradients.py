"""Kernels that add one observation to the sums that a training step is made from."""

import numpy as np

from hazari_ai._engine.arranging.learnt import quantile_of
from hazari_ai._engine.jit import (
    Array,
    Record,
    as_index,
    as_int,
    as_single,
    helper,
    inlined,
    record_type,
)
from hazari_ai._engine.lanes import LANES
from hazari_ai._engine.network import ROW, WEIGHT
from hazari_ai._engine.packing import BIG_SLOT, SLOTS, units_of

# A group's value is piecewise linear in its quantile, and so is the worth of its card points.
VALUE_KNOTS, UNIT_KNOTS = 32, 4
SLOT_TERMS = VALUE_KNOTS + 1 + UNIT_KNOTS + 1
TERMS = SLOTS * SLOT_TERMS
_GROUP_TERMS = 4  # the terms that can be other than zero for one group
FIT_SCRATCH = record_type(
    terms=(np.uint16, 2 * SLOTS * _GROUP_TERMS), sizes=(np.float64, 2 * SLOTS * _GROUP_TERMS)
)
SMALL_MIDDLE, BIG_MIDDLE = 4.5, 6.0  # typical card points in units, to centre the fit on


@inlined
def add_to_output(
    weights: Array, gradients: Array, hidden: Array, row: int, error: float, of_hidden: Array
) -> None:
    """Add a squared error's gradient to an output row, and that of the hidden layer to its own."""
    scaled, row = as_single(error / WEIGHT), as_index(row)
    for lane in range(LANES):
        gradients[row, lane] += as_single(max(hidden[lane], 0)) * scaled
    for lane in range(LANES):
        of_hidden[lane] += as_single(weights[row, lane] * (hidden[lane] > 0)) * scaled


@inlined
def add_to_inputs(gradients: Array, of_hidden: Array, inputs: Array) -> None:
    """Add the hidden layer's gradient to the rows that these inputs read."""
    for at in range(len(inputs)):
        row, share = as_index(inputs[at] // ROW), as_single(inputs[at] % ROW / ROW)
        for lane in range(LANES):
            gradients[row, lane] += of_hidden[lane] - of_hidden[lane] * share
        if share:
            for lane in range(LANES):
                gradients[row + 1, lane] += of_hidden[lane] * share


@helper
def add_to_fit(
    quantiles: Record, chosen: Array, other: Array, gain: float, scratch: Record, normal: Array
) -> None:
    """Add to the normal equations that one partition scored `gain` more than the chosen one.

    The last column of `normal` is their right-hand side.
    """
    terms, sizes, count = scratch.terms, scratch.sizes, 0
    for slot in range(SLOTS):
        if other[slot] != chosen[slot]:  # a group that both hold cancels out
            _list_terms(quantiles, slot, other[slot], 1.0, scratch, count)
            _list_terms(quantiles, slot, chosen[slot], -1.0, scratch, count + _GROUP_TERMS)
            count += 2 * _GROUP_TERMS
    for at in range(count):
        equation = normal[terms[at]]
        for column in range(count):
            equation[terms[column]] += sizes[at] * sizes[column]
        equation[TERMS] += sizes[at] * gain


@inlined
def _list_terms(
    quantiles: Record, slot: int, group: int, sign: float, scratch: Record, at: int
) -> None:
    share, first = quantile_of(quantiles, slot, group) / ROW, slot * SLOT_TERMS
    units = units_of(group) - (BIG_MIDDLE if slot == BIG_SLOT else SMALL_MIDDLE)
    _between_knots(scratch, at, first, share * VALUE_KNOTS, sign)
    _between_knots(scratch, at + 2, first + VALUE_KNOTS + 1, share * UNIT_KNOTS, sign * units)


@inlined
def _between_knots(scratch: Record, at: int, first: int, knot: float, size: float) -> None:
    below = as_int(knot)
    scratch.terms[at], scratch.terms[at + 1] = first + below, first + below + 1
    scratch.sizes[at], scratch.sizes[at + 1] = (1 - (knot - below)) * size, (knot - below) * size
