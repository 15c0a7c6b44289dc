"""The small network behind both learnt strategies, in fixed-point numbers.

All its weights are rows of one table. An input is a coordinate in that table, and adds the row
there to the hidden layer, or a blend of the two rows that it falls between: so each input has a
learnt piecewise-linear effect. An output is the rectified hidden layer times another row.

A row has LANES numbers of 16 bits, and lives in vector registers. Numba vectorises short loops
poorly, so the few operations on rows map straight to LLVM's vector instructions. They are on
integers, and so give the same result on every processor.
"""

from itertools import accumulate
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, models, register_model

from hazari_ai._engine.jit import Array, array_data, as_index, as_int, inlined, record_type
from hazari_ai._engine.packing import BIG_STRENGTHS, SMALL_STRENGTHS

LANES = 32
SHARE_BITS = 15  # a share from 0 to 1 is a whole number with this many bits

Lanes: TypeAlias = Any

_VECTOR, _WIDE = (ir.VectorType(ir.IntType(bits), LANES) for bits in (16, 32))
_ZEROS = ir.Constant(_VECTOR, [0] * LANES)


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("lanes")


_lanes = _LanesType()


class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


register_model(_LanesType)(_LanesModel)


def _pointer(context: Any, builder: Any, row_type: Any, row: Any) -> Any:
    return builder.bitcast(array_data(context, builder, row_type, row), _VECTOR.as_pointer())


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [each.type for each in arguments])
    return builder.call(get_or_insert_function(builder.module, signature, name), arguments)


def _load(_: Any, row: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_pointer(context, builder, row, args[0]), align=2)

    return _lanes(row), build


def _store(_: Any, row: Any, value: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[1], _pointer(context, builder, row, args[0]), align=2)

    return types.none(row, value), build


def _zeros(_: Any) -> Any:
    return _lanes(), lambda context, builder, signature, args: _ZEROS


def _add(_: Any, one: Any, other: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _call(builder, f"llvm.sadd.sat.v{LANES}i16", _VECTOR, *args)

    return _lanes(one, other), build


def _blend(_: Any, low: Any, high: Any, share: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(_ZEROS, args[2], ir.IntType(32)(0))
        shares = builder.shuffle_vector(first, first, ir.Constant(_WIDE, [0] * LANES))
        # Processors have one instruction for the top half of a product, so the rise is doubled.
        rise = builder.sub(args[1], args[0])
        doubled = builder.sext(builder.add(rise, rise), _WIDE)
        product = builder.mul(doubled, builder.sext(shares, _WIDE))
        top_half = builder.lshr(product, ir.Constant(_WIDE, [SHARE_BITS + 1] * LANES))
        return builder.add(args[0], builder.trunc(top_half, _VECTOR))

    return _lanes(low, high, types.int16), build


def _rectified_dot(_: Any, hidden: Any, weights: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        rectified = builder.select(builder.icmp_signed(">", args[0], _ZEROS), args[0], _ZEROS)
        products = builder.mul(builder.sext(rectified, _WIDE), builder.sext(args[1], _WIDE))
        return _call(builder, f"llvm.vector.reduce.add.v{LANES}i32", ir.IntType(32), products)

    return types.int32(hidden, weights), build


load = intrinsic(_load)  # (row of an array)
store = intrinsic(_store)  # (row of an array, lanes)
zeros = intrinsic(_zeros)
add = intrinsic(_add)  # (lanes, lanes): a sum that does not fit stops at the limit
blend = intrinsic(_blend)  # (lanes, lanes, share): that share of the way from one to the other
rectified_dot = intrinsic(_rectified_dot)  # (lanes, lanes): with the first's negatives taken as 0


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
