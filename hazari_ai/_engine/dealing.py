"""Random numbers without state, and the hands that are dealt from them.

Every deal has a key made from (seed, purpose, deal number). Draw `i` of a key is a hash of the
two, by the SplitMix64 finaliser. So neither chunking nor thread count changes a result.
"""

import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from hazari_ai._engine.jit import Array, as_int, inlined, kernel

# `hazari play` and the environments start their keys' purposes with this, and so deal alike. It is
# hashed into every key, so a stored match would go on with other cards if it changed.
MATCH_PURPOSE = "sitting: "

_STEP = np.uint64(0x9E3779B97F4A7C15)


@inlined
def _scramble(bits: Any) -> Any:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


def deal_keys(seed: int, purpose: str, numbers: range | Array) -> Array:
    """A key for each of these deal numbers."""
    if isinstance(numbers, range):
        numbers = np.arange(numbers.start, numbers.stop, numbers.step)
    keys = numbers.astype(np.int64, order="C")
    numbers_to_keys(salted(seed, purpose), keys.ravel())
    return keys


def subkeys(keys: Array, purpose: str) -> Array:
    """Keys for another use on the same deals, independent of the first."""
    keys = keys.astype(np.int64, order="C")
    salt_keys(zlib.crc32(purpose.encode()), keys.ravel())
    return keys


def salted(key: int, purpose: str) -> int:
    return int(subkeys(np.array([key], np.int64), purpose)[0])


@kernel
def numbers_to_keys(root: int, numbers: Array) -> None:
    for at in range(len(numbers)):
        numbers[at] = subkey(root, numbers[at] - 1)


@kernel
def salt_keys(salt: int, keys: Array) -> None:
    for at in range(len(keys)):
        keys[at] = subkey(subkey(keys[at], 0) ^ salt, -1)


def generator(key: int) -> np.random.Generator:
    """A NumPy generator for a strategy written in Python."""
    return np.random.default_rng(int(key) % 2**64)


@inlined
def subkey(key: int, index: int) -> Any:
    """Draw `index` of a key as 64 bits, which can serve as a key in turn."""
    return as_int(_scramble(np.uint64(key) + np.uint64(index + 1) * _STEP))


@inlined
def draw_below(key: int, index: int, limit: int) -> Any:
    """Draw `index` of a key, from 0 to `limit` - 1."""
    return ((subkey(key, index) >> 32 & 0xFFFFFFFF) * limit) >> 32


@inlined
def draw_fraction(key: int, index: int) -> Any:
    """Draw `index` of a key, from 0 up to but not including 1."""
    return draw_below(key, index, 1 << 30) / (1 << 30)


def deal_hands(pack: Sequence[int], cards: int, keys: Array) -> Array:
    """For each key, a sorted pack dealt out in hands of `cards`: [deal, hand, card], sorted."""
    hands = np.empty((len(keys), len(pack) // cards, cards), np.uint8)
    owners = np.empty(len(pack), np.uint8)
    deal_each(np.array(pack, np.uint8), subkeys(keys, "cards"), owners, hands)
    return hands


@kernel
def deal_each(pack: Array, keys: Array, owners: Array, hands: Array) -> None:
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
    held = 0  # how many cards each hand has so far, a byte a hand
    for at in range(count * cards):
        owner = as_int(owners[at])
        hands[owner, held >> 8 * owner & 255] = pack[at]
        held += 1 << 8 * owner
