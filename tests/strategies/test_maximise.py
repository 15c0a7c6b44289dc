"""`maximise` against a plain search."""

import numpy as np
import pytest

import hazari_ai as hz
from tests.support.examples import HAND
from tests.support.plain import EveryPartition, valid_partitions
from tests.support.tiers import first_quick


@pytest.mark.parametrize("name", first_quick(["free-order", "traditional", "traditional,ten-card"]))
def test_a_score_of_percentiles_and_points(name):
    rules = hz.Rules.parse(name)
    hand = hz.random_hand(rules=rules, seed=4)
    every = EveryPartition(hand, rules)
    chosen = hz.maximise(hand, lambda all: (all.percentiles * all.points).sum(axis=1), rules=rules)
    worth = every.percentiles_of(chosen) @ [group.points for group in chosen]
    assert worth == pytest.approx((every.percentiles * every.points).sum(axis=1).max())


def test_the_arrays_describe_every_valid_partition():
    rules, shown = hz.Rules.parse("ten-card,big_weakest=true"), []
    hand = hz.random_hand(rules=rules, seed=1)
    hz.maximise(
        hz.View(rules, hand), lambda all: shown.append(all) or np.ones(len(all)), every=True
    )
    (arrays,), found = shown, []
    for row, holds in enumerate(arrays.holds):
        groups = [hz.Group(np.array(hand)[held]) for held in holds]
        found.append(hz.Partition.of(groups, rules))
        assert tuple(arrays.categories[row]) == found[-1].categories
        assert list(arrays.points[row]) == [group.points for group in groups]
        first, second = (hz.strength(group, rules) for group in groups[:2])
        assert np.sign(first - second) == np.sign(arrays.strengths[row, :2] @ [1, -1]) >= 0
    assert sorted(map(str, found)) == sorted(map(str, valid_partitions(hand, rules)))


def test_a_score_of_single_cards():
    chosen = hz.maximise(HAND, lambda all: all.holds[:, -1, [0, 2, 7, 12]].sum(axis=1), every=True)
    assert str(chosen.big) == "AS AD 8H 2C"


@pytest.mark.parametrize(
    ("score", "cause"),
    [
        (lambda all: all.strengths, "shape"),
        (lambda all: 1.0, "shape"),
        (lambda all: all.categories[:, 0], "a number for each"),
        (lambda all: np.where(all.points[:, 0] > 20, np.nan, 1), "NaN"),
        (lambda all: all.holds.sum(axis=(1, 2)), "every=True"),
    ],
)
def test_a_wrong_score_is_refused(score, cause):
    with pytest.raises(hz.StrategyError, match=cause):
        hz.maximise(HAND, score)


def test_strengths_rank_as_strength_does_on_another_scale():
    shown = []
    hz.maximise(HAND, lambda all: shown.append(all) or np.ones(len(all)), every=True)
    cards, rows = np.array(hz.Hand(HAND)), slice(None, None, 997)
    plain = [hz.strength(hz.Group(cards[held])) for held in shown[0].holds[rows, -1]]
    ranks = shown[0].strengths[rows, -1]
    assert np.array_equal(*(np.unique(each, return_inverse=True)[1] for each in (plain, ranks)))
    assert list(ranks) != plain
