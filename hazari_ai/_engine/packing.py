"""A group packed in one 32-bit integer: all that a playout needs to know of it.

    bits 17-30  strength, counted from 1 among groups of its size; 0 is no group
    bits 15-16  its slot in the partition, set during a playout
    bits 5-14   its bonus
    bit 4       whether it is a troy or quad
    bits 0-3    its card points, in units of 5

A partition is four of them: the small groups from the strongest down, then the big group. With
ten cards the third slot is empty.
"""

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
