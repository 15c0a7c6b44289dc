"""The two yardstick arrangers: `random` and `greedy`."""

import numpy as np

from hazari_ai._engine.jit import Array, Record, as_int32, helper
from hazari_ai._engine.layout import NO_PICK
from hazari_ai._engine.packing import BIG_SLOT
from hazari_ai._engine.streams import draw_below, subkey
from hazari_ai._engine.survey import pick_of, settle, sort_key, survey_triples


@helper
def arrange_at_random(tables: Record, desk: Record, key: int, picks: Array) -> None:
    """Shuffle until the partition is valid, which makes each valid one equally likely."""
    attempt = 0
    while True:
        _split_shuffled(tables, desk.order, subkey(key, attempt), picks)
        if settle(tables, desk.survey.cards, picks, desk.groups):
            return
        attempt += 1


@helper
def _split_shuffled(tables: Record, order: Array, key: int, picks: Array) -> None:
    for at in range(tables.cards):
        other = draw_below(key, at, at + 1)
        order[at] = order[other]
        order[other] = at
    left = tables.layout.whole
    picks[BIG_SLOT - 1] = NO_PICK
    for slot in range(tables.smalls):
        mask = 1 << order[3 * slot] | 1 << order[3 * slot + 1] | 1 << order[3 * slot + 2]
        picks[slot] = tables.layout.pick[mask]
        left ^= mask
    picks[BIG_SLOT] = tables.layout.pick[left]


@helper
def arrange_greedily(tables: Record, desk: Record, picks: Array) -> None:
    layout = tables.layout
    survey_triples(tables, desk.survey)
    used = np.uint16(0)
    picks[BIG_SLOT - 1] = NO_PICK
    for slot in range(tables.smalls):
        best = as_int32(0)
        for pick in range(layout.triples):
            key = as_int32(sort_key(desk.survey.level[pick], pick))
            best = max(best, as_int32(0) if layout.mask[pick] & used else key)
        picks[slot] = pick_of(best)
        used = np.uint16(used | layout.mask[picks[slot]])
    picks[BIG_SLOT] = layout.pick[layout.whole ^ used]
