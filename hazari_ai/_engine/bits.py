"""Sets of cards as integers with a bit for each card. The lowest bit is the ace of spades."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import int64
from numba.extending import intrinsic

from hazari_ai._engine.jit import inlined

SPADES = 0x1111111111111

_ZERO_IS_ALLOWED = ir.Constant(ir.IntType(1), 0)


def _instruction(name: str, *flags: Any) -> Callable[[int], int]:
    """One of LLVM's instructions on 64 bits, as a function that kernels can call."""

    def typed(_: Any, bits: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return getattr(builder, name)(args[0], *flags)

        return int64(int64), build

    function: Callable[[int], int] = intrinsic(typed)
    return function


count_bits = _instruction("ctpop")
lowest_bit = _instruction("cttz", _ZERO_IS_ALLOWED)  # the bit's number, or 64 for no bit
_leading_zeros = _instruction("ctlz", _ZERO_IS_ALLOWED)


@inlined
def highest_card(cards: int) -> int:
    """The set that holds only the highest of these cards."""
    return cards & -cards


@inlined
def lowest_card(cards: int) -> int:
    """The set that holds only the lowest of these cards, of which there is at least one."""
    return 1 << 63 - _leading_zeros(cards)


@inlined
def rank_counts(cards: int) -> int:
    """How many of each rank there are, in the four bits where the set has that rank's cards."""
    return (cards & SPADES) + (cards >> 1 & SPADES) + (cards >> 2 & SPADES) + (cards >> 3 & SPADES)
