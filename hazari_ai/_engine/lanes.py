"""A row of LANES 16-bit numbers that lives in vector registers, for the networks' kernels.

Numba vectorises short loops over arrays poorly. These few operations map straight to LLVM's vector
instructions, and since they are on integers, they give the same result on every processor.
"""

from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, models, register_model

from hazari_ai._engine.jit import array_data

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
