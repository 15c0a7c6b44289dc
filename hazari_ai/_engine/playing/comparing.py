"""A deal among players who only compare strengths, played in registers without a branch.

That covers `strongest-first`, `thrifty`, and everyone in descending order. They all lead their
strongest small group and keep the big trick for last. The argument `thrifty` has a bit for
each thrifty seat.

A hand is one integer of three fields, the strongest lowest. A field is a small group:
strength, seat, a mark that the caller may set in one hand, and card points in units.
"""

import numpy as np

from hazari_ai._engine.jit import Array, Record, inlined, kernel
from hazari_ai._engine.packing import BIG_SLOT, UNIT, bonus_of, strength_of, units_of
from hazari_ai._game.cards import SEATS

_MARK_SHIFT, _SEAT_SHIFT, _STRENGTH_SHIFT, FIELD_BITS = 5, 7, 9, 20
_FIELD = (1 << FIELD_BITS) - 1
_SUMMED = (1 << _SEAT_SHIFT) - 1

Four = tuple[int, int, int, int]


@inlined
def pack_field(strength: int, seat: int, mark: int, units: int) -> int:
    return strength << _STRENGTH_SHIFT | seat << _SEAT_SHIFT | mark << _MARK_SHIFT | units


@inlined
def hand_of(groups: Array, seat: int) -> int:
    hand = 0
    for slot in range(BIG_SLOT):
        group = groups[slot]
        hand |= pack_field(strength_of(group), seat, 0, units_of(group)) << slot * FIELD_BITS
    return hand


# A finished trick is the winner's field, but with the units and marks of all four groups.
@inlined
def winner_of(trick: int) -> int:
    return trick >> _SEAT_SHIFT & 3


@inlined
def mark_of(trick: int) -> int:
    return trick >> _MARK_SHIFT & 3


@inlined
def worth_of(tables: Record, trick: int) -> int:
    winning_group = tables.small_group[trick >> _STRENGTH_SHIFT & 1023]
    return (trick & (1 << _MARK_SHIFT) - 1) * UNIT + bonus_of(winning_group)


@inlined
def _from_seat(hands: Four, steps: int) -> Four:
    """The hands rotated left by `steps`."""
    a, b, c, d = hands
    a, b, c, d = (b, c, d, a) if steps & 1 else (a, b, c, d)
    return (c, d, a, b) if steps & 2 else (a, b, c, d)


@inlined
def _follow(hand: int, best: int, left: int, thrifty: int, later_wins: int) -> tuple[int, int, int]:
    """The hand after its move, the group laid, and the group that then holds the trick."""
    needed = (best >> _STRENGTH_SHIFT) + 1 - later_wins << _STRENGTH_SHIFT
    able = 0
    for at in range(left):
        able += hand >> at * FIELD_BITS & _FIELD >= needed
    cheapest = (able if able else left) - 1
    shift = cheapest * FIELD_BITS if left > 1 and thrifty >> winner_of(hand) & 1 else 0
    laid, stronger = hand >> shift & _FIELD, (1 << shift) - 1
    return hand & stronger | hand >> FIELD_BITS & ~stronger, laid, laid if able else best


@inlined
def _small_trick(hands: Four, left: int, thrifty: int, later_wins: int) -> tuple[Four, int]:
    """Play one trick. The hands are given and returned with that of the leader first."""
    lead = hands[0] & _FIELD
    second, laid_second, best = _follow(hands[1], lead, left, thrifty, later_wins)
    third, laid_third, best = _follow(hands[2], best, left, thrifty, later_wins)
    fourth, laid_fourth, best = _follow(hands[3], best, left, thrifty, later_wins)
    trick = best & ~_SUMMED | lead + laid_second + laid_third + laid_fourth & _SUMMED
    steps = winner_of(best) - winner_of(lead)
    return _from_seat((hands[0] >> FIELD_BITS, second, third, fourth), steps), trick


@inlined
def small_tricks(
    hands: Four, leader: int, smalls: int, thrifty: int, later_wins: int
) -> tuple[int, int, int]:
    """The three small tricks of hands given by seat. With ten cards the first is 0."""
    hands, first = _from_seat(hands, leader), 0
    if smalls == 3:
        hands, first = _small_trick(hands, 3, thrifty, later_wins)
    hands, second = _small_trick(hands, 2, thrifty, later_wins)
    return first, second, _small_trick(hands, 1, thrifty, later_wins)[1]


@inlined
def big_trick_winner(strengths: Four, leader: int, later_wins: int) -> int:
    best = 0
    for seat in range(SEATS):
        turn = seat - leader & 3
        best = max(best, strengths[seat] << 4 | (turn if later_wins else 3 - turn) << 2 | seat)
    return best & 3


def play_candidates(
    tables: Record, thrifty: int, own: Array, groups: Array, leaders: Array
) -> Array:
    """Scores [candidate, deal, seat] with each of `own[candidate, slot]` in seat 0 of each deal."""
    won, packed = np.empty((len(groups), len(own)), np.int64), np.empty((2, len(own)), np.int64)
    compare_in_seat_0(tables, thrifty, own, groups, leaders, packed, won)
    scores: Array = won.astype("<i8", copy=False).view("<i2").reshape(*won.shape, SEATS)
    if tables["bust_penalty"]:
        scores[scores == 0] = -tables["bust_penalty"]
    return scores.transpose(1, 0, 2)


@kernel
def compare_in_seat_0(
    tables: Record,
    thrifty: int,
    own: Array,
    groups: Array,
    leaders: Array,
    packed: Array,
    won: Array,
) -> None:
    """`won` gets the points that each seat won, in 16 bits a seat."""
    smalls, later_wins = tables.smalls, tables.later_wins
    own_small, own_big = packed[0], packed[1]
    for candidate in range(len(own)):
        own_small[candidate] = hand_of(own[candidate], 0)
        own_big[candidate] = own[candidate, BIG_SLOT]
    for number in range(len(groups)):
        deal, leader = groups[number], leaders[number]
        others = (hand_of(deal[1], 1), hand_of(deal[2], 2), hand_of(deal[3], 3))
        b, c, d = deal[1, BIG_SLOT], deal[2, BIG_SLOT], deal[3, BIG_SLOT]
        for candidate in range(len(own)):
            hands = (own_small[candidate], others[0], others[1], others[2])
            first, second, last = small_tricks(hands, leader, smalls, thrifty, later_wins)
            points = _big_trick((own_big[candidate], b, c, d), winner_of(last), later_wins)
            for trick in (first, second, last):
                points += worth_of(tables, trick) << 16 * winner_of(trick)
            won[number, candidate] = points


@inlined
def _big_trick(bigs: Four, leader: int, later_wins: int) -> int:
    """The big trick's points, shifted into its winner's 16 bits."""
    a, b, c, d = bigs
    strengths = (strength_of(a), strength_of(b), strength_of(c), strength_of(d))
    units = units_of(a) + units_of(b) + units_of(c) + units_of(d)
    # Equal groups earn equal bonuses, so the highest packed group has the winner's.
    worth = units * UNIT + bonus_of(max(a, b, c, d))
    return worth << 16 * big_trick_winner(strengths, leader, later_wins)
