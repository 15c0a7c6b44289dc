from itertools import combinations, groupby

import pytest

from hazari_ai._game.ranking import rank_group, tiers_by_size
from hazari_ai._game.rules import Rules
from tests.support.tiers import first_quick


@pytest.mark.parametrize(
    ("name", "size", "cards"),
    first_quick(
        [
            ("ace_low_run=lowest", "small", 3),
            ("ten-card", "big", 4),
            ("ten-card,big_group=best-three-kicker", "big", 4),
        ]
    ),
)
def test_tiers_span_every_group_of_the_deck(name, size, cards):
    rules = Rules.parse(name)
    # Three suits hold every big group but the quad, and take a third of the time.
    groups = [*combinations([card for card in rules.deck if card.suit < 3], cards)]
    groups += [rules.deck[at : at + cards] for at in range(0, len(rules.deck), 4)]
    falling = sorted({rank_group(group, rules) for group in groups}, reverse=True)
    spans = [list(alike) for _, alike in groupby(falling, lambda ranking: ranking.kind)]
    assert [
        (tier.kind, rank_group(tier.strongest, rules), rank_group(tier.weakest, rules))
        for tier in tiers_by_size(rules)[size]
    ] == [(span[0].kind, span[0], span[-1]) for span in spans]
