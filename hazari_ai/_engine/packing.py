"""Sets of cards, and groups, as the integers that kernels work with.

A set of cards has a bit for each card, and the lowest bit is the ace of spades. A packed group has
32 bits, which hold all that a playout needs to know of it:

    bits 17-30  strength, counted from 1 among groups of its size; 0 is no group
    bits 15-16  its slot in the partition, set during a playout
    bits 5-14   its bonus
    bit 4       whether it is a troy or quad
    bits 0-3    its card points, in units of 5

A partition is four of them: the small groups from the strongest down, then the big group. With
ten cards the third slot is empty.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import int64
from numba.extending import intrinsic

from hazari_ai._engine.jit import inlined

UNIT = 5
UNITS_MASK = 15
TROY_FLAG = 1 << 4
BONUS_SHIFT, BONUS_MASK = 5, 1023
SLOT_SHIFT = 15
STRENGTH_SHIFT = 17

SLOTS = 4
BIG_SLOT = 3
# Room for every strength under any ranking, and for 0.
SMALL_STRENGTHS = 742
BIG_STRENGTHS = 6144

SPADES = 0x1111111111111

_ZERO_IS_ALLOWED = ir.Constant(ir.IntType(1), 0)


@inlined
def strength_of(group: int) -> int:
    return group >> STRENGTH_SHIFT


@inlined
def units_of(group: int) -> int:
    return group & UNITS_MASK


@inlined
def bonus_of(group: int) -> int:
    return group >> BONUS_SHIFT & BONUS_MASK


@inlined
def slot_of(group: int) -> int:
    return group >> SLOT_SHIFT & 3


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
