"""How often does each bot of `hazari play` win?

Each level plays whole matches alone against three `medium`. An even share is 25% of the matches
and 90 points a deal. `hard` simulates at every turn, so it plays few matches. Every match has new
cards and a new cut, since so few blocks of duplicate play would give a wider interval.
"""

import pandas as pd

import hazari_ai as hz
from experiments.common import PRESETS, Experiment, run, with_margin
from hazari_ai._strategies.registry import LEVELS

HARD_MATCHES = {"free-order": 16, "traditional": 32}


def bots(experiment: Experiment) -> None:
    frame = pd.concat(
        [measured(level, preset, experiment) for preset in PRESETS for level in LEVELS],
        ignore_index=True,
    )
    shown = frame[["rules", "level", "strategy", "matches"]].assign(
        matches_won=with_margin(frame, "win_rate"),
        points_a_deal=with_margin(frame, "points_per_deal"),
    )
    experiment.table("bots", frame, shown)


def measured(level: str, preset: str, experiment: Experiment) -> pd.DataFrame:
    """The level's row of its table."""
    strategy, matches = LEVELS[level], experiment.size(20_000, 8)
    if level == "hard":
        strategy = experiment.size(strategy, f"{strategy}@samples=8/{strategy}@samples=8")
        matches = experiment.size(HARD_MATCHES[preset], 2)
    result = hz.match(
        [strategy, *[LEVELS["medium"]] * 3],
        rules=experiment.size(preset, f"{preset},target=100"),
        matches=matches,
        rotate=False,
        seed=experiment.seed,
        threads=experiment.size(None, 1),
    )
    row = result.to_frame().head(1)
    return row.assign(rules=preset, level=level, strategy=strategy, matches=result.matches)


if __name__ == "__main__":
    run(bots)
