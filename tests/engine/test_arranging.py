"""Each compiled arranger against a search of every valid partition."""

import random
from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

from hazari_ai import Rules
from hazari_ai._engine.arranging.arrange import arrange_hands
from hazari_ai._engine.candidates import to_partition
from hazari_ai._engine.dealing import deal_keys
from hazari_ai._engine.tables import pack_partition, tables_for
from hazari_ai._formats.notation import parse_hand
from hazari_ai._game.partition import is_valid
from hazari_ai._strategies.resolver import Resolver
from tests.support.plain import EveryPartition, greedy_partition, mirrored_hands, valid_partitions
from tests.support.rules import random_hands, random_rules
from tests.support.tiers import first_quick

ROUNDING = 5e-6  # the kernels hold each percentile to a millionth
ODD_HANDS = {
    13: ["AKQJT98765432...", "AKQJ.AKQ.AKQ.AKQ", "5432.432.432.432", "A32.A32.A32.A432"],
    10: ["AKQJT98765...", "AKQ.AKQ.AK.AK", "765.765.65.65"],
}


def run_kernel(name, hands, rules):
    keys, record = (
        deal_keys(0, "test", range(len(hands))),
        Resolver(rules).strategy(name).arranger.record,
    )
    return arrange_hands(tables_for(rules), record, np.array(hands), keys % 4, keys)


def arranged(name, hands, rules):
    picks, groups = run_kernel(name, hands, rules)
    partitions = [to_partition(hand, row, rules) for hand, row in zip(hands, picks, strict=True)]
    for hand, partition, packed in zip(hands, partitions, groups, strict=True):
        assert partition.hand == hand and is_valid(partition)
        assert packed.tolist() == pack_partition(partition).tolist()
    return partitions


def some_hands(rng, rules):
    odd = parse_hand(rng.choice(ODD_HANDS[rules.cards]), rules)
    return [odd, mirrored_hands(rng, rules)[0], *random_hands(rng, rules)]


@pytest.mark.parametrize("seed", first_quick(range(12), 4))
def test_greedy_takes_the_first_of_the_strongest(seed):
    rng = random.Random(seed)
    rules = random_rules(rng)
    hands = [hand for _ in range(4) for hand in some_hands(rng, rules)]
    assert arranged("greedy", hands, rules) == [greedy_partition(hand, rules) for hand in hands]
    arranged("random", hands, rules)


def test_greedy_breaks_ties_in_dictionary_order():
    rules = Rules()
    (partition,) = arranged("greedy", [parse_hand("AKQJ.AKQ.AKQ.AKQ", rules)], rules)
    assert str(partition) == "AS AH AD | KS KH KD | QS QH QD | AC KC QC JS"


@pytest.mark.parametrize("name", first_quick(["ten-card", "traditional,ten-card"]))
def test_random_picks_each_valid_partition_equally_often(name):
    rules = Rules.parse(name)
    hand = random_hands(random.Random(1), rules)[0]
    valid = set(valid_partitions(hand, rules))
    picks, _ = run_kernel("random", [hand] * (25 * len(valid)), rules)
    rows, counts = np.unique(picks, axis=0, return_counts=True)
    drawn = Counter()
    for row, count in zip(rows, counts, strict=True):
        drawn[to_partition(hand, row, rules)] += count
    assert set(drawn) == valid
    assert chisquare(list(drawn.values())).pvalue > 0.001


@pytest.mark.slow
def test_random_is_uniform_with_thirteen_cards():
    rules = Rules.parse("traditional")
    hand = random_hands(random.Random(2), rules)[0]
    every = EveryPartition(hand, rules)
    picks, _ = run_kernel("random", [hand] * 20_000, rules)
    drawn = tables_for(rules)["layout"]["mask"][picks[:, -1]]
    bigs, ways = np.unique(every.masks[:, -1], return_counts=True)
    counts = np.bincount(drawn, minlength=1 << 13)[bigs]
    assert chisquare(counts, ways / ways.sum() * len(picks)).pvalue > 0.001


def check_percentile(chosen, shares):
    assert (chosen**3).sum() == pytest.approx((shares**3).sum(axis=1).max(), abs=ROUNDING)


def check_balanced(chosen, shares):
    rising = np.sort(shares)
    for at, share in enumerate(np.sort(chosen)):
        assert share == pytest.approx(rising[:, at].max(), abs=1e-6)
        rising = rising[abs(rising[:, at] - share) < 1e-6]


def check_peaks(chosen, shares):
    assert chosen.max() == pytest.approx(shares.max(), abs=1e-6)
    with_peak = shares[shares.max(axis=1) >= chosen.max()]
    assert chosen.sum() == pytest.approx(with_peak.sum(axis=1).min(), abs=ROUNDING)


@pytest.mark.parametrize(
    "name",
    first_quick(
        [
            "free-order",
            "traditional",
            "big_weakest=true,big_pair=pair,ace_low_run=lowest",
            "ten-card,big_group=best-three-kicker",
            "traditional,ten-card",
        ]
    ),
)
def test_searching_arrangers_find_the_best_by_their_own_measure(name):
    rng, rules = random.Random(name), Rules.parse(name)
    checks = {"percentile": check_percentile, "balanced": check_balanced, "peaks": check_peaks}
    for hand in some_hands(rng, rules) + random_hands(rng, rules):
        every = EveryPartition(hand, rules)
        for arranger, check in checks.items():
            (partition,) = arranged(arranger, [hand], rules)
            check(every.percentiles_of(partition), every.percentiles)
