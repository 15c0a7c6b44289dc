"""The levels are clearly ordered under both presets, and keep a troy of aces whole."""

from itertools import pairwise

import numpy as np
import pytest

import hazari_ai as hz
from hazari_ai._strategies.registry import LEVELS

pytestmark = pytest.mark.parametrize("rules", ["free-order", "traditional"])


@pytest.mark.parametrize(("lower", "higher"), list(pairwise(LEVELS)))
def test_each_level_beats_the_one_below(rules, lower, higher):
    def points(alone, others):
        result = hz.match([alone, *[others] * 3], rules=rules, deals=4000, threads=1)
        return result.to_frame()["points_per_deal"].iloc[0]

    assert points(higher, lower) >= 94 and points(lower, higher) < 90


@pytest.mark.parametrize("level", LEVELS)
def test_a_level_keeps_a_troy_of_aces_whole(rules, level):
    rng, aces = np.random.default_rng(0), {0, 1, 2}
    hands = [hz.Hand([*aces, *4 + rng.choice(48, 10, replace=False)]) for _ in range(200)]
    partitions = [hz.arrange(hand, level, rules=rules) for hand in hands]
    assert sum(any(aces <= set(group) for group in each) for each in partitions) >= 180
