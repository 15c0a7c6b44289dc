"""Dealing sorted hands from a pack."""

from collections.abc import Sequence

import numpy as np

from hazari_ai._engine.jit import Array, as_int, inlined, kernel
from hazari_ai._engine.streams import draw_below, subkeys


def deal_hands(pack: Sequence[int], cards: int, keys: Array) -> Array:
    """For each key, a sorted pack dealt out in hands of `cards`: [deal, hand, card], sorted."""
    hands = np.empty((len(keys), len(pack) // cards, cards), np.uint8)
    owners = np.empty(len(pack), np.uint8)
    _deal_each(np.array(pack, np.uint8), subkeys(keys, "cards"), owners, hands)
    return hands


@kernel
def _deal_each(pack: Array, keys: Array, owners: Array, hands: Array) -> None:
    for number in range(len(keys)):
        deal_one(pack, keys[number], owners, hands[number])


@inlined
def deal_one(pack: Array, key: int, owners: Array, hands: Array) -> None:
    """Shuffle the owners rather than the cards, so that each hand comes out sorted."""
    count, cards = hands.shape
    for hand in range(count):
        for at in range(hand * cards, (hand + 1) * cards):
            other = draw_below(key, at, at + 1)
            owners[at] = owners[other]
            owners[other] = hand
    held = 0  # a byte for each hand
    for at in range(count * cards):
        owner = as_int(owners[at])
        hands[owner, held >> 8 * owner & 255] = pack[at]
        held += 1 << 8 * owner
