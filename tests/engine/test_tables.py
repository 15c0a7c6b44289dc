"""The kernels' look-up tables against the plain ranking, over every group of the deck."""

from itertools import product

import numpy as np
import pytest

from hazari_ai import Rules
from hazari_ai._engine import packing
from hazari_ai._engine.tables import pack_big, pack_small, percentiles, tables_for
from hazari_ai._game.ranking import CATEGORIES, bonus, is_troy, rank_group
from tests.support.plain import every_group, percentile
from tests.support.tiers import first_quick

BONUSES = {"bonus_ace_troy": 1000, "bonus_face_troy": 57, "bonus_top_colour_run": 313}
BIG_RANKINGS = [
    "big_group=extended,big_pair=low-indi",
    "big_group=extended,big_pair=pair",
    "big_group=best-three",
    "big_group=best-three-kicker",
]
ACE_LOW_RUNS = [f"ace_low_run={place}" for place in ("no", "lowest", "second", "highest")]


@pytest.mark.parametrize("size", first_quick([3, 4]))
@pytest.mark.parametrize(
    "ranking", [",".join(each) for each in product(BIG_RANKINGS, ACE_LOW_RUNS)]
)
def test_every_group_is_packed_as_the_plain_rules_rank_it(ranking, size):
    rules = Rules.parse(ranking, **BONUSES)
    tables, (groups, examples, like) = tables_for(rules), every_group(rules, size)
    assert len(groups) == {3: 22_100, 4: 270_725}[size]
    rankings = [rank_group(group, rules) for group in examples]
    places = np.unique([each.strength for each in rankings], return_inverse=True)[1] + 1
    packed = (pack_small if size == 3 else pack_big)(tables, groups)
    strengths = packed >> packing.STRENGTH_SHIFT
    kinds = tables["small_kind" if size == 3 else "big_kind"][strengths]
    for found, expected in (
        (strengths, places),
        (kinds, [CATEGORIES.index(each.kind) for each in rankings]),
        (packed & packing.TROY_FLAG > 0, [is_troy(each) for each in rankings]),
        (packed >> packing.BONUS_SHIFT & packing.BONUS_MASK, [bonus(r, rules) for r in rankings]),
        (packed & packing.UNITS_MASK, [sum(c.points for c in group) // 5 for group in examples]),
    ):
        np.testing.assert_array_equal(found, np.array(expected)[like])


@pytest.mark.parametrize("name", ["free-order", "traditional", "ten-card"])
def test_percentiles_count_the_groups_of_the_deck_in_use(name):
    rules = Rules.parse(name)
    for size, pack, shares in zip((3, 4), (pack_small, pack_big), percentiles(rules), strict=True):
        examples = every_group(rules, size)[1][::7]
        strengths = pack(tables_for(rules), np.array(examples)) >> packing.STRENGTH_SHIFT
        plain = percentile([rank_group(group, rules).strength for group in examples], size, rules)
        np.testing.assert_allclose(shares[strengths], plain)
