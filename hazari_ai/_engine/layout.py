"""The ways to pick groups out of a sorted hand, whatever its cards are.

A pick is a number for a set of places in the hand. The triples come first, in dictionary order,
and the fours from FIRST_FOUR on. A partition is four picks, with NO_PICK in an empty slot.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations

import numpy as np

from hazari_ai._engine.jit import Array, Record, new_record, record_type
from hazari_ai._game.cards import BIG, SMALL

MAX_CARDS = 13
FIRST_FOUR = 286
NO_PICK = FIRST_FOUR + 715
PICKS = NO_PICK + 1
SEVEN_SPLITS = 35

LAYOUT = record_type(
    triples=np.int64,  # how many
    # Loops count the fours from 0. From FIRST_FOUR, Numba would test each index for being
    # negative, and LLVM would gather what it could simply load.
    fours=np.int64,
    whole=np.int64,  # the mask of the whole hand
    mask=(np.uint16, PICKS),  # a bit for each place in the pick
    places=(np.uint8, (PICKS, BIG)),
    pick=(np.uint16, 1 << MAX_CARDS),  # by mask; for seven places, their row of `splits`
    splits=(np.uint16, (1716, SEVEN_SPLITS, 2)),  # seven places as a triple and a four
)


@cache
def layout_for(cards: int) -> Record:
    layout = new_record(LAYOUT)
    triples, fours, sevens = (_subsets(cards, size) for size in (SMALL, BIG, SMALL + BIG))
    layout["triples"], layout["fours"] = len(triples), len(fours)
    layout["whole"] = (1 << cards) - 1
    for first, places in ((0, triples), (FIRST_FOUR, fours)):
        picks = first + np.arange(len(places))
        layout["places"][picks, : places.shape[1]] = places
        layout["mask"][picks] = _masks(places)
        layout["pick"][_masks(places)] = picks
    layout["pick"][0] = NO_PICK
    layout["pick"][_masks(sevens)] = np.arange(len(sevens))
    threes = _masks(sevens[:, _subsets(SMALL + BIG, SMALL)])
    layout["splits"][: len(sevens), :, 0] = layout["pick"][threes]
    layout["splits"][: len(sevens), :, 1] = layout["pick"][_masks(sevens)[:, None] ^ threes]
    return layout


@cache
def every_partition(cards: int) -> Array:
    """The picks of every partition, valid or not, with the small groups in no special order."""
    layout = layout_for(cards)
    bigs = np.arange(FIRST_FOUR, FIRST_FOUR + layout["fours"], dtype=np.uint16)
    others = cards - BIG
    # Dictionary order reversed lists the complements of the fours.
    rest = _subsets(cards, others)[::-1]
    triples = layout["pick"][_masks(rest[:, _subsets(others, SMALL)])]
    ways = _ways_in_threes(others)
    picks = np.full((len(bigs), len(ways), 4), NO_PICK, np.uint16)
    picks[:, :, : ways.shape[1]] = triples[:, ways]
    picks[:, :, -1] = bigs[:, None]
    return picks.reshape(-1, 4)


def picks_of(hand: Sequence[int], groups: Sequence[Sequence[int]]) -> list[int]:
    """The four picks of a partition of this sorted hand."""
    by_mask = layout_for(len(hand))["pick"]
    *small, big = (int(by_mask[sum(1 << hand.index(card) for card in group)]) for group in groups)
    return [*small, *[NO_PICK] * (3 - len(small)), big]


def groups_of(hand: Sequence[int], picks: Array) -> list[list[int]]:
    """The cards of each group of a partition of this sorted hand."""
    masks = layout_for(len(hand))["mask"][picks].tolist()
    return [[card for at, card in enumerate(hand) if mask >> at & 1] for mask in masks if mask]


def _subsets(count: int, size: int) -> Array:
    return np.array(list(combinations(range(count), size)))


def _masks(places: Array) -> Array:
    masks: Array = (1 << places).sum(axis=-1)
    return masks


def _ways_in_threes(count: int) -> Array:
    """Each way to split `count` places into triples, as rows of `_subsets(count, 3)`."""
    masks = _masks(_subsets(count, SMALL)).tolist()
    ways = [([row], mask) for row, mask in enumerate(masks) if mask & 1]
    for _ in range(count // SMALL - 1):
        # Each next triple holds the lowest free place, so no way is listed twice.
        ways = [
            ([*rows, row], used | mask)
            for rows, used in ways
            for row, mask in enumerate(masks)
            if not mask & used and mask & (used + 1)
        ]
    return np.array([rows for rows, _ in ways])
