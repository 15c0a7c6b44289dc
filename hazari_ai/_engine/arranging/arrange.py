"""Arranging hands with any compiled arranger."""

from collections.abc import Sequence

import numpy as np

from hazari_ai._engine import packing
from hazari_ai._engine.arranging import baselines, records
from hazari_ai._engine.arranging.learnt import best_of_shortlist
from hazari_ai._engine.arranging.meld_search import fill_shortlist
from hazari_ai._engine.arranging.valued import arrange_by_values
from hazari_ai._engine.dealing import draw_fraction, subkey, subkeys
from hazari_ai._engine.jit import Array, Record, as_int, helper, inlined, kernel, new_record
from hazari_ai._engine.picks import load_hand, pack_picks, swap_two_cards
from hazari_ai._engine.tables import NO_PICK
from hazari_ai._game.cards import BIG, SMALL

_NOISE_DRAWS = 1 << 32  # where a key's draws for noise start, past any that an arranger makes
_SWAP_ATTEMPTS = 256  # a partition may have no valid swap


def arrange_hands(
    tables: Record, arranger: Record, hands: Array, places: Array, keys: Array
) -> tuple[Array, Array]:
    """Picks and packed groups, each [hand, slot], for sorted hands. Place 0 leads."""
    picks, groups = (
        np.empty((len(hands), packing.SLOTS), np.uint16),
        np.empty((len(hands), packing.SLOTS), np.int32),
    )
    hands = np.ascontiguousarray(hands, np.uint8)
    places, keys = np.ascontiguousarray(places, np.int64), np.ascontiguousarray(keys, np.int64)
    scratch = new_record(records.ARRANGER_SCRATCH)
    arrange_each(tables, arranger, scratch, hands, places, keys, picks, groups)
    return picks, groups


def arrange_deals(
    tables: Record, arrangers: Sequence[Record], hands: Array, leaders: Array, keys: Array
) -> tuple[Array, Array]:
    """Picks and packed groups [deal, seat, slot] of `hands[deal, seat]`, by an arranger a seat."""
    by_seat = [
        arrange_hands(
            tables, arranger, hands[:, seat], (seat - leaders) % 4, subkeys(keys, f"arrange {seat}")
        )
        for seat, arranger in enumerate(arrangers)
    ]
    picks, groups = zip(*by_seat, strict=True)
    return np.stack(picks, axis=1), np.stack(groups, axis=1)


@kernel
def arrange_each(
    tables: Record,
    arranger: Record,
    scratch: Record,
    hands: Array,
    places: Array,
    keys: Array,
    picks: Array,
    groups: Array,
) -> None:
    for row in range(len(hands)):
        load_hand(scratch.ranked, hands[row])
        choose_picks(tables, arranger, scratch, places[row], keys[row], picks[row])
        if arranger.noise > 0 and draw_fraction(keys[row], _NOISE_DRAWS) < arranger.noise:
            _make_error(tables, scratch, keys[row], picks[row])
        pack_picks(tables, scratch.ranked.cards, picks[row], groups[row])


@inlined
def _copy_picks(source: Array, target: Array) -> None:
    for slot in range(packing.SLOTS):
        target[slot] = source[slot]


@helper
def _make_error(tables: Record, scratch: Record, key: int, picks: Array) -> None:
    """Swap two cards between groups, each valid swap being equally likely."""
    trial = scratch.trial
    for attempt in range(_SWAP_ATTEMPTS):
        _copy_picks(picks, trial)
        swapped = swap_two_cards(tables, trial, subkey(key, _NOISE_DRAWS + 1 + attempt))
        if swapped and pack_picks(tables, scratch.ranked.cards, trial, scratch.groups):
            _copy_picks(trial, picks)
            return


@helper
def choose_picks(
    tables: Record, arranger: Record, scratch: Record, place: int, key: int, picks: Array
) -> None:
    """Write the picks that an arranger chooses for the hand loaded in `scratch`."""
    if arranger.kind == records.RANDOM:
        baselines.arrange_at_random(tables, scratch, key, picks)
    elif arranger.kind == records.GREEDY:
        baselines.arrange_greedily(tables, scratch, picks)
    elif arranger.kind == records.BALANCED:
        baselines.arrange_balanced(tables, arranger, scratch, picks)
    elif arranger.kind == records.PEAKS:
        baselines.arrange_peaks(tables, arranger, scratch, picks)
    elif arranger.kind == records.VALUED:
        arrange_by_values(tables, arranger, scratch, picks)
    else:
        search, hand = scratch.search, card_set(tables, scratch.ranked.cards)
        fill_shortlist(tables, arranger, search, hand, arranger.margin)
        best = search.shortlist[best_of_shortlist(arranger, search, hand, place)]
        write_picks(tables, hand, best.cards, picks)


@inlined
def card_set(tables: Record, hand: Array) -> int:
    cards = 0
    for at in range(tables.cards):
        cards |= 1 << as_int(hand[at])
    return cards


@inlined
def write_picks(tables: Record, hand: int, groups: Array, picks: Array) -> None:
    """Write the picks of a partition whose groups are sets of cards."""
    for slot in range(packing.SLOTS):
        cards, mask = groups[slot], 0
        for _ in range(BIG if slot == packing.BIG_SLOT else SMALL):
            card = packing.highest_card(cards)
            cards, mask = cards ^ card, mask | (card != 0) << packing.count_bits(hand & card - 1)
        picks[slot] = tables.layout.pick[mask]


def pack_hands(tables: Record, hands: Array, picks: Array) -> tuple[Array, Array]:
    """Put `picks[hand, slot]` in order. Returns their packed groups, and whether each is valid."""
    groups, is_valid = np.empty(picks.shape, np.int32), np.empty(len(picks), np.bool_)
    pack_each(tables, np.ascontiguousarray(hands, np.uint8), picks, groups, is_valid)
    return groups, is_valid


@kernel
def pack_each(tables: Record, hands: Array, picks: Array, groups: Array, is_valid: Array) -> None:
    for row in range(len(hands)):
        is_valid[row] = pack_picks(tables, hands[row], picks[row], groups[row])


def card_sets(tables: Record, hands: Array, picks: Array) -> Array:
    """[hand, slot]: each group as an integer with bit `card` set for each of its cards."""
    sets = np.zeros(picks.shape, np.int64)
    _set_each(tables, np.ascontiguousarray(hands, np.uint8), np.ascontiguousarray(picks), sets)
    return sets


@kernel
def _set_each(tables: Record, hands: Array, picks: Array, sets: Array) -> None:
    for row in range(len(hands)):
        for slot in range(packing.SLOTS):
            pick = picks[row, slot]
            for at in range(0 if pick == NO_PICK else BIG if slot == packing.BIG_SLOT else SMALL):
                sets[row, slot] |= 1 << as_int(hands[row, tables.layout.indices[pick, at]])


def set_values(arranger: Record, small: Array, big: Array) -> None:
    """Give an arranger its values: `small` by slot and strength, `big` by strength."""
    arranger["small_value"], arranger["big_value"] = small, big
    set_ceilings(arranger)


@kernel
def set_ceilings(arranger: Record) -> None:
    """Find the most that a group of each strength, or of any lower one, can be worth."""
    for slot in range(packing.BIG_SLOT):
        most = arranger.small_value[slot, 1]  # Strength 0 is no group, and must not loosen it.
        for strength in range(1, packing.SMALL_STRENGTHS):
            most = max(most, arranger.small_value[slot, strength])
            arranger.small_ceiling[slot, strength] = most
    for strength in range(packing.BIG_STRENGTHS):
        a_unit = arranger.big_unit_value[strength]
        value = arranger.big_value[strength] + max(a_unit * BIG, a_unit * 2 * BIG)
        below = arranger.big_ceiling[strength - 1] if strength else value
        arranger.big_ceiling[strength] = max(value, below)
