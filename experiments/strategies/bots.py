"""Are the levels that people play against clearly ordered?

Each plays whole matches alone against three of each quick level. An even share is 25% of the
matches and 90 points a deal. `expert` simulates at every turn, so it plays fewer matches. Each set
of cards is played in all four seats. The last table shows how often a level that is dealt three
aces or four keeps three together, since nothing looks sillier to a player than breaking that troy.
"""

from itertools import permutations

import numpy as np
import pandas as pd

import hazari_ai as hz
from experiments.common import PRESETS, Experiment, interval, run, with_margin

LEVELS = ("easy", "medium", "hard")
EXPERT_MATCHES = {"free-order": 80, "traditional": 240}
ACES = 4  # They are the first cards of the deck.


def bots(experiment: Experiment) -> None:
    pairs = [*permutations(LEVELS, 2), ("expert", "medium"), ("expert", "hard")]
    rows = [measured(*pair, preset, experiment) for preset in PRESETS for pair in pairs]
    frame = pd.concat(rows, ignore_index=True)
    shown = frame[["rules", "level", "among_three", "matches"]].assign(
        matches_won=with_margin(frame, "win_rate"),
        points_a_deal=with_margin(frame, "points_per_deal"),
    )
    experiment.table("bots", frame, shown)

    hands = hands_with_a_troy_of_aces(experiment.count(2000, 20), experiment.seed)
    troys = pd.DataFrame(
        {"rules": preset, "level": level, "hands": len(hands)}
        | interval("whole_share", [keeps_the_troy(level, preset, hand) for hand in hands])
        for preset in PRESETS
        for level in LEVELS
    )
    shown = troys[["rules", "level", "hands"]].assign(kept_whole=with_margin(troys, "whole_share"))
    experiment.table("troys", troys, shown)


def measured(level: str, others: str, preset: str, experiment: Experiment) -> pd.DataFrame:
    """The level's row of its table."""
    strategy, matches = level, experiment.count(5000, 8)
    if level == "expert":
        strategy = experiment.size(level, "expert@samples=8/expert@samples=8")
        matches = experiment.count(EXPERT_MATCHES[preset], 2)
    result = hz.match(
        [strategy, *[others] * 3],
        rules=experiment.size(preset, f"{preset},target=100"),
        matches=matches,
        **experiment.options,
    )
    row = result.to_frame().head(1)
    return row.assign(rules=preset, level=level, among_three=others, matches=result.matches)


def hands_with_a_troy_of_aces(count: int, seed: int) -> list[hz.Hand]:
    rng, hands = np.random.default_rng(seed), []
    while len(hands) < count:
        cards = rng.choice(52, 13, replace=False)
        if np.count_nonzero(cards < ACES) >= 3:
            hands.append(hz.Hand(cards))
    return hands


def keeps_the_troy(level: str, preset: str, hand: hz.Hand) -> bool:
    partition = hz.arrange(hand, level, rules=preset)
    return any(sum(card < ACES for card in group) >= 3 for group in partition)


if __name__ == "__main__":
    run(bots)
