"""The meld search: always a valid partition, and nearly as good as the best of them all."""

import random

import numpy as np
import pytest

from hazari_ai import Rules
from hazari_ai._engine.arranging.arrange import arrange_hands
from hazari_ai._engine.arranging.records import POINT
from hazari_ai._engine.candidates import find_candidates, to_partition
from hazari_ai._engine.packing import STRENGTH_SHIFT, UNITS_MASK
from hazari_ai._engine.tables import pack_partition, tables_for
from hazari_ai._formats.notation import parse_hand
from hazari_ai._game.partition import is_valid
from hazari_ai._strategies.learnt import arranger_record, carried_over, nearest_shipped_model
from tests.support.rules import random_hands, random_rules
from tests.support.tiers import first_quick

EXTREME_HANDS = {
    13: [
        "AKQJT98765432...",  # one suit
        "AKQJ.AKQ.AKQ.AKQ",  # three quads
        "5432.432.432.432",
        "A32.A32.A32.A432",
        "AQ85.KT74.KT7.A2",  # no troy and no run
        "AKJ9753.QT8642..",  # the most colours
    ],
    10: ["AKQJT98765...", "AKQ.AKQ.AK.AK", "765.765.65.65", "AQ9.K85.J6.J6"],
}


def arranged(hands, rules, record):
    places = np.arange(len(hands)) % 4
    picks, groups = arrange_hands(tables_for(rules), record, np.array(hands), places, places)
    return [to_partition(hand, row, rules) for hand, row in zip(hands, picks, strict=True)], groups


def nearest_arrays(rules):
    return carried_over(nearest_shipped_model(rules), rules).arrays


@pytest.mark.parametrize("seed", first_quick(range(24), 6))
def test_the_partition_is_valid_under_any_settings_and_values(seed):
    rng = random.Random(seed)
    rules = random_rules(rng)
    arrays = dict(nearest_arrays(rules))
    if seed % 2:
        noise = np.random.default_rng(seed)
        for name in ("small_value", "big_value", "big_unit_value"):
            arrays[name] = noise.integers(-3000, 3000, arrays[name].shape, np.int32)
    hands = [parse_hand(text, rules) for text in EXTREME_HANDS[rules.cards]]
    hands += [hand for _ in range(25) for hand in random_hands(rng, rules)]
    partitions, groups = arranged(hands, rules, arranger_record(arrays, rules))
    for hand, partition, packed in zip(hands, partitions, groups, strict=True):
        assert partition.hand == hand and is_valid(partition)
        assert packed.tolist() == pack_partition(partition).tolist()


def summed_values(arrays, groups):
    strengths = groups >> STRENGTH_SHIFT
    small = sum(arrays["small_value"][slot][strengths[:, slot]] for slot in range(3))
    big, units = strengths[:, 3], groups[:, 3] & UNITS_MASK
    return (small + arrays["big_value"][big] + arrays["big_unit_value"][big] * units) / POINT


@pytest.mark.parametrize(
    ("name", "most"),
    first_quick([("free-order", 1), ("traditional", 0.2), ("traditional,ten-card", 0.2)]),
)
def test_it_gives_up_little_to_a_search_of_every_partition(name, most):
    rng, rules = random.Random(name), Rules.parse(name)
    arrays = nearest_arrays(rules)
    without_network = arrays | {"arranger_weights": 0 * arrays["arranger_weights"]}
    hands = [hand for _ in range(15) for hand in random_hands(rng, rules)]
    _, groups = arranged(hands, rules, arranger_record(without_network, rules))
    best = [summed_values(arrays, find_candidates(hand, rules).groups).max() for hand in hands]
    assert 0 <= np.mean(best - summed_values(arrays, groups)) < most
