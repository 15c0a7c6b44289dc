"""Enumeration: every valid partition once, and one candidate for those that play alike."""

import random

import numpy as np
import pytest

from hazari_ai import Rules
from hazari_ai._engine.candidates import find_candidates, to_partition
from hazari_ai._engine.tables import layout_for, pack_partition
from hazari_ai._formats.notation import parse_hand
from tests.support.plain import EveryPartition, valid_partitions
from tests.support.rules import random_hands, random_rules
from tests.support.tiers import first_quick

ODD_HANDS = ["AKQJT98765432...", "AKQJ.AKQ.AKQ.AKQ", "5432.432.432.432", "A32.A32.A32.A432"]


def as_numbers(masks):
    """A number for each partition, whatever the order of its groups."""
    return np.sort(np.sort(masks.astype(np.int64)) @ (1 << 13 * np.arange(masks.shape[1])))


@pytest.mark.parametrize("seed", first_quick(range(6), 2))
def test_ten_cards_give_the_plain_rules_partitions(seed):
    rng = random.Random(seed)
    rules = Rules.parse(random_rules(rng), cards=10, big_weakest=seed > 0)
    hand = random_hands(rng, rules)[0]
    candidates = find_candidates(hand, rules)
    found = [to_partition(hand, picks, rules) for picks in candidates.picks]
    assert sorted(map(str, found)) == sorted(map(str, valid_partitions(hand, rules)))
    assert len(EveryPartition(hand, rules)) == len(found)


def check_enumeration(hand, rules):
    candidates, plain = find_candidates(hand, rules), EveryPartition(hand, rules)
    masks = layout_for(13)["mask"][candidates.picks]
    np.testing.assert_array_equal(as_numbers(masks), as_numbers(plain.masks))
    assert len(np.unique(candidates.groups.view("V16"))) == len(candidates)
    for row in random.Random(0).choices(range(candidates.valid), k=150):
        partition = to_partition(hand, candidates.picks[row], rules)
        candidate = candidates.candidate_of[row]
        assert pack_partition(partition).tolist() == candidates.groups[candidate].tolist()
        assert candidates.numbers_of([candidates.partition(candidate)]) == [candidate]


@pytest.mark.parametrize("seed", first_quick(range(8)))
def test_thirteen_cards_give_every_valid_partition(seed):
    rng = random.Random(seed)
    rules = Rules.parse(random_rules(rng), cards=13, big_weakest=seed > 1)
    check_enumeration(random_hands(rng, rules)[0], rules)


@pytest.mark.parametrize("text", ODD_HANDS)
def test_hands_full_of_equal_groups(text):
    rules = Rules.parse("traditional,troy-bonus")
    check_enumeration(parse_hand(text, rules), rules)


@pytest.mark.parametrize(("name", "count"), [("free-order", 200_200), ("ten-card", 2_100)])
def test_known_counts(name, count):
    rules = Rules.parse(name)
    assert find_candidates(random_hands(random.Random(0), rules)[0], rules).valid == count
