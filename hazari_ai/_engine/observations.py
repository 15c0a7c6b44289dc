"""What an agent is shown: the layout of an observation, and the numbers of the actions.

An observation is drawn from a SEEN record, which has no room for a hidden card. In it a set of
cards is an integer with bit `card` set for each, and seats count from the observer, who is 0.
"""

import math
from itertools import accumulate
from typing import TypeAlias

import numpy as np

from hazari_ai._engine.jit import Array, Record, inlined, kernel, record_type
from hazari_ai._engine.packing import SLOTS, lowest_bit
from hazari_ai._game.cards import DECK, SEATS

Observation: TypeAlias = dict[str, Array]

CARDS, TRICKS = len(DECK), 4

# An action below LAY picks the card of that number, and LAY + slot lays the group in that slot.
LAY = CARDS
DECLINE, DECLARE = LAY + SLOTS, LAY + SLOTS + 1
ACTIONS = DECLARE + 1

ARRANGING, DECLARING, LAYING, IDLE = range(4)

# Trained agents depend on this order. A change needs a new version in the environments' names.
SHAPES = {
    "stage": (3,),
    "loose": (CARDS,),
    "open": (CARDS,),
    "groups": (SLOTS, CARDS),
    "would_take": (SLOTS,),
    "table": (SEATS, CARDS),
    "tricks": (TRICKS, SEATS, CARDS),
    "winners": (TRICKS, SEATS),
    "leader": (SEATS,),
    "declared": (SEATS,),
    "totals": (SEATS,),
}
_OBSERVATION = record_type(**{name: (np.float32, shape) for name, shape in SHAPES.items()})
STARTS = [0, *accumulate(map(math.prod, SHAPES.values()))]
SIZE = STARTS[-1]

SEEN = record_type(
    stage=np.int64,  # IDLE when the observer has nothing to decide
    actions=np.int64,  # a bit for each action that the mask allows
    loose=np.int64,  # the cards that are not yet in a group
    open=np.int64,  # the group being built
    groups=(np.int64, SLOTS),  # the groups in hand, by slot
    would_take=(np.uint8, SLOTS),
    laid=(np.int64, TRICKS * SEATS),  # in the order laid, then 0
    leader=np.int64,  # of the first trick
    winners=(np.int64, TRICKS),  # of the finished tricks
    declared=(np.uint8, SEATS),
    totals=(np.int64, SEATS),  # before this deal
)


def observe_laying(
    *,
    groups: Array,
    legal: Array,
    would_take: Array,
    laid: Array,
    leader: Array,
    winners: Array,
    declared: Array,
    totals: Array,
    target: int,
) -> Observation:
    """The observations of players who are each to lay a group, from arrays with a row a player.

    `legal` is by slot, and the other arrays are as in SEEN.
    """
    seen, legal = np.zeros(len(groups), SEEN), np.asarray(legal, np.bool_)
    seen["stage"], seen["groups"], seen["leader"] = LAYING, groups, leader
    seen["declared"], seen["totals"] = np.asarray(declared, np.bool_), totals
    seen["laid"][:, : laid.shape[1]], seen["winners"][:, : winners.shape[1]] = laid, winners
    seen["actions"] = legal @ (1 << LAY + np.arange(SLOTS))
    follows = np.count_nonzero(laid, axis=1) % SEATS > 0
    seen["would_take"] = np.logical_and(would_take, legal) & follows[:, None]
    return observe_each(seen, target)


def observe_each(seen: Array, target: int) -> Observation:
    """The observations and action masks for an array of SEEN, in new arrays."""
    vectors = np.zeros((len(seen), SIZE), np.float32)
    masks = np.zeros((len(seen), ACTIONS), np.int8)
    _show_each(seen, target, vectors.view(_OBSERVATION)[:, 0], masks)
    return {"observation": vectors, "action_mask": masks}


@kernel
def _show_each(seen: Array, target: int, observations: Array, masks: Array) -> None:
    for row in range(len(seen)):
        _show_own_cards(seen[row], observations[row])
        _show_tricks(seen[row], observations[row])
        _show_seats(seen[row], target, observations[row])
        _mark(masks[row], seen[row].actions)


@inlined
def _show_own_cards(seen: Record, parts: Record) -> None:
    for stage in range(IDLE):
        parts.stage[stage] = seen.stage == stage
    _mark(parts.loose, seen.loose)
    _mark(parts.open, seen.open)
    for slot in range(SLOTS):
        _mark(parts.groups[slot], seen.groups[slot])
        parts.would_take[slot] = seen.would_take[slot]


@inlined
def _show_tricks(seen: Record, parts: Record) -> None:
    leader = seen.leader & 3
    for trick in range(TRICKS):
        is_finished = seen.laid[trick * SEATS + SEATS - 1] != 0
        for turn in range(SEATS):
            seat = leader + turn & 3
            row = parts.tricks[trick, seat] if is_finished else parts.table[seat]
            _mark(row, seen.laid[trick * SEATS + turn])
        if not is_finished:
            break
        leader = seen.winners[trick] & 3
        parts.winners[trick, leader] = 1


@inlined
def _show_seats(seen: Record, target: int, parts: Record) -> None:
    parts.leader[seen.leader & 3] = 1
    for seat in range(SEATS):
        parts.declared[seat] = seen.declared[seat]
        parts.totals[seat] = max(-1.0, min(seen.totals[seat] / target, 1.0))


@inlined
def _mark(row: Array, bits: int) -> None:
    bits &= (1 << len(row)) - 1  # so that no input can write outside the row
    while bits:
        row[lowest_bit(bits)] = 1
        bits &= bits - 1
